"""Choosing the pose to send as a goal: free, reachable, and at the thing or place that was asked for."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from world.areas import Area
from world.geometry import Pose, distance
from world.maps import FloorMap, Points
from world.planning.routes import find_route
from world.planning.space import Space, lengths
from world.scene import Place, Thing

RADIUS = 0.2  # metres; a TurtleBot 2, and a little more than the simulator needs
BEST_GAP = 0.5  # from the robot's centre to the thing's edge, which leaves room for Nav2's 0.25 m tolerance
GAPS = (0.3, 0.4, BEST_GAP, 0.6, 0.7, 0.8, 0.9, 0.97)
REACH = 1.0  # the widest gap that counts as being at a thing
MOST_LEEWAY = 1.0
FACING = math.radians(25)
ELBOW_ROOM = 0.15
SHIFTS = np.arange(0.1, 1.05, 0.1)  # how far from a place that isn't free the robot may stand

# Penalties are in metres of extra driving.
MISLEADING = 50.0  # for standing where some other thing looks like the one meant


def parking_pose(
    target: Thing | Place,
    robot: Pose,
    things: Sequence[Thing],
    floor_map: FloorMap | None,
    areas: Sequence[Area] = (),
    *,
    on_mapped_floor: bool = False,
) -> Pose | None:
    """None if there is no way there. Unmapped floor is a last resort, as when the robot is still mapping."""
    if floor_map and not floor_map.cells.any():  # it has nothing to say
        floor_map = None
    robot = Pose(round(robot.x, 6), round(robot.y, 6), robot.yaw)  # so that rounding errors never break a tie
    obstacles = things if isinstance(target, Place) or target in things else (*things, target)
    for through_unknown in (False, True) if floor_map and not on_mapped_floor else (False,):
        space = Space(obstacles, floor_map, robot, RADIUS, through_unknown=through_unknown, areas=areas)
        pose = _beside(target, things, space) if isinstance(target, Thing) else _upon(target, robot, space)
        if pose:
            return pose
    return None


def likely_pose(target: Thing | Place, robot: Pose) -> Pose:
    """Where it would park if nothing were in the way. This plans no route, so it takes no time."""
    if isinstance(target, Place):
        heading = robot.yaw + robot.bearing(target) if distance(robot, target) > 0.05 else robot.yaw
        return Pose(target.x, target.y, heading if target.yaw is None else target.yaw)
    return robot.turned(robot.bearing(target)).advanced(distance(robot, target) - _room_for(target) - BEST_GAP)


def _room_for(thing: Thing) -> float:
    """A thing whose place is unsure may be nearer than it seems, so the robot keeps back by as much."""
    return thing.radius + min(thing.spread, MOST_LEEWAY)


def _beside(thing: Thing, things: Sequence[Thing], space: Space) -> Pose | None:
    centre, radius = np.array([thing.x, thing.y]), _room_for(thing)
    spots = np.vstack([space.start, rings(centre, np.add(GAPS, radius), space.start)])
    gaps = lengths(spots - centre) - radius
    penalties = 2 * np.abs(gaps - BEST_GAP) + 10 * np.maximum(ELBOW_ROOM - space.slack(spots), 0)
    penalties += MISLEADING * _rivals(thing, things, spots)
    if not GAPS[0] <= gaps[0] <= GAPS[-2]:
        penalties[0] = math.inf
        spots[0] = spots[1]  # keeps a far start from stretching the wall check
    # The thing itself may have been mapped as a wall.
    penalties[space.wall_between(spots, centre, short_by=radius + 0.1)] = math.inf
    route = find_route(space, spots, penalties)
    if route is None:
        return None
    x, y = spots[route.goal].tolist()
    return Pose(x, y, math.atan2(thing.y - y, thing.x - x))


def _rivals(thing: Thing, things: Sequence[Thing], spots: Points) -> NDArray[np.bool_]:
    """Whether, from each spot, another thing lies in the same direction and no farther."""
    own = thing.radius if thing.spread else 0.02  # a real camera also reports the cushions of a sofa
    others = [(t.x, t.y) for t in things if own < distance(t, thing) < thing.radius + REACH + 0.1]
    to_thing = (np.array([thing.x, thing.y]) - spots)[:, None]
    to_others = np.array(others).reshape(-1, 2) - spots[:, None]
    aligned = (to_others * to_thing).sum(axis=2) >= math.cos(FACING) * lengths(to_others) * lengths(to_thing)
    return np.asarray((aligned & (lengths(to_others) <= lengths(to_thing) + 0.01)).any(axis=1))


def _upon(place: Place, robot: Pose, space: Space) -> Pose | None:
    centre = np.array([place.x, place.y], np.float64)
    spots = np.vstack([centre, rings(centre, SHIFTS, space.start)])
    penalties = 100 * lengths(spots - centre)
    if space.floor_map and space.floor_map.clearance(centre, through_unknown=True) > 0:
        penalties[space.wall_between(spots, centre, short_by=0)] = math.inf
    route = find_route(space, spots[:1]) or find_route(space, spots, penalties)
    if route is None:
        return None
    before, end = route.corners[-2:].tolist()
    if place.yaw is not None:
        return Pose(end[0], end[1], place.yaw)
    arriving = math.atan2(end[1] - before[1], end[0] - before[0])
    return Pose(end[0], end[1], arriving if math.dist(space.start, end) > 0.05 else robot.yaw)


def rings(centre: Points, radii: NDArray[np.float64], towards: Points, sides: int = 36) -> Points:
    """Points on circles, one of each circle's lying straight on the way from `towards`."""
    dx, dy = towards - centre
    angles = np.linspace(0, math.tau, sides, endpoint=False) + math.atan2(dy, dx)
    directions = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return np.reshape(centre + radii[:, None, None] * directions, (-1, 2))
