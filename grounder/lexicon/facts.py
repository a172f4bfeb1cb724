"""What the robot has been told about a building: its rooms, where things are, and where it may not go."""

import json
import math
from collections.abc import Iterable
from typing import Literal, NamedTuple

from grounder.lexicon.database import Row
from grounder.lexicon.journal import Journal
from world.errors import BadInput
from world.text import well_formed

Subject = Literal["room", "object", "rule"]


class Fact(NamedTuple):
    """A site has one fact at most for each subject and word."""

    site: str
    subject: Subject
    word: str  # what it is known by
    points: tuple[tuple[float, float], ...] = ()  # an outline, or one spot, in the map's frame
    details: tuple[tuple[str, str], ...] = ()  # (key, value)
    at: str = ""  # when and by whom it was told, which the lexicon fills in
    teacher: str = ""


def put(journal: Journal, fact: Fact) -> None:
    if not all(math.isfinite(number) for point in fact.points for number in point):
        raise BadInput(f'The position of "{fact.word}" must be finite numbers.')
    drop(journal, [fact])
    row = {"site": well_formed(fact.site), "subject": fact.subject, "word": well_formed(fact.word)}
    journal.insert("facts", row | {"points": json.dumps(fact.points), "details": json.dumps(dict(fact.details))})


def drop(journal: Journal, facts: Iterable[Fact]) -> None:
    for site, subject, word, *_ in facts:
        journal.delete("facts", *journal.rows("facts", site=well_formed(site), subject=subject, word=well_formed(word)))


def to_fact(row: Row) -> Fact:
    points, details = tuple((x, y) for x, y in json.loads(row["points"])), tuple(json.loads(row["details"]).items())
    return Fact(row["site"], row["subject"], row["word"], points, details, row["at"], row["teacher"])
