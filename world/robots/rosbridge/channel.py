"""Fetching one image from whichever topic of a stream sends one that can be read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from world.robots.rosbridge.link import Lane, Link, Subscription
from world.robots.rosbridge.messages import MALFORMED, Json, frame_of, plain, stamp_of
from world.robots.rosbridge.streams import Stream

Pixels = TypeVar("Pixels")


@dataclass(frozen=True)
class Shot(Generic[Pixels]):
    topic: str
    pixels: Pixels
    frame: str
    stamp: float


class Inbox:
    """The latest message of each topic that was asked for, until it is closed."""

    def __init__(self, link: Link, types: dict[str, str]) -> None:
        self._link, self._types = link, types
        self._asked: set[str] = set()
        self.heard: dict[str, Json] = {}

    def ask(self, topic: str) -> None:
        guess = "sensor_msgs/CompressedImage" if "/compressed" in topic else "sensor_msgs/Image"
        keep = partial(self.heard.__setitem__, topic)
        self._asked.add(topic)
        self._link.subscribe(topic, Subscription(self._types.get(topic, guess), keep, Lane.BULK, throttle=1000))

    def close(self) -> None:
        for topic in self._asked:
            self._link.unsubscribe(topic)


class Channel(Generic[Pixels]):
    """Colour or depth, during one capture."""

    def __init__(self, stream: Stream, read: Callable[[Json], Pixels], inbox: Inbox, known: Iterable[str]) -> None:
        """`known` are the calibrations that needn't be fetched again."""
        self.stream, self._read, self._inbox, self._known = stream, read, inbox, set(known)
        self.asked: list[str] = []
        self._unreadable: dict[str, str] = {}
        self._latest: tuple[Json, Shot[Pixels]] | None = None

    def ask(self, *topics: str) -> None:
        self.asked = list(topics)
        for topic in topics:
            self._inbox.ask(topic)
            if (calibration := self.stream.calibrations.get(topic)) and calibration not in self._known:
                self._inbox.ask(calibration)

    def shot(self) -> Shot[Pixels] | None:
        """From the best topic so far."""
        for topic in self.asked:
            if (message := self._inbox.heard.get(topic)) is None or topic in self._unreadable:
                continue
            try:
                if self._latest is None or self._latest[0] is not message:
                    self._latest = message, Shot(topic, self._read(message), frame_of(message), stamp_of(message))
                return self._latest[1]
            except MALFORMED as error:
                self._unreadable[topic] = f"{topic} can't be read: {plain(error)}"
        return None

    def has_answered(self) -> bool:
        return self.shot() is not None or self._unreadable.keys() >= set(self.asked)

    def has_the_best(self) -> bool:
        shot, hopeful = self.shot(), (topic for topic in self.asked if topic not in self._unreadable)
        return next(hopeful, None) == (shot and shot.topic)

    @property
    def calibration(self) -> str | None:
        shot = self.shot()
        return self.stream.calibrations.get(shot.topic) if shot else None

    @property
    def problem(self) -> str:
        """Why there is no shot."""
        silent = list(dict.fromkeys(topic.rpartition("/compressed")[0] or topic for topic in self.asked))
        silence = f"{' and '.join(silent)} {'is' if len(silent) == 1 else 'are'} silent"
        return next(iter(self._unreadable.values()), silence)
