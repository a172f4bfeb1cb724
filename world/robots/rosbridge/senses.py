"""What the robot tells of itself: where it is, whether it moves, its route, battery and dock."""

import math
import time

import numpy as np

from world.geometry import Pose
from world.robots.rosbridge.discovery import Layout
from world.robots.rosbridge.link import Lane, Link, Subscription
from world.robots.rosbridge.messages import Json, finite, frame_of, numbers, read_pose
from world.robots.rosbridge.profiles import Profile
from world.robots.rosbridge.transforms import Matrix, Transforms, flatten, matrix

STILL_SPEED, STILL_TURNING = 0.02, 0.05  # metres and radians a second; odometry is a little noisy at rest


class Senses:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.transforms = Transforms()
        self.map_frame = profile.map_frame or "map"
        self.base_frame = profile.base_frame or "base_footprint"
        self.battery: float | None = None
        self.docked: bool | None = None
        self.path: tuple[tuple[float, float], ...] = ()
        self.still_at = self.moved_at = self.placed_at = -math.inf  # when each was last heard, on our clock
        self._odometry: Matrix | None = None
        self._amcl: tuple[Matrix, Matrix | None] | None = None  # its estimate, and the odometry at that moment

    def listen(self, link: Link, layout: Layout) -> None:
        tf, estimate = "tf2_msgs/TFMessage", "geometry_msgs/PoseWithCovarianceStamped"
        path, battery, dock = "nav_msgs/Path", "sensor_msgs/BatteryState", "irobot_create_msgs/DockStatus"
        link.subscribe(layout.odometry, Subscription("nav_msgs/Odometry", self._hear_odometry, throttle=50))
        link.subscribe(layout.tf, Subscription(tf, self._hear_tf))  # a throttle would drop some publishers altogether
        link.subscribe(layout.tf_static, Subscription(tf, self.transforms.hear, latched=True))
        link.subscribe(layout.amcl, Subscription(estimate, self._hear_amcl, latched=True))
        link.subscribe(layout.plan, Subscription(path, self._hear_plan, Lane.BULK, throttle=1000, latched=True))
        link.subscribe(layout.battery, Subscription(battery, self._hear_battery, throttle=2000, latched=True))
        link.subscribe(layout.dock_status, Subscription(dock, self._hear_dock, latched=True))

    @property
    def source(self) -> str | None:
        """Where the pose on the map comes from: "tf", "amcl", or None while the robot is not localised."""
        if self._profile.pose != "amcl" and self.transforms.between(self.map_frame, self.base_frame) is not None:
            return "tf"
        return "amcl" if self._profile.pose != "tf" and self._amcl else None

    @property
    def pose(self) -> Pose:
        """On the map if the robot is localised, and otherwise by dead reckoning."""
        for transform in (self.into_map(self.base_frame), self._odometry):
            if transform is not None:
                return flatten(transform)
        return Pose()

    @property
    def is_moving(self) -> bool:
        return self.moved_at > self.still_at

    def into_map(self, frame: str, stamp: float | None = None) -> Matrix | None:
        by_tf = self.transforms.between(self.map_frame, frame, stamp)
        if self._profile.pose == "tf" or (by_tf is not None and self._profile.pose is None) or frame == self.map_frame:
            return by_tf
        mounting = self.transforms.between(self.base_frame, frame)
        if self._amcl is None or mounting is None:
            return None
        estimate, then = self._amcl
        if then is not None and self._odometry is not None:  # AMCL speaks only every 20 cm or so
            estimate = estimate @ np.linalg.inv(then) @ self._odometry
        return estimate @ mounting

    def _hear_odometry(self, message: Json) -> None:
        self.base_frame = self._profile.base_frame or message["child_frame_id"].lstrip("/") or self.base_frame
        pose, twist = message["pose"]["pose"], message["twist"]["twist"]
        self._odometry = matrix(pose["position"], pose["orientation"])
        estimate, then = self._amcl or (None, None)
        if estimate is not None and then is None:
            self._amcl = estimate, self._odometry
        speed, turning = math.hypot(*numbers(twist["linear"], "xy")), finite(twist["angular"]["z"])
        if speed < STILL_SPEED and abs(turning) < STILL_TURNING:
            self.still_at = time.monotonic()
        else:
            self.moved_at = time.monotonic()

    def _hear_tf(self, message: Json) -> None:
        self.transforms.hear(message)
        if any(edge["child_frame_id"].lstrip("/") == self.base_frame for edge in message["transforms"]):
            self.placed_at = time.monotonic()

    def _hear_amcl(self, message: Json) -> None:
        pose = message["pose"]["pose"]
        self._amcl = matrix(pose["position"], pose["orientation"]), self._odometry

    def _hear_plan(self, message: Json) -> None:
        if frame_of(message) == self.map_frame:
            poses = message["poses"]
            sparse = [read_pose(stamped["pose"]) for stamped in poses[:: len(poses) // 50 + 1] + poses[-1:]]
            self.path = tuple((pose.x, pose.y) for pose in sparse)

    def _hear_battery(self, message: Json) -> None:
        charge = message["percentage"]  # meant to run from 0 to 1, but a TurtleBot 3 counts to 100 and beyond
        self.battery = None if charge is None else min(max(charge / 100 if charge > 1.5 else charge, 0.0), 1.0)

    def _hear_dock(self, message: Json) -> None:
        self.docked = bool(message["is_docked"])
