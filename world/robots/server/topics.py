"""The messages that the simulated robot publishes."""

import math
import time

import numpy as np

from world.geometry import Pose
from world.maps import FloorMap, into_frame
from world.robots.rosbridge.messages import Json, write_pose, xyz
from world.robots.server import lidar
from world.robots.server.feed import Feed
from world.robots.server.models import Faults, Model
from world.robots.server.navigator import Navigator
from world.robots.server.slam import GrowingMap
from world.robots.server.vision import Vision
from world.robots.simulator import TURN_RATE, Simulator

CLOCK_OFFSET = -3600.0  # seconds; a robot's clock is seldom the laptop's


class Publishers:
    def __init__(self, robot: Simulator, model: Model, faults: Faults, navigator: Navigator) -> None:
        self._robot, self._model, self._faults, self._navigator = robot, model, faults, navigator
        self.vision = Vision(robot, model, faults, self.header)
        self._open_floor = _open_floor([robot.status.pose[:2], *((thing.x, thing.y) for thing in robot.things)])
        self._growing = GrowingMap(robot.floor_map or self._open_floor) if math.isfinite(faults.mapping) else None

    def topics(self) -> dict[str, Feed]:
        """By name, without the namespace."""
        model = self._model
        twist = "geometry_msgs/TwistStamped" if model.distro == "jazzy" else "geometry_msgs/Twist"
        topics = {
            "odom": Feed("nav_msgs/Odometry", self._odometry, 0.04),
            "tf": Feed("tf2_msgs/TFMessage", self._tf, 0.04),
            "tf_static": Feed("tf2_msgs/TFMessage", self._tf_static),
            "amcl_pose": Feed("geometry_msgs/PoseWithCovarianceStamped", self._amcl, 0.5),
            "initialpose": Feed("geometry_msgs/PoseWithCovarianceStamped"),
            "scan": Feed("sensor_msgs/LaserScan", self._scan, 0.2),
            "map": Feed("nav_msgs/OccupancyGrid", self.grid, self._faults.mapping),
            "plan" if model.ros == 2 else "move_base/NavfnROS/plan": Feed("nav_msgs/Path", self._plan, 0.5),
            model.velocity: Feed(twist),
        }
        if mask := self._faults.keep_out:
            topics["keepout_filter_mask"] = Feed("nav_msgs/OccupancyGrid", lambda: self.grid(mask))
        if model.battery_scale:
            topics["battery_state"] = Feed("sensor_msgs/BatteryState", self._battery, 1.0)
        if model.has_dock:
            topics["dock_status"] = Feed("irobot_create_msgs/DockStatus", self._dock_status, 0.04)
        return topics | self.vision.topics()

    def stamp(self) -> Json:
        seconds, nanoseconds = divmod(int((time.time() + CLOCK_OFFSET) * 1e9), 10**9)
        if self._model.ros == 1:
            return {"secs": seconds, "nsecs": nanoseconds}
        return {"sec": seconds, "nanosec": nanoseconds}

    def header(self, frame: str = "") -> Json:
        return ({"seq": 0} if self._model.ros == 1 else {}) | {"stamp": self.stamp(), "frame_id": frame}

    def stamped_pose(self, pose: Pose) -> Json:
        return {"header": self.header("map"), "pose": write_pose(pose)}

    def grid(self, floor: FloorMap | None = None) -> Json:
        if self._growing and not floor:
            floor = self._growing.seen_from(self._robot.status.pose)
        floor = floor or self._robot.floor_map or self._open_floor
        height, width = floor.cells.shape
        info: Json = {"resolution": float(np.float32(floor.resolution)), "width": width, "height": height}
        info = {"map_load_time": self.stamp(), **info, "origin": write_pose(floor.given_origin)}
        return {"header": self.header("map"), "info": info, "data": floor.cells.ravel().tolist()}

    def _covaried(self, pose: Pose) -> Json:
        return {"pose": write_pose(pose), "covariance": [None if self._faults.nulls else 0.0] * 36}

    def _dead_reckoned(self) -> Pose:
        pose, origin = self._robot.status.pose, self._faults.odometry_origin
        x, y = into_frame(pose[:2], origin).tolist()
        return Pose(x, y, pose.yaw - origin.yaw)

    def _odometry(self) -> Json:
        ahead, turning = self._navigator.wheels.velocity
        if self._navigator.is_moving and not (ahead or turning):
            ahead, turning = (ahead, 0.0) if (ahead := self._robot.ahead) else (0.0, TURN_RATE)
        twist = {"twist": {"linear": xyz((ahead, 0, 0)), "angular": xyz((0, 0, turning))}, "covariance": [0.0] * 36}
        pose = self._covaried(self._dead_reckoned())
        return {"header": self.header("odom"), "child_frame_id": self._model.base_frame, "pose": pose, "twist": twist}

    def _edge(self, parent: str, child: str, pose: Json) -> Json:
        transform = {"translation": pose["position"], "rotation": pose["orientation"]}
        return {"header": self.header(parent), "child_frame_id": child, "transform": transform}

    def _tf(self) -> Json:
        edges = [self._edge("odom", self._model.base_frame, write_pose(self._dead_reckoned()))]
        if not self._faults.unlocalised:
            edges.append(self._edge("map", "odom", write_pose(self._faults.misplaced or self._faults.odometry_origin)))
        return {"transforms": edges}

    def _tf_static(self) -> Json:
        mounts = [(self._model.base_frame, "base_scan", write_pose(Pose())), *self.vision.mounts()]
        return {"transforms": [self._edge(*edge) for edge in mounts]}

    def _scan(self) -> Json:
        bearings = np.radians(np.arange(self._model.scan_width) - self._model.scan_width // 2)
        found = [None if math.isinf(one) else round(one, 3) for one in lidar.ranges(self._robot, bearings).tolist()]
        angles = {"angle_min": float(bearings[0]), "angle_max": float(bearings[-1]), "angle_increment": math.radians(1)}
        limits = {"time_increment": 0.0, "scan_time": 0.2, "range_min": 0.12, "range_max": lidar.REACH}
        return {"header": self.header("base_scan"), **angles, **limits, "ranges": found, "intensities": []}

    def _amcl(self) -> Json | None:
        if self._faults.unlocalised:
            return None
        return {"header": self.header("map"), "pose": self._covaried(self._robot.status.pose)}

    def _plan(self) -> Json | None:
        status = self._robot.status
        poses = [self.stamped_pose(Pose(x, y)) for x, y in (status.pose[:2], *status.path)]
        return {"header": self.header("map"), "poses": poses} if status.path else None

    def _battery(self) -> Json:
        charge = (self._robot.status.battery or 0) * (self._model.battery_scale or 1)
        unknown = dict.fromkeys(("voltage", "temperature", "current", "charge", "capacity", "design_capacity"))
        codes = {f"power_supply_{name}": 0 for name in ("status", "health", "technology")}
        blanks = {"cell_voltage": [], "cell_temperature": [], "location": "", "serial_number": "", "present": True}
        if self._model.ros == 1:  # a TurtleBot 3's firmware
            unknown["voltage"] = volts = 11.0 + 1.3 * charge
            charge = volts / 11.1
        percentage = None if self._faults.nulls else charge
        return {"header": self.header(), "percentage": percentage} | unknown | codes | blanks

    def _dock_status(self) -> Json:
        return {
            "header": self.header(),
            "dock_visible": self._navigator.sees_dock,
            "is_docked": bool(self._robot.status.docked),
        }


def _open_floor(points: list[tuple[float, float]]) -> FloorMap:
    """Every navigating robot has a map, even in a world without walls."""
    low, high = np.floor(np.min(points, axis=0)) - 5, np.ceil(np.max(points, axis=0)) + 5
    resolution = max(0.1, float(np.max(high - low)) / 500)
    columns, rows = np.ceil((high - low) / resolution).astype(int)
    return FloorMap(np.zeros((rows, columns), np.int8), resolution, Pose(*low.tolist()))
