"""How rooms lie to each other: which are side by side, and how far it is from one to another by the doors."""

from collections.abc import Container
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from world.geometry import Located
from world.maps import Points
from world.planning.space import lengths
from world.rooms.plan import NO_ROOM, FloorPlan
from world.rooms.polygons import Polygon, depths
from world.scene import Door

WALL = 0.6  # metres, at most, between rooms that are next to each other
SHUT_OFF = 1000.0  # metres that count for a room which no door leads to
CLEAR_OF_THE_DOOR = 0.9  # metres

_RING = np.exp(2j * np.pi * np.arange(32) / 32)


@lru_cache(maxsize=1024)
def beside(plan: FloorPlan, number: int) -> frozenset[int]:
    """The rooms that share a wall or a door with it."""
    own = plan.rooms[number].polygon
    low, high = np.min(own, axis=0) - WALL, np.max(own, axis=0) + WALL
    found = set(plan.neighbours(number))
    for other, (polygon, *_) in enumerate(plan.rooms):
        is_near = (np.max(polygon, axis=0) >= low).all() and (np.min(polygon, axis=0) <= high).all()
        if is_near and (_runs_along(own, polygon) or _runs_along(polygon, own)):
            found.add(other)
    return frozenset(found - {number})


def drives(plan: FloorPlan, start: Located, ends: Points) -> NDArray[np.float64]:
    """Metres to each end, in straight lines from door to door. Outside the rooms, it is as the crow flies."""
    origin, home = np.array([start.x, start.y]), plan.room_at(start.x, start.y)
    straight = lengths(ends - origin)
    if home is None or not plan.doors:
        return straight
    spots, halves, sides = _doors(plan)
    first = np.where((sides == home).any(axis=1), np.maximum(lengths(spots - origin) - halves, 0), SHUT_OFF)
    to_doors = (first[:, None] + _between_doors(plan)).min(axis=0)
    numbers = plan.rooms_of(ends[:, 0] + 1j * ends[:, 1])
    enters = (sides[:, 0] == numbers[:, None]) | (sides[:, 1] == numbers[:, None])
    end, door = np.nonzero(enters)
    by_doors = SHUT_OFF + straight
    np.minimum.at(by_doors, end, to_doors[door] + lengths(ends[end] - spots[door]))
    return np.where((numbers == home) | (numbers == NO_ROOM), straight, np.maximum(by_doors, straight))


def fewest_rooms(plan: FloorPlan, first: int, last: int, barred: Container[int] = ()) -> tuple[int, ...]:
    """A way from door to door, with both its ends. Empty if there is none."""
    ways: dict[int, tuple[int, ...]] = {first: (first,)}
    reached = [first]
    for room in reached:
        fresh = [one for one in plan.neighbours(room) if one not in ways and (one == last or one not in barred)]
        ways |= {one: (*ways[room], one) for one in fresh}
        reached += fresh
    return ways.get(last, ())


def past(plan: FloorPlan, door: Door, number: int) -> tuple[float, float] | None:
    """A spot just inside one of the door's two rooms."""
    spots = complex(door.x, door.y) + CLEAR_OF_THE_DOOR * _RING
    points = np.column_stack([spots.real, spots.imag])
    points = points[plan.rooms_at(points) == number]
    if not len(points):
        return None
    x, y = points[depths(plan.rooms[number].polygon, points).argmax()].round(3).tolist()
    return x, y


def _runs_along(outline: Polygon, other: Polygon) -> bool:
    """Rooms that meet only at a corner don't."""
    along = np.linspace(outline, np.roll(outline, -1, axis=0), 9).reshape(-1, 2)
    close = along[depths(other, along) > -WALL]
    return len(close) > 1 and float(np.ptp(close, axis=0).max()) > 2.5 * WALL


@lru_cache(maxsize=4)
def _doors(plan: FloorPlan) -> tuple[Points, NDArray[np.float64], NDArray[np.intp]]:
    """Their middles, half their widths, and their rooms."""
    x, y, widths, sides = map(np.array, zip(*plan.doors, strict=True))
    return np.column_stack([x, y]), widths / 2, sides


@lru_cache(maxsize=4)
def _between_doors(plan: FloorPlan) -> NDArray[np.float64]:
    """By Floyd and Warshall's method. A wide opening may be crossed well to one side of its middle."""
    spots, halves, sides = _doors(plan)
    share_a_room = (sides[:, None, :, None] == sides[None, :, None, :]).any(axis=(2, 3))
    metres = np.where(share_a_room, np.maximum(lengths(spots[:, None] - spots) - halves, 0), SHUT_OFF)
    for by in range(len(spots)):
        metres = np.minimum(metres, metres[:, by, None] + metres[by])
    return metres
