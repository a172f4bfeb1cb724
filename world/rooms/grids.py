"""Grids of room numbers, in which 0 is no room and a room's number is its position plus 1."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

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


class Opening(NamedTuple):
    lower: int  # the numbers on either side
    higher: int
    row: float  # of its middle
    column: float
    width: float  # in cells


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


def openings(numbers: Numbers) -> Iterator[Opening]:
    """Each unbroken stretch where two numbers touch."""
    found = []
    for here, there, half in ((numbers[:-1], numbers[1:], (0.5, 0)), (numbers[:, :-1], numbers[:, 1:], (0, 0.5))):
        at = np.nonzero((here != there) & (here > 0) & (there > 0))
        found.append(np.column_stack([np.sort([here[at], there[at]], axis=0).T, np.transpose(at) + half]))
    sides = np.concatenate(found)
    if not len(sides):
        return
    sides = sides[np.lexsort((sides[:, 1], sides[:, 0]))]
    for border in np.split(sides, np.flatnonzero(np.diff(sides[:, :2], axis=0).any(axis=1)) + 1):
        for stretch in _stretches(border[:, 2:]):
            row, column = stretch[np.linalg.norm(stretch - stretch.mean(axis=0), axis=1).argmin()]
            yield Opening(int(border[0, 0]), int(border[0, 1]), row, column, math.hypot(*np.ptp(stretch, axis=0)) + 1)


def _stretches(border: NDArray[np.float64]) -> Iterator[NDArray[np.float64]]:
    rows, columns = (border.astype(int) - border.astype(int).min(axis=0)).T
    picture = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    picture[rows, columns] = 1
    count, parts = cv2.connectedComponents(picture)
    return (border[parts[rows, columns] == part] for part in range(1, count))


def grown(mask: Mask, cells: int) -> Mask:
    return np.asarray(cv2.dilate(mask.view(np.uint8), np.ones((2 * cells + 1,) * 2, np.uint8)) > 0)


def shrunk(mask: Mask, cells: int) -> Mask:
    return ~grown(~mask, cells)


def cells_from_edge(mask: Mask) -> NDArray[np.float32]:
    """How far each cell of the mask is from the nearest that is not."""
    return np.asarray(cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1], np.float32)
