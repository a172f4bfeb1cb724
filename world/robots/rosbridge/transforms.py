"""The robot's tree of coordinate frames, as told on /tf and /tf_static."""

import math
import time
from collections import deque

import numpy as np
from numpy.typing import NDArray

from world.geometry import Pose
from world.robots.rosbridge.messages import Json, frame_of, numbers, stamp_of

Matrix = NDArray[np.float64]  # 4 by 4: takes points from a child frame into its parent

HISTORY = 200  # transforms kept for each frame: a few seconds, enough for an image that comes late
DEEPEST = 64


def matrix(translation: Json, rotation: Json) -> Matrix:
    quaternion = numbers(rotation, "xyzw")
    norm = math.hypot(*quaternion)
    x, y, z, w = (part / norm for part in quaternion)
    east, north, up = numbers(translation, "xyz")
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), east],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), north],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), up],
            [0, 0, 0, 1],
        ]
    )


def flatten(transform: Matrix) -> Pose:
    return Pose(float(transform[0, 3]), float(transform[1, 3]), math.atan2(transform[1, 0], transform[0, 0]))


class Transforms:
    """One that is not static expires unless it is renewed, since its publisher may have died."""

    def __init__(self, lifetime: float = math.inf) -> None:
        self._parents: dict[str, tuple[str, deque[tuple[float, Matrix]]]] = {}
        self._lifetime = lifetime
        self._expiries: dict[str, float] = {}  # on our clock, since the robot's may be hours off

    def hear(self, message: Json, *, static: bool = False) -> None:
        for edge in message["transforms"]:
            child, parent = edge["child_frame_id"].lstrip("/"), frame_of(edge)
            sample = stamp_of(edge), matrix(edge["transform"]["translation"], edge["transform"]["rotation"])
            self._expiries[child] = math.inf if static else time.monotonic() + self._lifetime
            known_parent, history = self._parents.get(child, (None, None))
            if history and known_parent == parent:
                history.append(sample)
            else:
                self._parents[child] = parent, deque([sample], HISTORY)

    def between(self, parent: str, child: str, stamp: float | None = None) -> Matrix | None:
        """As it was nearest to `stamp` on the robot's clock, or else the latest. None if the two aren't linked."""
        above, below = self._ancestry(parent, stamp), self._ancestry(child, stamp)
        common = next((frame for frame in below if frame in above), None)
        return None if common is None else np.asarray(np.linalg.inv(above[common]) @ below[common], np.float64)

    def _ancestry(self, frame: str, stamp: float | None) -> dict[str, Matrix]:
        """From `frame` into itself and each frame above it."""
        transform = np.eye(4)
        found = {frame: transform}
        while frame in self._parents and len(found) < DEEPEST and self._parents[frame][0] not in found:
            if self._expiries[frame] < time.monotonic():
                break
            frame, history = self._parents[frame]
            step = min(reversed(history.copy()), key=lambda sample: abs(sample[0] - stamp)) if stamp else history[-1]
            found[frame] = transform = step[1] @ transform
        return found
