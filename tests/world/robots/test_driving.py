import math
import subprocess
import sys
import time
from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from tests.world.robots.definitions import check_traffic
from tests.world.robots.rig import FAR, HASTY, connected, eventually, room, served
from world.errors import NoConnection
from world.geometry import Pose
from world.maps import OCCUPIED, FloorMap
from world.robots.robot import ARRIVED, Advance, Dock, Drive, Localise, MapChanged, Result, Rotate
from world.robots.rosbridge.profiles import Profile
from world.robots.rosbridge.robot import RosbridgeRobot
from world.robots.server.models import MODELS, NAMED_FAULTS

DRIFT = Pose(1, 2, math.pi / 2)
BEHAVIOURS = frozenset({"spin", "drive_on_heading", "backup"})
SLAM = frozenset({"amcl_pose", "initialpose"})
HUMBLE = replace(MODELS["tb3-jazzy"], distro="humble")


@pytest.mark.parametrize("model", [*MODELS.values(), HUMBLE], ids=[*MODELS, "tb3-humble"])
def test_every_robot_moves_as_told_in_valid_messages(model):
    faults = {"odometry_origin": DRIFT, "nulls": True, "fragment_size": 3000}
    with connected(model, settings={"speed": 0.5}, floor_map=room(), **faults) as it:
        for motion in (Drive(Pose(3, 0, math.pi / 2)), Advance(0.4), Rotate(-math.pi / 2), Advance(-0.2)):
            assert it.do(motion) == ARRIVED
        error = 0.03 if model.ros == 1 else 0.01  # a steered base rolls on until the zero reaches it
        assert it.robot.status.pose == pytest.approx(Pose(2.8, 0.4, 0), abs=error)
        assert it.simulator.status.pose == pytest.approx(Pose(2.8, 0.4, 0), abs=error)
        assert it.robot.floor_map.digest == room().digest
        assert it.robot.camera.capture().colour.shape == (300, 400, 3)
        assert it.robot.stop()
        met = check_traffic(list(it.frames), model.ros)
        assert ("geometry_msgs/TwistStamped" if model.distro == "jazzy" else "geometry_msgs/Twist") in met
        assert ("move_base_msgs/MoveBaseActionGoal" if model.ros == 1 else "nav2_msgs/BackUpGoal") in met
        goal = it.goals[0]
        stamped = goal["args"]["pose"] if model.ros == 2 else goal["msg"]["goal"]["target_pose"]
        assert stamped["header"] == {"frame_id": "map"}
        velocities = [f["msg"] for f, by_us in it.frames if by_us and f["op"] == "publish" and "cmd_vel" in f["topic"]]
        velocities = velocities[-1:] if model.ros == 1 else velocities  # only there does a base stop by itself
        assert {n for msg in velocities for part in msg.get("twist", msg).values() for n in part.values()} == {0}


def test_without_behaviours_a_long_turn_goes_as_goals_the_right_way_round():
    with connected(missing=BEHAVIOURS) as it:
        assert it.do(Rotate(-1.5 * math.pi)) == ARRIVED
        turns = [goal["args"]["pose"]["pose"]["orientation"] for goal in it.goals]
        headings = np.unwrap([0, *(2 * math.atan2(turn["z"], turn["w"]) for turn in turns)])
        assert headings[-1] == pytest.approx(-1.5 * math.pi)


@pytest.mark.parametrize("model", ["tb2", "tb4"])
def test_a_goal_that_cannot_be_reached_is_blocked(model):
    with connected(model, floor_map=room(split=80)) as it:
        assert it.do(Drive(Pose(4, 0))).result is Result.BLOCKED


@pytest.mark.parametrize(("model", "blocking"), [("tb2", False), ("tb4", True)])
def test_a_refused_goal_is_rejected_and_the_next_one_works(model, blocking):
    with connected(model, HASTY, rejecting=True, blocking=blocking) as it:
        assert it.do(Drive(Pose(1, 1))).result is Result.REJECTED
        it.faults.rejecting = False
        assert it.do(Drive(Pose(1, 1))).arrived


def test_a_goal_that_starts_after_we_gave_up_on_it_is_cancelled():
    with connected("tb4", HASTY, speed=50, acceptance_delay=1.5) as it:
        assert it.do(Drive(FAR)).result is Result.REJECTED
        eventually(lambda: it.bridge.node.navigator.jobs[0].outcome)
        assert it.bridge.node.navigator.jobs[0].outcome.result is Result.CANCELLED


def test_success_far_from_the_goal_comes_with_a_caveat():
    with connected() as it:
        it.simulator.perform = lambda *_: ARRIVED
        assert "3.00 m from the goal" in it.do(Drive(Pose(0, -3))).reason


@pytest.mark.parametrize("model", ["tb2", "tb3-jazzy"])
def test_a_goal_replaced_by_another_program_is_not_called_blocked(model):
    with connected(model, speed=5) as it:
        other = RosbridgeRobot(Profile(url=it.url), it.robot.link.timing)
        ours = it.begin(Drive(FAR))
        eventually(lambda: it.moving)
        # The result and the list of goals come by different connections. Here the result wins.
        it.bridge.on_frame = lambda frame, _: frame.get("topic", "").endswith("_action/status") and time.sleep(0.2)
        other.perform(Drive(Pose()), Event(), lambda status: None)
        other.close()
        assert ours.result().result is Result.CANCELLED
        assert "another program" in ours.result().reason


@pytest.mark.parametrize(("missing", "source"), [(SLAM, "tf"), (frozenset({"tf"}), "amcl")])
def test_the_pose_is_on_the_map_whichever_source_there_is(missing, source):
    with connected(odometry_origin=DRIFT, missing=missing) as it:
        assert it.robot.senses.source == source
        assert it.do(Drive(Pose(-1, -1, 1))) == ARRIVED
        assert it.robot.status.pose == pytest.approx(Pose(-1, -1, 1), abs=0.01)


@pytest.mark.parametrize("model", ["tb3-noetic", "tb4"])
def test_a_lost_robot_takes_no_goal_until_told_where_it_is(model):
    with connected(model, HASTY, unlocalised=True) as it:
        assert "initial pose" in it.do(Drive(Pose(1, 1))).reason
        assert not it.goals
        assert it.do(Localise(Pose(-2, 0, 1))) == ARRIVED
        assert it.do(Drive(Pose(1, 1))) == ARRIVED
        assert "geometry_msgs/PoseWithCovarianceStamped" in check_traffic(list(it.frames), MODELS[model].ros)


def test_navigation_launched_later_is_found():
    with connected(missing=frozenset({"navigate_to_pose"})) as it:
        assert "not running" in it.do(Drive(Pose(1, 1))).reason
        it.faults.missing = frozenset()
        assert it.do(Drive(Pose(1, 1))) == ARRIVED


def test_a_turtlebot_4_docks_and_must_undock_before_it_drives():
    with connected("tb4") as it:
        assert it.do(Advance(1)) == it.do(Dock(onto=True)) == ARRIVED
        eventually(lambda: it.robot.status.docked)
        assert "undock" in it.do(Advance(1)).reason
        assert it.do(Dock(onto=False)) == it.do(Advance(0.5)) == ARRIVED
        assert {"irobot_create_msgs/DockResult", "irobot_create_msgs/UndockGoal"} <= check_traffic(list(it.frames), 2)


def test_docking_from_afar_begins_with_a_drive_to_the_dock():
    with connected("tb4") as it:

        def leave():
            assert it.do(Dock(onto=False)) == it.do(Drive(Pose(-3, -3))) == ARRIVED
            eventually(lambda: not it.robot.senses.sees_dock)

        leave()
        assert "call this spot dock" in it.do(Dock(onto=True)).reason
        assert it.do(Dock(onto=True, at=Pose())) == ARRIVED
        eventually(lambda: it.robot.senses.dock)
        leave()
        assert it.do(Dock(onto=True)) == ARRIVED  # by where it has been seen docked


def test_a_turtlebot_3_on_ros_1_is_empty_at_the_voltage_that_cuts_its_motors():
    with connected("tb3-noetic") as it:
        eventually(lambda: it.robot.status.battery == pytest.approx(1.0))
        it.simulator._status = replace(it.simulator.status, battery=0.0)
        eventually(lambda: it.robot.status.battery == pytest.approx(0.0))


def test_a_turtlebot_3_has_no_dock_and_counts_its_battery_to_100():
    with connected() as it:
        assert it.do(Dock(onto=True)).result is Result.REJECTED
        eventually(lambda: it.robot.status.battery == 1.0)


def publish_map(it, floor):
    it.simulator.floor_map = floor
    it.bridge.broadcast("/map", it.bridge.node.publishers.grid())
    eventually(lambda: it.robot.floor_map.digest == floor.digest)


def test_a_new_map_stops_the_robot_and_bars_old_coordinates():
    with connected(floor_map=room(), speed=0.1) as it:
        drive = it.begin(Drive(Pose(-4, 0)))
        eventually(lambda: it.moving)
        publish_map(it, room(split=90))
        assert drive.result().result is Result.CANCELLED
        assert [type(notice) for notice in it.notices] == [MapChanged]
        assert "map" in it.do(Drive(Pose(1, 1))).reason
        assert len(it.goals) == 1


@pytest.mark.parametrize("slam", [{"missing": SLAM}, NAMED_FAULTS["slam"]], ids=["alone", "with RViz"])
def test_while_mapping_a_map_may_grow_but_not_be_replaced(slam):
    with connected(floor_map=room(), **slam) as it:
        site = it.robot.site
        publish_map(it, room(split=90))
        assert (it.robot.site, it.notices, it.do(Drive(Pose(1, 1)))) == (site, [], ARRIVED)
        publish_map(it, replace(room(), origin=Pose(-3, -3)))
        assert it.do(Drive(Pose(0, 1))).result is Result.REJECTED


def test_a_world_file_made_for_another_map_is_not_driven_to():
    with connected(floor_map=room(), expected_map=replace(room(), origin=Pose(-3, -3))) as it:
        assert [type(notice) for notice in it.notices] == [MapChanged]
        assert it.do(Drive(Pose(1, 1))).result is Result.REJECTED


def test_a_large_map_arrives_whole():
    cells = np.random.default_rng(0).choice(np.array([-1, 0, OCCUPIED], np.int8), (400, 500))
    with connected("tb2", floor_map=FloorMap(cells, 0.05)) as it:
        assert np.array_equal(it.robot.floor_map.cells, cells)


def test_a_profile_overrides_discovery():
    settings = {"colour": "", "velocity": "cmd_vel_unstamped", "pose": "amcl", "longest_unconfirmed_move": 1}
    with connected("tb4", settings=settings) as it:
        assert (it.robot.camera, it.robot.senses.source, it.robot.longest_unconfirmed_move) == (None, "amcl", 1)
        assert it.robot.layout.velocity == "/turtlebot4/cmd_vel_unstamped"


def test_of_several_robots_none_is_picked_by_guessing():
    with served("tb4") as it:
        answer, servers = it.bridge.node.answer, ["/turtlebot4/navigate_to_pose", "/other/navigate_to_pose"]
        it.bridge.node.answer = lambda name, args: (answer(name, args) or {}) | {"action_servers": servers}
        with pytest.raises(NoConnection, match="several robots"):
            RosbridgeRobot(Profile(url=it.url))
        assert RosbridgeRobot(Profile(url=it.url, namespace="turtlebot4")).close()


STOCK_CLIENT = """
import sys, roslibpy
ros = roslibpy.Ros(sys.argv[1], transport="asyncio")
ros.run()
ignore = lambda message: None
action = roslibpy.ActionClient(ros, "/navigate_to_pose", "nav2_msgs/action/NavigateToPose")
pose = {"header": {"frame_id": "map"}, "pose": {"position": {"x": -1.0}, "orientation": {"w": 1.0}}}
action.wait_goal(action.send_goal(roslibpy.Goal({"pose": pose}), ignore, ignore, ignore), timeout=20)
print(ros.get_topic_type("/cmd_vel"))
"""


def test_the_server_works_with_an_unmodified_roslibpy():
    with served() as it:
        done = subprocess.run([sys.executable, "-c", STOCK_CLIENT, it.url], capture_output=True, text=True, timeout=60)
        assert done.stdout.strip() == "geometry_msgs/msg/TwistStamped", done.stderr
        assert it.simulator.status.pose.x == pytest.approx(-1)
