"""The life of a goal, from sending to its end. No goal is sent after a stop, and none is left running unwatched."""

import time
from collections.abc import Callable
from threading import Event, Thread

from world.robots.robot import CANCELLED, LinkChanged, Notice, Outcome, Result
from world.robots.rosbridge.actions import Goal, MoveBase, Nav2, Request
from world.robots.rosbridge.brakes import REPEAT, Brakes
from world.robots.rosbridge.discovery import Layout
from world.robots.rosbridge.link import POLL, Lane, Link, wait_until
from world.robots.rosbridge.senses import Senses

LINK_DOWN = Outcome(Result.REJECTED, "the link to the robot is down, so nothing was sent")
LINK_LOST = Outcome(Result.UNKNOWN, "the link was lost, and the robot may still be driving")
UNCONFIRMED = Outcome(Result.UNKNOWN, "the robot hasn't confirmed that it stopped, and may still be driving")
IGNORED = Outcome(Result.REJECTED, "the robot didn't take the goal; its navigation may not be active yet")
WENT_SILENT = Outcome(Result.BLOCKED, "the robot's navigation stopped answering, so I stopped the robot")
RAN_ON = Outcome(Result.UNKNOWN, "the robot's navigation stopped answering, and the robot may still be driving")

Trouble = Callable[[], Outcome | None]  # asked as the robot moves, for any reason to stop it


class Driver:
    def __init__(self, link: Link, senses: Senses, layout: Layout, notify: Callable[[Notice], None]) -> None:
        self._link, self._senses, self._notify, self._timing = link, senses, notify, link.timing
        self.actions = (MoveBase if layout.ros == 1 else Nav2)(link, self._cancel_stray)
        self.brakes = Brakes(link, senses, self.actions, layout, notify)
        self.goal: Goal | None = None
        self._stray_at = 0.0

    @property
    def has_goal(self) -> bool:
        return self.goal is not None and not self.goal.over.is_set()

    def prepare(self, layout: Layout, *, sending: bool) -> None:
        self.brakes.layout = layout
        for action in layout.movers:
            self.actions.prepare(action, sending=sending, ours=action == layout.navigation)
        if sending and layout.velocity:
            self._link.advertise(Lane.VELOCITY, layout.velocity, layout.velocity_type)

    def run(self, request: Request, halt: Event, watch: Trouble) -> Outcome:
        goal = self._send(request, halt)
        if isinstance(goal, Outcome):
            return goal
        trouble = None
        try:
            while not (goal.over.wait(REPEAT) or halt.is_set() or trouble):
                if self._link.losses != goal.losses:
                    self.brakes.confirm(goal)  # it can't be confirmed, but then word comes once the robot is at rest
                    return LINK_LOST
                trouble = watch()
        except BaseException:
            halt.set()
            raise
        if halt.is_set() or trouble:
            goal.is_called_off = True
            if not self.brakes.confirm(goal):
                return UNCONFIRMED
            return goal.outcome if goal.outcome.arrived and not trouble else trouble or CANCELLED
        if self._link.losses != goal.losses:
            return LINK_LOST
        if goal.outcome == WENT_SILENT:
            return WENT_SILENT if self.brakes.confirm(goal) else RAN_ON
        if goal.outcome == CANCELLED:
            return Outcome(Result.CANCELLED, "another program cancelled the goal")
        return goal.outcome

    def make_ready(self, halt: Event) -> Outcome | None:
        """Why no motion may begin now, if none may."""
        link, losses = self._link, self._link.losses
        if not link.up:
            return LINK_DOWN
        if self.goal and self.has_goal and not self.brakes.confirm(self.goal):
            return Outcome(Result.UNKNOWN, "the robot hasn't confirmed that its last motion stopped")
        with self.brakes.stopping:
            self.brakes.release()
            clear = self._lanes_are_clear(halt) or self._lanes_are_clear(halt)  # the first may find one to renew
        if halt.is_set():
            return CANCELLED
        return None if clear and link.up and link.losses == losses else LINK_DOWN

    def stop(self) -> bool:
        """Stop means stop, whoever sent the goal."""
        with self.brakes.gate:
            goal = self.goal if self.has_goal else None
            if goal:
                goal.halt.set()
            self._cancel(goal, everyones=True)
        return self.brakes.confirm(goal)

    def stop_own_motion(self) -> bool:
        with self.brakes.gate:
            running = self.has_goal or self.brakes.is_unsettled
        return not running or self.stop()

    def close(self) -> None:
        if not (self.has_goal or self.brakes.is_unsettled):
            self.brakes.guard.disarm()
        self.brakes.guard.release()

    def _send(self, request: Request, halt: Event) -> Goal | Outcome:
        losses = self._link.losses
        if hindrance := self.make_ready(halt):
            return hindrance
        with self.brakes.gate:
            goal = Goal(request, halt, losses)
            self.brakes.arm_guard(goal)  # first, so that if it fails no unsent goal is left waiting for its end
            self.goal = goal
            if halt.is_set() or self._link.losses != losses:  # starting the guard takes a moment
                goal.end(CANCELLED)
            else:
                self.actions.send(goal)
        Thread(target=self._mind, args=(goal,), daemon=True).start()
        return goal

    def _lanes_are_clear(self, halt: Event) -> bool:
        """Prove, just before moving, that a goal and a cancel would both get through at once."""
        link = self._link
        for lane in (Lane.GOALS, Lane.BRAKE):
            if link[lane].is_stuck and link.up and not halt.is_set():
                link.renew(lane)
        if link.ros == 1:
            halt.wait(link.advertised_at + self._timing.advertising - time.monotonic())
        halt.wait(self.brakes.cancelled_at + REPEAT - time.monotonic())
        lanes = [link[Lane.GOALS], link[Lane.BRAKE]]
        for connection in lanes:
            connection.ping()

        def settled() -> bool:
            return not any(connection.overdue(0) for connection in lanes)

        wait_until(lambda: settled() or halt.is_set() or not link.up, self._timing.silence)
        if not settled() and not halt.is_set():
            for connection in lanes:
                connection.is_stuck = bool(connection.overdue(0))
        return settled()

    def _mind(self, goal: Goal) -> None:
        """Runs beside each goal until it is over, whether or not anyone still waits for it."""
        link, timing = self._link, self._timing
        doomed_at, armed_for = None, 0
        while not goal.over.is_set() and not link.closing.is_set():
            now, stale = time.monotonic(), link.losses != goal.losses
            is_halted = goal.halt.is_set() or goal.is_called_off
            if len(goal.uuids) != armed_for:
                armed_for = len(goal.uuids)
                self.brakes.arm_guard(goal)
            if goal.listed and (stale or now - goal.alive_at > timing.silence):  # its result isn't coming
                goal.end(goal.listed)
            elif link.up and not goal.listed and self._is_dead(goal, is_doomed=stale or is_halted):
                self._give_up(goal)
            elif link.up and (stale or is_halted):
                doomed_at = doomed_at or now
                # After a lost link only our own goal is cancelled, unless that has no effect.
                self._cancel(goal, everyones=is_halted or now - max(doomed_at, link.up_since) > timing.confirmation)
                goal.over.wait(REPEAT)
            elif is_halted:
                goal.over.wait(POLL)
            else:
                goal.halt.wait(2 * POLL)
        with self.brakes.gate:
            if goal.over.is_set() and self.goal is goal and not goal.given_up:
                self.brakes.guard.disarm()
        if goal.over.is_set() and link.losses != goal.losses:
            ending = {Result.ARRIVED: "had been reached", Result.CANCELLED: "is now cancelled"}
            how = ending.get(goal.outcome.result, "is no longer running")
            self._notify(LinkChanged(True, f"The goal from before the link was lost {how}."))

    def _is_dead(self, goal: Goal, is_doomed: bool) -> bool:
        """Silence counts only while the link is known to have worked. Motion is no sign of life: a base may coast."""
        link, timing = self._link, self._timing
        quiet = link.proven_at - max(goal.alive_at, link.up_since)
        if not goal.accepted or (is_doomed and link.losses != goal.losses):  # a new connection gets no feedback
            return quiet > timing.acceptance
        return quiet > (timing.stall if goal.request.reports else timing.acceptance if is_doomed else timing.docking)

    def _give_up(self, goal: Goal) -> None:
        has_begun = goal.accepted or self._senses.is_moving  # it may have died before it could say that it had
        self._cancel(goal, everyones=has_begun)  # the planner's death may leave the controller driving
        self._link[Lane.GOALS].is_stuck = self._link.ros == 2  # an older bridge would wait on this goal for ever
        self.actions.forget(goal.request.action)
        goal.given_up = True
        goal.end(WENT_SILENT if has_begun else IGNORED)

    def _cancel_stray(self, goal: Goal) -> None:
        if time.monotonic() - self._stray_at > REPEAT:
            self._stray_at = time.monotonic()
            for frame in self.actions.cancels(goal.request.action, goal, everyones=False):
                self._link[Lane.BRAKE].send_ros_message(frame)

    def _cancel(self, goal: Goal | None, *, everyones: bool) -> None:
        with self.brakes.gate:
            if not goal or goal is self.goal:
                self.brakes.is_unsettled |= everyones and self.has_goal
                self.brakes.apply(goal, everyones=everyones)
