"""Objects from the robot's own detector (vision_msgs/Detection3DArray, of any version), placed on the map."""

import secrets
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from world.geometry import Pose, distance, wrap
from world.robots.rosbridge.boxes import read_box
from world.robots.rosbridge.classes import ClassNames, Labels
from world.robots.rosbridge.discovery import Layout
from world.robots.rosbridge.link import Lane, Link, Subscription
from world.robots.rosbridge.messages import MALFORMED, Json, frame_of, plain, stamp_of
from world.robots.rosbridge.senses import Senses
from world.robots.rosbridge.transforms import flatten
from world.scene import Thing

LEAST_SCORE = 0.3
SAME_SPOT = 0.5  # metres within which a detection is taken for a thing already known
JITTER = 0.05  # a smaller change of position is no change
MOST_MISSES = 10  # looks from where a thing was last seen, before it is taken to be gone
MOST_THINGS = 2000
FARTHEST, LARGEST = 20.0, 10.0  # metres; from a sensor on the robot, more is a misreading or another unit
LOWEST, HIGHEST = -1.0, 5.0  # metres above the floor
MOMENT, MOST_TURN = 0.15, 0.12  # seconds either side of a look, and the radians that the sensor may turn in them


@dataclass
class _Track:
    thing: Thing
    label: str
    tracking_id: str
    seen_from: Pose
    is_cut: bool
    misses: int = 0


class Detector:
    """A thing is remembered when it leaves the view, and keeps its id when it is seen again."""

    def __init__(self, senses: Senses, labels: Labels) -> None:
        self.things: tuple[Thing, ...] = ()
        self.unplaced: str | None = None  # the frame of detections that tf can't put on the map
        self.implausible = 0  # detections in the latest message that have no position to believe
        self.names = ClassNames(labels, self._publish)
        self._senses = senses
        self._tracks: list[_Track] = []

    def listen(self, link: Link, layout: Layout) -> None:
        def hear(message: Json) -> None:
            self.names.ask_depthai(link, layout)
            self.hear(message)

        if layout.detections:
            self.names.listen(link, layout)
            link.subscribe(
                layout.detections, Subscription("vision_msgs/Detection3DArray", hear, Lane.BULK, throttle=250)
            )

    def forget(self) -> None:
        self._tracks, self.things = [], ()

    def hear(self, message: Json) -> None:
        if self._was_turning(message):
            return
        robot, seen = self._senses.pose, list[_Track]()
        self.unplaced, implausible = None, 0
        for detection in message["detections"][:MOST_THINGS]:
            with suppress(*MALFORMED):
                result: Json = max(detection["results"], key=_score, default={})
                if 0 < _score(result) < LEAST_SCORE:  # some detectors leave the score at zero
                    continue
                if track := self._read(detection, result, message, robot):
                    seen.append(track)
                else:
                    implausible += 1
        self.implausible = implausible
        if self.unplaced is not None:
            raise LookupError(f"{self.unplaced} is not on the map yet")
        unseen = self._update(seen)
        for track in unseen:
            if distance(robot, track.seen_from) < 0.2 and abs(wrap(robot.yaw - track.seen_from.yaw)) < 0.1:
                track.misses += 1
        self._tracks = [track for track in self._tracks if track.misses < MOST_MISSES][-MOST_THINGS:]
        self._publish()

    def _was_turning(self, message: Json) -> bool:
        """In a swift turn, a small error in time puts a second copy of a thing beside the first."""
        frame, stamp = frame_of(message), stamp_of(message)
        before, after = (self._senses.into_map(frame, stamp + shift) for shift in (-MOMENT, MOMENT))
        if before is None or after is None or not stamp:
            return False
        return abs(flatten(after @ np.linalg.inv(before)).yaw) > MOST_TURN

    def _publish(self) -> None:
        things = tuple(self._named(track.thing, track.label) for track in self._tracks)
        self.things = self.things if things == self.things else things

    def _named(self, thing: Thing, label: str) -> Thing:
        """A class that is only a number is an unknown percept, like the others of its number."""
        kind = self.names.kind(label)
        return thing._replace(kind=kind, lookalikes=f"class {label}" if label and not kind else None)

    def _read(self, detection: Json, result: Json, array: Json, robot: Pose) -> _Track | None:
        stamped = detection if detection.get("header", {}).get("frame_id") else array
        frame, box = frame_of(stamped), read_box(detection, result)
        into_map = self._senses.into_map(frame, stamp_of(stamped))
        if into_map is None:
            self.unplaced = plain(frame)
        if into_map is None or box.centre is None:
            return None
        x, y, z, _ = (into_map @ [*box.centre, 1]).tolist()
        thing = Thing("", None, x, y, size=box.size, z=z)
        is_in_sight = distance(robot, thing) <= FARTHEST and LOWEST <= z <= HIGHEST and (box.size or 0) <= LARGEST
        if not is_in_sight and frame != self._senses.map_frame:  # a detector that keeps a map may know of far things
            return None
        hypothesis = result.get("hypothesis", result)
        label = plain(hypothesis.get("class_id", hypothesis.get("id", "")))
        return _Track(thing, label, box.tracking_id, robot, box.is_cut)

    def _update(self, seen: list[_Track]) -> list[_Track]:
        """Pair by the detector's own ids, then nearest first. Returns the known things that weren't seen."""
        by_label: dict[str, list[int]] = {}
        for index, old in enumerate(self._tracks):
            by_label.setdefault(old.label, []).append(index)
        pairs = []
        for new_index, new in enumerate(seen):
            for index in by_label.get(new.label, ()):
                old = self._tracks[index]
                tracked, apart = new.tracking_id == old.tracking_id != "", distance(new.thing, old.thing)
                if tracked or apart < SAME_SPOT:
                    pairs.append((not tracked, apart, new_index, index))
        fresh, unseen = dict(enumerate(seen)), dict(enumerate(self._tracks))
        for _, _, new_index, index in sorted(pairs):
            if new_index in fresh and index in unseen:
                new, old = fresh.pop(new_index), unseen.pop(index)
                new.thing = new.thing._replace(id=old.thing.id) if _is_news(new, old.thing) else old.thing
                self._tracks[index] = new
        for new in fresh.values():
            # Not a count, or a name given to the first thing seen today would pass to the first one seen tomorrow.
            new.thing = new.thing._replace(id=f"d-{secrets.token_hex(4)}")
            self._tracks.append(new)
        return list(unseen.values())


def _is_news(new: _Track, known: Thing) -> bool:
    """From close by only a part of a thing is in view, which must not shrink it."""
    growth = new.thing.radius - known.radius
    return growth >= JITTER or (not new.is_cut and distance(new.thing, known) >= JITTER)


def _score(result: Json) -> float:
    return float(result.get("hypothesis", result).get("score") or 0)
