"""Times the lexicon at 10,000 words, lessons, the log, world files, and the commands that should answer at once.

Run: python benchmarks/lexicon.py
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import count
from pathlib import Path

import yaml

from dialog.log.writer import TurnLog
from dialog.session import Settings, open_session
from dialog.state.turn import Stance, Turn
from grounder.lexicon import browsing, editing, importing
from grounder.lexicon.entry import Entry
from grounder.lexicon.exportfile import read_export
from grounder.lexicon.exporting import export
from grounder.lexicon.store import Lexicon
from world.scene import Thing
from world.worldfile import load_world, parse_world

SIZE = 10_000
serial = count()


def measure(name, action, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    print(f"{name:<46}{statistics.median(times) * 1000:10.3f} ms")


def launch(*args):
    subprocess.run([Path(sys.executable).with_name("wayword"), *args], check=True, capture_output=True)


def time_lexicon(folder):
    measure("create a lexicon", lambda: Lexicon(folder / f"{next(serial)}.db").close())
    path = folder / "large.db"
    with Lexicon(path) as lexicon:
        lexicon.learn(Entry(f"word {number}", "kind", "cube") for number in range(SIZE))
        measure("open, and read every entry", lambda: Lexicon(path).entries())
        measure("entries, unchanged", lexicon.entries, 1000)
        measure("confirm", lambda: lexicon.confirm("ball", "sphere", utterance="the far one"), 1000)
        measure("learn", lambda: lexicon.learn([Entry(f"new {next(serial)}", "kind", "cone")]), 50)
        measure("rename", lambda: editing.rename(lexicon, f"word {next(serial)}", f"other {next(serial)}"))
        measure("undo", lexicon.undo)
        measure("search", lambda: browsing.senses(lexicon, "word 12"))
        measure("export", lambda: (folder / "words.jsonl").write_text(export(lexicon), "utf-8"))
        measure("import", lambda: importing.apply(Lexicon(), read_export(folder / "words.jsonl")), 3)
    measure("wayword --help", lambda: launch("--help"))
    measure(
        "wayword lexicon list, making the file",
        lambda: launch("lexicon", "list", "--lexicon", folder / f"{next(serial)}"),
    )
    for args in ["list"], ["list", "--json"], ["show", "word 7"]:
        measure(f"wayword lexicon {' '.join(args)}", lambda args=args: launch("lexicon", *args, "--lexicon", path))


def time_lessons(folder):
    """From the line to the reply, by when the new word can be used."""
    with Lexicon(path := folder / "larger.db") as lexicon:
        lexicon.learn(Entry(f"word {number}", "kind", "cube") for number in range(2 * SIZE))
    with open_session(Settings(lexicon_path=path, logging=False)) as session:
        say = session.conversation.say
        say("call this spot the zorb").result()  # which loads the dictionary
        measure(f"a lesson among {2 * SIZE:,} words", lambda: say(f"call this spot bay {next(serial)}").result(), 15)
        measure("undoing it", lambda: say("undo").result(), 15)
        assert len(session.conversation.lexicon.history()) == 32


def time_log(folder):
    turn = Turn(Stance.ACT, "OK.", "go", referents=tuple((Thing(f"o{n}", "cube", n, 0), 0.1) for n in range(10)))
    start = time.process_time()
    with closing(TurnLog(path=folder / "log.db")) as log:
        measure("log a turn", lambda: log.decided(turn), SIZE)
    assert log.conversation and not log.problem
    print(f"{'...with the writing thread, mean CPU':<46}{(time.process_time() - start) * 1000 / SIZE:10.3f} ms")


def time_worlds(folder):
    objects = [
        {"id": f"o{n}", "type": "cone", "color": "red", "x": n / 7, "y": n % 9, "size": 0.3} for n in range(SIZE)
    ]
    measure("parse a world of 20 objects", lambda: parse_world({"objects": objects[:20]}), 200)
    for suffix, write in ("json", json.dumps), ("yaml", yaml.safe_dump):
        (path := folder / f"world.{suffix}").write_text(write({"objects": objects}))
        measure(f"load {SIZE:,} objects from {suffix}", lambda path=path: load_world(path), 3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in time_lexicon, time_lessons, time_log, time_worlds:
            part(Path(scratch))
