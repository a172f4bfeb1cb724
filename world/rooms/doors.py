"""Finds the openings where rooms meet."""

import math
from collections.abc import Sequence

import numpy as np

from world.geometry import Pose
from world.maps import FREE, FloorMap
from world.rooms.grids import openings, painted, spread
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
    for lower, higher, row, column, width in openings(numbers):
        x, y = floor.to_metres(row, column).round(3).tolist()
        doors.append(Door(x, y, round(width * floor.resolution, 2), (lower - 1, higher - 1)))
    return tuple(door for door in doors if door.width >= NARROWEST_DOOR)


def _open_floor(rooms: Sequence[Room]) -> FloorMap:
    corners = np.concatenate([room.polygon for room in rooms])
    extent = np.ptp(corners, axis=0)
    cell = max(FINEST_CELL, float(extent.max()) / MOST_CELLS_A_SIDE)
    columns, rows = (extent / cell).astype(int) + 1
    return FloorMap(np.full((rows, columns), FREE, np.int8), cell, Pose(*corners.min(axis=0).tolist()))
