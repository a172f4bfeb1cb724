"""The recogniser of the DCG-UPUP-Away thesis (equation 3.2), to stand in for Wayword's own as a baseline.

Histograms of oriented gradients and the aspect ratio go to a linear SVM. A view is unknown when the best class leads
the second by too little. It gets the same segments as Wayword's recogniser, in place of the thesis's box proposals.
"""

from functools import cache, lru_cache

import cv2
import numpy as np
from sklearn.svm import LinearSVC

from world.geometry import Pose
from world.perception.recognition import CERTAIN, PLAIN_SOLIDS, ShapeRecogniser
from world.perception.rendering import SimulatedCamera
from world.perception.sighting import sight
from world.scene import Thing

THRESHOLD, EXPONENT = 0.6, 1.2  # the thesis's
SIDE, CELL, BINS = 64, 8, 9


@lru_cache(maxsize=4096)
def features(view):
    image = cv2.resize(view.image, (SIDE, SIDE)).astype(np.float32)
    down, across = np.gradient(image, axis=(0, 1))
    strongest = np.hypot(down, across).argmax(axis=2)[..., None]
    down, across = (np.take_along_axis(slope, strongest, axis=2)[..., 0] for slope in (down, across))
    place = np.arctan2(down, across) % np.pi / np.pi * BINS
    nearness = np.maximum(0, 1 - np.abs((place[..., None] - np.arange(BINS) + BINS / 2) % BINS - BINS / 2))
    votes = nearness * np.hypot(down, across)[..., None]
    cells = votes.reshape(SIDE // CELL, CELL, SIDE // CELL, CELL, BINS).sum(axis=(1, 3))
    blocks = np.concatenate([cells[:-1, :-1], cells[:-1, 1:], cells[1:, :-1], cells[1:, 1:]], axis=2)
    for ceiling in (0.2, 1):  # L2-Hys; the constant keeps grain in a blank block from counting
        blocks = np.minimum(
            blocks / (np.linalg.norm(blocks, axis=2, keepdims=True) + (ceiling < 1) * 100 + 0.1), ceiling
        )
    width, height = np.ptp(view.points[:, 1:], axis=0) if len(view.points) else view.image.shape[1::-1]
    return np.append(blocks, width / height)


@cache
def rendered_solids():
    def view(kind, step):
        yaw, metres = 0.17 * step, 1 + 0.2 * (step * 4 % 9)
        thing = Thing("example", kind, metres * np.cos(yaw), metres * np.sin(yaw), ("red", "green", "blue")[step % 3])
        return sight(SimulatedCamera([thing], lambda: Pose(yaw=yaw + 0.2 * (step % 3 - 1))).capture())[0].snapshot

    return {kind: [view(kind, step) for step in range(9)] for kind in PLAIN_SOLIDS}


class HogSvmRecogniser(ShapeRecogniser):
    def __init__(self):
        self.learn({})

    def learn(self, examples):
        super().learn(examples)
        self._svm = self._fit(self._examples)

    def scores(self, view):
        return self._scores(self._svm, view)

    def compare(self, view, others):
        usable = self._usable(others)
        return self._scores(self._fit({"": usable}), view)[""] if usable else None

    @staticmethod
    def _fit(examples):
        pairs = [(kind, view) for kind, views in [*rendered_solids().items(), *examples.items()] for view in views]
        return LinearSVC(random_state=0).fit([features(view) for _, view in pairs], [kind for kind, _ in pairs])

    @staticmethod
    def _scores(svm, view):
        margins = svm.decision_function([features(view)])[0]
        second, best = np.sort(margins)[-2:]
        is_known = best - second >= THRESHOLD / (len(margins) - 1) ** EXPONENT
        return {
            str(kind): CERTAIN if is_known and margin == best else -CERTAIN
            for kind, margin in zip(svm.classes_, margins, strict=True)
        }
