"""The commands that reach a robot, run as a user runs them."""

import json
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

from dialog.cli import main
from tests.world.robots.rig import served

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
        assert {frame["op"] for frame in sent} == {"subscribe", "unsubscribe", "call_service"}
        assert not [frame for frame in sent if "cancel" in frame.get("service", "")]


def test_doctor_gives_a_fix_for_each_failure():
    with served(missing=frozenset({"navigate_to_pose", "odom"}), unlocalised=True) as it:
        result = doctor(it.url, "--json")
    failures = [finding for finding in map(json.loads, result.output.splitlines()) if finding["verdict"] == "FAIL"]
    assert result.exit_code == 1
    assert [finding["subject"] for finding in failures if finding["fix"]] == ["navigation", "odometry", "pose"]


def test_a_bridge_without_rosapi_says_so():
    with served() as it:
        it.bridge.node.answer = lambda service, args: None
        result = doctor(it.url)
    assert (result.exit_code, "without rosapi" in result.stderr) == (3, True)


@pytest.mark.parametrize("command", [["doctor"]])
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
