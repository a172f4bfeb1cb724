"""Experiment 6.1 of the DCG-UPUP-Away thesis, from pixels: python benchmarks/thesis.py --help

A trial is ten commands, each in a new scene, with one lexicon throughout. Of the eight kinds, five are new to the
robot and go by made-up words. Every system gets the same scenes and commands.
"""

import argparse
import math
import random
import tempfile
from functools import partial
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dialog.session import Settings, open_session
from grounder.situation import Grounder
from world.geometry import Pose, distance, wrap
from world.scene import Scene, Thing
from world.worldfile import World

PLAIN, NEW = ("cube", "sphere", "cylinder"), ("cone", "hydrant", "handle", "mailbox", "drill")
WORDS = ("wumble", "fazzle", "plinket", "snorvo", "grindle", "vepo", "quonk", "tazmo", "jorp", "skelvin")
ITERATIONS, MOST_QUESTIONS = 10, 6
# One of each new kind, all in the first frame.
LINE_UP = tuple(
    Thing(kind, kind, 1.7 * math.cos(yaw), 1.7 * math.sin(yaw), "yellow")
    for kind, yaw in zip(NEW, np.linspace(-0.52, 0.52, len(NEW)).tolist(), strict=True)
)


class Score(NamedTuple):
    right: bool
    questions: int = 0
    symbols: int = len(PLAIN)  # known rightly after the command


def environment(rng):
    """Each of 24 objects with chance 15%, in a 4 m square less the middle 2 m. None touches or hides another."""
    while True:
        looks = [look for look in product(PLAIN + NEW, ("red", "green", "blue")) if rng.random() < 0.15]
        for _ in range(100 if len(looks) > 1 else 0):
            things = [Thing(f"o{n}", kind, *spot(rng), colour) for n, (kind, colour) in enumerate(looks)]
            if all(are_apart(*pair) for pair in combinations(things, 2)):
                return tuple(things)


def spot(rng):
    x, y = rng.uniform(-2, 2), rng.uniform(-2, 2)
    return (x, y) if max(abs(x), abs(y)) > 1 else spot(rng)


def are_apart(one, other):
    return distance(one, other) > 0.7 and abs(wrap(Pose().bearing(one) - Pose().bearing(other))) > 0.12


def reached(pose, things):
    faced = [one for one in things if distance(pose, one) - one.radius <= 1 and abs(pose.bearing(one)) < 0.35]
    return min(faced, key=partial(distance, pose), default=None)


def converse(things, lexicon=None, **settings):
    return open_session(Settings(World(Scene(things)), lexicon, perception=("camera",), logging=False, **settings))


def wayword(things, target, text, words, lexicon, *, may_ask, recogniser=lambda: None):
    with converse(things, lexicon, may_ask=may_ask, recogniser=recogniser()) as chat:
        turn, questions = chat.conversation.say(text).result(), 0
        while turn.decision == "ask" and questions < MOST_QUESTIONS:
            fits = [any(distance(one, target) < 0.3 for one in option.things) for option in turn.options]
            answer = str(fits.index(True) + 1) if any(fits) else "none"
            turn, questions = chat.conversation.say(answer).result(), questions + 1
    with converse(LINE_UP, lexicon, participant="examiner", recogniser=recogniser()) as exam:
        named = exam.surroundings.scene().things
    learned = sum(any(one.kind == words[true.kind] and distance(one, true) < 0.2 for one in named) for true in LINE_UP)
    return Score(bool(turn.visited) and reached(turn.pose, things) == target, questions, len(PLAIN) + learned)


def plain_dcg(things, target, text, words, lexicon):
    """Its only symbols are the recognised things in view, and it takes the likeliest."""
    with converse(things) as chat:
        in_view = tuple(thing for thing in chat.surroundings.scene().things if thing.kind)
    situation = Grounder().situation(Scene(in_view))
    found = situation.graph.ground(situation.parser.read(text)[0].clauses[0].target)
    return Score(bool(in_view) and distance(found.candidates.things[found.scores.argmax()], target) < 0.3)


def hog_svm():
    from hog_svm import HogSvmRecogniser

    return HogSvmRecogniser()


SYSTEMS = {
    "Wayword": partial(wayword, may_ask=True),
    "Wayword, no questions": partial(wayword, may_ask=False),
    "HOG and SVM, no questions": partial(wayword, may_ask=False, recogniser=hog_svm),
    "plain DCG": plain_dcg,
}


def trial(system, seed):
    rng, scores = random.Random(seed), []
    words = dict(zip(PLAIN + NEW, [*PLAIN, *rng.sample(WORDS, len(NEW))], strict=True))
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(ITERATIONS):
            target = rng.choice(things := environment(rng))
            text = f"go to the {target.colour} {words[target.kind]}"
            scores.append(system(things, target, text, words, Path(folder, "lexicon.db")))
    return scores


def plot(curves, label, limits, path):
    """`curves` holds an array of trials by iterations for each system. The bands are one standard error."""
    from matplotlib.figure import Figure

    figure = Figure((6.4, 3.8), layout="constrained")
    axes, iterations = figure.subplots(), np.arange(1, ITERATIONS + 1)
    for (name, values), marker in zip(curves.items(), "os^x", strict=False):
        mean, error = values.mean(axis=0), values.std(axis=0) / math.sqrt(len(values))
        axes.plot(iterations, mean, marker=marker, markersize=4, label=name)
        axes.fill_between(iterations, mean - error, mean + error, alpha=0.15)
    axes.set(xlabel="iteration", ylabel=label, xticks=iterations, ylim=limits)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(path, dpi=100, metadata={"Software": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plots", type=Path, metavar="FOLDER", help="where to draw the curves, such as docs")
    options, right, symbols = parser.parse_args(), {}, {}
    for name, system in SYSTEMS.items():
        scores = np.array([trial(system, seed) for seed in range(options.seed, options.seed + options.trials)])
        right[name], questions, symbols[name] = np.moveaxis(scores, -1, 0)
        figures = f"right {right[name].mean():.3f}, questions {questions.mean():.2f}"
        print(f"{name}: {figures}, symbols known at the end {symbols[name][:, -1].mean():.2f}", flush=True)
    if options.plots:
        plot(right, "share of commands grounded rightly", (0, 1.03), options.plots / "thesis-accuracy.png")
        plot(symbols, "symbols known rightly, of 8", (2.8, 8), options.plots / "thesis-symbols.png")


if __name__ == "__main__":
    main()
