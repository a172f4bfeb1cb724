"""How the four robots differ on the wire, and the ways in which a bridge can be made to misbehave."""

import math
from dataclasses import dataclass, field

from world.geometry import Pose
from world.maps import FloorMap


@dataclass(frozen=True)
class Model:
    ros: int
    distro: str
    colour: str
    depth: str | None = None
    depth_encoding: str = "16UC1"
    velocity: str = "cmd_vel"
    base_frame: str = "base_footprint"
    namespace: str = ""
    battery_scale: float | None = 1.0  # what a full battery reads, if it is told at all
    has_dock: bool = False
    patience: float = 0.5  # seconds after the last velocity at which the base stops by itself
    tolerance: tuple[float, float] = (0.0, 0.0)  # metres and radians within which a goal succeeds with no motion
    scan_width: int = 360  # degrees


MODELS = {
    "tb2": Model(
        ros=1,
        distro="kinetic",
        colour="camera/rgb/image_raw",
        depth="camera/depth_registered/image_raw",
        depth_encoding="32FC1",
        velocity="cmd_vel_mux/input/teleop",
        battery_scale=None,
        patience=0.6,
        tolerance=(0.15, 0.3),
        scan_width=58,
    ),
    "tb3-noetic": Model(ros=1, distro="noetic", colour="camera/image", tolerance=(0.05, 0.17)),
    "tb3-jazzy": Model(ros=2, distro="jazzy", colour="camera/image_raw", battery_scale=100.0, patience=math.inf),
    "tb4": Model(
        ros=2,
        distro="jazzy",
        colour="oakd/rgb/preview/image_raw",
        depth="oakd/stereo/image_raw",
        base_frame="base_link",
        namespace="/turtlebot4",
        has_dock=True,
    ),
}


@dataclass
class Faults:
    """Any of these may be changed while the server runs."""

    acceptance_delay: float = 0.0  # seconds before a goal is accepted; on ROS 2, cancels meanwhile are lost
    lost_cancels: int = 0  # this many more are ignored
    blocking: bool = False  # on ROS 2, a goal or a call blocks its connection until it ends
    rejecting: bool = False  # goals are refused, on ROS 2 without a word
    fragment_size: int = 10_000_000  # on ROS 2, longer messages go in pieces
    nulls: bool = False  # numbers that a robot may not know are NaN, which arrives as null
    odometry_origin: Pose = field(default_factory=Pose)  # on the map: drift
    missing: frozenset[str] = frozenset()  # topics and actions that are not offered, without their namespace
    unlocalised: bool = False  # there is no pose on the map until an initial one is set
    misplaced: Pose | None = None  # where AMCL puts the origin of odometry, wrongly, until then
    silent: frozenset[str] = frozenset()  # topics that are listed, but have no publisher
    dead: bool = False  # navigation is listed, but answers nothing
    lifetime: float = math.inf  # seconds into a goal at which it dies, leaving the base with its last velocity
    recovery_spin: float = 0.0  # on ROS 1, seconds for which each goal begins with a spin that heeds no cancel
    hung: tuple[str, ...] = ()  # endings of the names of services that never answer
    old_bridge: bool = False  # it doesn't know of ROS 2's actions
    namespaced_rosapi: bool = False
    mapping: float = math.inf  # seconds between maps that show only what has been scanned; read only at the start
    keep_out: FloorMap | None = None  # a keepout filter's mask, which is published but not heeded; read at the start
    # These four decide which topics there are, so they are read only at the start.
    stock_camera: bool = False  # colour alone, with no depth and no detector, as on a TurtleBot 4 out of its box
    waffle_camera: bool = False  # colour and depth under the names that Nav2's simulated Waffle has
    silent_depth: bool = False  # the likeliest depth topic is listed, but only another one sends
    depthai: bool = False  # the detector is a TurtleBot 4's own, which gives pixels, and classes as numbers


NAMED_FAULTS: dict[str, dict[str, object]] = {
    "slow-acceptance": {"acceptance_delay": 0.5},
    "lost-cancels": {"lost_cancels": 5},
    "blocking": {"blocking": True},
    "rejecting": {"rejecting": True},
    "fragments": {"fragment_size": 20_000},
    "nulls": {"nulls": True},
    "drift": {"odometry_origin": Pose(1.0, 2.0, 1.0)},
    "slam": {"missing": frozenset({"initialpose"}), "silent": frozenset({"amcl_pose"})},
    "mapping": {"missing": frozenset({"initialpose"}), "silent": frozenset({"amcl_pose"}), "mapping": 0.5},
    "unlocalised": {"unlocalised": True},
    "misplaced": {"misplaced": Pose(1.0, 2.0, 1.0)},
    "silent-tf": {"silent": frozenset({"tf"})},
    "no-navigation": {"dead": True},
    "dying": {"lifetime": 2.0},
    "recovery-spin": {"recovery_spin": 6.0},
    "hung-cancels": {"hung": ("/cancel_goal",)},
    "hung-rosapi": {"hung": ("/topics", "/topic_type")},
    "old-bridge": {"old_bridge": True},
    "namespaced-rosapi": {"namespaced_rosapi": True},
    "stock-camera": {"stock_camera": True},
    "waffle-camera": {"waffle_camera": True},
    "silent-depth": {"silent_depth": True},
    "depthai": {"depthai": True},
}
