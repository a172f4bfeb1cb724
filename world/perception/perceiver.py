"""From frames to things: what the rest of Wayword asks of its camera, simulated or real."""

import itertools
import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from world.geometry import Pose
from world.maps import FloorMap
from world.perception.coverage import Coverage
from world.perception.frame import Bounds, Camera, Frame, project
from world.perception.percepts import Percepts
from world.perception.recognition import Examples, Recogniser
from world.perception.search import Preference, Search
from world.perception.sighting import Sighting
from world.perception.tracking import Track
from world.perception.vantage import vantage
from world.scene import Thing

GOOD_VIEW = 0.7  # a quality past which a better view would not change a sure verdict
MOST_CLOSER_LOOKS = 3


class Perceiver(ABC):
    """Any thread may call anything. Only looking waits for the camera, or for a model."""

    def __init__(
        self, camera: Camera, recogniser: Recogniser, floor_map: Callable[[], FloorMap | None], taken_ids: Iterable[str]
    ) -> None:
        """`taken_ids` are never given to a new thing, since names may still point to them."""
        self._camera, self._recogniser, self._floor_map = camera, recogniser, floor_map
        taken = set(taken_ids)
        self._ids = (name for number in itertools.count(1) if (name := f"seen{number}") not in taken)
        self._capturing, self._working = threading.RLock(), threading.Lock()
        self.is_blind = False  # the latest look got no frame that could be used
        self._last_frame: Frame | None = None
        self._closer_looks: dict[str, list[Pose]] = {}
        self._tracks: Mapping[str, Track] = {}
        self._shown: tuple[Frame | None, Mapping[str, Sighting]] = None, {}
        self.coverage = Coverage()
        self.things: tuple[Thing, ...] = ()  # the same tuple until one of them changes

    @property
    def recognised(self) -> frozenset[str]:
        return self._recogniser.kinds

    @abstractmethod
    def look(self) -> tuple[Thing, ...]:
        """Takes in the camera's newest frame."""

    @abstractmethod
    def learn(self, examples: Examples) -> None:
        """Replaces all earlier examples, and labels every thing again."""

    @abstractmethod
    def recall(self, things: Iterable[Thing], instead_of: Iterable[Thing] = ()) -> None:
        """Take in things that were seen some other time."""

    @property
    def in_view(self) -> list[Thing]:
        """In the latest frame."""
        return [track.thing for name, track in self._tracks.items() if name in self._shown[1]]

    def outlines(self, frame: Frame) -> list[tuple[Thing, Bounds]]:
        """Where the things that were last in view lie in another frame, as the camera may have moved since."""
        (then, sightings), tracks = self._shown, self._tracks
        moved = ((name, _moved(seen, then, frame)) for name, seen in sightings.items() if then and name in tracks)
        return [(tracks[name].thing, box) for name, box in moved if box]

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

    def _publish(self, tracks: Mapping[str, Track], frame: Frame | None, in_view: Mapping[str, Sighting]) -> None:
        self._tracks, self._shown = dict(tracks), (frame, dict(in_view))
        things = tuple(track.thing for track in self._tracks.values())
        if things != self.things:
            self.things = things


def _moved(seen: Sighting, then: Frame, now: Frame) -> Bounds | None:
    if not (then.intrinsics and now.intrinsics):
        return None
    lens, corners = then.intrinsics, np.reshape(seen.box, (2, 2)) * then.colour.shape[1::-1]
    depth = (np.array([seen.x, seen.y, (seen.base + seen.top) / 2]) - then.origin) @ then.axes[2]
    points = np.column_stack([(corners - (lens.cx, lens.cy)) / (lens.fx, lens.fy), (1, 1)]) * depth @ then.axes
    local = (points + then.origin - now.origin) @ now.axes.T
    rows, columns = project(now.intrinsics, local)
    box = Bounds(*np.clip(np.column_stack([columns, rows]) / now.colour.shape[1::-1], 0, 1).ravel().tolist())
    return box if local[:, 2].min() > 0 and box.left < box.right and box.top < box.bottom else None
