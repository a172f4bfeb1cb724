"""The edges of a growing map, where free floor meets the unknown, and where to stand to see past them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from world.geometry import Pose
from world.maps import FREE, UNKNOWN, FloorMap, Points
from world.planning.parking import RADIUS
from world.planning.routes import find_route
from world.planning.space import Space, lengths

SHORTEST = 0.25  # metres of edge; less is a speck that the scanner missed
STAND_BACK = 0.3, 0.5  # metres from an edge; too near for a wall to fit between, with its clearance on both sides
SPACING = 0.25  # metres between the spots that are tried
TRIED = 0.75  # metres around an edge that has been driven to, within which it isn't tried again


class Frontier(NamedTuple):
    pose: Pose  # on known floor, facing the edge
    beyond: tuple[float, float]  # the unknown cell that it faces


def edges(floor_map: FloorMap) -> Points:
    """Unknown cells beside free ones, where the robot might fit. What lies behind a wall, or a chink in one, is not."""
    is_free = np.pad(floor_map.cells == FREE, 1)  # a map may be cropped to what has been seen
    is_unknown = np.pad(floor_map.cells == UNKNOWN, 1, constant_values=True)
    rows, columns = np.nonzero(is_unknown & cv2.dilate(is_free.view(np.uint8), np.ones((3, 3), np.uint8)).astype(bool))
    height, width = floor_map.cells.shape
    on_the_map = floor_map.to_metres(np.clip(rows - 1, 0, height - 1), np.clip(columns - 1, 0, width - 1))
    fits = floor_map.clearance(on_the_map, through_unknown=True) >= RADIUS
    rows, columns, marked = rows[fits], columns[fits], np.zeros(is_free.shape, np.uint8)
    marked[rows, columns] = 1
    stretches = cv2.connectedComponents(marked)[1][rows, columns].astype(np.intp)
    is_long = np.bincount(stretches)[stretches] * floor_map.resolution >= SHORTEST
    return floor_map.to_metres(rows[is_long] - 1, columns[is_long] - 1)


def nearest_frontier(space: Space, tried: Sequence[Frontier]) -> Frontier | None:
    """By the way that one would drive, over known floor. None if there is no way to any."""
    from scipy.spatial import KDTree

    if not (floor_map := space.floor_map):
        return None
    unknown = edges(floor_map)
    for frontier in tried:
        unknown = unknown[lengths(unknown - frontier.beyond) > TRIED]
    for area in space.areas:
        unknown = unknown[area.gaps(unknown) > 0]
    if not len(unknown):
        return None
    spots = floor_map.to_metres(*np.nonzero(floor_map.cells == FREE))
    spots = spots[floor_map.clearance(spots) >= STAND_BACK[0] - floor_map.resolution / 2]
    gaps, faced = KDTree(unknown).query(spots, distance_upper_bound=STAND_BACK[1])
    spots, faced = spots[np.isfinite(gaps)], faced[np.isfinite(gaps)]
    few = np.unique(np.floor(spots / SPACING), axis=0, return_index=True)[1]
    if not len(few) or not (route := find_route(space, spots[few])):
        return None
    (x, y), (beyond_x, beyond_y) = spots[few[route.goal]].tolist(), unknown[faced[few[route.goal]]].tolist()
    return Frontier(Pose(x, y, math.atan2(beyond_y - y, beyond_x - x)), (beyond_x, beyond_y))
