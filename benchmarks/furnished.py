"""Times people's sorts of description among boxes, with nothing cached: the median and 95th percentile of CPU time."""

import time
from dataclasses import replace
from itertools import count, islice

from benchmarks.understanding import summary
from corpora import rooms
from grounder.cache import Cache
from grounder.parsing.rarity import frequencies
from grounder.situation import Grounder

SPACING = 15  # metres between the copies of a room


def resized(scene, total, referent):
    """The room cut down, or copied across a wide floor, to so many objects."""
    things = sorted(scene.things, key=lambda thing: thing.id != referent)
    copies = (
        thing._replace(id=f"{thing.id}-{n}", x=thing.x + SPACING * (n % 6), y=thing.y + SPACING * (n // 6))
        for n in count()
        for thing in things
    )
    return replace(scene, things=tuple(islice(copies, total)))


def timed(text, scene):
    situation = Grounder(cache=Cache(0)).situation(scene)
    start = time.process_time()
    for clause in situation.parser.read(text)[0].clauses:
        if clause.target:
            situation.believe(clause.target)
    return 1000 * (time.process_time() - start)


def main():
    frequencies()
    examples = [example for room in rooms.written() for example in room.examples[::10]]
    for total in (1000, 20, 1000):  # the first pass is for lazy imports and word lists
        times = [timed(text, resized(scene, total, referent)) for text, scene, referent in examples]
        print(f"{total:>5} objects {summary(times)} ms")


if __name__ == "__main__":
    main()
