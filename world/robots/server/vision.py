"""The messages of the simulated robot's camera and detector."""

import base64
import math
import struct
from collections.abc import Callable
from functools import cached_property

import numpy as np

from world.geometry import Pose, distance
from world.perception import rendering
from world.perception.frame import Frame
from world.robots.rosbridge.discovery import SIMULATED
from world.robots.rosbridge.messages import Json, write_pose, xyz
from world.robots.server import depthai
from world.robots.server.depthai import Spotted
from world.robots.server.feed import Feed
from world.robots.server.models import Faults, Model
from world.robots.simulator import Simulator
from world.scene import Thing

OPTICAL_FRAME = "camera_optical_frame"
DETECTOR_RANGE, MOST_DETECTIONS = 10.0, 200
LABELS_PARAMETER = "/detector/labels"
WAFFLE = "intel_realsense_r200_depth"
SILENT_DEPTH, SPARE_DEPTH = "camera/depth_registered/image_raw", "camera/depth/image_raw"
DEPTH_A, DEPTH_B = 10100.0, -1009.0  # compressedDepth's defaults for 32FC1


class Vision:
    def __init__(self, robot: Simulator, model: Model, faults: Faults, header: Callable[..., Json]) -> None:
        self._robot, self._model, self._faults, self._header = robot, model, faults, header
        self.labels = sorted({thing.kind or "" for thing in robot.things})
        self._shot: Frame | None = None

    def topics(self) -> dict[str, Feed]:
        """By name, without the namespace."""
        colour, depth, faults = self._model.colour, self._model.depth, self._faults
        if faults.waffle_camera:
            colour, depth = f"{WAFFLE}/image_raw", f"{WAFFLE}/depth/image_raw"
        topics = self._stream(colour, self._colour, "compressed", self._compressed_colour)
        topics[SIMULATED] = Feed("std_msgs/Empty")
        if faults.stock_camera:
            return topics
        if faults.silent_depth:
            listed = self._stream(SILENT_DEPTH, self._depth, "compressedDepth", self._compressed_depth)
            topics |= {name: Feed(feed.type) for name, feed in listed.items()}
            depth = SPARE_DEPTH if depth == SILENT_DEPTH else depth
        if depth:
            topics |= self._stream(depth, self._depth, "compressedDepth", self._compressed_depth)
        if faults.depthai and "detections" not in faults.missing:
            return topics | {depthai.TOPIC: Feed("vision_msgs/Detection3DArray", self._depthai_detections, 0.3)}
        topics["detections"] = Feed("vision_msgs/Detection3DArray", self._ideal_detections, 0.3)
        if self._model.ros == 1:
            topics["vision_info"] = Feed("vision_msgs/VisionInfo", self._vision_info)
        return topics

    def parameters(self) -> Json:
        """By the names that rosapi takes."""
        if self._faults.depthai:
            return {self._model.namespace + depthai.LABELS_PARAMETER[self._model.ros]: self.labels}
        return {LABELS_PARAMETER: self.labels}

    def mounts(self) -> list[tuple[str, str, Json]]:
        """The static transforms: parent, child and pose."""
        tilt = rendering.PITCH / 2
        mount = {"position": xyz((0, 0, rendering.HEIGHT)), "orientation": xyz((0, math.sin(tilt), 0, math.cos(tilt)))}
        optical = {"position": xyz((0, 0, 0)), "orientation": xyz((-0.5, 0.5, -0.5, 0.5))}
        return [(self._model.base_frame, "camera_link", mount), ("camera_link", OPTICAL_FRAME, optical)]

    def _stream(self, image: str, raw: Callable[[], Json], packing: str, packed: Callable[[], Json]) -> dict[str, Feed]:
        return {
            image: Feed("sensor_msgs/Image", raw, 0.3),
            f"{image}/{packing}": Feed("sensor_msgs/CompressedImage", packed, 0.3),
            f"{image.rpartition('/')[0]}/camera_info": Feed("sensor_msgs/CameraInfo", self._calibration, 0.3),
        }

    @cached_property
    def _camera(self) -> rendering.SimulatedCamera:
        return rendering.SimulatedCamera(self._robot.things, lambda: self._robot.status.pose, self._robot.floor_map)

    def _frame(self) -> Frame:
        if self._shot is None or self._shot.pose != self._robot.status.pose:
            self._shot = self._camera.capture()
        return self._shot

    def _image(self, encoding: str, pixels: np.ndarray) -> Json:
        layout = {"height": len(pixels), "width": pixels.shape[1], "step": pixels[0].nbytes, "is_bigendian": 0}
        return {"header": self._header(OPTICAL_FRAME), "encoding": encoding, "data": _text(pixels.tobytes())} | layout

    def _compressed(self, form: str, suffix: str, pixels: np.ndarray, prefix: bytes = b"") -> Json:
        import cv2

        data = prefix + cv2.imencode(suffix, pixels)[1].tobytes()
        return {"header": self._header(OPTICAL_FRAME), "format": form, "data": _text(data)}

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
        return {"header": self._header(OPTICAL_FRAME), "distortion_model": "plumb_bob", **size, **values}

    def _vision_info(self) -> Json:
        return {
            "header": self._header(),
            "method": "ideal",
            "database_location": LABELS_PARAMETER,
            "database_version": 0,
        }

    def _ideal_detections(self) -> Json:
        """It sees all round."""
        header, detections = self._header("map"), []
        for thing in self._near():
            box = Spotted((thing.x, thing.y, thing.z or thing.radius), (2 * thing.radius,) * 3, (thing.x, thing.y, 0))
            detections.append(self._detection(header, box, thing))
        return {"header": header, "detections": detections}

    def _depthai_detections(self) -> Json:
        """Only the array has a header, and nothing is tracked."""
        blank = self._header() | {"stamp": dict.fromkeys(self._header()["stamp"], 0)}
        detections = [
            self._detection(blank, report, thing)
            for thing in self._near()
            if (report := depthai.report(thing, self._robot.status.pose))
        ]
        return {"header": self._header(OPTICAL_FRAME), "detections": detections}

    def _near(self) -> list[Thing]:
        pose = self._robot.status.pose
        near = sorted(self._robot.things, key=lambda thing: distance(pose, thing))[:MOST_DETECTIONS]
        return [thing for thing in near if distance(pose, thing) <= DETECTOR_RANGE]

    def _detection(self, header: Json, report: Spotted, thing: Thing) -> Json:
        number = self.labels.index(thing.kind or "")
        label, tracking_id = (str(number), "") if self._faults.depthai else (thing.kind or "", thing.id)
        centre, pose = (write_pose(Pose()) | {"position": xyz(point)} for point in (report.centre, report.position))
        detection: Json = {"header": header, "bbox": {"center": centre, "size": xyz(report.size)}}
        result: Json = {"pose": {"pose": pose, "covariance": [None if self._faults.nulls else 0.0] * 36}}
        if self._model.ros == 1:
            result |= {"id": number, "score": 0.9}
            counts = {"height": 0, "width": 0, "point_step": 0, "row_step": 0, "fields": [], "data": ""}
            detection["source_cloud"] = {"header": header, "is_bigendian": False, "is_dense": False, **counts}
        else:
            result["hypothesis"] = {"class_id": label, "score": 0.9}
            detection["id"] = tracking_id
        return detection | {"results": [result]}


def _text(data: bytes) -> str:
    return base64.b64encode(data).decode()
