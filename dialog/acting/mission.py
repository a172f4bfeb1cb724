"""One line, from when it is entered until the robot has come to rest."""

import math
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import reduce
from threading import Event
from typing import Any

from dialog.acting.report import Report
from dialog.state.errand import Errand, Question
from dialog.state.plan import Series, Task
from dialog.state.skip import Skip
from dialog.state.steps import Explore, GoTo
from dialog.state.topic import Topic
from dialog.state.turn import Decision, Stance, Turn
from dialog.state.view import Ranked
from grounder.acts import Act
from grounder.meaning import Clause
from nlg.replies import Say, worded
from nlg.wording import span_of_time
from world.geometry import Pose
from world.robots.robot import ARRIVED, CANCELLED, Outcome, Result

MOST_REPLIES = 250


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
    turns: list[Turn] = field(default_factory=list)  # the first, the last, and the latest of those that said something
    time_limit: float = math.inf  # seconds
    skips: list[Skip] = field(default_factory=list)  # for which the leg is being cut short
    _untold: int = 0  # how many others said something
    _skips_told: int = 0
    visited_before: int = 0  # this leg
    _referents: Ranked | None = None

    def note(self, decision: Decision, turn: Turn) -> None:
        if self.turns[1:] and not self.turns[-1].reply:
            self.turns.pop()
        if len(self.turns) > MOST_REPLIES:
            del self.turns[1]
            self._untold += 1
        self.turns.append(turn)
        self.report.abridge()
        self.report.steps += decision.steps
        self.report.omitted |= dict.fromkeys(step.label for step in decision.omitted if isinstance(step, GoTo))
        self.report.pace = None
        self.visited_before = len(self.report.visited)
        self.sequel = None if decision.is_queued else decision.sequel
        if self._referents is None and decision.is_grounded:
            self._referents = turn.referents

    def new_skips(self) -> list[str]:
        """Each stop is spoken of the first time that it is skipped."""
        told, self._skips_told = self._skips_told, len(self.report.skipped)
        return list(self.report.skipped)[told:]

    def add(self, addition: Errand) -> None:
        self.sequel = self.sequel.followed_by(addition) if self.sequel else addition

    def leave_out(self, skip: Skip, topic: Topic, halt: Event) -> None:
        """If that touches the leg under way, the leg is halted, and the mission goes on under the new flag."""
        if not isinstance(self.sequel, Question):
            self.sequel = self._rest(topic).without(Skip(skip.keys))
        steps = self.report.steps[self.report.done :]
        rooms = [room for step in steps if isinstance(step, Explore) for room in step.rooms]
        if (skip.step or any(step.key in skip.keys for step in (*steps, *rooms))) and not self.halt.is_set():
            self.skips.append(skip)
            before, self.halt = self.halt, halt
            before.set()

    def go_round(self, topic: Topic) -> None:
        """Once a leg that was halted for a skip has ended, and for no other reason, what is left of it comes next."""
        report = self.report
        if self.skips and report.outcome == CANCELLED and not (self.halt.is_set() or report.is_out_of_time):
            self.sequel = self.unfinished(topic) or self._rest(topic)
            del report.steps[report.done :]
            report.outcome, report.rest = ARRIVED, None
        if report.outcome.arrived:  # otherwise they still bind what "carry on" would do
            self.skips.clear()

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
        rest = self._rest(topic)
        if left:
            rest = rest._replace(plan=Series((Task(Clause(Act.RESUME), steps=left), rest.plan)))
        remainder = rest if rest.tasks else rest.addition
        return remainder and reduce(Errand.without, self.skips, remainder)

    def _rest(self, topic: Topic) -> Errand:
        """What follows the leg."""
        sequel = self.sequel if isinstance(self.sequel, Errand) else None
        return sequel if sequel and sequel.is_announced else Errand(topic=topic, is_announced=True, addition=sequel)

    def ending(self) -> str:
        """A question or an answer at the end of a drive needs no "I'm there" after it."""
        last, report = self.turns[-1], self.report
        has_ending = not report.outcome.arrived or (report.steps and (last.decision is Stance.ACT or not last.reply))
        is_goal_last_named = bool(last.reply) or not any(turn.reply for turn in self.turns[1:])
        is_goal_last_named &= last.decision is Stance.ACT  # a loop ends wherever it has got to
        notes = report.told_notes()
        if report.is_out_of_time and report.outcome.result is Result.CANCELLED:
            return worded([Say.OUT_OF_TIME(span_of_time(self.time_limit)), *notes])
        return worded([report.ending(is_goal_last_named), *notes] if has_ending else notes)

    def as_one_turn(self, pose: Pose) -> Turn:
        last, report = self.turns[-1], self.report
        untold = str(Say.LEFT_UNTOLD(self._untold)) if self._untold else ""
        return last._replace(
            decision=Stance.ACT if last.decision is Stance.REPLY and report.steps else last.decision,
            reply=" ".join(filter(None, [*(turn.reply for turn in self.turns), untold, self.ending()])),
            text=self.text,
            steps=tuple(report.steps or last.steps),
            referents=last.referents if last.decision is Stance.ASK else self._referents or last.referents,
            pose=pose,
            visited=tuple(report.visited),
            trail=tuple(report.trail),
            seconds=report.seconds,
            failed=last.failed or not report.outcome.arrived or bool(report.skipped),
        )
