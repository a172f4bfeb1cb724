"""Draws a polygon around each room's floor, and around the furniture that stands against its walls."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from world.rooms.grids import Mask, Numbers, spread

DEEPEST_FURNITURE = 1.0  # metres
BOXLIKE = 0.65  # the share of its bounding rectangle that a room fills, from which the rest may be furniture

Window = tuple[slice, slice]


def outlines(numbers: Numbers, cell: float) -> Iterator[NDArray[np.int32]]:
    """The columns and rows of each room's corners, in the order of the rooms' numbers."""
    whole, windows = numbers.copy(), _windows(numbers, round(DEEPEST_FURNITURE / cell) + 2)
    # A large room's rectangle may take in a small one's cupboard, so the small choose first.
    for number, window in sorted(windows.items(), key=lambda item: numbers[item[1]].size):
        whole[window][_recesses(numbers[window] == number, cell) & (whole[window] == 0)] = number
    whole = spread(whole, whole == 0, 1)  # so that straightening an edge leaves no floor outside it
    for number, (rows, columns) in windows.items():
        corners = cv2.approxPolyDP(_outline(whole[rows, columns] == number), 1, closed=True)[:, 0]
        if len(corners) >= 3:
            yield np.asarray(corners + np.array([columns.start, rows.start]), np.int32)


def _recesses(room: Mask, cell: float) -> Mask:
    box, in_box = cv2.boxPoints(cv2.minAreaRect(_outline(room))), np.zeros(room.shape, np.uint8)
    if room.sum() < BOXLIKE * cv2.contourArea(box):
        return in_box > 0
    cv2.fillConvexPoly(in_box, box.round().astype(np.int32), 1)
    depth = cv2.distanceTransform((~room).view(np.uint8), cv2.DIST_L2, 3) * cell
    return np.asarray((in_box > 0) & (depth <= DEEPEST_FURNITURE))


def _outline(room: Mask) -> NDArray[np.int32]:
    found, _ = cv2.findContours(room.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return np.asarray(max(found, key=cv2.contourArea), np.int32)


def _windows(numbers: Numbers, margin: int) -> dict[int, Window]:
    """The part of the grid around each number."""
    rows, columns = np.nonzero(np.diff(numbers, axis=1))
    lefts, rights = numbers[rows, columns], numbers[rows, columns + 1]
    windows = {}
    for number in sorted(set(rights.tolist()) - {0}):
        at = (lefts == number) | (rights == number)
        down, across = (slice(max(0, axis[at].min() - margin), axis[at].max() + margin + 1) for axis in (rows, columns))
        windows[number] = down, across
    return windows
