"""Fits the graph's weights to annotated examples by L-BFGS."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize, minimize_scalar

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
RIDGE = 0.02
BOX_RIDGE = 2.0  # draws the weights of boxes towards the usual one, since each has few examples
MOST_DOUBT = 0.7  # the share of a trait's evidence that any one doubt may take away
_LEAST = {"doubt.": -MOST_DOUBT, "unseen.box": 0.0}


class Reference(NamedTuple):
    description: Description
    scene: Scene
    referent: str | None  # an id, a set's ids joined by "+", or None if nothing in the scene fits


class Command(NamedTuple):
    clause: Clause
    action: actions.Manoeuvre


class Rivals(NamedTuple):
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


def train(
    references: Sequence[Reference], rooms: Sequence[Sequence[Reference]], commands: Iterable[Command]
) -> Weights:
    weights: Weights = {}
    for _ in range(ROUNDS):
        weights = _fit(_choices(references, weights, {}), weights, misfits=True)
    fitted = _fit(list(map(_command, commands)), {}, misfits=False)
    return for_boxes(rooms, weights) | {name: weight for name, weight in fitted.items() if abs(weight) > 0.05}


def for_boxes(rooms: Sequence[Sequence[Reference]], fixed: Weights) -> Weights:
    """The fixed weights, and those for boxes. These start near enough to their ends for two rounds to do."""
    rough = _fit(_choices([one for room in rooms[::3] for one in room], fixed, fixed), {}, misfits=True)
    rough = {name: weight for name, weight in rough.items() if name.startswith("box.")}
    halves = [_choices([one for room in rooms[start::2] for one in room], fixed | rough, fixed) for start in (0, 1)]
    by_half = [_fit(half, rough, misfits=True) for half in halves]
    weights, scale = _fit(halves[0] + halves[1], by_half[0], misfits=True), _calibration(halves, by_half[::-1])
    return fixed | {name: weight * (scale if name.startswith("box.") else 1) for name, weight in weights.items()}


def _calibration(held_out: list[list[Rivals]], fitted: list[Weights]) -> float:
    """The scale at which the weights of boxes are as sure as they are right, in rooms that they never saw."""
    tables = [(RivalTable(choices), _Provisional(weights)) for choices, weights in zip(held_out, fitted, strict=True)]
    trials = [(table, np.array([weights[name] for name in table.names])) for table, weights in tables]

    def loss(scale: float) -> float:
        return sum(table.loss(weights * np.where(table.is_of_boxes, scale, 1))[0] for table, weights in trials)

    return float(minimize_scalar(loss, bounds=(0.5, 2), method="bounded").x)


def _choices(references: Sequence[Reference], weights: Weights, fixed: Weights) -> list[Rivals]:
    scenes, so_far = {id(one.scene): one.scene for one in references}, _Provisional(weights)
    graphs = {
        key: Graph(one, Catalogue(one.things, Building(one, {}), one.recognised), so_far, Cache(), tracing=True)
        for key, one in scenes.items()
    }
    return [choice for one in references if (choice := rivals_in(one, graphs[id(one.scene)], fixed))]


def rivals_in(example: Reference, graph: Graph, fixed: Weights) -> Rivals | None:
    grounding = graph.ground(example.description)
    ids = [*(thing.id for thing in grounding.candidates.things), None]
    features = {name: value for name, value in grounding.features.items() if name not in fixed}
    if example.referent not in ids or not features:
        return None
    explained = sum(graph.weights[name] * value for name, value in features.items())
    offsets = np.append(grounding.scores, grounding.unseen) - explained
    return Rivals(features, offsets, ids.index(example.referent))


def _command(example: Command) -> Rivals:
    rows = np.eye(len(actions.Manoeuvre))
    features = {
        name: rows[row]
        for row, action in enumerate(actions.Manoeuvre)
        for name in actions.features(example.clause, action)
    }
    return Rivals(features, np.zeros(len(rows)), [*actions.Manoeuvre].index(example.action))


def _fit(choices: list[Rivals], start_from: Weights, misfits: bool) -> Weights:
    table = RivalTable(choices)
    ridge, usual = np.where(table.is_of_boxes, BOX_RIDGE, RIDGE), USUAL * table.is_of_boxes
    return table.fitted(np.array([start_from.get(name, 0.0) for name in table.names]), ridge, usual, misfits)


class RivalTable:
    """Many choices as one sparse matrix, with a row for each symbol and a column for each feature."""

    def __init__(self, choices: list[Rivals], slip: float = 0.0) -> None:
        """`slip` is the likelihood that any answer has, whatever the weights."""
        self._log_slip = math.log(slip) if slip else -math.inf
        self.names = sorted({name for choice in choices for name in choice.features})
        self.is_of_boxes = np.array([name.startswith("box.") for name in self.names])
        column = {name: number for number, name in enumerate(self.names)}
        self._sizes = np.array([len(choice.offsets) for choice in choices])
        self._starts = self._sizes.cumsum() - self._sizes
        counts = [len(choice.features) for choice in choices]
        lengths = self._sizes.repeat(counts)  # of each feature of each choice
        values = np.concatenate([value for choice in choices for value in choice.features.values()])
        rows = np.arange(len(values)) + (self._starts.repeat(counts) - lengths.cumsum() + lengths).repeat(lengths)
        columns = np.repeat([column[name] for choice in choices for name in choice.features], lengths)
        self._matrix = sparse.csr_array((values, (rows, columns)), shape=(self._sizes.sum(), len(self.names)))
        self._matrix.eliminate_zeros()
        self._transposed = self._matrix.T.tocsr()
        self._offsets = np.concatenate([choice.offsets for choice in choices])
        self._right = self._starts + [choice.right for choice in choices]

    def loss(self, weights: Floats) -> tuple[float, Floats]:
        """Minus the log likelihood, and its gradient."""
        scores = self._matrix @ weights + self._offsets
        scores -= np.maximum.reduceat(scores, self._starts).repeat(self._sizes)  # so that no odds overflow
        odds = np.exp(scores)
        totals = np.add.reduceat(odds, self._starts)
        surplus = odds / totals.repeat(self._sizes)
        surplus[self._right] -= 1
        by_weights = scores[self._right] - np.log(totals)
        in_all = np.logaddexp(by_weights, self._log_slip)
        return -float(in_all.sum()), self._transposed @ (surplus * np.exp(by_weights - in_all).repeat(self._sizes))

    def fitted(self, start: Floats, ridge: Floats, usual: Floats, misfits: bool) -> Weights:
        """Maximise the likelihood of the right symbols. A misfit may never count in a symbol's favour."""

        def loss(weights: Floats) -> tuple[float, Floats]:
            value, slope = self.loss(weights)
            return value + float(ridge * (weights - usual) @ (weights - usual)) / 2, slope + ridge * (weights - usual)

        least = [next((at for key, at in _LEAST.items() if name.startswith(key)), None) for name in self.names]
        most = [0 if misfits and not name.startswith("unseen.") else None for name in self.names]
        options, bounds = {"maxiter": 2000, "ftol": 1e-12, "maxcor": 30}, [*zip(least, most, strict=True)]
        found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
        return dict(zip(self.names, found.x.tolist(), strict=True))
