"""Fits the graph's weights to annotated examples by L-BFGS."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from grounder import actions
from grounder.building import Building
from grounder.cache import Cache
from grounder.candidates import Features, Floats
from grounder.catalogue import Catalogue
from grounder.dcg import Graph
from grounder.meaning import Clause, Description
from grounder.weights import USUAL, Weights
from world.scene import Scene

ROUNDS = 3  # a phrase's features depend on its children's groundings, and so on the weights of the round before
ROOM_ROUNDS = 2
RIDGE = 0.02
BOX_RIDGE = 2.0
MOST_DOUBT = 0.7


class Reference(NamedTuple):
    description: Description
    scene: Scene
    referent: str | None  # an id, a set's ids joined by "+", or None if nothing in the scene fits


class Command(NamedTuple):
    clause: Clause
    action: actions.Manoeuvre


class _Choice(NamedTuple):
    """Rival symbols, one a row, and which of them is right."""

    features: Features
    offsets: Floats
    right: int


class _Provisional(dict[str, float]):
    """Until a weight has been fitted, every misfit counts a little. The shipped weights have no such fallback."""

    def __missing__(self, name: str) -> float:
        if name.startswith("box."):
            return USUAL
        return 0.0 if name.startswith(("unseen.", "doubt.")) and "closed" not in name else -3.0


def train(references: Sequence[Reference], in_rooms: Sequence[Reference], commands: Iterable[Command]) -> Weights:
    bare = fit(references, {}, ROUNDS)
    fitted = _fit(list(map(_command, commands)), {}, misfits=False)
    return fit(in_rooms, bare, ROOM_ROUNDS) | {name: weight for name, weight in fitted.items() if abs(weight) > 0.05}


def fit(references: Sequence[Reference], fixed: Weights, rounds: int) -> Weights:
    """The fixed weights, and the best values for all others that the references bear on."""
    scenes = {id(one.scene): one.scene for one in references}
    catalogues = {key: Catalogue(one.things, Building(one, {}), one.recognised) for key, one in scenes.items()}
    weights = fixed
    for _ in range(rounds):
        so_far = _Provisional(weights)
        graphs = {key: Graph(one, catalogues[key], so_far, Cache(), tracing=True) for key, one in scenes.items()}
        choices = [_reference(one, graphs[id(one.scene)], fixed) for one in references]
        weights = fixed | _fit([choice for choice in choices if choice], weights, misfits=True)
    return weights


def _reference(example: Reference, graph: Graph, fixed: Weights) -> _Choice | None:
    grounding = graph.ground(example.description)
    ids = [*(thing.id for thing in grounding.candidates.things), None]
    features = {name: value for name, value in grounding.features.items() if name not in fixed}
    if example.referent not in ids or not features:
        return None
    explained = sum(graph.weights[name] * value for name, value in features.items())
    offsets = np.append(grounding.scores, grounding.unseen) - explained
    return _Choice(features, offsets, ids.index(example.referent))


def _command(example: Command) -> _Choice:
    rows = np.eye(len(actions.Manoeuvre))
    features = {
        name: rows[row]
        for row, action in enumerate(actions.Manoeuvre)
        for name in actions.features(example.clause, action)
    }
    return _Choice(features, np.zeros(len(rows)), [*actions.Manoeuvre].index(example.action))


def _fit(choices: list[_Choice], start_from: Weights, misfits: bool) -> Weights:
    """Maximise the likelihood of the right symbols. A misfit may never count in a symbol's favour."""
    names = sorted({name for choice in choices for name in choice.features})
    column = {name: number for number, name in enumerate(names)}
    sizes = np.array([len(choice.offsets) for choice in choices])
    starts = np.append(0, sizes.cumsum())
    entries = [
        (value, np.arange(start, start + len(value)), np.full(len(value), column[name]))
        for start, choice in zip(starts, choices, strict=False)
        for name, value in choice.features.items()
    ]
    values, rows, columns = map(np.concatenate, zip(*entries, strict=True))
    matrix = sparse.csr_array((values, (rows, columns)), shape=(starts[-1], len(names)))
    matrix.eliminate_zeros()
    offsets = np.concatenate([choice.offsets for choice in choices])
    right = starts[:-1] + [choice.right for choice in choices]
    is_of_boxes = np.array([name.startswith("box.") for name in names])
    ridge, usual = np.where(is_of_boxes, BOX_RIDGE, RIDGE), USUAL * is_of_boxes

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = matrix @ weights + offsets
        scores -= np.maximum.reduceat(scores, starts[:-1]).repeat(sizes)  # so that no odds overflow
        odds = np.exp(scores)
        totals = np.add.reduceat(odds, starts[:-1])
        surplus = odds / totals.repeat(sizes)
        surplus[right] -= 1
        value = (np.log(totals) - scores[right]).sum() + ridge * (weights - usual) @ (weights - usual) / 2
        return value, matrix.T @ surplus + ridge * (weights - usual)

    least = [-MOST_DOUBT if name.startswith("doubt.") else None for name in names]
    most = [0 if misfits and not name.startswith("unseen.") else None for name in names]
    bounds = [*zip(least, most, strict=True)]
    options = {"maxiter": 2000, "ftol": 1e-12, "maxcor": 30}
    found = minimize(
        loss, [start_from.get(name, 0.0) for name in names], jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    return dict(zip(names, found.x.tolist(), strict=True))
