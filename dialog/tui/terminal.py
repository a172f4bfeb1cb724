"""Runs an app so that neither a slow terminal nor a vanished one can keep the robot from stopping."""

import gc
import signal
import sys
from contextlib import nullcontext, suppress
from threading import current_thread
from typing import Any, TextIO

import click
import textual.screen
from textual.events import Key
from textual.message import Message

from dialog.frontend.signals import SUSPENSIONS, endings_deferred, handling
from dialog.tui.base import WaywordApp
from dialog.tui.keyboard import Keyboard, is_halt
from world.errors import WaywordError

SWITCH_INTERVAL = 0.0005  # seconds
FRAME_GAP = 0.001  # seconds; at the usual 1/60, a key waits up to 33 ms if anything else has just been drawn
COLLECT_AFTER = 10_000  # new objects; at the usual 700, drawing alone soon brings on a full collection
HUNG_UP = 129  # the exit code that SIGHUP gives
# Textual takes these, and never gives them back.
_TAKEN = [getattr(signal, name) for name in ("SIGTSTP", "SIGCONT") if hasattr(signal, name)]


def run(app: WaywordApp) -> None:
    """A plain chat that runs the command gives it, as click's `obj`, a way to borrow the terminal and the robot."""

    class Driver(app.driver_class):  # type: ignore[misc, name-defined]
        _file: Any

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options)
            self._file = _Forgiving(self._file)
            for number in SUSPENSIONS:
                signal.signal(number, lambda *_: self.process_message(Key("ctrl+z", None)))

        def run_input_thread(self) -> None:
            keyboard = Keyboard(self.fileno)
            try:
                while not self.exit_event.is_set() and self._key_thread is current_thread():  # SIGCONT starts another
                    for message in keyboard.read():
                        self.process_message(message)
            except (EOFError, OSError):  # no SIGHUP need come, as under `nohup`
                app.interrupt()
                app.call_later(app.exit, return_code=HUNG_UP)

        def process_message(self, message: Message) -> None:
            """On the thread that reads keys, which goes on even while the app waits for the terminal."""
            if is_halt(message):
                app.interrupt()
            super().process_message(message)

    app.driver_class = Driver
    if not sys.stderr.isatty():
        raise WaywordError("The screen is drawn on standard error, which is redirected. Leave it be, or use --plain.")
    # A key passes through three threads on its way to the screen, and each would wait out a background thread's turn.
    sys.setswitchinterval(SWITCH_INTERVAL)
    textual.screen.UPDATE_PERIOD = FRAME_GAP  # type: ignore[misc]
    gc.freeze()  # or a key now and then waits for the collector to walk through every imported module
    gc.set_threshold(COLLECT_AFTER)
    borrow = click.get_current_context().obj or nullcontext
    with borrow() as borrowed, handling(_TAKEN, lambda *_: app.interrupt()), endings_deferred(app.exit):
        app.conversation = app.conversation or borrowed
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
