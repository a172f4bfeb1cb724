"""Planning where to look next for something out of view."""

import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from world.areas import Area
from world.geometry import Pose, distance
from world.maps import FloorMap, Points
from world.perception.coverage import CELL, SIGHT, Coverage, cell_of
from world.perception.frame import Mask
from world.perception.vantage import obstructed, vantage
from world.planning.space import lengths
from world.scene import Thing

Preference = Callable[[Points], NDArray[np.float64]]  # points (n, 2) to scores from 0 to 1

OPEN_FLOOR = 6.0  # metres around the start that are searched where there is no map
AROUND_THINGS = 1.5  # and around what was known then
TURN = math.radians(45)  # between looks from one spot; less than any depth camera's field of view
RANGES = (0.9, 1.4, 2.0)  # to look at a spot from
WORTH_A_TURN = 6  # unseen squares
PREFERRED = 50  # how many times sooner a spot is visited for a preference of 1


class Search:
    """One search. Ask for `next_look`, go there, let perception look, and repeat until it gives None."""

    def __init__(
        self,
        coverage: Coverage,
        start: Pose,
        things: Sequence[Thing],
        floor_map: FloorMap | None,
        prefer: Preference | None,
    ) -> None:
        self._coverage, self._start = coverage, start
        self._map = floor_map if floor_map and floor_map.contains(start) else None
        discs = [(start.x, start.y, OPEN_FLOOR)]
        discs += [(t.x, t.y, t.radius + AROUND_THINGS) for t in things if distance(t, start) < 100]
        circles = np.array(discs)
        corners = np.vstack([circles[:, :2] - circles[:, 2:], circles[:, :2] + circles[:, 2:]])
        corners = np.reshape(self._map.bounds, (2, 2)) if self._map else corners
        self._corner = cell_of(corners.min(axis=0)) - 2  # the border is never open
        shape = cell_of(corners.max(axis=0)) + 3 - self._corner
        self._points = (np.moveaxis(np.indices(tuple(shape)), 0, -1) + self._corner) * CELL
        if self._map:
            self._open = self._map.clearance(self._points) > 0.6 * CELL
            self._area = np.isfinite(self._walk(start))
        else:
            self._open = np.pad(np.ones(shape - 2, np.bool_), 1)
            self._area = self._within(discs)
        self._weights = np.ones(shape)
        if prefer and self._area.any():
            self._weights[self._area] += PREFERRED * np.clip(prefer(self._points[self._area]), 0, 1) ** 2
        self._given_up = np.zeros(shape, np.bool_)
        self._proposed: list[Pose] = []

    @property
    def share(self) -> float:
        """Of the area that has been seen. Floor that can't be seen from anywhere keeps it below 1."""
        return float(self._seen()[self._area].mean()) if self._area.any() else 1.0

    def keep_out_of(self, areas: Sequence[Area]) -> None:
        """Neither they nor the floor that they cut off is searched."""
        for area in areas:
            is_outside = area.gaps(self._points) > 0
            self._area &= is_outside
            self._open &= is_outside | area.holds(self._start)
        if areas and self._map:
            self._area &= np.isfinite(self._walk(self._start))

    def next_look(self, robot: Pose, things: Sequence[Thing]) -> Pose | None:
        """At the robot's own position, it is a turn. None when there is nowhere left to look."""
        unseen = self._area & ~self._seen() & ~self._given_up
        unseen &= ~self._within([(thing.x, thing.y, thing.radius + CELL / 2) for thing in things])
        look = self._turn(robot, unseen, things) or self._visit(robot, unseen, things)
        if look:
            self._proposed.append(look)
        return look

    def _turn(self, robot: Pose, unseen: Mask, things: Sequence[Thing]) -> Pose | None:
        at_start = all(distance(pose, self._start) < 0.2 for pose in [robot, *self._proposed])
        near = unseen & self._within([(robot.x, robot.y, SIGHT - CELL)])
        offsets, weights = self._points[near] - robot[:2], self._weights[near]
        if not len(offsets):
            return None
        bearings = np.arctan2(offsets[:, 1], offsets[:, 0])
        visible = ~obstructed(np.array(robot[:2]), self._points[near], things) & (lengths(offsets) > 0.55)
        if self._map:
            visible &= self._map.wall_distances(robot, bearings, SIGHT) > lengths(offsets)
        done = [pose.yaw for pose in self._proposed if distance(pose, robot) < 0.3]
        options = []
        for steps in (0, 1, -1, 2, -2, 3, -3, 4):
            look = robot.turned(steps * TURN)
            revealed = weights[visible & (np.cos(bearings - look.yaw) > math.cos(TURN / 2 + 0.05))]
            is_new = all(math.cos(yaw - look.yaw) < math.cos(TURN / 2) for yaw in done)
            # While the words point elsewhere, only the first look around is worth the time.
            is_apt = at_start or revealed.max(initial=0) > self._weights[unseen].max() / 4
            if is_new and is_apt and len(revealed) >= (1 if at_start else WORTH_A_TURN):
                options.append((float(revealed.mean()) / (1 + abs(steps)), look))
        return max(options, key=lambda option: option[0])[1] if options else None

    def _visit(self, robot: Pose, unseen: Mask, things: Sequence[Thing]) -> Pose | None:
        metres = np.nan_to_num(self._walk(robot), posinf=1e3)
        while unseen.any():
            # Wide unseen parts count for more, but not so much that shadows close by are left for last.
            spread = cv2.blur(unseen.astype(np.float32), (7, 7))
            worth = unseen * self._weights * (0.3 + spread) / (1 + metres)
            target = self._points[np.unravel_index(worth.argmax(), worth.shape)]
            # Seen or not, it is never chosen again, so the search ends.
            self._given_up |= self._within([(*target, 1.2 * CELL)])
            unseen = unseen & ~self._given_up
            if look := vantage(target, RANGES, robot, things, self._map):
                return look
        return None

    def _seen(self) -> Mask:
        seen, cells = np.zeros_like(self._area), self._coverage.cells - self._corner
        seen[tuple(cells[((cells >= 0) & (cells < seen.shape)).all(axis=1)].T)] = True
        return seen

    def _within(self, discs: Sequence[tuple[float, ...]]) -> Mask:
        inside = np.zeros(self._points.shape[:2], np.bool_)
        for x, y, radius in discs:
            low, high = np.maximum(cell_of(np.add([[x, y]], [[-radius], [radius]])) - self._corner + [[0], [1]], 0)
            window = np.s_[low[0] : high[0], low[1] : high[1]]
            inside[window] |= lengths(self._points[window] - (x, y)) <= radius
        return inside

    def _walk(self, start: Pose) -> NDArray[np.float64]:
        """Roughly how far each square is by open floor, from a wave that spreads a square at a time."""
        metres, width = np.full(self._open.size, np.inf), self._open.shape[1]
        front, steps = np.flatnonzero(self._within([(start.x, start.y, 1.3 * CELL)]) & self._open), 0
        while len(front):
            metres[front], steps = steps * CELL, steps + 1
            front = np.unique(np.add.outer(front, (1, -1, width, -width)))
            front = front[self._open.take(front) & np.isinf(metres[front])]
        return metres.reshape(self._open.shape)
