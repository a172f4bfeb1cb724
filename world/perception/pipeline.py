"""From frames to things: what the rest of Wayword asks of its camera."""

import itertools
import math
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from world.geometry import Pose
from world.maps import FloorMap
from world.perception.coverage import Coverage
from world.perception.frame import Camera, Frame
from world.perception.percepts import Percepts, usable_views
from world.perception.profile import profile, silhouette_gap
from world.perception.recognition import SURE, Examples, Recogniser, chance, verdict
from world.perception.search import Preference, Search
from world.perception.sighting import Sighting, sight
from world.perception.snapshot import Snapshot
from world.perception.tracking import Track, Tracker
from world.perception.vantage import vantage
from world.scene import Thing

GOOD_VIEW = 0.7  # a quality past which a better view would not change a sure verdict
FAIR_VIEW = 0.25  # and below which no verdict is sure
MOST_CLOSER_LOOKS = 3


class Perception:
    """Any thread may call anything. Only `look` waits for the camera, and only it and `learn` for each other."""

    def __init__(
        self,
        camera: Camera,
        recogniser: Recogniser,
        floor_map: Callable[[], FloorMap | None] = lambda: None,
        remembered: Sequence[Thing] = (),
        taken_ids: Iterable[str] = (),
    ) -> None:
        """`taken_ids` are never given to a new thing, since names may still point to them."""
        self._camera, self._recogniser, self._floor_map = camera, recogniser, floor_map
        taken = {*taken_ids, *(thing.id for thing in remembered)}
        ids = (name for number in itertools.count(1) if (name := f"seen{number}") not in taken)
        self._tracker = Tracker([thing._replace(lookalikes=None) for thing in remembered], lambda: next(ids))
        self._capturing, self._working = threading.Lock(), threading.Lock()
        self.is_blind = False  # the latest look got no frame with depth
        self._last_frame: Frame | None = None
        self._closer_looks: dict[str, list[Pose]] = {}
        self.coverage = Coverage()
        self.things: tuple[Thing, ...] = ()  # the same tuple until one of them changes
        self._publish()

    @property
    def recognised(self) -> frozenset[str]:
        return self._recogniser.kinds

    @property
    def in_view(self) -> list[Thing]:
        """In the latest frame."""
        return [track.thing for name, track in self._tracks.items() if name in self._tracker.in_view]

    def look(self) -> tuple[Thing, ...]:
        """Takes in the camera's newest frame."""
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
        """Replaces all earlier examples, and labels every thing again."""
        with self._working:
            self._recogniser.learn(examples)
            recognised, tracks = self.recognised, self._tracker.tracks
            for name, track in tracks.items():
                if track.thing.kind and track.thing.kind not in recognised:
                    tracks[name] = replace(track, thing=track.thing._replace(kind=None), sure=False)
            self._judge(afresh=True)

    def recall(self, things: Iterable[Thing], instead_of: Iterable[Thing] = ()) -> None:
        """Take in things that were seen some other time."""
        with self._working:
            for thing in instead_of:
                self._tracker.tracks.pop(thing.id, None)
            self._tracker.recall(thing._replace(lookalikes=None) for thing in things)
            self._publish()

    @property
    def percepts(self) -> Percepts:
        tracks = self._tracks
        unsure = (track.thing for track in tracks.values() if not track.sure)
        doubtful = (thing for thing in unsure if len(self._closer_looks.get(thing.id, ())) < MOST_CLOSER_LOOKS)
        return Percepts(tracks, tuple(doubtful), self._recogniser)

    def closer_look(self, thing_id: str, robot: Pose) -> Pose | None:
        """Where to go for a better view. Each call gives another side; None after three, or if there is no way."""
        track, tried = self._tracks.get(thing_id), self._closer_looks.setdefault(thing_id, [])
        if track is None or len(tried) >= MOST_CLOSER_LOOKS:
            return None
        thing = track.thing
        if not tried and not track.seen_whole and abs(robot.bearing(thing)) > math.radians(25):
            tried.append(robot)
            return robot.turned(robot.bearing(thing))
        sides = [view.eye for view in track.views if view.quality > GOOD_VIEW] + tried[1:]
        ranges = np.array([1.0, 1.3]) * max(1.0, 4 * thing.radius, 2.5 * ((thing.z or 0) + thing.radius - 0.4))
        look = vantage(np.array([thing.x, thing.y]), ranges.tolist(), robot, self.things, self._floor_map(), sides)
        tried.extend([look] if look else [robot] * MOST_CLOSER_LOOKS)
        return look

    def search(self, robot: Pose, prefer: Preference | None = None) -> Search:
        """It skips floor that has been seen. To go over that again, call `coverage.clear()` first."""
        return Search(self.coverage, robot, self.things, self._floor_map(), prefer)

    def _judge(self, afresh: bool) -> None:
        tracks = self._tracker.tracks
        for name, track in tracks.items():
            if not afresh and track.sure and track.judged and track.judged[0].quality > GOOD_VIEW:
                continue
            views = usable_views(track, self._recogniser)
            views = [view for view in views[:2] if view.quality > 0.7 * views[0].quality]
            if views and (afresh or tuple(views) != track.judged):
                tracks[name] = self._labelled(track, views)
        self._publish()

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

    def _publish(self) -> None:
        self._tracks = dict(self._tracker.tracks)
        things = tuple(track.thing for track in self._tracks.values())
        if things != self.things:
            self.things = things
