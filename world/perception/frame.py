"""One look through a camera, simulated or real."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol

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
    roll: float = 0.0  # positive dips the image's right side
    echoes: NDArray[np.float64] | None = None  # where the lidar's beams ended, in the map (n, 2)

    @property
    def is_placed(self) -> bool:
        """What it shows can be put on the map."""
        return self.intrinsics is not None and self.height > 0

    @property
    def origin(self) -> Floats:
        return np.array([self.pose.x, self.pose.y, self.height], np.float32)

    @property
    def axes(self) -> Floats:
        return camera_axes(self.pose.yaw, self.pitch, self.roll)


class Bounds(NamedTuple):
    """In shares of the image's sides."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return max(self.right - self.left, 1e-6) * max(self.bottom - self.top, 1e-6)

    def share_in(self, other: "Bounds") -> float:
        across = min(self.right, other.right) - max(self.left, other.left)
        return max(across, 0) * max(min(self.bottom, other.bottom) - max(self.top, other.top), 0) / self.area

    def overlap(self, other: "Bounds") -> float:
        """Their intersection over their union."""
        both = self.share_in(other) * self.area
        return both / (self.area + other.area - both)

    def window(self, shape: tuple[int, ...]) -> tuple[slice, slice]:
        """Its rows and columns, of which there is always at least one."""
        top, left = min(int(self.top * shape[0]), shape[0] - 1), min(int(self.left * shape[1]), shape[1] - 1)
        return np.s_[
            top : max(round(self.bottom * shape[0]), top + 1), left : max(round(self.right * shape[1]), left + 1)
        ]


class Camera(Protocol):
    def capture(self) -> Frame | None:
        """The newest frame, or None if there is none yet."""


def camera_axes(yaw: float, pitch: float, roll: float = 0.0) -> Floats:
    """The image's right, down and forward directions in the map, as rows."""
    ahead, up = np.array([math.cos(yaw), math.sin(yaw), 0]), np.array([0, 0, 1])
    forward = ahead * math.cos(pitch) - up * math.sin(pitch)
    down = -ahead * math.sin(pitch) - up * math.cos(pitch)
    right, cos, sin = np.array([math.sin(yaw), -math.cos(yaw), 0]), math.cos(roll), math.sin(roll)
    return np.array([right * cos + down * sin, down * cos - right * sin, forward], np.float32)


def camera_angles(right: NDArray[np.float64], forward: NDArray[np.float64]) -> tuple[float, float, float]:
    """The yaw, pitch and roll that give those axes."""
    yaw, pitch = math.atan2(forward[1], forward[0]), -math.asin(np.clip(forward[2], -1, 1))
    level_right, level_down, _ = camera_axes(yaw, pitch)
    return yaw, pitch, math.atan2(right @ level_down, right @ level_right)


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
