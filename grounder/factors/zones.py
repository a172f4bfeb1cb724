"""Where something is in the scene, or how big: phrases with no landmark."""

import numpy as np

from grounder.candidates import Factor, Floats, nearest, sigmoid
from grounder.cues import LATERAL
from grounder.factors.context import BEARINGS, Context, along, is_stacked, lift, principal_axis, seen_from
from grounder.meaning import Family


def side(context: Context) -> Factor:
    axis, candidates = context.trait.symbol, context.candidates
    if axis in ("ahead", "astern"):
        return _ahead(context)
    if axis == "floor" or (axis in ("top", "bottom") and is_stacked(candidates)):
        off_floor = lift(candidates) > 0.05
        return Factor({"height.wrong": 1.0 * (off_floor != (axis == "top"))})
    viewer = context.viewer
    place, scene = along(axis, viewer, candidates.spots), along(axis, viewer, context.outline)
    low, high = float(scene.min()), float(scene.max())
    span, behind = max(high - low, 3 * context.grain), place.max() - place
    wrong_half = sigmoid(((low + high) / 2 - place) / (0.08 * span))
    # Beside a superlative, a side only narrows the field. Alone, it must single one thing out.
    key = "narrowing" if context.phrase.having(Family.RANK) or context.phrase.number != 1 else "side"
    features = {"outdone": np.tanh(behind / (1.5 * context.grain)), "behind": behind / span, "wrong_half": wrong_half}
    features["deep_in_wrong_half"] = np.clip(((low + high) / 2 - place) / span, 0, 1)
    if axis in LATERAL or axis in BEARINGS:
        key = f"own_{key}" if context.trait.view else f"lateral_{key}"
        wrong_side = sigmoid(-place / (0.4 * context.grain))
        if context.group is None:
            features |= {"wrong_side": wrong_side, "deep_in_wrong_side": np.clip(-place / span, 0, 1)}
        features["no_contrast"] = wrong_side * (1 - np.tanh(behind.max() / context.grain))
    return Factor({f"{key}.{name}": value for name, value in features.items()})


def _ahead(context: Context) -> Factor:
    local = seen_from(context.viewer, context.candidates.spots) * (1 if context.trait.symbol == "ahead" else -1)
    angle, reach = np.abs(np.angle(local)), np.abs(local) + context.grain
    if context.phrase.having(Family.RANK, Family.MIDDLE) or context.phrase.number != 1:
        return Factor({"ahead.wide": sigmoid((angle - 1.25) / 0.08), "ahead.abeam": sigmoid((angle - 1.55) / 0.05)})
    return Factor(
        {
            "ahead.angle": np.minimum(angle, 1.6),
            "ahead.outdone": np.tanh((angle - angle.min()) / 0.2),
            "ahead.wrong_side": sigmoid((angle - 1.3) / 0.1),
            "ahead.farther": np.log(reach / reach[angle <= angle.min() + 0.5].min()).clip(0),
        }
    )


def middle(context: Context) -> Factor:
    spots, viewer, grain = context.candidates.spots, context.viewer, context.grain
    local, scene = seen_from(viewer, spots), seen_from(viewer, context.outline)
    centre = complex(scene.real.min() + scene.real.max(), scene.imag.min() + scene.imag.max()) / 2
    sides = {trait.symbol in LATERAL for trait in context.phrase.having(Family.SIDE)}
    # "Middle left" is midway in depth only, and "top centre" midway across.
    axis = context.trait.symbol or ("depth" if sides == {True} else "width" if sides == {False} else "")
    part = {"depth": np.real, "width": np.imag}.get(axis, np.asarray)
    off = np.abs(part(local - centre))
    radius = max(float(np.abs(part(scene - centre)).max()), grain)
    if axis:
        return Factor({"midway.off": off / radius, "midway.outdone": np.tanh((off - off.min()) / (1.5 * grain))})
    place, straightness = principal_axis(spots)
    lined_up = straightness**4 if len(spots) > 2 else 0.0
    from_median = np.abs(np.argsort(np.argsort(place)) - (len(spots) - 1) / 2)
    among_own = np.abs(spots - spots.mean())
    return Factor(
        {
            "middle.off_median": lined_up * np.minimum(from_median, 1.5),
            "middle.off_centre": (1 - lined_up) * off / radius,
            "middle.outdone": (1 - lined_up) * np.tanh((off - off.min()) / (1.5 * grain)),
            "middle.outdone_among_own": (1 - lined_up) * np.tanh((among_own - among_own.min()) / (1.5 * grain)),
        }
    )


def edge(context: Context) -> Factor:
    spots = context.candidates.spots
    if context.trait.symbol == "end":
        place, _ = principal_axis(spots)
        inset: Floats = np.minimum(place - place.min(), place.max() - place)
    else:
        local, scene = seen_from(context.viewer, spots), seen_from(context.viewer, context.outline)
        insets = [np.minimum(at(local) - at(scene).min(), at(scene).max() - at(local)) for at in (np.real, np.imag)]
        inset = np.hypot(*insets) if context.trait.symbol == "corner" else np.minimum(*insets)
    return Factor({"edge.outdone": np.tanh((inset - inset.min()) / (3 * context.grain))})


def alone(context: Context) -> Factor:
    spots = context.candidates.spots
    features = {}
    for name, others in (("crowded", context.scene.everything().spots), ("with_its_like", spots)):
        room = np.abs(others[nearest(spots, others, 2)[:, -1]] - spots) + 0.1 * context.grain
        features[f"alone.{name}"] = np.log(room.max() / room)
    return Factor(features)


def size(context: Context) -> Factor:
    scale = np.log(context.candidates.sizes)
    low, high = scale.min(), scale.max()
    off = np.abs(scale - {"large": high, "small": low, "medium": (low + high) / 2}[context.trait.symbol])
    off -= off.min()
    known = any(thing.size for thing in context.candidates.things)
    return Factor({"size.off": np.minimum(off, 1.5), "size.outdone": np.tanh(off / 0.25)}, checked=known)
