"""One websocket to rosbridge: roslibpy's protocol on a transport that never queues and never reconnects.

roslibpy's own transports hold back what is sent while the link is down and deliver it later, share one thread among
all connections, drop fragmented messages and hide why a connection failed. None of that is safe here.
"""

import json
import logging
import re
import socket
import struct
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import count
from threading import Event, Thread
from typing import Any

from roslibpy.comm import RosBridgeException, RosBridgeProtocol
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

from world.errors import NoConnection
from world.robots.rosbridge.messages import MALFORMED, Json, plain

LARGEST_MESSAGE = 300_000_000  # bytes: the largest map that we accept, as JSON
SLICE = 200_000  # bytes of a map parsed at a time
REPORT_GAP = 5.0  # seconds between reports of bugs, since one may strike at every message
LONG_LIST = re.compile(r'"data": ?\[')

log = logging.getLogger(__name__)
log.addHandler(logging.NullHandler())
_ids = count(1)


@dataclass
class Reply:
    """To a service call."""

    service: str
    asked_at: float = field(default_factory=time.monotonic)
    came: Event = field(default_factory=Event)
    values: Any = None  # stays None if the call failed


class Connection(RosBridgeProtocol):  # type: ignore[misc]
    def __init__(self, url: str, timeout: float, emit: Callable[[str, Json], None] = lambda *_: None) -> None:
        super().__init__()
        self.factory, self.emit = self, emit  # roslibpy delivers a topic's messages to `factory.emit`
        self.register_message_handlers("fragment", self._gather)
        self.url = url
        self.closed = Event()
        self.is_stuck = False  # set by whoever finds that the bridge has stopped serving it
        self._awaited: dict[str, Reply] = {}
        self._fragments: dict[object, list[str]] = {}
        self._reported_at = -REPORT_GAP
        self._exit = ExitStack()
        try:
            self._socket = self._exit.enter_context(
                connect(
                    url,
                    open_timeout=timeout,
                    close_timeout=0.2,
                    max_size=LARGEST_MESSAGE,
                    ping_interval=None,
                    compression=None,
                    proxy=None,
                    logger=log,
                )
            )
        except (OSError, WebSocketException, EOFError, UnicodeError) as error:
            raise NoConnection(f"can't reach a robot at {url}: {_explain(error)}") from None
        Thread(target=self._listen, daemon=True).start()

    def overdue(self, seconds: float) -> str | None:
        """The service whose answer has been awaited longest, if that is over so many seconds."""
        oldest = next(iter(self._awaited.copy().values()), None)
        return oldest.service if oldest and time.monotonic() - oldest.asked_at >= seconds else None

    def send_ros_message(self, message: Json) -> None:
        """roslibpy's own only logs a failure."""
        try:
            self.send_message(json.dumps(message).encode())
        except Exception as error:
            self._report(error)

    def send_message(self, payload: bytes) -> None:
        try:
            self._socket.send(payload, text=True)
        except (ConnectionClosed, OSError):
            self.closed.set()

    def call(
        self,
        service: str,
        args: Json | None = None,
        then: Callable[[Any], None] | None = None,
        failed: Callable[[], None] | None = None,
    ) -> Reply:
        def hear(values: Any) -> None:
            del self._awaited[name]
            reply.values = values
            reply.came.set()
            if then and values is not None:
                then(values)
            elif failed and values is None:
                failed()

        name = f"call:{next(_ids)}"
        reply = self._awaited[name] = Reply(service)
        request = {"op": "call_service", "id": name, "service": service, "args": args or {}}
        self.send_ros_service_request(request, hear, lambda reason: hear(None))
        return reply

    def ping(self) -> Reply:
        """Any answer proves that commands get through, as incoming topics don't.

        The bridge itself answers for a service that doesn't exist, so this needs no other node to be well.
        """
        return self.call("/rosapi/wayword_ping")

    def publish(self, topic: str, message: Json) -> None:
        self.send_ros_message({"op": "publish", "topic": topic, "msg": message})

    def close(self) -> None:
        self.closed.set()
        Thread(target=self._exit.close, daemon=True).start()

    def abort(self) -> None:
        """Reset the connection, so that the kernel can't deliver a stale goal when the network comes back."""
        self.closed.set()
        with suppress(OSError):
            self._socket.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self._socket.socket.shutdown(socket.SHUT_RDWR)
        self.close()

    def _listen(self) -> None:
        try:
            for text in self._socket:
                if isinstance(text, str) and not self.closed.is_set():
                    self._receive(text)
        except ConnectionClosed:
            pass
        finally:
            self.closed.set()

    def _receive(self, text: str) -> None:
        try:
            message = _parse(text)
            if handler := self._message_handlers.get(message["op"]):
                handler(message)
        except (*MALFORMED, RecursionError, RosBridgeException):
            log.debug("Skipped a message: %.200s", text, exc_info=True)
        except Exception as error:
            self._report(error)

    def _report(self, error: Exception) -> None:
        """Tell of a bug and carry on, since the stop that follows needs this connection."""
        if time.monotonic() - self._reported_at >= REPORT_GAP:
            self._reported_at = time.monotonic()
            threading.excepthook(threading.ExceptHookArgs((type(error), error, error.__traceback__, None)))

    def _gather(self, fragment: Json) -> None:
        if fragment["num"] == 0:
            self._fragments[fragment["id"]] = []
        parts = self._fragments[fragment["id"]]
        parts.append(fragment["data"])
        if len(parts) >= int(fragment["total"]):  # the bridge's total has a stray fraction
            self._receive("".join(self._fragments.pop(fragment["id"])))


def _parse(text: str) -> Json:
    """A large map is read in slices. One call of `json.loads` would hold up every thread, a stop included."""
    found = LONG_LIST.search(text) if len(text) > SLICE and '"map_load_time"' in text[:2000] else None
    if found is None:
        return dict(json.loads(text))
    import numpy as np

    start, end = found.end(), text.index("]", found.end())
    message = dict(json.loads(text[:start] + text[end:]))
    slices = []
    while start < end:
        cut = text.find(",", start + SLICE, end)
        cut = end if cut < 0 else cut
        slices.append(np.array(json.loads(f"[{text[start:cut]}]"), np.int8))
        start = cut + 1
    message["msg"]["data"] = np.concatenate(slices)
    return message


def _explain(error: Exception) -> str:
    match error:
        case ConnectionRefusedError():
            return "nothing listens on that port. Is rosbridge running?"
        case socket.gaierror() | UnicodeError():
            return "that host name is not known. Try the robot's IP address."
        case TimeoutError():
            return "no answer. Is the robot on, and on this network? If it is, rosbridge may have hung: restart it."
        case WebSocketException() | EOFError():
            return "what listens there is not a websocket server. rosbridge's usual port is 9090."
    return plain(getattr(error, "strerror", None) or error)
