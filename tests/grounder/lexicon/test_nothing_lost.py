import os
import sqlite3
from contextlib import closing

import pytest

from benchmarks import lexicon_crashes
from grounder.lexicon import database
from grounder.lexicon.database import Database
from grounder.lexicon.entry import Entry
from grounder.lexicon.schema import SCHEMA
from grounder.lexicon.snapshot import StoredSnapshot
from grounder.lexicon.store import Lexicon
from world.errors import BadInput, WaywordError
from world.geometry import Pose

CRATE = Entry("crate", "kind", "cube")


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_the_first_releases_file_opens_with_its_history(first_release):
    with Lexicon(first_release) as lexicon:
        assert Entry("my desk", "place", "", "lab", Pose(4, -2, 1.5)) in lexicon.entries()
        assert [(s.kind, s.descriptor.name) for s in lexicon.snapshots()] == [("dax", "example")]
        assert [thing.kind for thing in lexicon.remembered("lab")] == ["dax"]
        assert lexicon.undo().summary == 'forgot "rojo"'
        assert Entry("rojo", "colour", "red") in lexicon.entries()


def test_killed_processes_that_share_a_file_lose_no_acknowledged_lesson(tmp_path):
    assert lexicon_crashes.kill_repeatedly(tmp_path, kills=6, seed=1) > 0


def test_a_failed_migration_leaves_the_old_file_usable(first_release):
    def half_done(db):
        db.execute("delete from words")
        db.execute("no such statement")

    with pytest.raises(BadInput):
        Database(first_release, SCHEMA._replace(migrations=[*SCHEMA.migrations, half_done]))
    with Lexicon(first_release) as lexicon:
        assert CRATE in lexicon.entries()


def scramble_the_last_page(path):
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda path: path.write_text("my thesis " * 50), "damaged, or is not a lexicon"),
        (lambda path: path.write_text("x"), "damaged, or is not a lexicon"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (scramble_the_last_page, "damaged"),
        (lambda path: run_sql(path, "drop table _sqlite_migrations"), "some other database"),
        (lambda path: run_sql(path, "insert into _sqlite_migrations values (9, 'lexicon', 'next', '')"), "newer"),
    ],
)
@pytest.mark.parametrize("used_before", [False, True])
def test_a_file_that_cannot_be_trusted_is_never_written(first_release, spoil, complaint, used_before):
    if used_before:
        Lexicon(first_release).close()
    spoil(first_release)
    before = first_release.read_bytes()
    with pytest.raises(BadInput, match=complaint), Lexicon(first_release) as lexicon:
        lexicon.learn([Entry("keg", "kind", "barrel")])
    assert first_release.read_bytes() == before


def test_a_read_only_lexicon_is_read_and_refuses_lessons(path, monkeypatch):
    with Lexicon(path) as lexicon:
        lexicon.learn([CRATE])
    before = path.read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions would not bind a test run as root
    with Lexicon(path) as lexicon:
        assert lexicon.entries() == (CRATE,)
        with pytest.raises(BadInput, match="read-only"):
            lexicon.forget("crate")
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_full_disk_loses_only_the_lesson_that_it_refuses(lexicon):
    lexicon.learn([CRATE])
    with lexicon.database.reading() as connection:
        connection.execute("pragma max_page_count = 1")  # no more pages than it has now
    with pytest.raises(WaywordError, match="disk is full"):
        lexicon.learn([Entry("dax", "kind", "dax")], snapshots={"dax": [StoredSnapshot(bytes(100_000), "photo")]})
    assert lexicon.entries() == (CRATE,)
    lexicon.forget("crate")
    assert lexicon.entries() == ()


def test_a_locked_lexicon_is_still_read_and_says_why_it_cannot_learn(lexicon, path, monkeypatch):
    lexicon.learn([CRATE])
    monkeypatch.setattr(database, "PATIENCE", 0.05)
    with lexicon.database.writing(), Lexicon(path) as other:
        assert other.entries() == (CRATE,)
        with pytest.raises(WaywordError, match="locked"):
            other.forget("crate")
