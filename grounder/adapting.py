"""Moves fitted weights towards a user's own examples, as far as those examples bear out."""

from itertools import pairwise

import numpy as np

from grounder.cache import Cache
from grounder.candidates import Floats
from grounder.dcg import Graph
from grounder.meaning import Description
from grounder.training import Reference, Rivals, RivalTable, rivals_in
from grounder.weights import Fitted, Weights

# These say when nothing fits. A corpus in which every line has a target would teach the robot always to find one.
KEPT = ("unseen.", "kind.other", "kind.un", "colour.other", "attribute.other", "novel.", "relation.no_landmark")
SLIP = 0.005  # the chance of a wrong label or reading, so that a few of those can't drag every weight to nothing
PULLS = (10.0, 3.0, 1.0, 0.3, 0.03)  # towards the old weights
FOLDS = 3


def example_of(description: Description, graph: Graph, referent: str) -> Rivals | None:
    """None if no weight that may move bears on it."""
    fixed = {name: weight for name, weight in graph.weights.items() if name.startswith(KEPT)}
    tracing = Graph(graph.scene, graph.catalogue, graph.weights, Cache(), tracing=True)
    return rivals_in(Reference(description, graph.scene, referent), tracing, fixed)


def adapt(examples: list[Rivals], old: Weights) -> Weights:
    """Neighbouring examples share a fold, so those of one scene should be together."""
    return Fitted(old | _fit(examples, old, _pull(examples, old))) if len(examples) >= FOLDS else old


def _pull(examples: list[Rivals], old: Weights) -> float:
    """It is loosened only while every fold gains, since a gain on average may come from one odd scene."""
    losses = ((pull, _held_out_losses(examples, old, pull)) for pull in PULLS)
    for (pull, before), (_, after) in pairwise(losses):
        if (after >= before).any():
            return pull
    return PULLS[-1]


def _fit(examples: list[Rivals], old: Weights, pull: float) -> Weights:
    table = RivalTable(examples, SLIP)
    centre = np.array([old[name] for name in table.names])
    return table.fitted(centre, np.full(len(centre), pull), centre, misfits=True)


def _held_out_losses(examples: list[Rivals], old: Weights, pull: float) -> Floats:
    losses = []
    for start, end in pairwise(fold * len(examples) // FOLDS for fold in range(FOLDS + 1)):
        weights = Fitted(old | _fit(examples[:start] + examples[end:], old, pull))
        table = RivalTable(examples[start:end], SLIP)
        losses.append(table.loss(np.array([weights[name] for name in table.names]))[0])
    return np.array(losses)
