"""An immutable snapshot of what the robot knows, safe to share between threads."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from world.geometry import Pose, wrap

USUAL_SIZE = 0.3  # metres, taken for a thing whose size is not known


class Thing(NamedTuple):
    """An object. Labels are free text, lower case and single-spaced; None is "not known"."""

    id: str
    kind: str | None  # None is an unknown percept: seen, but not recognised
    x: float
    y: float
    colour: str | None = None
    size: float | None = None  # the largest extent
    z: float | None = None  # the centre's height
    names: tuple[str, ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()  # (key, value)
    lookalikes: str | None = None  # shared by unknown percepts that seem to be of one kind
    roughly: str | None = None  # "in the lab", if the robot was told only that, and made up the exact spot
    spread: float = 0.0  # metres that a real camera may have misplaced it by: one standard error
    extent: tuple[float, float, float] | None = None  # its box, along x, y and z

    @property
    def radius(self) -> float:
        return (self.size or USUAL_SIZE) / 2


class Place(NamedTuple):
    name: str
    x: float
    y: float
    yaw: float | None = None


class Room(NamedTuple):
    """Where rooms overlap, a spot is in the smallest."""

    polygon: tuple[tuple[float, float], ...]
    names: tuple[str, ...] = ()  # the first is the one that the robot uses
    colour: str | None = None
    heart: tuple[float, float] | None = None  # a free spot well inside it, once that has been worked out
    was_unnamed: bool = False  # until the user named it, so it is known by its number too


class Door(NamedTuple):
    """The middle of an opening between two rooms."""

    x: float
    y: float
    width: float
    rooms: tuple[int, int]  # their positions among the scene's


@dataclass(frozen=True)
class Scene:
    """`things` stays the very same tuple from one snapshot to the next until one of them changes."""

    things: tuple[Thing, ...] = ()
    robot: Pose = field(default_factory=Pose)
    speaker: Pose | None = None
    places: tuple[Place, ...] = ()
    rooms: tuple[Room, ...] = ()
    doors: tuple[Door, ...] = ()
    complete: bool = True  # there is nothing more to discover, so searching is pointless
    recognised: frozenset[str] | None = None  # the kinds that perception can name; None is all of them

    @property
    def is_face_to_face(self) -> bool:
        """Then the speaker's left is the robot's right."""
        return self.speaker is not None and abs(wrap(self.speaker.yaw - self.robot.yaw)) > math.pi / 2
