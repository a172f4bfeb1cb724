"""Finds the openings where rooms meet."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from world.geometry import Pose
from world.maps import FREE, FloorMap
from world.rooms.grids import borders, painted, spread
from world.scene import Door, Room

THICKEST_WALL = 0.8  # metres between two outlines that a doorway may span
NARROWEST_DOOR = 0.35  # metres, about a TurtleBot's width
FINEST_CELL = 0.02  # metres, of the floor that stands in for a map
MOST_CELLS_A_SIDE = 1500


def find_doors(rooms: Sequence[Room], floor_map: FloorMap | None) -> tuple[Door, ...]:
    """With a map, rooms meet across its free cells. With none, any edge that they share is open."""
    if len(rooms) < 2:
        return ()
    floor = floor_map or _open_floor(rooms)
    is_free = floor.cells == FREE
    reach = math.ceil(THICKEST_WALL / 2 / floor.resolution) if floor_map else 1
    numbers = spread(painted(rooms, floor) * is_free, is_free, reach)
    doors = []
    for (one, other), border in borders(numbers).items():
        for opening in _stretches(border):
            width = (math.hypot(*np.ptp(opening, axis=0)) + 1) * floor.resolution
            middle = opening[np.linalg.norm(opening - opening.mean(axis=0), axis=1).argmin()]
            x, y = floor.to_metres(*middle).round(3).tolist()
            doors.append(Door(x, y, round(width, 2), (one - 1, other - 1)))
    return tuple(door for door in doors if door.width >= NARROWEST_DOOR)


def _open_floor(rooms: Sequence[Room]) -> FloorMap:
    corners = np.concatenate([room.polygon for room in rooms])
    extent = np.ptp(corners, axis=0)
    cell = max(FINEST_CELL, float(extent.max()) / MOST_CELLS_A_SIDE)
    columns, rows = (extent / cell).astype(int) + 1
    return FloorMap(np.full((rows, columns), FREE, np.int8), cell, Pose(*corners.min(axis=0).tolist()))


def _stretches(border: NDArray[np.float64]) -> Iterator[NDArray[np.float64]]:
    """Two rooms may have several doors between them."""
    rows, columns = (border.astype(int) - border.astype(int).min(axis=0)).T
    picture = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    picture[rows, columns] = 1
    count, parts = cv2.connectedComponents(picture)
    return (border[parts[rows, columns] == part] for part in range(1, count))
