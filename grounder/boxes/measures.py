"""Measures between boxes, and the features that let training give a measure its shape."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from grounder.candidates import Candidates, Features, Floats, Spots

WHOLE = 4.0  # the size of a feature that must do alone what several ramps do together
GAPS = (0.15, 0.4, 0.8, 1.5, 3.0)  # metres
RATIOS = (0.15, 0.5, 1.2)  # logs of how many times worse than the best


class Apart(NamedTuple):
    """From each candidate to each of its landmarks."""

    offset: Spots  # of the candidate's centre from the landmark's
    gap: Floats  # between their footprints
    space: Floats  # between the boxes
    overlap: Floats  # the share of the smaller footprint that is over or under the other
    rise: Floats  # of the candidate's centre above the landmark's

    @property
    def reach(self) -> Floats:
        """How near they look, which goes mostly by their surfaces."""
        return self.space + 0.25 * np.hypot(np.abs(self.offset), self.rise) + 0.1


def apart(things: Candidates, marks: Candidates) -> Apart:
    """`marks` has a row for each thing, or one row for all."""
    offset, rise = things.spots[:, None] - marks.spots, levels(things)[:, None] - levels(marks)
    own = things.halves[:, None]
    clear = np.abs(np.stack([offset.real, offset.imag, rise], axis=-1)) - own - marks.halves
    outside = np.maximum(clear, 0) ** 2
    flat = outside[..., 0] + outside[..., 1]
    shared = ((0.1 - clear[..., :2]) / (2 * np.minimum(own, marks.halves)[..., :2] + 0.1)).clip(0, 1)
    return Apart(offset, np.sqrt(flat), np.sqrt(flat + outside[..., 2]), shared[..., 0] * shared[..., 1], rise)


def levels(things: Candidates) -> Floats:
    """The heights of the centres. A thing whose height is not known stands on the floor."""
    return np.where(np.isnan(things.heights), things.halves[..., 2], things.heights)


def ramps(name: str, measure: Any, knots: Sequence[float]) -> Features:
    """One feature for each stretch between knots. Their weights draw a curve that falls, and then levels off."""
    edges = np.array([0.0, *knots]).reshape(-1, *[1] * np.ndim(measure))
    steps = np.minimum(np.maximum((measure - edges[:-1]) / (edges[1:] - edges[:-1]), 0), 1)
    return {f"{name}.{knot:g}": step for knot, step in zip(knots, steps, strict=True)}


def outdone(name: str, measure: Floats, rivals: Any) -> Features:
    """By how much a positive measure is worse than the least among the rivals."""
    least = np.where(rivals, measure, np.inf).min()
    return ramps(name, np.log(measure / (least if np.isfinite(least) else measure.min())), RATIOS)
