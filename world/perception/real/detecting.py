"""From a picture to boxes, each with the evidence for each kind that it may hold.

Evidence runs from 0 to 1 for either model, and a kind is named once it is over NAMED.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from world.perception.frame import Bounds, Floats, Image
from world.perception.models.detr import Detr
from world.perception.models.owlvit import OwlVit, Regions
from world.perception.real.kinds import EVERYDAY, PERSON, usual

NAMED = 0.5
FAINT = 0.28  # less evidence than this makes no box
SOMETHING = ""  # the kind of an object that a model has noticed, but can't name
EVEN_ODDS = 0.2  # OWL-ViT's score at which about half of its boxes are right
EVEN_IF_SOUGHT = 0.15  # what someone asks for is likelier to be there
SAME_BOX, SAME_SLOT = 0.5, 0.75  # overlaps at which two boxes are one. DETR seldom finds one thing twice.
MOST_SOUGHT = 50

Votes = Mapping[str, float]


class Detection(NamedTuple):
    box: Bounds
    votes: Votes

    @property
    def strength(self) -> float:
        return max(self.votes.values())


def leader(votes: Votes) -> str | None:
    return max((kind for kind in votes if kind != SOMETHING), key=votes.__getitem__, default=None)


def either(evidence: Iterable[float]) -> float:
    """Of independent witnesses."""
    return float(1 - np.prod([1 - one for one in evidence]))


class CommonDetector:
    """DETR, for the commonest kinds."""

    def __init__(self, model: Detr) -> None:
        self._model = model
        self._kinds = [name for name, kind in EVERYDAY.items() if kind.labels]
        self._labels = np.array([[label in EVERYDAY[name].labels for name in self._kinds] for label in model.labels])
        self.kinds = frozenset(self._kinds)

    def detect(self, image: Image) -> list[Detection]:
        boxes, chances = self._model.detect(image)
        # It is overconfident: 0.8 is about even odds. Its kinds that no room has, like "horse", are still something.
        others = chances[:, ~self._labels.any(axis=1)].max(axis=1, keepdims=True, initial=0)
        return _detections(boxes, np.hstack([chances @ self._labels, others]) ** 3, [*self._kinds, SOMETHING])


class OpenDetector:
    """OWL-ViT, for the other everyday kinds and for any word that is sought."""

    def __init__(self, model: OwlVit) -> None:
        self._model = model
        self._standing = [(name, phrase) for name, kind in EVERYDAY.items() for phrase in kind.phrases]
        self._vectors: dict[str, Floats] = {}
        self._latest: tuple[Image, Regions] | None = None
        self.sought: tuple[str, ...] = ()

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset(name for name, _ in self._standing) | frozenset(self.sought)

    def seek(self, word: str) -> None:
        self.sought = (*self.sought[1 - MOST_SOUGHT :], word)

    def detect(self, image: Image) -> list[Detection]:
        """Asked again about one image, as for a new word, it takes almost no time."""
        sought = self.sought
        pairs = [*self._standing, *((word, word) for word in sought)]
        if unread := [phrase for _, phrase in pairs if phrase not in self._vectors]:
            self._vectors |= zip(unread, self._model.read([f"a photo of a {one}" for one in unread]), strict=True)
        if not self._latest or self._latest[0] is not image:
            self._latest = image, self._model.regions(image)
        regions = self._latest[1]
        squares = regions.chances(np.array([self._vectors[phrase] for _, phrase in pairs])) ** 2
        even = np.repeat([EVEN_ODDS, EVEN_IF_SOUGHT], [len(self._standing), len(sought)])
        return _detections(regions.boxes, squares / (squares + even**2), [name for name, _ in pairs])


def _detections(boxes: Floats, evidence: Floats, kinds: Sequence[str]) -> list[Detection]:
    found = []
    for row in np.flatnonzero(evidence.max(axis=1) > FAINT / 2):
        votes = {kinds[n]: float(evidence[row, n]) for n in np.argsort(evidence[row]) if evidence[row, n] > 0.02}
        found.append(Detection(Bounds(*np.clip(boxes[row], 0, 1).tolist()), votes))
    return sorted(found, key=lambda one: -one.strength)


def fuse(common: Sequence[Detection], open_ended: Sequence[Detection]) -> list[Detection]:
    """One detection for each object, strongest first. DETR's boxes are the tighter, so they are kept."""
    firsts, seconds = _distinct(common, SAME_SLOT), _distinct(open_ended, SAME_BOX)
    fused, unpaired = [], list(seconds)
    for first in firsts:
        second = max(unpaired, key=lambda one: one.box.overlap(first.box), default=None)
        if second and second.box.overlap(first.box) > SAME_BOX:
            unpaired.remove(second)
            fused.append(Detection(first.box, _pooled(first.votes, second.votes)))
        else:
            fused.append(first)
    return sorted((one for one in (*fused, *unpaired) if one.strength > FAINT), key=lambda one: -one.strength)


def _distinct(detections: Sequence[Detection], least_overlap: float) -> list[Detection]:
    kept: list[Detection] = []
    for one in detections:
        limit = least_overlap if one.strength > 0.9 else SAME_BOX
        if (twin := next((n for n, other in enumerate(kept) if one.box.overlap(other.box) > limit), None)) is None:
            kept.append(one)
        else:
            box, votes = kept[twin]
            kept[twin] = Detection(box, {k: max(votes.get(k, 0), one.votes.get(k, 0)) for k in {**votes, **one.votes}})
    return kept


def _pooled(common: Votes, open_ended: Votes) -> Votes:
    """DETR gives the nearest kind that it has to what it lacks, so it yields to a good case for such a kind."""
    rival = max((value for kind, value in open_ended.items() if not usual(kind).labels), default=0)
    pooled = dict(open_ended)
    for kind, value in common.items():
        own = open_ended.get(kind, 0)
        doubt = 0 if kind == PERSON else max(rival - own, 0) / 2
        pooled[kind] = either([value * (1 - doubt), own])
    return pooled
