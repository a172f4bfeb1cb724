"""What a lexicon holds, arranged for people to read."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from grounder.lexicon import builtin, rules
from grounder.lexicon.database import Row, select
from grounder.lexicon.facts import SPOKEN, Fact, describe
from grounder.lexicon.history import Change
from grounder.lexicon.store import Lexicon
from world.errors import WaywordError
from world.geometry import Pose
from world.text import local_time, normalise, printable, suggestion

# "heard" is a word of a world file or of the grammar, which is here only because it has been confirmed.
# "told" is no word, but a fact that is listed among them.
Status = Literal["learned", "guess", "built-in", "heard", "told"]


class SenseRow(NamedTuple):
    """One meaning of one word, with the evidence for it."""

    word: str
    category: str
    meaning: str
    status: Status
    site: str = ""
    pose: Pose | None = None
    weight: float = 1.0
    at: str = ""
    teacher: str = ""
    utterance: str = ""
    confirmations: int = 0
    denials: int = 0
    snapshots: int = 0

    @property
    def gloss(self) -> str:
        return rules.position(self.pose) if self.pose else self.meaning

    @property
    def counts(self) -> list[str]:
        """The evidence as a table's cells, blank for none."""
        return [str(count or "") for count in (self.confirmations, self.denials, self.snapshots)]

    def matches(self, text: str) -> bool:
        """`text` is normalised."""
        return text in self.word.casefold() or text in self.meaning.casefold()

    def record(self) -> Row:
        return self._asdict() | {"pose": self.pose and self.pose._asdict()}


class Details(NamedTuple):
    word: str
    senses: list[SenseRow]
    synonyms: list[str]
    snapshots: list[Row]  # id, kind, source, at, teacher, utterance
    feedback: list[Row]  # meaning, verdict, at, teacher, utterance; oldest first
    changes: list[Change]


def senses(
    lexicon: Lexicon, search: str = "", *, category: str | None = None, built_in: bool = False
) -> list[SenseRow]:
    """In order of word: the learned ones and those with confirmations or snapshots, or else the built-in ones too."""
    with lexicon.database.reading() as connection:
        found = list(_senses(connection, built_in))
    search = normalise(search)
    wanted = (sense for sense in found if category in (None, sense.category) and sense.matches(search))
    return sorted(wanted, key=lambda sense: (sense.word, sense.site, -sense.weight, sense.meaning))


def fact_row(fact: Fact) -> SenseRow:
    is_a_rule = fact.subject == "rule"
    meaning = f"keep out of {dict(fact.details).get(SPOKEN, fact.word)}" if is_a_rule else describe(fact)
    return SenseRow(fact.word, fact.subject, meaning, "told", fact.site, at=fact.at, teacher=fact.teacher)


def standing_rules(lexicon: Lexicon) -> list[SenseRow]:
    return [fact_row(fact) for fact in lexicon.facts() if fact.subject == "rule"]


def details(lexicon: Lexicon, word: str) -> Details:
    word = normalise(word)
    with lexicon.database.reading() as connection:
        everything = senses(lexicon, built_in=True)
        own = [sense for sense in everything if sense.word == word]
        query = "select meaning, verdict, at, teacher, utterance from feedback where word = ? order by at, id"
        feedback = select(connection, query, word)
        changes = lexicon.history(word)
        if not own and not feedback:
            past = f" It was last touched by change {changes[0].id} ({changes[0].summary})." if changes else ""
            hint = past or suggestion(word, {sense.word for sense in everything})
            raise WaywordError(f'"{word}" is not in the lexicon.{hint}')
        meanings = {(sense.category, sense.meaning, sense.site, sense.pose) for sense in own}
        synonyms = {s.word for s in everything if (s.category, s.meaning, s.site, s.pose) in meanings} - {word}
        query = "select id, kind, source, at, teacher, utterance from snapshots where kind = ? order by id"
        kinds = [sense.meaning for sense in own if sense.category == "kind"]
        snapshots = [row for kind in dict.fromkeys(kinds) for row in select(connection, query, kind)]
    return Details(word, own, sorted(synonyms), snapshots, feedback, changes)


def origin(at: str, teacher: str, utterance: str) -> str:
    """When, by whom and from which sentence something was learned."""
    return printable(local_time(at) + (teacher and f" by {teacher}") + (utterance and f', from "{utterance}"'))


def _senses(connection: sqlite3.Connection, built_in: bool) -> Iterator[SenseRow]:
    pictures = dict(connection.execute("select kind, count(*) from snapshots group by kind"))
    votes: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
    for word, meaning, confirmations, denials in connection.execute(
        "select word, meaning, sum(verdict = 'confirmed'), sum(verdict = 'denied') from feedback group by 1, 2"
    ):
        ayes, noes = votes[word].get(_symbol(meaning), (0, 0))
        votes[word][_symbol(meaning)] = ayes + confirmations, noes + denials

    def evidence(word: str, category: str, meaning: str) -> tuple[int, int, int]:
        confirmations = denials = 0
        if tally := votes.get(word):  # a place has no meaning but its own word
            confirmations, denials = tally.get(_symbol(meaning)) or tally.get(_symbol(meaning or word), (0, 0))
        return confirmations, denials, pictures.get(meaning, 0) if category == "kind" else 0

    learned, named_kinds = set(), set()
    query = f"select {rules.ENTRY_COLUMNS}, at, teacher, utterance from words"
    for word, category, meaning, site, x, y, yaw, confirmed, weight, at, teacher, said in connection.execute(query):
        pose = None if x is None or y is None else Pose(x, y, yaw or 0.0)
        status: Status = "learned" if confirmed else "guess"
        counts = evidence(word, category, meaning)
        yield SenseRow(word, category, meaning, status, site, pose, weight, at, teacher, said, *counts)
        learned.add(word)
        if category == "kind":
            named_kinds.add(meaning)

    others: dict[tuple[str, str], tuple[str, Status]] = {}
    for word in votes.keys() - learned:
        others |= {(word, meaning): ("", "heard") for meaning in votes[word]}
    others |= {(kind, kind): ("kind", "learned") for kind in pictures.keys() - named_kinds}
    for category, thesaurus in ("kind", builtin.kinds()), ("colour", builtin.colours()):
        for word, symbol in thesaurus.symbols.items():
            if word not in learned:
                others[word, symbol] = category, "built-in"
    for (word, meaning), (category, standing) in others.items():
        confirmations, denials, snapshots = evidence(word, category, meaning)
        if confirmations or (built_in and category) or (snapshots and word == meaning):
            yield SenseRow(
                word, category, meaning, standing, confirmations=confirmations, denials=denials, snapshots=snapshots
            )


def _symbol(label: str) -> str:
    """Feedback names what a world called the thing: its "ball" is the kind "sphere"."""
    return builtin.kinds().symbol(builtin.colours().symbol(label))
