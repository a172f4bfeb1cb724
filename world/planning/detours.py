"""Ways round the areas that the robot must keep out of."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from world.areas import NEARBY, Area, binding
from world.geometry import Located, Pose, distance
from world.maps import FloorMap, Points
from world.planning.parking import GAPS, RADIUS, SHIFTS, parking_pose, rings
from world.planning.routes import find_route
from world.planning.space import ESCAPE, Space, is_in_the_way, lengths
from world.rooms.plan import FloorPlan
from world.rooms.polygons import depths
from world.scene import Place, Thing

BERTHS = (0.45, 0.3, RADIUS)  # metres kept from everything, widest first: a real robot cuts corners
WANDERING = 1.25  # how many times longer than ours a robot's own route may be
SAMPLES = 21  # along each side of a room
SHORTEST_LEG = 0.3  # metres; Nav2 takes a nearer goal for reached


def waypoints(
    start: Pose, goal: Pose, things: Sequence[Thing], floor_map: FloorMap | None, areas: Sequence[Area]
) -> list[Pose] | None:
    """Goals on the way that keep a robot out of areas that its planner doesn't know of.

    Each is in a straight line from the one before, so the robot's own shortest path is ours. None if there is no way.
    """
    floor_map = floor_map if floor_map and floor_map.cells.any() else None
    tries = [*((berth, False) for berth in BERTHS), (RADIUS, True)]
    spaces = (Space(things, floor_map, start, berth, through_unknown=last, areas=areas) for berth, last in tries)
    if not (route := next(filter(None, (find_route(space, np.array([goal[:2]])) for space in spaces)), None)):
        return None
    longest = WANDERING * float(lengths(np.diff(route.corners, axis=0)).sum()) + NEARBY
    if not any(_is_within_reach(area, start, goal, longest) for area in binding(areas, start) if area.outline):
        return []
    stops = [start]
    for (x, y), (next_x, next_y) in pairwise(route.corners[1:].tolist()):
        if distance(stops[-1], Pose(x, y)) >= SHORTEST_LEG:
            stops.append(Pose(x, y, math.atan2(next_y - y, next_x - x)))
    return stops[1:]


def has_a_way(
    target: Thing | Place,
    starts: Sequence[Pose],
    things: tuple[Thing, ...],
    floor_map: FloorMap | None,
    areas: Sequence[Area],
) -> bool:
    """From the first of the `starts`. On a map, a route is planned only if the way from one of them is in doubt."""
    if floor_map:
        space, bound = Space((), floor_map, starts[0], RADIUS), binding(areas, starts[0])
        ends = _around(target, space)
        spots = [_in_sight(space, np.array(start[:2], float), SHIFTS[:2], 0) for start in starts]

        def is_joined(near: Points, *, leniently: bool) -> bool:
            parts = _furnished_parts(floor_map, things, bound, leniently)
            return bool(_parts_under(ends, parts, floor_map) & _parts_under(near, parts, floor_map))

        if all(is_joined(near, leniently=False) for near in spots):
            return True
        if floor_map.clearance(space.start) >= RADIUS and not is_joined(spots[0], leniently=True):
            return False
    return not (floor_map or areas) or parking_pose(target, starts[0], things, floor_map, areas) is not None


def is_cut_off(target: Thing | Place, start: Pose, floor_map: FloorMap, areas: Sequence[Area]) -> bool:
    """Whether the map has a way there, but none that keeps out of the areas. It plans no route, so it is quick."""
    space = Space((), floor_map, start, RADIUS)
    ends, starts = _around(target, space), _in_sight(space, space.start, SHIFTS[SHIFTS < ESCAPE], 0)

    def is_joined(parts: NDArray[np.int32]) -> bool:
        return bool(_parts_under(starts, parts, floor_map) & _parts_under(ends, parts, floor_map))

    return not is_joined(_parts(floor_map, binding(areas, start))) and is_joined(_parts(floor_map, ()))


def free_spot_in(
    plan: FloorPlan, room: int, near: Located, floor_map: FloorMap | None, areas: Sequence[Area]
) -> tuple[float, float] | None:
    """The nearest that is well inside the room, and well clear of walls and areas."""
    if not len(spots := spots_in(plan, room, (), floor_map, areas)):
        return None
    x, y = spots[lengths(spots - (near.x, near.y)).argmin()].tolist()
    return x, y


def spots_in(
    plan: FloorPlan, room: int, things: Sequence[Thing], floor_map: FloorMap | None, areas: Sequence[Area]
) -> Points:
    """Spread over the room: well inside it, and well clear of walls, things and areas."""
    outline = plan.rooms[room].polygon
    sides = np.linspace(np.min(outline, axis=0), np.max(outline, axis=0), SAMPLES).T
    spots = np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2).round(3)
    gaps = [depths(outline, spots), *(area.gaps(spots) for area in areas)]
    is_free = (np.min(gaps, axis=0) >= BERTHS[0]) & (plan.rooms_at(spots) == room)
    spots = spots[is_free & (floor_map.clearance(spots) >= BERTHS[0]) if floor_map else is_free]
    among = Space(things, None, Pose(math.inf), BERTHS[0])
    return np.asarray(spots[among.slack(spots) >= 0] if len(spots) else spots)


def _is_within_reach(area: Area, start: Pose, goal: Pose, metres: float) -> bool:
    """Whether a route no longer than that could touch it."""
    edge = np.linspace(area.outline, np.roll(area.outline, -1, axis=0), 50).reshape(-1, 2)
    return bool((lengths(edge - start[:2]) + lengths(edge - goal[:2])).min() <= metres)


def _around(target: Thing | Place, space: Space) -> Points:
    centre, edge = np.array([target.x, target.y], float), target.radius if isinstance(target, Thing) else 0
    return _in_sight(space, centre, np.add(GAPS, edge) if edge else SHIFTS, edge and edge + 0.1)


def _in_sight(space: Space, centre: Points, radii: NDArray[np.float64], short_by: float) -> Points:
    spots = rings(centre, radii, centre, sides=16)
    return np.asarray(spots[~space.wall_between(spots, centre, short_by)])


def _parts_under(spots: Points, parts: NDArray[np.int32], floor_map: FloorMap) -> set[int]:
    rows, columns = floor_map.to_cells(spots)
    on_it = (rows >= 0) & (rows < parts.shape[0]) & (columns >= 0) & (columns < parts.shape[1])
    return set(parts[rows[on_it], columns[on_it]].tolist()) - {0}


@lru_cache(maxsize=16)
def _parts(floor_map: FloorMap, areas: tuple[Area, ...]) -> NDArray[np.int32]:
    """The stretches of floor within which the robot can drive, numbered from 1."""
    import cv2  # slow to import

    is_open = floor_map.clearances >= RADIUS
    for area in areas:
        is_open[_closed_by(area, floor_map)] = False
    return np.asarray(cv2.connectedComponents(is_open.view(np.uint8))[1], np.int32)


@lru_cache(maxsize=8)
def _furnished_parts(
    floor_map: FloorMap, things: tuple[Thing, ...], areas: tuple[Area, ...], leniently: bool
) -> NDArray[np.int32]:
    """Likewise, among the things. Leniently, unknown floor is open, and the things are a little smaller."""
    import cv2

    is_open = (_parts(floor_map, areas) > 0).view(np.uint8)
    if leniently:
        xs, ys = ((np.arange(count) + 0.5) * floor_map.resolution for count in floor_map.cells.shape[::-1])
        is_clear = floor_map.clearance_grid(np.array(floor_map.origin[:2]), xs, ys, through_unknown=True) >= RADIUS
        is_open |= is_clear & (floor_map.clearances < RADIUS)
    low = [thing for thing in things if is_in_the_way(thing)]
    rows, columns = floor_map.to_cells(np.array([(thing.x, thing.y) for thing in low], float).reshape(-1, 2))
    for thing, row, column in zip(low, rows.tolist(), columns.tolist(), strict=True):
        cells = math.ceil((thing.radius + RADIUS) / floor_map.resolution) - 2 * leniently
        cv2.circle(is_open, (column, row), max(cells, 0), (0,), -1)
    return np.asarray(cv2.connectedComponents(is_open)[1], np.int32)


@lru_cache(maxsize=64)
def _closed_by(area: Area, floor_map: FloorMap) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    rows, columns = np.nonzero(floor_map.clearances >= RADIUS)
    is_closed = area.gaps(floor_map.to_metres(rows, columns)) < RADIUS
    return rows[is_closed], columns[is_closed]
