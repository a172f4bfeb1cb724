"""What every robot can be asked to do, and how it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from threading import Event
from typing import Protocol

from world.geometry import Pose


@dataclass(frozen=True)
class Drive:
    """To a pose in the map frame, by a path of the robot's choosing."""

    goal: Pose


@dataclass(frozen=True)
class Advance:
    metres: float  # negative is backwards


@dataclass(frozen=True)
class Rotate:
    radians: float  # positive is left; may exceed half a turn


@dataclass(frozen=True)
class Dock:
    onto: bool  # False leaves the dock


Motion = Drive | Advance | Rotate | Dock


class Result(StrEnum):
    ARRIVED = "arrived"
    BLOCKED = "blocked"
    REJECTED = "rejected"
    CANCELLED = "cancelled"
    UNKNOWN = "unknown"  # the robot may still be driving


@dataclass(frozen=True)
class Outcome:
    result: Result
    reason: str = ""  # for the user, as a clause: "the link is down"


@dataclass(frozen=True)
class Status:
    pose: Pose
    link: str = "simulator"  # or "connected", "lost"
    battery: float | None = None  # 0 to 1
    path: tuple[tuple[float, float], ...] = ()  # what is left of the route, where the robot tells
    remaining: float | None = None  # metres


class Robot(Protocol):
    longest_unconfirmed_move: float  # metres

    @property
    def status(self) -> Status:
        """The latest that is known. Never blocks."""

    def perform(self, motion: Motion, halt: Event, on_progress: Callable[[Status], None]) -> Outcome:
        """Block until the motion ends. Once `halt` is set nothing new is sent, and the motion is cancelled."""

    def stop(self) -> bool:
        """Cancel whatever is under way, from any thread. True once the robot is confirmed to be still."""

    def close(self) -> None: ...
