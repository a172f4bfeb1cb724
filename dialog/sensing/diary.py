"""Notes where the robot goes and what it does, as it happens. However long it runs, the notes stay the same size."""

import math
from collections import deque
from collections.abc import Iterable
from datetime import datetime, timedelta
from threading import Lock

from dialog.state.memory import Deed, Footprint, Memory, Odometer, Outing
from dialog.state.steps import Step
from dialog.state.turn import Decision
from dialog.state.view import Bullet, Standing
from grounder.acts import Act
from nlg.replies import Say, Sentence, worded
from world.clock import Clock
from world.robots.robot import Outcome, Result, Status
from world.robots.simulator import SPEED
from world.scene import Thing

STRIDE = 0.25  # metres between footprints
JITTER = 0.03  # metres by which the pose of a robot at rest may wander
PATCH = 0.5  # metres; of old footprints, one is kept for each square of this size
MOST_FOOTPRINTS = 12_000
MOST_DEEDS = 200
MOST_FINDINGS = 8
MOST_SIGHTINGS = 5000
MOST_READINGS, READING_GAP = 8640, 10.0  # a day of driving, with so many seconds between them
DAY = timedelta(days=1)
USUAL_SPEED = 0.2  # metres a second, of a TurtleBot
ENOUGH_TO_TIME = 5.0  # metres


class Diary:
    """The pilot, the camera and the conversation each write in it from their own thread."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._lock = clock, Lock()
        self._began = self._whole_since = clock.now()
        self._midnight = Odometer(-math.inf)
        self._day_ends = -math.inf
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
            if outing := self._outing:
                self._outing = outing._replace(deeds=outing.deeds + 1, step_began=self._now.time)
            if outcome.result is not Result.CANCELLED:
                self._tick_off(Bullet(step.told(), Standing.DONE if outcome.arrived else Standing.FAILED, step))

    def saw(self, things: Iterable[Thing]) -> None:
        with self._lock:
            for thing in things:
                self._sightings.pop(thing.id, None)  # so that the stalest comes first
                self._sightings[thing.id] = Footprint(thing.x, thing.y, self._clock.now())
            while len(self._sightings) > MOST_SIGHTINGS:
                del self._sightings[next(iter(self._sightings))]

    def decided(self, decision: Decision, *, is_opening: bool) -> None:
        """Any line but "carry on" that sets the robot off begins an outing. What it answers later is a finding."""
        with self._lock:
            now, acts = self._clock.now(), [one.act for reading in decision.readings[:1] for one in reading.clauses]
            if is_opening and decision.forecast and not (self._outing and Act.RESUME in acts):
                self._outing = Outing(self._now._replace(time=now))
            if not (outing := self._outing) or (is_opening and not decision.forecast):
                return
            answer = "" if is_opening or decision.question else worded(filter(_is_an_answer, decision.says))
            findings = (*outing.findings, answer)[-MOST_FINDINGS:] if answer else outing.findings
            self._outing = outing._replace(ended=None, step_began=now, findings=findings)
            for item in [Bullet(answer, Standing.DONE)] if answer else []:
                self._tick_off(item)
            for step in decision.omitted:
                self._tick_off(Bullet(step.told(), Standing.SKIPPED, step))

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
                self._speed(status),
                tuple(self._readings),
            )

    def _tick_off(self, item: Bullet) -> None:
        if outing := self._outing:
            item = item._replace(number=outing.behind[-1].number + 1 if outing.behind else 1)
            self._outing = outing._replace(behind=(*outing.behind, item)[-MOST_DEEDS:])

    def _speed(self, status: Status) -> float:
        """A real robot's is set by its navigation, so it is known only from how it has driven."""
        if status.link == "simulator":
            return SPEED
        return self._now.metres / self._now.seconds if self._now.metres > ENOUGH_TO_TIME else USUAL_SPEED

    def _advance(self, metres: float = 0.0, *, is_driving: bool = False) -> None:
        self._pass_midnight(now := self._clock.now())
        before = self._now
        self._now = Odometer(now, before.metres + metres, before.seconds + (now - before.time) * is_driving)

    def _pass_midnight(self, now: float) -> None:
        if now >= self._day_ends:
            time = self._clock.time()
            midnight = datetime.combine(time.local, datetime.min.time())
            self._midnight, self._day_ends = self._now._replace(time=time.when(midnight)), time.when(midnight + DAY)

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


def _is_an_answer(sentence: Sentence) -> bool:
    return sentence.say not in (Say.WILL, Say.NOW, Say.SO, Say.SO_STAYING)
