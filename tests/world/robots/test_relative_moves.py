"""Straight moves and turns are checked first, done as asked, and reported as they happened."""

import math
from dataclasses import replace

import pytest

from tests.world.robots.rig import HASTY, PATIENT, connected, eventually, room
from world.geometry import Pose
from world.robots.robot import ARRIVED, Advance, Drive, Result, Rotate
from world.robots.server.navigator import Job
from world.scene import Thing

BRISK = {"speed": 0.5}


def test_a_turtlebot_2_makes_moves_that_are_inside_its_navigators_tolerance():
    with connected("tb2", settings=BRISK) as it:
        assert it.do(Advance(0.1)) == it.do(Rotate(math.radians(10))) == ARRIVED
        assert it.simulator.status.pose == pytest.approx(Pose(0.1, 0, math.radians(10)), abs=0.03)
        assert not it.goals


def test_without_steering_a_move_that_never_happened_is_not_called_done():
    with connected("tb2", settings={"steer": False}) as it:
        outcome = it.do(Advance(0.1))
        assert (outcome.result, "0.00 m" in outcome.reason) == (Result.BLOCKED, True)


def test_half_a_turn_goes_the_way_that_was_asked():
    with connected("tb3-noetic") as it:
        turn = it.begin(Rotate(-math.pi))
        eventually(lambda: it.simulator.status.pose.yaw < -0.2)
        assert it.robot.stop()
        assert (turn.result().result, it.moving) == (Result.CANCELLED, False)


@pytest.mark.parametrize("model", ["tb3-noetic", "tb4"])
@pytest.mark.parametrize(
    "metres", [2.5, -6], ids=["a ball that only the lidar knows", "a wall that only the map knows"]
)
def test_a_blocked_move_is_refused_before_it_begins(model, metres):
    with connected(model, floor_map=room()) as it:
        eventually(lambda: it.robot.senses.scan)
        outcome = it.do(Advance(metres))
        assert (outcome.result, "in the way" in outcome.reason) == (Result.BLOCKED, True)
        assert (it.simulator.status.pose, it.goals) == (Pose(), [])


def test_it_stops_for_what_steps_in_its_way():
    with connected("tb3-noetic", things=[Thing("foot", "shoe", -3, 0)]) as it:
        eventually(lambda: it.robot.senses.scan)
        move = it.begin(Advance(3))
        eventually(lambda: it.moving)
        it.simulator.things = [Thing("foot", "shoe", it.simulator.status.pose.x + 0.5, 0, size=0.1)]
        assert ("came in the way" in move.result().reason, it.moving) == (True, False)


def test_it_is_not_steered_by_odometry_that_has_fallen_silent():
    with connected("tb3-noetic", replace(PATIENT, lag=0.3, stale=1, confirmation=0.5)) as it:
        turn = it.begin(Rotate(100))
        eventually(lambda: it.moving)
        it.faults.silent = frozenset({"odom"})
        assert (turn.result().result, it.moving) == (Result.UNKNOWN, False)


def test_another_programs_goal_ends_the_steering():
    with connected("tb3-noetic", speed=1) as it:
        turn = it.begin(Rotate(100))
        eventually(lambda: it.moving)
        it.bridge.node.navigator.submit(job := Job("move_base", "theirs", Drive(Pose(-900, 0))))
        assert "another program" in turn.result().reason
        assert not job.halt.is_set()


def test_a_link_lost_while_steering_costs_another_program_nothing():
    with connected("tb3-noetic", replace(PATIENT, connect=HASTY.connect, silence=HASTY.silence), speed=1) as it:
        turn = it.begin(Rotate(100))
        eventually(lambda: it.moving)
        it.bridge.freeze()
        it.bridge.disconnect()
        assert turn.result().result is Result.UNKNOWN
        it.bridge.node.navigator.submit(job := Job("move_base", "theirs", Drive(Pose(-900, 0))))
        it.bridge.thaw()
        eventually(lambda: it.robot.link.up)
        assert not job.halt.wait(1)


def test_a_base_that_keeps_its_last_velocity_is_never_sent_one():
    with connected(missing=frozenset({"spin", "drive_on_heading", "backup"})) as it:
        assert it.do(Advance(0.5)) == ARRIVED
        assert not [frame for frame, by_us in it.frames if by_us and frame["op"] == "publish"]
