"""Following the robot's map, and noticing when it is no longer the one that our coordinates belong to."""

from collections.abc import Callable

import numpy as np

from world.maps import MOST_CELLS, OCCUPIED, FloorMap
from world.robots.rosbridge.messages import Json, finite, read_pose

WALL_DRIFT = 0.15  # metres that mapping may shift a wall
KEPT_WALLS = 0.8  # the share of a map's walls that a later version of it still has
FEWEST_WALLS = 50  # cells; with fewer, any two maps look alike


def read_grid(message: Json) -> FloorMap:
    info = message["info"]
    resolution = finite(info["resolution"])
    if not 0 < info["height"] * info["width"] <= MOST_CELLS or resolution < 0.001:
        raise ValueError("an empty or oversized map")
    cells = np.asarray(message["data"], np.int8).reshape(info["height"], info["width"])
    return FloorMap.from_occupancy(cells, resolution, read_pose(info["origin"])).as_navigated()


def grew_from(new: FloorMap, old: FloorMap) -> bool:
    walls = old.to_metres(*np.nonzero(old.cells == OCCUPIED))
    if len(walls) < FEWEST_WALLS:
        return False
    return bool(np.mean(new.clearance(walls, through_unknown=True) <= WALL_DRIFT) >= KEPT_WALLS)


class MapWatch:
    """A robot that is mapping may add to its map. For any other, a different map is another place."""

    def __init__(
        self, expected: FloorMap | None, is_mapping: Callable[[], bool], on_change: Callable[[], None]
    ) -> None:
        self.current: FloorMap | None = None
        self.first: FloorMap | None = None
        self.changed = False
        self._expected = expected and expected.as_navigated()
        self._is_mapping, self._on_change = is_mapping, on_change

    def hear(self, message: Json) -> None:
        new, old = read_grid(message), self.current or self._expected
        tolerant = self.current is None or self._is_mapping()  # a map file may be a touched-up copy of the robot's
        same = old is None or new.digest == old.digest or (tolerant and grew_from(new, old))
        if self.current and self._is_mapping():  # SLAM may begin with hardly a wall in sight
            same |= bool(np.count_nonzero(self.current.cells == OCCUPIED) < FEWEST_WALLS)
        is_news = not (same or self.changed)
        self.changed |= is_news  # before the map is, so that nobody takes it for the old site's
        self.current, self.first = new, self.first or new
        if is_news:
            self._on_change()
