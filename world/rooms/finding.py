"""Finds the rooms of an occupancy grid."""

import cv2
import numpy as np

from world.maps import FREE, FloorMap
from world.rooms.grids import spread
from world.scene import Room

WIDEST_DOOR = 1.3  # metres


def find_rooms(floor_map: FloorMap) -> tuple[Room, ...]:
    is_free = floor_map.cells == FREE
    clearance = cv2.distanceTransform(np.pad(is_free, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    count, cores = cv2.connectedComponents((clearance * floor_map.resolution > WIDEST_DOOR / 2).view(np.uint8))
    numbers = spread(cores.astype(np.int32), is_free, is_free.size)
    rooms = []
    for number in range(1, count):
        outlines, _ = cv2.findContours((numbers == number).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        columns, rows = cv2.approxPolyDP(max(outlines, key=cv2.contourArea), 1, closed=True)[:, 0].T
        rooms.append(Room(tuple(map(tuple, floor_map.to_metres(rows, columns).round(3).tolist()))))
    return tuple(rooms)
