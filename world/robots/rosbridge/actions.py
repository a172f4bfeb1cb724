"""Sending, following and cancelling one goal, in the two ways that ROS has: actionlib topics and ROS 2 actions."""

import math
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Thread
from typing import Any

from world.robots.robot import ARRIVED, CANCELLED, Outcome, Result
from world.robots.rosbridge.link import Lane, Link, Subscription, wait_until
from world.robots.rosbridge.messages import Json, plain


@dataclass(frozen=True)
class Request:
    action: str
    type: str
    args: Json
    reports: bool = True  # its server gives feedback several times a second


@dataclass(eq=False)
class Goal:
    request: Request
    halt: Event
    losses: int  # of the link, when it was sent
    id: str = field(default_factory=lambda: f"wayword-{uuid.uuid4().hex}")
    alive_at: float = field(default_factory=time.monotonic)  # when it was sent, or last gave a sign of life
    accepted: bool = False
    remaining: float | None = None
    listed: Outcome | None = None  # how the server's status list says that it ended
    outcome: Outcome = CANCELLED  # valid once `over` is set
    over: Event = field(default_factory=Event)
    is_called_off: bool = False  # for a reason of our own, and not by the user
    given_up: bool = False  # it was taken for gone without the server's saying so
    uuids: set[str] = field(default_factory=set)  # ROS 2 doesn't say which listed goal is ours; these may be

    def stir(self) -> None:
        self.accepted, self.alive_at = True, time.monotonic()

    def end(self, outcome: Outcome) -> None:
        if not self.over.is_set():
            self.outcome = outcome
            self.over.set()


class Actions(ABC):
    """What the two ways share. `on_stray` is called when a goal that was given up turns out to be running."""

    def __init__(self, link: Link, on_stray: Callable[[Goal], None]) -> None:
        self._link, self._on_stray = link, on_stray
        self.active: dict[str, set[str]] = {}  # by action: the goals under way, ours or not

    @abstractmethod
    def prepare(self, action: str, *, sending: bool, ours: bool) -> None:
        """Follow its goals. With `sending`, be ready to cancel them, and if it is `ours`, to send them."""

    @abstractmethod
    def send(self, goal: Goal) -> None: ...

    @abstractmethod
    def cancels(self, action: str, goal: Goal | None, *, everyones: bool) -> list[Json]:
        """The frames that cancel `goal`, and with `everyones` every goal of the action."""

    def has_ignored_a_cancel(self, action: str) -> bool:
        return False

    def forget(self, action: str) -> None:
        self.active.pop(action, None)

    def _stir(self, goal: Goal) -> None:
        goal.stir()
        if goal.given_up:
            self._on_stray(goal)


class MoveBase(Actions):
    RUNNING, PREEMPTING = frozenset({0, 1, 6}), 6
    SLOWEST_CANCEL = 0.3  # seconds; longer than a cycle of its controller

    def __init__(self, link: Link, on_stray: Callable[[Goal], None]) -> None:
        super().__init__(link, on_stray)
        self._goals: dict[str, Goal] = {}
        self._preempting_since: dict[str, float] = {}  # by action

    def prepare(self, action: str, *, sending: bool, ours: bool) -> None:
        statuses = Subscription("actionlib_msgs/GoalStatusArray", partial(self._hear_statuses, action))
        self._link.subscribe(f"{action}/status", statuses)
        if sending and ours:
            results = Subscription("move_base_msgs/MoveBaseActionResult", self._hear_result, latched=True, heard=True)
            self._link.subscribe(f"{action}/result", results)
            self._link.advertise(Lane.GOALS, f"{action}/goal", "move_base_msgs/MoveBaseActionGoal")
        for lane in (Lane.BRAKE, Lane.VELOCITY) if sending else ():
            self._link.advertise(lane, f"{action}/cancel", "actionlib_msgs/GoalID")

    def send(self, goal: Goal) -> None:
        self._goals = {name: old for name, old in self._goals.items() if old.given_up} | {goal.id: goal}
        message = {"goal_id": {"stamp": {"secs": 0, "nsecs": 0}, "id": goal.id}, "goal": goal.request.args}
        self._link[Lane.GOALS].publish(f"{goal.request.action}/goal", message)

    def cancels(self, action: str, goal: Goal | None, *, everyones: bool) -> list[Json]:
        messages = [{"id": goal.id}] if goal else []
        if everyones:
            messages.append({})
        return [{"op": "publish", "topic": f"{action}/cancel", "msg": msg} for msg in messages]

    def has_ignored_a_cancel(self, action: str) -> bool:
        return time.monotonic() - self._preempting_since.get(action, math.inf) > self.SLOWEST_CANCEL

    def _hear_statuses(self, action: str, message: Json) -> None:
        statuses = {status["goal_id"]["id"]: status for status in message["status_list"]}
        self.active[action] = {name for name, status in statuses.items() if status["status"] in self.RUNNING}
        if any(status["status"] == self.PREEMPTING for status in statuses.values()):
            self._preempting_since.setdefault(action, time.monotonic())
        else:
            self._preempting_since.pop(action, None)
        for name, goal in self._goals.items():
            if name in self.active[action]:
                self._stir(goal)
            elif name in statuses:
                goal.end(self._outcome(statuses[name]))

    def _hear_result(self, message: Json) -> None:
        if goal := self._goals.get(message["status"]["goal_id"]["id"]):
            goal.end(self._outcome(message["status"]))

    @staticmethod
    def _outcome(status: Json) -> Outcome:
        said = f"move_base says: {text.rstrip('.')}" if (text := plain(status.get("text") or "")) else ""
        return {
            2: CANCELLED,
            3: ARRIVED,
            4: Outcome(Result.BLOCKED, said or "move_base gave up"),
            5: Outcome(Result.REJECTED, said or "move_base refused the goal"),
            7: CANCELLED,  # recalling: it never began, and stays listed for as long as it is cancelled again
            8: CANCELLED,
        }.get(status["status"], Outcome(Result.UNKNOWN, "move_base lost track of the goal"))


NAV2_ERRORS = {  # from the actions of nav2_msgs, since Jazzy
    (102, 202, 702, 712, 722): "the robot lost track of where it is",
    (104, 106): "the robot found no safe way to move",
    (105,): "the robot is stuck",
    (107, 207, 701, 711, 721): "it took too long",
    (203,): "the robot is off its map",
    (204,): "the goal is off the map",
    (205,): "the robot stands too near an obstacle",
    (206,): "the goal is occupied",
    (208,): "there is no path to the goal",
    (703, 714, 723): "something is in the way",
}


class Nav2(Actions):
    RUNNING, ABORTED = frozenset({1, 2, 3}), 6
    _goal: Goal | None = None  # the latest that we sent

    def prepare(self, action: str, *, sending: bool, ours: bool) -> None:
        hear = partial(self._hear_statuses, action)
        statuses = Subscription("action_msgs/GoalStatusArray", hear, latched=True, heard=True)
        self._link.subscribe(f"{action}/_action/status", statuses)

    def send(self, goal: Goal) -> None:
        self._goal, request = goal, goal.request
        frame = {"op": "send_action_goal", "id": goal.id, "action": request.action, "action_type": request.type}
        self._link[Lane.GOALS].send_ros_action_goal(
            frame | {"args": request.args, "feedback": True},
            lambda result: self._hear_result(goal, result["status"].value, result["values"]),
            partial(self._hear_feedback, goal),
            lambda failure: goal.end(Outcome(Result.REJECTED, f"the bridge says: {plain(failure['values'])}")),
        )

    def cancels(self, action: str, goal: Goal | None, *, everyones: bool) -> list[Json]:
        """A cancel by the bridge's id works only after acceptance, and may not outlive the goal's connection."""
        service = {"op": "call_service", "service": f"{action}/_action/cancel_goal"}
        by_id = [{"op": "cancel_action_goal", "id": goal.id, "action": action}] if goal else []
        if everyones or goal is None or not goal.uuids:
            return [service | {"args": {}}, *by_id]
        return [service | {"args": {"goal_info": {"goal_id": {"uuid": name}}}} for name in list(goal.uuids)] + by_id

    def _hear_feedback(self, goal: Goal, feedback: Any) -> None:
        self._stir(goal)
        goal.remaining = feedback.get("distance_remaining")

    def _hear_result(self, goal: Goal, status: int, values: Json) -> None:
        """Only the list of goals tells a replaced goal from a failed one, and the result may have overtaken it."""

        def end() -> None:
            wait_until(lambda: status != self.ABORTED or goal.listed or len(goal.uuids) > 1, self._link.timing.silence)
            goal.end(self._outcome(goal, status, values))

        Thread(target=end, daemon=True).start()

    def _hear_statuses(self, action: str, message: Json) -> None:
        statuses = {str(entry["goal_info"]["goal_id"]["uuid"]): entry["status"] for entry in message["status_list"]}
        before = self.active.get(action, set())
        self.active[action] = running = {name for name, status in statuses.items() if status in self.RUNNING}
        goal = self._goal
        if goal is None or goal.request.action != action or goal.over.is_set():
            return
        if not goal.uuids or goal.losses == self._link.losses:  # what began while we were away is somebody else's
            goal.uuids |= running - before
        if goal.uuids & running:
            goal.listed = None
            goal.stir()
        elif goal.uuids and not goal.listed:
            goal.stir()
            goal.listed = self._outcome(goal, max(statuses.get(name, 0) for name in goal.uuids), {})

    @staticmethod
    def _outcome(goal: Goal, status: int, values: Json) -> Outcome:
        if status == 4:
            missed_dock = goal.request.type.endswith("/Dock") and values.get("is_docked") is False
            return Outcome(Result.BLOCKED, "the robot didn't reach its dock") if missed_dock else ARRIVED
        if status == 5:
            return CANCELLED
        if status != Nav2.ABORTED:
            return Outcome(Result.UNKNOWN, "the robot lost track of the goal")
        cause = next((text for codes, text in NAV2_ERRORS.items() if values.get("error_code") in codes), None)
        if len(goal.uuids) > 1 and not cause:  # Nav2 reports a replaced goal as aborted
            return Outcome(Result.CANCELLED, "another program gave the robot a new goal")
        return Outcome(Result.BLOCKED, cause or plain(values.get("error_msg") or "") or "the robot gave up")
