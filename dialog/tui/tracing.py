"""Traces an occupancy grid into the lines of a floor plan, leaving out a scan's speckle and stray rays."""

import cmath
import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from world.geometry import Pose
from world.maps import FREE, OCCUPIED, UNKNOWN, FloorMap, out_of_frame

MOST_CELLS = 1000  # a side, past which a map's cells are pooled
FINEST = 0.04  # metres a cell, below which they are pooled too
CRACK = 0.1  # metres; a scanned wall has gaps this wide
SPECK = 0.6  # metres across, below which an obstacle is a chair's leg, or noise
SHADOW = 1.5  # metres across, below which an unseen patch with nothing solid in it is taken for floor
NARROWEST = 0.35  # metres; a thinner strip of floor is a ray that slipped through a window
SCRAP = 3.0  # square metres, below which a separate patch of floor is left out
THICKEST = 0.5  # metres; a wall up to this thick is one line, not two
REACH = 0.4  # metres from an occupied cell, within which the floor's edge counts as a wall
STRETCH = 3.0  # metres of wall, over which its direction is taken
SQUARENESS = 0.2  # how well the walls must agree on a direction, from 0 to 1
_PAD = 10  # cells of nothing around the map, for its outline to lie in


@dataclass(frozen=True, eq=False)
class Tracing:
    outlines: list[Any]  # of the floor, closed, as x + iy, a cell at a time
    spans: Any  # of each outline, in metres
    walls: FloorMap  # OCCUPIED is whatever lies within reach of a wall
    upright: complex  # the direction nearest to north that the walls run along or across


@lru_cache(maxsize=2)
def traced(floor_map: FloorMap) -> Tracing:
    pooled = _pooled(floor_map)
    step, occupied = pooled.resolution, pooled.cells == OCCUPIED
    floor = _without_specks(_mended(pooled.cells == FREE, step), occupied, step)
    floor = _without_scraps(cv2.morphologyEx(floor.view(np.uint8), cv2.MORPH_OPEN, _disc(NARROWEST / step)), step)
    solid = _thinned(~floor, min(math.ceil(THICKEST / step / 2), _PAD - 2))
    contours = cv2.findContours(solid.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    _, *contours = sorted(contours, key=_span, reverse=True)  # the widest is the grid's own border
    walled = cv2.dilate(occupied.view(np.uint8), _disc(2 * REACH / step))
    outlines = [pooled.to_metres(contour[:, 0, 1], contour[:, 0, 0]) @ [1, 1j] for contour in contours]
    spans = np.array([_span(contour) * step for contour in contours])
    walls = replace(pooled, cells=walled.astype(np.int8) * np.int8(OCCUPIED))
    return Tracing(outlines, spans, walls, _upright(outlines, math.ceil(STRETCH / step)))


def _upright(outlines: list[Any], cells_apart: int) -> complex:
    chords = np.concatenate([[], *(outline - np.roll(outline, cells_apart) for outline in outlines)])
    weights = abs(chords) ** 4  # those that cut a corner are shorter
    agreed = complex((chords**4).sum())  # a quarter turn leaves a fourth power as it is
    degrees = round(math.degrees(cmath.phase(agreed) / 4)) if abs(agreed) > SQUARENESS * weights.sum() else 0
    return 1j * cmath.exp(1j * math.radians(degrees))


def _pooled(floor_map: FloorMap) -> FloorMap:
    """Cropped to what is known, coarse enough to be quick, and padded. A wall outranks floor, and floor the unknown."""
    known = floor_map.cells != UNKNOWN
    left, bottom, width, height = cv2.boundingRect(known.view(np.uint8)) if known.any() else (0, 0, 1, 1)
    cells = floor_map.cells[bottom : bottom + height, left : left + width]
    pool = max(math.ceil(max(cells.shape) / MOST_CELLS), math.ceil(FINEST / floor_map.resolution - 0.01))
    for axis in (0, 1) if pool > 1 else ():
        cells = np.maximum.reduceat(cells, np.arange(0, cells.shape[axis], pool), axis)
    x, y = out_of_frame((np.array([left, bottom]) - _PAD * pool) * floor_map.resolution, floor_map.origin)
    padded = np.pad(cells, _PAD, constant_values=UNKNOWN)
    return FloorMap(padded, floor_map.resolution * pool, Pose(x, y, floor_map.origin.yaw))


def _mended(floor: Any, step: float) -> Any:
    """With the cracks in its walls filled, or each piece would pass for a speck."""
    return cv2.erode(floor.view(np.uint8), _disc(max(CRACK / step, 3))) > 0


def _without_specks(floor: Any, occupied: Any, step: float) -> Any:
    count, islands, boxes, _ = cv2.connectedComponentsWithStats((~floor).view(np.uint8))
    spans = boxes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) * step
    is_speck = spans < np.where(np.bincount(islands[occupied], minlength=count), SPECK, SHADOW)
    is_speck[islands[0, 0]] = False  # the outside
    return floor | is_speck[islands]


def _without_scraps(floor: Any, step: float) -> Any:
    _, stretches, boxes, _ = cv2.connectedComponentsWithStats(floor)
    areas = boxes[:, cv2.CC_STAT_AREA]
    areas[0] = 0  # what is not floor
    return (areas > min(SCRAP / step**2, areas.max() / 2))[stretches]


def _thinned(solid: Any, layers: int) -> Any:
    """Peels each side in turn, never cutting a line, so both faces of a thin wall meet in its middle."""
    solid = solid.copy()
    for quarter in range(4 * layers):
        turned = np.rot90(solid, quarter)
        above, level, below = turned[:-2], turned[1:-1], turned[2:]
        is_link = above[:, :-2] & ~level[:, :-2] | above[:, 2:] & ~level[:, 2:]
        is_end = ~(level[:, :-2] | level[:, 2:] | below[:, :-2] | below[:, 2:])
        is_end &= quarter >= 2 * layers  # or every bump would be left as a whisker
        level[:, 1:-1] &= above[:, 1:-1] | ~below[:, 1:-1] | is_link | is_end
    return solid


def _disc(cells_across: float) -> Any:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(cells_across) | 1,) * 2)


def _span(contour: Any) -> int:
    return max(cv2.boundingRect(contour)[2:])
