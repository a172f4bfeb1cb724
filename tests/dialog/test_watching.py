"""The camera in real time, over rosbridge."""

from contextlib import contextmanager
from threading import Event

import pytest

from dialog import session
from tests.dialog.discovery import scene, talking
from tests.world.robots.rig import eventually, room, served
from world.perception import pipeline
from world.robots.rosbridge.camera import RosCamera

WORLD = scene("red cube 2 0", "blue cone -1 1.8")


@contextmanager
def remote(world=WORLD, lexicon=None, floor_map=None, speed=30, perception=("camera",)):
    with (
        served("tb4", things=world.scene.things, floor_map=floor_map, speed=speed) as server,
        talking(None, lexicon, perception, robot=server.url) as user,
    ):
        user.things, user.server = world.scene.things, server
        yield user


def test_a_new_kind_is_learned_over_rosbridge_and_known_in_the_simulator(tmp_path):
    with remote(lexicon=tmp_path / "words.db", floor_map=room()) as user:
        assert len(user.insist("go to the blue wumble", 1)) == 2
        assert (user.at, len(user.known)) == (1, 2)
    with talking(scene("green cone 2 0"), tmp_path / "words.db") as user:
        assert [thing.kind for thing in user.known] == ["wumble"]


@pytest.mark.parametrize("floor_map", [None, room()], ids=["no map", "map"])
def test_things_are_remembered_only_on_a_map(tmp_path, floor_map):
    with remote(lexicon=tmp_path / "words.db", floor_map=floor_map) as user:
        site, sight = user.surroundings.site, user.surroundings.sight
        sight.remember()
        assert (len(user.known), len(user.lexicon.remembered(site))) == (1, int(floor_map is not None))


def test_a_full_turn_shows_all_that_is_around():
    with remote(scene("red cube 0 2", "blue cone -2 0", "green sphere 0 -2"), speed=200) as user:
        user.say("turn left 360 degrees")
        assert len(user.known) == 3


def test_a_search_over_rosbridge_stops():
    with remote(speed=1) as user:
        turn = user.conversation.say("find the ball")
        eventually(lambda: user.server.goals)
        assert user.say("stop").reply == "Stopped."
        goals = len(user.server.goals)
        assert turn.result(30).failed
        assert (user.server.moving, len(user.server.goals)) == (False, goals)


def test_a_silent_camera_is_reported_and_never_passes_for_an_empty_room(monkeypatch):
    with remote() as user:
        monkeypatch.setattr(RosCamera, "capture", lambda _: None)
        search = user.say("find the ball")
        assert (search.failed, "camera sends no" in search.reply, user.server.goals) == (True, True, [])
        assert "can't check" in user.say("go to the cube").reply


def test_the_watcher_outlives_a_frame_that_it_cannot_handle(monkeypatch):
    with talking(WORLD, speed=50, bugs=True) as user:
        sight = user.surroundings.sight
        with monkeypatch.context() as broken:
            broken.setattr(pipeline, "sight", lambda *_: 1 / 0)
            eventually(lambda: sight.trouble)
            eventually(lambda: any("ZeroDivisionError" in text for text in user.remarks))
            assert "ZeroDivisionError" in user.say("find the ball").reply
        user.rearrange(scene("red cube 2 0", "green sphere 2 1").scene.things)
        eventually(lambda: len(user.known) == 2 and not sight.trouble)


def test_an_answer_from_memory_says_that_the_camera_is_out(monkeypatch):
    with talking(WORLD, speed=50) as user:
        monkeypatch.setattr(user.surroundings.camera, "capture", lambda: None)
        eventually(lambda: user.surroundings.sight.trouble)
        assert "camera sends no" in user.say("what do you see").reply


@pytest.fixture
def hanging():
    """A capture that doesn't return until the test is over."""
    waiting, over = Event(), Event()

    def capture(*_):
        waiting.set()
        over.wait()

    yield capture, waiting
    over.set()


def test_a_hanging_camera_holds_up_no_lesson_stop_or_exit(monkeypatch, hanging):
    capture, waiting = hanging
    with talking(WORLD, speed=50) as user:
        monkeypatch.setattr(user.surroundings.camera, "capture", capture)
        assert waiting.wait(20)
        user.say("wumble means cube")
        assert user.meanings("wumble") == [("cube", True)]
        user.begin("find the ball")
        assert user.say("stop").reply == "Stopped."


def test_a_hanging_camera_that_nobody_asked_for_does_not_hold_up_the_start(monkeypatch, hanging):
    monkeypatch.setattr(RosCamera, "capture", hanging[0])
    monkeypatch.setattr(session, "FIRST_FRAME", 0.1)
    with remote(perception=()) as user:
        assert user.say("hello") and "no picture" in user.remarks[0]
