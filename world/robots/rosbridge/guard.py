"""A second process that cancels our goal if Wayword can't: a goal outlives the connection that sent it.

Wayword writes it a line of orders before each goal, and `null` once the goal is over. However Wayword ends, even by
SIGKILL, the pipe closes, and the guard carries out the last orders.
"""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread

from world.errors import NoConnection, WaywordError
from world.robots.rosbridge.connection import Connection
from world.robots.rosbridge.messages import Json

PATIENCE = 60.0  # seconds to keep trying a robot that can't be reached
REPEAT = 0.2


class Guard:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = Lock()

    def arm(self, url: str, first: list[Json], repeated: list[Json], seconds: float) -> None:
        """Orders: send `first`, then `repeated` again and again for `seconds`."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-m", __name__],
                    cwd=Path(__file__).parents[3],  # so that no `world` in the user's folder is imported
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,  # out of reach of the terminal's signals
                )
                Thread(target=_await_exit, args=(self._process,), daemon=True).start()
            self._tell([url, first, repeated, seconds])

    def disarm(self) -> None:
        with self._lock:
            self._tell(None)

    def release(self) -> None:
        """If it is armed, it takes over from here."""
        with self._lock:
            if self._process and self._process.stdin:
                self._process.stdin.close()
            self._process = None

    def _tell(self, orders: object) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError):  # it has died, which `_await_exit` reports
                self._process.stdin.write(json.dumps(orders).encode() + b"\n")


def _await_exit(process: "subprocess.Popen[bytes]") -> None:
    code = process.wait()
    if process.stdin and not process.stdin.closed:
        raise WaywordError(f"the guard process, which stops the robot if Wayword is killed, ended with code {code}")


def carry_out(url: str, first: list[Json], repeated: list[Json], seconds: float) -> None:
    give_up, heard = time.monotonic() + PATIENCE, False
    while time.monotonic() < give_up:
        try:
            connection, for_calls = Connection(url, timeout=3), Connection(url, timeout=3)
        except NoConnection:
            if heard:  # the bridge took the orders, and has since shut down
                return
        else:
            _send(first, connection, for_calls)
            greeting, done = connection.ping(), time.monotonic() + seconds
            while time.monotonic() < done and not connection.closed.is_set():
                _send(repeated, connection, for_calls)
                time.sleep(REPEAT)
            if not connection.closed.is_set() and connection.ping().came.wait(3):
                return
            heard |= greeting.came.is_set()
            connection.abort()
            for_calls.abort()
        time.sleep(REPEAT)


def _send(frames: list[Json], connection: Connection, for_calls: Connection) -> None:
    """A call that gets no answer would hold up the zero velocity behind it."""
    for frame in frames:
        (for_calls if frame["op"] == "call_service" else connection).send_ros_message(frame)


if __name__ == "__main__":
    last = b"null"
    for line in sys.stdin.buffer:
        last = line if line.endswith(b"\n") else last
    if orders := json.loads(last):
        carry_out(*orders)
