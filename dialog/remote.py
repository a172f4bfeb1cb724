"""The surroundings of a real robot, which has a map of its own and perhaps a detector."""

from dialog.surroundings import Surroundings, Things
from world.clock import RealClock
from world.maps import FloorMap
from world.robots.rosbridge.robot import RosbridgeRobot
from world.worldfile import World


class RobotSurroundings(Surroundings):
    def __init__(self, world: World, robot: RosbridgeRobot, listed: Things) -> None:
        super().__init__(world, robot, robot.camera, RealClock(), listed)
        self._remote = robot

    @property
    def site(self) -> str:
        return self._remote.site

    def floor_map(self) -> FloorMap | None:
        return self._remote.floor_map

    def detections(self) -> Things:
        return self._remote.detections or ()
