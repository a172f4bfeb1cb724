"""What the robot has been told about a building: its rooms, where things are, and where it may not go."""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from grounder.lexicon.database import Row
from grounder.lexicon.journal import Journal
from world.errors import BadInput
from world.text import counted, well_formed

Subject = Literal["room", "object", "rule"]

FARTHEST = 1e7  # metres from the map's origin
ROOM_EDITS = {"name": 1, "merge": 2, "split": 2}  # how many points each has

SPOKEN = "spoken"  # the detail that says how the robot speaks of a rule's area


class Fact(NamedTuple):
    """A site has one fact at most for each subject and word."""

    site: str
    subject: Subject
    word: str  # what it is known by
    points: tuple[tuple[float, float], ...] = ()  # an outline, or one spot, in the map's frame
    details: tuple[tuple[str, str], ...] = ()  # (key, value)
    at: str = ""  # when and by whom it was told, which the lexicon fills in
    teacher: str = ""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.site, self.subject, self.word

    @property
    def edit(self) -> str:
        """Which of `ROOM_EDITS` it is, if any."""
        return dict(self.details).get("edit", "name") if self.subject == "room" else ""

    def agrees_with(self, other: "Fact") -> bool:
        return (self.points, dict(self.details)) == (other.points, dict(other.details))


def checked(fact: Fact) -> Fact:
    if not all(abs(number) <= FARTHEST for point in fact.points for number in point):
        raise BadInput(f'The position of "{fact.word}" must be finite numbers, in metres.')
    if fact.subject == "room" and ROOM_EDITS.get(fact.edit) != len(fact.points):
        raise BadInput(f'"{fact.word}" must be the name of a room, with one point, or a merge or a split, with two.')
    return fact


def describe(fact: Fact) -> str:
    spots = " and ".join(f"({round(x, 2) + 0.0:g}, {round(y, 2) + 0.0:g})" for x, y in fact.points[:2])
    where = f"an area with {counted(len(fact.points), 'corner')}" if fact.points[2:] else spots and f"at {spots}"
    return "; ".join(filter(None, [where, *(f"{key}: {value}" for key, value in fact.details)]))


def put(journal: Journal, fact: Fact, origin: Row | None = None) -> None:
    """`origin` says who told it and when, if that was not in this change."""
    drop(journal, [checked(fact)])
    row = {"site": well_formed(fact.site), "subject": fact.subject, "word": well_formed(fact.word)}
    row |= {"points": json.dumps(fact.points), "details": json.dumps(dict(fact.details))}
    journal.insert("facts", row | (origin or {}))


def drop(journal: Journal, facts: Iterable[Fact]) -> None:
    for site, subject, word, *_ in facts:
        journal.delete("facts", *journal.rows("facts", site=well_formed(site), subject=subject, word=well_formed(word)))


def room_names(journal: Journal, word: str) -> list[Row]:
    """The rows, of every site, that give a room this name."""
    return journal.rows("facts", subject="room", word=word)


def to_fact(row: Row) -> Fact:
    try:
        points = tuple((float(x), float(y)) for x, y in json.loads(row["points"]))
        details = tuple(json.loads(row["details"]).items())
        fact = Fact(row["site"], row["subject"], row["word"], points, details, row["at"], row["teacher"])
        if all(isinstance(text, str) for text in (*fact.key, fact.at, fact.teacher, *dict(details).values())):
            return checked(fact)
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError, BadInput):
        pass
    raise BadInput(f'The fact "{row["word"]}" in the lexicon is damaged. `wayword lexicon retract` removes it.')
