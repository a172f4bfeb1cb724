"""Exact geometry of a room's outline."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from world.maps import Points

Polygon = Sequence[tuple[float, float]]

ON_THE_EDGE = 1e-9  # metres, for rounding
ELBOW_ROOM = 0.8  # metres
MOST_PAIRS = 100_000  # of a point and an edge at a time, which bounds the memory used


def area(polygon: Polygon) -> float:
    return abs(sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in _edges(polygon))) / 2


def depths(polygon: Polygon, points: "Points") -> "NDArray[np.float64]":
    """How far inside each point is. It is negative outside, and 0 on the outline."""
    import numpy as np  # slow to import, and reading a world file needs only `area`

    if len(points) > 1 and len(points) * len(polygon) > MOST_PAIRS:
        return np.concatenate([depths(polygon, half) for half in np.array_split(points, 2)])
    starts = np.array(polygon, float)
    ends = np.roll(starts, -1, axis=0)
    (run, rise), x, y = (ends - starts).T, points[:, :1] - starts[:, 0], points[:, 1:] - starts[:, 1]
    along = np.clip((x * run + y * rise) / np.maximum(run**2 + rise**2, ON_THE_EDGE**2), 0, 1)
    distance = np.hypot(x - along * run, y - along * rise).min(axis=1)
    crossings = ((y < 0) != (points[:, 1:] < ends[:, 1])) & ((x * rise < y * run) == (rise > 0))
    return np.asarray(np.where(crossings.sum(axis=1) % 2, distance, -distance))


def circuit(polygon: Polygon, obstacles: Sequence[tuple[float, float, float]]) -> list[tuple[float, float]]:
    """A spot towards each corner, in order, clear of the outline and of obstacles, each of which is x, y, radius."""
    import numpy as np

    axes = np.linspace(np.min(polygon, axis=0), np.max(polygon, axis=0), 41).T
    spots = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    room = depths(polygon, spots)
    for x, y, radius in obstacles:
        room = np.minimum(room, np.hypot(spots[:, 0] - x, spots[:, 1] - y) - radius)
    spots = spots[room >= min(ELBOW_ROOM, room.max())]
    corners = (spots[(spots @ way).argmax()].tolist() for way in ((1, 1), (-1, 1), (-1, -1), (1, -1)))
    return list(dict.fromkeys((x, y) for x, y in corners))


def _edges(polygon: Polygon) -> "zip[tuple[tuple[float, float], tuple[float, float]]]":
    return zip(polygon, [*polygon[1:], polygon[0]], strict=True)
