"""Recognising real images by how near they lie to a kind's examples in a pretrained model's space."""

from collections.abc import Sequence

import numpy as np

from world.perception.frame import Floats
from world.perception.models.dinov2 import Dinov2
from world.perception.recognition import CERTAIN, PLAIN_SOLIDS, Recogniser
from world.perception.snapshot import Snapshot

SAME_LOOK = 0.61  # the cosine to the mean of a kind's examples at even odds
FEW_EXAMPLES = 0.07  # lowers that, since the mean of a few lies farther from any new view
LOOK_SLOPE = 25.0


class AppearanceRecogniser(Recogniser):
    """For photos."""

    def __init__(self, model: Dinov2) -> None:
        super().__init__()
        self._model = model

    def can_judge(self, view: Snapshot) -> bool:
        return not view.simulated

    def scores(self, view: Snapshot) -> dict[str, float]:
        scores = {kind: self.compare(view, views) or 0.0 for kind, views in self._examples.items()}
        return dict.fromkeys(PLAIN_SOLIDS, -CERTAIN) | scores

    def compare(self, view: Snapshot, others: Sequence[Snapshot]) -> float | None:
        if not (real := self._usable(others)):
            return None
        prototype = np.mean([self.embedding(other) for other in real], axis=0)
        similarity = self.embedding(view) @ prototype / np.linalg.norm(prototype)
        return float(LOOK_SLOPE * (similarity - SAME_LOOK + FEW_EXAMPLES / len(real)))

    def has_embedded(self, view: Snapshot) -> bool:
        return len(view.embeddings.get(self._model.name, ())) == self._model.width

    def embedding(self, view: Snapshot) -> Floats:
        """Computed once for each snapshot."""
        if not self.has_embedded(view):
            view.embeddings[self._model.name] = self._model.embed(view.image)
        return view.embeddings[self._model.name]

    def _usable(self, views: Sequence[Snapshot]) -> list[Snapshot]:
        return [view for view in views if not view.simulated]
