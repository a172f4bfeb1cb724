"""The learned words, kept in SQLite."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from grounder.lexicon import atlas, facts, history, rules, sightings
from grounder.lexicon.atlas import KeptMap
from grounder.lexicon.database import Database, Row, insert, select
from grounder.lexicon.entry import Entry, Sites
from grounder.lexicon.facts import Fact
from grounder.lexicon.history import Change
from grounder.lexicon.journal import Journal, origin, rewrite
from grounder.lexicon.schema import SCHEMA
from grounder.lexicon.snapshot import Descriptor, StoredSnapshot
from world.errors import WaywordError
from world.scene import Thing
from world.text import normalise, well_formed


class Lexicon:
    """Threads and processes may share one. A call that writes either saves everything or raises a WaywordError.

    With no path it lives in memory. A `frozen` one starts as a copy of its file, and what it learns dies with it.
    """

    def __init__(self, path: Path | str | None = None, *, frozen: bool = False) -> None:
        self.database = Database(None if path is None else Path(path), SCHEMA, private=frozen)
        self._edits = 0  # counts this object's own writes, which SQLite's version leaves out
        self._entries: tuple[Entry, ...] = ()
        self._words: dict[int, Entry] = {}  # by row
        self._written: set[int] = set()  # the rows of those that this object has changed since it read them
        self._snapshots: tuple[StoredSnapshot, ...] = ()
        self._snapshot_rows: list[Row] = []
        self._facts: tuple[Fact, ...] = ()
        self._entries_version = self._snapshots_version = self._facts_version = (-1, -1, -1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def entries(self) -> tuple[Entry, ...]:
        """Oldest first. The very same tuple until an entry changes, here or in another process."""
        if self._entries_version != self._version():
            with self.database.reading() as connection:
                version = self._version()
                self._read_words(connection, only_ours=version[:2] == self._entries_version[:2])
                if (entries := tuple(map(self._words.__getitem__, sorted(self._words)))) != self._entries:
                    self._entries = entries
                self._entries_version = version
        return self._entries

    def snapshots(self) -> tuple[StoredSnapshot, ...]:
        """Of every kind, oldest first. The very same tuple until a snapshot changes."""
        if self._snapshots_version != self._version():
            with self.database.reading() as connection:
                version = self._version()
                described = "snapshots left join descriptors using (digest)"
                rows = select(connection, f"select id, kind, source, digest, name from {described} order by id")
                if rows != self._snapshot_rows:
                    query = f"select image, source, name, vector, kind, id from {described} join images using (digest)"
                    self._snapshot_rows = rows
                    self._snapshots = tuple(
                        StoredSnapshot(image, source, Descriptor(name, vector) if name else None, kind, number)
                        for image, source, name, vector, kind, number in connection.execute(f"{query} order by id")
                    )
                self._snapshots_version = version
        return self._snapshots

    def facts(self) -> tuple[Fact, ...]:
        """Of every site, oldest first. The very same tuple until a fact changes."""
        if self._facts_version != self._version():
            with self.database.reading() as connection:
                version, rows = self._version(), select(connection, "select * from facts order by id")
                if (told := tuple(map(facts.to_fact, rows))) != self._facts:
                    self._facts = told
                self._facts_version = version
        return self._facts

    def tell(
        self,
        summary: str,
        told: Iterable[Fact],
        dropped: Iterable[Fact] = (),
        *,
        utterance: str = "",
        teacher: str = "",
    ) -> int:
        """One change. A fact replaces any that has the same site, subject and word."""
        with self.changing(summary, utterance=utterance, teacher=teacher) as journal:
            facts.drop(journal, dropped)
            for fact in told:
                facts.put(journal, fact)
        return journal.change

    def learn(
        self,
        entries: Iterable[Entry],
        *,
        utterance: str = "",
        teacher: str = "",
        snapshots: Mapping[str, Sequence[StoredSnapshot]] | None = None,
        told: Iterable[Fact] = (),
    ) -> int:
        """One lesson, with any snapshots by kind, and facts. Returns the change's number, for `undo`.

        A confirmed entry replaces the word's other meanings at its site. Guesses stand side by side: learning one
        again sets its weight, weight 0 drops it, and it is ignored if the word has a confirmed meaning.
        """
        entries = [rules.tidy(entry) for entry in entries]
        parts = [f'"{e.word}" {"is" if e.confirmed else "may be"} {rules.describe(e)}' for e in entries[:3]]
        summary = "; ".join(parts) + (f"; and {len(entries) - 3:,} more" if len(entries) > 3 else "")
        with self.changing(summary or "snapshots", utterance=utterance, teacher=teacher) as journal:
            for entry in entries:
                rules.put(journal, entry)
            for kind, pictures in (snapshots or {}).items():
                rules.put_snapshots(journal, rules.tidy_word(kind), pictures)
            for fact in told:
                facts.put(journal, fact)
        return journal.change

    def forget(
        self, word: str, *, meaning: str | None = None, sites: Sites = None, utterance: str = "", teacher: str = ""
    ) -> int:
        """All that was learned of a word, or only one meaning, or only what holds at some sites."""
        word = normalise(word)
        meanings = None if meaning is None else (meaning, normalise(meaning))
        with self.changing(f'forgot "{word}"', utterance=utterance, teacher=teacher) as journal:
            known = journal.rows("words", word=word)
            rows = [row for row in rules.at_sites(known, sites) if not meanings or row["meaning"] in meanings]
            whole = rows == known and bool(rows or not meanings)
            gone = {row["meaning"] for row in rows} - {row["meaning"] for row in known if row not in rows}
            feedback = [row for row in journal.rows("feedback", word=word) if whole or row["meaning"] in gone]
            journal.delete("feedback", *feedback)
            rules.remove(journal, rows)
            snapshots = journal.rows("snapshots", kind=word) if whole else []
            journal.delete("snapshots", *snapshots)
            rooms = [] if meanings else rules.at_sites(facts.room_names(journal, word), sites)
            journal.delete("facts", *rooms)
            if not (rows or feedback or snapshots or rooms):
                raise WaywordError(f'Nothing {"like that " if known else ""}has been learned about "{word}".')
        return journal.change

    def confirm(self, word: str, meaning: str, *, utterance: str = "", teacher: str = "") -> None:
        """Note that a word, learned or built in, was understood rightly. No entry changes."""
        self._note("confirmed", word, meaning, origin(teacher, utterance))

    def deny(self, word: str, meaning: str, *, utterance: str = "", teacher: str = "") -> None:
        self._note("denied", word, meaning, origin(teacher, utterance))

    def undo(self, change: int | None = None, *, utterance: str = "", teacher: str = "") -> Change:
        """Take back a change, by default the latest that stands, and return it. Undoing an undo redoes."""
        with self.database.writing() as connection:
            target = history.to_undo(connection, change)
            summary = f"undid {target.id}" + ("" if target.undoes else f": {target.summary}")
            with self.changing(summary, utterance=utterance, teacher=teacher) as journal:
                history.revert(journal, target)
        return target

    def history(self, word: str | None = None, *, limit: int = -1) -> list[Change]:
        """The latest first."""
        with self.database.reading() as connection:
            if word is None:
                return history.changes(connection, "true", limit=limit)
            touching = "id in (select change from edits where word = ?)"
            return history.changes(connection, touching, normalise(word), limit=limit)

    def add_snapshots(
        self,
        kind: str,
        snapshots: Iterable[StoredSnapshot],
        *,
        utterance: str = "",
        teacher: str = "",
        change: int | None = None,
    ) -> int:
        """Returns how many were kept: not repeats, nor any past MOST_SNAPSHOTS of the kind from one source.

        With `change` they join that lesson, and are undone with it. If it has been undone, none is kept.
        """
        kind = rules.tidy_word(kind)
        with self.database.writing() as connection:
            if change is not None:
                self._edits += 1
                stands = history.changes(connection, "id = ? and not undone", change)
                journal = Journal(connection, change, origin(teacher, utterance))
                return rules.put_snapshots(journal, kind, snapshots) if stands else 0
            with self.changing(f'snapshots of "{kind}"', utterance=utterance, teacher=teacher) as journal:
                if not (stored := rules.put_snapshots(journal, kind, snapshots)):
                    connection.execute("delete from changes where id = ?", [journal.change])
                return stored

    def remember(self, site: str, things: Iterable[Thing]) -> None:
        """These replace whatever was remembered at the site."""
        with self.database.writing() as connection:
            connection.execute("delete from objects where site = ?", [site])
            sightings.add(connection, site, things)

    def remembered(self, site: str) -> tuple[Thing, ...]:
        with self.database.reading() as connection:
            return sightings.at(connection, site)

    def carried_to(self, site: str) -> frozenset[Thing]:
        with self.database.reading() as connection:
            return sightings.carried_to(connection, site)

    def keep_map(self, kept: KeptMap) -> None:
        with self.database.writing() as connection:
            atlas.add(connection, kept)

    def maps(self) -> tuple[KeptMap, ...]:
        """Of every site, the latest first."""
        with self.database.reading() as connection:
            return atlas.maps(connection)

    def has_learned_at(self, site: str) -> bool:
        query = "select 1 from objects where site = ?1 union all select 1 from facts where site = ?1 limit 1"
        return any(entry.site == site for entry in self.entries()) or bool(self.database.select(query, site))

    def rewrite(self, revised: Callable[[Row], Row]) -> None:
        with self.database.writing() as connection:
            self._edits += 1
            self._entries_version = (-1, -1, -1)
            rewrite(connection, revised)

    @contextmanager
    def changing(self, summary: str, *, utterance: str = "", teacher: str = "") -> Iterator[Journal]:
        """One step of the history, in one transaction."""
        with self.database.writing() as connection:
            source = origin(teacher, utterance)
            [(latest,)] = connection.execute("select coalesce(max(id), 0) from feedback")
            row = source | {"summary": well_formed(summary), "latest_feedback": latest}
            journal = Journal(connection, insert(connection, "changes", row), source)
            try:
                yield journal
            finally:
                self._written |= journal.words_written
                self._edits += 1  # not before, since the change may itself read entries()

    def _read_words(self, connection: sqlite3.Connection, *, only_ours: bool) -> None:
        """If nobody else has written, the rest are as they were."""
        query = f"select id, {rules.ENTRY_COLUMNS} from words"
        if only_ours:
            rows = select(connection, f"{query} where id in (select value from json_each(?))", str([*self._written]))
        else:
            rows = select(connection, query)
        for number in self._written if only_ours else [*self._words]:
            self._words.pop(number, None)
        self._words |= {row["id"]: rules.to_entry(row) for row in rows}
        self._written = set()

    def _version(self) -> tuple[int, int, int]:
        return *self.database.outside_version(), self._edits

    def _note(self, verdict: str, word: str, meaning: str, source: Row) -> None:
        row = {"word": rules.tidy_word(word), "meaning": well_formed(meaning), "verdict": verdict}
        with self.database.writing() as connection:
            insert(connection, "feedback", row | source)
