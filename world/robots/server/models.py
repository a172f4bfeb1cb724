"""How the four robots differ on the wire, and the ways in which a bridge can be made to misbehave."""

from dataclasses import dataclass, field

from world.geometry import Pose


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


MODELS = {
    "tb2": Model(
        ros=1,
        distro="kinetic",
        colour="camera/rgb/image_raw",
        depth="camera/depth_registered/image_raw",
        depth_encoding="32FC1",
        velocity="cmd_vel_mux/input/teleop",
        battery_scale=None,
    ),
    "tb3-noetic": Model(ros=1, distro="noetic", colour="camera/image"),
    "tb3-jazzy": Model(ros=2, distro="jazzy", colour="camera/image_raw", battery_scale=100.0),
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
    blocking: bool = False  # on ROS 2, a goal blocks its connection until it ends
    rejecting: bool = False  # goals are refused, on ROS 2 without a word
    fragment_size: int = 10_000_000  # on ROS 2, longer messages go in pieces
    nulls: bool = False  # numbers that a robot may not know are NaN, which arrives as null
    odometry_origin: Pose = field(default_factory=Pose)  # on the map: drift
    missing: frozenset[str] = frozenset()  # topics and actions that are not offered, without their namespace
    unlocalised: bool = False  # there is no pose on the map until an initial one is set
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
    "slam": {"missing": frozenset({"amcl_pose", "initialpose"})},
    "unlocalised": {"unlocalised": True},
    "stock-camera": {"stock_camera": True},
    "waffle-camera": {"waffle_camera": True},
    "silent-depth": {"silent_depth": True},
    "depthai": {"depthai": True},
}
