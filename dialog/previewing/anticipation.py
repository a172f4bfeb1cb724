"""Uses the time while the user thinks to ground likely phrases, and to work out the questions they would need."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from random import Random
from threading import Thread

from dialog.deciding.choosing import SURE_ENOUGH
from grounder import phrasebook
from grounder.meaning import Family
from grounder.parsing.parser import Reading
from grounder.parsing.rarity import frequencies
from grounder.proactive import Habits, grounded_phrases
from grounder.situation import Situation
from nlg.describing import describe
from nlg.questions import choose
from world.errors import BadInput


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
            elif description == description.only(Family.KIND, Family.COLOUR):
                choose(situation, belief.rivals())
            yield text


class Anticipation:
    """`past` gives sentences of earlier conversations, to learn this user's wording from."""

    def __init__(self, situation: Callable[[], Situation], past: Iterable[str]) -> None:
        self.phrases: tuple[str, ...] = ()  # grounded since the last turn, likeliest first
        self._situation, self._past, self._habits = situation, iter(past), Habits()
        self._typed = ""
        self._steps: Iterator[str] | None = None

    def restart(self, typed: str = "") -> None:
        """Something changed, or a key was pressed. What still holds is found in the cache."""
        self._typed, self._steps = typed, None

    def heard(self, readings: Iterable[Reading], *, recent: bool = True) -> None:
        for target in (clause.target for reading in readings for clause in reading.clauses if clause.target):
            self._habits.note(target, recent=recent)
        self.phrases, self._steps = (), None

    def work(self) -> bool:
        """One phrase, so that a line never waits for more than that. False once there is none left."""
        if (text := next(self._past, None)) is not None:
            with suppress(BadInput):  # it was refused when it was said, too
                self.heard(self._situation().parser.read(text)[:1], recent=False)
            return True
        self._steps = self._steps or foresee(self._situation(), self._habits, self._typed)
        if (phrase := next(self._steps, None)) is None:
            Thread(target=frequencies, daemon=True).start()  # so that the first typo need not wait for the dictionary
        elif phrase not in self.phrases:
            self.phrases += (phrase,)
        return phrase is not None
