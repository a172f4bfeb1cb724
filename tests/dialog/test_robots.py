"""The commands that reach a robot, run as a user runs them."""

import json
import os
import pty
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import pytest
from click.testing import CliRunner

from dialog.cli import main
from tests.world.robots.rig import HASTY, THINGS, eventually, room, served
from world.errors import NoConnection
from world.geometry import Pose
from world.robots.robot import Result
from world.robots.rosbridge.profiles import Profile
from world.robots.rosbridge.robot import RosbridgeRobot

WAYWORD = [sys.executable, "-c", "from dialog.cli import main; main()"]


def doctor(*args):
    return CliRunner().invoke(main, ["doctor", "--robot", *args])


@pytest.fixture
def closed_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"ws://127.0.0.1:{bound.getsockname()[1]}"


@pytest.mark.parametrize("model", ["tb2", "tb4"])
def test_doctor_passes_a_healthy_robot_and_sends_it_nothing(model):
    with served(model) as it:
        result = doctor(it.url, "--save", "lab")
        assert (result.exit_code, "note" in result.output) == (0, False), result.output
        assert doctor("lab").exit_code == 0
        sent = [frame for frame, by_us in it.frames if by_us]
        sent = [frame for frame in sent if frame.get("action") != "/wayword/no_such_action"]
        assert {frame["op"] for frame in sent} == {"subscribe", "unsubscribe", "call_service"}
        assert not [frame for frame in sent if "cancel" in frame.get("service", "")]


def test_doctor_gives_a_fix_for_each_failure():
    with served(missing=frozenset({"navigate_to_pose", "odom"}), unlocalised=True) as it:
        result = doctor(it.url, "--json")
    failures = [finding for finding in map(json.loads, result.output.splitlines()) if finding["verdict"] == "FAIL"]
    assert result.exit_code == 1
    assert [finding["subject"] for finding in failures if finding["fix"]] == ["navigation", "odometry", "pose"]


@pytest.mark.parametrize(
    ("faults", "code", "words"),
    [
        ({"dead": True}, 1, "but no server"),
        ({"old_bridge": True}, 1, "too old"),
        ({"missing": frozenset({"navigate_to_pose", "odom"})}, 1, "ROS_SUPER_CLIENT"),
        ({"namespaced_rosapi": True}, 0, "can take goals"),
    ],
)
def test_doctor_tells_what_only_seems_to_be_wrong_from_what_only_seems_right(faults, code, words):
    with served(**faults) as it:
        result = doctor(it.url)
    assert (result.exit_code, words in result.output) == (code, True), result.output


@pytest.mark.parametrize("hung", [("",), ("/topics",)], ids=["the bridge", "rosapi"])
def test_what_has_hung_is_to_be_restarted(hung):
    with served(hung=hung) as it, pytest.raises(NoConnection, match=r"(?i)restart"):
        RosbridgeRobot(Profile(url=it.url), replace(HASTY, connect=0.5))


def test_a_bridge_without_rosapi_says_so():
    with served() as it:
        it.bridge.node.answer = lambda service, args: None
        result = doctor(it.url)
    assert (result.exit_code, "without rosapi" in result.stderr) == (3, True)


@pytest.mark.parametrize("command", [["doctor"], ["chat", "--json"], ["say", "turn left"]])
def test_an_unreachable_robot_gets_one_line_and_exit_3(command, closed_port):
    result = CliRunner().invoke(main, [*command, "--robot", closed_port])
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (3, "", 1)
    assert "Is rosbridge running?" in result.stderr


def test_sim_serve_serves_until_it_is_ended():
    command = [*WAYWORD, "sim", "serve", "--port", "0", "--as", "tb3-noetic", "--fault", "drift"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if word.startswith("ws://127.0.0.1:"))
            assert "move_base at /move_base" in doctor(url).output
            second = CliRunner().invoke(main, ["sim", "serve", "--port", url.rpartition(":")[2]])
            assert (second.exit_code, "in use" in second.stderr) == (1, True)
        finally:
            server.terminate()
        assert server.wait(20) == 0


@pytest.fixture
def world(tmp_path):
    objects = [{"id": t.id, "type": t.kind, "color": t.colour, "x": t.x, "y": t.y} for t in THINGS]
    places = [{"name": "kitchen", "x": 4, "y": 0.2, "yaw": 1}, {"name": "warehouse", "x": -900, "y": 0}]
    (tmp_path / "world.json").write_text(json.dumps({"objects": objects, "places": places}))
    return str(tmp_path / "world.json")


def chat(sentences, *options):
    result = CliRunner().invoke(main, ["chat", "--json", "--no-log", *options], input="\n".join(sentences))
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("model", ["tb2", "tb4"])
def test_a_conversation_ends_over_rosbridge_where_it_does_in_the_simulator(model, world):
    sentences = [
        "go to the kitchen",
        "turn right 30 degrees and move forward 20 cm",
        "go to the red ball and then the traffic cone",
        "back up 10 cm",
        "stop",
    ]
    expected = chat(sentences, "--world", world)
    assert [turn["visited"] for turn in expected] == [["kitchen"], [], ["o1", "o2"], [], []]
    with served(model, odometry_origin=Pose(1, 2, 1)) as it:
        for ours, theirs in zip(chat(sentences, "--world", world, "--robot", it.url), expected, strict=True):
            assert (ours["reply"], ours["visited"]) == (theirs["reply"], theirs["visited"])
            assert ours["pose"] == pytest.approx(theirs["pose"], abs=0.05)


def test_a_detector_is_enough_to_find_things():
    with served() as it:
        (turn,) = chat(["go to the ball"], "--robot", it.url, "--perception", "detections")
    assert len(turn["visited"]) == 1
    assert (turn["pose"]["x"], turn["pose"]["y"]) == pytest.approx((1.35, 0), abs=0.05)


def test_a_place_is_remembered_for_its_own_map_only():
    with served(things=(), floor_map=room()) as it:
        chat(["move back 1 metre", "this is the zorble", "move forward 2 metres"], "--robot", it.url)
        assert chat(["go to the zorble"], "--robot", it.url)[0]["visited"] == ["zorble"]
    with served(things=(), floor_map=replace(room(), origin=Pose(-4, -4))) as it:
        assert "another map" in chat(["go to the zorble"], "--robot", it.url)[0]["reply"]
        assert not it.goals


@contextmanager
def driving(it, world, command=WAYWORD, stdin=subprocess.PIPE, **options):
    """Wayword as a process of its own, on its way to a distant place."""
    args = [*command, "say", "go to the warehouse", "--world", world, "--robot", it.url, "--perception", "map"]
    with subprocess.Popen(args, stdin=stdin, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            eventually(lambda: it.moving)
            yield process
        finally:
            process.kill()


def ending(it):
    (job,) = it.bridge.node.navigator.jobs
    return job.outcome and job.outcome.result


@pytest.mark.parametrize(("model", "number"), [("tb2", signal.SIGINT), ("tb4", signal.SIGTERM)])
def test_a_signal_cancels_the_goal_before_the_program_ends(model, number, world):
    with served(model, speed=1, blocking=True, lost_cancels=2) as it, driving(it, world) as process:
        process.send_signal(number)
        assert (process.wait(30), ending(it), process.stderr.read()) == (128 + number, Result.CANCELLED, "")


def test_closing_the_terminal_cancels_the_goal(world):
    terminal, device = pty.openpty()
    in_terminal = [*WAYWORD[:2], f"import fcntl, termios; fcntl.ioctl(0, termios.TIOCSCTTY); {WAYWORD[2]}"]
    with (
        served(speed=1) as it,
        driving(it, world, in_terminal, device, stdout=device, start_new_session=True) as process,
    ):
        os.close(device)
        os.close(terminal)
        assert (process.wait(30), ending(it)) == (128 + signal.SIGHUP, Result.CANCELLED)


@pytest.mark.parametrize("model", ["tb2", "tb4"])
def test_the_guard_cancels_the_goal_of_a_killed_program(model, world):
    with served(model, speed=1, lost_cancels=2) as it, driving(it, world) as process:
        process.kill()
        eventually(lambda: ending(it) is Result.CANCELLED)


def test_quitting_on_a_frozen_link_warns_and_leaves_the_stop_to_the_guard(world):
    with served(speed=1) as it, driving(it, world) as process:
        it.bridge.freeze()
        it.bridge.disconnect()
        process.terminate()
        assert "MAY STILL BE DRIVING" in process.communicate(timeout=30)[1]
        assert it.moving
        it.bridge.thaw()
        eventually(lambda: ending(it) is Result.CANCELLED)
