"""Occupancy grids, and the ROS map files (a YAML file beside an image) that hold them."""

import hashlib
import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from world.geometry import Located, Pose

FREE, OCCUPIED, UNKNOWN = 0, 100, -1  # as in nav_msgs/OccupancyGrid
OCCUPIED_FROM = 65  # per cent, ROS's usual threshold

MOST_CELLS = 64_000_000  # 400 m square at 5 cm

Points = NDArray[np.float64]  # the last axis is x, y


def into_frame(points: ArrayLike, frame: Pose) -> Points:
    """Map points as seen from `frame`: ahead of it, and to its left."""
    cos, sin = math.cos(frame.yaw), math.sin(frame.yaw)
    return np.asarray(np.subtract(points, frame[:2]) @ np.array([[cos, -sin], [sin, cos]]))


def out_of_frame(points: ArrayLike, frame: Pose) -> Points:
    cos, sin = math.cos(frame.yaw), math.sin(frame.yaw)
    return np.asarray(np.asarray(points) @ np.array([[cos, sin], [-sin, cos]]) + frame[:2])


@dataclass(frozen=True, eq=False)
class FloorMap:
    cells: NDArray[np.int8]  # [row, column] of FREE, OCCUPIED and UNKNOWN; row 0 is at the origin, as in ROS
    resolution: float  # metres a cell
    origin: Pose = field(default_factory=Pose)  # the outer corner of cell [0, 0]
    ignored_yaw: float = 0.0  # that the origin was given with, but that doesn't turn the cells

    def __post_init__(self) -> None:
        self.cells.setflags(write=False)

    @classmethod
    def from_occupancy(cls, per_cent: ArrayLike, resolution: float, origin: Pose) -> "FloorMap":
        chance = np.asarray(per_cent)
        cells = np.full(chance.shape, FREE, np.int8)
        cells[chance >= OCCUPIED_FROM] = OCCUPIED
        cells[chance < 0] = UNKNOWN
        return cls(cells, resolution, origin)

    def as_navigated(self) -> "FloorMap":
        """As AMCL and the costmaps lay it out, which ignore the origin's yaw. It keeps its digest."""
        return replace(self, origin=self.origin._replace(yaw=0.0), ignored_yaw=self.given_origin.yaw)

    @property
    def given_origin(self) -> Pose:
        return self.origin._replace(yaw=self.origin.yaw + self.ignored_yaw)

    @cached_property
    def digest(self) -> str:
        """Names the map. It is the same from a file as from a robot, which sends the resolution as a float32."""
        layout = [*self.cells.shape, *(round(number * 1e4) for number in (self.resolution, *self.given_origin))]
        return hashlib.sha256(repr(layout).encode() + (self.cells == OCCUPIED).tobytes()).hexdigest()[:12]

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The least x and y, then the greatest."""
        height, width = np.array(self.cells.shape) * self.resolution
        corners = out_of_frame([(0, 0), (width, 0), (0, height), (width, height)], self.origin)
        (left, bottom), (right, top) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        return left, bottom, right, top

    def to_cells(self, points: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Rows and columns, which may lie off the map."""
        index = np.floor(into_frame(points, self.origin) / self.resolution).astype(np.intp)
        return index[..., 1], index[..., 0]

    def to_metres(self, rows: ArrayLike, columns: ArrayLike) -> Points:
        """The cells' centres."""
        return out_of_frame((np.stack([columns, rows], axis=-1) + 0.5) * self.resolution, self.origin)

    def contains(self, point: Located) -> bool:
        row, column = self.to_cells((point.x, point.y))
        return bool(0 <= row < self.cells.shape[0] and 0 <= column < self.cells.shape[1])

    def at(self, points: ArrayLike) -> NDArray[np.int8]:
        """What is under each point. Off the map is UNKNOWN."""
        return self._look_up(self.cells, points, UNKNOWN)

    def clearance(self, points: ArrayLike, *, through_unknown: bool = False) -> NDArray[np.float32]:
        """Metres from each point to the nearest cell that can't be driven on."""
        if through_unknown:
            return self._look_up(self._from_walls, points, math.inf)
        return self._look_up(self._from_walls_and_unknown, points, 0)

    @property
    def clearances(self) -> NDArray[np.float32]:
        """That of every cell."""
        return self._from_walls_and_unknown

    def clearance_grid(self, first: Points, xs: Points, ys: Points, *, through_unknown: bool) -> NDArray[np.float32]:
        """As `clearance`, but quicker, for a lattice that lies along the map's own axes from its `first` point."""
        layer, outside = (self._from_walls, math.inf) if through_unknown else (self._from_walls_and_unknown, 0)
        x, y = into_frame(first, self.origin)
        rows, columns = (np.floor(metres / self.resolution).astype(np.intp) + 1 for metres in (ys + y, xs + x))
        bordered = np.pad(layer, 1, constant_values=outside)
        return np.asarray(bordered.take(rows, 0, mode="clip").take(columns, 1, mode="clip"))

    def wall_distances(self, eye: Located, headings: NDArray[np.float64], limit: float) -> NDArray[np.float64]:
        """Metres to the first occupied cell along each heading; infinite past `limit`."""
        step = self.resolution * 0.7
        metres = np.arange(step, limit, step)
        directions = np.stack([np.cos(headings), np.sin(headings)], axis=-1)
        found = np.full(len(headings), np.inf)
        for stretch in np.array_split(metres, 4):  # indoors, most rays end early
            (open_rays,) = np.nonzero(np.isinf(found))
            blocked = self.at(directions[open_rays, None] * stretch[:, None] + (eye.x, eye.y)) == OCCUPIED
            found[open_rays] = np.where(blocked, stretch, np.inf).min(axis=1, initial=np.inf)
        return found

    @cached_property
    def _from_walls(self) -> NDArray[np.float32]:
        return self._distances(np.pad(self.cells != OCCUPIED, 1, constant_values=True))

    @cached_property
    def _from_walls_and_unknown(self) -> NDArray[np.float32]:
        return self._distances(np.pad(self.cells == FREE, 1))

    def _distances(self, open_with_border: NDArray[np.bool_]) -> NDArray[np.float32]:
        import cv2

        cells = cv2.distanceTransform(open_with_border.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        return np.asarray(np.maximum(cells[1:-1, 1:-1] - 0.5, 0) * self.resolution, np.float32)

    def _look_up(self, layer: NDArray[Any], points: ArrayLike, outside: float) -> NDArray[Any]:
        rows, columns = self.to_cells(points)
        inside = (rows >= 0) & (rows < layer.shape[0]) & (columns >= 0) & (columns < layer.shape[1])
        return np.asarray(np.where(inside, layer[rows * inside, columns * inside], outside), layer.dtype)


def load_map(path: Path) -> FloorMap:
    """Read a map as map_server does. In `scale` and `raw` maps, whatever is short of occupied is free."""
    from world.mapfile import read_map

    return read_map(path)
