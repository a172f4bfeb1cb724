"""Finding out what a robot offers, and under which names."""

from typing import Any

from world.errors import NoConnection
from world.robots.rosbridge.connection import Connection
from world.robots.rosbridge.messages import plain, short_type
from world.robots.rosbridge.profiles import Profile
from world.robots.rosbridge.streams import find_streams

NAVIGATION = {1: "move_base", 2: "navigate_to_pose"}
BEHAVIOURS = ("spin", "drive_on_heading", "backup", "dock", "undock")
# All that a stop cancels. Those that give goals to the others come first, or they would go on to their next leg.
MOVERS = (
    *("follow_waypoints", "follow_gps_waypoints", "dock_robot", "undock_robot", "navigate_through_poses"),
    *NAVIGATION.values(),
    *("follow_path", "assisted_teleop", *BEHAVIOURS),
    *("navigate_to_position", "drive_distance", "drive_arc", "rotate_angle", "wall_follow", "dock_drive_action"),
)
VELOCITIES = ("cmd_vel_mux/input/teleop", "cmd_vel")  # a TurtleBot 2's teleop input outranks its navigation
KEEP_OUT_MASKS = ("keepout_filter_mask", "keepout_mask")  # a plain `filter_mask` may be of speed limits
LOCAL_PLANNERS = ("DWAPlannerROS", "TrajectoryPlannerROS", "TebLocalPlannerROS")  # of move_base
SIMULATED = "/wayword/simulated"  # a topic by which `wayword sim serve` says that its images are rendered


class Layout:
    """The names of what a robot offers, as its profile gives them or else as found. None is not offered."""

    def __init__(self, profile: Profile, ros: int, distro: str, types: dict[str, str], servers: list[str]) -> None:
        self.ros, self.distro, self.rosapi = ros, distro, "/rosapi"
        self.types = types  # of every topic, as `pkg/Name`
        self.servers = servers  # of every action
        navigators = [action for action in servers if action.endswith(f"/{NAVIGATION[ros]}")]
        self.namespace = _namespace(profile, navigators or [topic for topic in types if topic.endswith("/odom")])
        navigation = self._full(NAVIGATION[ros])
        self.navigation = self._choose(profile.navigation, navigation if navigation in servers else None)
        self.behaviours = {name: self._full(name) for name in BEHAVIOURS if ros == 2 and self._full(name) in servers}
        others = (self._full(name) for name in MOVERS if self._full(name) in servers)
        self.movers = list(dict.fromkeys([*others, *filter(None, [self.navigation])]))
        self.velocity = self._choose(profile.velocity, self._named(*VELOCITIES))
        stamped = types.get(self.velocity or "") == "geometry_msgs/TwistStamped"
        self.stamped_velocity = stamped if profile.stamped_velocity is None else profile.stamped_velocity
        self.velocity_type = "geometry_msgs/TwistStamped" if self.stamped_velocity else "geometry_msgs/Twist"
        self.odometry = self._choose(profile.odometry, self._named("odom") or self._typed("nav_msgs/Odometry"))
        self.tf = self._named("tf", shared=True)
        self.tf_static = self._named("tf_static", shared=True)
        self.amcl = self._named("amcl_pose")
        self.initial_pose = self._named("initialpose")
        self.map = self._choose(profile.map, self._named("map", shared=True))
        self.keep_out = self._choose(profile.keep_out, self._named(*KEEP_OUT_MASKS, shared=True))
        self.plan = self._named("plan", "move_base/NavfnROS/plan", "move_base/GlobalPlanner/plan")
        self.speed_limit = self._choose(profile.speed_limit, self._speed_limit())
        self.scan = self._choose(profile.scan, self._named("scan") or self._typed("sensor_msgs/LaserScan"))
        self.battery = self._typed("sensor_msgs/BatteryState")
        self.dock_status = self._typed("irobot_create_msgs/DockStatus")
        self.colour, self.depth = find_streams(profile, self.namespace, types, self._all_typed)
        self.detections = self._choose(profile.detections, self._typed("vision_msgs/Detection3DArray"))
        self.labels = self._typed("vision_msgs/LabelInfo") or self._typed("vision_msgs/VisionInfo")

    def _speed_limit(self) -> str | None:
        """A topic of Nav2's, or the service that reconfigures move_base's planner."""
        if self.ros == 2:
            return self._named("speed_limit")
        updates = self._named(*(f"{self.navigation}/{planner}/parameter_updates" for planner in LOCAL_PLANNERS))
        return updates and updates.replace("parameter_updates", "set_parameters")

    def _full(self, name: str) -> str:
        return name if name.startswith("/") else f"{self.namespace}/{name}"

    def _choose(self, override: str | None, found: str | None) -> str | None:
        return found if override is None else self._full(override) if override else None

    def _named(self, *names: str, shared: bool = False) -> str | None:
        """Robots in namespaces may still share one /tf and one /map."""
        spellings = [self._full(name) for name in names] + [f"/{name}" for name in names if shared]
        return next((topic for topic in spellings if topic in self.types), None)

    def _typed(self, type_name: str) -> str | None:
        return next(iter(self._all_typed(type_name)), None)

    def _all_typed(self, type_name: str) -> list[str]:
        """Of this robot, or else of no robot. The shortest is first."""
        types, namespace = self.types, self.namespace
        robots = tuple(topic.removesuffix("odom") for topic in types if topic.endswith("/odom") and topic != "/odom")
        fitting = sorted((topic for topic in types if types[topic] == type_name), key=lambda t: (len(t), t))
        own = [topic for topic in fitting if namespace and topic.startswith(f"{namespace}/")]
        return own or [topic for topic in fitting if not topic.startswith(robots)]


def discover(connection: Connection, profile: Profile, timeout: float, known: Layout | None = None) -> Layout:
    def ask(service: str, **args: str) -> Any:
        reply = connection.call(f"{rosapi}/{service}", args)
        if not reply.came.wait(timeout):
            raise NoConnection(f"rosapi at {profile.url} has hung, and doesn't answer `{service}`. Restart rosbridge.")
        return reply.values or {}

    def names(answer: Any, key: str) -> list[str]:
        if not isinstance(listed := answer.get(key, []), list):
            raise NoConnection(f"the bridge at {profile.url} gives no list of {key}")
        return [plain(name) for name in listed]

    for rosapi in [known.rosapi] if known else ["/rosapi", "rosapi"]:  # noqa: B007 (the second is in the bridge's namespace)
        if "topics" in (listing := ask("topics")):
            break
    else:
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
    # On ROS 1, rosapi overlooks a real move_base. No client of ours lists an action's feedback, so that shows a server.
    fed_back = [one for one, name in types.items() if one.endswith("/feedback") and name.endswith("ActionFeedback")]
    actions = (
        names(ask("action_servers"), "action_servers") if ros == 2 else [one.rpartition("/")[0] for one in fed_back]
    )
    layout = Layout(profile, ros, distro, types, sorted(set(actions)))
    layout.rosapi = rosapi
    if layout.amcl and not (known and known.amcl) and ask("publishers", topic=layout.amcl).get("publishers") == []:
        layout.amcl = None  # only a subscriber keeps it listed, as under SLAM
    return layout


def _namespace(profile: Profile, clues: list[str]) -> str:
    if profile.namespace is not None:
        return f"/{profile.namespace.strip('/')}".rstrip("/")
    if profile.navigation and profile.navigation.startswith("/"):
        return profile.navigation.rpartition("/")[0]
    found = sorted({clue.rpartition("/")[0] for clue in clues})
    if len(found) > 1 and "" not in found:  # a guess could move somebody else's robot
        raise NoConnection(f"{profile.url} serves several robots ({', '.join(found)}). Set `namespace` in its profile.")
    return found[0] if found else ""
