"""The life of a goal, from sending to its end. No goal is sent after a stop, and none is left running unwatched."""

import time
from collections.abc import Callable
from threading import Event, RLock, Thread

from world.robots.robot import CANCELLED, LinkChanged, Notice, Outcome, Result
from world.robots.rosbridge.actions import Goal, MoveBase, Nav2, Request
from world.robots.rosbridge.discovery import Layout
from world.robots.rosbridge.guard import Guard
from world.robots.rosbridge.link import POLL, Lane, Link, wait_until
from world.robots.rosbridge.messages import Json, full_type, unstamped, xyz
from world.robots.rosbridge.senses import Senses

REPEAT = 0.1  # seconds between cancels, and between reports of progress
LINK_DOWN = Outcome(Result.REJECTED, "the link to the robot is down, so nothing was sent")
LINK_LOST = Outcome(Result.UNKNOWN, "the link was lost, and the robot may still be driving")
UNCONFIRMED = Outcome(Result.UNKNOWN, "the robot hasn't confirmed that it stopped, and may still be driving")
IGNORED = Outcome(Result.REJECTED, "the robot didn't take the goal; its navigation may not be active yet")
WENT_SILENT = Outcome(Result.UNKNOWN, "the robot's navigation went silent, so the goal was cancelled")


class Driver:
    def __init__(self, link: Link, senses: Senses, layout: Layout, notify: Callable[[Notice], None]) -> None:
        self._link, self._senses, self._layout, self._notify = link, senses, layout, notify
        self._timing = link.timing
        self.actions = (MoveBase if layout.ros == 1 else Nav2)(link, self._cancel_stray)
        self.goal: Goal | None = None
        self._guard = Guard()
        self._gate = RLock()  # a goal leaves wholly before a stop's first cancel, or not at all
        self._stopping = RLock()  # held until a stop is confirmed, since its cancels would hit the next goal too
        self._cancelled_at = self._stray_at = 0.0
        self._unsettled = False  # a goal was stopped, and odometry has yet to show the robot at rest

    @property
    def has_goal(self) -> bool:
        return self.goal is not None and not self.goal.over.is_set()

    def prepare(self, layout: Layout, *, sending: bool) -> None:
        self._layout = layout
        for action in layout.actions:
            self.actions.prepare(action, sending=sending)
        if sending and layout.velocity:
            self._link.advertise(Lane.BRAKE, layout.velocity, layout.velocity_type)

    def run(self, request: Request, halt: Event, on_progress: Callable[[], None]) -> Outcome:
        goal = self._send(request, halt)
        if isinstance(goal, Outcome):
            return goal
        try:
            while not goal.over.wait(REPEAT) and not halt.is_set():
                if self._link.losses != goal.losses:
                    return LINK_LOST
                on_progress()
        except BaseException:
            halt.set()
            raise
        if halt.is_set():
            if not self._confirm_stop(goal):
                return UNCONFIRMED
            return goal.outcome if goal.outcome.arrived else CANCELLED
        if self._link.losses != goal.losses:
            return LINK_LOST
        if goal.outcome == CANCELLED:
            return Outcome(Result.CANCELLED, "another program cancelled the goal")
        return goal.outcome

    def stop(self) -> bool:
        """Stop means stop, whoever sent the goal."""
        with self._gate:
            goal = self.goal if self.has_goal else None
            if goal:
                goal.halt.set()
            self._cancel(goal, everyones=True)
        return self._confirm_stop(goal)

    def stop_own_goal(self) -> bool:
        with self._gate:
            running = self.has_goal or self._unsettled
        return not running or self.stop()

    def close(self) -> None:
        if not self.has_goal:
            self._guard.disarm()
        self._guard.release()

    def _send(self, request: Request, halt: Event) -> Goal | Outcome:
        link, losses = self._link, self._link.losses
        if not link.up:
            return LINK_DOWN
        if self.goal and self.has_goal and not self._confirm_stop(self.goal):
            return Outcome(Result.UNKNOWN, "the robot hasn't confirmed that its last motion stopped")
        with self._stopping:
            clear = self._lanes_are_clear(halt) or self._lanes_are_clear(halt)  # the first may find one to renew
        with self._gate:
            if halt.is_set():
                return CANCELLED
            if not clear or not link.up or link.losses != losses:
                return LINK_DOWN
            goal = Goal(request, halt, losses)
            self._arm_guard(goal)  # first, so that if it fails no unsent goal is left waiting for its end
            self.goal = goal
            if halt.is_set():  # starting the guard takes a moment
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
        if self._layout.ros == 1:
            halt.wait(link.advertised_at + self._timing.advertising - time.monotonic())
        halt.wait(self._cancelled_at + REPEAT - time.monotonic())
        lanes = [link[Lane.GOALS], link[Lane.BRAKE]]
        for connection in lanes:
            connection.ping()

        def settled() -> bool:
            return not any(connection.awaits_replies for connection in lanes)

        wait_until(lambda: settled() or halt.is_set() or not link.up, self._timing.silence)
        if not settled() and not halt.is_set():
            for connection in lanes:
                connection.is_stuck = connection.awaits_replies
        return settled()

    def _mind(self, goal: Goal) -> None:
        """Runs beside each goal until it is over, whether or not anyone still waits for it."""
        link, timing = self._link, self._timing
        doomed_at, armed_for, rounds = None, 0, 0
        while not goal.over.is_set() and not link.closing.is_set():
            now, stale = time.monotonic(), link.losses != goal.losses
            if len(goal.uuids) != armed_for:
                armed_for = len(goal.uuids)
                self._arm_guard(goal)
            # Silence counts only while the link is known to have worked.
            quiet = link.proven_at - max(goal.alive_at, link.up_since, self._senses.moved_at if goal.accepted else 0)
            patience = timing.stall if goal.accepted and not (stale or goal.halt.is_set()) else timing.acceptance
            if goal.listed and (stale or now - goal.alive_at > timing.silence):  # its result isn't coming
                goal.end(goal.listed)
            elif link.up and quiet > patience:
                self._give_up(goal)
            elif link.up and (stale or goal.halt.is_set()):
                doomed_at, rounds = doomed_at or now, rounds + 1
                # After a lost link only our own goal is cancelled, unless that has no effect.
                everyones = goal.halt.is_set() or now - max(doomed_at, link.up_since) > timing.confirmation
                self._cancel(goal, everyones=everyones, spare_lane=rounds % 4 == 0)
                goal.over.wait(REPEAT)
            elif goal.halt.is_set():
                goal.over.wait(POLL)
            else:
                goal.halt.wait(2 * POLL)
        with self._gate:
            if goal.over.is_set() and self.goal is goal:
                self._guard.disarm()
        if goal.over.is_set() and link.losses != goal.losses:
            ending = {Result.ARRIVED: "had been reached", Result.CANCELLED: "is now cancelled"}
            how = ending.get(goal.outcome.result, "is no longer running")
            self._notify(LinkChanged(True, f"The goal from before the link was lost {how}."))

    def _give_up(self, goal: Goal) -> None:
        self._cancel(goal, everyones=False)
        self._link[Lane.GOALS].is_stuck = self._layout.ros == 2  # an older bridge would wait on this goal for ever
        self.actions.active.pop(goal.request.action, None)  # a dead server never takes back its last list
        goal.given_up = True
        goal.end(WENT_SILENT if goal.accepted else IGNORED)

    def _cancel_stray(self, goal: Goal) -> None:
        if time.monotonic() - self._stray_at > REPEAT:
            self._stray_at = time.monotonic()
            for frame in self.actions.cancels(goal.request.action, goal, everyones=False):
                self._link[Lane.BRAKE].send_ros_message(frame)

    def _cancel(self, goal: Goal | None, *, everyones: bool, spare_lane: bool = False) -> None:
        with self._gate:
            if goal and goal is not self.goal:
                return
            own = goal.request.action if goal else self._layout.navigation
            frames = self.actions.cancels(own, goal, everyones=everyones) if own else []
            for action, running in list(self.actions.active.items()):
                if everyones and running and action != own:
                    frames += self.actions.cancels(action, None, everyones=True)
            connection = self._link[Lane.WATCH if spare_lane else Lane.BRAKE]
            for frame in frames:
                if frame["op"] == "call_service":
                    connection.call(frame["service"], frame["args"])
                else:
                    connection.send_ros_message(frame)
            if everyones:
                for frame in self._zero_velocity():
                    self._link[Lane.BRAKE].send_ros_message(frame)
                self._unsettled |= self.has_goal
            self._cancelled_at = time.monotonic()

    def _confirm_stop(self, goal: Goal | None) -> bool:
        """By the goal's end, and then by odometry that says that the robot is still."""
        link, timing = self._link, self._timing
        deadline = time.monotonic() + timing.confirmation
        if goal and not goal.accepted:  # a rejected goal has no result, so only time can tell
            deadline += timing.acceptance
        with self._stopping:
            if goal:
                wait_until(lambda: goal.over.is_set() or not link.up, deadline - time.monotonic())
            if (goal and not goal.over.is_set()) or not link.up:
                return False
            ended, reply = time.monotonic(), link[Lane.BRAKE].ping()

            def at_rest() -> bool:
                idle = not any(list(self.actions.active.values()))
                return reply.came.is_set() and idle and self._senses.still_at > ended and not self._senses.is_moving

            while not wait_until(at_rest, 3 * REPEAT):
                if time.monotonic() > max(deadline, ended + timing.confirmation / 2) or not link.up:
                    return False
                with self._gate:
                    if not self.has_goal:
                        self._cancel(None, everyones=True)
            self._unsettled = False
            return True

    def _zero_velocity(self) -> list[Json]:
        """The only velocity that is ever sent. A TurtleBot 3 on ROS 2 keeps the last one that it heard."""
        twist: Json = {"linear": xyz((0, 0, 0)), "angular": xyz((0, 0, 0))}
        if self._layout.stamped_velocity:
            twist = {"header": unstamped(self._senses.base_frame), "twist": twist}
        return [{"op": "publish", "topic": self._layout.velocity, "msg": twist}] if self._layout.velocity else []

    def _arm_guard(self, goal: Goal) -> None:
        action, layout = goal.request.action, self._layout
        # Everybody's goals are cancelled only once, so that a Wayword started again at once can drive.
        once = self.actions.cancels(action, None, everyones=True)
        frames = self.actions.cancels(action, goal, everyones=False) + self._zero_velocity()
        twist = full_type(layout.velocity_type, layout.ros)
        types = {f"{action}/cancel": "actionlib_msgs/GoalID", layout.velocity: twist}
        topics = {frame["topic"] for frame in frames if frame["op"] == "publish"}
        first = [{"op": "advertise", "topic": topic, "type": types[topic]} for topic in topics]
        self._guard.arm(self._link.url, first + once, frames, self._timing.acceptance)
