"""How far off a boxed object is, by where it meets the floor, how large its kind is, and what the lidar hit.

Each cue gives a likelihood to every range in RANGES, and they are multiplied.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from world.perception.frame import Bounds, Frame
from world.perception.real.kinds import Kind, Rests

Curve = NDArray[np.float64]

RANGES = np.geomspace(0.3, 12, 150)  # metres over the floor
PRIOR = RANGES**1.5 / (1 + (RANGES / 6) ** 4)  # there is more floor far off than near, until the room ends
EDGE = 0.012  # a box that ends within this share of the image's side is cut off there
TILT_ERROR = 0.02  # radians
HIDDEN = 0.2  # the chance that something hides an object's foot, or much of its width
BASES = {  # the heights that a kind may stand at, each with its chance
    Rests.FLOOR: {0.0: 1.0},
    Rests.TOP: {0.0: 0.08, 0.3: 0.04, 0.42: 0.12, 0.52: 0.08, 0.64: 0.1, 0.74: 0.36, 0.9: 0.14, 1.1: 0.05, 1.4: 0.03},
    Rests.EITHER: {0.0: 0.55, 0.42: 0.1, 0.58: 0.05, 0.74: 0.2, 0.9: 0.06, 1.2: 0.04},
    Rests.WALL: {0.0: 0.05, 0.6: 0.15, 0.8: 0.2, 1.0: 0.25, 1.2: 0.15, 1.5: 0.1, 1.9: 0.1},
}


class Sightlines(NamedTuple):
    """A box as directions from the camera."""

    bearing: float  # in the map
    span: float  # its width, per metre of range
    top: float  # the rise of its upper edge, per metre of range
    bottom: float
    cut_top: bool
    cut_bottom: bool
    cut_side: bool

    @classmethod
    def of(cls, box: Bounds, frame: Frame) -> "Sightlines":
        lens, (rows, columns) = frame.intrinsics, frame.colour.shape[:2]
        assert lens
        across, down = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        spots = np.array([(box.left, down), (box.right, down), (across, box.top), (across, box.bottom)])
        local = (spots * (columns, rows) - (lens.cx, lens.cy)) / (lens.fx, lens.fy)
        rays = np.column_stack([local, np.ones(4)]) @ frame.axes
        left, right, top, bottom = rays / np.maximum(np.hypot(rays[:, 0], rays[:, 1]), 1e-3)[:, None]
        bearing, span = math.atan2(left[1] + right[1], left[0] + right[0]), max(math.dist(left[:2], right[:2]), 1e-3)
        cuts = box.top < EDGE, box.bottom > 1 - EDGE, box.left < EDGE or box.right > 1 - EDGE
        return cls(bearing, span, float(top[2]), float(bottom[2]), *cuts)


def by_geometry(outline: Sightlines, kind: Kind, eye_height: float) -> Curve:
    """1 where a thing of the usual size would stand just as its kind does."""
    width = outline.span * RANGES
    half_depth = 0.3 * np.minimum(np.minimum(width, 0.9), RANGES)  # the box's edges are not level with its middle
    foot = eye_height + outline.bottom * (RANGES - half_depth if outline.bottom < 0 else RANGES)
    top = eye_height + outline.top * (RANGES + half_depth if outline.top < 0 else RANGES)
    error, total = 0.03 + TILT_ERROR * RANGES, np.zeros(len(RANGES))
    for base, chance in BASES[kind.rests].items():
        slack = error + (0.05 if base else 0)
        height = np.maximum(top - base, 1e-3)
        foot_unseen = _bell(np.minimum(foot - base, 0) / slack) * (foot < top)
        standing = (1 - HIDDEN) * _bell((foot - base) / slack) + HIDDEN / 2 * foot_unseen
        tall = np.log(height / kind.height) / np.hypot(kind.varies, error / kind.height / 2)
        fits = _bell(np.maximum(tall, 0) if outline.cut_top else tall) * (top > base)
        total += chance * (foot_unseen if outline.cut_bottom else standing) * fits
    return np.asarray(total / max(BASES[kind.rests].values()) * _fits_width(width, kind, outline.cut_side))


def by_lidar(outline: Sightlines, kind: Kind, frame: Frame) -> Curve:
    """An echo in its direction is of the object, of something before it, or of the wall behind it."""
    offsets = np.zeros((0, 2)) if frame.echoes is None else frame.echoes - frame.pose[:2]
    aside = np.arctan2(offsets[:, 1], offsets[:, 0]) - outline.bearing
    echoes = np.hypot(*offsets[np.cos(aside) > math.cos(0.45 * outline.span)].T)
    if not len(echoes):
        return np.ones(len(RANGES))
    behind = 0.3 * np.minimum(outline.span * RANGES, 0.9)  # its middle lies behind the face that is hit
    is_direct = kind.rests is Rests.FLOOR
    gaps = (RANGES - behind - echoes[:, None]) / (0.08 + behind / 2 + (0 if is_direct else 0.2))
    hits = 0.85 * _bell(gaps[echoes.argmin()]) + 0.15 * _bell(gaps).max(axis=0)
    unhit = 0.03 if is_direct else 0.2  # what is off the floor may be over the beams
    return np.asarray(hits + np.where(RANGES - echoes.max() > 1, 0.005, unhit))


def by_overlap(nearest: float) -> Curve:
    """An object whose foot is in another's box is behind that one, or on it."""
    return np.asarray(0.02 + _bell(np.minimum(RANGES / nearest - 1, 0) / 0.15))


def estimate(likelihood: Curve) -> tuple[float, float]:
    """The median range, and its standard error."""
    likelihood = (likelihood + 1e-12) * PRIOR
    low, middle, high = np.interp((0.16, 0.5, 0.84), np.cumsum(likelihood) / likelihood.sum(), RANGES).tolist()
    return middle, max((high - low) / 2, 0.04 * middle)


def _fits_width(width: Curve, kind: Kind, is_cut: bool) -> Curve:
    """Width says less than height, since it changes as a thing turns."""
    wide = np.log(width / kind.width) / math.hypot(kind.varies, 0.25)
    in_part = _bell(np.maximum(wide, 0))
    return in_part if is_cut else (1 - HIDDEN) * _bell(wide) + HIDDEN * in_part


def _bell(errors: Curve) -> Curve:
    """Student's, so that one cue that is far out can't overrule all the others."""
    return np.asarray((1 + errors**2 / 6) ** -3.5)
