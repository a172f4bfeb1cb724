"""A thread that does jobs one at a time, in the order that they were given."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, TypeVar

Result = TypeVar("Result")

QUIET = 0.25  # seconds without a job, after which idle work goes on
SIGNAL_LAG = 0.02  # seconds


class Worker:
    """No error is lost: each goes to `on_error`, and to its job's future. `idle` says whether it has more to do.

    The thread is a daemon, unlike those of a thread pool, so a camera that hangs can't keep the program from ending.
    """

    def __init__(
        self, name: str, on_error: Callable[[Exception], None], idle: Callable[[], bool] = lambda: False
    ) -> None:
        self._on_error, self._idle = on_error, idle
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._thread = Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def submit(self, job: Callable[..., Result], *arguments: Any) -> Future[Result]:
        future: Future[Result] = Future()
        self._jobs.put((lambda: job(*arguments), future))
        return future

    def close(self, patience: float | None = None) -> None:
        """Jobs that were given before this are done first."""
        self._jobs.put(None)
        self._thread.join(patience)

    def _work(self) -> None:
        patience: float | None = QUIET
        while True:
            try:
                given = self._jobs.get(timeout=patience)
            except Empty:
                patience = 0 if self._run(self._idle, Future()) else None
                continue
            if given is None:
                return
            self._run(*given)
            patience = QUIET

    def _run(self, job: Callable[[], Result], future: Future[Result]) -> Result | None:
        try:
            result = job()
        except Exception as error:
            self._on_error(error)
            future.set_exception(error)
            return None
        future.set_result(result)
        return result


def result_of(future: Future[Result]) -> Result:
    """A plain wait, with no end, can sleep through Ctrl+C."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(SIGNAL_LAG)
    return future.result()
