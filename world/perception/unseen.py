"""Where to stand to see the rest of a room."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from world.maps import Points
from world.perception.coverage import CELL, SIGHT, Coverage, cell_of
from world.planning.space import Space, lengths

WORTH_A_LOOK = 2.0  # square metres
ELBOW_ROOM = 0.3  # metres to spare, at a spot to look from
TOO_NEAR = 1.0  # metres from a spot that has been tried
MOST_SPOTS = 200


def best_lookout(
    outline: Sequence[tuple[float, float]],
    is_inside: Callable[[Points], NDArray[np.bool_]],
    coverage: Coverage,
    space: Space,
    tried: Sequence[tuple[float, float]],
) -> tuple[float, float] | None:
    """The unseen spot with the most unseen floor around it. None once too little of the room is left to see."""
    low, high = cell_of(np.min(outline, axis=0)), cell_of(np.max(outline, axis=0))
    seen = set(map(tuple, coverage.cells.tolist()))
    cells = [(x, y) for x in range(low[0], high[0] + 1) for y in range(low[1], high[1] + 1) if (x, y) not in seen]
    unseen = np.reshape(cells, (-1, 2)) * CELL
    if not len(unseen := unseen[is_inside(unseen)]):
        return None
    slack = space.slack(unseen)
    unseen, spots = unseen[slack >= 0], unseen[slack >= ELBOW_ROOM]
    for spot in tried:
        spots = spots[lengths(spots - spot) > TOO_NEAR]
    spots = spots[:: 1 + len(spots) // MOST_SPOTS]
    shown = (lengths(spots[:, None] - unseen) < SIGHT).sum(axis=1) * CELL**2
    if shown.max(initial=0) < WORTH_A_LOOK:
        return None
    best = spots[shown >= 0.9 * shown.max()]
    x, y = best[lengths(best - space.start).argmin()].tolist()
    return x, y


def share_seen(
    outline: Sequence[tuple[float, float]],
    is_inside: Callable[[Points], NDArray[np.bool_]],
    coverage: Coverage,
    space: Space,
) -> float:
    """Of a room's open floor."""
    low, high = cell_of(np.min(outline, axis=0)), cell_of(np.max(outline, axis=0))
    cells = np.mgrid[low[0] : high[0] + 1, low[1] : high[1] + 1].reshape(2, -1).T
    floor = cells[is_inside(cells * CELL) & (space.slack(cells * CELL) >= 0)]
    seen = set(map(tuple, coverage.cells.tolist()))
    return sum(tuple(cell) in seen for cell in floor.tolist()) / max(len(floor), 1)
