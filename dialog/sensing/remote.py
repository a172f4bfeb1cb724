"""The surroundings of a real robot, which has a map of its own and perhaps a detector."""

import time
from contextlib import suppress
from dataclasses import dataclass

from dialog.sensing.surroundings import Surroundings, Things
from grounder.lexicon import sites
from grounder.lexicon.store import Lexicon
from world.clock import RealClock
from world.errors import WaywordError
from world.geometry import distance, wrap
from world.maps import FloorMap
from world.perception.frame import Camera, Frame
from world.robots.robot import Robot
from world.robots.rosbridge.robot import RosbridgeRobot
from world.worldfile import World

FASTEST_TURN, FASTEST_DRIVE = 0.4, 1.0  # radians and metres a second
POSE_LAG = 0.06  # seconds by which word of a motion may trail a picture of it
MOST_TRIES = 3


@dataclass
class SteadyCamera:
    """Passes over frames taken in a swift motion: their colour, depth and pose are of different moments."""

    camera: Camera
    robot: Robot
    _steady: Frame | None = None

    def capture(self) -> Frame | None:
        for _ in range(MOST_TRIES):
            began, before = time.monotonic(), self.robot.status.pose
            frame = self.camera.capture()
            time.sleep(POSE_LAG)
            seconds, after = time.monotonic() - began, self.robot.status.pose
            turned, driven = abs(wrap(after.yaw - before.yaw)), distance(before, after)
            if frame is None or (turned <= FASTEST_TURN * seconds and driven <= FASTEST_DRIVE * seconds):
                self._steady = frame
                break
        return self._steady or frame


class RobotSurroundings(Surroundings):
    def __init__(self, world: World, robot: RosbridgeRobot, listed: Things, lexicon: Lexicon) -> None:
        super().__init__(world, robot, robot.camera, RealClock(), listed)
        self._remote, self._lexicon = robot, lexicon
        self._site: str | None = None

    @property
    def site(self) -> str:
        """It is settled by the first map, which may come late."""
        if not self._site and (first := self._remote.maps.first):
            with suppress(WaywordError):  # the observer reports a lexicon that can't be read
                self._site = sites.site_of(self._lexicon, first)
        return self._site or self._remote.site

    @property
    def is_mapping(self) -> bool:
        return self._remote.layout.amcl is None and self.floor_map() is not None

    def floor_map(self) -> FloorMap | None:
        return self._remote.floor_map

    def mask(self) -> FloorMap | None:
        return self._remote.mask

    def site_map(self) -> FloorMap | None:
        floor_map = self.floor_map()
        return None if self._remote.maps.changed else floor_map

    def detections(self) -> Things:
        return self._remote.detections or ()
