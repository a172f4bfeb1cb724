"""Where to stand to see a spot."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from world.geometry import Pose
from world.maps import FloorMap, Points
from world.planning.parking import RADIUS, rings
from world.planning.routes import find_route
from world.planning.space import Space, lengths
from world.scene import Thing

SIDES = 24  # spots tried at each range
OBSTRUCTED = 4.0  # metres of driving that a clear view is worth


def vantage(
    target: Points,
    ranges: Sequence[float],
    robot: Pose,
    things: Sequence[Thing],
    floor_map: FloorMap | None,
    tried: Sequence[Pose] = (),
) -> Pose | None:
    """The nearest reachable pose facing the target from one of the ranges, on another side of it than those tried."""
    space = Space(things, floor_map, robot, RADIUS + 0.05)
    spots = rings(target, np.array(ranges), space.start, SIDES)
    yaws = np.arctan2(*(target - spots).T[::-1])
    penalties = OBSTRUCTED * obstructed(spots, target, things).astype(np.float64)
    for pose in tried:
        penalties[np.cos(yaws - pose.yaw) > math.cos(0.7)] += 2 * OBSTRUCTED
    penalties[space.wall_between(spots, target, short_by=0.1)] = math.inf
    route = find_route(space, spots, penalties)
    return Pose(*np.append(spots[route.goal], yaws[route.goal]).tolist()) if route else None


def obstructed(eyes: Points, targets: Points, things: Sequence[Thing]) -> NDArray[np.bool_]:
    """Whether a thing, other than one at the target, stands on each line of sight."""
    eyes, targets = np.broadcast_arrays(eyes, targets)
    circles = np.array([(thing.x, thing.y, thing.radius) for thing in things]).reshape(-1, 3)
    circles = circles[lengths(circles[:, :2] - targets.mean(axis=0)) < 8]
    lines, offsets = (targets - eyes)[:, None], circles[:, :2] - eyes[:, None]
    along = np.clip((lines * offsets).sum(axis=2) / np.maximum(lengths(lines) ** 2, 1e-9), 0, 1)
    crossed = lengths(offsets - along[..., None] * lines) < 1.4 * circles[:, 2] + 0.1
    return np.asarray((crossed & (along < 1) & (lengths(offsets - lines) > 0.05)).any(axis=1))
