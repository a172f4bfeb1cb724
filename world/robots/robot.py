"""What every robot can be asked to do, and how it answers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from threading import Event
from typing import NamedTuple, Protocol

from world.areas import Area
from world.geometry import Pose

CHORD = math.radians(10)  # of an arc, that is taken for straight in checking it


@dataclass(frozen=True)
class Drive:
    """To a pose in the map frame, by a path of the robot's choosing."""

    goal: Pose
    avoiding: tuple[Area, ...] = ()  # for a robot that `heeds_areas`


@dataclass(frozen=True)
class Advance:
    metres: float  # negative is backwards
    radians: float = 0.0  # turned on the way, which makes an arc of it

    def end(self, start: Pose, share: float = 1.0) -> Pose:
        """Where it leaves the robot, once that share of it is done."""
        metres, half = self.metres * share, self.radians * share / 2
        return (
            start.turned(half).advanced(metres * math.sin(half) / half).turned(half) if half else start.advanced(metres)
        )

    def track(self, start: Pose, chord: float = CHORD) -> list[Pose]:
        """Poses from start to end, to be joined by straight lines."""
        parts = max(math.ceil(abs(self.radians) / chord - 1e-9), 1)
        return [self.end(start, n / parts) for n in range(parts + 1)]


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
    velocity: tuple[float, float] = (0.0, 0.0)  # ahead and turning, of a robot that can't stop dead


class Speeds(NamedTuple):
    """In metres a second. The defaults are the simulator's."""

    top: float = 0.5  # at which it drives to a goal
    straight: float = 0.5  # at which it moves by an amount
    slowest: float = 0.02
    limits_drives: bool = True  # whether each of these can be made slower
    limits_moves: bool = True
    limits_turns: bool = True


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
    speed: float | None  # in place of the usual one, even in mid-motion. A turn slows by its share of `top`.

    @property
    def speeds(self) -> Speeds: ...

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
