"""Changes to the lexicon that a turn asks for. The dialogue only names them; the conversation saves them."""

from dataclasses import dataclass

from dialog.sight import Sight
from grounder.lexicon.entry import Entry
from grounder.lexicon.store import Lexicon
from world.errors import WaywordError
from world.scene import Thing

VIEWS_AN_ARRIVAL = 2


@dataclass(frozen=True)
class Learn:
    entries: tuple[Entry, ...]
    pictured: tuple[tuple[str, str], ...] = ()  # a kind, and the id of a thing whose snapshots show it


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

    def __init__(self, lexicon: Lexicon, teacher: str, sight: Sight | None) -> None:
        self._lexicon, self._teacher, self._sight = lexicon, teacher, sight
        self._changes: list[int] = []
        self._studied: dict[str, tuple[str, int]] = {}  # by thing: the kind that it was taught as, and the change

    def save(self, lesson: Lesson, utterance: str) -> None:
        lexicon, teacher = self._lexicon, self._teacher
        match lesson:
            case Learn(entries, pictured):
                snapshots = {kind: self._sight.snapshots(thing) for kind, thing in pictured if self._sight}
                change = lexicon.learn(entries, utterance=utterance, teacher=teacher, snapshots=snapshots)
                self._changes.append(change)
                self._studied |= {thing: (kind, change) for kind, thing in pictured}
            case Forget(word):
                self._changes.append(lexicon.forget(word, utterance=utterance, teacher=teacher))
            case Undo() if not self._changes:
                raise WaywordError("I have learned nothing in this conversation that I could take back.")
            case Undo():
                lexicon.undo(self._changes[-1], utterance=utterance, teacher=teacher)
                self._changes.pop()
            case Feedback(word, meaning, confirmed):
                (lexicon.confirm if confirmed else lexicon.deny)(word, meaning, utterance=utterance, teacher=teacher)

    def arrived(self, thing: Thing, utterance: str) -> None:
        """Keep the views from the approach: with the lesson that named the thing, or for a kind that it surely is."""
        if not self._sight:
            return
        kind, change = self._studied.pop(thing.id, (thing.kind, None))
        guessed = any(entry.word == kind and not entry.confirmed for entry in self._lexicon.entries())
        if kind and not guessed and (change or not self._sight.is_doubtful(thing)):
            views = self._sight.snapshots(thing.id)[: None if change else VIEWS_AN_ARRIVAL]
            self._lexicon.add_snapshots(kind, views, utterance=utterance, teacher=self._teacher, change=change)
