"""The symbols that a phrase may stand for, as arrays, and how well each corresponds to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounder.meaning import Trait
from world.scene import USUAL_SIZE, Thing

Floats = NDArray[np.float64]
Spots = NDArray[np.complex128]  # x + iy, so that a change of viewpoint is one multiplication
Indices = NDArray[np.intp]
Features = dict[str, Any]  # by the name of its weight: an array over candidates, or over candidates and landmarks

BRUTE_FORCE_PAIRS = 60_000
THINNEST = 0.01  # metres


class Candidates(NamedTuple):
    things: NDArray[Any]
    spots: Spots
    sizes: Floats
    heights: Floats  # of the centres; NaN where not known
    halves: Floats  # of their extents, along x, y and z. A thing with no box is a cube.

    @classmethod
    def of(cls, things: Sequence[Thing]) -> "Candidates":
        return cls(
            np.fromiter(things, object, len(things)),
            np.array([complex(thing.x, thing.y) for thing in things], complex),
            np.array([thing.size or USUAL_SIZE for thing in things], float),
            np.array([thing.z for thing in things], float),
            np.array([thing.extent or (2 * thing.radius,) * 3 for thing in things]).reshape(-1, 3).clip(THINNEST) / 2,
        )

    @property
    def total(self) -> int:
        return len(self.spots)

    def take(self, chosen: Any) -> "Candidates":
        things, spots, sizes, heights, halves = self
        return Candidates(things[chosen], spots[chosen], sizes[chosen], heights[chosen], halves[chosen])


class Factor(NamedTuple):
    """One phrase's features. With a second axis, they are summed over its child's groundings by `prior`."""

    features: Features
    prior: Floats | None = None  # log weights, which broadcast against the features
    checked: bool = True  # False if the scene can neither bear the phrase out nor contradict it
    doubts: dict[str, float] | None = None  # by the name of its weight: each takes away a share of the evidence


@dataclass(frozen=True, eq=False)
class Grounding:
    """Unnormalised log scores, so that they depend on nothing but these candidates."""

    candidates: Candidates
    scores: Floats
    unseen: float  # the score of a hypothesised object that fits every word: "none of these"
    unchecked: tuple[tuple[Trait, Any], ...] = ()  # each with the candidates that it could not be checked for
    shares: tuple[tuple[Trait, Floats], ...] = ()  # what each trait added to the scores
    members: Sequence[Candidates] = ()  # of each candidate, if the candidates are sets
    features: Features = field(default_factory=dict)  # kept for training only; the last row is the unseen object

    @cached_property
    def best(self) -> float:
        return float(self.scores.max(initial=-np.inf))

    @cached_property
    def belief(self) -> Floats:
        top = max(self.best, self.unseen)
        odds: Floats = np.exp(self.scores - top)
        return odds / float(odds.sum() + np.exp(self.unseen - top))

    @property
    def is_seen(self) -> bool:
        return self.best >= self.unseen

    @property
    def fit(self) -> Floats:
        """How well each candidate fits, beside the best: 1 for all that fit equally."""
        return np.exp(self.scores - self.best)

    def ranked(self, least: float = 0.0) -> list[tuple[Thing, float]]:
        order = np.argsort(-self.belief, kind="stable")
        order = order[self.belief[order] >= least]
        return list(zip(self.candidates.things[order].tolist(), self.belief[order].tolist(), strict=True))

    def unchecked_for(self, thing: Thing) -> list[Trait]:
        row = next((row for row, other in enumerate(self.candidates.things) if other.id == thing.id), None)
        return [trait for trait, rows in self.unchecked if row is not None and (rows is True or rows[row])]


def nearest(spots: Spots, others: Spots, count: int) -> Indices:
    """For each spot, the indices of the `count` nearest others, nearest first."""
    count = min(count, len(others))
    if len(spots) * len(others) <= BRUTE_FORCE_PAIRS:
        return np.argsort(np.abs(spots[:, None] - others), axis=1, kind="stable")[:, :count]
    from scipy.spatial import KDTree  # slow to import, and small scenes never need it

    _, found = KDTree(as_points(others)).query(as_points(spots), k=count)
    return np.reshape(found, (len(spots), count))


def as_points(spots: Spots) -> Floats:
    return np.column_stack([spots.real, spots.imag])


def sigmoid(value: Any) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * value))
