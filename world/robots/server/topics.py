"""The messages that the simulated robot publishes."""

import base64
import math
import struct
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from world.geometry import Pose, distance
from world.maps import FloorMap, into_frame
from world.perception import rendering
from world.perception.frame import Frame
from world.robots.rosbridge.discovery import SIMULATED
from world.robots.rosbridge.messages import Json, write_pose, xyz
from world.robots.server.models import Faults, Model
from world.robots.simulator import SPEED, Simulator

CLOCK_OFFSET = -3600.0  # seconds; a robot's clock is seldom the laptop's
OPTICAL_FRAME = "camera_optical_frame"
DETECTOR_RANGE, MOST_DETECTIONS = 10.0, 200
LABELS_PARAMETER = "/detector/labels"
DEPTH_A, DEPTH_B = 10100.0, -1009.0  # compressedDepth's defaults for 32FC1


@dataclass(frozen=True)
class Feed:
    type: str
    make: Callable[[], Json | None] | None = None  # None for one that is published as things happen, or only read
    period: float = math.inf  # seconds; a subscriber also gets a message at once


class Publishers:
    def __init__(self, robot: Simulator, model: Model, faults: Faults, is_moving: Callable[[], bool]) -> None:
        self._robot, self._model, self._faults, self._is_moving = robot, model, faults, is_moving
        self.labels = sorted({thing.kind or "" for thing in robot.things})
        self._shot: Frame | None = None
        self._open_floor = _open_floor([robot.status.pose[:2], *((thing.x, thing.y) for thing in robot.things)])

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
            "map": Feed("nav_msgs/OccupancyGrid", self.grid),
            "plan" if model.ros == 2 else "move_base/NavfnROS/plan": Feed("nav_msgs/Path", self._plan, 0.5),
            model.velocity: Feed(twist),
            model.colour: Feed("sensor_msgs/Image", self._colour, 0.3),
            f"{model.colour}/compressed": Feed("sensor_msgs/CompressedImage", self._compressed_colour, 0.3),
            "detections": Feed("vision_msgs/Detection3DArray", self._detections, 0.3),
            SIMULATED: Feed("std_msgs/Empty"),
        }
        for image in filter(None, (model.colour, model.depth)):
            topics[f"{image.rpartition('/')[0]}/camera_info"] = Feed("sensor_msgs/CameraInfo", self._calibration, 0.3)
        if model.depth:
            topics[model.depth] = Feed("sensor_msgs/Image", self._depth, 0.3)
            topics[f"{model.depth}/compressedDepth"] = Feed("sensor_msgs/CompressedImage", self._compressed_depth, 0.3)
        if model.ros == 1:
            topics["vision_info"] = Feed("vision_msgs/VisionInfo", self._vision_info)
        if model.battery_scale:
            topics["battery_state"] = Feed("sensor_msgs/BatteryState", self._battery, 1.0)
        if model.has_dock:
            topics["dock_status"] = Feed("irobot_create_msgs/DockStatus", self._dock_status, 0.04)
        return topics

    def stamp(self) -> Json:
        seconds, nanoseconds = divmod(int((time.time() + CLOCK_OFFSET) * 1e9), 10**9)
        if self._model.ros == 1:
            return {"secs": seconds, "nsecs": nanoseconds}
        return {"sec": seconds, "nanosec": nanoseconds}

    def header(self, frame: str = "") -> Json:
        return ({"seq": 0} if self._model.ros == 1 else {}) | {"stamp": self.stamp(), "frame_id": frame}

    def stamped_pose(self, pose: Pose) -> Json:
        return {"header": self.header("map"), "pose": write_pose(pose)}

    def grid(self) -> Json:
        floor = self._robot.floor_map or self._open_floor
        height, width = floor.cells.shape
        info: Json = {"resolution": float(np.float32(floor.resolution)), "width": width, "height": height}
        info = {"map_load_time": self.stamp(), **info, "origin": write_pose(floor.origin)}
        return {"header": self.header("map"), "info": info, "data": floor.cells.ravel().tolist()}

    def _covaried(self, pose: Pose) -> Json:
        return {"pose": write_pose(pose), "covariance": [None if self._faults.nulls else 0.0] * 36}

    def _dead_reckoned(self) -> Pose:
        pose, origin = self._robot.status.pose, self._faults.odometry_origin
        x, y = into_frame(pose[:2], origin).tolist()
        return Pose(x, y, pose.yaw - origin.yaw)

    def _odometry(self) -> Json:
        speed = SPEED if self._is_moving() else 0
        twist = {"twist": {"linear": xyz((speed, 0, 0)), "angular": xyz((0, 0, 0))}, "covariance": [0.0] * 36}
        pose = self._covaried(self._dead_reckoned())
        return {"header": self.header("odom"), "child_frame_id": self._model.base_frame, "pose": pose, "twist": twist}

    def _edge(self, parent: str, child: str, pose: Json) -> Json:
        transform = {"translation": pose["position"], "rotation": pose["orientation"]}
        return {"header": self.header(parent), "child_frame_id": child, "transform": transform}

    def _tf(self) -> Json:
        edges = [self._edge("odom", self._model.base_frame, write_pose(self._dead_reckoned()))]
        if not self._faults.unlocalised:
            edges.append(self._edge("map", "odom", write_pose(self._faults.odometry_origin)))
        return {"transforms": edges}

    def _tf_static(self) -> Json:
        tilt = rendering.PITCH / 2
        mount = {"position": xyz((0, 0, rendering.HEIGHT)), "orientation": xyz((0, math.sin(tilt), 0, math.cos(tilt)))}
        optical = {"position": xyz((0, 0, 0)), "orientation": xyz((-0.5, 0.5, -0.5, 0.5))}
        edges = [(self._model.base_frame, "camera_link", mount), ("camera_link", OPTICAL_FRAME, optical)]
        return {"transforms": [self._edge(*edge) for edge in edges]}

    def _amcl(self) -> Json | None:
        if self._faults.unlocalised:
            return None
        return {"header": self.header("map"), "pose": self._covaried(self._robot.status.pose)}

    def _plan(self) -> Json | None:
        poses = [self.stamped_pose(Pose(x, y)) for x, y in self._robot.status.path]
        return {"header": self.header("map"), "poses": poses} if poses else None

    def _battery(self) -> Json:
        charge = (self._robot.status.battery or 0) * (self._model.battery_scale or 1)
        unknown = dict.fromkeys(("voltage", "temperature", "current", "charge", "capacity", "design_capacity"))
        codes = {f"power_supply_{name}": 0 for name in ("status", "health", "technology")}
        blanks = {"cell_voltage": [], "cell_temperature": [], "location": "", "serial_number": "", "present": True}
        percentage = None if self._faults.nulls else charge
        return {"header": self.header(), "percentage": percentage} | unknown | codes | blanks

    def _dock_status(self) -> Json:
        return {"header": self.header(), "dock_visible": False, "is_docked": bool(self._robot.status.docked)}

    @cached_property
    def _camera(self) -> rendering.SimulatedCamera:
        return rendering.SimulatedCamera(self._robot.things, lambda: self._robot.status.pose, self._robot.floor_map)

    def _frame(self) -> Frame:
        if self._shot is None or self._shot.pose != self._robot.status.pose:
            self._shot = self._camera.capture()
        return self._shot

    def _image(self, encoding: str, pixels: np.ndarray) -> Json:
        layout = {"height": len(pixels), "width": pixels.shape[1], "step": pixels[0].nbytes, "is_bigendian": 0}
        return {"header": self.header(OPTICAL_FRAME), "encoding": encoding, "data": _text(pixels.tobytes())} | layout

    def _compressed(self, form: str, suffix: str, pixels: np.ndarray, prefix: bytes = b"") -> Json:
        import cv2

        data = prefix + cv2.imencode(suffix, pixels)[1].tobytes()
        return {"header": self.header(OPTICAL_FRAME), "format": form, "data": _text(data)}

    def _colour(self) -> Json:
        return self._image("rgb8", self._frame().colour)

    def _compressed_colour(self) -> Json:
        return self._compressed("rgb8; jpeg compressed bgr8", ".jpg", self._frame().colour[..., ::-1])

    def _depths(self) -> np.ndarray:
        metres = np.asarray(self._frame().depth)
        return metres if self._model.depth_encoding == "32FC1" else np.nan_to_num(metres * 1000).astype(np.uint16)

    def _depth(self) -> Json:
        return self._image(self._model.depth_encoding, self._depths())

    def _compressed_depth(self) -> Json:
        pixels = self._depths()
        if pixels.dtype == np.float32:
            pixels = np.nan_to_num(DEPTH_A / pixels + DEPTH_B).round().clip(0, 65535).astype(np.uint16)
        form = f"{self._model.depth_encoding}; compressedDepth png"
        return self._compressed(form, ".png", pixels, struct.pack("<iff", 0, DEPTH_A, DEPTH_B))

    def _calibration(self) -> Json:
        lens = rendering.LENS
        k = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
        matrices = {"d": np.zeros(5), "k": k, "r": np.eye(3), "p": np.c_[k, np.zeros(3)]}
        spell = str.upper if self._model.ros == 1 else str.lower
        roi = {"x_offset": 0, "y_offset": 0, "height": 0, "width": 0, "do_rectify": False}
        size = {"height": rendering.ROWS, "width": rendering.COLUMNS, "binning_x": 0, "binning_y": 0, "roi": roi}
        values = {spell(name): numbers.ravel().tolist() for name, numbers in matrices.items()}
        return {"header": self.header(OPTICAL_FRAME), "distortion_model": "plumb_bob", **size, **values}

    def _vision_info(self) -> Json:
        return {
            "header": self.header(),
            "method": "ideal",
            "database_location": LABELS_PARAMETER,
            "database_version": 0,
        }

    def _detections(self) -> Json:
        """An ideal detector, which sees all round."""
        pose, header = self._robot.status.pose, self.header("map")
        near = sorted(self._robot.things, key=lambda thing: distance(pose, thing))[:MOST_DETECTIONS]
        detections = []
        for thing in (thing for thing in near if distance(pose, thing) <= DETECTOR_RANGE):
            centre = write_pose(Pose()) | {"position": xyz((thing.x, thing.y, thing.z or thing.radius))}
            detection: Json = {"header": header, "bbox": {"center": centre, "size": xyz([2 * thing.radius] * 3)}}
            result: Json = {"pose": self._covaried(Pose(thing.x, thing.y))}
            if self._model.ros == 1:
                result |= {"id": self.labels.index(thing.kind or ""), "score": 0.9}
                counts = {"height": 0, "width": 0, "point_step": 0, "row_step": 0, "fields": [], "data": ""}
                detection["source_cloud"] = {"header": header, "is_bigendian": False, "is_dense": False, **counts}
            else:
                result["hypothesis"] = {"class_id": thing.kind or "", "score": 0.9}
                detection["id"] = thing.id
            detections.append(detection | {"results": [result]})
        return {"header": header, "detections": detections}


def _open_floor(points: list[tuple[float, float]]) -> FloorMap:
    """Every navigating robot has a map, even in a world without walls."""
    low, high = np.floor(np.min(points, axis=0)) - 5, np.ceil(np.max(points, axis=0)) + 5
    resolution = max(0.1, float(np.max(high - low)) / 500)
    columns, rows = np.ceil((high - low) / resolution).astype(int)
    return FloorMap(np.zeros((rows, columns), np.int8), resolution, Pose(*low.tolist()))


def _text(data: bytes) -> str:
    return base64.b64encode(data).decode()
