"""A robot, and what is known of the world around it."""

from dataclasses import dataclass, replace

from world.clock import Clock
from world.maps import FloorMap
from world.perception.frame import Camera, Frame
from world.robots.robot import Robot
from world.scene import Scene
from world.worldfile import World


@dataclass
class Surroundings:
    world: World
    robot: Robot
    camera: Camera | None
    clock: Clock
    known_map: FloorMap | None = None

    @property
    def site(self) -> str:
        return self.world.site

    def floor_map(self) -> FloorMap | None:
        return self.known_map

    def scene(self) -> Scene:
        return replace(self.world.scene, robot=self.robot.status.pose)

    def picture(self) -> Frame | None:
        return self.camera and self.camera.capture()
