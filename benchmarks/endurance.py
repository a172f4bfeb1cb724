"""Whether memory and turn time stay flat while the robot drives and the scene changes. Linux only.

python benchmarks/endurance.py [TURNS]
"""

import os
import resource
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from random import Random
from statistics import quantiles

from benchmarks.clutter import clutter
from dialog.session import Settings, open_session
from world.worldfile import World

SENTENCES = (
    "go to the {0}",
    "go to the nearest {0}",
    "where is the {0} closest to the leftmost {1}?",
    "face the farthest {1}",
    "how many {0}s are there?",
    "turn left {2} degrees",
    "go to the zorp{2} thing please",
    "no, the other one",
)
BLOCKS = 10


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def nudged(things, rng):
    at = rng.randrange(len(things))
    moved = things[at]._replace(x=things[at].x + rng.uniform(-0.02, 0.02), y=things[at].y + rng.uniform(-0.02, 0.02))
    return (*things[:at], moved, *things[at + 1 :])


def converse(session, turns, rng):
    """Yields the milliseconds that each turn took to decide."""
    (conversation, surroundings), options, replied = session, (), []
    conversation.listen(lambda _: replied.append(time.perf_counter()))
    for _ in range(turns):
        surroundings.listed = nudged(surroundings.listed, rng)
        looks = [f"{thing.colour} {thing.kind}" for thing in rng.sample(surroundings.listed, 2)]
        text = "1" if options else rng.choice(SENTENCES).format(*looks, rng.randint(1, 180))
        replied.clear()
        start, options = time.perf_counter(), conversation.say(text).result().options
        yield 1000 * (replied[0] - start)


def main():
    turns, rng = int(sys.argv[1]) if sys.argv[1:] else 10_000, Random(0)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["WAYWORD_HOME"] = folder
        with open_session(Settings(World(clutter(rng, 30, twins=4)), Path(folder, "lexicon.db"))) as session:
            times = converse(session, turns, rng)
            print("  turns  median ms  95th ms  resident MB")
            for block in range(1, BLOCKS + 1):
                cuts = quantiles(islice(times, turns // BLOCKS), n=20)
                print(f"{block * turns // BLOCKS:7} {cuts[9]:10.2f} {cuts[18]:8.2f} {resident_megabytes():12.0f}")


if __name__ == "__main__":
    main()
