"""Which floor the camera has seen well enough to have noticed an object on it."""

import math

import numpy as np
from numpy.typing import NDArray

from world.maps import FloorMap, Points, into_frame
from world.perception.frame import Floats, Frame, Mask, project

CELL = 0.25  # metres
SIGHT = 3.6  # metres, within which a small object is sure to be noticed
PROBE_HEIGHT = 0.1
SECTORS = 30


def beyond(frame: Frame, points: Floats) -> Floats:
    """How many metres the camera sees past each point of the map: negative if hidden, NaN if it can't tell."""
    if frame.depth is None or frame.intrinsics is None:
        return np.full(len(points), np.nan, np.float32)
    local = ((points - frame.origin) @ frame.axes.T).astype(np.float32)
    rows, columns = (np.rint(axis).astype(np.intp) for axis in project(frame.intrinsics, local))
    height, width = frame.depth.shape
    inside = (local[:, 2] > 0) & (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    return np.where(inside, frame.depth[rows * inside, columns * inside] - local[:, 2], np.float32(np.nan))


def _unhidden(frame: Frame, spots: Points, floor_map: FloorMap | None) -> Mask:
    """With no depth: within the camera's angle, and short of the map's walls and the lidar's echoes."""
    if frame.intrinsics is None:
        return np.zeros(len(spots), np.bool_)
    half_angle = math.atan(frame.colour.shape[1] / 2 / frame.intrinsics.fx)
    edges = np.linspace(-half_angle, half_angle, SECTORS + 1)

    def polar(points: Points) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        ahead, left = into_frame(points, frame.pose).T
        return np.searchsorted(edges, np.arctan2(left, ahead)), np.hypot(ahead, left)

    reach = np.pad(np.full(SECTORS, SIGHT), 1)  # nothing is seen to either side
    if floor_map:
        reach[1:-1] = floor_map.wall_distances(frame.pose, frame.pose.yaw + (edges[:-1] + edges[1:]) / 2, SIGHT)
    if frame.echoes is not None:
        np.minimum.at(reach, *polar(frame.echoes))
    sectors, metres = polar(spots)
    return np.asarray(metres < reach[sectors] + 0.1)


class Coverage:
    """Squares of side CELL, on a grid without bounds whose square (0, 0) is centred on the origin."""

    def __init__(self) -> None:
        self._seen: set[tuple[int, int]] = set()

    def add(self, frame: Frame, floor_map: FloorMap | None = None) -> None:
        span = np.arange(-int(SIGHT / CELL) - 1, int(SIGHT / CELL) + 2)
        cells = np.stack(np.meshgrid(span, span), axis=-1).reshape(-1, 2) + cell_of(np.array(frame.pose[:2]))
        metres = np.hypot(*(cells * CELL - frame.pose[:2]).T)
        probes = np.column_stack([cells * CELL, np.full(len(cells), PROBE_HEIGHT)]).astype(np.float32)
        # The floor at the robot's feet is out of view, but it is standing there.
        is_open = _unhidden(frame, cells * CELL, floor_map) if frame.depth is None else beyond(frame, probes) > -0.1
        seen = (metres < 0.45) | (metres < SIGHT) & is_open
        self._seen.update(map(tuple, cells[seen].tolist()))

    def clear(self) -> None:
        """For searching afresh, as things may have moved."""
        self._seen = set()

    @property
    def cells(self) -> NDArray[np.intp]:
        return np.array(list(self._seen), np.intp).reshape(-1, 2)


def cell_of(points: Points) -> NDArray[np.intp]:
    return np.rint(points / CELL).astype(np.intp)
