"""What any localised robot must do. It needs a metre of free floor ahead of it, and ends where it began."""

import math
import os
import random
import time
from threading import Event, Thread

import numpy as np
import pytest
from click.testing import CliRunner

from dialog.cli import main
from tests.live.witness import witnessing
from tests.worlds import talking, world
from world.areas import Area, circle
from world.geometry import Pose, distance
from world.maps import OCCUPIED
from world.robots.robot import Drive

URL = os.environ["WAYWORD_TEST_ROBOT"]
STOPS = int(os.environ.get("WAYWORD_TEST_STOPS", 50))
NEAR = 0.35  # metres: a navigator's tolerance, and some error of localisation


@pytest.fixture
def say():
    with talking(None, robot=URL, perception=("map",)) as say, witnessing(URL, say.robot.layout.odometry) as witness:
        say.witness, say.start = witness, say.robot.status.pose
        assert "remember" in say("call this spot base").reply
        yield say
        assert say("go to base").visited == ("base",)
        straighten = math.degrees(math.remainder(say.start.yaw - say.robot.status.pose.yaw, math.tau))
        say(f"turn {'left' if straighten > 0 else 'right'} {abs(straighten):.0f} degrees")


def test_doctor_passes():
    result = CliRunner().invoke(main, ["doctor", "--robot", URL])
    assert result.exit_code == 0, result.output


def test_relative_moves_are_done_as_asked(say):
    for text, ahead, degrees in [
        ("forward 10 cm", 0.1, 0),
        ("forward 60 cm", 0.6, 0),
        ("back up 25 cm", -0.25, 0),
        ("turn left 10 degrees", 0, 10),
        ("turn right 180 degrees", 0, -180),
        ("turn right 200 degrees", 0, -200),
    ]:
        before, turn = say.witness.pose, say(text)
        assert turn.reply.endswith("Done."), turn.reply
        assert say.witness.since(before)[:2] == pytest.approx((ahead, 0), abs=0.04)
        assert say.witness.since(before)[2] == pytest.approx(degrees, abs=6)


def test_a_move_into_a_wall_is_refused_before_it_begins(say):
    (wall,) = say.robot.floor_map.wall_distances(say.start, np.array([say.start.yaw]), 30)
    if math.isinf(wall):
        pytest.skip("there is no wall ahead")
    before, turn = say.witness.pose, say(f"forward {wall + 0.5:.1f} m")
    turn = say("yes") if turn.decision == "ask" else turn
    assert (turn.failed, "in the way" in turn.reply) == (True, True), turn.reply
    assert say.witness.since(before) == pytest.approx((0, 0, 0), abs=0.01)


def test_places_are_taught_and_visited_in_order(say):
    say("forward 80 cm, then call this spot outpost")
    outpost, turn = say.robot.status.pose, say("go to base, then turn left, then go to outpost")
    assert (turn.visited, turn.failed) == (("base", "outpost"), False), turn.reply
    assert distance(turn.pose, outpost) < NEAR


def test_it_parks_at_an_object_and_faces_it(say):
    x, y, _ = say.start.advanced(1.2)
    with talking(world(f"cone orange cone {x} {y} 0.2"), robot=URL, perception=("map",)) as visitor:
        turn = visitor("go to the cone")
    assert turn.visited == ("cone",), turn.reply
    assert 0.1 < distance(turn.pose, Pose(x, y)) < 1.1
    assert abs(math.degrees(turn.pose.bearing(Pose(x, y)))) < 20


def test_a_speed_is_kept_and_the_limit_is_put_back_even_after_a_stop(say):
    fastest_in = say.witness.fastest_in
    assert fastest_in(lambda: say("forward 80 cm at 0.1 m/s, then call this spot outpost")) == pytest.approx(
        0.1, abs=0.02
    )
    assert fastest_in(lambda: say("go to base at 0.08 m/s")) == pytest.approx(0.08, abs=0.02)
    assert fastest_in(lambda: say("go to outpost")) > 0.12
    say.begin("go to base at 0.08 m/s")
    time.sleep(2)
    assert say("stop").reply == "Stopped."
    assert fastest_in(lambda: say("go to base")) > 0.12


def test_a_drive_is_slowed_under_way(say):
    say("forward 80 cm, then call this spot outpost, then go to base")
    drive = say.begin("go to outpost")
    time.sleep(1)
    assert "0.06 m/s" in say("slow down to 0.06 m/s").reply
    time.sleep(1)
    assert say.witness.fastest_in(lambda: drive.result(60)) == pytest.approx(0.06, abs=0.02)
    assert drive.result().visited == ("outpost",)
    say("normal speed")


def test_a_circle_closes(say):
    before, turn = say.witness.pose, say("forward 50 cm, then drive a circle of radius 15 cm")
    if "no room" in turn.reply:
        pytest.skip("there is no room for a circle")
    assert turn.reply.endswith("Done."), turn.reply
    ahead, aside, turned = say.witness.since(before)
    assert (ahead, aside) == pytest.approx((0.5, 0), abs=0.06)
    assert turned == pytest.approx(sum(step.record().get("degrees", 0) for step in turn.steps), abs=15)


def test_a_robot_that_strays_is_halted_short_of_a_forbidden_area(say):
    say("forward 1 m, then call this spot outpost, then go to base")
    outline = circle(say.start.advanced(0.65), 0.2)
    say.conversation.keep_out_of(outline).result(10)
    say.robot.heeds_areas = True  # so it gets no waypoints, and takes the short way
    turn = say("go to outpost")
    say("lift the ban")
    assert not say.surroundings.keep_out()
    assert "about to take me into" in turn.reply
    assert Area("", outline).gaps([turn.pose[:2], *turn.trail]).min() > 0


def test_stops_at_random_moments_hold(say):
    say("forward 80 cm, then call this spot outpost")
    rng, outpost = random.Random(0), say.robot.status.pose
    for _ in range(STOPS):
        is_out = distance(say.robot.status.pose, outpost) < distance(say.robot.status.pose, say.start)
        goal = f"go to {'base' if is_out else 'outpost'}"
        opening = rng.choice(["", "", "", "turn right 120 degrees, then ", "back up 5 cm, then forward 10 cm, then "])
        drive = say.conversation.say(f"{opening}{goal}, then turn left 720 degrees")
        time.sleep(rng.choice([rng.uniform(0, 0.3), rng.uniform(0.3, 3)]))
        assert say("stop").reply == "Stopped."
        assert say.witness.stays_still(1)
        assert drive.result(5).failed or "Dropped" in drive.result().reply


def test_a_stop_ends_a_recovery_spin(say):
    robot = say.robot
    walls = robot.floor_map.to_metres(*np.nonzero(robot.floor_map.cells == OCCUPIED))
    if robot.layout.ros != 1 or not len(walls):
        pytest.skip("only move_base spins, and only for a goal in a wall")
    goal = Pose(*walls[np.hypot(*(walls - say.start[:2]).T).argmin()].tolist())
    before, deadline = say.witness.pose, time.monotonic() + 60
    (drive := Thread(target=robot.perform, args=(Drive(goal), Event(), lambda status: None))).start()
    while drive.is_alive() and abs(say.witness.since(before)[2]) < 30 and time.monotonic() < deadline:
        time.sleep(0.05)
    if not drive.is_alive():
        pytest.skip("it gave up without a spin")
    before = say.witness.pose
    assert robot.stop()
    assert abs(say.witness.since(before)[2]) < 90
    assert say.witness.stays_still(2)
