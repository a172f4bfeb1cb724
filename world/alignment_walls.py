"""The walls of a map, coarse enough to keep, and how well one map's walls agree with another's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from world.geometry import Pose
from world.maps import FREE, OCCUPIED, UNKNOWN, FloorMap, Points, into_frame, out_of_frame

EDGE = 50  # a sort of cell: unknown, and beside free floor
WALLED = 0.3  # the least share of the floor's bounds
CELL = 0.1  # metres
LONGEST_SIDE = 2_000  # cells; a vast map gets larger ones
FEWEST = 50  # cells of wall; with fewer, any two maps look alike
MOST_COMPARED = 4_000  # of them
IN_PLACE = 0.1  # metres from where a wall was
HALF, MUCH, MOST, NEARLY_ALL = 0.5, 0.8, 0.9, 0.97  # shares of a map's walls


@dataclass(frozen=True, eq=False)
class Walls:
    grid: FloorMap

    @cached_property
    def points(self) -> Points:
        return self.grid.to_metres(*np.nonzero(self.grid.cells == OCCUPIED))

    @cached_property
    def sample(self) -> Points:
        return np.random.default_rng(0).permutation(self.points)[:MOST_COMPARED]

    @property
    def middle(self) -> Points:
        return np.asarray((self.points.min(axis=0) + self.points.max(axis=0)) / 2)


@dataclass(frozen=True, eq=False)
class Sketch:
    """A map in coarse cells. Only the faces of walls are occupied, since a lidar never sees what is behind them."""

    grid: FloorMap

    @classmethod
    def of(cls, floor_map: FloorMap) -> "Sketch | None":
        """None if there is too little to know the map by."""
        is_free = floor_map.cells == FREE
        rows, columns = np.flatnonzero(is_free.any(axis=1)), np.flatnonzero(is_free.any(axis=0))
        if not len(rows):
            return None
        bottom, left = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
        cells = floor_map.cells[bottom : rows[-1] + 2, left : columns[-1] + 2]
        step = max(round(CELL / floor_map.resolution), math.ceil(max(cells.shape) / LONGEST_SIDE))
        free = np.pad(cells == FREE, 1)
        by_floor = free[:-2, 1:-1] | free[2:, 1:-1] | free[1:-1, :-2] | free[1:-1, 2:]
        layers = {FREE: cells == FREE, EDGE: by_floor & (cells == UNKNOWN), OCCUPIED: by_floor & (cells == OCCUPIED)}
        coarse = np.full([math.ceil(side / step) for side in cells.shape], UNKNOWN, np.int8)
        for value, layer in layers.items():
            for row, column in np.ndindex(step, step):
                part = layer[row::step, column::step]
                coarse[: part.shape[0], : part.shape[1]][part] = value
        x, y = floor_map.to_metres(bottom - 0.5, left - 0.5).tolist()
        sketch = cls(FloorMap(coarse, step * floor_map.resolution, Pose(x, y, floor_map.origin.yaw)))
        return sketch if sketch.is_telling else None

    @property
    def is_telling(self) -> bool:
        return len(self.bounds.points) >= FEWEST

    @cached_property
    def walls(self) -> Walls | None:
        """None if they bound too little of the floor to go by."""
        walls = self._with_edges_as(UNKNOWN)
        return walls if len(walls.points) >= max(FEWEST, WALLED * len(self.bounds.points)) else None

    @cached_property
    def bounds(self) -> Walls:
        """All that bounds the floor."""
        return self._with_edges_as(OCCUPIED)

    def _with_edges_as(self, value: int) -> Walls:
        return Walls(replace(self.grid, cells=np.where(self.grid.cells == EDGE, np.int8(value), self.grid.cells)))


def comparable(old: Sketch, new: Sketch) -> Iterator[tuple[Walls, Walls]]:
    """The edge of the unknown may be only where mapping stopped. But some maps draw their walls in its grey."""
    if old.walls and new.walls:
        yield old.walls, new.walls
    if any((sketch.grid.cells == EDGE).any() for sketch in (old, new)):
        yield old.bounds, new.bounds


class Verdicts(NamedTuple):
    """Shares of one map's walls. The rest lie where the other map knows nothing."""

    confirmed: float
    contradicted: float  # the other has open floor there

    @property
    def agreement(self) -> float:
        return self.confirmed and self.confirmed / (self.confirmed + self.contradicted)


def compared(old: Walls, new: Walls, frame: Pose, slack: float) -> tuple[Verdicts, Verdicts]:
    """On the old walls and on the new, if the old map's origin is at `frame` on the new map."""

    def judged(points: Points, by: FloorMap) -> Verdicts:
        is_near = by.clearance(points, through_unknown=True) <= max(slack, by.resolution)
        return Verdicts(float(is_near.mean()), float(np.mean(~is_near & (by.at(points) == FREE))))

    return judged(out_of_frame(old.sample, frame), new.grid), judged(into_frame(new.sample, frame), old.grid)


def turning(start: Points, end: Points, angle: float) -> Pose:
    """The frame that turns by the angle, and takes one point to the other."""
    x, y = (end - out_of_frame(start, Pose(yaw=angle))).tolist()
    return Pose(x, y, angle)


def shares_a_frame(old: Sketch, new: Sketch) -> bool:
    """Whether the coordinates of one could possibly hold on the other, however much was rebuilt."""
    return any(one.confirmed >= HALF for pair in comparable(old, new) for one in compared(*pair, Pose(), 3 * IN_PLACE))


def is_edited(old: Sketch, new: Sketch) -> bool:
    """Whether the new map is the old one, touched up, cleaned or grown, so that its coordinates still hold."""
    return any(_stand_as_before(*pair) for pair in comparable(old, new))


def _stand_as_before(old: Walls, new: Walls) -> bool:
    was, now = compared(old, new, Pose(), IN_PLACE)
    is_added_to = was.agreement >= NEARLY_ALL and was.confirmed >= MUCH and now.agreement >= HALF
    is_cleaned = now.agreement >= NEARLY_ALL and now.confirmed >= MUCH and was.confirmed >= HALF
    if not (is_added_to or is_cleaned or min(was.confirmed, now.confirmed) >= MOST):
        return False
    # A building that is nearly symmetric also covers itself when it is turned.
    turns = (turning(old.middle, new.middle, quarters * math.pi / 2) for quarters in (1, 2, 3))
    fits = (sum(one.confirmed for one in compared(old, new, turn, IN_PLACE)) for turn in turns)
    return max(fits) <= was.confirmed + now.confirmed
