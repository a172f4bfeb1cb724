"""Kinds and colours as evidence, where the labels come from a sensor."""

from typing import Any

from grounder.boxes.measures import WHOLE
from grounder.candidates import Factor, Indices
from grounder.likeness import MATCHES, OTHER, SAME, SIMILAR, UNKNOWN, UNLIKELY, is_dull
from grounder.meaning import Description, Family, Trait


def in_passing(description: Description) -> Description:
    """A dull colour counts for less beside other evidence, or on a landmark, than where it is all that is said."""
    dull = {one for one in description.having(Family.COLOUR) if is_dull(one.symbol)}
    return description._replace(traits=description.traits - dull | {one._replace(is_loose=True) for one in dull})


def soft_label(trait: Trait, match: Indices) -> tuple[Factor, Any]:
    """The factor, and the candidates whose labels neither bear the word out nor rule them out."""
    key = "kind" if trait.family is Family.KIND else "dull_colour" if is_dull(trait.symbol) else "bright_colour"
    key += "_in_passing" * (trait.is_loose and trait.family is Family.COLOUR)
    levels = set(match.tolist()) - {SAME}
    features = {f"box.{key}.{MATCHES[one]}": WHOLE * (match == one) for one in levels - {OTHER}}
    if trait.family is Family.COLOUR and SAME in match:  # a sensor often misses a colour, but seldom invents one
        features[f"box.{key}.outshone"] = WHOLE * (match >= UNKNOWN)
    if OTHER in levels:
        features[f"{trait.family}.other"] = 1.0 * (match == OTHER)
    least = SIMILAR if trait.family is Family.KIND else UNKNOWN
    return Factor(features), (match >= least) & (match <= (SIMILAR if trait.family is Family.KIND else UNLIKELY))
