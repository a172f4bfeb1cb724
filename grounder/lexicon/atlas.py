"""Copies of the walls of each site's maps. They follow the world, so they are not part of the history."""

import math
import sqlite3
import zlib
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from world.geometry import Pose

if TYPE_CHECKING:  # slow to import, and most lexicon commands need no map
    from world.alignment_walls import Sketch

MOST_MAPS = 3  # of one site
MOST_CELLS = 5_000_000
CELL_SIZES = 0.05, 100  # metres, the least and the greatest


class KeptMap(NamedTuple):
    site: str
    digest: str
    resolution: float
    x: float
    y: float
    yaw: float
    width: int
    cells: bytes

    @classmethod
    def of(cls, site: str, digest: str, sketch: "Sketch") -> "KeptMap":
        grid = sketch.grid
        return cls(
            site, digest, grid.resolution, *grid.origin, grid.cells.shape[1], zlib.compress(grid.cells.tobytes())
        )


@lru_cache(maxsize=8)
def sketch_of(kept: KeptMap) -> "Sketch | None":
    """None if the copy is damaged."""
    import numpy as np

    from world.alignment_walls import Sketch
    from world.maps import FloorMap

    try:
        cells = np.frombuffer(zlib.decompressobj().decompress(kept.cells, MOST_CELLS), np.int8).reshape(-1, kept.width)
    except (zlib.error, ValueError):
        return None
    origin = Pose(kept.x, kept.y, kept.yaw)
    if not (CELL_SIZES[0] <= kept.resolution <= CELL_SIZES[1] and all(map(math.isfinite, origin))):
        return None
    sketch = Sketch(FloorMap(cells, kept.resolution, origin))
    return sketch if sketch.is_telling else None


def maps(connection: sqlite3.Connection) -> tuple[KeptMap, ...]:
    """The latest first."""
    rows = connection.execute(f"select {', '.join(KeptMap._fields)} from maps order by id desc")
    return tuple(KeptMap(*row) for row in rows)


def add(connection: sqlite3.Connection, kept: KeptMap) -> None:
    connection.execute(f"replace into maps ({', '.join(KeptMap._fields)}) values ({', '.join('?' * len(kept))})", kept)
    latest = "select id from maps where site = ?1 order by id desc limit ?2"
    connection.execute(f"delete from maps where site = ?1 and id not in ({latest})", [kept.site, MOST_MAPS])
