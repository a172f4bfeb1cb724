"""Changes to the lexicon that a turn asks for. The dialogue only names them; the conversation saves them."""

from dataclasses import dataclass

from grounder.lexicon.entry import Entry
from grounder.lexicon.store import Lexicon
from world.errors import WaywordError


@dataclass(frozen=True)
class Learn:
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Forget:
    word: str


@dataclass(frozen=True)
class Undo:
    """Take back this conversation's latest lesson."""


@dataclass(frozen=True)
class Feedback:
    word: str
    meaning: str
    confirmed: bool = True


Lesson = Learn | Forget | Undo | Feedback


class Notebook:
    """Saves one conversation's lessons, each with the utterance that taught it."""

    def __init__(self, lexicon: Lexicon, teacher: str) -> None:
        self._lexicon, self._teacher = lexicon, teacher
        self._changes: list[int] = []

    def save(self, lesson: Lesson, utterance: str) -> None:
        lexicon, teacher = self._lexicon, self._teacher
        match lesson:
            case Learn(entries):
                self._changes.append(lexicon.learn(entries, utterance=utterance, teacher=teacher))
            case Forget(word):
                self._changes.append(lexicon.forget(word, utterance=utterance, teacher=teacher))
            case Undo() if not self._changes:
                raise WaywordError("I have learned nothing in this conversation that I could take back.")
            case Undo():
                lexicon.undo(self._changes[-1], utterance=utterance, teacher=teacher)
                self._changes.pop()
            case Feedback(word, meaning, confirmed):
                (lexicon.confirm if confirmed else lexicon.deny)(word, meaning, utterance=utterance, teacher=teacher)
