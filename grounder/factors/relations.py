"""Where something is beside a landmark. Each factor is summed over the landmark's own likely groundings."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounder.building import PLACE
from grounder.candidates import Candidates, Factor, Features, Floats, Grounding, Spots, nearest, sigmoid
from grounder.factors import rooms
from grounder.factors.context import BEARINGS, Context, along, is_stacked, seen_from
from grounder.meaning import GATES, Description, Family

BEAM = 6  # landmarks for each candidate
LEAST_FIT = 0.02
IMPOSSIBLE = -50.0
MERE_POINT = 0.5  # metres; a smaller room or table is only a marker of where it is
_DIRECTIONS = {"behind": 1, "above": 1, "front": -1, "below": -1, "under": -1, "left": 1j, "right": -1j}


class Pairs(NamedTuple):
    """Each candidate with its nearest likely landmarks, along the second axis."""

    landmarks: Candidates
    prior: Floats
    offset: Spots  # from the landmark to the candidate
    gap: Floats  # between their edges
    scale: Floats  # their mean size


def likely(grounding: Grounding) -> tuple[Candidates, Floats]:
    keep = np.flatnonzero(grounding.fit >= LEAST_FIT)
    return grounding.candidates.take(keep), grounding.scores[keep] - grounding.best


def paired(candidates: Candidates, grounding: Grounding, beam: int = BEAM) -> Pairs:
    marks, prior = likely(grounding)
    chosen = nearest(candidates.spots, marks.spots, beam) if marks.total > beam else np.arange(marks.total)[None]
    marks = marks.take(chosen)
    offset = candidates.spots[:, None] - marks.spots
    scale = (candidates.sizes[:, None] + marks.sizes) / 2
    itself = (offset == 0) & ~(np.abs(candidates.heights[:, None] - marks.heights) > 0)
    gap = np.maximum(np.abs(offset) - scale, 0)
    return Pairs(marks, np.where(itself, IMPOSSIBLE, prior[chosen]), offset, gap, scale)


def relation(context: Context) -> Factor:
    symbol, candidates = context.trait.symbol, context.candidates
    landmark = context.scene.ground(context.trait.landmarks[0])
    if not landmark.is_seen or _is_a_guess(context.trait.landmarks[0], landmark):
        return _no_landmark(context, "holder" if symbol in ("in", "on") else "relation")
    if exact := rooms.relation(context, *likely(landmark)):
        return exact
    pairs = paired(candidates, landmark)
    stacked = is_stacked(candidates) or is_stacked(pairs.landmarks)
    if symbol in ("in", "on") or (symbol in ("above", "below", "under") and stacked):
        return _held(context, pairs)
    if symbol == "under" and (inside := _held(context, pairs)).checked and (pairs.gap == 0).any():
        return inside
    if symbol in ("near", "touching"):
        return Factor(_closeness(symbol, pairs, pairs.prior > -1.5), pairs.prior)
    if symbol == "far":
        gap = np.where(pairs.prior > -1.5, pairs.gap, np.inf).min(axis=1).clip(max=1e4) + context.grain
        return Factor({"far.outdone": np.log(gap.max() / gap), "far.close": np.exp(-gap)})
    if symbol == "amid":
        return _amid(pairs)
    return _direction(context, pairs)


def _is_a_guess(phrase: Description, landmark: Grounding) -> bool:
    """An unknown word that could only be a synonym for any of the known things."""
    return bool(phrase.having(Family.NOVEL)) and landmark.candidates.things[landmark.scores.argmax()].kind is not None


def _no_landmark(context: Context, key: str) -> Factor:
    return Factor({f"{key}.no_landmark": np.ones(context.candidates.total)}, checked=False)


def _closeness(key: str, pairs: Pairs, rivals: NDArray[np.bool_]) -> Features:
    reach = pairs.gap + 0.5 * pairs.scale
    least = np.where(rivals, reach, np.inf).min() if rivals.any() else reach.min()
    ratio = np.log(reach / least).clip(0, 3)
    return {
        f"{key}.farther": ratio,
        f"{key}.outdone": np.tanh(2 * ratio),
        f"{key}.apart": np.log1p(pairs.gap / pairs.scale),
        f"{key}.distant": (pairs.gap - 1.5).clip(0, 4),
    }


def _direction(context: Context, pairs: Pairs) -> Factor:
    symbol = context.trait.symbol
    if symbol in BEARINGS:
        heading: Spots = np.array(BEARINGS[symbol])
    else:
        # For a landmark well off to one side, "behind" follows the line of sight rather than the viewer's heading.
        viewer = context.viewer
        bearing = np.angle(seen_from(viewer, pairs.landmarks.spots))
        heading = np.exp(1j * (viewer.yaw + bearing * np.minimum(np.abs(bearing), 1))) * _DIRECTIONS[symbol]
    angle = np.abs(np.angle(pairs.offset / heading))
    features = _closeness("direction", pairs, (pairs.prior > -1.5) & (angle < 1.0))
    features["direction.angle"] = np.minimum(angle, 2) ** 2
    features["direction.wrong_side"] = np.where(pairs.offset == 0, 1, sigmoid((angle - 1.4) / 0.12))
    return Factor(features, pairs.prior)


def _held(context: Context, pairs: Pairs) -> Factor:
    """On, under or in. Without heights or a real extent, nearness is the only clue and proves nothing."""
    symbol, marks = context.trait.symbol, pairs.landmarks
    rise = context.candidates.heights[:, None] - marks.heights
    inside = (np.abs(pairs.offset) <= np.maximum(0.6 * marks.sizes, 0.5 * pairs.scale)) & (pairs.prior > IMPOSSIBLE)
    upright = symbol != "in" and not np.isnan(rise).all()
    if upright:
        inside &= ~(rise * (1 if symbol in ("on", "above") else -1) <= 0)
    extended = marks.sizes.max() > MERE_POINT and marks.things.flat[0].kind != PLACE
    if upright or extended or inside.any():
        return Factor({"holder.outside": 1.0 - inside, "holder.off": np.tanh(pairs.gap / pairs.scale)}, pairs.prior)
    features = _closeness("marker", pairs, pairs.prior > -1.5)
    del features["marker.apart"], features["marker.distant"]
    return Factor(features, pairs.prior, checked=context.candidates.total > 1)


def _amid(pairs: Pairs) -> Factor:
    pull = np.exp(pairs.prior - pairs.gap / (2 * pairs.scale)) + 1e-30
    lopsided = np.abs((pull * np.exp(1j * np.angle(pairs.offset))).sum(axis=1)) / pull.sum(axis=1)
    company = pull.sum(axis=1) + 0.05
    return Factor({"amid.lopsided": lopsided, "amid.sparser": np.log(company.max() / company)})


def between(context: Context) -> Factor:
    ends = [context.scene.ground(_one_by_one(end, context)) for end in context.trait.landmarks]
    if not all(end.is_seen for end in ends):
        return _no_landmark(context, "relation")
    first, second = (paired(context.candidates, end, 4) for end in ends)
    out, back = first.offset[:, :, None], second.offset[:, None, :]
    prior = np.where(out == back, IMPOSSIBLE, first.prior[:, :, None] + second.prior[:, None, :])
    bend = np.pi - np.abs(np.angle(out * back.conj()))
    span = np.abs(out) + np.abs(back) + 1e-6
    rivals = span[(prior > -1.5) & (bend < 1.2)]
    features = {
        "between.bend": np.minimum(bend, 2.2) ** 2,
        "between.outside": sigmoid((bend - 1.6) / 0.15),
        "between.wider": np.log(span / (rivals.min() if rivals.size else span.min())).clip(0, 2),
        "between.off_centre": np.abs(np.abs(out) - np.abs(back)) / span,
    }
    rows = context.candidates.total
    return Factor({name: value.reshape(rows, -1) for name, value in features.items()}, prior.reshape(rows, -1))


def _one_by_one(end: Description, context: Context) -> Description:
    """ "Between the two cones" is between one of them and another."""
    if context.trait.landmarks[0] != context.trait.landmarks[1]:
        return end
    return Description(within=end) if end.shape or end.having(Family.RANK) else end._replace(number=1)


def than(context: Context) -> Factor:
    landmark = context.scene.ground(context.trait.landmarks[0])
    if not landmark.is_seen:
        return _no_landmark(context, "relation")
    pairs, axis = paired(context.candidates, landmark), context.trait.symbol
    if axis in ("large", "small"):
        lead = np.log(context.candidates.sizes[:, None] / pairs.landmarks.sizes) * (1 if axis == "large" else -1)
    else:
        viewer = context.viewer
        lead = along(axis, viewer, context.candidates.spots)[:, None] - along(axis, viewer, pairs.landmarks.spots)
    return Factor({"than.not_so": sigmoid((0.05 - lead) / 0.02)}, pairs.prior)


def excepting(context: Context) -> Factor:
    """ "Not the one by the door": whatever the excluded phrase fits, among the same things, is ruled out."""
    if (fit := excluded_fit(context)) is None:
        return Factor({}, checked=not context.trait.landmarks[0].mentions(Family.NOVEL))
    return Factor({"except.fits": np.sqrt(fit) * sigmoid((fit - 0.15) / 0.05)})


def excluded_fit(context: Context) -> Floats | None:
    """None if the excluded phrase fits nothing."""
    excluded = context.trait.landmarks[0]
    if not excluded.having(Family.KIND, Family.NAME, Family.NOVEL, Family.AMONG):
        shared = context.phrase.only(*GATES)
        shared = shared.without(Family.COLOUR) if excluded.having(Family.COLOUR) else shared
        excluded = excluded.without(Family.HINT).plus(*shared.traits)
    ruled_out = context.scene.ground(excluded)
    if not ruled_out.is_seen:
        return None
    fits = {thing.id: fit for thing, fit in zip(ruled_out.candidates.things, ruled_out.fit.tolist(), strict=True)}
    return np.array([fits.get(thing.id, 0.0) for thing in context.candidates.things])
