"""The speed limit of the robot's own navigation: finding it, lowering it for a drive, and putting it back.

move_base's local planner is reconfigured, and Nav2's controller is told on its `speed_limit` topic.
"""

from collections.abc import Callable
from contextlib import suppress
from threading import RLock
from typing import Any

from world.robots.rosbridge.discovery import Layout
from world.robots.rosbridge.link import Lane, Link
from world.robots.rosbridge.messages import MALFORMED, Json, finite, full_type

SPEED_LIMIT = "nav2_msgs/SpeedLimit"
NO_LIMIT = 0.0
CEILINGS = ("max_vel_x", "max_vel_trans", "max_trans_vel", "max_vel_x_backwards")  # of move_base's various planners
FLOORS = ("min_vel_x", "min_vel_trans", "min_trans_vel")  # a planner finds no velocity if these are above those
NAV2_CEILINGS = ("max_vel_x", "vx_max", "desired_linear_vel")  # of DWB, MPPI and Regulated Pure Pursuit


class Governor:
    def __init__(self, link: Link, top: float | None, on_change: Callable[[list[Json]], None]) -> None:
        """`on_change` is given the frames that would put the limit back, before it is touched."""
        self._link, self._on_change, self._lock = link, on_change, RLock()
        self.top = top  # metres a second, with no limit of ours
        self._where: str | None = None
        self._usual: dict[str, float] | None = None  # what is to be put back
        self._limit: float | None = None  # that the robot has confirmed

    @property
    def can_limit(self) -> bool:
        return bool(self._where and self.top)

    def survey(self, layout: Layout, *, sending: bool) -> None:
        self._where = layout.speed_limit or self._where
        if self._where and layout.ros == 2 and sending:
            self._link.advertise(Lane.VELOCITY, self._where, SPEED_LIMIT)
        if self._where and not self.top:
            with suppress(*MALFORMED):
                self.top = self._top_of_move_base() if layout.ros == 1 else self._top_of_nav2(layout.namespace)

    def limit(self, speed: float | None) -> bool:
        """False if the robot may go faster than that."""
        with self._lock:
            if speed is None:
                self.restore()
            elif speed != self._limit:
                self._limit = speed if self.can_limit and self._lower(speed) else None
            return speed is None or speed == self._limit

    def restore(self) -> None:
        """If this doesn't get through, it stays owed."""
        with self._lock:
            self._limit = None
            if self._usual is not None and self._link.up and self._set(self._usual):
                self._usual = None
                self._on_change([])

    def _lower(self, speed: float) -> bool:
        if self._usual is None:  # read afresh, since someone may have tuned it
            if not (usual := self._configure({}) if self._link.ros == 1 else {"speed_limit": NO_LIMIT}):
                return False
            self._usual = usual
            self._on_change(self._frames(usual))
        if self._link.ros == 2:
            return self._set({"speed_limit": speed})
        return self._set(
            {
                name: min(value, speed) if name in CEILINGS else max(min(value, speed / 2), -speed)
                for name, value in self._usual.items()
            }
        )

    def _set(self, settings: dict[str, float]) -> bool:
        if self._link.ros == 1:
            return self._configure(settings) == settings
        lane = self._link[Lane.VELOCITY]  # a goal may block its own
        lane.send_ros_message(self._frames(settings)[-1])
        return lane.ping().came.wait(self._link.timing.silence)

    def _frames(self, settings: dict[str, float]) -> list[Json]:
        if self._link.ros == 1:
            return [{"op": "call_service", "service": self._where, "args": _config(settings)}]
        return [
            {"op": "advertise", "topic": self._where, "type": full_type(SPEED_LIMIT, 2)},
            {"op": "publish", "topic": self._where, "msg": {"percentage": False, **settings}},
        ]

    def _configure(self, settings: dict[str, float]) -> dict[str, float]:
        """The planner's speeds after the change. Empty if it doesn't say."""
        with suppress(*MALFORMED):
            doubles = self._call(Lane.GOALS, self._where or "", _config(settings))["config"]["doubles"]
            return {one["name"]: finite(one["value"]) for one in doubles if one["name"] in CEILINGS + FLOORS}
        return {}

    def _top_of_move_base(self) -> float:
        return min(value for name, value in self._configure({}).items() if name in CEILINGS[:3] and value > 0)

    def _top_of_nav2(self, namespace: str) -> float | None:
        for name in NAV2_CEILINGS:  # one by one, since a name that it lacks spoils the whole answer
            asked = {"names": [f"FollowPath.{name}"]}
            values = self._call(Lane.BULK, f"{namespace}/controller_server/get_parameters", asked)["values"]
            if values and (top := finite(values[0]["double_value"])) > 0:
                return top
        return None

    def _call(self, lane: Lane, service: str, args: Json) -> Any:
        reply = self._link[lane].call(service, args)
        reply.came.wait(self._link.timing.silence)
        return reply.values


def _config(settings: dict[str, float]) -> Json:
    return {"config": {"doubles": [{"name": name, "value": value} for name, value in settings.items()]}}
