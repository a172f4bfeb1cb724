"""Finding out what a robot offers, and under which names."""

import re
from dataclasses import dataclass
from typing import Any

from world.errors import NoConnection
from world.robots.rosbridge.connection import Connection
from world.robots.rosbridge.messages import plain, short_type
from world.robots.rosbridge.profiles import Profile

NAVIGATION = {1: "move_base", 2: "navigate_to_pose"}
BEHAVIOURS = ("spin", "drive_on_heading", "backup", "dock", "undock")
VELOCITIES = ("cmd_vel_mux/input/teleop", "cmd_vel")  # a TurtleBot 2's teleop input outranks its navigation
SIMULATED = "/wayword/simulated"  # a topic by which `wayword sim serve` says that its images are rendered


@dataclass(frozen=True)
class Stream:
    """One camera image, and the topics that carry it, the lightest first."""

    topics: tuple[str, ...] = ()
    calibration: str | None = None


@dataclass(frozen=True)
class Layout:
    """None is something that the robot doesn't offer."""

    ros: int
    distro: str
    namespace: str
    types: dict[str, str]  # of every topic, as `pkg/Name`
    servers: list[str]  # of every action
    navigation: str | None
    behaviours: dict[str, str]  # the actions that there are of BEHAVIOURS
    velocity: str | None
    stamped_velocity: bool
    odometry: str | None
    tf: str | None
    tf_static: str | None
    amcl: str | None
    initial_pose: str | None
    map: str | None
    plan: str | None
    battery: str | None
    dock_status: str | None
    colour: Stream
    depth: Stream
    detections: str | None
    labels: str | None

    @property
    def actions(self) -> list[str]:
        return [action for action in (self.navigation, *self.behaviours.values()) if action]


def discover(connection: Connection, profile: Profile, timeout: float, known: Layout | None = None) -> Layout:
    def ask(service: str) -> Any:
        reply = connection.call(f"/rosapi/{service}")
        if not reply.came.wait(timeout):
            raise NoConnection(f"the bridge at {profile.url} doesn't answer /rosapi/{service}")
        return reply.values or {}

    def names(answer: Any, key: str) -> list[str]:
        if not isinstance(listed := answer.get(key, []), list):
            raise NoConnection(f"the bridge at {profile.url} gives no list of {key}")
        return [plain(name) for name in listed]

    listing = ask("topics")
    if "topics" not in listing:
        raise NoConnection(
            f"the bridge at {profile.url} runs without rosapi. Start it from its launch file, which starts both."
        )
    spelled = dict(zip(names(listing, "topics"), names(listing, "types"), strict=False))
    if known:
        ros, distro = known.ros, known.distro
    else:
        version = ask("get_ros_version")  # ROS 1 has no such service, but neither has early ROS 2
        modern = version.get("version") == 2 or any("/msg/" in name for name in spelled.values())
        ros, distro = profile.ros or (2 if modern else 1), plain(version.get("distro", ""))
    types = {topic: short_type(name) for topic, name in spelled.items()}
    actions = sorted(set(names(ask("action_servers"), "action_servers")))
    return _lay_out(profile, ros, distro, types, actions)


def _lay_out(profile: Profile, ros: int, distro: str, types: dict[str, str], actions: list[str]) -> Layout:
    navigators = [action for action in actions if action.endswith(f"/{NAVIGATION[ros]}")]
    namespace = _namespace(profile, navigators or [topic for topic in types if topic.endswith("/odom")])

    def full(name: str) -> str:
        return name if name.startswith("/") else f"{namespace}/{name}"

    def choose(override: str | None, found: str | None) -> str | None:
        return found if override is None else full(override) if override else None

    def named(*names: str, shared: bool = False) -> str | None:
        """Robots in namespaces may still share one /tf and one /map."""
        spellings = [full(name) for name in names] + [f"/{name}" for name in names if shared]
        return next((topic for topic in spellings if topic in types), None)

    def typed(*names: str) -> list[str]:
        """Of this robot, or else of no robot."""
        robots = tuple(topic.removesuffix("odom") for topic in types if topic.endswith("/odom") and topic != "/odom")
        fitting = sorted((topic for topic, name in types.items() if name in names), key=lambda t: (len(t), t))
        own = [topic for topic in fitting if namespace and topic.startswith(f"{namespace}/")]
        return own or [topic for topic in fitting if not topic.startswith(robots)]

    def stream(chosen: str | None, packing: str) -> Stream:
        if chosen is None:
            return Stream()
        raw = chosen.removesuffix(f"/{packing}")
        topics = tuple(topic for topic in (f"{raw}/{packing}", raw) if topic in types) or (chosen,)
        calibration = f"{raw.rpartition('/')[0]}/camera_info"
        return Stream(topics, calibration if calibration in types else None)

    images = typed("sensor_msgs/Image") + [
        topic.rpartition("/")[0]
        for topic in typed("sensor_msgs/CompressedImage")
        if topic.endswith(("/compressed", "/compressedDepth"))
    ]
    depths = [topic for topic in images if re.search("depth|stereo", topic)]
    colours = [
        topic for topic in images if topic not in depths and not re.search(r"/ir/|infra|left|right|debug", topic)
    ]
    colour = min(colours, key=lambda t: (not re.search("rgb|color", t), "mono" in t, "preview" not in t), default=None)
    depth = min(depths, key=lambda topic: not re.search("registered|aligned", topic), default=None)
    velocity = choose(profile.velocity, named(*VELOCITIES))
    stamped = types.get(velocity or "") == "geometry_msgs/TwistStamped"
    navigation = full(NAVIGATION[ros])
    return Layout(
        ros=ros,
        distro=distro,
        namespace=namespace,
        types=types,
        servers=actions,
        navigation=choose(profile.navigation, navigation if navigation in actions else None),
        behaviours={name: full(name) for name in BEHAVIOURS if ros == 2 and full(name) in actions},
        velocity=velocity,
        stamped_velocity=stamped if profile.stamped_velocity is None else profile.stamped_velocity,
        odometry=choose(profile.odometry, named("odom") or _first(typed("nav_msgs/Odometry"))),
        tf=named("tf", shared=True),
        tf_static=named("tf_static", shared=True),
        amcl=named("amcl_pose"),
        initial_pose=named("initialpose"),
        map=choose(profile.map, named("map", shared=True)),
        plan=named("plan", "move_base/NavfnROS/plan", "move_base/GlobalPlanner/plan"),
        battery=_first(typed("sensor_msgs/BatteryState")),
        dock_status=_first(typed("irobot_create_msgs/DockStatus")),
        colour=stream(choose(profile.colour, colour), "compressed"),
        depth=stream(choose(profile.depth, depth), "compressedDepth"),
        detections=choose(profile.detections, _first(typed("vision_msgs/Detection3DArray"))),
        labels=_first(typed("vision_msgs/LabelInfo") or typed("vision_msgs/VisionInfo")),
    )


def _namespace(profile: Profile, clues: list[str]) -> str:
    if profile.namespace is not None:
        return f"/{profile.namespace.strip('/')}".rstrip("/")
    if profile.navigation and profile.navigation.startswith("/"):
        return profile.navigation.rpartition("/")[0]
    found = sorted({clue.rpartition("/")[0] for clue in clues})
    if len(found) > 1 and "" not in found:  # a guess could move somebody else's robot
        raise NoConnection(f"{profile.url} serves several robots ({', '.join(found)}). Set `namespace` in its profile.")
    return found[0] if found else ""


def _first(topics: list[str]) -> str | None:
    return topics[0] if topics else None
