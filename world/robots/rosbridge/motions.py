"""Which of the robot's own actions carry out a motion. All of them check for collisions."""

import math

from world.geometry import Pose
from world.robots.robot import Advance, Dock, Drive, Rotate
from world.robots.rosbridge.actions import Request
from world.robots.rosbridge.messages import Json, unstamped, write_pose, xyz

SLOWEST_TURN = 0.2  # radians a second, for the time that a spin is allowed
WIDEST_TURN = math.radians(120)  # in one pose goal of a longer turn, so that the robot goes round the right way
WIDEST_CHORD = math.radians(22.5)  # which strays from its arc by 2% of the radius


def behaviour_for(motion: Drive | Advance | Rotate | Dock, behaviours: dict[str, str], speed: float) -> Request | None:
    """A Nav2 behaviour or Create 3 action, if the robot has one that fits."""
    match motion:
        case Rotate(radians) if "spin" in behaviours:
            args = {"target_yaw": float(radians), "time_allowance": _allowance(radians / SLOWEST_TURN)}
            return Request(behaviours["spin"], "nav2_msgs/action/Spin", args)
        case Advance(metres) if (name := "drive_on_heading" if metres > 0 else "backup") in behaviours:
            args = {
                "target": xyz((abs(metres), 0, 0)),
                "speed": speed,
                "time_allowance": _allowance(2 * metres / speed),
            }
            return Request(behaviours[name], f"nav2_msgs/action/{'DriveOnHeading' if metres > 0 else 'BackUp'}", args)
        case Dock(onto) if (name := "dock" if onto else "undock") in behaviours:
            return Request(behaviours[name], f"irobot_create_msgs/action/{name.title()}", {}, reports=False)
    return None


def poses_for(motion: Drive | Advance | Rotate, start: Pose) -> list[Pose]:
    """The same motion as goals for the navigator."""
    match motion:
        case Drive(goal):
            return [goal]
        case Advance(metres):
            return [start.advanced(metres)]
        case Rotate(radians):
            parts = math.ceil(abs(radians) / WIDEST_TURN)
            return [start.turned(radians * (n + 1) / parts) for n in range(parts)]


def chords_of(arc: Advance) -> list[Advance | Rotate]:
    """For a robot that can only turn on the spot and go straight."""
    _, corner, *others = arc.track(Pose(), WIDEST_CHORD)
    side, bend = Advance(math.hypot(corner.x, corner.y)), corner.yaw
    moves: list[Advance | Rotate] = [Rotate(bend / 2), side]
    for _ in others:
        moves += [Rotate(bend), side]
    return [*moves, Rotate(bend / 2)]


def navigation_to(pose: Pose, frame: str, action: str, ros: int) -> Request:
    target = {"header": unstamped(frame), "pose": write_pose(pose)}
    if ros == 1:
        return Request(action, "move_base_msgs/MoveBaseAction", {"target_pose": target})
    return Request(action, "nav2_msgs/action/NavigateToPose", {"pose": target})


def _allowance(seconds: float) -> Json:
    return {"sec": 10 + math.ceil(abs(seconds)), "nanosec": 0}
