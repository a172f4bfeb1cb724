"""Where the simulator starts on a map that its world was not written for."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from world.errors import BadInput
from world.geometry import Pose
from world.maps import FREE, FloorMap
from world.planning.parking import RADIUS
from world.scene import Scene
from world.worldfile import World

ROOMY = 0.6  # metres from anything


def on_map(world: World | None, map_file: Path, floor_map: FloorMap) -> World:
    """The world, or an empty one, with this map and with its robot on free floor."""
    world = world or World(Scene())
    start = free_start(world.scene, floor_map)
    if start is None:
        raise BadInput(f"{map_file}: the map has no free floor that is wide enough for the robot.")
    return replace(world, map_file=map_file, scene=replace(world.scene, robot=start))


def free_start(scene: Scene, floor_map: FloorMap) -> Pose | None:
    """The robot's own pose if that is free, or else the nearest roomy spot of the largest floor."""
    robot = scene.robot
    if floor_map.clearance((robot.x, robot.y)) >= RADIUS:
        return robot
    is_free = np.pad(floor_map.cells == FREE, 1).view(np.uint8)
    for thing in scene.things:
        row, column = floor_map.to_cells((thing.x, thing.y))
        cv2.circle(is_free, (int(column) + 1, int(row) + 1), round(thing.radius / floor_map.resolution), 0, cv2.FILLED)
    clearance = (cv2.distanceTransform(is_free, cv2.DIST_L2, 5)[1:-1, 1:-1] - 0.5) * floor_map.resolution
    count, floors, sizes, _ = cv2.connectedComponentsWithStats((clearance >= RADIUS).view(np.uint8))
    if count < 2:
        return None
    clearance *= floors == 1 + sizes[1:, cv2.CC_STAT_AREA].argmax()
    spots = floor_map.to_metres(*np.nonzero(clearance >= min(ROOMY, clearance.max())))
    x, y = spots[np.linalg.norm(spots - (robot.x, robot.y), axis=1).argmin()].round(3).tolist()
    return Pose(x, y, robot.yaw)
