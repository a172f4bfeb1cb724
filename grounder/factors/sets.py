"""Rows, groups and pairs. They are built only when a phrase asks for one, from the things that it names."""

from collections import Counter
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounder.candidates import Features, Floats, Indices, Spots, nearest
from world.geometry import Pose

SET = "set"  # the kind of the thing that stands for one, whose id is its members' joined by "+"
LINES = ("row", "column", "line")
LONGEST_LINE = 24  # a longer row is seen as several that overlap
TOUCHING = 0.2  # metres; one pile is no tighter than another
MOST_KINDS = 4
LARGEST_GROUP = 100
LINKS = 6  # each spot's neighbours, through which a group hangs together
CARE = ((0.25, 1.8), (0.55, 2.2))  # how far out of line, and how long a step: in a neat row, and in a rough one
NOBODY = -1  # pads the shorter sets


class Sets(NamedTuple):
    members: Indices  # a set in each row
    features: Features


def find_sets(spots: Spots, kinds: list[str | None], shape: str, count: int, viewer: Pose) -> Sets:
    """Every plausible set of `count` of the spots, or of any number if that is 0.

    `kinds` are the spots' own, where the phrase names none. "The row" is then most likely all of one kind.
    """
    common = [kind for kind, total in Counter(kinds).most_common(MOST_KINDS) if total >= max(count, 3)]
    if len(set(kinds)) < 2 or not common:
        return _sets(spots, shape, count, viewer)
    pools = [*(np.flatnonzero([one == kind for one in kinds]) for kind in common), np.arange(len(spots))]
    found = [_sets(spots[pool], shape, count, viewer) for pool in pools]
    members = reduce(_stacked, (np.append(pool, NOBODY)[one.members] for pool, one in zip(pools, found, strict=True)))
    features = {name: np.concatenate([one.features[name] for one in found]) for name in found[0].features}
    features["set.mixed"] = 1.0 * (np.arange(len(members)) >= len(members) - len(found[-1].members))
    first = _firsts(members)
    return Sets(members[first], {name: value[first] for name, value in features.items()})


def _sets(spots: Spots, shape: str, count: int, viewer: Pose) -> Sets:
    if len(spots) < 2:
        return Sets(np.zeros((0, 2), np.intp), {})
    members, features = _lines(spots, shape, count, viewer) if shape in LINES else _groups(spots, count)
    size = (members != NOBODY).sum(axis=1)
    return Sets(members, features | {"set.miscounted": np.minimum(np.abs(size - count), 2) * bool(count)})


def _lines(spots: Spots, shape: str, count: int, viewer: Pose) -> Sets:
    members = _distinct(_stacked(*(_runs(spots, count, *care) for care in CARE)))
    members = members[_is_in_order(spots, members)]
    present = members != NOBODY
    size, own = present.sum(axis=1), spots[members]
    first, last = own[:, 0], own[np.arange(len(own)), size - 1]
    stride = (last - first) / (size - 1) + 1e-9
    spacing = np.abs(stride)
    aside = np.where(present, ((own - first[:, None]) / stride[:, None]).imag, np.nan)
    steps = np.where(present[:, 1:], np.abs(np.diff(own, axis=1)) + 1e-3, np.nan)
    beyond = np.concatenate([first - stride, last + stride])
    miss = np.abs(spots[nearest(beyond, spots, 1)[:, 0]] - beyond).reshape(2, -1).min(axis=0)
    slant = np.cos(np.angle(stride) - viewer.yaw) ** 2
    features = {
        "line.crooked": np.minimum(4 * np.nanstd(aside, axis=1), 3),
        "line.uneven": np.minimum(np.log(np.nanmax(steps, axis=1) / np.nanmin(steps, axis=1)), 3),
        "line.continued": np.exp(-((miss / (0.55 * spacing)) ** 2)),
        "line.bent": (4 * np.nanstd(aside, axis=1) - 0.7).clip(0, 2),
        "line.gappy": (np.nanmax(steps, axis=1) / np.nanmin(steps, axis=1) - 2).clip(0, 2),
        "line.short": (count != 2) / (size - 1) ** 2,
        "line.askew": {"row": slant, "column": 1 - slant}.get(shape, 0 * slant),
        "line.looser": np.log(spacing / spacing.min(initial=np.inf)).clip(max=2),
    }
    return Sets(members, features)


def _is_in_order(spots: Spots, members: Indices) -> NDArray[np.bool_]:
    """A stretch of a rough run may double back on itself, and a pile goes nowhere."""
    steps = np.where(members[:, 1:] != NOBODY, np.diff(spots[members], axis=1), 0)
    is_onward = (np.real(steps * steps.sum(axis=1, keepdims=True).conj()) >= 0).all(axis=1)
    return np.asarray(is_onward & (np.abs(steps.sum(axis=1)) > TOUCHING / 2))


def _runs(spots: Spots, count: int, leeway: float, longest_step: float) -> Indices:
    """From each spot and a near neighbour, the unbroken run of spots on their line, in order."""
    around = nearest(spots, spots, LONGEST_LINE)
    offsets = spots[around] - spots[:, None]
    seeds, neighbours = np.nonzero(offsets[:, :4])
    local = offsets[seeds] / offsets[seeds, neighbours, None]  # the seed is at 0 and its neighbour at 1
    place = np.where(np.abs(local.imag) <= leeway * (1 + 0.25 * np.abs(local.real)), local.real, 1e9)
    order = np.argsort(place, axis=1)
    place = np.take_along_axis(place, order, axis=1)
    run = np.cumsum(np.diff(place, axis=1, prepend=-np.inf) > longest_step, axis=1)
    inside = run == np.take_along_axis(run, np.abs(place).argmin(axis=1)[:, None], axis=1)
    members = np.where(inside, np.take_along_axis(around[seeds], order, axis=1), NOBODY)
    members = _distinct(np.take_along_axis(members, np.argsort(~inside, axis=1, kind="stable"), axis=1))
    if 1 < count < members.shape[1]:  # any stretch of a longer line will do, at the cost of its going on
        stretches = np.lib.stride_tricks.sliding_window_view(members, count, axis=1).reshape(-1, count)
        members = _distinct(_stacked(members, stretches[stretches[:, -1] != NOBODY]))
    return members[:, : max((members != NOBODY).sum(axis=1).max(initial=0), 2)]


def _groups(spots: Spots, count: int) -> Sets:
    members, spacing, room = _clusters(spots)
    if 1 < count <= min(len(spots), LONGEST_LINE):  # a spot and its nearest neighbours
        around = nearest(spots, spots, count + 1)
        huddles = _distinct(around[:, :count])
        own = spots[huddles]
        apart = np.abs(own[:, :, None] - own[:, None]) + np.diag(np.full(count, np.inf))
        near = around[huddles]
        outside = (near[..., None] != huddles[:, None, None]).all(axis=-1)
        to_outsiders = np.where(outside, np.abs(spots[near] - own[..., None]), np.inf)
        members = _stacked(members, huddles)
        spacing = np.append(spacing, apart.min(axis=2).max(axis=1))
        room = np.append(room, to_outsiders.min(axis=(1, 2)))
        first = _firsts(members)
        members, spacing, room = members[first], spacing[first], room[first]
    size, spacing = (members != NOBODY).sum(axis=1), spacing + 1e-3
    features = {
        "group.crowded": np.clip(spacing / (room + 1e-3), 0, 1.65) ** 2,
        "group.looser": np.log((spacing + TOUCHING) / (spacing[size >= count].min(initial=1e4) + TOUCHING)).clip(0, 2),
        "group.small": (not count) / (size - 1) ** 2,
    }
    return Sets(members, features)


def _clusters(spots: Spots) -> tuple[Indices, Floats, Floats]:
    """Single-linkage clusters, each with its longest link and the distance to whatever joins it next.

    Only links between near neighbours are tried, since SciPy's linkage takes memory for every pair.
    """
    around = nearest(spots, spots, LINKS + 1)
    lengths = np.abs(spots[around] - spots[:, None])
    order = np.argsort(lengths, axis=None, kind="stable")
    links = zip(
        (order // around.shape[1]).tolist(), around.flat[order].tolist(), lengths.flat[order].tolist(), strict=True
    )
    cluster_of = [[one] for one in range(len(spots))]
    found: list[list[int]] = []
    spacing: list[float] = []
    room: list[float] = []
    latest: dict[int, int] = {}  # by a cluster's first member: its row in `found`
    for one, other, length in links:
        if cluster_of[one] is not cluster_of[other]:
            smaller, larger = sorted((cluster_of[one], cluster_of[other]), key=len)
            for part in (smaller, larger):
                if (row := latest.pop(part[0], None)) is not None:
                    room[row] = length
            larger += smaller
            for member in smaller:
                cluster_of[member] = larger
            if len(larger) <= LARGEST_GROUP:
                latest[larger[0]] = len(found)
                found.append(larger[:])
                spacing.append(length)
                room.append(np.inf)
    width = max(map(len, found))
    return np.array([one + [NOBODY] * (width - len(one)) for one in found]), np.array(spacing), np.array(room)


def _stacked(first: Indices, second: Indices) -> Indices:
    width = max(first.shape[1], second.shape[1])
    return np.vstack(
        [np.pad(one, ((0, 0), (0, width - one.shape[1])), constant_values=NOBODY) for one in (first, second)]
    )


def _distinct(members: Indices) -> Indices:
    return members[_firsts(members)]


def _firsts(members: Indices) -> list[int]:
    """The row in which each set first stands."""
    firsts: dict[bytes, int] = {}
    for row, one in enumerate(np.sort(members, axis=1)):
        firsts.setdefault(one.tobytes(), row)
    return list(firsts.values())
