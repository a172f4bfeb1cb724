"""One look through an RGB-D camera, simulated or real."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from world.geometry import Pose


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


class Camera(Protocol):
    def capture(self) -> Frame | None:
        """The newest frame, or None if there is none yet."""
