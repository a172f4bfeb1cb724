"""Free space: the positions open to the centre of a round robot, among round things and the map's walls."""

import math
import weakref
from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from world.areas import STRIDE, Area, binding
from world.geometry import Located, Pose
from world.maps import OCCUPIED, FloorMap, Points, into_frame, out_of_frame
from world.scene import Thing

HEADROOM = 0.6  # metres; the robot passes under whatever hangs higher
ESCAPE = 0.5  # a robot that starts too near a wall may stay that near, for this far


class Space:
    """As seen from `start`, which is free by definition: a robot already too near something may leave it."""

    def __init__(
        self,
        things: Sequence[Thing],
        floor_map: FloorMap | None,
        start: Located,
        radius: float,
        *,
        through_unknown: bool = False,
        areas: Sequence[Area] = (),
    ) -> None:
        self.start: Points = np.array([start.x, start.y], np.float64)
        self.radius = radius
        self.through_unknown = through_unknown
        self.areas = binding(areas, start)
        self._at_start = [float(area.gaps(self.start)) for area in self.areas]
        # A map that doesn't hold the robot says nothing about where it can go.
        self.floor_map = floor_map if floor_map and floor_map.contains(start) else None
        low = [(t.x, t.y, t.radius) for t in things if is_in_the_way(t)]
        circles = np.array(low, np.float64).reshape(-1, 3)
        self.centres: Points = circles[:, :2]
        self.reaches = np.minimum(circles[:, 2] + radius, lengths(self.centres - self.start) - 1e-6)

    @property
    def key(self) -> Hashable:
        """The same for two spaces that have the same routes."""
        numbers = np.concatenate([self.start, self.centres.ravel(), self.reaches, [self.radius]]).round(6)
        walls = self.floor_map and (weakref.ref(self.floor_map), self.through_unknown)
        return hash(numbers.tobytes()), walls, self.areas

    def slack(self, points: Points) -> NDArray[np.float64]:
        """Metres to spare at each of a few points, up to 1. Negative where the robot doesn't fit."""
        reach = self.reaches[:, None] + 1.0
        near = ((self.centres + reach >= points.min(axis=0)) & (self.centres - reach <= points.max(axis=0))).all(axis=1)
        gaps = lengths(points[:, None] - self.centres[near]) - self.reaches[near]
        return np.asarray(np.minimum(gaps.min(axis=1, initial=1.0), self.wall_slack(points)))

    def wall_slack(self, points: Points) -> NDArray[np.float64]:
        """The edge of an area to keep out of is as good as a wall."""
        slack = self._map_slack(points)
        for area, at_start in zip(self.areas, self._at_start, strict=True):
            is_escaping = at_start < self.radius and lengths(points - self.start) < ESCAPE
            slack = np.minimum(slack, area.gaps(points) - np.where(is_escaping, at_start - 1e-9, self.radius))
        return slack

    def free_grid(self, frame: Pose, xs: Points, ys: Points) -> NDArray[np.bool_]:
        """Where `wall_slack` is not negative, on a lattice whose frame is turned as the map is."""
        free = np.ones((len(ys), len(xs)), np.bool_)
        if self.floor_map:
            first = np.array(frame[:2])
            free = self.floor_map.clearance_grid(first, xs, ys, through_unknown=self.through_unknown) >= self.radius

        def around(points: ArrayLike, margin: float) -> NDArray[np.bool_]:
            corners = into_frame(points, frame)
            (left, bottom), (right, top) = corners.min(axis=0) - margin, corners.max(axis=0) + margin
            return np.asarray(((ys >= bottom) & (ys <= top))[:, None] & ((xs >= left) & (xs <= right)))

        is_special = around([self.start], ESCAPE)
        for area in self.areas:
            is_special |= free if area.mask else free & around(area.outline, self.radius)
        rows, columns = np.nonzero(is_special)
        free[rows, columns] = self.wall_slack(out_of_frame(np.column_stack([xs[columns], ys[rows]]), frame)) >= 0
        return free

    def _map_slack(self, points: Points) -> NDArray[np.float64]:
        if self.floor_map is None:
            return np.ones(points.shape[:-1])
        clearance = self.floor_map.clearance(points, through_unknown=self.through_unknown).astype(np.float64)
        at_start = float(self.floor_map.clearance(self.start, through_unknown=self.through_unknown))
        if at_start >= self.radius:
            return clearance - self.radius
        return clearance - np.where(lengths(points - self.start) < ESCAPE, max(at_start, 1e-3), self.radius)

    def free_run(self, origin: Points, end: Points) -> float:
        """How many metres of the straight line can be driven; infinite if all of it can."""
        length = math.dist(origin, end)
        if length < 1e-9:
            return math.inf
        heading = (end - origin) / length
        offsets = self.centres - origin
        along = offsets @ heading
        half_chord_squared = self.reaches**2 - (offsets @ (heading[1], -heading[0])) ** 2
        ahead = (along > 0) & (half_chord_squared > 0)
        run = float((along[ahead] - np.sqrt(half_chord_squared[ahead])).min(initial=math.inf))
        if self.floor_map or self.areas:
            marks = (
                self._marks(self.floor_map, length)
                if self.floor_map
                else np.arange(0, length + STRIDE, STRIDE).clip(0, length)
            )
            touching = np.flatnonzero(self.wall_slack(origin + marks[:, None] * heading) < 0)
            if touching.size:
                run = min(run, float(marks[max(touching[0] - 1, 0)]))
        return max(run, 0.0) if run < length else math.inf

    def run_along(self, track: Sequence[Located]) -> float:
        """Likewise, of the straight lines through these spots."""
        so_far = 0.0
        for origin, end in pairwise(np.array([(spot.x, spot.y) for spot in track], np.float64)):
            if math.isfinite(run := self.free_run(origin, end)):
                return so_far + run
            so_far += math.dist(origin, end)
        return math.inf

    def is_clear(self, origin: Points, end: Points) -> bool:
        return math.isinf(self.free_run(origin, end))

    def wall_between(self, origins: Points, target: Points, short_by: float) -> NDArray[np.bool_]:
        """Whether a wall hides `target` from each origin, not counting the last `short_by` metres."""
        if self.floor_map is None:
            return np.zeros(len(origins), np.bool_)
        spans = np.maximum(lengths(target - origins), 1e-9)
        marks = np.minimum(self._marks(self.floor_map, spans.max()), np.maximum(spans - short_by, 0)[:, None])
        samples = origins[:, None] + (marks / spans[:, None])[..., None] * (target - origins)[:, None]
        return np.asarray((self.floor_map.at(samples) == OCCUPIED).any(axis=1))

    @staticmethod
    def _marks(floor_map: FloorMap, length: float) -> NDArray[np.float64]:
        """Distances along a line, close enough to miss no cell, as far as the line can stay on the map."""
        length = min(length, (math.hypot(*floor_map.cells.shape) + 2) * floor_map.resolution)
        return np.linspace(0, length, math.ceil(2 * length / floor_map.resolution) + 1)


def is_in_the_way(thing: Thing) -> bool:
    return thing.z is None or thing.z - thing.radius < HEADROOM


def lengths(vectors: Points) -> NDArray[np.float64]:
    return np.hypot(vectors[..., 0], vectors[..., 1])
