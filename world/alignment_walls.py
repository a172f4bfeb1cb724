"""The walls of a map, coarse enough to keep, and how well one map's walls agree with another's."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from world.geometry import Pose
from world.maps import FREE, OCCUPIED, UNKNOWN, FloorMap, Points, into_frame, out_of_frame

CELL = 0.1  # metres
LONGEST_SIDE = 2_000  # cells; a vast map gets larger ones
FEWEST = 50  # cells of wall; with fewer, any two maps look alike
MOST_COMPARED = 4_000  # of them
IN_PLACE = 0.1  # metres from where a wall was
HALF, MUCH, MOST, NEARLY_ALL = 0.5, 0.8, 0.9, 0.97  # shares of a map's walls


@dataclass(frozen=True, eq=False)
class Walls:
    """Only the faces of walls are occupied, since a lidar never sees what a drawn plan has behind them."""

    grid: FloorMap

    @classmethod
    def of(cls, floor_map: FloorMap) -> "Walls | None":
        is_known = floor_map.cells != UNKNOWN
        rows, columns = np.flatnonzero(is_known.any(axis=1)), np.flatnonzero(is_known.any(axis=0))
        if not len(rows):
            return None
        cells = floor_map.cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        step = max(round(CELL / floor_map.resolution), math.ceil(max(cells.shape) / LONGEST_SIDE))
        cells = np.pad(cells, [(0, -side % step) for side in cells.shape], constant_values=UNKNOWN)
        free = np.pad(cells == FREE, 1)
        faces = (cells == OCCUPIED) & (free[:-2, 1:-1] | free[2:, 1:-1] | free[1:-1, :-2] | free[1:-1, 2:])
        coarse = np.full(np.array(cells.shape) // step, UNKNOWN, np.int8)
        for layer, value in (cells == FREE, FREE), (faces, OCCUPIED):
            for row, column in np.ndindex(step, step):
                coarse[layer[row::step, column::step]] = value
        x, y = floor_map.to_metres(rows[0] - 0.5, columns[0] - 0.5).tolist()
        walls = cls(FloorMap(coarse, step * floor_map.resolution, Pose(x, y, floor_map.origin.yaw)))
        return walls if len(walls.points) >= FEWEST else None

    @cached_property
    def points(self) -> Points:
        return self.grid.to_metres(*np.nonzero(self.grid.cells == OCCUPIED))

    @cached_property
    def sample(self) -> Points:
        return np.random.default_rng(0).permutation(self.points)[:MOST_COMPARED]

    @property
    def middle(self) -> Points:
        return np.asarray((self.points.min(axis=0) + self.points.max(axis=0)) / 2)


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


def shares_a_frame(old: Walls, new: Walls) -> bool:
    """Whether the coordinates of one could possibly hold on the other, however much was rebuilt."""
    return max(one.confirmed for one in compared(old, new, Pose(), 3 * IN_PLACE)) >= HALF


def is_edited(old: Walls, new: Walls) -> bool:
    """Whether the new map is the old one, touched up, cleaned or grown, so that its coordinates still hold."""
    was, now = compared(old, new, Pose(), IN_PLACE)
    is_added_to = was.agreement >= NEARLY_ALL and was.confirmed >= MUCH and now.agreement >= HALF
    is_cleaned = now.agreement >= NEARLY_ALL and now.confirmed >= MUCH and was.confirmed >= HALF
    if not (is_added_to or is_cleaned or min(was.confirmed, now.confirmed) >= MOST):
        return False
    # A building that is nearly symmetric also covers itself when it is turned.
    turns = (turning(old.middle, new.middle, quarters * math.pi / 2) for quarters in (1, 2, 3))
    fits = (sum(one.confirmed for one in compared(old, new, turn, IN_PLACE)) for turn in turns)
    return max(fits) <= was.confirmed + now.confirmed
