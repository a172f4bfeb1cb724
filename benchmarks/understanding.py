"""Times understanding and questions against the size of the scene, with nothing cached.

    python benchmarks/understanding.py [--objects 20 1000 10000] [--seed 0] [--corpus FILE]

Times are the median and the 95th percentile. A corpus is JSON Lines of {"text", "world"}; each of its
sentences is timed in a fresh conversation.
"""

import argparse
import json
import resource
import time
from pathlib import Path
from random import Random
from statistics import quantiles

from benchmarks.clutter import clutter
from dialog.deciding.responding import hear
from dialog.state.discourse import Discourse
from dialog.state.moment import Moment
from grounder.cache import Cache
from grounder.parsing.grammar import applied
from grounder.parsing.rarity import frequencies
from grounder.situation import Grounder
from world.worldfile import parse_world

UNDERSTOOD = (
    "where is the nearest {0}",
    "where is the second farthest {0}",
    "where is the {0} closest to the leftmost {1}",
    "where is the {0} next to a {1}",
    "where is the {0} behind the {1} that is farthest from the nearest {2}",
    "where is the {0} between the nearest {1} and a {2}",
)
ASKED = ("go to the {0}", "go to the {3}", "face the {4} one")
PLANS = ("go to the nearest {0}, then the {1} closest to you, then turn left twice",)
SETS = ("where is the leftmost {0} in the nearest row", "where is the nearest group of {0}s")


def timings(scene, templates, rng, count=60):
    situation = Grounder(cache=Cache(0)).situation(scene)
    found = []
    for _ in range(count):
        things = rng.sample(scene.things, 3)
        words = [*(f"{thing.colour} {thing.kind}" for thing in things), things[0].kind, things[0].colour]
        found.append(timed(rng.choice(templates).format(*words), situation.seen_from(scene.robot)))
    return found


def timed(text, situation):
    for cached in (situation.parser.read, situation.parser.vocabulary.senses, applied):
        cached.cache_clear()
    start = time.perf_counter()
    hear(text, Discourse(pose := situation.scene.robot), Moment(situation)).turn(text, pose).record()
    return 1000 * (time.perf_counter() - start)


def summary(milliseconds):
    cuts = quantiles(milliseconds, n=20, method="inclusive")
    return f"{cuts[9]:7.2f} /{cuts[18]:7.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--objects", type=int, nargs="+", default=[20, 1000, 10_000])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--corpus", type=Path)
    args = parser.parse_args()
    frequencies()
    timings(clutter(Random(0), 3000), UNDERSTOOD + SETS, Random(0), 12)  # lazy imports are start-up, and not timed

    print("objects   understand ms     question ms       rows, groups ms   plans ms          peak MB")
    for count in args.objects:
        rng = Random(args.seed)
        scene = clutter(rng, count, twins=3)
        columns = [summary(timings(scene, templates, rng)) for templates in (UNDERSTOOD, ASKED, SETS, PLANS)]
        print(f"{count:>7}", *columns, f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:7.0f}", sep="  ")
    if args.corpus:
        items = map(json.loads, args.corpus.read_text("utf-8").splitlines())
        grounder = Grounder(cache=Cache(0))
        each = [timed(item["text"], grounder.situation(parse_world(item.get("world")).scene)) for item in items]
        print(f"{args.corpus.name}: {summary(each)} ms, worst {max(each):.0f}")


if __name__ == "__main__":
    main()
