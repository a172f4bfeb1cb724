"""What a factor may know, and the viewpoint arithmetic that they share."""

import cmath
import math
from typing import NamedTuple, Protocol

import numpy as np

from grounder.building import Building
from grounder.candidates import Candidates, Floats, Grounding, Spots
from grounder.cues import COMPASS
from grounder.interior import Interior
from grounder.meaning import Description, Trait
from grounder.weights import Weights
from world.geometry import Pose

BEARINGS: dict[str, complex] = {name: cmath.rect(1, turn * math.pi / 4) for turn, name in enumerate(COMPASS)}
_IN_VIEW = {"back": 1, "top": 1, "front": -1, "bottom": -1, "left": 1j, "right": -1j}


class SceneReader(Protocol):
    """Everything read through this is recorded, so that the cache knows what a grounding depends on."""

    weights: Weights

    def ground(self, description: Description) -> Grounding: ...

    def has_boxes(self) -> bool: ...

    def has_any(self, description: Description) -> bool: ...

    def interior(self) -> Interior: ...

    def viewer(self, view: str) -> Pose: ...

    def outline(self) -> Spots: ...

    def building(self) -> Building: ...

    def everything(self) -> Candidates: ...


class Context(NamedTuple):
    trait: Trait
    phrase: Description  # the whole description, for the trait's siblings
    candidates: Candidates
    fit: Floats  # how well each candidate fits the phrase so far
    scene: SceneReader
    group: Spots | None  # the set that the phrase picks from, which then stands in for the whole scene

    @property
    def viewer(self) -> Pose:
        return self.scene.viewer(self.trait.view)

    @property
    def outline(self) -> Spots:
        return self.scene.outline() if self.group is None else self.group

    @property
    def grain(self) -> float:
        """The size of the things spoken of, which is the scale that gaps between them are judged on."""
        return float(self.candidates.sizes.sum()) / self.candidates.total


def seen_from(viewer: Pose, spots: Spots) -> Spots:
    """The real part is how far ahead, and the imaginary part how far to the left."""
    return (spots - complex(viewer.x, viewer.y)) * cmath.rect(1, -viewer.yaw)


def along(axis: str, viewer: Pose, spots: Spots) -> Floats:
    """How far each spot lies towards the end that `axis` names, counting from the viewer."""
    if axis in BEARINGS:
        return np.real((spots - complex(viewer.x, viewer.y)) / BEARINGS[axis])
    local = seen_from(viewer, spots)
    if axis in ("near", "far"):
        return np.abs(local) * (1 if axis == "far" else -1)
    return np.real(local / _IN_VIEW[axis])


def lift(candidates: Candidates) -> Floats:
    """How far off the floor each candidate is; zero where that is not known."""
    return np.fmax(candidates.heights - candidates.sizes / 2, 0.0)


def is_stacked(candidates: Candidates) -> bool:
    """Whether "top" and "above" are about height here. Among things on one floor they mean farther off."""
    return bool((lift(candidates) > 0.05).any())


def principal_axis(spots: Spots) -> tuple[Floats, float]:
    """Each spot's place along the line of best fit, and how much of a line the spots make, from 0 to 1."""
    centred = spots - spots.mean()
    moment, spread = complex((centred**2).sum()), float((np.abs(centred) ** 2).sum())
    return np.real(centred * cmath.rect(1, -cmath.phase(moment) / 2)), abs(moment) / spread if spread else 0.0
