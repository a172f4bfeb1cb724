"""What front ends are shown, besides turns. None of it changes, so any thread may read it."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from dialog.state.steps import Step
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


class Standing(Enum):
    DONE = auto()
    SKIPPED = auto()
    FAILED = auto()
    CURRENT = auto()
    PAUSED = auto()
    TO_COME = auto()
    HEADING = auto()  # of a loop or a condition, which has no number


class Bullet(NamedTuple):
    """One line of a checklist."""

    told: str
    standing: Standing
    step: Step | None = None
    depth: int = 0  # how many loops and conditions it is inside
    number: int = 0
    ends_in: float | None = None  # seconds, where that can be foreseen


class Checklist(NamedTuple):
    behind: tuple[Bullet, ...] = ()  # the latest
    ahead: tuple[Bullet, ...] = ()  # beginning with the step under way
    seconds: float | None = None  # until its end, if it has one that can be foreseen
    until: str = ""  # and if not, what that hangs on

    @property
    def items(self) -> tuple[Bullet, ...]:
        return self.behind + self.ahead

    @property
    def to_do(self) -> list[Bullet]:
        return [item for item in self.ahead if item.standing is not Standing.SKIPPED]

    @property
    def is_paused(self) -> bool:
        return any(item.standing in (Standing.PAUSED, Standing.FAILED) for item in self.ahead)


class Leg(NamedTuple):
    number: int  # in the checklist
    corners: tuple[complex, ...]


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
    route: tuple[Leg, ...] = ()  # of the latest checklist that was asked for, as far as it has been planned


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
