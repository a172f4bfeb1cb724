"""Joins two rooms' outlines, or cuts one in two. Spots are complex numbers here."""

import math
from typing import Any

import cv2
import numpy as np

from world.rooms.doors import FINEST_CELL, MOST_CELLS_A_SIDE, THICKEST_WALL
from world.rooms.grids import grown, shrunk
from world.rooms.polygons import Polygon, area

Outline = tuple[tuple[float, float], ...]

SMALLEST_PIECE = 0.5  # square metres


def joined(first: Polygon, second: Polygon) -> Outline | None:
    """With the wall between them. None if they are further apart than a wall is thick."""
    along = grain(first)
    outlines = [_corners(polygon) / along for polygon in (first, second)]
    both = np.concatenate(outlines)
    extent = np.array([np.ptp(both.imag), np.ptp(both.real)])
    cell = max(FINEST_CELL, float(extent.max()) / MOST_CELLS_A_SIDE)
    reach = math.ceil(THICKEST_WALL / 2 / cell)
    margin = 2 * reach + 2
    origin = complex(both.real.min(), both.imag.min()) - margin * cell * (1 + 1j)
    one, other = (_filled((each - origin) / cell, (extent / cell).astype(int) + 2 * margin) for each in outlines)
    whole = one | other | (grown(one, reach) & grown(other, reach) & shrunk(grown(one | other, reach), reach))
    if len(found := _contours(whole)) > 1:  # they don't face each other squarely
        facing = (one & grown(other, 2 * reach)) | (other & grown(one, 2 * reach))
        if not facing.any():
            return None
        hull = cv2.convexHull(np.argwhere(facing)[:, ::-1].astype(np.int32))[:, 0]
        found = _contours(whole | _filled(_corners(hull), whole.shape))
    corners = cv2.approxPolyDP(max(found, key=cv2.contourArea), 1.5, closed=True)[:, 0]
    return _outline((_corners(corners) * cell + origin) * along)


def cut(polygon: Polygon, spot: complex, direction: complex) -> tuple[Outline, Outline] | None:
    """From a spot inside, both ways to the first wall. The larger piece is first. None if one would be a sliver."""
    if not (chord := _chord(polygon, spot, direction)):
        return None
    (first, start), (last, end), corners = *sorted(chord), _corners(polygon)
    one = _outline([start, *corners[first + 1 : last + 1], end])
    other = _outline([end, *corners[last + 1 :], *corners[: first + 1], start])
    if min(area(one), area(other)) < SMALLEST_PIECE:
        return None
    return (one, other) if round(area(one) - area(other), 1) >= 0 else (other, one)


def shortest_way_across(polygon: Polygon, spot: complex) -> complex:
    """Of the two directions that are square to its walls."""

    def length(direction: complex) -> float:
        chord = _chord(polygon, spot, direction)
        return abs(chord[0][1] - chord[1][1]) if chord and cut(polygon, spot, direction) else math.inf

    return min(grain(polygon), 1j * grain(polygon), key=length)


def grain(polygon: Polygon) -> complex:
    """The direction that most of its walls run along or across."""
    runs = _corners(polygon) - np.roll(_corners(polygon), 1)
    return complex(np.exp(0.25j * np.angle((abs(runs) ** 2 * np.exp(4j * np.angle(runs))).sum())))


def _chord(polygon: Polygon, spot: complex, direction: complex) -> list[tuple[int, complex]]:
    """Its two ends, each with the number of the side that it is on."""
    if not direction:
        return []
    starts = (_corners(polygon) - spot) / direction
    ends = np.roll(starts, -1)
    (sides,) = np.nonzero((starts.imag > 0) != (ends.imag > 0))
    starts, runs = starts[sides], (ends - starts)[sides]
    crossings = sorted(zip((starts - runs * starts.imag / runs.imag).real.tolist(), sides.tolist(), strict=True))
    behind = sum(way < 0 for way, _ in crossings)
    return [(side, spot + way * direction) for way, side in crossings[behind - 1 : behind + 1]] if behind % 2 else []


def _contours(mask: Any) -> Any:
    return cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def _filled(corners: Any, shape: Any) -> Any:
    grid = np.zeros(shape, np.uint8)
    cv2.fillPoly(grid, [np.column_stack([corners.real, corners.imag]).round().astype(np.int32)], 1)
    return grid > 0


def _corners(polygon: Any) -> Any:
    return np.array(polygon, float) @ [1, 1j]


def _outline(corners: Any) -> Outline:
    return tuple((round(float(corner.real), 3), round(float(corner.imag), 3)) for corner in corners)
