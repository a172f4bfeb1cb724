"""What perception has made of each thing, at one moment. Later frames and lessons don't change it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from world.perception.recognition import CERTAIN, Recogniser, chance
from world.perception.sighting import Sighting
from world.perception.snapshot import Snapshot
from world.perception.tracking import MOST_VIEWS, Track
from world.scene import Thing


class Percepts(NamedTuple):
    tracks: Mapping[str, Track]
    doubtful: tuple[Thing, ...]  # whose kind, or lack of one, a closer look could change
    recogniser: Recogniser  # only to compare two views, which depends on nothing that it has learned

    def snapshots(self, thing_id: str) -> list[Snapshot]:
        """Up to five, best first. Empty if it hasn't been seen well enough to learn from."""
        views = usable_views(self.tracks.get(thing_id), self.recogniser)
        return [view.snapshot for view in views if view.quality > 0.5 * views[0].quality][:MOST_VIEWS]

    def likeness(self, thing_id: str, snapshots: Sequence[Snapshot]) -> float | None:
        """The chance, at even odds beforehand, that it is of the snapshots' kind. None if there is no telling."""
        views, track = self.snapshots(thing_id), self.tracks.get(thing_id)
        if track and track.pictured and any(one.fingerprint in track.pictured for one in snapshots):
            return 1.0
        score = self.recogniser.compare(views[0], snapshots) if views else None
        return None if score is None else chance(min(score, CERTAIN))

    def is_sure(self, thing_id: str) -> bool:
        """Of its kind, or of its being none that is known."""
        return thing_id in self.tracks and self.tracks[thing_id].sure


def usable_views(track: Track | None, recogniser: Recogniser) -> list[Sighting]:
    return [view for view in track.views if recogniser.can_judge(view.snapshot)] if track else []
