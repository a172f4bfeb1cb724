"""The pieces of ROS messages that both versions share, as rosbridge spells them in JSON."""

import math
from collections.abc import Sequence
from typing import Any

from world.geometry import Pose

Json = dict[str, Any]

# What reading a message raises if it is not of the expected shape, or holds a null (rosbridge's NaN).
MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def full_type(short: str, ros: int) -> str:
    """ROS 1 accepts only `pkg/Name`; ROS 2 spells it `pkg/msg/Name`."""
    return short if ros == 1 else short.replace("/", "/msg/")


def short_type(name: str) -> str:
    return name.replace("/msg/", "/").replace("/action/", "/")


def finite(value: Any) -> float:
    if not math.isfinite(number := float(value)):
        raise ValueError(f"not finite: {number}")
    return number


def numbers(fields: Json, names: str) -> list[float]:
    return [finite(fields[name]) for name in names]


def xyz(values: Sequence[float]) -> Json:
    return dict(zip("xyzw", map(float, values), strict=False))


def write_pose(pose: Pose) -> Json:
    orientation = xyz((0, 0, math.sin(pose.yaw / 2), math.cos(pose.yaw / 2)))
    return {"position": xyz((pose.x, pose.y, 0)), "orientation": orientation}


def read_pose(message: Json) -> Pose:
    x, y, z, w = numbers(message["orientation"], "xyzw")
    east, north = numbers(message["position"], "xy")
    return Pose(east, north, math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)))


def unstamped(frame: str) -> Json:
    """A header that the bridge stamps with the robot's own clock. The laptop's may be hours off."""
    return {"frame_id": frame}


def stamp_of(message: Json) -> float:
    stamp = message["header"]["stamp"]
    return float(stamp["sec"] + stamp["nanosec"] / 1e9 if "sec" in stamp else stamp["secs"] + stamp["nsecs"] / 1e9)


def frame_of(message: Json) -> str:
    return str(message["header"]["frame_id"]).lstrip("/")


def plain(text: object) -> str:
    """Words from the robot, made fit for one line of a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in str(text)[:200]).split())
