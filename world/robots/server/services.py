"""The simulated robot's services, other than those of its actions."""

import json
from typing import TYPE_CHECKING

from world.robots.rosbridge.messages import Json, finite, full_type
from world.robots.server import speed_limit
from world.robots.server.models import Faults

if TYPE_CHECKING:
    from world.robots.server.node import Node


def answer(node: "Node", faults: Faults, service: str, args: Json) -> Json | None:
    """None if there is no such service."""
    folder, _, name = service.rpartition("/")
    if folder == "rosapi" or (folder == "/rosapi" and not faults.namespaced_rosapi):
        return _rosapi(node, faults, name, args)
    if faults.dead or node.short(service) is None:
        return None
    if node.model.ros == 2 and service == node.full("bt_navigator/get_state"):
        return {"current_state": {"id": 3, "label": "active"}}
    if node.model.ros == 2 and service == node.full("controller_server/get_parameters"):
        return speed_limit.parameters(args)
    if node.model.ros == 1 and service == node.full(f"{speed_limit.PLANNER}/set_parameters"):
        return node.navigator.limit.reconfigure(args)
    if node.model.ros == 1 and service == node.full("move_base/local_costmap/set_parameters"):
        for setting in (one for one in args["config"].get("doubles", []) if one["name"] == "footprint_padding"):
            node.navigator.padding = finite(setting["value"])
        return {"config": {"doubles": [{"name": "footprint_padding", "value": node.navigator.padding}]}}
    return None


def _rosapi(node: "Node", faults: Faults, name: str, args: Json) -> Json | None:
    ros = node.model.ros
    listed = {node.full(short): feed for short, feed in node.offered.items() if node.topic(node.full(short))}
    types = {topic: full_type(feed.type, ros) for topic, feed in listed.items() if "/_action/" not in topic}
    match name:
        case "get_ros_version" if ros == 2:
            return {"version": 2, "distro": node.model.distro}
        case "topics":
            return {"topics": list(types), "types": list(types.values())}
        case "topic_type":
            return {"type": types.get(args.get("topic", ""), "")}
        case "publishers":
            return {
                "publishers": ["/simulator"]
                * (args["topic"] in types and node.short(args["topic"]) not in faults.silent)
            }
        case "action_servers":  # on ROS 1 it overlooks move_base, whose costmaps' topics sort among the action's
            return {"action_servers": node.actions if ros == 2 else []}
        case "get_time":
            return {"time": node.publishers.stamp()}
        case "get_param":
            return {"value": json.dumps(node.publishers.vision.parameters().get(args["name"]))}
    return None
