"""Poses on the floor, in metres and radians, on ROS's axes: x forward, y left, counter-clockwise positive."""

import math
from typing import NamedTuple, Protocol


class Located(Protocol):
    @property
    def x(self) -> float: ...

    @property
    def y(self) -> float: ...


def wrap(angle: float) -> float:
    """The same direction, between -pi and pi."""
    return math.remainder(angle, math.tau)


def distance(a: Located, b: Located) -> float:
    return math.hypot(a.x - b.x, a.y - b.y)


class Pose(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def bearing(self, target: Located) -> float:
        """How far to turn left to face the target."""
        return wrap(math.atan2(target.y - self.y, target.x - self.x) - self.yaw)

    def advanced(self, metres: float) -> "Pose":
        return Pose(self.x + metres * math.cos(self.yaw), self.y + metres * math.sin(self.yaw), self.yaw)

    def turned(self, angle: float) -> "Pose":
        return Pose(self.x, self.y, wrap(self.yaw + angle))
