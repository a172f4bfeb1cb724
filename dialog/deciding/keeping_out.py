"""Holds orders to the standing rules."""

from dialog.state.moment import Moment
from world.areas import area_at
from world.geometry import Pose


def is_forbidden(moment: Moment, x: float, y: float) -> bool:
    return area_at(moment.keep_out, Pose(x, y)) is not None
