"""From the simulator's frames to things, by depth alone."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from world.maps import FloorMap
from world.perception.frame import Camera
from world.perception.perceiver import GOOD_VIEW, Perceiver
from world.perception.percepts import usable_views
from world.perception.profile import profile, silhouette_gap
from world.perception.recognition import SURE, Examples, Recogniser, chance, verdict
from world.perception.sighting import Sighting, sight
from world.perception.snapshot import Snapshot
from world.perception.tracking import Track, Tracker
from world.scene import Thing

FAIR_VIEW = 0.25  # a quality below which no verdict is sure


class Perception(Perceiver):
    def __init__(
        self,
        camera: Camera,
        recogniser: Recogniser,
        floor_map: Callable[[], FloorMap | None] = lambda: None,
        remembered: Sequence[Thing] = (),
        taken_ids: Iterable[str] = (),
    ) -> None:
        super().__init__(camera, recogniser, floor_map, [*taken_ids, *(thing.id for thing in remembered)])
        self._tracker = Tracker((), lambda: next(self._ids))
        self.recall(remembered)

    def look(self) -> tuple[Thing, ...]:
        with self._capturing:
            frame = self._camera.capture()
            self.is_blind = frame is None or frame.depth is None
            if frame is not None and frame is not self._last_frame:
                self._last_frame, sightings = frame, sight(frame, self._floor_map())
                with self._working:
                    self._tracker.update(frame, sightings)
                    self.coverage.add(frame)
                    self._judge(afresh=False)
            return self.things

    def learn(self, examples: Examples) -> None:
        with self._working:
            self._recogniser.learn(examples)
            recognised, tracks = self.recognised, self._tracker.tracks
            for name, track in tracks.items():
                if track.thing.kind and track.thing.kind not in recognised:
                    tracks[name] = replace(track, thing=track.thing._replace(kind=None), sure=False)
            self._judge(afresh=True)

    def recall(self, things: Iterable[Thing], instead_of: Iterable[Thing] = ()) -> None:
        with self._working:
            for thing in instead_of:
                self._tracker.tracks.pop(thing.id, None)
            self._tracker.recall(thing._replace(lookalikes=None) for thing in things)
            self._publish(self._tracker.tracks, self._last_frame, self._tracker.in_view)

    def _judge(self, afresh: bool) -> None:
        tracks = self._tracker.tracks
        for name, track in tracks.items():
            if not afresh and track.sure and track.judged and track.judged[0].quality > GOOD_VIEW:
                continue
            views = usable_views(track, self._recogniser)
            views = [view for view in views[:2] if view.quality > 0.7 * views[0].quality]
            if views and (afresh or tuple(views) != track.judged):
                tracks[name] = self._labelled(track, views)
        self._publish(self._tracker.tracks, self._last_frame, self._tracker.in_view)

    def _labelled(self, track: Track, views: list[Sighting]) -> Track:
        each = [self._recogniser.scores(view.snapshot) for view in views]
        kind, p = verdict({kind: sum(scores[kind] for scores in each) / len(each) for kind in each[0]})
        is_fair = views[0].snapshot.identity or (views[0].whole and views[0].quality > FAIR_VIEW)
        sure = bool(is_fair and p > chance(SURE))
        group = None if kind else self._group(track.thing.id, views[0].snapshot)
        thing = track.thing._replace(kind=kind, lookalikes=group)
        return replace(track, thing=thing, judged=tuple(views), sure=sure)

    def _group(self, name: str, view: Snapshot) -> str:
        groups: dict[str, list[Snapshot]] = {}
        for other in self._tracker.tracks.values():
            if other.thing.lookalikes and other.judged and other.thing.id != name:
                groups.setdefault(other.thing.lookalikes, []).append(other.judged[0].snapshot)
        scores = {}
        for group in sorted(groups, key=lambda group: silhouette_gap(profile(view), profile(groups[group][0]))):
            scores[group] = self._recogniser.compare(view, groups[group][:3]) or 0.0
            if scores[group] > SURE:
                break
        if scores and max(scores.values()) > 0:
            return max(scores, key=scores.__getitem__)
        return next(group for count in itertools.count() if (group := f"like {name}" + "'" * count) not in groups)
