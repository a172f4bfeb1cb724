from pathlib import Path

import pytest

from grounder.lexicon import importing
from grounder.lexicon.browsing import senses
from grounder.lexicon.entry import Entry
from grounder.lexicon.exportfile import read_export
from grounder.lexicon.exporting import export
from grounder.lexicon.store import Lexicon
from world.errors import BadInput, WaywordError

CRATE = '{"word": "crate", "category": "kind", "meaning": "cube"}\n'


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "words.jsonl").write_bytes(text.encode())
        return read_export(tmp_path / "words.jsonl")

    return read


@pytest.fixture
def original(first_release):
    with Lexicon(first_release) as lexicon:
        yield lexicon


def test_a_round_trip_loses_nothing_and_a_second_import_adds_nothing(original, lexicon, read):
    incoming = read(export(original))
    importing.apply(lexicon, incoming)
    assert export(lexicon) == export(original)
    assert senses(lexicon) == senses(original)
    assert [s.image for s in lexicon.snapshots()] == [s.image for s in original.snapshots()]
    assert lexicon.remembered("lab") == original.remembered("lab") != ()
    assert importing.apply(lexicon, incoming) is None


def test_one_new_word_is_one_new_line(original):
    before = export(original).splitlines()
    original.learn([Entry("keg", "kind", "barrel")])
    assert [line for line in export(original).splitlines() if '"keg"' not in line] == before


@pytest.mark.parametrize(("choice", "meaning", "snapshots"), [("keep", "cone", 0), ("replace", "dax", 1)])
def test_a_conflict_stops_everything_until_it_is_settled(original, lexicon, read, choice, meaning, snapshots):
    lexicon.learn([Entry("dax", "kind", "cone")])
    before, incoming = lexicon.entries(), read(export(original))
    assert [conflict.word for conflict in importing.preview(lexicon, incoming).conflicts] == ["dax"]
    with pytest.raises(WaywordError, match="nothing was imported"):
        importing.apply(lexicon, incoming)
    assert lexicon.entries() == before
    importing.apply(lexicon, incoming, choice)
    assert Entry("dax", "kind", meaning) in lexicon.entries() and len(lexicon.snapshots()) == snapshots
    lexicon.undo()
    assert (lexicon.entries(), lexicon.snapshots()) == (before, ())


def test_a_file_written_by_hand_is_read(lexicon, read):
    text = '\ufeff\r\n{"Word": "ROJO", "Category": "Color", "meaning": "Red", "weight": "1"}\r\n\r\n' + CRATE * 2
    importing.apply(lexicon, read(text), teacher="me")
    assert lexicon.entries() == (Entry("rojo", "colour", "red"), Entry("crate", "kind", "cube"))
    assert {sense.teacher for sense in senses(lexicon)} == {"me"}


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (CRATE[:20], "not valid JSON"),
        ("[1]", "keys with values"),
        (CRATE.replace("meaning", "meening"), 'Did you mean "meaning"'),
        (CRATE.replace("cube", "cone"), "an earlier line"),
        ('{"word": "desk", "category": "place", "x": 1}', "needs a position"),
        ('{"record": "snapshot", "kind": "a", "source": "photo", "image": "é"}', "not a PNG or JPEG"),
        ('{"record": "snapshots"}', 'Did you mean "snapshot"'),
        ('{"record": "wayword lexicon", "format": 3}', "newer Wayword"),
        ('{"record": "feedback", "word": "a", "verdict": "denied", "meaning": "\\ud800"}', "meaning"),
    ],
)
def test_a_bad_line_is_named(read, line, complaint):
    with pytest.raises(BadInput, match=f"words.jsonl, line 2.*{complaint}"):
        read(CRATE + line)


def test_an_empty_file_is_no_export(read):
    with pytest.raises(BadInput, match="is empty"):
        read("\n")


def test_the_first_releases_file_and_its_export_come_through_whole(original, lexicon, read):
    """That release wrote the export, from the dump. Neither must ever be regenerated."""
    written = Path(__file__).with_name("lexicon-0.1.jsonl").read_text("utf-8")
    importing.apply(lexicon, read(written))
    assert export(original) == export(lexicon) == written
