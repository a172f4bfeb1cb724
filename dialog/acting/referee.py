"""Scores a trial turn by turn, and ends it. Nothing that decides is ever told the target."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any

from dialog.state.steps import GoTo
from dialog.state.trial import Tally, Trial
from dialog.state.turn import Stance, Turn
from world.geometry import distance
from world.scene import Thing

SIGHTING_ERROR = 0.3  # metres by which a camera may misplace the target


class Referee:
    """`listed` are the things that the robot knows by the world file's ids."""

    def __init__(
        self, trial: Trial, listed: Iterable[Thing], record: Callable[[dict[str, Any]], None], over: Future[Tally]
    ) -> None:
        self._trial, self._listed, self._record = trial, {thing.id for thing in listed}, record
        self._tally, self._began, self._over = Tally(), time.monotonic(), over

    def note(self, turn: Turn) -> None:
        """A drive up to a thing, only to ask about it, is neither a success nor a mistake."""
        if self._over.done():
            return
        before, has_arrived = self._tally, turn.decision is Stance.ACT and bool(turn.visited)
        success = has_arrived and self._ends_at_the_target(turn)
        self._tally = Tally(
            success,
            before.turns + 1,
            before.questions + (turn.decision is Stance.ASK),
            before.wrong_drives + (has_arrived and not success),
            round(time.monotonic() - self._began, 3),
            round(before.robot_seconds + turn.seconds, 3),
        )
        self._record({"trial": self._trial.id, "target": self._trial.target_id} | self._tally._asdict())
        if success or self._tally.turns >= self._trial.most_turns:
            self._over.set_result(self._tally)

    def _ends_at_the_target(self, turn: Turn) -> bool:
        target, reached = self._trial.target, turn.visited[-1]
        if isinstance(target, str) or reached in self._listed:
            return reached == self._trial.target_id
        goals = (step.target for step in turn.steps if isinstance(step, GoTo))
        seen = (goal for goal in goals if isinstance(goal, Thing) and goal.id == reached)
        return any(distance(goal, target) <= SIGHTING_ERROR + (target.size or 0) / 2 for goal in seen)
