"""Runs an app so that neither a slow terminal nor a vanished one can keep the robot from stopping."""

import gc
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TextIO

from textual.app import App
from textual.events import Key
from textual.message import Message

from world.errors import WaywordError

SWITCH_INTERVAL = 0.0005  # seconds

# Over a slow link, Esc and the letter typed after it arrive together, and read as Alt with that letter.
_HALTING = re.compile(r"escape|ctrl\+c|alt\+(?:shift\+)?(?:[a-zA-Z]|space|enter)")


def is_halt(event: Message) -> bool:
    return isinstance(event, Key) and bool(_HALTING.fullmatch(event.key))


def run(app: App[None], interrupt: Callable[[], None] = lambda: None) -> None:
    class Driver(app.driver_class):  # type: ignore[misc, name-defined]
        _file: Any

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options)
            self._file = _Forgiving(self._file)

        def process_message(self, message: Message) -> None:
            """On the thread that reads keys, which goes on even while the app waits for the terminal."""
            if is_halt(message):
                interrupt()
            super().process_message(message)

    app.driver_class = Driver
    if not sys.stderr.isatty():
        raise WaywordError("The screen is drawn on standard error, which is redirected. Leave it be, or use --plain.")
    # A key passes through three threads on its way to the screen, and each would wait out a background thread's turn.
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.freeze()  # or a key now and then waits for the collector to walk through every imported module
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)


class _Forgiving:
    """Textual's writer dies of a closed terminal, and the app would then wait on it for ever instead of leaving."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._file.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._file.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)
