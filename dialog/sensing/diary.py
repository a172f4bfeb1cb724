"""Notes where the robot goes and what it does, as it happens. However long it runs, the notes stay the same size."""

import math
from collections import deque
from collections.abc import Iterable
from datetime import datetime
from threading import Lock

from dialog.state.memory import Deed, Footprint, Memory, Odometer, Outing
from dialog.state.steps import Step
from dialog.state.turn import Decision
from nlg.replies import Say, worded
from world.clock import Clock
from world.robots.robot import Outcome, Status
from world.scene import Thing

STRIDE = 0.25  # metres between footprints
JITTER = 0.03  # metres by which the pose of a robot at rest may wander
PATCH = 0.5  # metres; of old footprints, one is kept for each square of this size
MOST_FOOTPRINTS = 12_000
MOST_DEEDS = 200
MOST_FINDINGS = 8
MOST_SIGHTINGS = 5000
MOST_READINGS, READING_GAP = 8640, 10.0  # a day of driving, with so many seconds between them
DAY = 86_400.0
_ANNOUNCEMENTS = frozenset({Say.WILL, Say.NOW})


class Diary:
    """The pilot, the camera and the conversation each write in it from their own thread."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._lock = clock, Lock()
        self._began = self._whole_since = clock.now()
        today = datetime.now()
        self._midnight = Odometer(self._began - (today - datetime.combine(today, datetime.min.time())).total_seconds())
        self._now = Odometer(self._began)
        self._readings = deque([self._now], MOST_READINGS)
        self._counted_to = (0.0, 0.0)
        self._start: Footprint | None = None
        self._track: list[Footprint] = []
        self._deeds: deque[Deed] = deque(maxlen=MOST_DEEDS)
        self._outing: Outing | None = None
        self._sightings: dict[str, Footprint] = {}

    def set_off(self, status: Status) -> None:
        """A motion begins. However the robot got here since the last one, it was not by our driving."""
        with self._lock:
            self._advance()
            self._counted_to = status.pose[:2]
            self._readings.append(self._now)
            self._tread(status)

    def moved(self, status: Status) -> None:
        with self._lock:
            spot = status.pose[:2]
            if (metres := math.dist(self._counted_to, spot)) >= JITTER:
                self._counted_to = spot
            self._advance(metres if metres >= JITTER else 0.0, is_driving=True)
            if self._now.time - self._readings[-1].time >= READING_GAP:
                self._readings.append(self._now)
            if not self._track or math.dist(self._track[-1][:2], spot) >= STRIDE:
                self._tread(status)

    def did(self, step: Step, outcome: Outcome, status: Status) -> None:
        with self._lock:
            self._advance()
            self._readings.append(self._now)
            self._tread(status, is_a_stop=True)
            self._deeds.append(Deed(step, outcome, Footprint(*status.pose[:2], self._now.time, True)))
            self._outing = self._outing and self._outing._replace(deeds=self._outing.deeds + 1)

    def saw(self, things: Iterable[Thing]) -> None:
        with self._lock:
            for thing in things:
                self._sightings.pop(thing.id, None)  # so that the stalest comes first
                self._sightings[thing.id] = Footprint(thing.x, thing.y, self._clock.now())
            while len(self._sightings) > MOST_SIGHTINGS:
                del self._sightings[next(iter(self._sightings))]

    def decided(self, decision: Decision, *, is_opening: bool) -> None:
        """A line that sets the robot off begins an outing. What is answered later in it is what the robot found."""
        with self._lock:
            if is_opening and decision.forecast:
                self._outing = Outing(self._now._replace(time=self._clock.now()))
            elif not (is_opening or decision.question) and (outing := self._outing):
                answer = worded(one for one in decision.says if one.say not in _ANNOUNCEMENTS)
                findings = (*outing.findings, answer) if answer else outing.findings
                self._outing = outing._replace(findings=findings[-MOST_FINDINGS:])

    def end_outing(self) -> None:
        with self._lock:
            if self._outing and self._outing.ended is None:
                self._outing = self._outing._replace(ended=self._clock.now())

    def memory(self, status: Status) -> Memory:
        with self._lock:
            if not self._track:
                self._tread(status, is_a_stop=True)
            self._pass_midnight(now := self._clock.now())
            here = () if status.lost else (Footprint(*status.pose[:2], now),)
            return Memory(
                self._now._replace(time=now),
                self._began,
                self._start,
                self._midnight,
                (*self._track, *here),
                self._whole_since,
                tuple(self._deeds),
                len(self._deeds) < MOST_DEEDS,
                self._outing,
                dict(self._sightings),
                tuple(self._readings),
            )

    def _advance(self, metres: float = 0.0, *, is_driving: bool = False) -> None:
        self._pass_midnight(now := self._clock.now())
        before = self._now
        self._now = Odometer(now, before.metres + metres, before.seconds + (now - before.time) * is_driving)

    def _pass_midnight(self, now: float) -> None:
        if days := (now - self._midnight.time) // DAY:
            self._midnight = self._now._replace(time=self._midnight.time + days * DAY)

    def _tread(self, status: Status, *, is_a_stop: bool = False) -> None:
        if not status.lost:
            self._track.append(Footprint(*status.pose[:2], self._clock.now(), is_a_stop))
            self._start = self._start or self._track[0]
        if len(self._track) > MOST_FOOTPRINTS:
            self._thin_out()

    def _thin_out(self) -> None:
        old, recent = self._track[: -MOST_FOOTPRINTS // 4], self._track[-MOST_FOOTPRINTS // 4 :]
        patch = PATCH
        while len(kept := {(one.x // patch, one.y // patch, one.is_a_stop): one for one in old}) > MOST_FOOTPRINTS // 2:
            patch *= 1.5  # in a very large building
        self._track, self._whole_since = [*sorted(kept.values(), key=lambda one: one.time), *recent], recent[0].time
