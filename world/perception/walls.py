"""Lines of sight on a map."""

import numpy as np
from numpy.typing import NDArray

from world.geometry import Located
from world.maps import OCCUPIED, FloorMap


def wall_distances(
    floor_map: FloorMap, eye: Located, headings: NDArray[np.float64], limit: float
) -> NDArray[np.float64]:
    """Metres to the first occupied cell along each heading; infinite past `limit`."""
    step = floor_map.resolution * 0.7
    metres = np.arange(step, limit, step)
    directions = np.stack([np.cos(headings), np.sin(headings)], axis=-1)
    found = np.full(len(headings), np.inf)
    for stretch in np.array_split(metres, 4):  # indoors, most rays end early
        (open_rays,) = np.nonzero(np.isinf(found))
        blocked = floor_map.at(directions[open_rays, None] * stretch[:, None] + (eye.x, eye.y)) == OCCUPIED
        found[open_rays] = np.where(blocked, stretch, np.inf).min(axis=1, initial=np.inf)
    return found
