"""Uses the time while the user thinks to ground likely phrases, and to work out the questions they would need."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from random import Random
from threading import Condition, RLock, Thread

from dialog.deciding.choosing import SURE_ENOUGH
from dialog.state.turn import Turn
from grounder import phrasebook
from grounder.parsing.spelling import frequencies
from grounder.proactive import Habits, grounded_phrases
from grounder.situation import Situation
from nlg.describing import describe
from nlg.questions import choose
from world.errors import BadInput

QUIET = 0.25  # seconds without a key before work goes on


def foresee(situation: Situation, habits: Habits, typed: str = "", shuffle: Random | None = None) -> Iterator[str]:
    """Each step grounds one phrase, or prepares what a command with it would need: a name, or a question."""
    for noun_phrase in grounded_phrases(situation, habits, typed, shuffle):
        description, text = phrasebook.meaning(noun_phrase), noun_phrase.text
        belief = situation.believe(description)
        if belief.is_seen:
            yield text
            situation.parser.read(f"go to {text}")
            if belief.top[1] >= SURE_ENOUGH:
                describe(situation, belief.top[0])
            elif description == description.only("kind", "colour"):
                choose(situation, belief.rivals())
            yield text


class Anticipation:
    """Works a phrase at a time on its own thread, once started, and sleeps when there is nothing left to do."""

    def __init__(self, situation: Callable[[], Situation], lock: RLock) -> None:
        self.habits = Habits()
        self.is_resting = False
        self._found: dict[str, None] = {}
        self._situation, self._lock = situation, lock
        self._signal = Condition()
        self._typed = ""
        self._stale, self._pauses, self._closed, self._disturbed = True, 0, False, True

    @property
    def phrases(self) -> list[str]:
        """Those grounded since the last turn, likeliest first."""
        with self._signal:
            return list(self._found)

    def start(self, past: Callable[[], Iterable[str]] = tuple) -> None:
        """`past` gives sentences of earlier conversations, to learn this user's wording from."""
        Thread(target=self._work, args=(past,), name="anticipation", daemon=True).start()

    def close(self) -> None:
        with self._signal:
            self._closed = True
            self._signal.notify()

    def refresh(self, typed: str | None = None) -> None:
        """Begin again, because something changed or a key was pressed. What still holds is found in the cache."""
        with self._signal:
            self._typed = self._typed if typed is None else typed
            self._stale = self._disturbed = True
            self._signal.notify()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Have the grounder to oneself. The wait is at most one phrase's work."""
        with self._signal:
            self._pauses += 1
        try:
            with self._lock:
                yield
        finally:
            with self._signal:
                self._pauses -= 1
                self._disturbed = True
                self._signal.notify()

    def heard(self, turn: Turn) -> None:
        for clause in turn.readings[0].clauses if turn.readings else ():
            if clause.target:
                self.habits.note(clause.target)
        with self._signal:
            self._found = {}
        self.refresh("")

    def _work(self, past: Callable[[], Iterable[str]]) -> None:
        for text in past() if self._wait_for_quiet() else ():
            if not self._wait_for_quiet():
                return
            with self._lock, suppress(BadInput):
                clauses = self._situation().parser.read(text)[0].clauses
                for target in filter(None, (clause.target for clause in clauses)):
                    self.habits.note(target, recent=False)
        steps: Iterator[str] = iter(())
        while self._wait_for_quiet():
            with self._lock:
                if self._stale:
                    self._stale = False
                    steps = foresee(self._situation(), self.habits, self._typed)
                phrase = next(steps, None)
            with self._signal:
                if phrase is not None:
                    self._found[phrase] = None
                    continue
            frequencies()  # so that the first typo need not wait for the dictionary
            with self._signal:
                self.is_resting = True
                self._signal.wait_for(lambda: self._stale or self._closed)
                self.is_resting = False

    def _wait_for_quiet(self) -> bool:
        with self._signal:
            while not self._closed and (self._pauses or self._disturbed):
                self._disturbed = False
                self._signal.wait(None if self._pauses else QUIET)
            return not self._closed
