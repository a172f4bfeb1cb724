"""A building's rooms and doors, and which room a spot is in."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from world.maps import FREE, FloorMap
from world.rooms.polygons import ON_THE_EDGE, area, depths
from world.scene import Door, Room

NO_ROOM = -1
MOST_REMEMBERED = 100_000  # spots
HEART_SAMPLES = 41  # a side; odd, so that the very middle is one


class FloorPlan:
    """Rooms are known by their positions in `rooms`."""

    def __init__(self, rooms: Sequence[Room] = (), doors: Sequence[Door] = (), floor_map: FloorMap | None = None):
        self.rooms, self.doors, self._floor_map = tuple(rooms), tuple(doors), floor_map
        self._smallest_first = np.argsort([area(room.polygon) for room in rooms], kind="stable")
        self._lows = np.reshape([np.min(room.polygon, axis=0) for room in rooms], (-1, 2)) - ON_THE_EDGE
        self._highs = np.reshape([np.max(room.polygon, axis=0) for room in rooms], (-1, 2)) + ON_THE_EDGE
        self._known: dict[complex, int] = {}
        self._hearts: dict[int, tuple[float, float]] = {}

    def room_at(self, x: float, y: float) -> int | None:
        """The smallest room that holds the spot. A room's outline is part of it."""
        index = int(self.rooms_of(np.array([complex(x, y)]))[0])
        return None if index == NO_ROOM else index

    def rooms_of(self, spots: NDArray[np.complex128]) -> NDArray[np.intp]:
        """As `rooms_at`, for spots x + iy that are asked about again and again, as those of objects are."""
        known = self._known = self._known if len(self._known) < MOST_REMEMBERED else {}
        listed = spots.tolist()
        if new := [spot for spot in listed if spot not in known]:
            known.update(zip(new, self.rooms_at([(spot.real, spot.imag) for spot in new]).tolist(), strict=True))
        return np.fromiter(map(known.__getitem__, listed), np.intp, len(listed))

    def rooms_at(self, points: ArrayLike) -> NDArray[np.intp]:
        """As `room_at`, with `NO_ROOM` for None. The last axis of `points` is x, y."""
        spots = np.reshape(points, (-1, 2)).astype(float)
        found = np.full(len(spots), NO_ROOM, np.intp)
        if not len(spots):
            return found
        is_near = ((self._lows <= spots.max(axis=0)) & (self._highs >= spots.min(axis=0))).all(axis=1)
        for index in self._smallest_first[is_near[self._smallest_first]]:
            in_box = ((spots >= self._lows[index]) & (spots <= self._highs[index])).all(axis=1)
            (untried,) = np.nonzero(in_box & (found == NO_ROOM))
            found[untried[depths(self.rooms[index].polygon, spots[untried]) >= -ON_THE_EDGE]] = index
        return found.reshape(np.shape(points)[:-1])

    def neighbours(self, index: int) -> tuple[int, ...]:
        """The rooms that one door leads to."""
        return tuple(sorted({room for door in self.doors if index in door.rooms for room in door.rooms} - {index}))

    def heart(self, index: int) -> tuple[float, float]:
        """A spot well inside the room, clear of smaller rooms and of whatever the map shows."""
        if index not in self._hearts:
            self._hearts[index] = self._find_heart(index)
        return self._hearts[index]

    def _find_heart(self, index: int) -> tuple[float, float]:
        low, high, polygon = self._lows[index], self._highs[index], self.rooms[index].polygon
        lattice = np.stack(np.meshgrid(*np.linspace(low, high, HEART_SAMPLES).T), axis=-1).reshape(-1, 2)
        spots = np.concatenate([lattice, polygon])  # a sliver may slip between the lattice's points
        space = depths(polygon, spots)
        owners = self.rooms_at(spots)
        for other in set(owners[space > 0].tolist()) - {index}:
            space = np.minimum(space, -depths(self.rooms[other].polygon, spots))
        if self._floor_map and (clearance := self._floor_map.clearance(spots))[space > 0].any():
            space = np.minimum(space, clearance)
        (roomiest,) = np.nonzero(space >= space.max() - 0.05 * abs(space.max()))
        off_centre = np.linalg.norm(spots[roomiest] - (low + high) / 2, axis=1)
        x, y = spots[roomiest[off_centre.argmin()]].round(3).tolist()
        return x, y


def floor_plan(listed_rooms: Sequence[Room], floor_map: FloorMap | None) -> FloorPlan:
    """The listed rooms if there are any, and otherwise those that the map shows. Recent plans are kept."""
    return _plan(tuple(listed_rooms), _SameMap(floor_map) if floor_map else None)


class _SameMap:
    """Equal for equal maps. A digest alone tells neither how much is explored nor how the map is turned."""

    def __init__(self, floor_map: FloorMap) -> None:
        self.floor_map = floor_map
        self.key = floor_map.digest, floor_map.origin, int(np.count_nonzero(floor_map.cells == FREE))

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SameMap) and self.key == other.key


@lru_cache(maxsize=4)
def _plan(rooms: tuple[Room, ...], same_map: _SameMap | None) -> FloorPlan:
    if not rooms and not same_map:
        return FloorPlan()
    from world.rooms.doors import find_doors  # slow to import
    from world.rooms.finding import find_rooms

    floor_map = same_map.floor_map if same_map else None
    if floor_map and not rooms:
        rooms = find_rooms(floor_map)
    return FloorPlan(rooms, find_doors(rooms, floor_map), floor_map)
