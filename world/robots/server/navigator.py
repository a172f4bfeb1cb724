"""The simulated robot's action servers: goals are accepted, replace one another, and can be cancelled."""

import base64
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event, RLock, Thread

from world.geometry import Pose, distance, wrap
from world.robots.robot import ARRIVED, CANCELLED, Dock, Drive, Motion, Outcome, Result, Status
from world.robots.server.models import Faults, Model
from world.robots.server.speed_limit import SpeedLimit
from world.robots.server.wheels import Wheels
from world.robots.simulator import Simulator

FEEDBACK_PERIOD = 0.05  # real seconds
MOST_LISTED = 20
RECALL_LISTED = 5.0  # seconds for which actionlib lists a cancel of a goal that it doesn't know
DOCK_RANGE = 1.0  # metres from which a Create 3 finds its dock
COASTING = 0.2  # metres a second: the last velocity of a navigator that dies


def new_id() -> str:
    return base64.b64encode(uuid.uuid4().bytes).decode()


@dataclass(eq=False)
class Job:
    action: str
    id: str
    motion: Motion | list[Pose]  # or waypoints, each of which is a job of its own
    on_feedback: Callable[["Job", Status], None] = lambda job, status: None
    speed: float | None = None  # that a straight move asks for
    halt: Event = field(default_factory=Event)
    over: Event = field(default_factory=Event)
    accepted: bool = False
    replaced: bool = False
    outcome: Outcome | None = None

    @property
    def is_driving(self) -> bool:
        return self.accepted and self.outcome is None and not isinstance(self.motion, list)


class Navigator:
    def __init__(self, robot: Simulator, model: Model, faults: Faults, on_change: Callable[[Job], None]) -> None:
        self._robot, self._model, self._faults, self._on_change = robot, model, faults, on_change
        self.lock, self.wheels = RLock(), Wheels(robot, model.patience)
        self.jobs: list[Job] = []  # the latest
        self.padding = 0.01  # of the footprint, in metres
        self.limit = SpeedLimit()
        self._dock = robot.status.pose
        self._recalled: dict[str, float] = {}  # when each unknown goal was last cancelled

    @property
    def is_moving(self) -> bool:
        return any(job.is_driving for job in self.jobs) or any(self.wheels.velocity)

    @property
    def sees_dock(self) -> bool:
        return distance(self._robot.status.pose, self._dock) <= DOCK_RANGE

    @property
    def recalling(self) -> list[str]:
        return [name for name, when in self._recalled.copy().items() if time.monotonic() - when < RECALL_LISTED]

    def listed(self, action: str) -> list[Job]:
        return [job for job in self.jobs if job.action == action]

    def submit(self, job: Job) -> None:
        if self._faults.dead:
            return
        with self.lock:
            earlier, latest = self.jobs[:-MOST_LISTED], self.jobs[-MOST_LISTED:]
            self.jobs = [*(old for old in earlier if old.outcome is None), *latest, job]
            if self._recalled.pop(job.id, None):
                job.halt.set()
        Thread(target=self._work, args=(job,), daemon=True).start()

    def cancel(self, action: str, goal_id: str, *, pending_too: bool) -> list[Job]:
        """An empty id means every goal. Returns those that it reached."""
        with self.lock:
            if pending_too and goal_id and all(job.id != goal_id for job in self.jobs):
                self._recalled[goal_id] = time.monotonic()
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
            for old in (one for one in self.jobs if one.is_driving):
                old.replaced = True
                old.halt.set()
            job.accepted = True
            self._on_change(job)
        if isinstance(job.motion, list):
            return self._end(job, self._follow(job, job.motion))
        self._spin_in_recovery()
        outcome = self._perform(job, job.motion)
        if not self._faults.dead:
            return self._end(job, outcome)
        self.wheels.command(COASTING, 0.0)
        job.outcome = outcome  # of which nobody is told
        return None

    def _perform(self, job: Job, motion: Motion) -> Outcome:
        pose, (metres, radians), began = self._robot.status.pose, self._model.tolerance, time.monotonic()
        if (
            isinstance(motion, Drive)
            and distance(pose, motion.goal) < metres
            and abs(wrap(pose.yaw - motion.goal.yaw)) < radians
        ):
            return ARRIVED
        if isinstance(motion, Dock) and motion.onto and not self.sees_dock:
            return Outcome(Result.BLOCKED)
        done = Event()

        def set_speed(status: Status | None = None) -> None:
            self._robot.speed = self.limit.speed if isinstance(motion, Drive) else job.speed

        def report() -> None:
            """By the clock, since at a slow speed the simulator's own reports are far apart."""
            while not done.wait(FEEDBACK_PERIOD):
                self._faults.dead |= time.monotonic() - began > self._faults.lifetime
                if self._faults.dead:
                    return job.halt.set()
                job.on_feedback(job, self._robot.status)
            return None

        Thread(target=report, daemon=True).start()
        try:
            set_speed()
            return self._robot.perform(motion, job.halt, set_speed)
        finally:
            done.set()

    def _follow(self, job: Job, waypoints: list[Pose]) -> Outcome:
        """As Nav2's follower does, it takes a cancelled leg for a failed one, and starts the next."""
        for pose in waypoints:
            self.submit(leg := Job("navigate_to_pose", new_id(), Drive(pose)))
            while not leg.over.wait(FEEDBACK_PERIOD):
                if job.halt.is_set():
                    leg.halt.set()
            if job.halt.is_set():
                return CANCELLED
        return ARRIVED

    def _spin_in_recovery(self) -> None:
        """It heeds no cancel, and gives up only if the footprint would collide."""
        end = time.monotonic() + self._faults.recovery_spin * (self._model.ros == 1)
        if time.monotonic() < end:
            while time.monotonic() < end and self.padding < 1:
                self.wheels.command(0.0, 1.0)
                time.sleep(FEEDBACK_PERIOD / 5)
            self.wheels.command(0.0, 0.0)

    def _end(self, job: Job, outcome: Outcome) -> None:
        with self.lock:
            job.outcome = outcome
            self._on_change(job)
        job.over.set()
