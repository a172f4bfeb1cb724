"""Recognising what was taught, on top of what the detectors say."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from world.perception.appearance import AppearanceRecogniser
from world.perception.real.detecting import NAMED
from world.perception.real.following import Followed
from world.perception.recognition import CERTAIN, SURE, Examples, Recogniser
from world.perception.snapshot import Snapshot

TO_NAME, TO_OVERRULE = 1.0, 3.0  # the scores that name an unknown thing, and rename what a detector is sure of
OTHER_SIZE = 1.9  # times as large or as small as every example


class Lessons(Recogniser):
    """Comparing never runs the model, so any thread may. It goes by the views that `embed` has had.

    With no model, a lesson holds only for the very thing that it was given of.
    """

    def __init__(self, appearance: AppearanceRecogniser | None) -> None:
        super().__init__()
        self._appearance = appearance

    def can_judge(self, view: Snapshot) -> bool:
        return not view.simulated and bool(np.ptp(view.image[::4, ::4]))  # a person's is blank

    def scores(self, view: Snapshot) -> dict[str, float]:
        return {kind: self.compare(view, views) or 0.0 for kind, views in self._examples.items()}

    def compare(self, view: Snapshot, others: Sequence[Snapshot]) -> float | None:
        if not _suits_in_size(view, others):
            return -CERTAIN
        if not (self._appearance and self.is_embedded(view)):
            return None
        return self._appearance.compare(view, list(filter(self.is_embedded, others)))

    def is_embedded(self, view: Snapshot) -> bool:
        return bool(self._appearance and self._appearance.has_embedded(view))

    def embed(self, view: Snapshot) -> None:
        if self._appearance:
            self._appearance.embedding(view)

    def waiting(self, tracks: Sequence[Followed], *, only_urgent: bool) -> Iterator[Snapshot]:
        """The views still to embed. Those that a lesson may bear on are urgent, and come first."""
        if not self._appearance:
            return
        examples: Examples = self._examples
        best = [view.snapshot for track in tracks for view in track.views[:1]]
        wanted = [view for views in examples.values() for view in views]
        wanted += [view for view in best if any(_suits_in_size(view, views) for views in examples.values())]
        if not only_urgent:
            wanted += best + [view.snapshot for track in tracks for view in track.views[1:3]]
        yield from (view for view in wanted if not self.is_embedded(view) and self.can_judge(view))

    def kind_of(self, track: Followed) -> tuple[str | None, float]:
        """What the thing was itself taught as, or else looks like, or was remembered as. Then the score for that."""
        if track.may_be_a_person:
            return None, 0.0
        for kind, views in reversed(list(self._examples.items())):
            if any(view.fingerprint in track.pictured for view in views):
                return kind, math.inf
        each = [self.scores(view.snapshot) for view in track.views if self.is_embedded(view.snapshot)]
        scores = {kind: max(one[kind] for one in each) for kind in self._examples if each and kind not in track.denied}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] > np.interp(track.confidence, (NAMED, 0.9), (TO_NAME, TO_OVERRULE)):
            return best, scores[best]
        # A name once given is kept on less, and while a new view waits for the model, so that it doesn't flicker.
        is_pending = not (track.views and self.is_embedded(track.views[0].snapshot))
        before = track.taught if is_pending or scores.get(track.taught or "", 0) > -SURE else None
        kept = (one for one in (before, track.recalled) if one in self._examples and one not in track.denied)
        return next(kept, None), track.likeness

    def _usable(self, views: Sequence[Snapshot]) -> list[Snapshot]:
        return [view for view in views if not view.simulated]


def _suits_in_size(view: Snapshot, others: Sequence[Snapshot]) -> bool:
    """A table's picture has the chair in it that stands before it. A photo has no size, and suits any."""
    size = _size(view)
    return not others or any(
        not size * other or 1 / OTHER_SIZE < size / other < OTHER_SIZE for other in map(_size, others)
    )


def _size(view: Snapshot) -> float:
    return float(np.ptp(view.points, axis=0).max()) if len(view.points) else 0.0
