"""The simulated robot as ROS sees it: its topics, services and actions, in the dialect of its model."""

import base64
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from threading import Event

from world.geometry import Pose
from world.robots.robot import Advance, Dock, Drive, Localise, Motion, Result, Rotate, Status
from world.robots.rosbridge.messages import Json, finite, frame_of, read_pose, short_type
from world.robots.server import services, speed_limit
from world.robots.server.feed import Feed
from world.robots.server.models import Faults, Model
from world.robots.server.navigator import Job, Navigator, new_id
from world.robots.server.topics import Publishers
from world.robots.simulator import Simulator

ACTION_TYPES = {
    "navigate_to_pose": "nav2_msgs/NavigateToPose",
    "follow_waypoints": "nav2_msgs/FollowWaypoints",
    "spin": "nav2_msgs/Spin",
    "drive_on_heading": "nav2_msgs/DriveOnHeading",
    "backup": "nav2_msgs/BackUp",
    "dock": "irobot_create_msgs/Dock",
    "undock": "irobot_create_msgs/Undock",
}
BLOCKED_CODES = {"navigate_to_pose": 208, "spin": 703, "drive_on_heading": 723, "backup": 714}
WHEELED = (("linear", "x"), ("angular", "z"))
NO_TIME = {"sec": 0, "nanosec": 0}
ALL_GOALS = base64.b64encode(bytes(16)).decode()


class Node:
    def __init__(self, robot: Simulator, model: Model, faults: Faults, broadcast: Callable[[str, Json], None]) -> None:
        self.robot, self.model, self._faults, self._broadcast = robot, model, faults, broadcast
        self.navigator = Navigator(robot, model, faults, self._announce)
        self.publishers = Publishers(robot, model, faults, self.navigator)
        self.offered = self.publishers.topics() | speed_limit.TOPICS[model.ros]
        if model.ros == 1:
            self._all_actions = ["move_base"]
            self.offered |= {
                "move_base/goal": Feed("move_base_msgs/MoveBaseActionGoal"),
                "move_base/cancel": Feed("actionlib_msgs/GoalID"),
                "move_base/feedback": Feed("move_base_msgs/MoveBaseActionFeedback"),
                "move_base/result": Feed("move_base_msgs/MoveBaseActionResult"),
                "move_base/status": Feed("actionlib_msgs/GoalStatusArray", self._actionlib_statuses, 0.2),
            }
        else:
            self._all_actions = [action for action in ACTION_TYPES if model.has_dock or "dock" not in action]
            for action in self._all_actions:
                statuses = Feed("action_msgs/GoalStatusArray", partial(self._statuses, action))
                self.offered[f"{action}/_action/status"] = statuses

    def full(self, name: str) -> str:
        return name if name.startswith("/") else f"{self.model.namespace}/{name}"

    def short(self, name: str) -> str | None:
        """None if it is outside our namespace, or not offered."""
        name = name if name.startswith("/") else f"/{name}"
        short = name if name in self.offered else name.removeprefix(self.full(""))
        outside = short == name and name not in self.offered
        return None if outside or {short, short.partition("/")[0]} & self._faults.missing else short

    def topic(self, name: str, type_name: str | None = None) -> Feed | None:
        """None if there is no such topic, or it has another type."""
        topic = self.offered.get(self.short(name) or "")
        spelled = type_name if self.model.ros == 1 else short_type(type_name or "")
        topic = replace(topic, make=None) if topic and self.short(name) in self._faults.silent else topic
        return topic if topic and (not type_name or spelled == topic.type) else None

    def ordering(self, topic: str) -> AbstractContextManager[object]:
        """Held while publishing, so that a list of goals can't overtake a newer one."""
        return self.navigator.lock if topic.endswith("/status") else nullcontext()

    @property
    def actions(self) -> list[str]:
        return [self.full(action) for action in self._all_actions if self.short(self.full(action))]

    def answer(self, service: str, args: Json) -> Json | None:
        """None if the call fails."""
        action = service.removesuffix("/_action/cancel_goal")
        if self.model.ros == 1 or action not in self.actions or self._faults.dead:
            return services.answer(self, self._faults, service, args)
        goal_id = args.get("goal_info", {}).get("goal_id", {}).get("uuid", ALL_GOALS)
        jobs = self.cancel(action, "" if goal_id == ALL_GOALS else goal_id)
        return {"return_code": 0, "goals_canceling": [self._goal_info(job) for job in jobs]}

    def hear(self, name: str, message: Json) -> None:
        match self.short(name):
            case "move_base/goal":
                goal = Drive(self._on_map(message["goal"]["target_pose"]))
                goal_id = message.get("goal_id", {}).get("id") or new_id()
                self.navigator.submit(Job("move_base", goal_id, goal, self._actionlib_feedback))
            case "move_base/cancel":
                self.navigator.cancel("move_base", message.get("id", ""), pending_too=True)
            case "speed_limit":
                self.navigator.limit.hear(message)
            case "initialpose" if not self.navigator.is_moving:
                self.robot.perform(Localise(self._on_map(message | message["pose"])), Event(), lambda status: None)
                self._faults.unlocalised, self._faults.misplaced = False, None
            case self.model.velocity if not any(job.is_driving for job in self.navigator.jobs):
                twist = message.get("twist", message)
                self.navigator.wheels.command(*(finite(twist.get(part, {}).get(axis, 0)) for part, axis in WHEELED))

    def start_action(self, request: Json, send_feedback: Callable[[Json], None]) -> Job | None:
        """None if there is no such server."""
        action = self.short(request["action"]) or ""
        if short_type(request["action_type"]) not in ACTION_TYPES.values():
            raise ValueError(f"Unable to import {request['action_type']}")
        if self.model.ros == 1 or action not in self._all_actions:
            return None
        if short_type(request["action_type"]) != ACTION_TYPES[action]:
            return None
        goal_id, motion = new_id(), self._motion(action, request.get("args", {}))
        job = Job(action, goal_id, motion, lambda job, status: send_feedback(self._feedback(job, status)))
        job.speed = abs(finite(request.get("args", {}).get("speed", 0))) or None
        self.navigator.submit(job)
        return job

    def cancel(self, action: str, goal_id: str) -> list[Job]:
        return self.navigator.cancel(self.short(action) or "", goal_id, pending_too=False)

    def result(self, job: Job) -> Json:
        if isinstance(job.motion, Dock):
            return {"values": {"is_docked": bool(self.robot.status.docked)}, "status": self._code(job)}
        if isinstance(job.motion, list):
            return {"values": {"missed_waypoints": []}, "status": self._code(job)}
        blocked = job.outcome is not None and job.outcome.result is Result.BLOCKED
        values: Json = {"error_code": BLOCKED_CODES[job.action] if blocked else 0, "error_msg": ""}
        elapsed = {} if isinstance(job.motion, Drive) else {"total_elapsed_time": NO_TIME}
        return {"values": values | elapsed, "status": self._code(job)}

    def _on_map(self, stamped: Json) -> Pose:
        if frame_of(stamped) != "map" or (self.model.ros == 2 and "seq" in stamped["header"]):
            raise ValueError("the header must name the frame `map`, and on ROS 2 has no seq")
        position, orientation = dict.fromkeys("xyz", 0), dict.fromkeys("xyzw", 0)
        pose = stamped["pose"]
        return read_pose(
            {"position": position | pose["position"], "orientation": orientation | pose.get("orientation", {})}
        )

    def _motion(self, action: str, args: Json) -> Motion | list[Pose]:
        match action:
            case "follow_waypoints":
                return [*map(self._on_map, args["poses"])]
            case "navigate_to_pose":
                return Drive(self._on_map(args["pose"]))
            case "spin":
                return Rotate(finite(args["target_yaw"]))
            case "drive_on_heading":
                return Advance(finite(args["target"]["x"]))
            case "backup":
                return Advance(-abs(finite(args["target"]["x"])))
        return Dock(onto=action == "dock")

    def _feedback(self, job: Job, status: Status) -> Json:
        match job.motion:
            case Drive():
                times = {"navigation_time": NO_TIME, "estimated_time_remaining": NO_TIME, "number_of_recoveries": 0}
                remaining = None if self._faults.nulls else status.remaining or 0.0
                pose = self.publishers.stamped_pose(status.pose)
                return {"current_pose": pose, "distance_remaining": remaining} | times
            case Advance(metres):
                return {"distance_traveled": abs(metres) - (status.remaining or 0.0)}
            case Rotate():
                return {"angular_distance_traveled": 0.0}
        return {"sees_dock": True} if job.action == "dock" else {}

    def _code(self, job: Job) -> int:
        result = job.outcome.result if job.outcome else None
        if self.model.ros == 1:
            running = 6 if job.halt.is_set() else 1
            by_acceptance = {None: running, Result.CANCELLED: 2} if job.accepted else {None: 0, Result.CANCELLED: 8}
            return (by_acceptance | {Result.ARRIVED: 3, Result.BLOCKED: 4, Result.REJECTED: 5})[result]
        return {None: 2, Result.ARRIVED: 4, Result.CANCELLED: 6 if job.replaced else 5}.get(result, 6)

    def _goal_info(self, job: Job) -> Json:
        return {"goal_id": {"uuid": job.id}, "stamp": self.publishers.stamp()}

    def _statuses(self, action: str) -> Json | None:
        jobs = [job for job in self.navigator.listed(action) if job.accepted]
        listed = [{"goal_info": self._goal_info(job), "status": self._code(job)} for job in jobs]
        return {"status_list": listed} if listed and not self._faults.dead else None

    def _actionlib_status(self, job: Job) -> Json:
        goal_id = {"stamp": self.publishers.stamp(), "id": job.id}
        return {"goal_id": goal_id, "status": self._code(job), "text": job.outcome.reason if job.outcome else ""}

    def _actionlib_statuses(self) -> Json | None:
        statuses = [self._actionlib_status(job) for job in self.navigator.listed("move_base")]
        for name in self.navigator.recalling:
            statuses.append({"goal_id": {"stamp": self.publishers.stamp(), "id": name}, "status": 7, "text": ""})
        return None if self._faults.dead else {"header": self.publishers.header(), "status_list": statuses}

    def _actionlib(self, topic: str, job: Job, body: Json) -> None:
        message = {"header": self.publishers.header(), "status": self._actionlib_status(job), topic: body}
        self._broadcast(self.full(f"move_base/{topic}"), message)

    def _actionlib_feedback(self, job: Job, status: Status) -> None:
        self._actionlib("feedback", job, {"base_position": self.publishers.stamped_pose(status.pose)})

    def _announce(self, job: Job) -> None:
        if self.model.ros == 1:
            if job.outcome:
                self._actionlib("result", job, {})
            if statuses := self._actionlib_statuses():
                self._broadcast(self.full("move_base/status"), statuses)
        elif statuses := self._statuses(job.action):
            self._broadcast(self.full(f"{job.action}/_action/status"), statuses)
