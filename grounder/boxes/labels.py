"""Kinds and colours as evidence, where the labels come from a sensor."""

from typing import Any

from grounder.boxes.measures import WHOLE
from grounder.candidates import Factor, Indices
from grounder.likeness import MATCHES, OTHER, SAME, SIMILAR, UNKNOWN, UNLIKELY, is_dull
from grounder.meaning import Family, Trait


def soft_label(trait: Trait, match: Indices) -> tuple[Factor, Any]:
    """The factor, and the candidates whose labels neither bear the word out nor rule them out."""
    key = "kind" if trait.family is Family.KIND else "dull_colour" if is_dull(trait.symbol) else "bright_colour"
    levels = set(match.tolist()) - {SAME}
    features = {f"box.{key}.{MATCHES[one]}": WHOLE * (match == one) for one in levels - {OTHER}}
    if trait.family is Family.COLOUR and SAME in match:  # a sensor often misses a colour, but seldom invents one
        features[f"box.{key}.outshone"] = WHOLE * (match >= UNKNOWN)
    if OTHER in levels:
        features[f"{trait.family}.other"] = 1.0 * (match == OTHER)
    least = SIMILAR if trait.family is Family.KIND else UNKNOWN
    return Factor(features), (match >= least) & (match <= (SIMILAR if trait.family is Family.KIND else UNLIKELY))
