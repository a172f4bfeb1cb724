"""Carries out steps, each as motions of the robot."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event
from typing import Any

from dialog.acting.fence import NO_WAY_ROUND, Fence
from dialog.acting.photos import save_photo
from dialog.acting.report import Report
from dialog.sensing.surroundings import Surroundings
from dialog.state.moment import Moment
from dialog.state.pace import speed_of
from dialog.state.steps import (
    NO_TERMS,
    Explore,
    Face,
    GoTo,
    LookAround,
    LookFor,
    Pass,
    Photo,
    Step,
    Terms,
    Wait,
    WaitUntil,
)
from dialog.state.view import Activity
from nlg.replies import Say
from world.geometry import Pose, distance, wrap
from world.planning.parking import REACH, parking_pose
from world.robots.robot import ARRIVED, CANCELLED, Advance, Drive, Localise, Motion, Outcome, Result, Rotate, Status
from world.rooms.plan import FloorPlan
from world.scene import Place, Thing

SQUARELY = math.radians(15)  # a robot that arrives facing its target less well than this turns to it
NEGLIGIBLE = math.radians(0.5)
MOST_RETRIES = 2  # of a blocked stop, with no other reached in between


@dataclass
class Pilot:
    """Everything that it does ends once `halt` is set.

    The grounder is the conversation's, so `consult` has that thread put a question to its latest snapshot.
    """

    surroundings: Surroundings
    halt: Event
    report: Report
    consult: Callable[[Callable[[Moment], Any]], Any]
    activity: Activity | None = None
    terms: Terms = NO_TERMS  # of the step that is under way
    _turned: float = 0.0  # in this step, counting whole turns

    @property
    def pose(self) -> Pose:
        return self.surroundings.robot.status.pose

    def run(self) -> Outcome:
        """The report's steps that are not yet done, up to the first that fails."""
        report, clock = self.report, self.surroundings.clock
        for step in report.steps[report.done :]:
            self.activity, began, start, self._turned = Activity(step.told()), clock.now(), self.pose, 0.0
            self.terms = step.terms
            self._mind_the_time()
            outcome = CANCELLED if self.halt.is_set() else self.take(step)
            report.seconds += clock.now() - began
            if not isinstance(step, Explore):  # which notes each room
                self.surroundings.diary.did(step, outcome, self.surroundings.robot.status)
            outcome = self._unless_skipped(step, outcome, distance(start, self.pose))
            if not outcome.arrived:
                ahead = distance(start, self.pose) * math.cos(start.bearing(self.pose))
                turned = self._turned + wrap(self.pose.yaw - start.yaw - self._turned)
                report.rest = report.rest or step.rest(ahead, turned).after(clock.now() - began)
                return outcome
            report.done += 1
            report.notes += [Say.CLAUSE(outcome.reason)] if outcome.reason else []
        return ARRIVED

    def _unless_skipped(self, step: Step, outcome: Outcome, metres: float) -> Outcome:
        """A patrol goes on without a stop that is blocked, for as long as it gets somewhere in between."""
        report = self.report
        if outcome.arrived and metres > REACH:
            report.skipped_lately.clear()
        if not (isinstance(step, GoTo) and step.may_skip and outcome.result is Result.BLOCKED):
            return outcome
        if report.skipped_lately[step.label] == MOST_RETRIES:
            return Outcome(Result.BLOCKED, "there is nowhere left on my round that I can reach")
        report.skipped[step.label] += 1
        report.skipped_lately[step.label] += 1
        return ARRIVED

    def _mind_the_time(self) -> None:
        if self.surroundings.clock.now() >= self.report.deadline and not self.halt.is_set():
            self.report.is_out_of_time = True
            self.halt.set()

    def _wait(self, seconds: float) -> Outcome:
        clock = self.surroundings.clock
        allowed = max(self.report.deadline - clock.now(), 0)
        if not clock.sleep(min(max(seconds, 0), allowed), self.halt):
            return CANCELLED
        self.report.is_out_of_time = seconds > allowed + 1e-6
        return CANCELLED if self.report.is_out_of_time else ARRIVED

    def take(self, step: Step) -> Outcome:
        match step:
            case Pass(target):
                return self._go_to(target, is_a_goal=False)
            case GoTo(target):
                return self._go_to(target)
            case Explore():
                from dialog.acting.exploring import Explorer  # slow to import

                return Explorer(self, step).run()
            case LookAround(room):
                from dialog.acting.exploring import Explorer

                return Explorer(self, Explore()).look_over(room)
            case Photo():
                return self._photograph()
            case WaitUntil(due=due):
                return self._wait(due - self.surroundings.clock.now())
            case Wait(seconds):
                return self._wait(seconds)
            case LookFor():
                return Outcome(Result.REJECTED, "that needs a camera")
        motion = step.motion(self.pose)
        assert motion, f"{step} is neither one motion nor known to the pilot"
        return ARRIVED if isinstance(motion, Rotate) and abs(motion.radians) <= NEGLIGIBLE else self.perform(motion)

    def perform(self, motion: Motion, *, shows_progress: bool = True) -> Outcome:
        start, longest = self.pose, 0.0
        self.surroundings.diary.set_off(self.surroundings.robot.status)

        def on_progress(status: Status) -> None:
            nonlocal longest
            self._mind_the_time()
            self._set_speed(motion)
            self._turned += wrap(status.pose.yaw - start.yaw - self._turned)
            if not isinstance(motion, Localise):  # which goes nowhere
                self.report.moved(start, status.pose)
                self.surroundings.diary.moved(status)
            if self.surroundings.sight:
                self.surroundings.sight.glance(status)
            if shows_progress and self.activity and status.remaining:
                longest = max(longest, status.remaining)
                self.activity = Activity(
                    self.activity.doing, 1 - status.remaining / longest, f"{status.remaining:.1f} m"
                )

        self._set_speed(motion)
        outcome = Fence(self.surroundings, self.halt, self.terms).perform(motion, on_progress)
        if not isinstance(motion, Localise):
            self.report.moved(start, self.pose)
        return outcome

    def _set_speed(self, motion: Motion) -> None:
        robot, pace = self.surroundings.robot, self.report.pace
        robot.speed = (
            speed_of(pace, robot.speeds, is_straight=isinstance(motion, Advance)) if pace else self.terms.speed
        )

    def _go_to(self, target: Thing | Place, *, is_a_goal: bool = True) -> Outcome:
        things = (scene := self.surroundings.scene()).things
        if isinstance(target, Thing):  # perception may have placed it better since the command
            target = next((thing for thing in things if thing.id == target.id), target)
        floor_map, areas = self.surroundings.floor_map(), (*self.surroundings.keep_out(), *self.terms.avoiding)
        skirted = tuple(area for area in self.terms.skirting if not area.holds(target))
        wider = areas + skirted
        if skirted and (goal := parking_pose(target, self.pose, things, floor_map, wider, on_mapped_floor=True)):
            self.terms = self.terms._replace(avoiding=self.terms.avoiding + skirted)
        else:
            goal = parking_pose(target, self.pose, things, floor_map, areas)
        if goal is None and areas and parking_pose(target, self.pose, things, floor_map):
            return NO_WAY_ROUND
        room = FloorPlan([one for one in scene.rooms if one.heart == (target.x, target.y)])
        if goal is None or (room.rooms and room.room_at(goal.x, goal.y) is None):  # just outside a room is not there
            return Outcome(Result.BLOCKED, "there is no free way to it")
        outcome = self.perform(Drive(goal))
        if not is_a_goal:
            return outcome
        at_thing = isinstance(target, Thing) and distance(self.pose, target) - target.radius - target.spread <= REACH
        if outcome == ARRIVED and at_thing and abs(self.pose.bearing(target)) > SQUARELY:
            outcome = self.take(Face(target, ""))
        if outcome.arrived and (name := target.id if isinstance(target, Thing) else target.name):
            self.report.visited.append(name)
        return outcome

    def _photograph(self) -> Outcome:
        if (frame := self.surroundings.picture()) is None:
            return Outcome(Result.REJECTED, "the camera sends no pictures")
        try:
            self.report.notes.append(Say.PHOTO_SAVED(save_photo(frame)))
        except OSError as error:
            return Outcome(Result.REJECTED, f"the photo can't be saved in {error.filename}: {error.strerror}")
        return ARRIVED
