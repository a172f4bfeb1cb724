"""The ranges that the simulated robot's lidar measures."""

import numpy as np
from numpy.typing import NDArray

from world.planning.space import Space
from world.robots.simulator import Simulator

REACH = 3.5  # metres


def ranges(robot: Simulator, bearings: NDArray[np.float64]) -> NDArray[np.float64]:
    """Infinite where there is no echo."""
    pose = robot.status.pose
    headings, space = bearings + pose.yaw, Space(robot.things, None, pose, 0.0)
    offsets = space.centres - space.start
    near = np.hypot(*offsets.T) < REACH + space.reaches
    along = np.stack([np.cos(headings), np.sin(headings)], axis=-1) @ offsets[near].T
    chords = space.reaches[near] ** 2 - (np.square(offsets[near]).sum(axis=1) - along**2)
    found = np.where((along > 0) & (chords > 0), along - np.sqrt(np.abs(chords)), np.inf).min(axis=1, initial=np.inf)
    if robot.floor_map:
        found = np.minimum(found, robot.floor_map.wall_distances(pose, headings, REACH))
    return np.where(found < REACH, found, np.inf)
