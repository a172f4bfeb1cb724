"""The keys that come while the plain prompt is not reading, so that a stop among them need not wait its turn."""

import signal
import sys
from collections.abc import Callable
from threading import Event, Thread, main_thread

from prompt_toolkit.input import Input
from prompt_toolkit.input.typeahead import get_typeahead, store_typeahead
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

ESCAPE_DELAY = 0.05  # seconds to tell Esc from the start of another key's sequence
ESCAPE_THEN_TAB = "\x1b\t"  # which prompt_toolkit takes for Shift+Tab


def is_halt(press: KeyPress) -> bool:
    return press.key in (Keys.Escape, Keys.ControlC, Keys.ControlZ) or press.data == ESCAPE_THEN_TAB


def read_ahead(keyboard: Input) -> list[KeyPress]:
    """The keys that await the next prompt. Unless it is flushed, a final Esc is held back until another key comes."""
    presses = get_typeahead(keyboard) + keyboard.read_keys() + keyboard.flush_keys()
    store_typeahead(keyboard, presses)
    return presses


class Watch:
    """Heeds the keys that halt while a command runs. Ctrl+C also ends the command."""

    def __init__(self, keyboard: Input, stop: Callable[[], object]) -> None:
        self._keyboard, self._stop, self._is_over = keyboard, stop, Event()
        self._thread = Thread(target=self._watch, name="keys", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._is_over.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._is_over.wait(ESCAPE_DELAY):
            if any(map(is_halt, read_ahead(self._keyboard))):
                self._stop()
                dropped = get_typeahead(self._keyboard)
                if any(press.key is Keys.ControlC for press in dropped):
                    _interrupt_the_command()


def _interrupt_the_command() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:  # only a signal to its own thread wakes a command that waits on a file or the network
        signal.pthread_kill(main_thread().ident or 0, signal.SIGINT)
