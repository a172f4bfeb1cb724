"""Phrases that compare a box with its like: by side, by height, by size, or by how near it is to a landmark."""

import numpy as np

from grounder.boxes.landmarks import landmarks
from grounder.boxes.measures import levels, ramps
from grounder.boxes.relations import UNCHECKED, flattened, or_missed
from grounder.boxes.viewpoints import views_of_candidates
from grounder.candidates import Factor, Features, Floats, sigmoid
from grounder.factors.context import Context
from grounder.meaning import Family

MOST_RIVALS = 12  # beyond the place that is asked for
LEVEL = 0.12  # metres; among things that differ by less in height, "top" means farther off
_IN_VIEW = {"back": 1, "top": 1, "front": -1, "bottom": -1, "left": 1j, "right": -1j}
# Each word's sense, and which end of the scale it names. Training finds which measures each sense goes by.
SIZES = {"large": ("large", 1), "small": ("large", -1), "tall": ("tall", 1), "short": ("short", -1)}
SIZES |= {
    "long": ("long", 1),
    "wide": ("long", 1),
    "narrow": ("long", -1),
    "square": ("shape", -1),
    "oblong": ("shape", 1),
}


def side(context: Context) -> Factor:
    axis, candidates = context.trait.symbol, context.candidates
    heights = levels(candidates)
    narrows = context.trait.family is Family.SIDE and bool(context.phrase.having(Family.RANK))  # and singles none out
    if axis == "floor":
        lift = heights - candidates.halves[:, 2] - context.scene.interior().floor
        return Factor(
            ramps("box.floor.lift", lift, (0.15, 0.4, 0.8)) | ramps("box.floor.outdone", lift - lift.min(), (0.2,))
        )
    if axis in ("top", "bottom") and np.ptp(heights[context.fit > 0.1]) > LEVEL:
        lead = heights if axis == "top" else -heights
        behind = ramps("box.height.behind", lead[context.fit > 0.1].max() - lead, (0.3, 0.8))
        return Factor(
            (behind if context.trait.rank == 1 else {})
            | ({} if narrows else _places("box.height", context, lead, (0.04, 0.25)))
        )
    views = views_of_candidates(context)
    heading = views.headings * _IN_VIEW[axis]
    is_lateral = axis in ("left", "right")
    key = "box.lateral" if is_lateral else "box.depth"
    own = np.real(candidates.spots[:, None] / heading)
    rivals = _rivals(context, None)
    others = np.real(candidates.spots[rivals] / heading[..., None])
    is_other = (np.arange(candidates.total)[:, None] != rivals)[:, None]
    key += "_half" * narrows
    features = _counted(key, context, others - own[..., None], context.fit[rivals] * is_other, (0.06, 0.4))
    if context.trait.rank == 1:
        features[f"{key}.wrong_side"] = sigmoid((np.real(views.sights[:, None] / heading) - own) / 0.15)
    return Factor(*flattened(features | views.features, views.prior))


def distance(context: Context) -> Factor:
    """ "The closest to the door" is judged for each thing that the door may be, and "to the doors" for any of them."""
    phrase = context.trait.landmarks[0]
    if not (marks := landmarks(context, phrase)):
        return UNCHECKED
    key, sign = f"box.{context.trait.symbol}est", 1 if context.trait.symbol == "far" else -1
    reach = np.where(marks.prior > -10, marks.apart.reach, 1e3 if sign < 0 else 1e-3)
    to_any = np.where(marks.fit > 0.3 * marks.fit.max(), reach, 1e3).min(axis=1)
    features = _places(f"{key}.of_all", context, sign * np.log(to_any), (0.05, 0.3))
    if len(marks.things.spots) > 1 or phrase.is_plural:
        return Factor(features)
    columns = [_places(key, context, sign * np.log(one), (0.05, 0.3)) for one in reach.T]
    features = {name: value[:, None] for name, value in features.items()} | marks.features
    features |= {name: np.column_stack([one[name] for one in columns]) for name in columns[0]}
    if sign < 0:
        features |= ramps("box.nearest.gap", marks.apart.space, (0.5, 1.5, 4.0))
    return or_missed(features, marks.prior)


def size(context: Context) -> Factor:
    (sense, sign), halves = SIZES[context.trait.symbol], context.candidates.halves
    length, breadth = halves[:, :2].max(axis=1), halves[:, :2].min(axis=1)
    second, first = np.sort(halves, axis=1)[:, 1:].T
    measures = {"face": np.sqrt(first * second), "height": halves[:, 2], "length": length}
    if sense == "shape":
        measures = {"aspect": length / np.maximum(breadth, halves[:, 2] * (breadth < 0.08))}
    features: Features = {}
    for name, measure in measures.items():
        lead = sign * np.log(measure)
        if context.trait.rank > 1:
            return Factor(_places("box.size", context, lead, (0.03, 0.15)))
        behind = lead[context.fit > 0.1].max() - lead
        features |= ramps(f"box.{sense}.{name}", behind, (0.15, 0.5))
        if context.trait.family is Family.RANK and sense != "shape":
            features[f"box.most_{sense}.{name}"] = np.tanh(behind.clip(0) / 0.08)
    return Factor(features)


def _rivals(context: Context, lead: Floats | None) -> np.ndarray:
    """The few that could be ahead of the right one. With no one scale, those on the outside of the crowd."""
    fitting = np.flatnonzero(context.fit > 0.02)
    most = MOST_RIVALS + context.trait.rank
    if len(fitting) <= most:
        return fitting
    if lead is not None:
        return fitting[np.argsort(-lead[fitting], kind="stable")[:most]]
    outward = np.real(context.candidates.spots[fitting] / np.exp(0.25j * np.pi * np.arange(8))[:, None])
    return np.unique(fitting[np.argsort(-outward, axis=1, kind="stable")[:, : context.trait.rank + 2]])


def _places(key: str, context: Context, lead: Floats, noticeable: tuple[float, float]) -> Features:
    rivals = _rivals(context, lead)
    is_other = np.arange(len(lead))[:, None] != rivals
    return _counted(key, context, lead[rivals] - lead[:, None], context.fit[rivals] * is_other, noticeable)


def _counted(key: str, context: Context, leads: Floats, fit: Floats, noticeable: tuple[float, float]) -> Features:
    """How far the number of rivals ahead is from what was said, to a keen eye and to a careless one."""
    first = context.trait.rank - 1
    features: Features = {}
    for eye, least in zip(("keen", "careless"), noticeable, strict=True):
        ahead = (sigmoid(leads / least) * fit).sum(axis=-1)
        off = np.abs(ahead - np.clip(ahead, first, first + max(context.phrase.number, 1) - 1))
        features |= ramps(f"{key}.{eye}", off, (1, 3))
    return features
