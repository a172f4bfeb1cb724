"""Changes to the lexicon that a turn asks for. Deciding only names them, and the notebook saves them."""

from dataclasses import dataclass

from grounder.lexicon.carrying import Crossing
from grounder.lexicon.entry import Entry
from grounder.lexicon.facts import Fact
from grounder.room_edits import RoomEdit


@dataclass(frozen=True)
class Learn:
    entries: tuple[Entry, ...]
    pictured: tuple[tuple[str, str], ...] = ()  # a kind, and the id of a thing whose snapshots show it
    facts: tuple[Fact, ...] = ()  # which are undone with it


@dataclass(frozen=True)
class Tell:
    """Facts about the building."""

    summary: str  # for the history
    told: tuple[Fact, ...] = ()
    dropped: tuple[Fact, ...] = ()


@dataclass(frozen=True)
class Forget:
    """What the word means here. Other sites keep their own meanings."""

    word: str


@dataclass(frozen=True)
class Relabel:
    """A taught place or name gets another word."""

    old: str
    new: str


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
    """The user confirmed that the word was used for this."""

    word: str
    meaning: str


@dataclass(frozen=True)
class EditRooms:
    edit: RoomEdit


@dataclass(frozen=True)
class CarryOver:
    """All that was learned on another map of this building."""

    crossing: Crossing


Lesson = Learn | Tell | Forget | Relabel | Mistaken | Undo | Feedback | EditRooms | CarryOver
