"""Both live front ends as real processes, on a pseudo-terminal."""

import os
import re
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

from tests.world.robots.rig import eventually, served

pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")

# The program takes the terminal as its own, so that closing it hangs up, and notes that the robot was let go of.
PROGRAM = """
import fcntl, pathlib, sys, termios
from dialog.cli import main
from dialog.acting.brake import Brake
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
close = Brake.close
Brake.close = lambda self: pathlib.Path(sys.argv[1]).touch() or close(self)
main(sys.argv[2:])
"""
CONTROLS = re.compile(r"\x1b\[[0-9;?<>]*[ $]?[a-zA-Z]")
STOPPED = "(?s)^(?=.*I stopped)(?=.*Stopped)"  # the drive has ended, and the robot has confirmed it


class Terminal:
    def __init__(self, descriptor, process):
        self.descriptor, self.process, self.drawn = descriptor, process, b""

    def send(self, keys, expected):
        os.write(self.descriptor, keys.encode())
        start, deadline = len(self.drawn), time.monotonic() + 30
        while not re.search(expected, shown := CONTROLS.sub("", self.drawn[start:].decode(errors="ignore"))):
            assert time.monotonic() < deadline, shown
            if select.select([self.descriptor], [], [], 0.1)[0]:
                self.drawn += os.read(self.descriptor, 1 << 16)

    def hang_up(self):
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self.descriptor)  # which leaves `chat` something to close
        self.process.wait(20)

    def exit_code(self):
        with suppress(OSError):
            while select.select([self.descriptor], [], [], 20)[0] and (more := os.read(self.descriptor, 1 << 16)):
                self.drawn += more
        return self.process.wait(20)


@contextmanager
def chat(tmp_path, *options, program=PROGRAM):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (30, 110))
    command = [sys.executable, "-c", program, tmp_path / "closed", "chat", *options]
    environment = os.environ | {"TERM": "xterm-256color", "PROMPT_TOOLKIT_NO_CPR": "1"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, env=environment, start_new_session=True, **streams) as process:
        os.close(theirs)
        try:
            terminal = Terminal(ours, process)
            terminal.send("", "go to")
            yield terminal
        finally:
            process.kill()
            with suppress(OSError):
                os.close(ours)


def test_a_plain_conversation(tmp_path):
    with chat(tmp_path, "--plain", "--speed", "0.1") as terminal:
        terminal.send("go to the blue ball\r", r"2\. the")
        for stop in ("\x1b", "\x03"):
            terminal.send("2\r" if stop == "\x1b" else "go to the kitchen\r", "I'll go")
            terminal.send("/status\r", "Link: ")
            terminal.send(stop, STOPPED)
        terminal.send("/status\r", "Nothing is under way")
        terminal.send("/lexicon add wug cone\r", "Change ")
        terminal.send("/lexicon add\r", "Error: ")
        terminal.send("where is the wu\t", "wug|g")
        terminal.send("\x15quit\r", "")
        assert terminal.exit_code() == 0


def test_a_plain_stop_is_heard_whatever_comes_with_it_and_whatever_is_running(tmp_path):
    os.mkfifo(endless := tmp_path / "endless.json")
    with chat(tmp_path, "--plain", "--speed", "0.1") as terminal:
        for stop in ("\r\x1b", "\x1b\t", "\x1d\x1b", "\x1a", "turn right\x1b\r"):
            terminal.send("turn left 700 degrees\r", "I'll turn left")
            terminal.send(stop, STOPPED)
        terminal.send("\r\x1b", 'Dropped "turn right"')

        terminal.send("turn left 700 degrees\r", "I'll turn left")
        terminal.send(f"/lexicon import {endless}\r", "")
        with endless.open("w"):  # once the command is reading it
            terminal.send("\x1b", STOPPED)
            terminal.send("\x03", "Stopped")
            terminal.send("/status\r", "Nothing is under way")

        terminal.send("turn left 700 degrees\r", "I'll turn left")
        terminal.send("/lexicon browse\r", "Details")
        terminal.send("\x03", "I stopped")
        terminal.send("\x11", "I stopped")  # it is told again, to stay in the chat


def test_the_screen_stops_for_a_suspension_and_leaves_a_dead_terminal_without_a_signal(tmp_path):
    with chat(
        tmp_path, "--speed", "0.1", program=PROGRAM.replace("fcntl.ioctl(0, termios.TIOCSCTTY, 0)", "")
    ) as terminal:
        terminal.send("turn left 700 degrees\r", "I'll turn left")
        terminal.process.send_signal(signal.SIGTSTP)  # with no shell above it, the system wakes it at once
        terminal.send("", STOPPED)
        assert terminal.drawn.count(b"\x1b[?1049l") == 1
        terminal.hang_up()
        assert (tmp_path / "closed").exists()


def test_piped_lines_stop_before_a_suspension_and_do_not_go_on_after_it():
    with served(speed=1) as robot:
        launch = [sys.executable, "-c", "from dialog.cli import main; main()"]
        command = [*launch, "chat", "--json", "--robot", robot.url, "--perception", "map"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as process:
            try:
                process.stdin.write(b"turn left 700 degrees, then move forward 1 m\nturn right\n")
                process.stdin.close()
                eventually(lambda: robot.moving)
                process.send_signal(signal.SIGTSTP)
                assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1]) and not robot.moving
                process.send_signal(signal.SIGCONT)
                assert (process.wait(20), len(robot.goals)) == (130, 1)
            finally:
                process.kill()


@pytest.mark.parametrize("options", [[], ["--plain"]], ids=["screen", "plain"])
@pytest.mark.parametrize("ending", ["quit", "terminate", "hang up"])
def test_every_ending_stops_the_robot_and_restores_the_terminal(tmp_path, options, ending):
    with chat(tmp_path, *options) as terminal:
        terminal.send("move forward 1 m, then turn left 3000 degrees\r/status\r", "Link: ")
        if ending == "hang up":
            terminal.hang_up()
        else:
            terminal.send("\x11", "") if ending == "quit" else terminal.process.terminate()
            assert terminal.exit_code() == (0 if ending == "quit" else 128 + signal.SIGTERM)
            assert b"Traceback" not in terminal.drawn
            assert termios.tcgetattr(terminal.descriptor)[3] & termios.ECHO
            assert terminal.drawn.count(b"\x1b[?1049h") == terminal.drawn.count(b"\x1b[?1049l")
        assert (tmp_path / "closed").exists()
