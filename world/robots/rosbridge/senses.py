"""What the robot tells of itself: where it is, whether it moves, what is near it, its route, battery and dock."""

import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from world.geometry import Pose, distance, wrap
from world.maps import FREE, FloorMap
from world.robots.rosbridge.discovery import Layout
from world.robots.rosbridge.link import Lane, Link, Subscription, Timing
from world.robots.rosbridge.messages import Json, finite, frame_of, numbers, read_pose
from world.robots.rosbridge.profiles import Profile
from world.robots.rosbridge.scans import Scan, read_scan
from world.robots.rosbridge.transforms import Matrix, Transforms, flatten, matrix

STILL_SPEED, STILL_TURNING = 0.015, 0.05  # metres and radians a second; odometry is a little noisy at rest
AMCL_OVERDUE = 1.5  # metres driven with no new estimate, when it gives one every 0.25 or less
NOMINAL_VOLTS, EMPTY_VOLTS, FULL_VOLTS = 11.1, 11.0, 12.3  # of a TurtleBot 3, whose motors cut out at the second
NEVER_TOLD = "it has not been given its initial pose"
FELL_SILENT = "its localisation has fallen silent"
IN_A_WALL = "the pose is inside a wall"
MISFIT = "what its lidar sees doesn't fit the map at the pose"


class Senses:
    def __init__(self, profile: Profile, timing: Timing, saved_map: Callable[[], FloorMap | None]) -> None:
        """`saved_map` is the one that the robot is localised on. One that is still being made has no walls to be in."""
        self._profile, self._timing, self._saved_map = profile, timing, saved_map
        self.transforms = Transforms(timing.stale)
        self.map_frame = profile.map_frame or "map"
        self.base_frame = profile.base_frame or "base_footprint"
        self.battery: float | None = None
        self.docked: bool | None = None
        self.sees_dock = False
        self.dock: Pose | None = None  # where the robot stood when it was last docked
        self.path: tuple[tuple[float, float], ...] = ()
        self.velocity = 0.0, 0.0  # ahead and turning
        self.still_at = self.moved_at = self.placed_at = self._scanned_at = -math.inf  # when heard, on our clock
        self._odometry: Matrix | None = None
        self._amcl: tuple[Matrix, Matrix | None] | None = None  # its estimate, and the odometry at that moment
        self._last_fix: Matrix | None = None  # takes odometry into the map, as tf last had it
        self._scan: Scan | None = None
        self._judged: tuple[Scan | None, Pose, str] = None, Pose(math.inf), ""  # what `lost` last found

    def listen(self, link: Link, layout: Layout) -> None:
        tf, estimate = "tf2_msgs/TFMessage", "geometry_msgs/PoseWithCovarianceStamped"
        battery, dock = "sensor_msgs/BatteryState", "irobot_create_msgs/DockStatus"
        plan = Subscription("nav_msgs/Path", self._hear_plan, Lane.BULK, throttle=1000, latched=True, heard=True)
        link.subscribe(layout.odometry, Subscription("nav_msgs/Odometry", self._hear_odometry, throttle=30))
        link.subscribe(layout.tf, Subscription(tf, self._hear_tf))  # a throttle would drop some publishers altogether
        link.subscribe(layout.tf_static, Subscription(tf, partial(self.transforms.hear, static=True), latched=True))
        link.subscribe(layout.amcl, Subscription(estimate, self._hear_amcl, latched=True))
        link.subscribe(layout.scan, Subscription("sensor_msgs/LaserScan", self._hear_scan, throttle=150))
        link.subscribe(layout.plan, plan)
        link.subscribe(layout.battery, Subscription(battery, self._hear_battery, throttle=2000, latched=True))
        link.subscribe(layout.dock_status, Subscription(dock, self._hear_dock, latched=True))

    @property
    def source(self) -> str | None:
        """Where a pose on the map is coming from: "tf", "amcl", or None."""
        if self._profile.pose != "amcl" and self.transforms.between(self.map_frame, self.base_frame) is not None:
            return "tf"
        return "amcl" if self._by_amcl() is not None else None

    @property
    def lost(self) -> str:
        """Why `pose` can't be taken for the robot's place on the map. Empty if it can."""
        if not self.source:
            return FELL_SILENT if self._last_fix is not None or self._amcl else NEVER_TOLD
        if self.is_moving:  # the scan and the pose are then of different moments
            return ""
        scan, pose, (judged_scan, judged_pose, verdict) = self.scan, self.pose, self._judged
        if scan is not judged_scan or distance(pose, judged_pose) + abs(wrap(pose.yaw - judged_pose.yaw)) > 0.02:
            self._judged = scan, pose, (verdict := self.against(pose))
        return verdict

    @property
    def pose(self) -> Pose:
        """On the map if the robot is localised, and otherwise by dead reckoning from where it last was."""
        if (placed := self._into_map(self.base_frame)) is not None:
            return flatten(placed)
        fix, odometry = self._last_fix, self._odometry
        return self.dead_reckoned if fix is None or odometry is None else flatten(fix @ odometry)

    @property
    def dead_reckoned(self) -> Pose:
        return Pose() if self._odometry is None else flatten(self._odometry)

    @property
    def odometry_at(self) -> float:
        return max(self.still_at, self.moved_at)

    @property
    def is_moving(self) -> bool:
        return self.moved_at > self.still_at

    @property
    def scan(self) -> Scan | None:
        return self._scan if time.monotonic() - self._scanned_at < self._timing.stale else None

    def against(self, pose: Pose) -> str:
        """Why the robot can't be standing there. Empty if it may be."""
        floor, scan = self._saved_map(), self.scan
        if floor and floor.contains(pose) and floor.at(pose[:2]) != FREE:
            return IN_A_WALL
        return MISFIT if floor and scan and scan.contradicts(pose, floor) else ""

    def into_map(self, frame: str, stamp: float | None = None) -> Matrix | None:
        """None while the robot is lost, so that nothing that it sees is put in the wrong place."""
        return None if frame != self.map_frame and self.source and self.lost else self._into_map(frame, stamp)

    def _into_map(self, frame: str, stamp: float | None = None) -> Matrix | None:
        by_tf = self.transforms.between(self.map_frame, frame, stamp)
        if (by_tf is not None and self._profile.pose != "amcl") or frame == self.map_frame:
            return by_tf
        estimate, mounting = self._by_amcl(), self.transforms.between(self.base_frame, frame)
        return None if estimate is None or mounting is None else estimate @ mounting

    def _by_amcl(self) -> Matrix | None:
        """Its estimate, carried forward by odometry. Not where tf has spoken and then ceased, since AMCL does both."""
        is_allowed = self._profile.pose == "amcl" or (self._profile.pose is None and self._last_fix is None)
        (estimate, then), now = self._amcl or (None, None), self._odometry
        if not is_allowed or estimate is None or then is None or now is None:
            return None
        is_fresh = time.monotonic() - self.odometry_at < self._timing.stale
        return (
            estimate @ np.linalg.inv(then) @ now
            if is_fresh and distance(flatten(then), flatten(now)) < AMCL_OVERDUE
            else None
        )

    def _hear_odometry(self, message: Json) -> None:
        self.base_frame = self._profile.base_frame or message["child_frame_id"].lstrip("/") or self.base_frame
        pose, twist = message["pose"]["pose"], message["twist"]["twist"]
        self._odometry = matrix(pose["position"], pose["orientation"])
        estimate, then = self._amcl or (None, None)
        if estimate is not None and then is None:
            self._amcl = estimate, self._odometry
        if (fix := self.transforms.between(self.map_frame, frame_of(message))) is not None:
            self._last_fix = fix
        speed, turning = math.hypot(*numbers(twist["linear"], "xy")), finite(twist["angular"]["z"])
        self.velocity = finite(twist["linear"]["x"]), turning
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

    def _hear_scan(self, message: Json) -> None:
        if (mounting := self.transforms.between(self.base_frame, frame_of(message))) is not None:
            self._scan, self._scanned_at = read_scan(message, mounting), time.monotonic()

    def _hear_plan(self, message: Json) -> None:
        if frame_of(message) == self.map_frame:
            poses = message["poses"]
            sparse = [read_pose(stamped["pose"]) for stamped in poses[:: len(poses) // 50 + 1] + poses[-1:]]
            self.path = tuple((pose.x, pose.y) for pose in sparse)

    def _hear_battery(self, message: Json) -> None:
        """The charge should run from 0 to 1. A TurtleBot 3 counts to 100 on ROS 2, and sends scaled volts on ROS 1."""
        charge, volts = message["percentage"], message.get("voltage")
        if charge and volts and math.isclose(charge, volts / NOMINAL_VOLTS, abs_tol=0.002):
            charge = (volts - EMPTY_VOLTS) / (FULL_VOLTS - EMPTY_VOLTS)
        self.battery = None if charge is None else min(max(charge / 100 if charge > 1.5 else charge, 0.0), 1.0)

    def _hear_dock(self, message: Json) -> None:
        self.docked, self.sees_dock = bool(message["is_docked"]), bool(message.get("dock_visible"))
        if self.docked and self.source and not self.is_moving:
            self.dock = self.pose
