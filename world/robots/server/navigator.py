"""The simulated robot's action servers: goals are accepted, replace one another, and can be cancelled."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event, RLock, Thread

from world.robots.robot import CANCELLED, Motion, Outcome, Result, Status
from world.robots.server.models import Faults
from world.robots.simulator import Simulator

FEEDBACK_PERIOD = 0.05  # real seconds
MOST_LISTED = 20


@dataclass(eq=False)
class Job:
    action: str
    id: str
    motion: Motion
    on_feedback: Callable[["Job", Status], None]
    halt: Event = field(default_factory=Event)
    over: Event = field(default_factory=Event)
    accepted: bool = False
    replaced: bool = False
    outcome: Outcome | None = None


class Navigator:
    def __init__(self, robot: Simulator, faults: Faults, on_change: Callable[[Job], None]) -> None:
        self._robot, self._faults, self._on_change = robot, faults, on_change
        self.lock = RLock()
        self.jobs: list[Job] = []  # the latest

    @property
    def is_moving(self) -> bool:
        return any(job.accepted and job.outcome is None for job in self.jobs)

    def listed(self, action: str) -> list[Job]:
        return [job for job in self.jobs if job.action == action]

    def submit(self, job: Job) -> None:
        with self.lock:
            earlier, latest = self.jobs[:-MOST_LISTED], self.jobs[-MOST_LISTED:]
            self.jobs = [*(old for old in earlier if old.outcome is None), *latest, job]
        Thread(target=self._work, args=(job,), daemon=True).start()

    def cancel(self, action: str, goal_id: str, *, pending_too: bool) -> list[Job]:
        """An empty id means every goal. Returns those that it reached."""
        with self.lock:
            fitting = [job for job in self.listed(action) if goal_id in ("", job.id) and job.outcome is None]
            reached = [job for job in fitting if job.accepted or pending_too]
            if reached and self._faults.lost_cancels > 0:
                self._faults.lost_cancels -= 1
                return []
            for job in reached:
                job.halt.set()
            return reached

    def _work(self, job: Job) -> None:
        if self._faults.rejecting:
            return self._end(job, Outcome(Result.REJECTED))
        if job.halt.wait(self._faults.acceptance_delay):
            return self._end(job, CANCELLED)
        with self.lock:
            for old in self.jobs:
                if old.accepted and old.outcome is None:
                    old.replaced = True
                    old.halt.set()
            job.accepted = True
            self._on_change(job)
        told_at = 0.0

        def on_progress(status: Status) -> None:
            nonlocal told_at
            if time.monotonic() - told_at >= FEEDBACK_PERIOD:
                told_at = time.monotonic()
                job.on_feedback(job, status)

        return self._end(job, self._robot.perform(job.motion, job.halt, on_progress))

    def _end(self, job: Job, outcome: Outcome) -> None:
        with self.lock:
            job.outcome = outcome
            self._on_change(job)
        job.over.set()
