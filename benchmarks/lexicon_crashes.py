"""Kills processes that share a lexicon at random moments, and checks that nothing acknowledged is lost.

Run: python benchmarks/lexicon_crashes.py [KILLS]
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path

from grounder.lexicon import editing, importing
from grounder.lexicon.entry import Entry
from grounder.lexicon.snapshot import StoredSnapshot
from grounder.lexicon.store import Lexicon

BATCH = 50  # words in each import
WORKERS = 2


def work(path: Path, name: str) -> None:
    """Create or open the file, then learn, rename and import for ever, printing each word once it is saved."""
    import sqlite_utils  # noqa: F401  so that an early kill lands in the migration, not in this import

    from grounder.lexicon.exportfile import read_export

    print("ready", flush=True)
    sys.stdin.readline()
    lexicon = Lexicon(path)
    for number in count():
        word = f"{name}x{number}"
        pictures = [StoredSnapshot(random.randbytes(5_000), "photo") for _ in range(2)]
        lexicon.learn([Entry(word, "kind", word)], snapshots={word: pictures})
        print(word, flush=True)
        editing.rename(lexicon, word, f"{word} renamed")
        print(f"{word} renamed", flush=True)
        lines = (json.dumps({"word": f"{word} {n}", "category": "phrase", "meaning": word}) for n in range(BATCH))
        path.with_name(name).write_text("\n".join(lines))
        importing.apply(lexicon, read_export(path.with_name(name)))
        print(f"{word} 0", flush=True)


def check(path: Path, acknowledged: list[str]) -> None:
    with Lexicon(path) as lexicon:
        with lexicon.database.reading() as connection:
            assert connection.execute("pragma integrity_check").fetchall() == [("ok",)]
        words = {entry.word for entry in lexicon.entries()}
        assert all(word in words or f"{word} renamed" in words for word in acknowledged), "a lesson was lost"
        kinds = {entry.word: 2 for entry in lexicon.entries() if entry.category == "kind"}
        assert Counter(snapshot.kind for snapshot in lexicon.snapshots()) == kinds, "a lesson or a rename is half done"
        batches = Counter(entry.meaning for entry in lexicon.entries() if entry.category == "phrase")
        assert set(batches.values()) <= {BATCH}, "an import is half done"


def kill_repeatedly(folder: Path, kills: int, seed: int) -> int:
    """Each file has three rounds: the first is cut short as the file is made. Returns how many lessons were checked."""
    rng = random.Random(seed)
    acknowledged: dict[Path, list[str]] = {}
    for turn in range(kills // WORKERS):
        path, is_new = folder / f"{turn // 3}.db", turn % 3 == 0
        commands = ([sys.executable, __file__, "work", str(path), f"w{turn}n{n}"] for n in range(WORKERS))
        workers = [subprocess.Popen(c, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for c in commands]
        said = []
        try:
            assert [worker.stdout.readline() for worker in workers] == ["ready\n"] * WORKERS
            for worker in workers:
                print(file=worker.stdin, flush=True)
            said += [] if is_new else [workers[0].stdout.readline()]
            for worker in workers:
                time.sleep(rng.uniform(0, 0.008 if is_new else 0.1))
                assert worker.poll() is None, "a worker failed by itself"
                worker.kill()
        finally:
            for worker in workers:
                worker.kill()
                with worker:
                    said += worker.stdout.readlines()
        acknowledged.setdefault(path, []).extend(line[:-1] for line in said if line.endswith("\n"))
        check(path, acknowledged[path])
    return sum(map(len, acknowledged.values()))


if __name__ == "__main__":
    if sys.argv[1:2] == ["work"]:
        work(Path(sys.argv[2]), sys.argv[3])
    kills = int(sys.argv[1]) if sys.argv[1:] else 200
    with tempfile.TemporaryDirectory() as scratch:
        print(f"{kills} kills; all {kill_repeatedly(Path(scratch), kills, seed=0):,} acknowledged changes were whole")
