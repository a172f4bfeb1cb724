"""What `wayword doctor` finds: each thing that Wayword needs of a robot, and the fix if it is missing."""

import base64
import time
import uuid
from collections.abc import Iterator
from threading import Event

import numpy as np

from world.robots.rosbridge.checkup_vision import check_vision
from world.robots.rosbridge.finding import Finding, Verdict
from world.robots.rosbridge.link import Lane, wait_until
from world.robots.rosbridge.messages import plain
from world.robots.rosbridge.robot import RosbridgeRobot

SLOW_LINK = 0.25  # seconds there and back
LOW_BATTERY = 0.15
UNSEEN = (
    "If it is running, the bridge can't see it: start rosbridge with the robot's ROS_DOMAIN_ID and RMW_IMPLEMENTATION, "
    "and, if the robot uses a discovery server, with ROS_DISCOVERY_SERVER and ROS_SUPER_CLIENT=True."
)
LAUNCH_NAVIGATION = {
    1: "roslaunch turtlebot3_navigation turtlebot3_navigation.launch map_file:=MAP.yaml (TurtleBot 3), or "
    "roslaunch turtlebot_navigation amcl_demo.launch map_file:=MAP.yaml (TurtleBot 2)",
    2: "ros2 launch turtlebot3_navigation2 navigation2.launch.py map:=MAP.yaml (TurtleBot 3), or "
    "localization.launch.py and then nav2.launch.py of turtlebot4_navigation (TurtleBot 4)",
}


def check_up(robot: RosbridgeRobot) -> Iterator[Finding]:
    """It listens and asks. What it sends besides names no real goal or action, so it can't move or stop anything."""
    for check in (
        _link,
        _actions,
        _navigation,
        _moves,
        _speed,
        _odometry,
        _pose,
        _map,
        _lidar,
        _velocity,
        check_vision,
        _power,
    ):
        yield from check(robot)


def _link(robot: RosbridgeRobot) -> Iterator[Finding]:
    layout, began = robot.layout, time.monotonic()
    answered = robot.link[Lane.BRAKE].ping().came.wait(robot.link.timing.silence)
    seconds = time.monotonic() - began
    text = f"{robot.profile.url} answers in {1000 * seconds:.0f} ms"
    if not answered:
        yield Finding("link", Verdict.FAIL, "the bridge has stopped answering", "Restart rosbridge.")
    elif seconds > SLOW_LINK:
        yield Finding("link", Verdict.NOTE, text, "A stop takes as long to arrive. Move nearer to the access point.")
    else:
        yield Finding("link", Verdict.OK, text)
    namespace = f", namespace {layout.namespace}" if layout.namespace else ""
    yield Finding("ros", Verdict.OK, f"ROS {layout.ros} {layout.distro}".strip() + namespace)


def _actions(robot: RosbridgeRobot) -> Iterator[Finding]:
    """A bridge that knows of actions refuses a nonsensical one at once. An older one says nothing."""
    if robot.layout.ros == 2:
        refused, nonsense = Event(), {"action": "/wayword/no_such_action", "action_type": "wayword/action/None"}
        frame = {"op": "send_action_goal", "id": "wayword-doctor", **nonsense, "args": {}}
        robot.link[Lane.GOALS].send_ros_action_goal(frame, *[lambda _: refused.set()] * 3)
        if not refused.wait(robot.link.timing.silence):
            fix = "Install rosbridge 2.0 or later. Foxy and Galactic ship 1.3, so there build it from source."
            yield Finding("actions", Verdict.FAIL, "this bridge is too old to send goals", fix)


def _navigation(robot: RosbridgeRobot) -> Iterator[Finding]:
    layout, link = robot.layout, robot.link
    name, action = "move_base" if layout.ros == 1 else "Nav2", layout.navigation
    fix = f"Start it on the robot: {LAUNCH_NAVIGATION[layout.ros]}. If it runs under another name, set `navigation`."
    if layout.ros == 2 and not layout.odometry:
        fix = f"{fix} {UNSEEN}"
    if action not in layout.servers:
        where = f" at {action}" if action else ""
        yield Finding("navigation", Verdict.FAIL, f"no {name} action server{where}", fix, in_profile=True)
    elif layout.ros == 1 and not wait_until(lambda: link.has_heard(f"{action}/status"), link.timing.silence):
        yield Finding("navigation", Verdict.FAIL, f"{action} is listed, but sends no status", fix, in_profile=True)
    elif layout.ros == 2 and (state := _lifecycle_state(robot)) not in (None, "active"):
        fix = "Nav2 rejects goals until it is active. It usually waits for an initial pose; otherwise relaunch it."
        yield Finding("navigation", Verdict.FAIL, f"Nav2 is {state}", fix)
    elif layout.ros == 2 and state is None and not _is_served(robot):
        text = f"{action} has a client, such as RViz, but no server"
        yield Finding("navigation", Verdict.FAIL, text, fix, in_profile=True)
    else:
        yield Finding("navigation", Verdict.OK, f"{name} at {action}")


def _is_served(robot: RosbridgeRobot) -> bool:
    """Only a server answers when asked to cancel a goal that never was."""
    nobodys = {"goal_info": {"goal_id": {"uuid": base64.b64encode(uuid.uuid4().bytes).decode()}}}
    reply = robot.link[Lane.BRAKE].call(f"{robot.layout.navigation}/_action/cancel_goal", nobodys)
    return reply.came.wait(robot.link.timing.silence) and reply.values is not None


def _lifecycle_state(robot: RosbridgeRobot) -> str | None:
    reply = robot.link[Lane.GOALS].call(f"{robot.layout.namespace}/bt_navigator/get_state")
    reply.came.wait(robot.link.timing.silence)
    return plain(reply.values["current_state"]["label"]) if reply.values else None


def _moves(robot: RosbridgeRobot) -> Iterator[Finding]:
    lacking = [name for name in ("spin", "drive_on_heading", "backup") if name not in robot.layout.behaviours]
    if robot.layout.ros == 1 and robot.profile.steer and robot.layout.velocity:
        yield Finding("moves", Verdict.OK, "turns and straight moves go by velocity, under odometry")
    elif robot.layout.ros == 1:
        text = "turns and straight moves go as move_base goals, which may take a way round, and skip small ones"
        yield Finding("moves", Verdict.NOTE, text, "Set `velocity`, and leave `steer` on.", in_profile=True)
    elif lacking:
        text = f"no {', '.join(lacking)}: those go as navigation goals, which are only good to about 0.25 m"
        yield Finding("moves", Verdict.NOTE, text, "Start Nav2's behavior_server with these plugins.")
    else:
        yield Finding("moves", Verdict.OK, "spin, drive_on_heading and backup")


def _speed(robot: RosbridgeRobot) -> Iterator[Finding]:
    where, top = robot.layout.speed_limit, robot.governor.top
    if where and top:
        yield Finding("speed", Verdict.OK, f"up to {top:g} m/s, limited through {where}")
    elif robot.layout.navigation:
        problem, key = ("its top speed is unknown", "top_speed") if where else ("no speed limit", "speed_limit")
        text = f"{problem}, so an order to drive slowly to somewhere is refused"
        yield Finding("speed", Verdict.NOTE, text, f"Set `{key}`.", in_profile=True)


def _odometry(robot: RosbridgeRobot) -> Iterator[Finding]:
    topic = robot.layout.odometry
    if robot.link.has_heard(topic):
        yield Finding("odometry", Verdict.OK, f"{topic}, {'moving' if robot.senses.is_moving else 'at rest'}")
    else:
        text = f"{f'{topic} is silent' if topic else 'no topic'}, so a stop can't be confirmed"
        fix = "Start the robot's base (its bringup), or set `odometry`."
        fix += f" {UNSEEN}" if robot.layout.ros == 2 else ""
        yield Finding("odometry", Verdict.FAIL, text, fix, in_profile=True)


def _pose(robot: RosbridgeRobot) -> Iterator[Finding]:
    senses = robot.senses
    (x, y, yaw), source, lost = senses.pose, senses.source, senses.lost
    text = plain(f"nothing links {senses.base_frame} to {senses.map_frame}")
    if source:
        text = f"x {x:.2f}, y {y:.2f}, heading {np.degrees(yaw):.0f}°, from {source}" + (lost and f", but {lost}")
    if not lost:
        yield Finding("pose", Verdict.OK, text)
    elif robot.layout.initial_pose and robot.layout.amcl:
        fix = (
            'Tell it where it is. In the chat, click the spot on the map, or say "you are at 1.5, -2 facing north", '
            'or "you are at the office" for a known place. RViz\'s 2D Pose Estimate works too.'
        )
        yield Finding("pose", Verdict.FAIL, text, fix)
    else:
        fix = "Start AMCL or SLAM. If the frames have other names, set `map_frame` and `base_frame`."
        yield Finding("pose", Verdict.FAIL, text, fix, in_profile=True)


def _map(robot: RosbridgeRobot) -> Iterator[Finding]:
    floor, topic = robot.floor_map, robot.layout.map
    if floor is None:
        text = f"{f'nothing usable on {topic}' if topic else 'no topic'}, so goals can't be checked against walls"
        yield Finding("map", Verdict.NOTE, text, "Start map_server or SLAM, or set `map`.", in_profile=True)
        return
    height, width = np.array(floor.cells.shape) * floor.resolution
    text = f"{topic}, {width:.1f} by {height:.1f} m, known as {robot.site}"
    if robot.senses.source and not floor.contains(robot.senses.pose):
        yield Finding("map", Verdict.NOTE, f"{text}; the robot is not on it", "Check the map and the initial pose.")
    else:
        yield Finding("map", Verdict.OK, text)


def _lidar(robot: RosbridgeRobot) -> Iterator[Finding]:
    topic = robot.layout.scan
    if wait_until(lambda: not topic or robot.senses.scan, robot.link.timing.silence) and topic:
        yield Finding("lidar", Verdict.OK, topic)
    else:
        problem = f"{topic} is silent, or tf doesn't link it to the base" if topic else "no topic"
        text = f"{problem}, so straight moves are checked against the map alone"
        yield Finding("lidar", Verdict.NOTE, text, "Start the lidar's driver, or set `scan`.", in_profile=True)


def _velocity(robot: RosbridgeRobot) -> Iterator[Finding]:
    layout = robot.layout
    ours = layout.velocity_type.removeprefix("geometry_msgs/")
    if layout.velocity is None:
        text = "no topic, so a stop only cancels the goal"
        yield Finding("velocity", Verdict.NOTE, text, "Set `velocity`.", in_profile=True)
    elif (theirs := layout.types.get(layout.velocity, "nothing")) != layout.velocity_type:
        text = f"{layout.velocity} carries {theirs}, so our {ours} would be dropped without a word"
        fix = "Correct or remove `velocity` and `stamped_velocity`."
        yield Finding("velocity", Verdict.NOTE, text, fix, in_profile=True)
    else:
        yield Finding("velocity", Verdict.OK, f"{ours} on {layout.velocity}")


def _power(robot: RosbridgeRobot) -> Iterator[Finding]:
    senses, layout = robot.senses, robot.layout
    wait_until(lambda: not layout.battery or robot.link.has_heard(layout.battery), robot.link.timing.silence)
    if senses.battery is not None:
        verdict, fix = (Verdict.NOTE, "Charge it.") if senses.battery < LOW_BATTERY else (Verdict.OK, "")
        yield Finding("battery", verdict, f"{senses.battery:.0%}", fix)
    if senses.docked:
        yield Finding("dock", Verdict.NOTE, "the robot is on its dock", 'Say "undock" before anything else.')
    elif "dock" in layout.behaviours:
        yield Finding("dock", Verdict.OK, "dock and undock")
