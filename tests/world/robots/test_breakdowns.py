"""The robot comes to rest, and says so truthfully, whichever part of it fails."""

import json
from dataclasses import replace

import pytest
from websockets.sync.client import connect

from tests.world.robots.rig import FAR, HASTY, PATIENT, connected, eventually
from world.geometry import Pose
from world.robots.robot import CameToRest, Drive, Result, Rotate
from world.robots.rosbridge.messages import write_pose

WATCHFUL = replace(PATIENT, stall=1.0)


@pytest.mark.parametrize(
    ("model", "faults"),
    [("tb3-noetic", {}), ("tb3-jazzy", {}), ("tb3-jazzy", {"blocking": True, "hung": ("/cancel_goal",)})],
    ids=str,
)
def test_when_navigation_dies_the_base_is_stopped(model, faults):
    with connected(model, WATCHFUL, speed=1, lifetime=0.1, **faults) as it:
        outcome = it.do(Drive(FAR))
        assert (outcome.result, "stopped answering" in outcome.reason, it.moving) == (Result.BLOCKED, True, False)


def test_the_base_is_stopped_even_if_navigation_dies_before_it_says_that_it_took_the_goal():
    with connected("tb3-jazzy", replace(PATIENT, acceptance=1.0), speed=1) as it:
        navigator = it.bridge.node.navigator
        submit = navigator.submit

        def submit_and_die(job):
            with navigator.lock:
                submit(job)
                it.bridge.faults.dead = True

        navigator.submit = submit_and_die
        outcome = it.do(Drive(FAR))
        assert ("stopped answering" in outcome.reason, it.moving) == (True, False)


def test_a_server_that_never_answers_holds_up_no_cancel_to_another():
    hung = ("navigate_to_pose/_action/cancel_goal",)
    with connected(speed=1, blocking=True, hung=hung) as it, connect(it.url, proxy=None) as other:
        spin = {"action": "/spin", "action_type": "nav2_msgs/action/Spin", "args": {"target_yaw": 100}}
        it.robot.stop()  # which blocks the lane for cancels
        other.send(json.dumps({"op": "send_action_goal", **spin}))
        eventually(lambda: it.moving)
        assert it.robot.stop()
        assert not it.moving


def test_a_hung_rosapi_keeps_no_cancel_from_being_sent():
    with connected("tb4", replace(PATIENT, silence=1.5), speed=1, blocking=True) as it:
        it.begin(Drive(FAR))
        eventually(lambda: it.moving)
        it.faults.hung = ("/topics", "/topic_type")
        eventually(lambda: not it.moving)  # the heartbeat fails, and a goal from before that is cancelled
        eventually(lambda: it.robot.link.up)
        it.begin(Drive(FAR))
        eventually(lambda: it.moving)
        assert it.robot.stop()


def test_a_stop_ends_the_waypoint_follower_and_not_just_its_leg():
    poses = [{"header": {"frame_id": "map"}, "pose": write_pose(Pose(-900, y))} for y in range(50)]
    goal = {"action": "/follow_waypoints", "action_type": "nav2_msgs/action/FollowWaypoints", "args": {"poses": poses}}
    with connected(speed=1) as it, connect(it.url, proxy=None) as other:
        other.send(json.dumps({"op": "send_action_goal", **goal}))
        eventually(lambda: it.moving)
        assert it.robot.stop()
        assert all(job.outcome for job in it.bridge.node.navigator.jobs)


def test_a_goal_that_move_base_never_heard_of_is_not_cancelled_for_ever():
    with connected("tb2") as it:
        submit, it.bridge.node.navigator.submit = it.bridge.node.navigator.submit, lambda job: None
        lost = it.begin(Drive(FAR))
        eventually(lambda: it.goals)
        assert it.robot.stop()
        assert (lost.result().result, bool(it.bridge.node.navigator.recalling)) == (Result.CANCELLED, True)
        it.bridge.node.navigator.submit = submit
        assert it.do(Drive(Pose(1, 1))).arrived


def test_a_stop_ends_a_recovery_spin_and_leaves_the_footprint_as_it_was():
    with connected("tb3-noetic", recovery_spin=1000) as it:
        drive, navigator = it.begin(Drive(FAR)), it.bridge.node.navigator
        eventually(lambda: it.moving)
        assert it.robot.stop()
        assert (drive.result().result, it.moving) == (Result.CANCELLED, False)
        eventually(lambda: navigator.padding == 0.01)


def test_after_an_unconfirmed_stop_the_user_is_told_when_the_robot_comes_to_rest():
    missing = frozenset({"move_base/local_costmap/set_parameters"})
    with connected("tb3-noetic", replace(HASTY, silence=5, acceptance=5), recovery_spin=2.5, missing=missing) as it:
        it.begin(Drive(FAR))
        eventually(lambda: it.moving and it.robot._driver.goal.accepted)
        assert not it.robot.stop()
        eventually(lambda: it.notices)
        assert ([type(notice) for notice in it.notices], it.moving) == ([CameToRest], False)
        assert it.do(Rotate(0.1)).arrived


def test_an_idle_robot_is_not_asked_for_its_plan_again_and_again():
    with connected(timing=replace(PATIENT, review=0.05)) as it:
        eventually(lambda: sum(frame.get("service") == "/rosapi/topics" for frame, _ in list(it.frames)) > 10)
        assert [frame["op"] for frame, _ in it.frames if frame.get("topic") == "/plan"] == ["subscribe"]
