"""One robot interface, with a simulator and a rosbridge client behind it."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from world.maps import FloorMap
    from world.robots.rosbridge.robot import RosbridgeRobot

PROFILES = "robots.toml"  # in the user's configuration folder


def connect(
    robot: str, profiles: Path, *, expected_map: "FloorMap | None" = None, detect: bool = True
) -> "RosbridgeRobot":
    """Connect to a URL, or to a robot named in the TOML file `profiles`. Raises BadInput or NoConnection.

    `expected_map` is the map that the caller's coordinates belong to: on any other, the robot won't drive to them.
    """
    from world.robots.rosbridge.profiles import find_profile
    from world.robots.rosbridge.robot import RosbridgeRobot

    return RosbridgeRobot(find_profile(robot, profiles), expected_map=expected_map, detect=detect)
