"""Telling kinds apart, or saying that a view shows none of them.

Scores are log-odds: above 0 is "the same kind", and beyond SURE either way leaves no doubt.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np

from world.perception.profile import mismatch, plain_solids, profile, silhouette_gap
from world.perception.shapes import identity
from world.perception.snapshot import Snapshot

Examples = Mapping[str, Sequence[Snapshot]]  # by kind

SURE, CERTAIN = 2.0, 8.0
SAME_SHAPE = 0.025  # the mismatch at even odds
SHAPE_SLOPE = 10.0
REAL_DOUBT = 3.0  # log-odds against a plain solid, since many real things are nearly one
SHORTLIST = 4  # examples of a kind that are compared in full: those nearest in silhouette
ENOUGH_EVIDENCE = 0.5  # a view of less than this share of an object says nothing of its kind
PLAIN_SOLIDS = plain_solids()


class Recogniser(ABC):
    def __init__(self) -> None:
        self._examples: Examples = {}

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset(PLAIN_SOLIDS) | frozenset(self._examples)

    def learn(self, examples: Examples) -> None:
        """Replaces all earlier examples."""
        self._examples = {kind: usable for kind, views in examples.items() if (usable := self._usable(views))}

    @abstractmethod
    def _usable(self, views: Sequence[Snapshot]) -> list[Snapshot]:
        """Those that can serve as examples."""

    @abstractmethod
    def can_judge(self, view: Snapshot) -> bool: ...

    @abstractmethod
    def scores(self, view: Snapshot) -> dict[str, float]:
        """For each of `kinds`. Ties go to the earlier."""

    @abstractmethod
    def compare(self, view: Snapshot, others: Sequence[Snapshot]) -> float | None:
        """The score of the view against one kind's snapshots. None if none of them can be compared with it."""


def chance(score: float) -> float:
    return float(1 / (1 + np.exp(-score)))


def verdict(scores: Mapping[str, float]) -> tuple[str | None, float]:
    """The likeliest kind, None being an unknown one, and its probability."""
    values = np.array([0.0, *scores.values()])
    return [None, *scores][values.argmax()], float(1 / np.exp(values - values.max()).sum())


def plain_scores(view: Snapshot) -> dict[str, float]:
    gaps = iter(mismatch(profile(view), [shape for shapes in PLAIN_SOLIDS.values() for shape in shapes]).tolist())
    return {kind: _score(min(next(gaps) for _ in shapes)) for kind, shapes in PLAIN_SOLIDS.items()}


def _score(gap: float) -> float:
    return max(-CERTAIN, float(SHAPE_SLOPE * np.log(SAME_SHAPE / max(gap, 1e-4))))


class ShapeRecogniser(Recogniser):
    """For the simulator: compares outlines in depth, and needs no model."""

    def can_judge(self, view: Snapshot) -> bool:
        return profile(view).evidence >= ENOUGH_EVIDENCE

    def scores(self, view: Snapshot) -> dict[str, float]:
        # A plain solid stays what it is, even if a wrong lesson gave its looks to another word.
        scores = {kind: score + 8 * CERTAIN if score > SURE else score for kind, score in plain_scores(view).items()}
        for kind, views in self._examples.items():
            scores[kind] = max(scores.get(kind, -CERTAIN), self.compare(view, views) or 0.0)
        return scores

    def compare(self, view: Snapshot, others: Sequence[Snapshot]) -> float | None:
        own, shapes = profile(view), map(profile, self._usable(others))
        shortlist = sorted(shapes, key=lambda shape: silhouette_gap(own, shape))[:SHORTLIST]
        return _score(float(mismatch(own, shortlist).min())) if shortlist else None

    def _usable(self, views: Sequence[Snapshot]) -> list[Snapshot]:
        return [view for view in views if view.simulated and self.can_judge(view)]


class IdealRecogniser(ShapeRecogniser):
    """Never confuses two kinds. It needs a labelled camera; snapshots from any other are compared by shape."""

    def can_judge(self, view: Snapshot) -> bool:
        return bool(view.identity) or super().can_judge(view)

    def scores(self, view: Snapshot) -> dict[str, float]:
        scores = {kind: self.compare(view, views) or 0.0 for kind, views in self._examples.items()}
        for kind in PLAIN_SOLIDS:
            scores[kind] = 2 * CERTAIN if identity(kind) == view.identity else scores.get(kind, -CERTAIN)
        return scores

    def compare(self, view: Snapshot, others: Sequence[Snapshot]) -> float | None:
        if identities := [other.identity for other in others if other.identity]:
            share = identities.count(view.identity) / len(identities)
            return CERTAIN * (1 + share) / 2 if share else -CERTAIN
        return super().compare(view, others)
