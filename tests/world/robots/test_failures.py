"""A bug on any thread reaches threading.excepthook, and leaves the robot stoppable."""

import shutil
import sys
import threading
from dataclasses import replace

import pytest

from tests.world.robots.rig import FAR, PATIENT, connected, eventually
from world.robots.robot import Drive, Rotate
from world.robots.rosbridge.link import Lane

WATCHFUL = replace(PATIENT, review=0.1)


@pytest.fixture
def failures(monkeypatch):
    seen = []
    monkeypatch.setattr(threading, "excepthook", lambda failure: seen.append(failure.exc_value))
    return seen


def raising(error):
    def bug(*_):
        raise error

    return bug


@pytest.mark.parametrize("model", ["tb2", "tb4"])
def test_a_bug_at_every_message_is_told_once_and_a_stop_is_still_confirmed(model, failures):
    with connected(model, speed=5) as it:
        it.begin(Drive(FAR))
        eventually(lambda: it.moving)
        it.robot.senses.transforms.hear = raising(error := RuntimeError())
        eventually(lambda: failures)
        assert it.robot.stop()
        assert (failures, it.robot.link.losses) == ([error], 0)


def test_a_lane_whose_listener_dies_is_renewed(failures):
    with connected(timing=WATCHFUL) as it:
        lane = it.robot.link[Lane.BULK]
        lane._receive = raising(error := RuntimeError())
        eventually(lambda: it.robot.link[Lane.BULK] is not lane)
        assert failures == [error]


def test_a_frame_that_cannot_be_sent_is_told_of(failures):
    with connected() as it:
        it.robot.link[Lane.BRAKE].publish("/cmd_vel", {"linear": object()})
        assert [type(error) for error in failures] == [TypeError]
        assert it.robot.stop()


def test_malformed_messages_and_listings_are_skipped(failures):
    with connected(timing=WATCHFUL) as it:
        answer, asked = it.bridge.node.answer, []
        it.bridge.node.answer = lambda name, args: asked.append(name) or (answer(name, args) or {}) | {"topics": None}
        for junk in ({}, {"pose": None}, []):
            it.bridge.broadcast("/odom", junk)
        eventually(lambda: asked.count("/rosapi/topics") > 1)
        assert it.do(Rotate(0.1)).arrived
        assert failures == []


def test_a_bug_while_looking_for_new_topics_is_told_of(failures):
    with connected(timing=WATCHFUL) as it:
        it.robot.senses.listen = raising(error := KeyError())
        eventually(lambda: failures == [error])


def test_a_guard_that_dies_is_told_of(failures, monkeypatch):
    with connected() as it:
        monkeypatch.setattr(sys, "executable", shutil.which("false"))
        it.do(Rotate(0.1))
        eventually(lambda: failures)
        assert "guard" in str(failures[0])


def test_no_goal_is_sent_if_the_guard_cannot_be_started(monkeypatch, tmp_path):
    with connected() as it:
        with monkeypatch.context() as patch, pytest.raises(OSError):
            patch.setattr(sys, "executable", str(tmp_path / "python"))
            it.do(Drive(FAR))
        assert not it.goals
        assert it.do(Rotate(0.1)).arrived
