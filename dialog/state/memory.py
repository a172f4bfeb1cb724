"""What the robot has really done since Wayword started. Times are on the robot's clock."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from dialog.state.steps import Step
from dialog.state.view import Bullet
from world.robots.robot import Outcome


class Footprint(NamedTuple):
    x: float
    y: float
    time: float
    is_a_stop: bool = False  # the robot was not just passing


class Deed(NamedTuple):
    step: Step
    outcome: Outcome
    ended: Footprint


class Odometer(NamedTuple):
    """Totals as they stood at some time."""

    time: float = 0.0
    metres: float = 0.0
    seconds: float = 0.0  # in motion


class Outing(NamedTuple):
    """One mission."""

    began: Odometer
    ended: float | None = None
    step_began: float = 0.0  # the latest
    behind: tuple[Bullet, ...] = ()  # the latest lines of its checklist
    deeds: int = 0  # how many
    findings: tuple[str, ...] = ()  # the latest answers that it gave on the way


class Memory(NamedTuple):
    now: Odometer = Odometer()
    began: float = 0.0
    start: Footprint | None = None  # unless the robot has been lost all along
    midnight: Odometer = Odometer()  # the latest
    track: tuple[Footprint, ...] = ()  # oldest first
    whole_since: float = 0.0  # of what is older, the track keeps only the latest visit to each spot
    deeds: tuple[Deed, ...] = ()  # the latest
    has_all_deeds: bool = True
    outing: Outing | None = None  # the latest
    sightings: Mapping[str, Footprint] = MappingProxyType({})  # where and when the camera last saw each thing
    speed: float = 0.5  # metres a second that it may be expected to drive at
    readings: tuple[Odometer, ...] = ()  # of the last day or so, for "in the last ten minutes"
