"""How fast the robot has been told to go."""

from typing import NamedTuple

from grounder.meaning import Amount
from grounder.parsing.semantics.manner import SHARE
from world.robots.robot import Speeds

FULL = Amount(1.0, SHARE)


class Pace(NamedTuple):
    """Each is in metres a second, or a share of the usual speed."""

    standing: Amount = FULL  # for orders that give none
    in_use: Amount = FULL  # for the latest steps
    is_newer: bool = False  # the standing one was given since the latest command, so it holds for what is left of that


def speed_of(pace: Amount, speeds: Speeds, *, is_straight: bool = False) -> float | None:
    """None is the usual one."""
    if pace.unit != SHARE:
        return pace.value
    usual = speeds.straight if is_straight else speeds.top
    return None if pace == FULL else max(pace.value * usual, min(speeds.slowest, usual))
