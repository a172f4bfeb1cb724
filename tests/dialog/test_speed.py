"""Speeds: in an order, for the conversation, in mid-drive, and on a robot behind a bridge."""

from threading import Event

import pytest

from tests.world.robots.rig import connected, eventually, served
from tests.worlds import first_turn, talking, world
from world.geometry import Pose
from world.robots.robot import Advance, Drive

EMPTY = world()
OWN_LIMIT = frozenset({"speed_limit", "scan"})


@pytest.mark.parametrize(
    ("text", "speeds"),
    [
        ("go to the door slowly", [0.25]),
        ("at 15 cm/s, head for the box", [0.15]),
        ("back up 1 m at 0.36 km/h", [0.1]),
        ("go to the box at 30%, then to the door", [0.15, None]),
        ("go to the box, then the door. Take it slow", [0.25, 0.25]),
        ("go to the box, speed 0.2 m/s", [0.2]),
        ("go to the box but don't go faster than 0.3 m/s", [0.3]),
        ("set your speed to 0.1 m/s and go to the box slowly", [0.1]),
    ],
)
def test_a_speed_is_put_on_the_steps_that_it_was_said_of_and_said_back(text, speeds):
    turn = first_turn(text)
    assert [step.terms.speed and round(step.terms.speed, 6) for step in turn.steps] == speeds
    assert f"at {speeds[0]} m/s" in turn.reply


@pytest.mark.parametrize(
    "text",
    ["go to the box, then the door at 2 m/s", "set the speed to 0", "speed -1", "go twice as fast", "go at 150%"],
)
def test_a_speed_that_it_cannot_keep_is_refused(text):
    assert (first_turn(text).decision, first_turn(text).steps) == ("refuse", ())


def test_a_bare_percentage_is_no_speed():
    assert first_turn("turn left 50%").decision == "ask"


def test_a_speed_said_by_itself_holds_for_the_conversation():
    with talking(EMPTY) as say:
        for line, seconds in [("change speed to 0.1", 10), ("speed up", 5), ("that was fast", 5), ("normal speed", 2)]:
            assert not say(line).trail
            assert say("forward 1 m").seconds == pytest.approx(seconds)
        assert say("forward 1 m slowly").seconds == pytest.approx(4)
        assert "it is at 0.5 m/s" in say("how fast are you going?").reply


@pytest.mark.parametrize(
    ("order", "line", "seconds"),
    [("forward 2 m, then back up 1 m", "slow down!", 12), ("forward 2 m slowly, then back up 1 m slowly", "faster", 6)],
)
def test_a_drive_goes_on_at_the_new_speed(order, line, seconds):
    with talking(EMPTY) as say:
        lines = [line]
        say.on_motion(lambda: lines and say.begin(lines.pop()))
        turn = say(order)
        assert (turn.failed, turn.pose.x) == (False, pytest.approx(1))
        assert turn.seconds == pytest.approx(seconds, abs=0.3)


@pytest.mark.parametrize("model", ["tb3-noetic", "tb4"])
def test_the_robots_own_limit_is_lowered_for_a_drive_and_put_back_after_a_stop(model):
    with connected(model) as it:
        limit, it.robot.speed = it.bridge.node.navigator.limit, 0.08
        usual, drive = dict(limit.settings), it.begin(Drive(Pose(-900, 0)))
        eventually(lambda: it.simulator.ahead == 0.08)
        assert model == "tb4" or limit.settings["min_vel_trans"] < 0.08
        it.robot.speed = 0.2
        eventually(lambda: it.simulator.ahead == 0.2)
        assert it.robot.stop()
        assert not drive.result(10).arrived
        assert limit.settings == usual


def test_nav2_is_given_the_rest_of_a_straight_move_at_a_new_speed():
    def speed_up(status):
        it.robot.speed = 0.5

    with connected(things=(), speed=20) as it:
        it.robot.speed = 0.05
        assert it.robot.perform(Advance(1.0), Event(), speed_up).arrived
        assert [goal["args"]["speed"] for goal in it.goals] == [0.05, 0.5]
        assert it.simulator.status.pose.x == pytest.approx(1, abs=0.03)


def test_a_robot_with_no_limit_refuses_before_it_moves():
    with served(missing=OWN_LIMIT) as it, talking(EMPTY, robot=it.url) as say:
        for line in ("turn left, then go to (1, 1) slowly", "slow down", "turn left slowly"):
            assert "no speed limit" in say(line).reply
        assert not it.goals
