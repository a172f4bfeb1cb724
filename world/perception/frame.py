"""One look through an RGB-D camera, simulated or real."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from world.geometry import Pose

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Image = NDArray[np.uint8]


@dataclass(frozen=True)
class Intrinsics:
    fx: float
    fy: float
    cx: float
    cy: float


@dataclass(frozen=True, eq=False)
class Frame:
    colour: NDArray[np.uint8]  # rows, columns, RGB
    depth: NDArray[np.float32] | None  # metres along the optical axis, aligned with `colour`; NaN is unknown
    intrinsics: Intrinsics | None  # None until a real camera has sent its calibration
    pose: Pose  # of the camera, in the map
    height: float  # of the camera above the floor
    pitch: float = 0.0  # positive looks down
    simulated: bool = False
    identities: NDArray[np.uint32] | None = None  # a code for each pixel's true kind; only for ideal perception

    @property
    def origin(self) -> Floats:
        return np.array([self.pose.x, self.pose.y, self.height], np.float32)

    @property
    def axes(self) -> Floats:
        return camera_axes(self.pose.yaw, self.pitch)


class Camera(Protocol):
    def capture(self) -> Frame | None:
        """The newest frame, or None if there is none yet."""


def camera_axes(yaw: float, pitch: float) -> Floats:
    """The image's right, down and forward directions in the map, as rows."""
    ahead, up = np.array([math.cos(yaw), math.sin(yaw), 0]), np.array([0, 0, 1])
    forward = ahead * math.cos(pitch) - up * math.sin(pitch)
    down = -ahead * math.sin(pitch) - up * math.cos(pitch)
    return np.array([[math.sin(yaw), -math.cos(yaw), 0], down, forward], np.float32)


@lru_cache(maxsize=8)
def pixel_rays(lens: Intrinsics, rows: int, columns: int) -> Floats:
    """Right, down and forward (3, rows, columns) of each pixel's ray, at a depth of one metre."""
    down, right = np.mgrid[:rows, :columns]
    return np.array([(right - lens.cx) / lens.fx, (down - lens.cy) / lens.fy, np.ones_like(right)], np.float32)


def project(lens: Intrinsics, points: Floats) -> tuple[Floats, Floats]:
    """Rows and columns of points (..., 3) in the camera's axes. Those behind it land far outside the image."""
    depth = np.maximum(points[..., 2], 1e-3)
    rows, columns = points[..., 1] / depth * lens.fy + lens.cy, points[..., 0] / depth * lens.fx + lens.cx
    return rows.astype(np.float32), columns.astype(np.float32)
