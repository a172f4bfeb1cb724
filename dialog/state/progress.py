"""How far a mission has got, and what the user has asked to leave out of it."""

from enum import Enum, auto
from typing import NamedTuple

from dialog.state.steps import GoTo, Step


class Standing(Enum):
    DONE = auto()
    SKIPPED = auto()
    FAILED = auto()
    CURRENT = auto()
    PAUSED = auto()
    TO_COME = auto()
    HEADING = auto()  # of a loop or a condition, which has no number


class Item(NamedTuple):
    told: str
    standing: Standing
    step: Step | None = None
    depth: int = 0  # how many loops and conditions it is inside
    number: int = 0
    ends_in: float | None = None  # seconds, where that can be foreseen


class Checklist(NamedTuple):
    behind: tuple[Item, ...] = ()  # the latest
    ahead: tuple[Item, ...] = ()  # beginning with the step under way
    seconds: float | None = None  # until its end, if it has one that can be foreseen
    until: str = ""  # and if not, what that hangs on

    @property
    def items(self) -> tuple[Item, ...]:
        return self.behind + self.ahead

    @property
    def to_do(self) -> list[Item]:
        return [item for item in self.ahead if item.standing is not Standing.SKIPPED]

    @property
    def is_paused(self) -> bool:
        return any(item.standing in (Standing.PAUSED, Standing.FAILED) for item in self.ahead)


class Skip(NamedTuple):
    keys: frozenset[str] = frozenset()  # of the steps to leave out, wherever they come
    step: Step | None = None  # the one under way, to give up this once

    def is_about(self, begun: Step) -> bool:
        """What is left of a move or a wait is less each time that it is asked."""
        return begun == self.step or (type(begun) is type(self.step) and not isinstance(begun, GoTo))
