"""What a line was decided to mean, and the same in words, for front ends."""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from dialog.state.discourse import Discourse
from dialog.state.errand import About, Errand, Question
from dialog.state.lessons import Lesson
from dialog.state.skip import Skip
from dialog.state.steps import Step
from grounder.belief import Belief
from grounder.parsing.parser import Reading
from nlg.questions import Option
from nlg.replies import Sentence, worded
from world.geometry import Pose
from world.scene import Thing

MOST_REFERENTS = 10


class Stance(StrEnum):
    ACT = auto()
    ASK = auto()
    REPLY = auto()
    REFUSE = auto()


class Turn(NamedTuple):
    decision: Stance
    reply: str
    text: str = ""  # empty for what the robot says unprompted, in mid-plan
    steps: tuple[Step, ...] = ()  # those that are expected, and once it has come to rest, those that were decided on
    referents: tuple[tuple[Thing, float], ...] = ()
    options: tuple[Option, ...] = ()
    is_yes_or_no: bool = False
    not_understood: tuple[str, ...] = ()
    pose: Pose = Pose()
    visited: tuple[str, ...] = ()
    trail: tuple[tuple[float, float], ...] = ()
    seconds: float = 0.0
    failed: bool = False

    @property
    def is_stop(self) -> bool:
        return self.decision is Stance.ACT and not self.steps

    def lines(self) -> list[str]:
        """The reply, and the options by number if there is a choice of them."""
        choices = [f"  {number}. {option.text}" for number, option in enumerate(self.options, 1)]
        return [self.reply, *choices] if len(choices) > 1 else [self.reply]

    def record(self) -> dict[str, Any]:
        """The turn record of `--json`."""
        return {
            "decision": self.decision,
            "reply": self.reply,
            "referents": [{"id": thing.id, "p": round(p, 4)} for thing, p in self.referents],
            "actions": [{"action": "stop"}] if self.is_stop else [step.record() for step in self.steps],
            "options": [{"text": one.text, "at": [[t.x, t.y] for t in one.things]} for one in self.options],
            "visited": list(self.visited),
            "trail": [[round(x, 4), round(y, 4)] for x, y in self.trail],
            "seconds": round(self.seconds, 3),
            "pose": {name: round(value, 4) for name, value in self.pose._asdict().items()},
        }


class Decision(NamedTuple):
    stance: Stance
    says: tuple[Sentence, ...]
    discourse: Discourse  # as this leaves it
    steps: tuple[Step, ...] = ()  # to take now
    forecast: tuple[Step, ...] = ()  # those, and the ones that are expected to follow
    sequel: Errand | Question | None = None  # to decide, or to ask, once the steps are taken
    is_queued: bool = False  # the sequel is to wait for what is already under way
    halts: bool = False  # what is under way
    skip: Skip | None = None  # what to leave out of that, which goes on
    omitted: tuple[Step, ...] = ()  # whose time has come, but which were to be skipped
    question: Question | None = None
    lessons: tuple[Lesson, ...] = ()
    belief: Belief | None = None  # about the thing that the line is mainly about
    is_grounded: bool = False  # that belief is no forecast
    readings: tuple[Reading, ...] = ()

    def turn(self, text: str, pose: Pose) -> Turn:
        question = self.question or Question(About.OPEN)
        unread = self.readings[0].unread if self.readings else []
        return Turn(
            self.stance,
            worded(self.says),
            text,
            self.forecast,
            referents=self.belief.ranked[:MOST_REFERENTS] if self.belief else (),
            options=question.options if self.stance is Stance.ASK else (),
            is_yes_or_no=question.about is About.CONFIRM or len(question.options) == 1,
            not_understood=tuple(filter(None, [*unread, question.word])),
            pose=pose,
        )
