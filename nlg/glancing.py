"""What a person can tell by eye. This is geometry alone, so it holds whatever the grounder's weights are."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounder.candidates import Floats, Spots
from grounder.cues import LATERAL
from grounder.factors.context import along, principal_axis, seen_from
from world.geometry import Pose
from world.scene import Thing

AXES = (("near", "far"), ("left", "right"))
WAYS = {"left": 1j, "behind": 1, "right": -1j, "front": -1}  # from a landmark, as the viewer sees it
MOST_RANK = 4
FEW = 6  # look-alikes that are taken in at once; more are a crowd, unless they stand in line
IN_LINE = 0.95
SQUARELY = 0.63  # radians from a direction, within which nobody would call it another
LOOSELY = 0.94  # and within which somebody might call it that one
BORDER = 0.05  # of the scene's span, either side of its middle, where a thing may be put in either half


class Eye(NamedTuple):
    """How hard a person is expected to look."""

    slant: float  # the lead that one thing needs over another on a scale, for each metre between the two
    ratio: float  # how many times farther from a landmark any look-alike must be
    is_patient: bool  # enough to count in a crowd, or to work out a phrase in two steps


GLANCE = Eye(slant=0.15, ratio=1.5, is_patient=False)
STARE = Eye(slant=0.0, ratio=1.1, is_patient=True)


def spot_of(thing: Thing) -> complex:
    return complex(thing.x, thing.y)


def ranks(eye: Eye, viewer: Pose, thing: Thing, peers: Spots) -> Iterator[tuple[int, int, str]]:
    """Where the thing comes among its peers on each scale that is no close call, and the scale's place.

    Every look-alike prefers the same scale, so that a question sets "nearest" against "farthest".
    """
    if len(peers) < 2:
        return
    own = spot_of(thing)
    clear = max(1.5 * thing.radius, 0.25) + 0.02 * abs(own - complex(viewer.x, viewer.y))
    margins = clear + eye.slant * np.abs(peers - own)
    scales = [along(ends[0], viewer, np.append(peers, own)) for ends in AXES]
    tightest = [np.diff(np.sort(scale[:-1])).min() for scale in scales]
    sideways = tightest[1] > 2 * tightest[0] and tightest[0] < 1.5
    for number, (ends, scale) in enumerate(zip(AXES, scales, strict=True)):
        leads = scale[:-1] - scale[-1]
        if (np.abs(leads) < margins).sum() == 1:
            for axis, ahead in zip(ends, (leads >= margins, leads <= -margins), strict=True):
                if (rank := int(ahead.sum()) + 1) <= min(_countable(eye, peers, axis), (len(peers) + 1) // 2):
                    yield rank, number != sideways, axis


def is_by_far_nearest(eye: Eye, thing: Thing, rivals: Spots, marks: Spots) -> bool:
    """Whether the thing is plainly nearer to one of the landmarks than any rival is to any of them."""
    reach = np.abs(marks - spot_of(thing)).min()
    return bool(np.abs(rivals[:, None] - marks).min(initial=np.inf) > eye.ratio * reach + 0.3)


def way_from(eye: Eye, viewer: Pose, mark: Thing, thing: Thing, rivals: Spots) -> str:
    """The direction from the landmark, if the thing lies squarely in one, and is plainly the first that way."""
    own = np.array([spot_of(thing)])
    way = next((way for way in WAYS if off_way(viewer, mark, own, way)[0] < SQUARELY), "")
    if not way or eye.is_patient:
        return way
    that_way = rivals[off_way(viewer, mark, rivals, way) < LOOSELY]
    return way if is_by_far_nearest(eye, thing, that_way, np.array([spot_of(mark)])) else ""


def off_way(viewer: Pose, mark: Thing, spots: Spots, way: str) -> Floats:
    """The angle by which each spot misses that direction from the landmark."""
    offsets = seen_from(viewer._replace(x=mark.x, y=mark.y), spots)
    return np.where(offsets == 0, math.pi, np.abs(np.angle(offsets / WAYS[way])))


def half(side: str, viewer: Pose, outline: Spots, spots: Spots) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which spots are surely on that side of the scene, and which may be. "Left" may also mean the viewer's own."""
    place, scene = along(side, viewer, spots), along(side, viewer, outline)
    middle, border = float(scene.min() + scene.max()) / 2, BORDER * float(np.ptp(scene))
    lines = (middle, 0.0) if side in LATERAL else (middle,)
    return place > max(lines) + border, place > min(lines) - border


def _countable(eye: Eye, peers: Spots, axis: str) -> int:
    if eye.is_patient or principal_axis(peers)[1] >= IN_LINE:
        return MOST_RANK
    return 2 if len(peers) <= FEW and axis in LATERAL else 1  # distances in different directions are hard to order
