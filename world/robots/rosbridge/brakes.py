"""Bringing the robot to rest, whoever moved it and whatever has failed, and knowing when it is."""

import time
from collections.abc import Callable
from threading import Lock, RLock, Thread

from world.robots.robot import CameToRest, Notice
from world.robots.rosbridge.actions import Actions, Goal
from world.robots.rosbridge.discovery import Layout
from world.robots.rosbridge.guard import Guard
from world.robots.rosbridge.link import Lane, Link, wait_until
from world.robots.rosbridge.messages import Json, full_type, unstamped, xyz
from world.robots.rosbridge.recovery import end_recovery
from world.robots.rosbridge.senses import Senses

REPEAT = 0.1  # seconds between cancels
JAMMED = 0.5  # seconds after which an unanswered cancel is taken to block its connection
INSISTENCE = 30.0  # seconds for which an unconfirmed stop goes on cancelling other programs' goals


class Brakes:
    def __init__(
        self, link: Link, senses: Senses, actions: Actions, layout: Layout, notify: Callable[[Notice], None]
    ) -> None:
        self._link, self._senses, self._actions, self._notify = link, senses, actions, notify
        self.layout, self.guard = layout, Guard()
        self.gate = RLock()  # a goal or a velocity leaves wholly before a stop's first cancel, or not at all
        self.stopping = RLock()  # held until a stop is confirmed, since its cancels would hit the next goal too
        self.cancelled_at = 0.0
        self.is_unsettled = False  # we have moved the robot, and odometry has yet to show it at rest
        self._is_owed_news = False  # a stop went unconfirmed, so the user is told when the robot does come to rest
        self._is_only_lost = False  # a steered move lost the link, and nobody has asked for a stop since
        self._restoring: list[Json] = []  # frames that put back the speed limit
        self._mending = Lock()
        self._unanswering: list[str] = []  # services, the latest to block a connection last

    def send_velocity(self, ahead: float = 0.0, turning: float = 0.0) -> None:
        for frame in self._velocity(ahead, turning):
            self._link[Lane.VELOCITY].send_ros_message(frame)

    def apply(self, goal: Goal | None, *, everyones: bool) -> None:
        """Cancel the goal. With `everyones`, cancel every goal that moves the robot, and send a zero velocity."""
        with self.gate:
            own = goal.request.action if goal else self.layout.navigation
            running = [action for action in self.layout.movers if everyones and self._actions.active.get(action)]
            frames = [
                frame
                for action in dict.fromkeys([*running, *filter(None, [own])])
                for frame in self._actions.cancels(action, goal if action == own else None, everyones=everyones)
            ]
            for frame in sorted(frames, key=self._likelihood_of_blocking):
                self._send_cancel(frame)
            if everyones:
                self.send_velocity()
            self.cancelled_at = time.monotonic()
        is_jammed = self._link[Lane.BRAKE].overdue(JAMMED)
        if (is_jammed or self._is_in_a_recovery()) and self._mending.acquire(blocking=False):
            Thread(target=self._mend, args=(is_jammed,), daemon=True).start()

    def confirm(self, goal: Goal | None, *, is_only_lost: bool = False) -> bool:
        """By the goal's end, and then by odometry that says that the robot is still."""
        with self.stopping:
            self._is_only_lost = is_only_lost
            is_still = self._await_rest(goal)
            was_owed, self._is_owed_news = self._is_owed_news, not is_still
            if is_still:
                self.is_unsettled = False
            elif not was_owed:
                Thread(target=self._watch_for_rest, args=(goal,), daemon=True).start()
            return is_still

    def release(self) -> None:
        """A new motion is about to begin."""
        self._is_owed_news = False

    def owe(self, restoring: list[Json], goal: Goal | None) -> None:
        with self.gate:
            self._restoring = restoring
            if goal and not goal.over.is_set():
                self.arm_guard(goal)

    def arm_guard(self, goal: Goal | None) -> None:
        layout, once, repeated = self.layout, [], []
        if goal:  # everybody's goals are cancelled only once, so that a Wayword started again at once can drive
            once = self._actions.cancels(goal.request.action, None, everyones=True)
            repeated = self._actions.cancels(goal.request.action, goal, everyones=False)
        repeated += self._velocity(0.0, 0.0)
        topics = {frame["topic"] for frame in repeated if frame["op"] == "publish"}
        types = {layout.velocity: full_type(layout.velocity_type, layout.ros)}
        first = [{"op": "advertise", "topic": one, "type": types.get(one, "actionlib_msgs/GoalID")} for one in topics]
        self.guard.arm(self._link.url, first + once + self._restoring, repeated, self._link.timing.acceptance)

    def _send_cancel(self, frame: Json) -> None:
        if frame["op"] == "call_service":
            action = frame["service"].partition("/_action/")[0]
            # A dead server never takes back its last list of goals.
            self._link[Lane.BRAKE].call(frame["service"], frame["args"], failed=lambda: self._actions.forget(action))
        else:  # this can't block, so it may share the lane of the velocities too
            for lane in (Lane.BRAKE, Lane.VELOCITY) if frame["op"] == "publish" else (Lane.BRAKE,):
                self._link[lane].send_ros_message(frame)

    def _likelihood_of_blocking(self, frame: Json) -> int:
        return self._unanswering.index(frame["service"]) if frame.get("service") in self._unanswering else -1

    def _is_in_a_recovery(self) -> bool:
        return self._senses.is_moving and self._actions.has_ignored_a_cancel(self.layout.navigation or "")

    def _mend(self, blocked_by: str | None) -> None:
        """An older bridge serves nothing more on a connection whose call gets no answer."""
        try:
            if blocked_by:
                self._unanswering = [*(one for one in self._unanswering if one != blocked_by), blocked_by]
                self._link.renew(Lane.BRAKE)
            else:
                end_recovery(self._link, self.layout.navigation or "", lambda: not self._is_in_a_recovery())
        finally:
            self._mending.release()

    def _await_rest(self, goal: Goal | None) -> bool:
        link, timing = self._link, self._link.timing
        deadline = time.monotonic() + timing.confirmation
        if goal and not goal.accepted:  # a rejected goal has no result, so only time can tell
            deadline += timing.acceptance
        if goal:
            wait_until(lambda: goal.over.is_set() or not link.up, deadline - time.monotonic())
        if (goal and not goal.over.is_set()) or not link.up:
            return False
        ended, cancels, velocity = time.monotonic(), link[Lane.BRAKE].ping(), link[Lane.VELOCITY].ping()

        def at_rest() -> bool:
            got_through = cancels.came.is_set() or (velocity.came.is_set() and time.monotonic() > ended + JAMMED)
            return got_through and self._has_rested_since(ended)

        while not wait_until(at_rest, REPEAT):
            if time.monotonic() > max(deadline, ended + timing.confirmation / 2) or not link.up:
                return False
            self.apply(None, everyones=True)
        return True

    def _has_rested_since(self, moment: float) -> bool:
        is_idle = not any(list(self._actions.active.values()))
        return is_idle and self._senses.still_at > moment and not self._senses.is_moving

    def _watch_for_rest(self, goal: Goal | None) -> None:
        link, began, losses = self._link, time.monotonic(), self._link.losses
        while not link.closing.wait(REPEAT):
            with self.stopping:
                if not self._is_owed_news:
                    return None
                if goal and not goal.over.is_set():  # whoever minds it is still cancelling it
                    continue
                if link.up and self._has_rested_since(max(began, link.up_since)):
                    self._is_owed_news = self.is_unsettled = False
                    return self._notify(CameToRest("The robot has now come to rest."))
                # A lost link is no stop, so it gives no right to cancel other programs' goals.
                is_only_lost = goal and goal.losses != losses and not (goal.halt.is_set() or goal.is_called_off)
                is_only_lost = is_only_lost or self._is_only_lost
                if self._is_only_lost and any(list(self._actions.active.values())):
                    self.is_unsettled = False  # the robot is theirs now
                if self._is_only_lost and time.monotonic() < link.up_since + link.timing.stall:
                    continue  # a zero velocity would jolt a goal that we have yet to hear of
                if link.up and link.losses == losses and not is_only_lost and time.monotonic() < began + INSISTENCE:
                    self.apply(None, everyones=True)
                elif link.up and self.is_unsettled:
                    self.send_velocity()
        return None

    def _velocity(self, ahead: float, turning: float) -> list[Json]:
        layout, twist = self.layout, {"linear": xyz((ahead, 0, 0)), "angular": xyz((0, 0, turning))}
        message = {"header": unstamped(self._senses.base_frame), "twist": twist} if layout.stamped_velocity else twist
        return [{"op": "publish", "topic": layout.velocity, "msg": message}] if layout.velocity else []
