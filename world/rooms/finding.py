"""Finds the rooms of an occupancy grid: clears the furniture, shuts the doorways, and outlines what is left."""

import cv2
import numpy as np

from world.maps import FREE, FloorMap
from world.rooms.clearing import bare_floor
from world.rooms.doorways import with_doorways_shut
from world.rooms.grids import shrunk, spread
from world.rooms.merging import merged
from world.rooms.outlines import outlines
from world.scene import Room

FINEST = 0.05  # metres a cell; a finer map is sampled, for speed
MARGIN = 2  # cells around the map, so that the floor never touches the edge
FRINGE = 0.3  # metres of free floor that a room takes back, after its edges were cleared of noise


def find_rooms(floor_map: FloorMap) -> tuple[Room, ...]:
    """They have no names, and run from north to south, and from west to east."""
    stride = max(1, int(FINEST / floor_map.resolution + 0.01))
    cell = floor_map.resolution * stride
    is_free = np.pad(shrunk(floor_map.cells == FREE, stride // 2)[::stride, ::stride], MARGIN)
    floor = bare_floor(is_free, cell)
    _, parts = cv2.connectedComponents(with_doorways_shut(floor, cell).view(np.uint8), connectivity=4)
    numbers = merged(spread(parts.astype(np.int32), floor, floor.size), cell)
    numbers = spread(numbers, is_free, max(1, round(FRINGE / cell)))
    polygons = (floor_map.to_metres(*(corners[:, ::-1].T - MARGIN) * stride) for corners in outlines(numbers, cell))
    in_reading_order = sorted(polygons, key=lambda polygon: (-round(polygon[:, 1].max()), polygon[:, 0].min()))
    return tuple(Room(tuple(map(tuple, polygon.round(3).tolist()))) for polygon in in_reading_order)
