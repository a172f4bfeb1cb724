"""How a front end is ended or suspended from outside. The robot is at rest before the program sleeps."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from types import FrameType
from typing import TYPE_CHECKING

from dialog.leaving import ENDINGS
from dialog.state.view import News, Remark, Subject, Tone

if TYPE_CHECKING:  # slow to import, and the lexicon browser has none
    from dialog.conversation import Conversation

SUSPENSIONS = [signal.SIGTSTP] if hasattr(signal, "SIGTSTP") else []
PATIENCE = 20.0  # seconds; longer than a robot is given to confirm a stop


@contextmanager
def handling(
    numbers: Iterable[int], handler: Callable[[int, FrameType | None], object] | signal.Handlers
) -> Iterator[None]:
    """Signals that are ignored, as under `nohup`, stay so."""
    before = {n: signal.signal(n, handler) for n in numbers if signal.getsignal(n) is not signal.SIG_IGN}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


@contextmanager
def endings_deferred(leave: Callable[[], object]) -> Iterator[None]:
    """An exit raised inside a task would wreck its event loop. So the loop calls `leave`, and the exit follows that."""
    endings: list[BaseException] = []
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, *ENDINGS)}

    def on_signal(number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame) if callable(handler := before[number]) else sys.exit(128 + number)
        except (SystemExit, KeyboardInterrupt) as ending:
            endings.append(ending)
            with suppress(RuntimeError):  # no loop is running
                asyncio.get_running_loop().call_soon_threadsafe(leave)
                return
            raise

    try:
        with handling(before, on_signal):
            yield
    finally:
        if endings:
            raise endings[-1]


def stop_and_confirm(conversation: "Conversation") -> bool:
    """True once the robot is known to be still. Until then the program must stay awake, to keep cancelling."""
    tones: SimpleQueue[Tone] = SimpleQueue()

    def hear(news: News) -> None:
        if isinstance(news, Remark) and news.subject is Subject.STOP:
            tones.put(news.tone)

    conversation.listen(hear)
    conversation.stop()
    with suppress(Empty):
        return tones.get(timeout=PATIENCE) is not Tone.ALARM
    return False


def suspend(*, as_terminal: bool) -> None:
    """Sleep until `fg`. With the robot still and the terminal restored, an ending meanwhile has nothing to tidy.

    A front end that reads keys stands in for the terminal: it suspends the whole job, and sleeps on after `bg`.
    """
    if sys.platform != "win32":
        import termios

        with handling([*SUSPENSIONS, signal.SIGCONT, *ENDINGS], signal.SIG_DFL):
            os.kill(0 if as_terminal else os.getpid(), signal.SIGTSTP)
            try:
                if as_terminal:
                    termios.tcdrain(0)  # only the foreground may do this, so it waits for that
            except termios.error:  # there is no terminal to come back to
                signal.raise_signal(signal.SIGTERM)
