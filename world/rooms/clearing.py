"""Clears a map of loose furniture and of a scanner's noise, which leaves the floor between the walls."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from world.rooms.grids import Mask, cells_from_edge, shrunk

CRACK = 0.1  # metres; a scanned wall has gaps this wide
SHORTEST_WALL = 0.7  # metres, of a piece that stands alone
THICKEST_WALL = 0.7
LONGEST_FURNITURE = 3.0
SOLID = 0.55  # the share of its bounding rectangle that a piece of furniture fills


def bare_floor(is_free: Mask, cell: float) -> Mask:
    """Walls come out a little thicker, which seals their cracks."""
    reach = max(1, round(CRACK / 2 / cell))
    floor = np.pad(shrunk(is_free, reach), 1)
    outlines, family = cv2.findContours((~floor).view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for outline, (*_, parent) in zip(outlines, family[0], strict=True):
        is_island = parent < 0 and outline.min() > 0
        if is_island and _is_furniture(outline, cell, 2 * reach):
            cv2.drawContours(floor.view(np.uint8), [outline], 0, 1, cv2.FILLED)
    return floor[1:-1, 1:-1]


def _is_furniture(outline: NDArray[Any], cell: float, swelling: int) -> bool:
    """A piece of wall is long and thin, or else it bends or forks."""
    _, sides, _ = cv2.minAreaRect(outline)
    length = (max(sides) + 1 - swelling) * cell
    if not SHORTEST_WALL <= length < LONGEST_FURNITURE:
        return length < SHORTEST_WALL
    left, top, width, height = cv2.boundingRect(outline)
    shape = cv2.fillPoly(np.zeros((height, width), np.uint8), [outline], 1, offset=(-left, -top))
    thickness = (2 * float(cells_from_edge(shape > 0).max()) - 1 - swelling) * cell
    is_solid = cv2.contourArea(outline) >= SOLID * sides[0] * sides[1]
    return is_solid and thickness > min(THICKEST_WALL, length / 2)
