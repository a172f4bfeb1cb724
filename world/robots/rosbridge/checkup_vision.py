"""What `wayword doctor` finds of the robot's camera and detector."""

from collections.abc import Iterator

import numpy as np

from world.robots.rosbridge.finding import Finding, Verdict
from world.robots.rosbridge.robot import RosbridgeRobot


def check_vision(robot: RosbridgeRobot) -> Iterator[Finding]:
    yield from _camera(robot)
    yield from _detector(robot)


def _camera(robot: RosbridgeRobot) -> Iterator[Finding]:
    layout, camera = robot.layout, robot.camera
    fix = "Launch the camera's driver, or set `colour`. A TurtleBot 4's camera is off while it is docked."
    if camera is None or (frame := camera.capture()) is None:
        text = camera.problems.get("colour", "silent") if camera else "no topic"
        yield Finding("camera", Verdict.NOTE, text, fix, in_profile=True)
        return
    rows, columns, _ = frame.colour.shape
    yield Finding("camera", Verdict.OK, f"{layout.colour.topics[-1]}, {columns} by {rows}")
    if frame.depth is None:
        text = f"{camera.problems.get('depth', 'no topic')}, so the camera can't place objects"
        fix = "Turn depth on (on a TurtleBot 4, the RGBD pipeline) or set `depth`. Or use a world file, or places."
        yield Finding("depth", Verdict.NOTE, text, fix, in_profile=True)
    else:
        yield Finding("depth", Verdict.OK, f"{layout.depth.topics[-1]}, {np.isfinite(frame.depth).mean():.0%} known")


def _detector(robot: RosbridgeRobot) -> Iterator[Finding]:
    topic, detector = robot.layout.detections, robot.detector
    if topic is None:
        flat = "vision_msgs/Detection2DArray" in robot.layout.types.values()
        fix = "Optional: publish vision_msgs/Detection3DArray."
        yield Finding("detector", Verdict.NOTE, "only 2D detections, which have no position" if flat else "none", fix)
    elif detector.unplaced is not None:
        text = f"tf doesn't link the detections' frame, {detector.unplaced!r}, to the map"
        yield Finding("detector", Verdict.NOTE, text, "Publish that frame's transform.")
    elif not robot.link.has_heard(topic):
        yield Finding("detector", Verdict.NOTE, f"{topic} is silent", "Check the detector, and its camera.")
    elif any(thing.lookalikes for thing in detector.things):
        text = f"{topic} gives classes as numbers"
        yield Finding("detector", Verdict.NOTE, text, "Name them with `labels`.", in_profile=True)
    else:
        yield Finding("detector", Verdict.OK, f"{topic}, objects seen: {len(detector.things)}")
