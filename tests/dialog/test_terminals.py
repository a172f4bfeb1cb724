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

    def exit_code(self):
        with suppress(OSError):
            while select.select([self.descriptor], [], [], 20)[0] and (more := os.read(self.descriptor, 1 << 16)):
                self.drawn += more
        return self.process.wait(20)


@contextmanager
def chat(tmp_path, *options):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (30, 110))
    command = [sys.executable, "-c", PROGRAM, tmp_path / "closed", "chat", *options]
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
            terminal.send("2\r" if stop == "\x1b" else "go to the kitchen\r", "")
            terminal.send("/status\r", "Link: ")
            terminal.send(stop, "Stopped")
        terminal.send("/status\r", "Nothing is under way")
        terminal.send("/lexicon add wug cone\r", "Change ")
        terminal.send("/lexicon add\r", "Error: ")
        terminal.send("where is the wu\t", "wug|g")
        terminal.send("\x15quit\r", "")
        assert terminal.exit_code() == 0


@pytest.mark.parametrize("options", [[], ["--plain"]], ids=["screen", "plain"])
@pytest.mark.parametrize("ending", ["quit", "terminate", "hang up"])
def test_every_ending_stops_the_robot_and_restores_the_terminal(tmp_path, options, ending):
    with chat(tmp_path, *options) as terminal:
        terminal.send("move forward 1 m, then turn left 3000 degrees\r/status\r", "Link: ")
        if ending == "hang up":
            os.close(terminal.descriptor)
            terminal.descriptor = os.open(os.devnull, os.O_RDONLY)  # the same number, for `chat` to close
            terminal.process.wait(20)
        else:
            terminal.send("\x11", "") if ending == "quit" else terminal.process.terminate()
            assert terminal.exit_code() == (0 if ending == "quit" else 128 + signal.SIGTERM)
            assert b"Traceback" not in terminal.drawn
            assert termios.tcgetattr(terminal.descriptor)[3] & termios.ECHO
            assert terminal.drawn.count(b"\x1b[?1049h") == terminal.drawn.count(b"\x1b[?1049l")
        assert (tmp_path / "closed").exists()
