"""What a TurtleBot 4's own detector, in depthai-ros, would report of a thing."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from world.geometry import Pose
from world.perception import rendering
from world.perception.frame import camera_axes
from world.scene import Thing

TOPIC = "oakd/nn/spatial_detections"
LABELS_PARAMETER = {1: "/oakd/nn_i_label_map", 2: "/oakd:nn.i_label_map"}
SIDE, FOCAL_LENGTH = 300, 420.0  # pixels, of the square that its default network looks at
NEAREST = 0.4  # metres; stereo finds no depth nearer than this, and the position is then all zeros


class Spotted(NamedTuple):
    centre: Sequence[float]  # of `bbox`
    size: Sequence[float]
    position: Sequence[float]  # in `results`


def report(thing: Thing, robot: Pose) -> Spotted | None:
    """The box is in whole pixels, and the position in metres with y pointing up. None if it is out of view."""
    offset = np.array([thing.x - robot.x, thing.y - robot.y, (thing.z or thing.radius) - rendering.HEIGHT])
    right, down, ahead = (camera_axes(robot.yaw, rendering.PITCH) @ offset).tolist()
    if max(abs(right), abs(down)) * FOCAL_LENGTH >= ahead * SIDE / 2:
        return None
    middle, half = np.array([right, down]) / ahead * FOCAL_LENGTH + SIDE / 2, thing.radius / ahead * FOCAL_LENGTH
    low, high = np.clip([middle - half, middle + half], 0, SIDE).astype(int)
    right, down = ((low + high - SIDE) / 2 * ahead / FOCAL_LENGTH).tolist()  # of the part that is in view
    position = (right, -down, ahead) if ahead >= NEAREST else (0, 0, 0)
    return Spotted((*(low + high) / 2, 0), (*(high - low), 0.01), position)
