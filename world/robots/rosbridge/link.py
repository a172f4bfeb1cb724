"""The connections to one bridge, kept alive together: heartbeat, loss, reconnection and resubscription."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from threading import Event, RLock, Thread

from world.errors import NoConnection
from world.robots.rosbridge.connection import Connection, Reply
from world.robots.rosbridge.messages import Json, full_type

POLL = 0.01  # seconds


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    connect: float = 4.0
    heartbeat: float = 0.6  # between pings
    silence: float = 1.9  # an unanswered ping this old means that the link is lost
    acceptance: float = 4.0  # a goal with no sign of life for this long was refused, or is gone
    confirmation: float = 3.0  # for a cancelled robot to come to rest
    stall: float = 1.5  # without feedback, after which an accepted goal's server is taken for dead
    docking: float = 120.0  # likewise for the Create 3's actions, which seldom give any
    stale: float = 2.0  # after which a transform or a scan that is not renewed has expired
    lag: float = 0.5  # the oldest odometry that is steered by
    advertising: float = 0.7  # for a new ROS 1 publisher to find its subscribers
    review: float = 5.0  # between looks for new or silent topics


class Lane(Enum):
    """A bridge serves each connection in order, so whatever can block one gets its own."""

    WATCH = auto()  # heartbeat, pose and status
    GOALS = auto()  # an older ROS 2 bridge reads nothing more from this while a goal runs
    BRAKE = auto()  # cancels only
    VELOCITY = auto()  # never a call that might go unanswered
    BULK = auto()  # maps, images and detections


@dataclass
class Subscription:
    type: str  # as `pkg/Name`
    on_message: Callable[[Json], None]
    lane: Lane = Lane.WATCH
    throttle: int = 0  # milliseconds
    latched: bool = False  # silence is normal once it has been heard
    heard: bool = False  # or it is silent for as long as the robot is idle
    since: float = field(default_factory=time.monotonic)  # last heard, or subscribed to


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(POLL)
    return True


class Link:
    def __init__(self, url: str, timing: Timing) -> None:
        self.url, self.timing = url, timing
        self.on_change: Callable[[bool], None] = lambda up: None
        self.ros = 1  # the version, once it is known, which decides how types are spelled
        self.rosapi: str | None = None  # where its services are, once that is known and for as long as they answer
        self.losses = 0
        self.up = False
        self.up_since = self.advertised_at = 0.0
        self.proven_at = 0.0  # when the latest ping that got an answer was sent
        self.closing = Event()
        self._lock = RLock()
        self._lanes: dict[Lane, Connection] = {}
        self._retired: list[Connection] = []
        self._subscriptions: dict[str, Subscription] = {}
        self._advertised: dict[tuple[Lane, str], str] = {}
        self._open()
        Thread(target=self._supervise, daemon=True).start()

    def __getitem__(self, lane: Lane) -> Connection:
        """While the link is down this is a dead connection, which drops whatever it is given."""
        return self._lanes[lane]

    def subscribe(self, topic: str | None, subscription: Subscription) -> None:
        """None is a topic that the robot doesn't offer."""
        with self._lock:
            if topic and topic not in self._subscriptions:
                self._subscriptions[topic] = subscription
                self._send_subscription(topic)

    def unsubscribe(self, topic: str) -> None:
        with self._lock:
            if subscription := self._subscriptions.pop(topic, None):
                self[subscription.lane].send_ros_message({"op": "unsubscribe", "id": f"sub:{topic}", "topic": topic})

    def has_heard(self, topic: str | None) -> bool:
        subscription = self._subscriptions.get(topic or "")
        return subscription is not None and subscription.heard

    def revive_silent_topics(self) -> None:
        """The bridge copies its QoS from the publishers of the moment, so on ROS 2 a later one may go unheard."""
        with self._lock:
            for topic, old in list(self._subscriptions.items()):
                if (
                    self.ros == 2
                    and not (old.latched and old.heard)
                    and time.monotonic() - old.since > self.timing.review
                ):
                    self.unsubscribe(topic)
                    self.subscribe(topic, old)

    def advertise(self, lane: Lane, topic: str, type_name: str) -> None:
        with self._lock:
            if (lane, topic) not in self._advertised:
                self._advertised[lane, topic] = type_name
                self._send_advertisement(lane, topic)

    def renew(self, lane: Lane) -> None:
        """Replace a connection that is blocked for good. The old one still listens, for a goal that starts late."""
        with suppress(NoConnection):
            fresh = self._connect()
            with self._lock:
                self._retired.append(self[lane])
                self._install(lane, fresh)
                while len(self._retired) > 3:
                    self._retired.pop(0).close()

    def close(self) -> None:
        with self._lock:
            self.closing.set()
            self.up = False
            for connection in [*self._lanes.values(), *self._retired]:
                connection.close()

    def _connect(self) -> Connection:
        return Connection(self.url, self.timing.connect, self._deliver)

    def _open(self) -> None:
        fresh: dict[Lane, Connection] = {}
        try:
            for lane in Lane:
                fresh[lane] = self._connect()
            if not fresh[Lane.WATCH].ping().came.wait(self.timing.connect):
                raise NoConnection(f"{self.url} takes connections, but doesn't answer. If it is rosbridge, restart it.")
            with self._lock:
                if self.closing.is_set():
                    raise NoConnection("closed")
                for lane, connection in fresh.items():
                    self._install(lane, connection)
                self.up_since, self.up = time.monotonic(), True
        except NoConnection:
            for connection in fresh.values():
                connection.abort()
            raise

    def _install(self, lane: Lane, connection: Connection) -> None:
        self._lanes[lane] = connection
        for topic in (topic for where, topic in self._advertised if where is lane):
            self._send_advertisement(lane, topic)
        for topic in (topic for topic, subscription in self._subscriptions.items() if subscription.lane is lane):
            self._send_subscription(topic)

    def _send_advertisement(self, lane: Lane, topic: str) -> None:
        type_name = full_type(self._advertised[lane, topic], self.ros)
        self[lane].send_ros_message({"op": "advertise", "id": f"adv:{topic}", "topic": topic, "type": type_name})
        self.advertised_at = time.monotonic()

    def _send_subscription(self, topic: str) -> None:
        subscription = self._subscriptions[topic]
        subscription.since = time.monotonic()
        type_name = full_type(subscription.type, self.ros)
        request: Json = {"op": "subscribe", "id": f"sub:{topic}", "topic": topic, "type": type_name}
        if subscription.throttle:
            request |= {"throttle_rate": subscription.throttle, "queue_length": 1}
        self[subscription.lane].send_ros_message(request)

    def _deliver(self, topic: str, message: Json) -> None:
        if subscription := self._subscriptions.get(topic):
            subscription.on_message(message)
            subscription.heard, subscription.since = True, time.monotonic()

    def _supervise(self) -> None:
        while not self.closing.is_set():
            self._watch_until_lost()
            if self.closing.is_set():
                return
            with self._lock:
                self.up = False
                self.losses += 1
                for connection in self._lanes.values():
                    connection.abort()
            self.on_change(False)
            while not self.up and not self.closing.wait(self.timing.heartbeat / 2):
                with suppress(NoConnection):
                    self._open()
                    self.on_change(True)

    def _watch_until_lost(self) -> None:
        reply = self._heartbeat()
        while not self.closing.wait(5 * POLL):
            age = time.monotonic() - reply.asked_at
            if any(self[lane].closed.is_set() for lane in Lane if lane is not Lane.BULK):
                return
            if not reply.came.is_set():
                if age > self.timing.silence:
                    self.rosapi = None  # it may be rosapi that hangs, and the robot must be stoppable without it
                    return
                continue
            self.proven_at = reply.asked_at
            if age > self.timing.heartbeat:
                reply = self._heartbeat()

    def _heartbeat(self) -> Reply:
        """By way of rosapi where it can be, since the bridge logs an error for each plain ping."""
        watch = self[Lane.WATCH]
        return watch.call(f"{self.rosapi}/topic_type", {"topic": "/rosout"}) if self.rosapi else watch.ping()
