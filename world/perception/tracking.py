"""Keeping one track for each object from frame to frame."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from world.geometry import distance
from world.perception.coverage import beyond
from world.perception.frame import Frame
from world.perception.profile import mismatch, profile
from world.perception.recognition import SAME_SHAPE
from world.perception.sighting import Sighting
from world.scene import Thing

MOST_VIEWS = 5
BETTER = 1.2  # how much better than a kept view a like one must be to replace it
NOTICEABLE = 0.04  # metres; a smaller correction is not worth a new scene
MOST_MISSED = 50  # vanished objects that are known again if they turn up


@dataclass(frozen=True, eq=False)
class Track:
    thing: Thing
    views: tuple[Sighting, ...] = ()  # best first; none for a thing that is only remembered
    judged: tuple[Sighting, ...] = ()  # the views that its kind rests on
    sure: bool = False
    pictured: frozenset[int] = frozenset()  # the fingerprints of all its real snapshots, past and present

    @property
    def seen_whole(self) -> bool:
        return not self.views or self.views[0].whole


class Tracker:
    def __init__(self, remembered: Sequence[Thing], new_id: Callable[[], str]) -> None:
        self.tracks: dict[str, Track] = {}
        self.in_view: dict[str, Sighting] = {}  # of the latest frame
        self._missed: list[Track] = []
        self._new_id = new_id
        self.recall(remembered)

    def recall(self, things: Iterable[Thing]) -> None:
        self.tracks |= {thing.id: Track(thing, sure=thing.kind is not None) for thing in things}

    def update(self, frame: Frame, sightings: Sequence[Sighting]) -> None:
        near = [track for track in self.tracks.values() if distance(track.thing, frame.pose) < 7]
        circles = np.array([(track.thing.x, track.thing.y, track.thing.radius) for track in near]).reshape(-1, 3)
        pairs = [
            (near[index], seen)
            for seen in sightings
            for index in np.flatnonzero(
                np.hypot(*(circles[:, :2] - (seen.x, seen.y)).T) < 2 * circles[:, 2] + seen.size + 0.3
            )
            if _could_be(near[index], seen)
        ]
        matched: dict[str, Sighting] = {}
        for track, seen in sorted(pairs, key=lambda pair: (not pair[1].whole, distance(pair[0].thing, pair[1]))):
            if track.thing.id not in matched and seen not in matched.values():
                matched[track.thing.id] = seen
                self.tracks[track.thing.id] = _follow(track, seen)
        for track in near:
            if track.thing.id in matched:
                continue
            if any(_takes_in(seen, track) for other, seen in pairs if other is track):
                del self.tracks[track.thing.id]  # it was a part of an object that has another track
            elif _is_gone(track, frame):
                self._missed = [*self._missed[1 - MOST_MISSED :], self.tracks.pop(track.thing.id)]
        for seen in sorted(sightings, key=lambda seen: -len(seen.snapshot.points)):
            if seen in matched.values():
                continue
            in_view = [*matched.values(), *(self.tracks[name].views[0] for name in matched)]
            if not any(_are_pieces(seen, other) for other in in_view):
                track = self._found_again(seen) or Track(Thing(self._new_id(), None, math.inf, math.inf))
                matched[track.thing.id] = seen
                self.tracks[track.thing.id] = Track(_placed(track.thing, seen), (seen,))
        self.in_view = matched

    def _found_again(self, seen: Sighting) -> Track | None:
        for track in reversed(self._missed):
            if seen.whole and track.views and track.views[0].whole and _alike(track.views[0], seen, 1):
                self._missed.remove(track)
                return track
        return None


def _could_be(track: Track, seen: Sighting) -> bool:
    thing = track.thing
    if track.views:
        best = track.views[0]
        if min(best.top, seen.top) - max(best.base, seen.base) < 0.3 * min(best.top - best.base, seen.top - seen.base):
            return False
    elif thing.z is not None and not seen.base - 0.1 < thing.z < seen.top + thing.radius:
        return False
    error = 0.03 + 0.03 * seen.range
    if (track.seen_whole and seen.whole) or thing.colour != seen.colour:
        return distance(thing, seen) < max(thing.radius, seen.size / 2) + error
    return distance(thing, seen) < max(thing.radius + seen.size / 2, 1.5 * thing.radius, 0.75 * seen.size) + error


def _are_pieces(one: Sighting, other: Sighting) -> bool:
    """Whether two sightings are of one object, as when something stands in front of its middle."""
    reach = max(one.size, other.size) / 2 if one.whole and other.whole else (one.size + other.size) / 2
    return one.colour == other.colour and distance(one, other) < reach


def _takes_in(seen: Sighting, track: Track) -> bool:
    if not seen.whole or not track.views or _may_be_several(seen, track.views[0]):
        return False
    return not track.seen_whole or (seen.colour == track.thing.colour and seen.size > 1.8 * track.thing.radius)


def _may_be_several(seen: Sighting, known: Sighting) -> bool:
    """From afar, objects that stand one behind another run together."""
    return known.whole and seen.size > 1.5 * known.size and seen.range > max(2.0, 1.2 * known.range)


def _alike(old: Sighting, new: Sighting, tolerance: float) -> bool:
    if old.colour != new.colour or not 0.7 < (old.top - old.base) / (new.top - new.base) < 1.4:
        return False
    return bool(mismatch(profile(new.snapshot), [profile(old.snapshot)])[0] < tolerance * SAME_SHAPE)


def _follow(track: Track, seen: Sighting) -> Track:
    if not track.views:
        return replace(track, thing=_placed(track.thing, seen) if seen.whole else track.thing, views=(seen,))
    best = track.views[0]
    is_upper_part = seen.base > best.base + 0.1 and abs(seen.top - best.top) < 0.05 and seen.colour == best.colour
    if is_upper_part or _may_be_several(seen, best):
        return track
    if seen.whole and best.whole:
        moved = distance(best, seen) > 0.05 + 0.15 * best.size + 0.02 * max(seen.range, best.range)
        if seen.quality > 0.5 * best.quality and not _alike(best, seen, 2.5):
            return Track(_placed(track.thing, seen), (seen,))  # swapped for something else, so it is judged afresh
        if moved:
            shift = np.array([seen.x - best.x, seen.y - best.y, 0], np.float32)
            views = tuple(replace(view, x=seen.x, y=seen.y, probes=view.probes + shift) for view in track.views)
            return replace(track, thing=_placed(track.thing, seen), views=views)
    rivals = [view for view in track.views if _same_angle(view, seen)]
    if any(seen.quality < BETTER * rival.quality for rival in rivals):
        return track
    kept = sorted([*(view for view in track.views if view not in rivals), seen], key=lambda view: -view.quality)
    thing = _placed(track.thing, seen) if kept[0] is seen else track.thing
    return replace(track, thing=thing, views=tuple(kept[:MOST_VIEWS]))


def _same_angle(one: Sighting, other: Sighting) -> bool:
    return math.cos(one.eye.yaw - other.eye.yaw) > math.cos(0.4) and 0.75 < one.range / other.range < 1.33


def _placed(thing: Thing, seen: Sighting) -> Thing:
    z = (seen.base + seen.top) / 2
    change = max(distance(thing, seen), abs((thing.size or 0) - seen.size), abs((thing.z or 0) - z))
    if change < NOTICEABLE * min(1, seen.size / 0.3) and thing.colour == seen.colour:
        return thing
    x, y, z, size = (round(float(metres), 3) for metres in (seen.x, seen.y, z, seen.size))
    return thing._replace(x=x, y=y, z=z, size=size, colour=seen.colour)


def _is_gone(track: Track, frame: Frame) -> bool:
    """Whether the camera sees through the place where it was."""
    thing = track.thing
    if distance(thing, frame.pose) > 4:
        return False
    if track.views:
        probes = track.views[0].probes
    else:
        middle = thing.radius if thing.z is None else thing.z
        probes = np.array([(thing.x, thing.y, middle * share) for share in (0.5, 0.75, 1, 1.25, 1.5)], np.float32)
    gaps = beyond(frame, probes)
    measured = gaps[np.isfinite(gaps)]
    return bool(len(measured) >= 0.5 * len(probes) and np.mean(measured > min(0.08, thing.radius / 2)) >= 0.8)
