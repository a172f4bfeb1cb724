"""Repeats Tables 1 and 2 of the PSG paper: idle time against the time to understand, and to ask.

    python benchmarks/proactive.py [--objects 1000] [--scenes 30] [--plot docs/proactive.svg]

The user has just spoken of one look, and now names either that one or something in view. Likely-first order is set
against the paper's random order. It also measures how much of the cache outlives one object's moving.
"""

import argparse
import gc
import math
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean

import matplotlib.pyplot as plt

from benchmarks.clutter import clutter
from dialog.deciding.responding import hear
from dialog.previewing.anticipation import foresee
from dialog.state.discourse import Discourse
from dialog.state.moment import Moment
from grounder.cache import Cache
from grounder.proactive import Habits
from grounder.situation import Grounder

IDLE_MS = (0, 3, 10, 30, 100, 300, 1000)
TURNS = {"understand": "go to the {} on the right", "ask": "navigate to the {}"}


def turn_ms(scene, earlier, text, idle_ms, shuffle):
    """How long the turn takes after this much idle work, and how many phrases that grounded."""
    situation, habits = Grounder().situation(scene), Habits()
    habits.note(situation.parser.read(earlier)[0].clauses[0].target)
    phrases, work = set(), foresee(situation, habits, shuffle=shuffle)
    deadline = time.perf_counter() + idle_ms / 1000
    while time.perf_counter() < deadline and (phrase := next(work, None)):
        phrases.add(phrase)
    start = time.perf_counter()
    hear(text, Discourse(scene.robot), Moment(situation)).turn(text, scene.robot)
    return 1000 * (time.perf_counter() - start), len(phrases)


def conversation(rng, objects):
    scene = clutter(rng, objects, twins=2)
    looks = [f"{thing.colour} {thing.kind}" for thing in sorted(scene.things, key=lambda one: math.hypot(one.x, one.y))]
    repeated = [look for look in looks if looks.count(look) > 1]
    earlier = rng.choice(repeated)
    return scene, f"the {earlier}", rng.choice([earlier, rng.choice(repeated[:5])])


class Counting(Cache):
    misses = 0

    def traced(self, work):
        self.misses += 1
        return super().traced(work)


def survival(scene, rng):
    """The share of the idle work that need not be done again."""
    grounder = Grounder(cache=Counting())
    list(foresee(grounder.situation(scene), Habits()))
    at_first = grounder.cache.misses
    things, one = list(scene.things), rng.randrange(len(scene.things))
    things[one] = things[one]._replace(x=things[one].x + 0.5)
    list(foresee(grounder.situation(replace(scene, things=tuple(things))), Habits()))
    return 1 - (grounder.cache.misses - at_first) / at_first


def plot(curves, objects, path):
    plt.rcParams |= {
        "svg.hashsalt": "wayword",
        "svg.fonttype": "none",
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    figure, panels = plt.subplots(1, 2, figsize=(8, 3), layout="constrained")
    for panel, kind in zip(panels, TURNS, strict=True):
        for order in ("likely first", "random"):
            panel.plot([str(idle) for idle in IDLE_MS], curves[kind, order], marker="o", label=order)
        panel.set(title=f'"{TURNS[kind].format("...")}"', xlabel="idle time (ms)", ylim=(0, None))
    panels[0].set_ylabel(f"turn among {objects:,} objects (ms)")
    panels[1].legend(frameon=False)
    figure.savefig(path, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--objects", type=int, default=1000)
    parser.add_argument("--scenes", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path)
    args = parser.parse_args()
    rng = Random(args.seed)
    talks = [conversation(rng, args.objects) for _ in range(args.scenes)]
    turn_ms(*talks[0][:2], "go to the cube", 200, None)  # lazy imports are start-up, and not timed
    gc.freeze()  # or the collector's walk through all these scenes lands in some turn

    print(f"{'idle ms':<28}", *(f"{idle:>7}" for idle in IDLE_MS))
    curves = {}
    for order in ("likely first", "random"):
        for kind, template in TURNS.items():
            runs = [
                [
                    turn_ms(scene, earlier, template.format(look), idle, rng if order == "random" else None)
                    for scene, earlier, look in talks
                ]
                for idle in IDLE_MS
            ]
            curves[kind, order] = [fmean(ms for ms, _ in run) for run in runs]
            print(f"{f'{kind} ms, {order}':<28}", *(f"{ms:7.2f}" for ms in curves[kind, order]))
        print(f"{f'phrases, {order}':<28}", *(f"{fmean(count for _, count in run):7.0f}" for run in runs))
    shares = [survival(scene, rng) for scene, *_ in talks[:10]]
    print(f"cache left after one object moves: mean {fmean(shares):.0%}, least {min(shares):.0%}")
    if args.plot:
        plot(curves, args.objects, args.plot)


if __name__ == "__main__":
    main()
