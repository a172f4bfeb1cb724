"""One try at an errand. It gathers steps, sentences and lessons, and is abandoned whole if anything needs asking."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from dialog.sensing.sight import Sight
from dialog.state.discourse import Discourse
from dialog.state.errand import Errand, Question, Task
from dialog.state.lessons import Lesson
from dialog.state.steps import Step
from dialog.state.turn import Turn
from grounder.belief import Belief, believe
from grounder.meaning import Description
from grounder.parsing.composition import MOTIONS
from grounder.situation import Situation
from world.robots.robot import Status
from world.scene import Thing


@dataclass(frozen=True)
class Abilities:
    """What this robot and this conversation allow."""

    may_ask: bool = True
    has_camera: bool = True
    longest_unconfirmed_move: float = 10.0
    sight: Sight | None = None  # where there is more to discover than is known


class Interrupted(Exception):
    """The errand can go no further, and this turn says why."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn


class Postponed(Exception):
    """The steps so far end in a search, and the rest of the errand depends on what it finds."""


@dataclass
class Attempt:
    errand: Errand
    situation: Situation  # seen from wherever the steps so far leave the robot
    discourse: Discourse
    abilities: Abilities
    status: Status
    busy: bool = False
    index: int = 0
    steps: list[Step] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)  # what could not be checked
    worries: list[str] = field(default_factory=list)  # reasons to ask before moving
    lessons: list[Lesson] = field(default_factory=list)
    beliefs: list[Belief] = field(default_factory=list)
    focus: Sequence[Thing] = ()
    halt: bool = False

    @property
    def task(self) -> Task:
        return self.errand.tasks[self.index]

    @property
    def moves(self) -> bool:
        return self.task.clause.act in (*MOTIONS, "mention", "remark")

    @property
    def has_searched(self) -> bool:
        return self.errand.searched_from is not None and self.index == 0

    @property
    def as_said(self) -> Situation:
        """A search moves the robot, but "on the left" keeps the meaning that it had."""
        origin = self.errand.searched_from
        return self.situation.seen_from(origin) if origin and self.index == 0 else self.situation

    def believe(self, description: Description) -> Belief:
        rivals = self.task.rivals if description == self.task.clause.target else ()
        self.beliefs.append(believe(self.as_said.graph, [(0.0, description), *rivals]))
        return self.beliefs[-1]

    def say(self, sentence: str) -> None:
        self.sentences.append(sentence)

    def ask(self, reply: str, question: Question | None = None) -> NoReturn:
        belief = self.beliefs[-1] if self.beliefs else None
        if not self.abilities.may_ask:
            raise Interrupted(Turn("refuse", f"I can't do that without asking: {reply}", belief=belief))
        raise Interrupted(Turn("ask", reply, halt=True, question=question, belief=belief))

    def refuse(self, reply: str, offer: Question | None = None) -> NoReturn:
        belief = self.beliefs[-1] if self.beliefs else None
        raise Interrupted(Turn("refuse", reply, question=offer if self.abilities.may_ask else None, belief=belief))
