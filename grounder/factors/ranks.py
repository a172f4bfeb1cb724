"""Superlatives and ordinals, which rank within the set that the rest of the phrase picks out."""

import numpy as np

from grounder.candidates import Factor, Floats, as_points, nearest, sigmoid
from grounder.cues import LATERAL
from grounder.factors import rooms
from grounder.factors.context import Context, along, is_stacked, seen_from
from grounder.factors.relations import likely, paired
from grounder.meaning import Family
from world.rooms.ways import drives

MOST_RIVALS = 24  # beyond the rank that is asked for
LEAST_CHANCE = 1e-5
FEW_LANDMARKS = 3


def rank(context: Context) -> Factor:
    trait = context.trait
    if trait.landmarks and not context.scene.ground(trait.landmarks[0]).is_seen:
        return Factor({"relation.no_landmark": np.ones(context.candidates.total)}, checked=False)
    scales, prior = _scales(context)
    # "The two farthest cones" are those in first and second place.
    places = range(trait.rank, trait.rank + max(context.phrase.number, 1))
    surprise = np.stack([_surprise(lead, context.fit, places) for lead in scales], axis=-1)
    is_narrowed = context.phrase.having(Family.SIDE, Family.RELATION, Family.BETWEEN, Family.MIDDLE)
    key = "narrowed_rank" if is_narrowed else "rank"
    return Factor({f"{key}.unlikely": surprise[0], f"{key}.unclear": surprise[1]}, prior)


def _scales(context: Context) -> tuple[list[Floats], Floats]:
    """The scales that may be meant, with their log priors, each in units of the least difference that shows."""
    axis, candidates = context.trait.symbol, context.candidates
    sure = np.zeros(1)
    if axis in ("large", "small"):
        sizes = rooms.widths(context.scene.building(), candidates)
        return [np.log(sizes) / (0.04 if axis == "large" else -0.04)], sure
    if axis in ("top", "bottom") and is_stacked(candidates):
        return [np.nan_to_num(candidates.heights) / (0.03 if axis == "top" else -0.03)], sure
    if context.trait.landmarks:
        return _from_landmark(context)
    viewer = context.viewer
    local = seen_from(viewer, candidates.spots)
    noticeable = 0.12 * context.grain + 0.005 * float(np.abs(local).mean())
    if axis in ("near", "far") and (plan := context.scene.building().plan).doors:
        return [
            drives(plan, viewer, as_points(candidates.spots)) / (noticeable if axis == "far" else -noticeable)
        ], sure
    if axis not in ("first", "last"):
        return [along(axis, viewer, candidates.spots) / noticeable], sure
    sign, fitting = (1 if axis == "first" else -1) / noticeable, local[context.fit > 0.3]
    sides = [side for side in context.phrase.having(Family.SIDE) if side.symbol in LATERAL]
    is_a_column = len(fitting) > 2 and np.ptp(fitting.real) > 4 * np.ptp(fitting.imag)
    if axis == "last" and sides and not is_a_column:  # "the last ball on the right" is the rightmost
        return [along(sides[0].symbol, context.scene.viewer(sides[0].view), candidates.spots) / noticeable], sure
    if np.ptp(fitting.imag) <= 2.5 * np.ptp(fitting.real):
        return [sign * along("near", viewer, candidates.spots)], sure
    # Things side by side are counted from the side that is named, or else more often from the left.
    if sides:
        return [sign * along(sides[0].symbol, viewer, candidates.spots)], sure
    return [sign * local.imag, -sign * local.imag], np.log([1.0, 0.3])


def _from_landmark(context: Context) -> tuple[list[Floats], Floats]:
    phrase, spots = context.trait.landmarks[0], context.candidates.spots
    landmark = context.scene.ground(phrase)
    marks, prior = likely(landmark)
    if phrase.quantifier or (phrase.is_plural and not landmark.members) or (prior > -0.7).sum() > FEW_LANDMARKS:
        pairs = paired(context.candidates, landmark)
        distances = [np.where(pairs.prior > -0.7, np.abs(pairs.offset), np.inf).min(axis=1)]
        prior = np.zeros(1)
    else:
        best = np.argsort(-prior, kind="stable")[:FEW_LANDMARKS]
        distances, prior = list(np.abs(spots - marks.spots[best, None])), prior[best]
    scales = []
    for distance in distances:
        distance = np.where(
            np.isinf(distance), np.abs(spots - marks.spots[nearest(spots, marks.spots, 1)[:, 0]]), distance
        )
        lead = distance * (1 if context.trait.symbol == "far" else -1)
        noticeable = 0.12 * context.grain + 0.005 * abs(float(lead.max()))
        scales.append(np.where(distance == 0, -1e6, lead / noticeable))  # nothing is nearest to itself
    return scales, prior


def _surprise(lead: Floats, fit: Floats, places: range) -> Floats:
    """Minus the log chance that each candidate takes one of the places, to a keen eye and to a careless one.

    A rival is ahead with a chance that grows with its lead and its own fit. The number ahead then has a
    Poisson binomial distribution, whose terms are the elementary symmetric polynomials of the odds.
    """
    order = np.argsort(-lead, kind="stable")
    order = order[(fit[order] > 0.02) | (len(order) <= MOST_RIVALS)][: places.stop + MOST_RIVALS]
    gaps = lead[order] - lead[order, None]
    ahead = np.minimum(sigmoid(gaps / np.array([1.0, 3.0])[:, None, None]) * fit[order], 1 - LEAST_CHANCE)
    ahead[:, np.arange(len(order)), np.arange(len(order))] = 0
    odds, none_ahead = ahead / (1 - ahead), (1 - ahead).prod(axis=-1)
    chance = none_ahead * (1 in places)
    sums = np.ones_like(odds)
    for place in range(2, min(places.stop, len(order) + 1)):
        running = np.cumsum(odds * sums, axis=-1)
        sums = np.concatenate([np.zeros_like(running[..., :1]), running[..., :-1]], axis=-1)
        chance = chance + none_ahead * running[..., -1] * (place in places)
    surprise = np.full((2, len(lead)), -np.log(LEAST_CHANCE))
    surprise[:, order] = -np.log(np.fmax(chance, LEAST_CHANCE))
    return surprise
