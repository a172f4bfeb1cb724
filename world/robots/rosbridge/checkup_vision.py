"""What `wayword doctor` finds of the robot's camera and detector."""

from collections.abc import Iterator

import numpy as np

from world.perception.frame import Frame
from world.robots.rosbridge.finding import Finding, Verdict
from world.robots.rosbridge.robot import RosbridgeRobot

TURN_ON_OAK_DEPTH = (
    "On the robot, set i_pipeline_type to RGBD in turtlebot4_bringup's config/oakd_pro.yaml (oakd_lite.yaml on a "
    "Lite), and i_nn_type to spatial for its own detector. Then: sudo systemctl restart turtlebot4."
)
WITHOUT_DEPTH = "Objects are still recognised without it."


def check_vision(robot: RosbridgeRobot) -> Iterator[Finding]:
    frame = robot.camera.capture() if robot.camera else None
    yield _colour(robot, frame)
    if frame or (_has_an_oak(robot) and not robot.layout.depth.topics):  # which shows even on the dock
        yield _depth(robot, frame)
    yield _detector(robot)


def _has_an_oak(robot: RosbridgeRobot) -> bool:
    return any("/oakd/" in topic for topic in robot.layout.colour.topics)


def _colour(robot: RosbridgeRobot, frame: Frame | None) -> Finding:
    camera = robot.camera
    if camera and frame:
        rows, columns, _ = frame.colour.shape
        return Finding("camera", Verdict.OK, f"{camera.topics['colour']}, {columns} by {rows}")
    text = camera.problems.get("colour", "silent") if camera else "no topic"
    fix = "Launch the camera's driver, or set `colour`. A TurtleBot 4's camera is off while it is docked."
    return Finding("camera", Verdict.NOTE, text, fix, in_profile=True)


def _depth(robot: RosbridgeRobot, frame: Frame | None) -> Finding:
    def lacking(why: str, fix: str, *, in_profile: bool = False) -> Finding:
        return Finding("depth", Verdict.NOTE, f"{why}, so objects are placed only roughly", fix, in_profile)

    topics, problems = (robot.camera.topics, robot.camera.problems) if robot.camera else ({}, {})
    if frame and frame.depth is not None:
        return Finding("depth", Verdict.OK, f"{topics['depth']}, {np.isfinite(frame.depth).mean():.0%} known")
    if robot.profile.depth == "":
        return lacking("turned off in the profile", "Remove `depth` to use it.", in_profile=True)
    if topics.get("depth"):
        return lacking(problems["depth"], "Depth arrives, but needs camera_info, tf and a pose on the map.")
    why = problems["depth"] if robot.layout.depth.topics else "no topic"
    if _has_an_oak(robot) and not robot.layout.depth.topics:
        return lacking("a stock TurtleBot 4 has no depth", f"{TURN_ON_OAK_DEPTH} {WITHOUT_DEPTH}")
    turn_on = TURN_ON_OAK_DEPTH if _has_an_oak(robot) else "Launch a depth camera's driver, if there is one."
    return lacking(why, f"{turn_on} If depth is on another topic, set `depth`. {WITHOUT_DEPTH}", in_profile=True)


def _detector(robot: RosbridgeRobot) -> Finding:
    topic, detector = robot.layout.detections, robot.detector
    if topic is None:
        flat = "vision_msgs/Detection2DArray" in robot.layout.types.values()
        fix = "Optional: publish vision_msgs/Detection3DArray."
        return Finding("detector", Verdict.NOTE, "only 2D detections, which have no position" if flat else "none", fix)
    if detector.unplaced is not None:
        text = f"tf doesn't link the detections' frame, {detector.unplaced!r}, to the map"
        return Finding("detector", Verdict.NOTE, text, "Publish that frame's transform.")
    if not robot.link.has_heard(topic):
        return Finding("detector", Verdict.NOTE, f"{topic} is silent", "Check the detector, and its camera.")
    if detector.implausible and not detector.things:
        text = f"{topic} gives no plausible position, so its detections are ignored"
        fix = "Positions must be in metres, within 20 m of the robot. depthai-ros gives none where it has no depth."
        return Finding("detector", Verdict.NOTE, text, fix)
    if any(thing.lookalikes for thing in detector.things):
        text = f"{topic} gives classes as numbers"
        return Finding("detector", Verdict.NOTE, text, "Name them with `labels`.", in_profile=True)
    return Finding("detector", Verdict.OK, f"{topic}, objects seen: {len(detector.things)}")
