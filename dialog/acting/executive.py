"""Runs a sequence of steps in the background, so that the user can keep typing, and stop it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, RLock, Thread
from typing import Any

from dialog.acting.pilot import Pilot
from dialog.state.steps import Step
from world.clock import Clock
from world.maps import FloorMap
from world.perception.frame import Camera
from world.robots.robot import ARRIVED, CANCELLED, LinkChanged, MapChanged, Outcome, Result, Robot, Status
from world.scene import Scene

Handlers = Mapping[type, Callable[[Any, Pilot], Outcome]]  # by the type of step


@dataclass(frozen=True)
class Report:
    done: tuple[Step, ...] = ()
    visited: tuple[str, ...] = ()  # things' ids and named places' names
    photos: tuple[Path, ...] = ()
    failed: Step | None = None  # the step that ended the sequence early
    outcome: Outcome = ARRIVED  # of the failed step
    caveats: tuple[str, ...] = ()  # clauses about steps that were done


@dataclass(frozen=True)
class StepStarted:
    step: Step


@dataclass(frozen=True)
class Progress:
    step: Step
    status: Status


@dataclass(frozen=True)
class Finished:
    report: Report


Happening = StepStarted | Progress | Finished | LinkChanged | MapChanged


@dataclass
class _Run:
    halt: Event = field(default_factory=Event)
    over: Event = field(default_factory=Event)  # the robot has nothing more to do
    told: Event = field(default_factory=Event)  # and listeners have heard so
    report: Report = Report()
    error: Exception | None = None


class Executive:
    """Events and `on_motion` arrive on a background thread. A listener may call `start` and `stop`, but not `wait`."""

    def __init__(
        self,
        robot: Robot,
        scene: Callable[[], Scene],
        floor_map: Callable[[], FloorMap | None],
        camera: Camera | None,
        clock: Clock,
        on_event: Callable[[Happening], None] = lambda event: None,
        on_motion: Callable[[Status], None] = lambda status: None,
    ) -> None:
        self._robot, self._scene, self._floor_map, self._camera, self._clock = robot, scene, floor_map, camera, clock
        self._on_event, self._on_motion = on_event, on_motion
        self._lock = RLock()
        self._run: _Run | None = None
        robot.watch(on_event)

    @property
    def busy(self) -> bool:
        return self._run is not None and not self._run.over.is_set()

    def start(self, steps: Sequence[Step], handlers: Handlers | None = None) -> None:
        """Returns at once. Whatever is under way is stopped first. `handlers` add to or replace the usual steps."""
        with self._lock:
            replaced = self._run if self.busy else None
            self.interrupt()
            self._run = run = _Run()
        Thread(target=self._work, args=(run, replaced, tuple(steps), handlers or {}), daemon=True).start()

    def interrupt(self) -> None:
        """Drop the sequence and have its motion cancelled, without waiting to hear that it was."""
        with self._lock:
            if self._run:
                self._run.halt.set()

    def stop(self) -> bool:
        """True once the robot is confirmed to be still, which on a bad link can take a few seconds to learn."""
        self.interrupt()
        return self._robot.stop()

    def close(self) -> bool:
        """Drop the sequence and let go of the robot. False if it may still be driving."""
        self.interrupt()
        return self._robot.close()

    def wait(self) -> Report:
        """How the latest sequence went, once it has."""
        run = self._run
        if run is None:
            return Report()
        run.told.wait()
        if run.error:
            raise run.error
        return run.report

    def _work(self, run: _Run, replaced: _Run | None, steps: tuple[Step, ...], handlers: Handlers) -> None:
        done: list[Step] = []
        caveats: list[str] = []

        def on_progress(status: Status) -> None:
            self._on_motion(status)
            self._on_event(Progress(steps[len(done)], status))

        pilot = Pilot(self._robot, self._scene, self._floor_map, self._camera, self._clock, on_progress, run.halt)
        try:
            outcome = self._take_over(replaced)
            while outcome.arrived and len(done) < len(steps):
                step = steps[len(done)]
                outcome = self._take(step, pilot, handlers)
                if outcome.arrived:
                    done.append(step)
                    caveats += filter(None, [outcome.reason])
        except Exception as error:  # a bug must not leave the robot driving, or `wait` waiting
            self._robot.stop()
            run.error, outcome = error, Outcome(Result.UNKNOWN, f"Wayword itself failed: {error!r}")
        failed = steps[len(done)] if len(done) < len(steps) else None
        outcome = ARRIVED if outcome.arrived else outcome
        run.report = Report(tuple(done), tuple(pilot.visited), tuple(pilot.photos), failed, outcome, tuple(caveats))
        run.over.set()
        try:
            self._on_event(Finished(run.report))
        finally:
            run.told.set()

    def _take_over(self, replaced: _Run | None) -> Outcome:
        if replaced is None:
            return ARRIVED
        replaced.told.wait()
        if replaced.report.outcome.result is Result.UNKNOWN and not self._robot.stop():
            return Outcome(Result.UNKNOWN, "the robot hasn't confirmed that its last motion stopped")
        return ARRIVED

    def _take(self, step: Step, pilot: Pilot, handlers: Handlers) -> Outcome:
        if pilot.halt.is_set():
            return CANCELLED
        self._on_event(StepStarted(step))
        handler = handlers.get(type(step))
        return handler(step, pilot) if handler else pilot.take(step)
