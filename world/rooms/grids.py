"""Grids of room numbers, in which 0 is no room and a room's number is its position plus 1."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from world.maps import FloorMap, into_frame
from world.rooms.polygons import area
from world.scene import Room

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int32]

_FRACTION_BITS = 4  # of a cell, in a corner that OpenCV draws
_FARTHEST = 2**24  # cells, which OpenCV's integers still hold


def painted(rooms: Sequence[Room], floor_map: FloorMap) -> Numbers:
    numbers = np.zeros(floor_map.cells.shape, np.int32)
    for index in sorted(range(len(rooms)), key=lambda index: -area(rooms[index].polygon)):
        corners = into_frame(rooms[index].polygon, floor_map.origin) / floor_map.resolution - 0.5
        fixed = (corners.clip(-_FARTHEST, _FARTHEST) * 2**_FRACTION_BITS).round().astype(np.int32)
        cv2.fillPoly(numbers, [fixed], index + 1, shift=_FRACTION_BITS)
    return numbers


def spread(numbers: Numbers, over: Mask, steps: int) -> Numbers:
    """Each room takes the unnumbered cells of `over` that it reaches first, never crossing any others."""
    grid, vacant = np.pad(numbers, 1), np.pad(over & (numbers == 0), 1)
    beside_vacant = cv2.dilate(vacant.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    front = np.flatnonzero(beside_vacant & (grid > 0))
    cells, is_vacant = grid.ravel(), vacant.ravel()
    for _ in range(steps):
        reached = []
        for offset in (1, -1, grid.shape[1], -grid.shape[1]):
            sources = front[is_vacant[front + offset]]
            cells[sources + offset], is_vacant[sources + offset] = cells[sources], False
            reached.append(sources + offset)
        if not len(front := np.concatenate(reached)):
            break
    return grid[1:-1, 1:-1]


def borders(numbers: Numbers) -> dict[tuple[int, int], NDArray[np.float64]]:
    """For each two numbers that touch, the lower first, the row and column of each side of a cell where they do."""
    found = []
    for here, there, half in ((numbers[:-1], numbers[1:], (0.5, 0)), (numbers[:, :-1], numbers[:, 1:], (0, 0.5))):
        at = np.nonzero((here != there) & (here > 0) & (there > 0))
        found.append(np.column_stack([np.sort([here[at], there[at]], axis=0).T, np.transpose(at) + half]))
    sides = np.concatenate(found)
    sides = sides[np.lexsort((sides[:, 1], sides[:, 0]))]
    groups = np.split(sides, np.flatnonzero(np.diff(sides[:, :2], axis=0).any(axis=1)) + 1)
    return {(int(group[0, 0]), int(group[0, 1])): group[:, 2:] for group in groups if len(group)}


def grown(mask: Mask, cells: int) -> Mask:
    return np.asarray(cv2.dilate(mask.view(np.uint8), np.ones((2 * cells + 1,) * 2, np.uint8)) > 0)


def shrunk(mask: Mask, cells: int) -> Mask:
    return ~grown(~mask, cells)


def cells_from_edge(mask: Mask) -> NDArray[np.float32]:
    """How far each cell of the mask is from the nearest that is not."""
    return np.asarray(cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1], np.float32)
