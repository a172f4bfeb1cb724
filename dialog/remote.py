"""The surroundings of a real robot: its own map, with objects from a world file, its detector, or both."""

from dataclasses import replace

from dialog.surroundings import Surroundings
from world.clock import RealClock
from world.errors import WaywordError
from world.geometry import distance
from world.maps import FloorMap
from world.robots.rosbridge.robot import RosbridgeRobot
from world.scene import Scene, Thing
from world.worldfile import Perception, World

SAME_THING = 0.25  # metres between a detection and the listed object that it is taken for


class RobotSurroundings(Surroundings):
    def __init__(self, world: World, robot: RosbridgeRobot, perception: tuple[Perception, ...]) -> None:
        super().__init__(world, robot, robot.camera, RealClock())
        if "detections" in perception and robot.detections is None:
            raise WaywordError(f"{robot.profile.url} publishes no vision_msgs/Detection3DArray; see `wayword doctor`")
        self._remote = robot
        self._listed = world.scene.things if "map" in perception or not perception else ()
        self._merged: tuple[tuple[Thing, ...] | None, tuple[Thing, ...]] = None, self._listed

    @property
    def site(self) -> str:
        return self._remote.site

    def floor_map(self) -> FloorMap | None:
        return self._remote.floor_map

    def scene(self) -> Scene:
        detected, (before, things) = self._remote.detections, self._merged
        if detected is not before:
            new = tuple(thing for thing in detected or () if not self._is_listed(thing))
            things = things if things[len(self._listed) :] == new else self._listed + new
            self._merged = detected, things
        return replace(self.world.scene, things=things, robot=self.robot.status.pose)

    def _is_listed(self, seen: Thing) -> bool:
        """A detector's word for a thing may not be the world file's, so near enough is enough if the sizes agree."""
        return any(
            distance(seen, listed) < SAME_THING + listed.radius
            if seen.kind == listed.kind
            else distance(seen, listed) < SAME_THING and 0.5 < seen.radius / listed.radius < 2
            for listed in self._listed
        )
