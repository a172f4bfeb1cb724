"""What training gains in furnished rooms: fitted weights against flat ones, on rooms that the fit has not seen.

Given JSON Lines corpora, it compares the shipped weights with flat ones on those instead.
"""

import json
import sys
from pathlib import Path

import numpy as np

from corpora import corpus, rooms
from dialog.deciding.choosing import SURE_ENOUGH
from grounder import training
from grounder.situation import Grounder
from grounder.weights import USUAL, Fitted, shipped
from world.worldfile import parse_world

FOLDS = 4
BARE = {name: weight for name, weight in shipped().items() if not name.startswith(("box.", "doubt.", "unseen.box"))}
UNDOUBTING = {name: 0.0 for name in shipped() if name.startswith(("doubt.", "unseen.box"))}


def flat(weight):
    """Every misfit between boxes counts the same."""
    return Fitted(BARE | UNDOUBTING | {name: weight for name in shipped() if name.startswith("box.")})


def outcomes(examples, weights):
    """For each: whether the likeliest thing is right, how sure of it the graph is, and how sure of the right one."""
    grounder = Grounder(weights)
    for text, scene, referent in examples:
        situation = grounder.situation(scene)
        targets = [clause.target for clause in situation.parser.read(text)[0].clauses if clause.target]
        ranked = [(thing.id, p) for thing, p in situation.believe(targets[0]).ranked] if targets else []
        top, chance = ranked[0] if ranked else (None, 0)
        yield top == referent, chance, dict(ranked).get(referent, 0)


def report(name, found):
    right, chance, of_the_right = np.array(found, float).T
    sure, bands = chance >= SURE_ENOUGH, np.minimum(chance * 10, 9).astype(int)
    error = sum(abs((right - chance)[bands == band].sum()) for band in range(10)) / len(right)
    print(
        f"{name:<12} right {right.mean():.3f}  log loss {-np.log(of_the_right.clip(0.01)).mean():.3f}  "
        f"sure and right {(sure * right).mean():.3f}  sure and wrong {(sure * (1 - right)).mean():.3f}  "
        f"calibration error {error:.3f}  of {len(right)}"
    )


def main():
    if paths := sys.argv[1:]:
        items = [json.loads(line) for path in paths for line in Path(path).read_text("utf-8").splitlines()]
        examples = [(item["text"], parse_world(item["world"]).scene, item["target"]) for item in items]
        fitted = [*outcomes(examples, shipped())]
    else:
        written, examples, fitted = [*rooms.written()], [], []
        references = [*map(corpus.in_room, written)]
        for fold in range(FOLDS):
            weights = training.for_boxes([one for n, one in enumerate(references) if n % FOLDS != fold], BARE)
            held_out = [one for room in written[fold::FOLDS] for one in room.examples if one.referent]
            examples += held_out
            fitted += outcomes(held_out, Fitted(weights))
        rows = [one for scene in rooms.of_rows() for one in scene.examples]
        report("rows", [*outcomes(rows, shipped())])
        report("at length", [one for one, example in zip(fitted, examples, strict=True) if ". " in example.text])
    report("fitted", fitted)
    for weight in (USUAL, -3.0):
        report(f"all at {weight:g}", [*outcomes(examples, flat(weight))])


if __name__ == "__main__":
    main()
