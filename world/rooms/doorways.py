"""Tells which gaps in the walls are doorways, and shuts them, so that the floor falls apart into rooms."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from world.maps import Points
from world.rooms.gaps import find_gaps, lengths, under
from world.rooms.grids import Mask, cells_from_edge

SINGLE_DOOR = 1.45  # metres, at the widest
WIDEST_MOUTH = 2.2  # of a passage
DOUBLE_DOOR = 3.0
DOOR_DEPTH = 0.75  # metres from a doorway, within which the floor opens out
JAMB = 0.15  # metres that a door's frame juts out, at the least
WALL_END = 0.5  # metres that a wall juts out
PASSAGE = 1.5  # times as long as its mouth is wide, at the least; and as wide, at the most
PARTITION = 1.0  # metres of wall that make a doorway with no jamb opposite
HALL = 2.5  # times as wide as a passage that opens into it
BOTH_WAYS = np.array([-1, 1])
PACES = np.outer(BOTH_WAYS, np.linspace(0, DOOR_DEPTH, 8)[1:])[..., None]  # metres, on each side of a gap
MIDDLE_PART = np.linspace(0.2, 0.8, 40)[:, None]  # shares of a gap; its ends may touch another that is shut


def with_doorways_shut(floor: Mask, cell: float) -> Mask:
    """Narrow ones are shut first, or the wall between two doors would seem to narrow the corridor outside them."""
    shut, gaps = floor.copy(), find_gaps(floor, cell, DOUBLE_DOOR)
    for gap in gaps:
        if _is_open(gap, shut) and _is_doorway(gap, shut, cell):
            _shut(gap, shut)
    clearance = cells_from_edge(shut)
    for gap in gaps[lengths(gaps) * cell <= WIDEST_MOUTH]:
        if _is_open(gap, shut) and _is_mouth(gap, clearance):
            _shut(gap, shut)
    return shut


def _is_doorway(gap: Points, floor: Mask, cell: float) -> bool:
    """The floor opens out on both sides of it. A wide one must also be at the end of a wall."""
    width, widening = lengths(gap) * cell, _widening(gap, floor, cell)
    less, more = sorted(widening.sum(axis=-1).max(axis=-1))
    if width <= SINGLE_DOOR:
        return bool(less > JAMB and less + more > width)
    slighter, bolder = sorted(widening.max(axis=1).min(axis=0))
    return bool(less > width / 2 and bolder > (WALL_END if slighter > JAMB else PARTITION))


def _is_mouth(gap: Points, clearance: NDArray[np.float32]) -> bool:
    """A long passage lies on one side of it, and a hall on the other."""
    along, through = _axes(gap)
    fan = BOTH_WAYS[:, None, None] * through + np.outer((0, -0.7, 0.7), along)
    width = math.dist(*gap)
    paces = np.arange(HALL * width)
    space = under(clearance, gap.mean(axis=0) + fan[:, :, None] * paces[:, None])
    space *= np.logical_and.accumulate(space > 0, axis=-1)
    passage, hall = sorted(space / width, key=np.max)
    ahead = passage[0, : round(PASSAGE * width)]
    return bool(ahead[-1] > 0 and ahead.max() < PASSAGE / 2 and hall.max() > HALL / 2)


def _widening(gap: Points, floor: Mask, cell: float) -> NDArray[np.float64]:
    """The metres by which the floor reaches past the gap: on each side, at each pace from it, and at each end."""
    along, through = _axes(gap)
    starts = gap.mean(axis=0) + PACES / cell * through
    rays = np.outer(BOTH_WAYS, np.arange((DOUBLE_DOOR / 2 + 2) / cell))[..., None] * along
    reach = np.logical_and.accumulate(under(floor, starts[:, :, None, None] + rays), axis=-1).sum(axis=-1)
    reach *= np.logical_and.accumulate(reach > 0, axis=1)  # nothing counts that is behind a wall
    return np.asarray((reach - 1 - lengths(gap) / 2) * cell)


def _axes(gap: Points) -> tuple[Points, Points]:
    """Unit steps along the gap, and through it."""
    along = (gap[1] - gap[0]) / lengths(gap)
    return along, along[::-1] * (1, -1)


def _is_open(gap: Points, floor: Mask) -> bool:
    return bool(under(floor, gap[0] + MIDDLE_PART * (gap[1] - gap[0])).all())


def _shut(gap: Points, floor: Mask) -> None:
    overlap = 2 * _axes(gap)[0]  # walls are rougher than their outlines
    start, end = np.round([gap[0] - overlap, gap[1] + overlap]).astype(int).tolist()
    cv2.line(floor.view(np.uint8), start, end, 0)
