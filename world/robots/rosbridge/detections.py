"""Objects from the robot's own detector (vision_msgs/Detection3DArray, of any version), placed on the map."""

import json
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from world.geometry import Pose, distance, wrap
from world.robots.rosbridge.discovery import Layout
from world.robots.rosbridge.link import Lane, Link, Subscription
from world.robots.rosbridge.messages import MALFORMED, Json, frame_of, numbers, plain, stamp_of
from world.robots.rosbridge.senses import Senses
from world.scene import Thing

LEAST_SCORE = 0.3
SAME_SPOT = 0.5  # metres within which a detection is taken for a thing already known
JITTER = 0.05  # a smaller change of position is no change
MOST_MISSES = 10  # looks from where a thing was last seen, before it is taken to be gone
MOST_THINGS = 2000


@dataclass
class _Track:
    thing: Thing
    label: str
    tracking_id: str
    seen_from: Pose
    misses: int = 0


class Detector:
    """A thing is remembered when it leaves the view, and keeps its id when it is seen again."""

    def __init__(self, senses: Senses, labels: Sequence[str] | Mapping[str, str]) -> None:
        self.things: tuple[Thing, ...] = ()
        self.unplaced: str | None = None  # the frame of detections that tf can't put on the map
        self._senses = senses
        self._given, self.announced = _by_number(labels), dict[str, str]()
        self._tracks: list[_Track] = []

    def listen(self, link: Link, layout: Layout) -> None:
        def hear_labels(message: Json) -> None:
            if "class_map" in message:
                self._learn({str(entry["class_id"]): entry["class_name"] for entry in message["class_map"]})
            elif not self.announced:  # VisionInfo names a parameter that holds them
                link[Lane.BULK].call("/rosapi/get_param", {"name": message["database_location"]}, hear_parameter)

        def hear_parameter(values: Json) -> None:
            if isinstance(labels := json.loads(values["value"]), list | dict):
                self._learn(_by_number(labels))

        if layout.detections and layout.labels:
            name = layout.types[layout.labels]
            link.subscribe(layout.labels, Subscription(name, hear_labels, Lane.BULK, throttle=10_000, latched=True))
        detections = Subscription("vision_msgs/Detection3DArray", self.hear, Lane.BULK, throttle=250)
        link.subscribe(layout.detections, detections)

    def forget(self) -> None:
        self._tracks, self.things = [], ()

    def hear(self, message: Json) -> None:
        robot, seen = self._senses.pose, []
        self.unplaced = None
        for detection in message["detections"][:MOST_THINGS]:
            with suppress(*MALFORMED):
                seen += self._read(detection, message, robot)
        if self.unplaced is not None:
            raise LookupError(f"{self.unplaced} is not on the map yet")
        unseen = self._update(seen)
        for track in unseen:
            if distance(robot, track.seen_from) < 0.2 and abs(wrap(robot.yaw - track.seen_from.yaw)) < 0.1:
                track.misses += 1
        self._tracks = [track for track in self._tracks if track.misses < MOST_MISSES][-MOST_THINGS:]
        self._publish()

    def _learn(self, labels: dict[str, str]) -> None:
        self.announced = labels
        self._publish()

    def _publish(self) -> None:
        things = tuple(self._named(track.thing, track.label) for track in self._tracks)
        self.things = self.things if things == self.things else things

    def _named(self, thing: Thing, label: str) -> Thing:
        """A class that is only a number is an unknown percept, like the others of its number."""
        name = self._given.get(label) or self.announced.get(label) or ("" if label.isdigit() else label)
        kind = plain(name.replace("_", " ").lower()) or None
        return thing._replace(kind=kind, lookalikes=f"class {label}" if label and not kind else None)

    def _read(self, detection: Json, array: Json, robot: Pose) -> list[_Track]:
        hypotheses = [result.get("hypothesis", result) for result in detection["results"]]
        best = max(hypotheses, key=lambda hypothesis: hypothesis["score"] or 0, default={"score": 0})
        if 0 < (best["score"] or 0) < LEAST_SCORE:  # some detectors leave the score at zero
            return []
        stamped = detection if detection.get("header", {}).get("frame_id") else array
        into_map = self._senses.into_map(frame_of(stamped), stamp_of(stamped))
        if into_map is None:
            self.unplaced = plain(frame_of(stamped))
            return []
        x, y, z, _ = (into_map @ [*numbers(detection["bbox"]["center"]["position"], "xyz"), 1]).tolist()
        size = max(extent or 0 for extent in detection["bbox"]["size"].values())
        label = plain(best.get("class_id", best.get("id", "")))
        thing = Thing("", None, x, y, size=size if size > 0 else None, z=z)
        return [_Track(thing, label, str(detection.get("tracking_id") or detection.get("id") or ""), robot)]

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
        for _, apart, new_index, index in sorted(pairs):
            if new_index in fresh and index in unseen:
                new, old = fresh.pop(new_index), unseen.pop(index)
                new.thing = old.thing if apart < JITTER else new.thing._replace(id=old.thing.id)
                self._tracks[index] = new
        for new in fresh.values():
            # Not a count, or a name given to the first thing seen today would pass to the first one seen tomorrow.
            new.thing = new.thing._replace(id=f"d-{secrets.token_hex(4)}")
            self._tracks.append(new)
        return list(unseen.values())


def _by_number(labels: Sequence[str] | Mapping[str, str]) -> dict[str, str]:
    pairs = labels.items() if isinstance(labels, Mapping) else enumerate(labels)
    return {str(number): str(name) for number, name in pairs}
