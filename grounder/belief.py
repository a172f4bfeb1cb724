"""Belief about what a phrase refers to, over all of its readings."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from grounder.candidates import Grounding
from grounder.dcg import Graph
from grounder.meaning import Description, Family, Trait
from world.geometry import distance
from world.scene import Thing

NEGLIGIBLE = 1e-5
FITS = 0.3  # beside the best fit, to count as one of "the cones on the left"
SCENE_SAY = 0.5  # how far a reading's fit to the scene counts beside its grammar


class Belief(NamedTuple):
    ranked: tuple[tuple[Thing, float], ...]  # likeliest first; what is missing from 1 is "none of these"
    description: Description  # the likeliest reading
    grounding: Grounding  # and its own grounding

    @property
    def is_seen(self) -> bool:
        """Whether something known fits better than something unseen would."""
        return self.grounding.is_seen

    @property
    def top(self) -> tuple[Thing, float]:
        return self.ranked[0]

    def rivals(self, ratio: float = 0.04) -> list[tuple[Thing, float]]:
        """The candidates that are worth asking about."""
        return [pair for pair in self.ranked if pair[1] >= ratio * self.top[1]]

    def fitting(self) -> list[Thing]:
        """All that a plural or a set means."""
        grounding = self.grounding
        if not grounding.is_seen:
            return []
        if grounding.members:
            return list(grounding.members[int(grounding.scores.argmax())].things)
        return list(grounding.candidates.things[grounding.fit >= FITS])

    def capped(self, most: float) -> "Belief":
        """With the likeliest at no more than this, and the rest in proportion."""
        if not self.ranked or self.top[1] <= most:
            return self
        return self._replace(ranked=tuple((thing, most * (p / self.top[1])) for thing, p in self.ranked))

    def unchecked(self, thing: Thing) -> list[Trait]:
        return self.grounding.unchecked_for(thing)


def believe(graph: Graph, readings: Sequence[tuple[float, Description]]) -> Belief:
    """`readings` are descriptions with their parse costs. A set is represented by its nearest member."""
    grounded = [(cost, description, graph.ground(description)) for cost, description in readings]
    floor = graph.weights["unseen.closed"]  # no reading fits worse than "none of these" does
    merits = [
        SCENE_SAY * (max(found.best, floor) + (_definiteness(graph, description) if len(grounded) > 1 else 0)) - cost
        for cost, description, found in grounded
    ]
    odds = [math.exp(merit - max(merits)) for merit in merits]
    _, description, grounding = grounded[odds.index(1.0)]
    if len(grounded) == 1 and not grounding.members:
        return Belief(tuple(grounding.ranked(NEGLIGIBLE * grounding.belief.max(initial=0))), description, grounding)
    chances: dict[Thing, float] = defaultdict(float)
    for weight, (*_, found) in zip(odds, grounded, strict=True):
        things = [_nearest(graph, one.things.tolist()) for one in found.members] or found.candidates.things
        for thing, p in zip(things, found.belief.tolist(), strict=True):
            chances[thing] += p * weight / sum(odds)
    return Belief(tuple(sorted(chances.items(), key=lambda pair: -pair[1])), description, grounding)


def _definiteness(graph: Graph, description: Description) -> float:
    """ "The cone" is a better landmark the more nearly it means one thing. So is one of a set a better target."""
    marks = [
        mark for trait in description.having(Family.RELATION, Family.RANK, Family.BETWEEN) for mark in trait.landmarks
    ]
    single = [graph.ground(mark) for mark in marks if not (mark.is_plural or mark.quantifier)]
    if description.within and not description.is_plural:
        single += [graph.ground(description)] * 2
    return -1.5 * sum(math.log(found.fit.sum()) for found in single if found.is_seen)


def _nearest(graph: Graph, things: list[Thing]) -> Thing:
    return min(things, key=lambda thing: distance(graph.viewer(""), thing))
