"""Where a box is beside a landmark's: by their surfaces, their heights, and the way that one would look at them."""

import numpy as np

from grounder.boxes.landmarks import Landmarks, landmarks
from grounder.boxes.measures import GAPS, WHOLE, outdone, ramps
from grounder.boxes.viewpoints import views_of_landmarks
from grounder.candidates import Factor, Features, Floats, sigmoid
from grounder.factors.context import Context
from grounder.factors.relations import IMPOSSIBLE, excluded_fit

MISSED = 10.0  # the size of that feature, so that it weighs ten times the usual before it is fitted
UNCHECKED = Factor({}, checked=False)
_UPWARD = {"on": 1, "in": 1, "above": 1, "under": -1, "bearing": -1}
_DIRECTIONS = {"left": 1j, "right": -1j, "front": -1, "behind": 1}
_SHARING = {"left": "beside", "right": "beside", "below": "under"}  # relations that share their weights


def relation(context: Context) -> Factor:
    if not (marks := landmarks(context, context.trait.landmarks[0])):
        return UNCHECKED
    symbol = context.trait.symbol
    key = f"box.{_SHARING.get(symbol, symbol)}"
    if symbol == "far":
        reach = np.where(marks.fit > 0.3 * marks.fit.max(), marks.apart.reach, 1e3).min(axis=1)
        return Factor(outdone("box.far.outdone", 1 / reach, context.fit > 0.3) | {"box.far.close": np.exp(-reach)})
    features = marks.features | _closeness(key, context, marks)
    if symbol in _DIRECTIONS:
        return _direction(key, context, marks, features)
    if (name := _SHARING.get(symbol, symbol)) in _UPWARD:
        features |= _stacking(key, _UPWARD[name], context, marks)
    elif symbol in ("across", "facing", "level", "backing"):
        features |= _across_the_room(key, context, marks)
    elif symbol == "end":
        local = np.abs(np.stack([marks.apart.offset.real, marks.apart.offset.imag], axis=-1))
        local /= marks.things.halves[..., :2] + 0.2
        is_along_x = marks.things.halves[..., 0] > marks.things.halves[..., 1]
        features["box.end.midway"] = 1 - np.where(is_along_x, local[..., 0], local[..., 1]).clip(0, 1)
    elif symbol == "with":
        features["box.with.aside"] = 1 - marks.apart.overlap
    if (wanted := context.trait.landmarks[0].number) > 1:
        count = (marks.fit * sigmoid((0.35 - marks.apart.gap) / 0.1)).sum(axis=1, keepdims=True)
        is_held = symbol in ("with", "bearing")
        features[f"box.count.{'held' if is_held else 'near'}"] = WHOLE * np.minimum(np.abs(count - wanted), 1)
    return or_missed(features, marks.prior)


def _closeness(key: str, context: Context, marks: Landmarks) -> Features:
    """Every relation but "far" and "across" is likelier between things that are close."""
    if key == "box.across":
        return {"box.across.close": np.exp(-marks.apart.gap / 0.7)}
    rivals = (marks.fit > 0.2 * marks.fit.max()) & (context.fit[:, None] > 0.1)
    space = marks.apart.gap if key in ("box.above", "box.under") else marks.apart.space
    return ramps(f"{key}.gap", space, GAPS) | outdone(f"{key}.outdone", marks.apart.reach, rivals)


def _stacking(key: str, upward: int, context: Context, marks: Landmarks) -> Features:
    own, other = context.candidates.halves[:, None], marks.things.halves
    rise = upward * marks.apart.rise
    base_rise = rise - upward * (own[..., 2] - other[..., 2])  # of the upper one's underside above the lower one's
    wrong_way, same_base = sigmoid(-rise / 0.08), sigmoid((0.15 - base_rise) / 0.06)
    truth = np.minimum(2 * marks.apart.overlap, 1) * (1 - wrong_way)
    if key in ("box.on", "box.bearing"):
        truth = truth * (1 - same_base) * sigmoid((0.3 - marks.apart.space) / 0.06)
    return {
        f"{key}.untrue": WHOLE * (1 - truth),
        f"{key}.aside": 1 - marks.apart.overlap,
        f"{key}.wrong_way": wrong_way,
        f"{key}.same_base": same_base,
        f"{key}.top_heavy": sigmoid(upward * np.log(own[..., :2].prod(axis=-1) / other[..., :2].prod(axis=-1)) / 0.5),
    }


def _across_the_room(key: str, context: Context, marks: Landmarks) -> Features:
    """Things face each other squarely, and stand along one wall or against opposite ones."""
    offset, both = marks.apart.offset, context.candidates.halves[:, None] + marks.things.halves
    clear = np.maximum(np.abs(np.stack([offset.real, offset.imag], axis=-1)) - both[..., :2], 0)
    interior, shape = context.scene.interior(), marks.things.spots.shape
    flat = marks.things._replace(spots=marks.things.spots.ravel(), halves=marks.things.halves.reshape(-1, 3))
    depth = interior.wall_gaps(flat) + flat.halves[:, :2]
    faces_x = (depth[:, 0] < depth[:, 1]).reshape(shape)
    out, sideways = np.where(faces_x, clear[..., 0], clear[..., 1]), np.where(faces_x, clear[..., 1], clear[..., 0])
    if key == "box.level":
        return ramps("box.level.out", out, (0.3, 1.0))
    return ramps(f"{key}.askew", clear.min(axis=-1), (0.4, 1.5)) | {f"{key}.along": sideways / (sideways + out + 0.3)}


def _direction(key: str, context: Context, marks: Landmarks, features: Features) -> Factor:
    views = views_of_landmarks(context, marks.things)
    heading = views.headings * _DIRECTIONS[context.trait.symbol]
    local = marks.apart.offset[..., None] / heading
    features = {name: value[..., None] for name, value in features.items()} | views.features
    features[f"{key}.wrong_side"] = sigmoid(-local.real / 0.1)
    features |= ramps(f"{key}.angle", np.abs(np.angle(local)), (0.7, 1.3, 2.2))
    return or_missed(features, marks.prior[..., None] + views.prior)


def or_missed(features: Features, prior: Floats) -> Factor:
    """The landmark that was meant may be one that isn't known. That sets a limit to how much a relation can tell."""
    known, prior = flattened(features, prior)
    table = np.zeros((len(known) + 2, len(prior), prior.shape[1] + 1))
    table[:-1, :, :-1], table[-1, :, -1] = [*known.values(), prior], MISSED
    *values, prior, missed = table
    return Factor(dict(zip(known, values, strict=True)) | {"box.landmark.missed": missed}, prior)


def flattened(features: Features, prior: Floats) -> tuple[Features, Floats]:
    """With all that is summed over along one axis."""
    shape = np.broadcast_shapes(prior.shape, *(np.shape(value) for value in features.values()))
    spread = np.empty((len(features) + 1, *shape))
    for row, value in zip(spread, [*features.values(), prior], strict=True):
        row[...] = value
    *values, prior = spread.reshape(len(spread), shape[0], -1)
    return dict(zip(features, values, strict=True)), prior


def between(context: Context) -> Factor:
    first, second = (landmarks(context, end._replace(number=1)) for end in context.trait.landmarks)
    if not (first and second):
        one = first or second
        return (
            or_missed(one.features | _closeness("box.near", context, one), one.prior)._replace(checked=False)
            if one
            else UNCHECKED
        )
    out, back = first.apart.offset[:, :, None], second.apart.offset[:, None]
    prior = np.where(out == back, IMPOSSIBLE, first.prior[:, :, None] + second.prior[:, None])
    span = first.apart.reach[:, :, None] + second.apart.reach[:, None]
    features = ramps("box.between.bend", np.pi - np.abs(np.angle(out * back.conj())), (0.7, 1.4, 2.2))
    features |= outdone("box.between.outdone", span, prior > -1.5)
    features |= ramps("box.between.gap", np.maximum(first.apart.gap[:, :, None], second.apart.gap[:, None]), (1, 3))
    features["box.landmark.resembles"] = first.resembles[:, :, None] + second.resembles[:, None]
    return or_missed(features, prior)


def viewpoint(context: Context) -> Factor:
    """What one is told to look at tends to be near what is meant."""
    trait = context.trait
    if trait.symbol != "facing" or not trait.landmarks or not (marks := landmarks(context, trait.landmarks[0])):
        return Factor({})
    reach = np.where(marks.fit > 0.3 * marks.fit.max(), marks.apart.reach, 1e3).min(axis=1)
    return Factor(ramps("box.faced.outdone", reach - reach.min(), (1.0, 2.0, 4.0)))


def excluding(context: Context) -> Factor:
    if (fit := excluded_fit(context)) is None:
        return Factor({})
    if fit.min() > 1 - 1e-6:  # nothing that is known tells them apart
        return UNCHECKED
    return Factor(
        {name: WHOLE * value for name, value in ramps("box.except.fits", fit - fit.min(), (0.3, 0.9)).items()}
    )
