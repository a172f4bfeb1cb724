"""Moves fitted weights towards a user's own examples, as far as those examples bear out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grounder.cache import Cache
from grounder.dcg import Graph
from grounder.meaning import Description
from grounder.training import Reference, Rivals, RivalTable, rivals_in
from grounder.weights import Fitted, Weights

# These say when nothing fits. A corpus in which every line has a target would teach the robot always to find one.
KEPT = ("unseen.", "kind.other", "kind.un", "colour.other", "attribute.other", "novel.", "relation.no_landmark")
SLIP = 0.005  # the chance of a wrong label or reading, so that a few of those can't drag every weight to nothing
PULLS = (30.0, 3.0, 0.3, 0.03)  # towards the old weights; of equals, the strongest is taken
FOLDS = 3
ROUNDS = 2  # as in training


class Meant(NamedTuple):
    description: Description
    graph: Graph
    referent: str


def adapt(examples: Sequence[Meant], old: Weights) -> Weights:
    """Neighbouring examples share a fold, so those of one scene should be together."""
    weights, pull = Fitted(old), None
    for _ in range(ROUNDS):
        if len(choices := _choices(examples, weights)) < FOLDS:
            break
        pull = pull or min(PULLS, key=lambda one: _held_out_loss(choices, old, one))
        weights = Fitted(old | _fit(choices, old, pull))
    return weights


def _choices(examples: Sequence[Meant], weights: Weights) -> list[Rivals]:
    fixed, found = {name: weight for name, weight in weights.items() if name.startswith(KEPT)}, []
    for description, graph, referent in examples:
        tracing = Graph(graph.scene, graph.catalogue, weights, Cache(), tracing=True)
        found.append(rivals_in(Reference(description, graph.scene, referent), tracing, fixed))
    return [choice for choice in found if choice]


def _fit(choices: list[Rivals], old: Weights, pull: float) -> Weights:
    table = RivalTable(choices, SLIP)
    centre = np.array([old[name] for name in table.names])
    return table.fitted(centre, np.full(len(centre), pull), centre, misfits=True)


def _held_out_loss(choices: list[Rivals], old: Weights, pull: float) -> float:
    total = 0.0
    for fold in range(FOLDS):
        start, end = fold * len(choices) // FOLDS, (fold + 1) * len(choices) // FOLDS
        weights, table = (
            Fitted(old | _fit(choices[:start] + choices[end:], old, pull)),
            RivalTable(choices[start:end], SLIP),
        )
        total += table.loss(np.array([weights[name] for name in table.names]))[0]
    return total
