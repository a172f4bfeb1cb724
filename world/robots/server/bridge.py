"""The rosbridge protocol, served on loopback. Like the real bridge, it drops what it can't use without a word."""

import json
import logging
import math
import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Event, Thread
from typing import Self

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

from world.errors import WaywordError
from world.robots.rosbridge.link import wait_until
from world.robots.rosbridge.messages import MALFORMED, Json
from world.robots.server.models import Faults, Model
from world.robots.server.navigator import Job
from world.robots.server.node import Node
from world.robots.simulator import Simulator

TICK = 0.01  # seconds
BACKLOG = 100  # messages waiting for a slow client, past which it misses periodic ones

log = logging.getLogger(__name__)
log.addHandler(logging.NullHandler())


class Bridge:
    """Serves from the moment it is made. `on_frame` sees every frame, with True for those that it receives."""

    def __init__(self, robot: Simulator, model: Model, faults: Faults | None = None, port: int = 0) -> None:
        self.faults = faults or Faults()
        self.node = Node(robot, model, self.faults, self.broadcast)
        self.on_frame: Callable[[Json, bool], None] = lambda frame, received: None
        self.thawed = Event()
        self.thawed.set()
        self._clients: set[_Client] = set()
        self._is_closed = False
        try:
            self._server = serve(
                self._serve, "127.0.0.1", port, compression=None, ping_interval=None, close_timeout=0.2, logger=log
            )
        except OSError as error:
            raise WaywordError(f"can't serve on port {port}: {os.strerror(error.errno or 0).lower()}") from None
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        Thread(target=self._server.serve_forever, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def broadcast(self, topic: str, message: Json) -> None:
        for client in list(self._clients):
            if topic in client.feeds:
                client.send({"op": "publish", "topic": topic, "msg": message})

    def freeze(self) -> None:
        """Connections stay open, but nothing is read or written until `thaw`. The robot drives on."""
        self.thawed.clear()

    def thaw(self) -> None:
        self.thawed.set()

    def disconnect(self) -> None:
        """Goals outlive their connections."""
        for client in list(self._clients):
            client.drop()

    def close(self) -> None:
        self._is_closed = True
        self.disconnect()
        self.thaw()
        self._server.shutdown()
        for job in self.node.navigator.jobs:
            job.halt.set()
        self.node.navigator.wheels.command(0.0, 0.0)

    def _serve(self, connection: ServerConnection) -> None:
        client = _Client(self, connection)
        self._clients.add(client)
        try:
            if not self._is_closed:  # a client reconnects as soon as it is dropped
                client.run()
        finally:
            self._clients.discard(client)


@dataclass
class _Feed:
    type: str  # empty is whichever the topic has
    gap: float  # seconds, at least, between messages
    due: float = 0.0


class _Client:
    def __init__(self, bridge: Bridge, connection: ServerConnection) -> None:
        self._bridge, self._node, self._connection = bridge, bridge.node, connection
        self.feeds: dict[str, _Feed] = {}
        self._advertised: dict[str, str] = {}
        self._jobs: dict[object, Job] = {}
        self._outbox: SimpleQueue[Json | None] = SimpleQueue()
        self._gone = Event()

    def run(self) -> None:
        for work in (self._write, self._feed):
            Thread(target=work, daemon=True).start()
        with suppress(ConnectionClosed):
            for text in self._connection:
                self._bridge.thawed.wait()
                with suppress(*MALFORMED, RecursionError):
                    self._obey(json.loads(text))
        self.drop()

    def send(self, frame: Json) -> None:
        self._outbox.put(frame)

    def drop(self) -> None:
        self._gone.set()
        self._outbox.put(None)
        with suppress(OSError):
            self._connection.socket.shutdown(socket.SHUT_RDWR)

    def _obey(self, frame: Json) -> None:
        self._bridge.on_frame(frame, True)
        match frame["op"]:
            case "subscribe":
                gap = (frame.get("throttle_rate") or 0) / 1000
                self.feeds[str(frame["topic"])] = _Feed(str(frame.get("type") or ""), gap)
            case "unsubscribe":
                del self.feeds[frame["topic"]]
            case "advertise":
                self._advertised[frame["topic"]] = frame["type"]
            case "publish" if self._node.topic(frame["topic"], self._advertised.get(frame["topic"])):
                self._node.hear(frame["topic"], frame["msg"])
            case "call_service" if frame["service"].endswith(self._bridge.faults.hung):
                if self._bridge.faults.blocking:
                    self._gone.wait()
            case "call_service":
                values = self._node.answer(frame["service"], frame.get("args") or {})
                reply = {"op": "service_response", "id": frame.get("id"), "service": frame["service"]}
                missing = f"Service {frame['service']} does not exist"
                self.send(reply | {"values": missing if values is None else values, "result": values is not None})
            case "send_action_goal" if self._node.model.ros == 2 and not self._bridge.faults.old_bridge:
                self._start_action(frame)
            case "cancel_action_goal":
                self._node.cancel(frame["action"], self._jobs[frame["id"]].id)

    def _start_action(self, request: Json) -> None:
        about = {"id": request.get("id"), "action": request["action"]}

        def send_feedback(values: Json) -> None:
            if request.get("feedback"):
                self.send({"op": "action_feedback", "values": values} | about)

        def follow(job: Job | None) -> None:
            wait_until(lambda: not job or job.over.is_set() or self._gone.is_set(), math.inf)
            if job and job.over.is_set() and job.accepted:
                self.send({"op": "action_result", "result": True} | about | self._node.result(job))
            else:
                self._gone.wait()  # the real bridge waits for ever for a goal that was rejected, or whose server died

        try:
            job = self._node.start_action(request, send_feedback)
        except MALFORMED as error:
            self.send({"op": "action_result", "result": False, "status": 0, "values": repr(error)} | about)
            return
        if job:
            self._jobs[about["id"]] = job
        if self._bridge.faults.blocking:
            follow(job)
        else:
            Thread(target=follow, args=(job,), daemon=True).start()

    def _feed(self) -> None:
        while not self._gone.wait(TICK):
            for name, feed in list(self.feeds.items()):
                if time.monotonic() < feed.due or self._outbox.qsize() > BACKLOG or not self._bridge.thawed.is_set():
                    continue
                with self._node.ordering(name):
                    topic = self._node.topic(name, feed.type)
                    if topic and topic.make:
                        feed.due = time.monotonic() + max(topic.period, feed.gap)
                        if message := topic.make():
                            self.send({"op": "publish", "topic": name, "msg": message})

    def _write(self) -> None:
        with suppress(ConnectionClosed, OSError):
            while frame := self._outbox.get():
                self._bridge.thawed.wait()
                self._bridge.on_frame(frame, False)
                text, size = json.dumps(frame), self._bridge.faults.fragment_size
                if len(text) <= size or self._node.model.ros == 1:
                    self._connection.send(text)
                    continue
                total = (len(text) - 1) / size + 1  # fractional, as the real bridge's is
                for number, start in enumerate(range(0, len(text), size)):
                    piece = {"op": "fragment", "id": 0, "data": text[start : start + size], "num": number}
                    self._connection.send(json.dumps(piece | {"total": total}))
