"""How soon the real screen answers a key, measured from outside it through a pseudo-terminal. POSIX only.

python benchmarks/screen.py
"""

import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from grounder.lexicon.entry import Entry
from grounder.lexicon.store import Lexicon

OBJECTS, WORDS = 1000, 10_000
SIZES = ((80, 24), (160, 48))
PAUSES = np.linspace(0.1, 0.5, 20)  # seconds before a key, so that it meets each sort of work in the background
KEY_GAP = 0.08  # seconds: 150 words a minute
COLOURS = ("red", "green", "blue", "yellow")
F2, ERASE = "\x1bOQ", "\x15"
ESCAPES = re.compile(r"\x1b\[[0-9;?<>]*[a-zA-Z]")


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def time(self, keys: str, pattern: str) -> float:
        """Milliseconds from sending the keys until the pattern is drawn."""
        began = arrived = time.perf_counter()
        drawn = b""
        os.write(self._descriptor, keys.encode())
        while not re.search(pattern, ESCAPES.sub("", drawn.decode(errors="ignore"))):
            if time.perf_counter() - began > 30:
                raise TimeoutError(f"{pattern} was never drawn")
            drawn += self._read(1)
            while more := self._read(0):  # a frame comes in pieces, and searching between them would hold it up
                drawn += more
            arrived = time.perf_counter()
        return 1000 * (arrived - began)

    def rest(self, seconds: float) -> None:
        until = time.perf_counter() + seconds
        while (left := until - time.perf_counter()) > 0:
            self._read(left)

    def type(self, text: str) -> Iterator[float]:
        for length, key in enumerate(text, 1):
            waited = self.time(key, re.escape(text[:length]))
            if length > 3:  # less than this is on the screen anyway
                yield waited
            self.rest(KEY_GAP - waited / 1000)

    def _read(self, timeout: float) -> bytes:
        return os.read(self._descriptor, 1 << 20) if select.select([self._descriptor], [], [], timeout)[0] else b""


@contextmanager
def wayword(home: Path, size: tuple[int, int], *arguments: str) -> Iterator[Terminal]:
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
    environment = os.environ | {"WAYWORD_HOME": str(home), "TERM": "xterm-256color", "COLORTERM": "truecolor"}
    command = [sys.executable, "-c", "from dialog.cli import main; main()", *arguments]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        try:
            yield Terminal(ours)
        finally:
            os.close(ours)
            process.terminate()


def crowded_world(path: Path) -> Path:
    rng = Random(0)
    objects = [
        {
            "type": rng.choice(["ball", "cone", "cube", "chair", "barrel"]),
            "color": rng.choice(COLOURS),
            "x": 2 + 2 * (number // 32) + rng.uniform(-0.3, 0.3),
            "y": 2 * (number % 32) - 31 + rng.uniform(-0.3, 0.3),
        }
        for number in range(OBJECTS)
    ]
    path.write_text(json.dumps({"objects": objects, "places": [{"name": "depot", "x": 68, "y": 20}]}))
    return path


def report(what: str, milliseconds: list[float]) -> None:
    median, slow, worst = np.percentile(milliseconds, [50, 95, 100])
    print(f"  {what:<44} median {median:5.0f} ms   95% {slow:5.0f} ms   worst {worst:5.0f} ms   n={len(milliseconds)}")


def at_rest(home: Path, size: tuple[int, int]) -> None:
    with wayword(home, size, "--world", "office") as terminal:
        terminal.time("", "Tell me")
        terminal.rest(1)
        lights = []
        for pause in PAUSES:
            terminal.time(f"{ERASE}go to the c", "go to the c")
            terminal.rest(pause)
            lights.append(terminal.time("h", "▐◆▌"))
            terminal.rest(KEY_GAP)
        report("key to the lit chairs on the map", lights)


def single_keys(terminal: Terminal) -> Iterator[float]:
    """Each key narrows the light from about 250 objects to 50."""
    for pause, (colour, key) in zip(PAUSES, cycle(product(COLOURS, "bc"))):
        terminal.time(f"{ERASE}go to the {colour} ", r"one of \d+ things")
        terminal.rest(pause)
        yield terminal.time(key, rf"one of \d+ {colour} {key}")


def while_driving(home: Path, size: tuple[int, int]) -> None:
    with wayword(home, size, "--world", str(crowded_world(home / "world.json")), "--speed", "1") as terminal:
        report("launch to first screen", [terminal.time("", "Tell me")])
        terminal.rest(1)
        terminal.time("go to the depot\r", r"─ \d+\.\d m")
        echoes, lights = [], []
        for colour in COLOURS:
            echoes += terminal.type(f"go to the {colour} ball next to the nearest chair")
            terminal.time(ERASE, "Say something")
            echoes += terminal.type(f"go to the {colour} ")
            for keys, kind in (("bal", "ball"), ("\x7f\x7f\x7fch", "chair"), ("\x7f\x7fcu", "cube"), ("\x7fo", "cone")):
                terminal.rest(0.2)
                lights.append(terminal.time(keys, rf"one of \d+ {colour} {kind}"))
            terminal.time(ERASE, "Say something")
        report("key to its echo", echoes)
        report("a burst of keys to what it refers to", lights)
        report("key to what it refers to", list(single_keys(terminal)))
        report("Esc to the robot's being at rest", [terminal.time("\x1b", "I stopped")])


def large_lexicon(home: Path, size: tuple[int, int]) -> None:
    with Lexicon(home / "lexicon.db") as lexicon:
        lexicon.learn(Entry(f"word{number:05}", "kind", "cube") for number in range(WORDS))
    with wayword(home, size) as terminal:
        terminal.time("", "Tell me")
        terminal.rest(2)
        openings = []
        for _ in range(5):
            openings.append(terminal.time(F2, "10,000 learned"))
            terminal.rest(0.5)
            terminal.time(F2, "Say something")
            terminal.rest(0.5)
        report("F2 to the list of words", openings)
        terminal.time(F2, "10,000 learned")
        terminal.time("/", "Search")
        terminal.rest(0.5)
        terminal.time("word0", "word0")
        narrowing = [("1", "1,000"), ("2", "100"), ("3", "10"), ("4", "1")]
        widening = [("\x7f", count) for count in ("10", "100", "1,000", "10,000")]
        filters = []
        for key, count in (narrowing + widening) * 4:
            terminal.rest(KEY_GAP)
            filters.append(terminal.time(key, f" {count} learned"))
        report("key to the filtered list", filters)


if __name__ == "__main__":
    for columns, rows in SIZES:
        for title, measure in (
            ("at rest in the office", at_rest),
            (f"driving among {OBJECTS:,} objects", while_driving),
            (f"{WORDS:,} words", large_lexicon),
        ):
            print(f"{columns}x{rows}, {title}")
            with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                measure(Path(folder), (columns, rows))
