"""A robot whose camera replays a recording, behind a real rosbridge websocket."""

from contextlib import contextmanager

import cv2
import numpy as np

from tests.world.robots.rig import served
from world.geometry import Pose, distance
from world.maps import OCCUPIED, FloorMap
from world.perception import rendering
from world.perception.frame import Frame, camera_axes, pixel_rays, project
from world.perception.real.recording import Recording
from world.robots.rosbridge.discovery import SIMULATED
from world.robots.server.vision import Vision

HEIGHT, PITCH = 1.2, 0.3


class ReplayedCamera:
    """Shows the recorded pixels as they would look from where the robot is. What was never recorded is grey."""

    def __init__(self, folder):
        self._frames, self.pose = list(Recording(folder)), Pose
        self.lens, self.shape = self._frames[0].intrinsics, self._frames[0].depth.shape

    def capture(self):
        pose = self.pose()
        colour, depth = np.full((*self.shape, 3), 110, np.uint8), np.full(self.shape, np.nan, np.float32)
        for frame in sorted(
            self._frames, key=lambda one: np.cos(one.pose.yaw - pose.yaw) - distance(one.pose, pose) / 9
        ):
            seen, ranges = self._moved(frame, pose)
            colour[ranges < 99], depth[ranges < 99] = seen[ranges < 99], ranges[ranges < 99]
        return Frame(colour, np.where(depth < 8, depth, np.nan), self.lens, pose, HEIGHT, PITCH)

    def _moved(self, frame, pose):
        axes, origin = camera_axes(pose.yaw, PITCH), np.array([pose.x, pose.y, HEIGHT], np.float32)
        rays = np.moveaxis(pixel_rays(self.lens, *self.shape), 0, -1)
        filled = np.where(np.isnan(frame.depth), cv2.dilate(np.nan_to_num(frame.depth), np.ones((15, 15))), frame.depth)
        points = rays * np.where(filled > 0, filled, 9)[..., None] @ frame.axes + frame.origin
        local = ((points - origin) @ axes.T).reshape(-1, 3)
        rows, columns = (np.rint(axis).astype(int) for axis in project(self.lens, local))
        inside = (local[:, 2] > 0.2) & (rows >= 0) & (rows < self.shape[0]) & (columns >= 0) & (columns < self.shape[1])
        ranges = np.full(self.shape, 99, np.float32)
        np.minimum.at(ranges, (rows[inside], columns[inside]), local[inside, 2])
        ranges = cv2.morphologyEx(ranges, cv2.MORPH_OPEN, np.ones((7, 7)))  # closes the gaps between the points
        down, across = project(self.lens, (rays * ranges[..., None] @ axes + origin - frame.origin) @ frame.axes.T)
        return cv2.remap(frame.colour, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), ranges


@contextmanager
def replaying(folder, monkeypatch, *, with_depth=True, speed=5):
    camera, topics = ReplayedCamera(folder), Vision.topics
    mounting = {
        "HEIGHT": HEIGHT,
        "PITCH": PITCH,
        "LENS": camera.lens,
        "ROWS": camera.shape[0],
        "COLUMNS": camera.shape[1],
    }
    for name, value in mounting.items():
        monkeypatch.setattr(rendering, name, value)
    monkeypatch.setattr(Vision, "_camera", property(lambda _: camera))
    hidden = (SIMULATED, "detections")
    monkeypatch.setattr(Vision, "topics", lambda self: {k: v for k, v in topics(self).items() if k not in hidden})
    walls = FloorMap(np.pad(np.zeros((158, 158), np.int8), 1, constant_values=OCCUPIED), 0.1, Pose(-8, -8))
    with served("tb4", things=(), floor_map=walls, speed=speed, stock_camera=not with_depth) as it:
        camera.pose = lambda: it.simulator.status.pose
        yield it
