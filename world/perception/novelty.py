"""Whether a frame shows anything that the one before did not."""

import numpy as np
from PIL import Image as Picture

from world.geometry import distance, wrap
from world.perception.frame import Floats, Frame

STEP, TURN = 0.1, 0.05  # metres and radians
GRID = (32, 24)
CHANGE, CELLS = 0.15, 3  # so many cells must change, by so much of the picture's mean brightness


def is_new(frame: Frame, before: Frame | None) -> bool:
    """A change of exposure is not news."""
    if before is None or (before.depth is None and frame.depth is not None):
        return True
    if distance(frame.pose, before.pose) > STEP or abs(wrap(frame.pose.yaw - before.pose.yaw)) > TURN:
        return True
    return bool((np.abs(_gist(frame) - _gist(before)).max(axis=-1) > CHANGE).sum() >= CELLS)


def _gist(frame: Frame) -> Floats:
    cells = np.asarray(Picture.fromarray(frame.colour).resize(GRID, Picture.Resampling.BOX), np.float32)
    return np.asarray(cells / max(cells.mean(), 30))
