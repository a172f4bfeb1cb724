from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounder.lexicon import importing
from grounder.lexicon.browsing import details, senses
from grounder.lexicon.editing import interpret, merge, rename, split
from grounder.lexicon.entry import Entry, guessed_look
from grounder.lexicon.exportfile import read_export
from grounder.lexicon.exporting import export
from grounder.lexicon.snapshot import PNG, StoredSnapshot
from grounder.lexicon.store import Lexicon
from world.errors import WaywordError
from world.geometry import Pose
from world.scene import Thing


@pytest.fixture
def taught(lexicon):
    entries = [
        Entry("dax", "kind", "dax"),
        Entry("wug", "kind", "dax"),
        Entry("tour", "route", "go to the Dax, daxter"),
    ]
    lexicon.learn(entries, snapshots={"dax": [StoredSnapshot(b"1", "photo"), StoredSnapshot(b"2", "photo")]})
    lexicon.confirm("dax", "dax")
    return lexicon


def meanings(lexicon):
    return {entry.word: entry.meaning for entry in lexicon.entries()}


def pictured(lexicon):
    return [snapshot.kind for snapshot in lexicon.snapshots()]


@pytest.mark.parametrize(
    ("meaning", "expected"),
    [
        ("a Box", ("kind", "cube")),
        ("crimson", ("colour", "red")),
        ("wug", ("kind", "dax")),
        ("widget", ("kind", "widget")),
        ("W1", ("name", "W1")),
    ],
)
def test_a_meaning_tells_its_category(taught, meaning, expected):
    assert interpret(taught, meaning, things=[Thing("W1", "widget", 0, 0)]) == expected


def test_everything_follows_a_renamed_word(taught):
    rename(taught, "dax", "Watering Can")
    kind = "watering can"
    assert meanings(taught) == {kind: kind, "wug": kind, "tour": "go to the watering can, daxter"}
    assert pictured(taught) == [kind] * 2 and details(taught, kind).senses[0].confirmations == 1


def test_renaming_to_a_built_in_word_reaches_its_kind(taught):
    rename(taught, "dax", "postbox")
    assert meanings(taught)["wug"] == "mailbox" and pictured(taught) == ["mailbox"] * 2


def test_undoing_a_rename_brings_later_snapshots_back_too(taught):
    change = rename(taught, "dax", "blick")
    taught.add_snapshots("blick", [StoredSnapshot(b"3", "photo")])
    taught.undo(change)
    assert pictured(taught) == ["dax"] * 3


def test_the_snapshots_of_a_guess_follow_its_word_and_go_with_it(lexicon):
    look = guessed_look("dax", 1)
    lexicon.learn([Entry("dax", "kind", look, confirmed=False)], snapshots={look: [StoredSnapshot(b"1", "photo")]})
    rename(lexicon, "dax", "wug")
    assert pictured(lexicon) == [guessed_look("wug", 1)] == [meanings(lexicon)["wug"]]
    lexicon.forget("wug")
    assert pictured(lexicon) == []


def test_merging_pools_snapshots_and_synonyms(taught):
    merge(taught, "dax", "pylon")
    assert meanings(taught)["dax"] == meanings(taught)["wug"] == "cone" and pictured(taught) == ["cone"] * 2


def test_a_wrong_snapshot_is_dropped_or_starts_a_kind(taught):
    first, second = (snapshot.id for snapshot in taught.snapshots())
    split(taught, [second], "blick")
    assert pictured(taught) == ["dax", "blick"] and meanings(taught)["blick"] == "blick"
    split(taught, [first])
    assert pictured(taught) == ["blick"]


@pytest.mark.parametrize(
    ("edit", "arguments", "complaint"),
    [
        (rename, ("dax", "wug"), "learned already"),
        (rename, ("daks", "x"), "not been learned"),
        (merge, ("dax", "red"), "is a colour"),
        (merge, ("dax", "wug"), "already means"),
        (merge, ("dax", "dax"), "itself"),
        (merge, ("dax", "cubee"), 'Did you mean "cube"'),
        (split, ([1, 99],), "no snapshot 99"),
        (split, ([1], "tour"), "not a kind"),
    ],
)
def test_a_refused_edit_changes_nothing(taught, edit, arguments, complaint):
    before = export(taught), taught.history()
    with pytest.raises(WaywordError, match=complaint):
        edit(taught, *arguments)
    assert (export(taught), taught.history()) == before


def test_listings_leave_out_built_in_words_that_nobody_used(taught):
    taught.confirm("ball", "sphere")
    taught.confirm("widget", "widget")
    taught.deny("box", "cone")
    taught.add_snapshots("cone", [StoredSnapshot(b"3", "photo")])
    assert [sense.word for sense in senses(taught)] == ["ball", "cone", "dax", "tour", "widget", "wug"]
    assert [sense.word for sense in senses(taught, "DAX", category="kind")] == ["dax", "wug"]
    assert {"box", "crimson", "dax"} <= {sense.word for sense in senses(taught, built_in=True)}


WORDS = st.sampled_from(["dax", "wug", "'; drop\x1b", "cone", "box"])
NUMBERS = st.integers(1, 6)
EDITS = st.one_of(
    st.tuples(st.sampled_from(["alias", "guess", "rename", "merge", "confirm"]), WORDS, WORDS),
    st.tuples(st.sampled_from(["teach", "teach", "place", "forget", "split", "undo"]), WORDS, NUMBERS),
)


def perform(lexicon, edit, word, other):
    match edit:
        case "teach":
            lexicon.learn([Entry(word, "kind", word)], snapshots={word: [StoredSnapshot(PNG + bytes(other), "photo")]})
        case "alias" | "guess":
            lexicon.learn([Entry(word, "kind", other, confirmed=edit == "alias")])
        case "place":
            lexicon.learn([Entry(word, "place", site="lab", pose=Pose(other / 3))])
        case "confirm":
            lexicon.confirm(word, other)
        case "rename":
            rename(lexicon, word, other)
        case "merge":
            merge(lexicon, word, other)
        case "forget":
            lexicon.forget(word)
        case "split":
            split(lexicon, [other], word)
        case "undo":
            lexicon.undo(other)


@settings(max_examples=150)
@given(edits=st.lists(EDITS, min_size=3, max_size=14))
def test_any_edit_is_undone_exactly_and_any_state_survives_a_round_trip(tmp_path_factory, edits):
    lexicon = Lexicon()
    for edit in edits:
        before = export(lexicon)
        try:
            perform(lexicon, *edit)
        except WaywordError as refusal:
            assert export(lexicon) == before and "Can't use" not in str(refusal)
            continue
        if edit[0] != "confirm":
            after = export(lexicon)
            for state in before, after:
                lexicon.undo(lexicon.history(limit=1)[0].id)
                assert export(lexicon) == state
        rivals = Counter((entry.word, entry.site) for entry in lexicon.entries())
        assert all(rivals[entry.word, entry.site] == 1 for entry in lexicon.entries() if entry.confirmed)
    file, copy = tmp_path_factory.getbasetemp() / "round-trip.jsonl", Lexicon()
    file.write_text(export(lexicon), "utf-8")
    importing.apply(copy, read_export(file))
    assert export(copy) == export(lexicon) and set(copy.entries()) == set(lexicon.entries())
