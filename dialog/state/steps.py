"""Grounded actions: what a command comes to once nothing in it is in doubt."""

from dataclasses import dataclass

from grounder.meaning import Description
from world.geometry import Pose
from world.scene import Place, Thing


@dataclass(frozen=True)
class GoTo:
    """Park clear of a thing and face it, or stand on a place. A place with no name is a mere spot."""

    target: Thing | Place
    label: str  # how the robot speaks of it: "the far blue ball"


@dataclass(frozen=True)
class Face:
    target: Thing | Place
    label: str


@dataclass(frozen=True)
class Head:
    compass: str  # "northeast"
    yaw: float


@dataclass(frozen=True)
class Move:
    metres: float


@dataclass(frozen=True)
class Spin:
    degrees: float


@dataclass(frozen=True)
class Photo:
    pass


@dataclass(frozen=True)
class Wait:
    seconds: float


@dataclass(frozen=True)
class Docking:
    onto: bool


@dataclass(frozen=True)
class Relocalise:
    """Tell the robot where on the map it stands."""

    pose: Pose
    label: str


@dataclass(frozen=True)
class LookFor:
    """Look for what a description means, as it was meant from `viewpoint`."""

    description: Description
    label: str
    viewpoint: Pose
    synonyms: bool = True  # a thing of a known kind is worth stopping to ask about


Step = LookFor | GoTo | Face | Head | Move | Spin | Photo | Wait | Docking | Relocalise
