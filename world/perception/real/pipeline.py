"""From a real camera's frames to things. No call runs more than one network, except `study`."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import permutations
from pathlib import Path
from threading import Event
from typing import NamedTuple

import numpy as np

from world.maps import FREE, OCCUPIED, FloorMap
from world.perception.appearance import AppearanceRecogniser
from world.perception.frame import Camera, Frame
from world.perception.models.detr import Detr
from world.perception.models.dinov2 import Dinov2
from world.perception.models.hub import DETR, DINOV2, OWLVIT, Pretrained
from world.perception.models.owlvit import OwlVit
from world.perception.novelty import is_new
from world.perception.perceiver import Perceiver
from world.perception.real.detecting import CommonDetector, Detection, OpenDetector, fuse, leader
from world.perception.real.following import Followed, Follower
from world.perception.real.lessons import Lessons
from world.perception.real.placing import Placer
from world.perception.recognition import SURE, Examples
from world.rooms.clearing import bare_floor
from world.scene import Thing

BARELY_NAMED, CLOSE = 0.6, 2.5  # a name on less evidence, from more metres off, is worth a closer look


class Networks(NamedTuple):
    """Each adds to what is recognised, and none is needed."""

    common: CommonDetector | None = None
    open_ended: OpenDetector | None = None
    appearance: AppearanceRecogniser | None = None

    @classmethod
    def load(cls, folders: Mapping[Pretrained, Path]) -> "Networks":
        return cls(
            CommonDetector(Detr(folders[DETR])) if DETR in folders else None,
            OpenDetector(OwlVit(folders[OWLVIT])) if OWLVIT in folders else None,
            AppearanceRecogniser(Dinov2(folders[DINOV2])) if DINOV2 in folders else None,
        )


@dataclass
class _View:
    """The latest frame that showed something new."""

    frame: Frame
    common: list[Detection]
    sought: tuple[str, ...] | None = None  # the words that OWL-ViT has looked for in it, if it has had it


class RealPerception(Perceiver):
    """The networks run outside `_working`, so that a lesson never waits for one."""

    def __init__(
        self,
        camera: Camera,
        networks: Networks,
        floor_map: Callable[[], FloorMap | None] = lambda: None,
        remembered: Sequence[Thing] = (),
        taken_ids: Iterable[str] = (),
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._common, self._open, self._lessons = networks.common, networks.open_ended, Lessons(networks.appearance)
        super().__init__(camera, self._lessons, floor_map, [*taken_ids, *(thing.id for thing in remembered)])
        self._follower, self._now = Follower(lambda: next(self._ids)), now
        self._view: _View | None = None
        self.recall(remembered)

    @property
    def recognised(self) -> frozenset[str]:
        return super().recognised.union(*(one.kinds for one in (self._common, self._open) if one))

    @property
    def can_seek(self) -> bool:
        return self._open is not None

    def seek(self, word: str) -> None:
        """Look for it by its name from now on."""
        if self._open and word not in self.recognised:
            self._open.seek(word)

    def look(self) -> tuple[Thing, ...]:
        with self._capturing:
            frame = self._camera.capture()
            self.is_blind = frame is None or not frame.is_placed
            is_fresh = not self.is_blind and frame is not self._last_frame
            self._last_frame, is_unchanged = frame, is_fresh
            if frame and is_fresh and is_new(frame, self._viewed):
                self._view, is_unchanged = (
                    _View(frame, self._common.detect(frame.colour) if self._common else []),
                    False,
                )
                self._take_in(self._view, [], is_thorough=not self._open)
            elif self._view and is_fresh and (not self._open or self._view.sought == self._open.sought):
                self.coverage.add(self._view.frame, self._floor_map())  # which may have been cleared since
            with self._working:
                self._follower.age(self._now(), is_view_unchanged=is_unchanged)
                self._show()
            return self.things

    def ponder(self, *, only_urgent: bool = False) -> bool:
        """Does the next piece of slow work on what has been seen. False if there was none left."""
        with self._capturing:
            if self._open and (view := self._view) and view.sought != self._open.sought:
                is_rerun, view.sought = view.sought is not None, self._open.sought
                self._take_in(view, self._open.detect(view.frame.colour), is_thorough=True, is_rerun=is_rerun)
                return True
            with self._working:
                tracks = list(self._follower.tracks.values())[::-1]  # the latest first
            if (snapshot := next(self._lessons.waiting(tracks, only_urgent=only_urgent), None)) is None:
                return False
            self._lessons.embed(snapshot)
            owners = [one.thing.id for one in tracks if any(view.snapshot is snapshot for view in one.views)]
            with self._working:
                self._judge(owners or self._follower.tracks)  # with no owner, it is an example
            return True

    def study(self, halt: Event | None = None) -> tuple[Thing, ...]:
        """Looks, and ponders until nothing is left that could change a name."""
        with self._capturing:
            self.look()
            while not (halt and halt.is_set()) and self.ponder(only_urgent=True):
                pass
            return self.things

    def learn(self, examples: Examples) -> None:
        with self._working:
            self._lessons.learn(examples)
            recognised, tracks = self.recognised, self._follower.tracks
            for name, track in tracks.items():
                tracks[name] = replace(
                    track, recalled=track.recalled if track.recalled in recognised else None, taught=None
                )
            self._judge(tracks)

    def deny(self, thing_id: str, kind: str) -> None:
        """Whatever a detector says, the thing is not of that kind."""
        with self._working:
            if track := self._follower.tracks.get(thing_id):
                self._follower.tracks[thing_id] = replace(track, denied=track.denied | {kind, *track.votes})
                self._judge([thing_id])

    def recall(self, things: Iterable[Thing], instead_of: Iterable[Thing] = ()) -> None:
        with self._working:
            for thing in instead_of:
                self._follower.tracks.pop(thing.id, None)
            self._follower.recall(thing._replace(lookalikes=None) for thing in things)
            self._show()

    @property
    def _viewed(self) -> Frame | None:
        return self._view.frame if self._view else None

    def _take_in(self, view: _View, open_ended: list[Detection], *, is_thorough: bool, is_rerun: bool = False) -> None:
        frame, floor_map = view.frame, self._floor_map()
        walls = _walls_alone(floor_map) if floor_map else None
        seen = Placer(frame, fuse(view.common, open_ended)).spottings(walls, is_thorough=is_thorough)
        with self._working:
            self._follower.update(frame, seen, is_thorough=is_thorough, is_rerun=is_rerun)
            self._follower.age(self._now(), is_view_unchanged=False)
            if is_thorough:
                self.coverage.add(frame, floor_map)
            self._judge(self._follower.in_view)

    def _judge(self, names: Iterable[str]) -> None:
        tracks = self._follower.tracks
        for name in [name for name in names if name in tracks]:
            self._label(tracks[name], *self._lessons.kind_of(tracks[name]))
        # A box around part of a thing looks like the thing too, so of those that overlap only the likest is named.
        for one, other in permutations([track for track in tracks.values() if track.taught], 2):
            are_two = min(one.confidence, other.confidence) > 0.9 and leader(one.votes) == leader(other.votes)
            if (
                not are_two
                and one.taught == other.taught
                and one.likeness < other.likeness
                and one.shares_pixels_with(other)
            ):
                self._label(one, None, 0.0)
        self._show()

    def _label(self, track: Followed, taught: str | None, likeness: float) -> None:
        track = replace(track, taught=taught, likeness=likeness).updated()
        is_far = all(view.range > CLOSE for view in track.views)
        sure = bool(taught or not track.kind or track.confidence > BARELY_NAMED or not is_far)
        thing = track.thing._replace(lookalikes=None if track.kind else self._group(track))
        self._follower.tracks[thing.id] = replace(track, thing=thing, sure=sure)

    def _group(self, track: Followed) -> str:
        for other in self._follower.tracks.values() if track.views else ():
            if other.thing.id == track.thing.id or other.kind or not (other.views and other.thing.lookalikes):
                continue
            if (self._lessons.compare(track.views[0].snapshot, [other.views[0].snapshot]) or 0) > SURE:
                return other.thing.lookalikes
        return f"like {track.thing.id}"

    def _show(self) -> None:
        self._publish(self._follower.tracks, self._viewed, self._follower.in_view)


@lru_cache(maxsize=1)
def _walls_alone(floor_map: FloorMap) -> FloorMap:
    """Furniture that was there when the map was made is still furniture."""
    cells = np.where(bare_floor(floor_map.cells == FREE, floor_map.resolution), FREE, floor_map.cells)
    return replace(floor_map, cells=np.where(cells == OCCUPIED, OCCUPIED, FREE).astype(np.int8))
