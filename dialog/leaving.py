"""However the program ends, and whichever thread fails, the robot stops."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # slow to import
    from dialog.conversation import Conversation

ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]
UNCONFIRMED = "WARNING: the robot has not confirmed that it stopped, and MAY STILL BE DRIVING. Stop it by hand."


@contextmanager
def stopped_on_exit(conversation: "Conversation") -> Iterator[None]:
    """On leaving the block for any reason, stop the robot and close it. Warns on stderr if that isn't confirmed.

    Inside it, SIGTERM and a closed terminal raise SystemExit, so that front ends unwind and restore the terminal.
    What Python can't catch, such as SIGKILL, is left to the guard process of a real robot.
    """
    leaving = False

    def on_signal(number: int, frame: FrameType | None) -> None:
        nonlocal leaving
        conversation.interrupt()
        if leaving:  # a second signal must not cut the stop short
            return
        leaving = number != signal.SIGINT  # after Ctrl+C, a chat goes on
        raise SystemExit(128 + number) if leaving else KeyboardInterrupt

    catchable = _catchable()
    before = {n: signal.signal(n, on_signal) for n in catchable if signal.getsignal(n) is not signal.SIG_IGN}
    hook, threading.excepthook = threading.excepthook, lambda failure: conversation.fail(failure.exc_value)
    try:
        yield
    finally:
        leaving, confirmed = True, False
        if catchable and hasattr(signal, "SIGTSTP"):  # Ctrl+Z must not cut the stop short
            before[signal.SIGTSTP] = signal.signal(signal.SIGTSTP, signal.SIG_IGN)
        try:
            confirmed = conversation.close()
        finally:
            threading.excepthook = hook
            for number, handler in before.items():
                signal.signal(number, handler)
            if not confirmed:
                _warn()


@contextmanager
def stopped_as_a_guest(conversation: "Conversation") -> Iterator[None]:
    """The same inside another program, whose own handlers still run once the robot has been halted.

    Conversations may end in any order, and on any thread. A hook that can't be taken out then only passes the call on.
    """
    is_open, hook = True, threading.excepthook

    def on_signal(number: int, frame: FrameType | None) -> None:
        conversation.interrupt()
        if not callable(handler := before[number]):
            raise SystemExit(128 + number)
        handler(number, frame)

    def on_failure(failure: threading.ExceptHookArgs) -> None:
        if is_open and failure.exc_type is not SystemExit:
            conversation.stop()
        hook(failure)

    before = {n: signal.getsignal(n) for n in _catchable() if signal.getsignal(n) not in (signal.SIG_IGN, None)}
    for number in before:
        signal.signal(number, on_signal)
    threading.excepthook = on_failure
    try:
        yield
    finally:
        is_open = confirmed = False
        try:
            confirmed = conversation.close()
        finally:
            if threading.excepthook is on_failure:
                threading.excepthook = hook
            for number in (n for n in _catchable() if signal.getsignal(n) is on_signal):
                signal.signal(number, before[number])
            if not confirmed:
                _warn()


def _catchable() -> list[int]:
    return [signal.SIGINT, *ENDINGS] if threading.current_thread() is threading.main_thread() else []


def _warn() -> None:
    with suppress(OSError):  # the terminal may be gone
        print(UNCONFIRMED, file=sys.stderr, flush=True)
