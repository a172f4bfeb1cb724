"""What every robot can be asked to do, and how it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from threading import Event
from typing import Protocol

from world.areas import Area
from world.geometry import Pose


@dataclass(frozen=True)
class Drive:
    """To a pose in the map frame, by a path of the robot's choosing."""

    goal: Pose
    avoiding: tuple[Area, ...] = ()  # for a robot that `heeds_areas`


@dataclass(frozen=True)
class Advance:
    metres: float  # negative is backwards


@dataclass(frozen=True)
class Rotate:
    radians: float  # positive is left; may exceed half a turn


@dataclass(frozen=True)
class Dock:
    onto: bool  # False leaves the dock
    at: Pose | None = None  # of the robot on its dock, if the caller knows it
    avoiding: tuple[Area, ...] = ()


@dataclass(frozen=True)
class Localise:
    """Tell the robot where on the map it stands. It does not move."""

    pose: Pose


Motion = Drive | Advance | Rotate | Dock | Localise


class Result(StrEnum):
    ARRIVED = "arrived"
    BLOCKED = "blocked"
    REJECTED = "rejected"
    CANCELLED = "cancelled"
    UNKNOWN = "unknown"  # the robot may still be driving


@dataclass(frozen=True)
class Outcome:
    result: Result
    reason: str = ""  # for the user, as a clause: "the link is down". With ARRIVED, a caveat.

    @property
    def arrived(self) -> bool:
        return self.result is Result.ARRIVED


ARRIVED = Outcome(Result.ARRIVED)
CANCELLED = Outcome(Result.CANCELLED)


@dataclass(frozen=True)
class Status:
    pose: Pose
    link: str = "simulator"  # or "connected", "lost"
    battery: float | None = None  # 0 to 1
    path: tuple[tuple[float, float], ...] = ()  # what is left of the route, where the robot tells
    remaining: float | None = None  # metres
    docked: bool | None = None
    lost: str = ""  # as a clause, why the pose is not the robot's place on the map


@dataclass(frozen=True)
class LinkChanged:
    up: bool
    message: str  # whole sentences, for the user


@dataclass(frozen=True)
class MapChanged:
    message: str


@dataclass(frozen=True)
class CameToRest:
    """After a stop that could not be confirmed in time."""

    message: str


Notice = LinkChanged | MapChanged | CameToRest


class Robot(Protocol):
    longest_unconfirmed_move: float  # metres
    heeds_areas: bool  # its planner can be told what to go round, so it needs no waypoints

    @property
    def status(self) -> Status:
        """The latest that is known. Never blocks."""

    def perform(self, motion: Motion, halt: Event, on_progress: Callable[[Status], None]) -> Outcome:
        """Block until the motion ends. Once `halt` is set nothing new is sent, and the motion is cancelled."""

    def stop(self) -> bool:
        """Cancel whatever is under way, from any thread. True once the robot is confirmed to be still."""

    def watch(self, on_notice: Callable[[Notice], None]) -> None:
        """Have news that belongs to no motion delivered, on any thread. `on_notice` must neither block nor raise."""

    def close(self) -> bool:
        """Stop any motion of ours, and let go of the robot. False if it may still be driving."""
