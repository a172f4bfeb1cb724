import base64
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event
from unittest.mock import patch

import pytest

from benchmarks.stopping import is_cancel, recording_what_is_sent, trial
from tests.world.robots.definitions import check_traffic
from tests.world.robots.rig import FAR, HASTY, PATIENT, connected, eventually
from world.geometry import Pose
from world.robots.robot import Drive, Result, Rotate
from world.robots.server.navigator import Job, Navigator

BOTH = pytest.mark.parametrize("model", ["tb2", "tb4"])


def foreign_goal(it):
    goal_id = base64.b64encode(os.urandom(16)).decode()
    job = Job("move_base" if it.robot.layout.ros == 1 else "navigate_to_pose", goal_id, Drive(FAR))
    it.bridge.node.navigator.submit(job)
    eventually(lambda: job.accepted)
    return job


@BOTH
@pytest.mark.parametrize("faults", [{"blocking": True, "lost_cancels": 3}, {"acceptance_delay": 0.3}], ids=str)
def test_a_stop_gets_through(model, faults):
    with connected(model, speed=5, **faults) as it:
        drive = it.begin(Drive(FAR))
        eventually(lambda: it.goals)
        assert it.robot.stop()
        assert all(job.outcome for job in it.bridge.node.navigator.jobs)
        assert drive.result().result is Result.CANCELLED


def test_a_behaviour_is_stopped_as_a_drive_is():
    with connected(speed=1) as it:
        spin = it.begin(Rotate(100))
        eventually(lambda: it.moving)
        assert it.robot.stop()
        assert (spin.result().result, it.moving) == (Result.CANCELLED, False)


def test_nothing_is_sent_once_halted():
    with connected() as it:
        halt = Event()
        halt.set()
        assert it.robot.perform(Drive(FAR), halt, print).result is Result.CANCELLED
        assert not it.goals


def test_a_stop_that_odometry_denies_is_not_confirmed():
    with connected(timing=HASTY, speed=5) as it, patch.object(Navigator, "is_moving", True):
        drive = it.begin(Drive(FAR))
        eventually(lambda: it.robot.status.path)
        assert not it.robot.stop()
        assert drive.result().result is Result.UNKNOWN


def test_cancelling_goes_on_after_an_unconfirmed_stop():
    with connected(timing=HASTY, speed=5, lost_cancels=10**6) as it:
        it.begin(Drive(FAR))
        eventually(lambda: it.moving)
        assert not it.robot.stop()
        it.faults.lost_cancels = 0
        eventually(lambda: not it.moving)


@BOTH
def test_stop_ends_anybodys_goal_but_quitting_only_ours(model):
    with connected(model, speed=5) as it:
        job = foreign_goal(it)
        assert it.robot.stop()
        assert job.outcome.result is Result.CANCELLED
        job = foreign_goal(it)
        assert it.robot.close()
        time.sleep(0.1)
        assert not job.halt.is_set()


@pytest.mark.parametrize(("model", "fault"), [("tb2", "disconnect"), ("tb4", "freeze")])
def test_after_a_lost_link_our_stale_goal_is_cancelled_and_nothing_is_replayed(model, fault):
    # Only the loss is noticed hastily. A cancel that is given too little time is rightly followed by everybody's.
    with connected(model, replace(PATIENT, connect=HASTY.connect, silence=HASTY.silence), speed=5) as it:
        drive = it.begin(Drive(FAR))
        eventually(lambda: it.moving and it.robot.status.path)
        it.bridge.freeze()
        if fault == "disconnect":
            it.bridge.disconnect()
        assert drive.result().result is Result.UNKNOWN
        eventually(lambda: it.notices)
        assert "MAY STILL BE DRIVING" in it.notices[0].message
        assert it.robot.status.link == "lost"
        assert it.do(Drive(Pose(1, 1))).result is Result.REJECTED
        assert it.moving
        it.bridge.thaw()
        eventually(lambda: any("is now cancelled" in notice.message for notice in it.notices))
        assert (it.moving, len(it.goals)) == (False, 1)
        cancels = [frame for frame, by_us in it.frames if by_us and is_cancel(frame)]
        assert {} not in [frame.get("args", frame.get("msg")) for frame in cancels]  # that would be everybody's
        check_traffic(list(it.frames), it.robot.layout.ros)
        assert it.do(Rotate(0.1)).arrived


def test_no_goal_is_written_to_a_bridge_that_has_just_frozen():
    with connected(timing=HASTY) as it:
        it.bridge.freeze()
        assert it.do(Drive(FAR)).result is Result.REJECTED
        it.bridge.thaw()
        eventually(lambda: it.robot.link.up)
        assert not it.goals


def test_stops_among_random_faults():
    with recording_what_is_sent(), ThreadPoolExecutor(6) as pool:
        timing = replace(PATIENT, stall=2, acceptance=3)
        assert [each.violations for each in pool.map(lambda seed: trial(seed, timing), range(6))] == [[]] * 6
