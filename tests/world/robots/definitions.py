"""Checks JSON against ROS's message definitions: rosbags', and below the fields of those that it lacks."""

import base64
from functools import cache

from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from world.robots.rosbridge.messages import short_type

HEADER, DURATION = "std_msgs/Header header", "builtin_interfaces/Duration"
STATUS, POSE = "actionlib_msgs/GoalStatus status", "geometry_msgs/PoseStamped"
ERROR = "uint16 error_code; string error_msg"
VISION = {
    "vision_msgs/BoundingBox3D": "geometry_msgs/Pose center; geometry_msgs/Vector3 size",
    "vision_msgs/Detection3DArray": f"{HEADER}; vision_msgs/Detection3D[] detections",
}
DETECTION = f"{HEADER}; vision_msgs/ObjectHypothesisWithPose[] results; vision_msgs/BoundingBox3D bbox"
ROS1 = VISION | {
    "tf2_msgs/TFMessage": "geometry_msgs/TransformStamped[] transforms",
    "move_base_msgs/MoveBaseGoal": f"{POSE} target_pose",
    "move_base_msgs/MoveBaseFeedback": f"{POSE} base_position",
    "move_base_msgs/MoveBaseActionGoal": f"{HEADER}; actionlib_msgs/GoalID goal_id; move_base_msgs/MoveBaseGoal goal",
    "move_base_msgs/MoveBaseActionFeedback": f"{HEADER}; {STATUS}; move_base_msgs/MoveBaseFeedback feedback",
    "move_base_msgs/MoveBaseActionResult": f"{HEADER}; {STATUS}; std_msgs/Empty result",
    "vision_msgs/ObjectHypothesisWithPose": "int64 id; float64 score; geometry_msgs/PoseWithCovariance pose",
    "vision_msgs/Detection3D": f"{DETECTION}; sensor_msgs/PointCloud2 source_cloud",
    "vision_msgs/VisionInfo": f"{HEADER}; string method; string database_location; int32 database_version",
}
ROS2 = VISION | {
    "action_msgs/CancelGoalRequest": "action_msgs/GoalInfo goal_info",
    "action_msgs/CancelGoalResponse": "int8 return_code; action_msgs/GoalInfo[] goals_canceling",
    "nav2_msgs/NavigateToPoseGoal": f"{POSE} pose; string behavior_tree",
    "nav2_msgs/NavigateToPoseResult": ERROR,
    "nav2_msgs/NavigateToPoseFeedback": f"{POSE} current_pose; {DURATION} navigation_time; "
    f"{DURATION} estimated_time_remaining; int16 number_of_recoveries; float32 distance_remaining",
    "nav2_msgs/SpeedLimit": f"{HEADER}; bool percentage; float64 speed_limit",
    "nav2_msgs/SpinGoal": f"float32 target_yaw; {DURATION} time_allowance",
    "nav2_msgs/SpinFeedback": "float32 angular_distance_traveled",
    "irobot_create_msgs/DockFeedback": "bool sees_dock",
    "irobot_create_msgs/DockStatus": f"{HEADER}; bool dock_visible; bool is_docked",
    "vision_msgs/ObjectHypothesis": "string class_id; float64 score",
    "vision_msgs/ObjectHypothesisWithPose": "vision_msgs/ObjectHypothesis hypothesis; "
    "geometry_msgs/PoseWithCovariance pose",
    "vision_msgs/Detection3D": f"{DETECTION}; string id",
}
for move in ("DriveOnHeading", "BackUp"):
    ROS2[f"nav2_msgs/{move}Goal"] = f"geometry_msgs/Point target; float32 speed; {DURATION} time_allowance"
    ROS2[f"nav2_msgs/{move}Feedback"] = "float32 distance_traveled"
for move in ("DriveOnHeading", "BackUp", "Spin"):
    ROS2[f"nav2_msgs/{move}Result"] = f"{DURATION} total_elapsed_time; {ERROR}"
for move in ("Dock", "Undock"):
    ROS2 |= {f"irobot_create_msgs/{move}Goal": "", f"irobot_create_msgs/{move}Result": "bool is_docked"}


@cache
def definitions(ros):
    known = dict(get_typestore(Stores.ROS1_NOETIC if ros == 1 else Stores.ROS2_JAZZY).fielddefs)
    for name, fields in (ROS1 if ros == 1 else ROS2).items():
        known |= get_types_from_msg(fields.replace("; ", "\n") + "\n", name.replace("/", "/msg/")) if fields else {}
        known.setdefault(name.replace("/", "/msg/"), ([], []))
    return known


def check(message, type_name, ros, *, whole):
    """A client may leave fields out; a bridge always sends the `whole` message."""
    fields = dict(definitions(ros)[short_type(type_name).replace("/", "/msg/")][1])
    fields.pop("structure_needs_at_least_one_member", None)
    if ros == 1 and type_name.endswith(("/Time", "/Duration")):
        fields = {"secs": fields["sec"], "nsecs": fields["nanosec"]}
    assert set(message) == set(fields) if whole else set(message) <= set(fields), (type_name, list(message))
    for name, value in message.items():
        _check_value(value, fields[name], ros, whole)


def _check_value(value, field, ros, whole):
    node, detail = field
    if node == Nodetype.NAME:
        check(value, detail, ros, whole=whole)
    elif node == Nodetype.BASE:
        floats = (float, int, type(None)) if whole else (float,)
        allowed = {"bool": (bool,), "string": (str,), "float32": floats, "float64": floats}.get(detail[0], (int,))
        assert type(value) in allowed, (field, value)
    else:
        element, length = detail
        items = base64.b64decode(value, validate=True) if element[1][0] == "uint8" else value
        assert node == Nodetype.SEQUENCE or len(items) == length, field
        for item in items[:40]:
            _check_value(item, element, ros, whole)


def check_traffic(frames, ros):
    """Every frame of a conversation, as (frame, whether the client sent it). Returns the types that it met."""
    types, met = {}, set()
    for frame, by_client in frames:
        op, service = frame["op"], frame.get("service", "")
        if op in ("advertise", "subscribe"):
            types[frame["topic"]] = frame["type"]
            assert ros == 2 or "/msg/" not in frame["type"]
            continue
        if op == "publish":
            message, name = frame["msg"], types[frame["topic"]]
        elif op == "send_action_goal":
            types[frame["id"]] = frame["action_type"]
            message, name = frame["args"], frame["action_type"] + "Goal"
        elif op in ("action_feedback", "action_result"):
            message, name = frame["values"], types[frame["id"]] + op.removeprefix("action_").title()
        elif service.endswith("/cancel_goal"):
            message = frame["args" if by_client else "values"]
            name = "action_msgs/CancelGoal" + ("Request" if by_client else "Response")
        else:
            continue
        if message or not name.endswith("UndockFeedback"):
            check(message, name, ros, whole=not by_client)
        met.add(short_type(name))
    return met
