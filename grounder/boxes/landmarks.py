"""The things that a landmark's phrase may mean, which include those whose labels only resemble its noun."""

from typing import NamedTuple

import numpy as np

from grounder.boxes.labels import in_passing
from grounder.boxes.measures import Apart, apart
from grounder.candidates import Candidates, Features, Floats, nearest
from grounder.factors.context import Context
from grounder.factors.relations import IMPOSSIBLE, likely
from grounder.meaning import Description, Family

BEAM = 8  # landmarks for each candidate


class Landmarks(NamedTuple):
    """Those of each candidate, along the second axis."""

    things: Candidates
    apart: Apart
    prior: Floats
    resembles: Floats  # 1 where the label is not the word that was said

    @property
    def features(self) -> Features:
        return {"box.landmark.resembles": self.resembles}

    @property
    def fit(self) -> Floats:
        """How far each counts as the landmark, from 0 to 1."""
        return np.exp(self.prior) * (1 - 0.9 * self.resembles)


def landmarks(context: Context, phrase: Description) -> Landmarks | None:
    """None if nothing known could be meant."""
    if not (found := _found(context, phrase)):
        return None
    things, prior, resembles = found
    keep = ~(
        np.isin(things.spots, context.candidates.spots) & (resembles > 0)
    )  # "the paper on the roll" is on no paper
    things, prior, resembles = things.take(keep), prior[keep], resembles[keep]
    spots = context.candidates.spots
    chosen = nearest(spots, things.spots, BEAM) if things.total > BEAM else np.arange(things.total)[None]
    things = things.take(chosen)
    between = apart(context.candidates, things)
    itself = (between.offset == 0) & (between.rise == 0)
    return (
        None
        if itself.all()
        else Landmarks(things, between, np.where(itself, IMPOSSIBLE, prior[chosen]), resembles[chosen])
    )


def _found(context: Context, phrase: Description) -> tuple[Candidates, Floats, Floats] | None:
    scene = context.scene
    if phrase.having(Family.NOVEL):
        return None
    phrase = phrase if phrase.shape or phrase.having(Family.RANK) else phrase._replace(number=1)
    phrase = in_passing(phrase) if scene.has_boxes() else phrase
    nouns = phrase.having(Family.KIND)
    alike = phrase.without(Family.KIND).plus(*(noun._replace(is_loose=True) for noun in nouns))
    is_there = [one for one in dict.fromkeys([phrase, alike]) if one.shape or scene.has_any(one)]
    found = [likely(grounding) for one in is_there if (grounding := scene.ground(one)).candidates.total]
    if not found:
        return None
    things = Candidates(*map(np.concatenate, zip(*(one for one, _ in found), strict=True)))
    resembles = np.concatenate([np.full(one.total, float(order)) for order, (one, _) in enumerate(found)])
    return things, np.concatenate([prior for _, prior in found]), resembles
