"""Changes to the lexicon that a turn asks for. The dialogue only names them; the conversation saves them."""

from dataclasses import dataclass

from dialog.sensing.sight import Sight
from grounder.lexicon import editing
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
class Mistaken:
    """The thing is not of the kind that it was taken for, so whatever snapshots of it led to that must go."""

    kind: str
    thing_id: str


@dataclass(frozen=True)
class Undo:
    """Take back this conversation's latest lesson."""


@dataclass(frozen=True)
class Feedback:
    word: str
    meaning: str
    confirmed: bool = True


Lesson = Learn | Forget | Mistaken | Undo | Feedback


class Notebook:
    """Saves one conversation's lessons, each with the utterance that taught it."""

    def __init__(self, lexicon: Lexicon, teacher: str, sight: Sight | None) -> None:
        self._lexicon, self._teacher, self._sight = lexicon, teacher, sight
        self._changes: list[int] = []
        self._studied: dict[str, str] = {}  # the kind that each thing was taught as, until it is reached
        self._taught_in: dict[str, int] = {}  # the change that each kind was taught in

    def save(self, lesson: Lesson, utterance: str) -> None:
        lexicon, teacher = self._lexicon, self._teacher
        match lesson:
            case Learn(entries, pictured):
                snapshots = {kind: self._sight.snapshots(thing) for kind, thing in pictured if self._sight}
                change = lexicon.learn(entries, utterance=utterance, teacher=teacher, snapshots=snapshots)
                self._changes.append(change)
                self._studied |= {thing: kind for kind, thing in pictured}
                self._taught_in |= {kind: change for kind, _ in pictured}
            case Forget(word):
                self._changes.append(lexicon.forget(word, utterance=utterance, teacher=teacher))
            case Mistaken(kind, thing):
                self._disown(kind, thing, utterance)
            case Undo() if not self._changes:
                raise WaywordError("I have learned nothing in this conversation that I could take back.")
            case Undo():
                lexicon.undo(self._changes[-1], utterance=utterance, teacher=teacher)
                undone = self._changes.pop()
                self._taught_in = {kind: change for kind, change in self._taught_in.items() if change != undone}
            case Feedback(word, meaning, confirmed):
                (lexicon.confirm if confirmed else lexicon.deny)(word, meaning, utterance=utterance, teacher=teacher)

    def arrived(self, thing: Thing, utterance: str) -> None:
        """Keep the views from the approach: with the lesson that named the thing, or for a kind that it surely is."""
        if not self._sight:
            return
        entries, studied = self._lexicon.entries(), self._studied.pop(thing.id, None)
        if studied in self._taught_in and any(entry.meaning == studied for entry in entries):
            kind, views = studied, self._sight.snapshots(thing.id)
        elif thing.kind and self._sight.perception.is_sure(thing.id) and not _is_guessed(thing.kind, entries):
            kind, views = thing.kind, self._sight.snapshots(thing.id)[:VIEWS_AN_ARRIVAL]
        else:
            return
        change = self._taught_in.get(kind)  # so that "undo" leaves nothing of a lesson behind
        self._lexicon.add_snapshots(kind, views, utterance=utterance, teacher=self._teacher, change=change)
        self._sight.catch_up()  # now, so that the next sentence need not wait for it

    def _disown(self, kind: str, thing_id: str, utterance: str) -> None:
        lexicon, teacher = self._lexicon, self._teacher
        stored = [one for one in lexicon.snapshots() if one.kind == kind]
        wrong = self._sight.showing(thing_id, stored) if self._sight else []
        if _is_guessed(kind, lexicon.entries()) or (wrong and wrong == stored):
            self._changes.append(lexicon.forget(kind, utterance=utterance, teacher=teacher))
        elif wrong:
            self._changes.append(editing.split(lexicon, [one.id for one in wrong], teacher=teacher))
        lexicon.deny(kind, kind, utterance=utterance, teacher=teacher)


def _is_guessed(word: str, entries: tuple[Entry, ...]) -> bool:
    return any(entry.word == word and not entry.confirmed for entry in entries)
