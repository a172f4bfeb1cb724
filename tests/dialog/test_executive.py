import math
from dataclasses import dataclass
from threading import Event
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from dialog.acting.brake import stopped_on_exit
from dialog.acting.executive import Executive, Finished, Progress, StepStarted
from dialog.state.steps import Face, GoTo, Head, Move, Photo, Spin, Wait
from world.clock import InstantClock, RealClock
from world.geometry import Pose
from world.perception.frame import Frame
from world.robots.robot import Result, Rotate
from world.robots.simulator import Simulator
from world.scene import Place, Scene, Thing

BALL, CONE = Thing("ball", "ball", 3, 0), Thing("cone", "cone", 0, 4)
RED = Frame(np.full((3, 4, 3), (255, 0, 0), np.uint8), None, None, Pose(), 0.3)


def rig(clock=None, camera=None):
    clock = clock or InstantClock()
    robot, events, moving = Simulator((BALL, CONE), Pose(), clock=clock), [], Event()
    executive = Executive(
        robot, lambda: Scene((BALL, CONE)), lambda: None, camera, clock, events.append, lambda status: moving.set()
    )
    return SimpleNamespace(executive=executive, robot=robot, events=events, moving=moving)


def test_a_sequence_reports_the_things_and_named_places_it_visited():
    it = rig()
    steps = [GoTo(BALL, ""), GoTo(Place("hall", -2, 0), ""), GoTo(Place("", 0, 0), ""), Wait(3600), Face(CONE, "")]
    it.executive.start(steps)
    report = it.executive.wait()
    assert (report.visited, report.done, report.failed) == (("ball", "hall"), tuple(steps), None)
    assert it.robot.status.pose == pytest.approx(Pose(0, 0, math.pi / 2))
    assert [event.step for event in it.events if isinstance(event, StepStarted)] == steps
    assert any(isinstance(event, Progress) and event.status.path for event in it.events)
    assert it.events[-1] == Finished(report)


def test_the_first_failure_ends_the_sequence():
    it = rig()
    it.executive.start([Move(5), Spin(90)])
    report = it.executive.wait()
    assert (report.failed, report.outcome.result, it.robot.status.pose.yaw) == (Move(5), Result.BLOCKED, 0)


@pytest.mark.parametrize("first", [Move(-100), Wait(3600)])
def test_stop_drops_the_step_and_the_rest(first):
    it = rig(RealClock())
    it.executive.start([first, Spin(90)])
    assert it.executive.busy
    assert it.executive.stop()
    report = it.executive.wait()
    assert (report.failed, report.outcome.result, it.robot.status.pose.yaw) == (first, Result.CANCELLED, 0)
    assert not it.executive.busy


def test_a_new_sequence_replaces_the_one_under_way():
    it = rig(RealClock(20))
    it.executive.start([Move(-1000), GoTo(BALL, "")])
    assert it.moving.wait(10)
    it.executive.start([Head("north", math.pi / 2)])
    assert it.executive.wait().failed is None
    results = [event.report.outcome.result for event in it.events if isinstance(event, Finished)]
    assert results == [Result.CANCELLED, Result.ARRIVED]
    assert it.robot.status.pose.yaw == pytest.approx(math.pi / 2)


def test_photos_are_saved_side_by_side_in_their_own_colours(home):
    it = rig(camera=SimpleNamespace(capture=lambda: RED))
    it.executive.start([Photo(), Photo()])
    photos = it.executive.wait().photos
    assert sorted(photos) == sorted((home / "photos").iterdir())
    assert [cv2.imread(str(photo))[0, 0].tolist() for photo in photos] == [[0, 0, 255]] * 2


def test_a_photo_with_no_camera_fails():
    it = rig()
    it.executive.start([Photo()])
    assert "no camera" in it.executive.wait().outcome.reason


@dataclass(frozen=True)
class Pirouette:
    pass


def test_other_modules_can_add_steps():
    it = rig()
    it.executive.start([Pirouette()], {Pirouette: lambda step, pilot: pilot.perform(Rotate(1))})
    assert it.executive.wait().done == (Pirouette(),)
    assert it.robot.status.pose.yaw == pytest.approx(1)


def test_a_bug_in_a_step_reaches_whoever_waits():
    it = rig()
    it.executive.start([Pirouette()], {Pirouette: lambda step, pilot: 1 / 0})
    with pytest.raises(ZeroDivisionError):
        it.executive.wait()
    assert it.events[-1].report.outcome.result is Result.UNKNOWN


def test_a_crash_of_the_program_stops_the_robot():
    it = rig(RealClock())
    with pytest.raises(KeyError), stopped_on_exit(it.executive):
        it.executive.start([Move(-100)])
        assert it.moving.wait(10)
        raise KeyError
    assert it.executive.wait().outcome.result is Result.CANCELLED
