"""What front ends are shown, besides turns. None of it changes, so any thread may read it."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from dialog.state.turn import Turn
from grounder.building import Building
from world.areas import Area
from world.maps import FloorMap
from world.robots.robot import Status
from world.scene import Scene, Thing

Ranked = tuple[tuple[Thing, float], ...]


class Tone(StrEnum):
    NOTE = auto()
    SUCCESS = auto()
    WARNING = auto()
    ALARM = auto()


class Subject(Enum):
    TURN = auto()  # how one is going, or has gone
    STOP = auto()  # whether the robot has confirmed one
    SYSTEM = auto()  # the link, the map, the disk or Wayword itself


class Remark(NamedTuple):
    text: str
    tone: Tone = Tone.NOTE
    subject: Subject = Subject.TURN


News = Turn | Remark


class Activity(NamedTuple):
    doing: str
    share: float | None = None  # of the step that is done, where that is known
    detail: str = ""  # and that in words


class View(NamedTuple):
    world_name: str
    site: str
    scene: Scene
    building: Building  # as of the latest line or preview
    status: Status
    floor_map: FloorMap | None
    has_camera: bool
    is_logged: bool
    is_busy: bool
    activity: Activity | None
    asked: Turn | None  # whose question is still open
    keep_out: tuple[Area, ...] = ()


class Branch(NamedTuple):
    """One line of a parse tree."""

    guide: str  # the lines that join it to its parent
    label: str
    words: str
    grounding: str


class Preview(NamedTuple):
    typed: str = ""
    things: tuple[Thing, ...] = ()  # all that can be spoken of: objects with their learned names, and places
    lit: Ranked = ()  # what the latest description may mean, likeliest first
    landmarks: tuple[Thing, ...] = ()  # what else the sentence mentions
    doubts: tuple[tuple[int, int], ...] = ()  # where in the text the doubtful words are
    summary: str = ""
    branches: tuple[Branch, ...] = ()


class Completion(NamedTuple):
    start: int  # where in the typed text it begins
    text: str
    note: str = ""  # what sort of thing it is

    def applied_to(self, typed: str) -> str:
        return typed[: self.start] + self.text
