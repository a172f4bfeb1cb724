"""Maps of made-up buildings."""

import json
import math

import cv2
import numpy as np

from world.geometry import Pose
from world.maps import FREE, OCCUPIED, UNKNOWN, FloorMap, into_frame, out_of_frame

CELL = 0.05
# Walls inside a shell of 12 m by 8, each from x, y to x, y
OFFICE = [(4, 0, 4, 3), (4, 4.5, 4, 8), (4, 5, 9, 5), (9, 5, 9, 6.5), (7, 0, 7, 2), (0, 2, 2, 2), (10, 2.5, 12, 2.5)]
SCHOOL = [(2, 0, 2, 6), (6, 2, 6, 8), (6, 3.5, 10.5, 3.5), (3.5, 6.5, 6, 6.5), (9, 0, 9, 1.5)]
SYMMETRIC = [(4, 0, 4, 3), (8, 8, 8, 5), (0, 6, 2, 6), (12, 2, 10, 2)]
FURNITURE = [(1, 6.5, 2, 6.5), (1, 7, 2, 7), (10.5, 6, 10.5, 7), (5, 1, 5.5, 1)]
ELSEWHERE = Pose(3, -7, 2.2)  # where the first map's origin is on a second


def drawn(*walls):
    image = np.zeros((160, 240), np.uint8)
    cv2.rectangle(image, (0, 0), (239, 159), OCCUPIED, 3)
    for wall in walls:
        x1, y1, x2, y2 = (round(metres / CELL) for metres in wall)
        cv2.line(image, (x1, y1), (x2, y2), OCCUPIED, 2)
    return FloorMap(image.view(np.int8), CELL)


def remapped(floor_map, frame=ELSEWHERE):
    corner = out_of_frame((6, 4), frame).round() - 8
    blank = FloorMap(np.zeros((320, 320), np.int8), CELL, Pose(*corner.tolist()))
    return FloorMap(
        floor_map.at(into_frame(blank.to_metres(*np.indices(blank.cells.shape)), frame)), CELL, blank.origin
    )


def explored(floor_map, up_to_x):
    cells = floor_map.cells.copy()
    cells[:, round(up_to_x / CELL) :] = UNKNOWN
    return FloorMap(cells, CELL)


def moved(x, y, yaw=0.0):
    """From the first map to the second."""
    return Pose(*out_of_frame((x, y), ELSEWHERE).tolist(), math.remainder(yaw + ELSEWHERE.yaw, math.tau))


def saved(floor_map, folder):
    file, cells = folder / f"{floor_map.digest}.yaml", floor_map.cells[::-1]
    cv2.imwrite(
        str(file.with_suffix(".pgm")), np.select([cells == FREE, cells == UNKNOWN], [254, 205]).astype(np.uint8)
    )
    fields = {
        "image": file.with_suffix(".pgm").name,
        "resolution": floor_map.resolution,
        "origin": floor_map.origin,
        "negate": 0,
    }
    file.write_text(json.dumps(fields | {"occupied_thresh": 0.65, "free_thresh": 0.196}))
    return file
