"""Gaps: the shortest ways from each jutting corner of the walls, across the floor, to another wall."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from world.maps import Points
from world.rooms.grids import Mask

Gaps = NDArray[np.float64]  # [gap, end, column or row]

ROUGHNESS = 0.08  # metres by which a wall may stray from straight and have no corner
BATCH = 32  # successive corners at a time, so that each is compared only with the walls nearby


def find_gaps(floor: Mask, cell: float, widest: float) -> Gaps:
    """Narrowest first. The floor must not touch the grid's edge."""
    outlines, _ = cv2.findContours(floor.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    rings = [cv2.approxPolyDP(outline, max(1.0, ROUGHNESS / cell), closed=True)[:, 0] for outline in outlines]
    if not rings:
        return np.empty((0, 2, 2))
    before, corners, after = (np.concatenate([np.roll(ring, by, 0) for ring in rings]) * 1.0 for by in (1, 0, -1))
    (in_x, in_y), (out_x, out_y) = (corners - before).T, (after - corners).T
    jutting = corners[in_x * out_y - in_y * out_x >= 0]
    lows, highs, reach = np.minimum(corners, after), np.maximum(corners, after), widest / cell
    found = [np.empty((0, 2, 2))]
    for first in range(0, len(jutting), BATCH):
        batch = jutting[first : first + BATCH]
        near = ((highs >= batch.min(axis=0) - reach) & (lows <= batch.max(axis=0) + reach)).all(axis=1)
        gaps = _shortest_ways(batch, before[near], corners[near], after[near], reach)
        found.append(gaps[_is_across_floor(gaps, floor, round(reach))])
    gaps = np.concatenate(found)
    gaps = gaps[np.unique(np.sort(gaps, axis=1), axis=0, return_index=True)[1]]  # two corners each find the other
    return gaps[np.argsort(lengths(gaps), kind="stable")]


def lengths(gaps: Gaps) -> NDArray[np.float64]:
    return np.asarray(np.hypot(*(gaps[..., 1, :] - gaps[..., 0, :]).T))


def under(grid: NDArray[Any], points: Points) -> NDArray[Any]:
    """The cell at each column and row. Whatever is read past the edge lies beyond a wall, and is never used."""
    cells = (points + 0.5).astype(np.intp)
    return np.asarray(grid.take(cells[..., 1] * grid.shape[1] + cells[..., 0], mode="clip"))


def _shortest_ways(sources: Points, before: Points, corners: Points, after: Points, reach: float) -> Gaps:
    """To each point of the walls that is nearer than the points on either side of it."""
    offsets, wall = sources[:, None] - corners, after - corners
    along = (offsets * wall).sum(axis=-1) / np.maximum((wall**2).sum(axis=-1), 1)
    is_nearest = np.where(along > 0, along < 1, (offsets * (before - corners)).sum(axis=-1) <= 0)
    which, walls = np.nonzero(is_nearest)
    ends = corners[walls] + wall[walls] * along[which, walls, None].clip(0)
    gaps = np.stack([sources[which], ends], axis=1)
    return gaps[(lengths(gaps) > 2) & (lengths(gaps) <= reach)]


def _is_across_floor(gaps: Gaps, floor: Mask, samples: int) -> Mask:
    shares = np.linspace(0.1, 0.9, samples)[:, None]
    return np.asarray(under(floor, gaps[:, :1] * (1 - shares) + gaps[:, 1:] * shares).all(axis=1))
