"""The simulated navigation's speed limit, as move_base's DWA planner and Nav2's controller offer it."""

from world.robots.rosbridge.messages import Json, finite
from world.robots.server.feed import Feed
from world.robots.simulator import SPEED

PLANNER = "move_base/DWAPlannerROS"
TOPICS = {
    1: {f"{PLANNER}/parameter_updates": Feed("dynamic_reconfigure/Config")},
    2: {"speed_limit": Feed("nav2_msgs/SpeedLimit")},
}
DOUBLE = 3  # a ROS 2 parameter's type


class SpeedLimit:
    def __init__(self) -> None:
        self.settings = {"max_vel_x": SPEED, "min_vel_x": 0.0, "max_vel_trans": SPEED, "min_vel_trans": 0.1}

    @property
    def speed(self) -> float:
        return min(self.settings["max_vel_x"], self.settings["max_vel_trans"])

    def hear(self, message: Json) -> None:
        limit = finite(message["speed_limit"]) * (SPEED / 100 if message.get("percentage") else 1)
        self.settings["max_vel_x"] = limit if limit > 0 else SPEED

    def reconfigure(self, args: Json) -> Json:
        asked = {one["name"]: finite(one["value"]) for one in args["config"].get("doubles", [])}
        self.settings |= {name: value for name, value in asked.items() if name in self.settings}
        return {"config": {"doubles": [{"name": name, "value": value} for name, value in self.settings.items()]}}


def parameters(args: Json) -> Json:
    is_known = args["names"] == ["FollowPath.max_vel_x"]
    return {"values": [{"type": DOUBLE, "double_value": SPEED}] * is_known}
