"""Adding an export to a lexicon: all of it, or nothing."""

import hashlib
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import TYPE_CHECKING, Literal, NamedTuple

from grounder.lexicon import atlas, builtin, facts, rules, sightings
from grounder.lexicon.anchors import ANCHOR, MADE_UP_ID
from grounder.lexicon.atlas import KeptMap
from grounder.lexicon.database import Row, select
from grounder.lexicon.entry import Entry
from grounder.lexicon.facts import Fact
from grounder.lexicon.store import Lexicon
from world.errors import WaywordError

if TYPE_CHECKING:
    from grounder.lexicon.exportfile import Export

Choice = Literal["keep", "replace"]
Scope = tuple[str, str]  # a word and a site


class Conflict(NamedTuple):
    word: str
    site: str
    ours: list[Entry]
    theirs: list[Entry]


class Plan(NamedTuple):
    """What an import would add. Whatever the lexicon already has is left out."""

    words: list[Scope]
    conflicts: list[Conflict]
    feedback: list[Row]
    snapshots: list[Row]
    sites: list[str]  # whose remembered objects come too: those at which this lexicon has seen none
    maps: list[KeptMap]  # of the sites of which it has none
    facts: list[Fact]
    disputes: list[tuple[Fact, Fact]]  # ours and theirs, where the two differ

    @property
    def contested(self) -> list[str]:
        """The words that need a choice."""
        return [conflict.word for conflict in self.conflicts] + [ours.word for ours, _ in self.disputes]


def preview(lexicon: Lexicon, export: "Export", on_conflict: Choice | None = None) -> Plan:
    with lexicon.database.reading() as connection:
        ours: dict[Scope, list[Entry]] = defaultdict(list)
        for entry in lexicon.entries():
            ours[entry.word, entry.site].append(entry)
        anchored = _anchored_since(connection, export)
        conflicts = [
            Conflict(*scope, ours[scope], list(theirs))
            for scope, theirs in export.words.items()
            if scope in ours and scope not in anchored and set(ours[scope]) != set(theirs)
        ]
        # A meaning that is turned away leaves its evidence behind.
        kept = conflicts if on_conflict == "keep" else []
        refused = [new for c in kept for new in c.theirs if all(new.meaning != old.meaning for old in c.ours)]
        senses = {(entry.word, entry.meaning) for entry in refused}
        kinds = {entry.meaning for entry in refused if rules.owns_its_kind(entry)} - builtin.kinds().symbols.keys()
        verdicts = _new_feedback(connection, export, {word for word, _ in anchored})
        feedback = [row for row in verdicts if (row["word"], row["meaning"]) not in senses]
        snapshots = [row for row in _new_snapshots(connection, export) if row["kind"] not in kinds]
        seen = {site for (site,) in connection.execute("select distinct site from objects")}
        mapped = {kept.site for kept in atlas.maps(connection)}
        held = {fact.key: fact for fact in lexicon.facts()} if export.facts else {}
    words = [scope for scope in export.words if scope not in ours]
    sites = [site for site in export.objects if site not in seen]
    maps = [kept for kept in export.maps if kept.site not in mapped]
    told = [fact for fact, _ in export.facts.values()]
    disputes = [(held[fact.key], fact) for fact in told if not held.get(fact.key, fact).agrees_with(fact)]
    return Plan(words, conflicts, feedback, snapshots, sites, maps, [f for f in told if f.key not in held], disputes)


def apply(lexicon: Lexicon, export: "Export", on_conflict: Choice | None = None, *, teacher: str = "") -> int | None:
    """Returns the change's number, or None if there was nothing to add. Conflicts need a choice."""
    with lexicon.database.writing() as connection:
        plan = preview(lexicon, export, on_conflict)
        if plan.contested and on_conflict is None:
            raise WaywordError(f'"{plan.contested[0]}" means something else here, so nothing was imported.')
        replaced = [(conflict.word, conflict.site) for conflict in plan.conflicts if on_conflict == "replace"]
        told = {*plan.facts, *(theirs for _, theirs in plan.disputes if on_conflict == "replace")}
        if not (plan.words or replaced or plan.feedback or plan.snapshots or plan.sites or plan.maps or told):
            return None
        with lexicon.changing(f"imported {export.source}", teacher=teacher) as journal:
            displaced = [row for word, site in replaced for row in journal.rows("words", word=word, site=site)]
            journal.delete("words", *displaced)
            lessons = [lesson for scope in plan.words + replaced for lesson in export.words[scope].items()]
            for entry, origin in sorted(lessons, key=lambda lesson: lesson[1].get("at", "")):
                journal.insert("words", rules.to_row(entry) | origin)
            for entry in filter(rules.owns_its_kind, map(rules.to_entry, displaced)):
                if not journal.rows("words", word=entry.word, category="kind", meaning=entry.meaning):
                    rules.retire_kind(journal, entry.meaning)
            for row in plan.feedback:
                journal.insert("feedback", row)
            for row in map(dict, plan.snapshots):
                digest = rules.store_image(journal, row.pop("image"))
                journal.insert("snapshots", row | {"digest": digest})
            for site in plan.sites:
                sightings.add(connection, site, export.objects[site])
            for fact, origin in export.facts.values():
                if fact in told:
                    facts.put(journal, fact, origin)
            for kept in plan.maps:
                atlas.add(connection, kept)
        return journal.change


def _anchored_since(connection: sqlite3.Connection, export: "Export") -> set[Scope]:
    """Names that the export has by an id such as "o1", from the very lessons that are held here by an anchor."""
    found = set()
    for row in select(connection, "select word, site, meaning, at from words where category = 'name'"):
        theirs = export.words.get(scope := (row["word"], row["site"]), {})
        lessons = [
            (one.category, bool(MADE_UP_ID.fullmatch(one.meaning)), origin.get("at")) for one, origin in theirs.items()
        ]
        if lessons == [("name", True, row["at"])] and ANCHOR.fullmatch(row["meaning"]):
            found.add(scope)
    return found


def _new_feedback(connection: sqlite3.Connection, export: "Export", anchored: set[str]) -> Iterator[Row]:
    def dated(row: Row) -> tuple[object, ...]:
        meaning = None if row["word"] in anchored else row["meaning"]
        return meaning, *itemgetter("word", "verdict", "at", "teacher", "utterance")(row)

    undated = itemgetter("word", "meaning", "verdict")  # for lines that don't say when
    ours = select(connection, "select * from feedback")
    held = Counter([*map(dated, ours), *map(undated, ours)])
    for row in export.feedback:
        key = dated(row) if "at" in row else undated(row)
        held[key] -= 1
        if held[key] < 0:
            yield row


def _new_snapshots(connection: sqlite3.Connection, export: "Export") -> Iterator[Row]:
    held = Counter(connection.execute("select kind, source, digest from snapshots"))
    for row in export.snapshots:
        key = row["kind"], row["source"], hashlib.sha256(row["image"]).hexdigest()
        held[key] -= 1
        if held[key] < 0:
            yield row
