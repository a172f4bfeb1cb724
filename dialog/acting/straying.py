"""Tells when a robot that picks its own way is about to enter an area, while there is still time to stop it."""

import math
from collections.abc import Sequence

import numpy as np

from world.areas import STRIDE, Area
from world.geometry import Pose, distance
from world.maps import FloorMap, Points
from world.planning.space import lengths
from world.robots.robot import Advance, Status

STOPPING = 0.7  # seconds, from the pose that gives the alarm until the robot is at rest
MARGIN = 0.05  # metres more
FORESIGHT = 1.0  # metres of its plan. What lies beyond may yet be planned anew.
GRAZE = 0.05  # metres by which a plan may cut a corner, since the robot doesn't follow it that closely
AT_THE_GOAL = 0.5  # metres from it, within which a plan must end, or it is an earlier goal's
NARROWEST = 0.1  # metres from a wall, within which no robot's centre can come


def heading_into(areas: Sequence[Area], status: Status, goal: Pose, floor_map: FloorMap | None) -> Area | None:
    """By its velocity, or by its plan. To pass an area, however closely, is not to head into it."""
    coasting, planned = _coasting(status, goal, floor_map), _planned(status, goal)
    return next((one for one in areas if (one.gaps(coasting) <= 0).any() or _is_cut_by(one, planned)), None)


def _is_cut_by(area: Area, points: Points) -> bool:
    """A mask has no depth, so this goes by how much of the way lies in it."""
    return STRIDE * int((area.gaps(points) <= 0).sum()) > 2 * GRAZE


def _coasting(status: Status, goal: Pose, floor_map: FloorMap | None) -> Points:
    """Where it would come before it could be stopped, unless its goal or a wall stops it sooner."""
    ahead, turning = status.velocity
    reach = min(abs(ahead) * STOPPING + MARGIN, distance(status.pose, goal)) if abs(ahead) > STRIDE else 0.0
    way = Advance(math.copysign(reach, ahead), turning * STOPPING)
    points = np.array([way.end(status.pose, share)[:2] for share in np.linspace(0, 1, math.ceil(reach / STRIDE) + 1)])
    if floor_map is None:
        return points
    return points[np.logical_and.accumulate(floor_map.clearance(points, through_unknown=True) > NARROWEST)]


def _planned(status: Status, goal: Pose) -> Points:
    if not status.path or math.dist(status.path[-1], goal[:2]) > AT_THE_GOAL:
        return np.empty((0, 2))
    corners = np.array(status.path)
    along = np.concatenate([[0], np.cumsum(lengths(np.diff(corners, axis=0)))])
    marks = np.arange(0, along[-1] + STRIDE, STRIDE)
    points = np.stack([np.interp(marks, along, axis) for axis in corners.T], axis=-1)
    gaps = lengths(points - status.pose[:2])
    nearest = int(gaps.argmin())
    return points[nearest : nearest + max(round((FORESIGHT - gaps[nearest]) / STRIDE), 0)]
