"""One line, from when it is entered until the robot has come to rest."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Event
from typing import Any

from dialog.acting.report import Report
from dialog.state.errand import Errand, Question
from dialog.state.plan import Series, Task
from dialog.state.topic import Topic
from dialog.state.turn import Decision, Stance, Turn
from dialog.state.view import Ranked
from grounder.acts import Act
from grounder.meaning import Clause
from nlg.replies import worded
from world.geometry import Pose
from world.robots.robot import Outcome, Result


@dataclass
class Mission:
    text: str
    halt: Event  # from the brake
    stopping: Future[bool] | None  # the stop that it sent to the robot as it was entered
    over: Future[Turn] = field(default_factory=Future)
    report: Report = field(default_factory=Report)
    leg: Future[Outcome] | None = None  # the steps that are under way
    sequel: Errand | Question | None = None  # what follows them
    number: int = 0  # in the log
    turns: list[Turn] = field(default_factory=list)  # one for each leg
    visited_before: int = 0  # this leg
    _referents: Ranked | None = None

    def note(self, decision: Decision, turn: Turn) -> None:
        self.turns.append(turn)
        self.report.steps += decision.steps
        self.report.pace = None
        self.visited_before = len(self.report.visited)
        self.sequel = None if decision.is_queued else decision.sequel
        if self._referents is None and decision.is_grounded:
            self._referents = turn.referents

    def add(self, addition: Errand) -> None:
        self.sequel = self.sequel.followed_by(addition) if self.sequel else addition

    def fail_with(self, job: Future[Any]) -> None:
        """So that nobody waits for ever on a turn that a bug has ended."""
        if (error := job.exception()) and not self.over.done():
            self.over.set_exception(error)

    def unfinished(self, topic: Topic) -> Errand | None:
        """What "carry on" would do. If the link was lost in mid-step, there is no telling what is left of that."""
        report = self.report
        left = tuple(report.steps[report.done :])
        if left and report.rest and report.rest != left[0]:
            if report.outcome.result is Result.UNKNOWN:
                return None
            left = (report.rest, *left[1:])
        if isinstance(self.sequel, Question):
            return None
        rest = self.sequel if self.sequel and self.sequel.is_announced else Errand(topic=topic, addition=self.sequel)
        if left:
            rest = rest._replace(plan=Series((Task(Clause(Act.RESUME), steps=left), rest.plan)))
        return rest if rest.tasks else rest.addition

    def ending(self) -> str:
        """A question or an answer at the end of a drive needs no "I'm there" after it."""
        last, report = self.turns[-1], self.report
        has_ending = not report.outcome.arrived or (report.steps and (last.decision is Stance.ACT or not last.reply))
        is_goal_last_named = bool(last.reply) or not any(turn.reply for turn in self.turns[1:])
        return worded([report.ending(is_goal_last_named), *report.notes] if has_ending else report.notes)

    def as_one_turn(self, pose: Pose) -> Turn:
        last, report = self.turns[-1], self.report
        return last._replace(
            decision=Stance.ACT if last.decision is Stance.REPLY and report.steps else last.decision,
            reply=" ".join(filter(None, [*(turn.reply for turn in self.turns), self.ending()])),
            text=self.text,
            steps=tuple(report.steps or last.steps),
            referents=last.referents if last.decision is Stance.ASK else self._referents or last.referents,
            pose=pose,
            visited=tuple(report.visited),
            trail=tuple(report.trail),
            seconds=report.seconds,
            failed=last.failed or not report.outcome.arrived,
        )
