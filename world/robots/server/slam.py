"""A map that grows as the simulated robot drives, as it does under SLAM."""

import math
from dataclasses import replace

import numpy as np

from world.geometry import Pose
from world.maps import OCCUPIED, UNKNOWN, FloorMap
from world.robots.server.lidar import REACH


class GrowingMap:
    def __init__(self, whole: FloorMap) -> None:
        solid = np.where(whole.cells == UNKNOWN, np.int8(OCCUPIED), whole.cells)  # as it is to the simulator's wheels
        self._whole, self._is_seen = replace(whole, cells=solid), np.zeros(whole.cells.shape, np.bool_)
        step = whole.resolution / 2
        headings = np.arange(0, math.tau, step / REACH)
        self._rays = np.stack([np.cos(headings), np.sin(headings)], -1)[:, None] * np.arange(0, REACH, step)[:, None]

    def seen_from(self, pose: Pose) -> FloorMap:
        """With all that was seen before. Each ray shows the cells up to the first wall, and that wall."""
        points = self._rays + pose[:2]
        cells = self._whole.at(points)
        is_wall = cells == OCCUPIED
        is_shown = (np.cumsum(is_wall, axis=1) == is_wall) & (cells != UNKNOWN)
        self._is_seen[self._whole.to_cells(points[is_shown])] = True
        return replace(self._whole, cells=np.where(self._is_seen, self._whole.cells, np.int8(UNKNOWN)))
