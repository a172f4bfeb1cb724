"""What the robot does with each step, and what the turn's record says of it."""

import math
from itertools import pairwise
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.worlds import FLAT, talking
from world.geometry import Pose
from world.perception.frame import Frame
from world.robots.simulator import SPEED, TURN_RATE

RED = Frame(np.full((3, 4, 3), (255, 0, 0), np.uint8), None, None, Pose(), 0.3)


def length(trail):
    return sum(math.dist(a, b) for a, b in pairwise(trail))


def test_a_sequence_reports_the_things_and_named_places_that_it_visited():
    with talking() as say:
        turn = say("go to the sofa, then the kitchen, then go to the start, wait half an hour and face north")
    assert (turn.visited, turn.failed) == (("sofa", "kitchen"), False)
    assert turn.pose == pytest.approx(Pose(0, 0, math.pi / 2))


def test_the_first_failure_ends_the_sequence():
    with talking() as say:
        turn = say("forward 5 m, then turn left")
    assert (turn.failed, turn.pose.yaw) == (True, 0)
    assert "couldn't move forward 5 m" in turn.reply


@pytest.mark.parametrize("first", ["back up 9 m", "wait an hour"])
def test_stop_drops_the_step_and_the_rest(first):
    with talking(speed=1) as say:
        over = say.begin(f"{first}, then turn left")
        assert say("stop").reply == "Stopped."
        turn = over.result(30)
    assert (turn.failed, turn.pose.yaw, "I stopped before" in turn.reply) == (True, 0, True)


def test_photos_are_saved_side_by_side_in_their_own_colours(home):
    with talking() as say:
        say.surroundings.camera = SimpleNamespace(capture=lambda: RED)
        turn = say("take a photo, then take another photo")
    photos = sorted((home / "photos").iterdir())
    assert [cv2.imread(str(photo))[0, 0].tolist() for photo in photos] == [[0, 0, 255]] * 2
    assert all(str(photo) in turn.reply for photo in photos)


def test_a_photo_needs_a_camera_that_works():
    with talking() as say:
        say.surroundings.camera = SimpleNamespace(capture=lambda: None)
        assert "sends no pictures" in say("take a photo").reply
        say.surroundings.camera = None
        turn = say("turn left, then take a photo")
    assert (turn.decision, turn.pose, "no camera" in turn.reply) == ("refuse", Pose(), True)


@pytest.mark.parametrize(
    ("text", "trail", "seconds"),
    [
        ("where is the sofa", [], 0),
        ("go to the blue ball", [], 0),
        ("wait 90 seconds", [], 90),
        ("turn left", [], math.pi / 2 / TURN_RATE),
        ("set your pose to the kitchen", [], 0),
        ("forward 1 m, then back 1 m", [[0, 0], [1, 0], [0, 0]], 2 / SPEED),
        ("back 1 m, wait 3 seconds, back 2 m", [[0, 0], [-3, 0]], 3 / SPEED + 3),
        ("back 1 m, turn left, forward 50 cm", [[0, 0], [-1, 0], [-1, 0.5]], 1.5 / SPEED + math.pi / 2 / TURN_RATE),
    ],
)
def test_the_record_has_the_trail_and_the_time(text, trail, seconds):
    with talking() as say:
        say("wait 5 seconds")
        record = say(text).record()
    assert (record["trail"], record["seconds"]) == (trail, pytest.approx(seconds, abs=0.002))


@settings(max_examples=15)
@given(
    st.lists(
        st.sampled_from(["sofa", "door", "table", "kitchen", "red ball", "box"]), min_size=1, max_size=4, unique=True
    )
)
def test_the_trail_holds_every_spot_that_the_robot_passed(goals):
    with talking() as say:
        passed = [FLAT.scene.robot[:2]]
        say.on_motion(lambda: passed.append(say.robot.status.pose[:2]))
        turn = say("go to the " + ", then the ".join(goals))
    assert length(turn.trail) == pytest.approx(length(passed), abs=0.01)
    assert (turn.trail[0], turn.trail[-1]) == (passed[0], pytest.approx(turn.pose[:2], abs=0.002))
    assert len(turn.trail) < 10 * len(goals) and turn.seconds > length(turn.trail) / SPEED - 0.001
