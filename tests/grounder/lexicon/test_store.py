from concurrent.futures import ThreadPoolExecutor

import pytest

from grounder.lexicon.browsing import details
from grounder.lexicon.entry import Entry
from grounder.lexicon.snapshot import MOST_SNAPSHOTS, Descriptor, StoredSnapshot
from grounder.lexicon.store import Lexicon
from world.errors import BadInput, WaywordError
from world.geometry import Pose
from world.scene import Thing

DAX = Entry("dax", "kind", "dax")
CRATE = Entry("crate", "kind", "cube")


def photos(*numbers):
    return [StoredSnapshot(b"%d" % number, "photo") for number in numbers]


def guess(meaning, weight):
    return Entry("dax", "kind", meaning, confirmed=False, weight=weight)


def test_a_lesson_outlasts_a_restart_with_its_origin(lexicon, path):
    desk = Entry("my desk", "place", site="lab", pose=Pose(1, 2, 3))
    lexicon.learn([desk._replace(word=" My_Desk")], utterance="this is my desk", teacher="p1")
    with Lexicon(path) as later:
        assert later.entries() == (desk,)
        [sense] = details(later, "my desk").senses
    assert (sense.teacher, sense.utterance) == ("p1", "this is my desk") and sense.at


def test_entries_stay_the_same_object_until_one_changes_anywhere(lexicon, path):
    lexicon.learn([DAX])
    before = lexicon.entries()
    with Lexicon(path) as other:
        for writer in lexicon, other:
            writer.confirm("ball", "sphere")
            writer.add_snapshots("dax", photos(1))
            writer.remember("lab", [Thing("a", None, 0, 0)])
            assert lexicon.entries() is before
        other.learn([CRATE])
    assert lexicon.entries() == (DAX, CRATE)


def test_a_confirmed_meaning_replaces_others_at_its_own_site_only(lexicon):
    here, there, moved = (Entry("desk", "place", site=s, pose=Pose(x)) for s, x in [("a", 1), ("b", 2), ("a", 3)])
    for entry in here, there, moved:
        lexicon.learn([entry])
    assert set(lexicon.entries()) == {there, moved}
    lexicon.forget("desk", sites=("a",))
    assert lexicon.entries() == (there,)


def test_guesses_are_rivals_until_one_is_confirmed(lexicon):
    lexicon.learn([guess("cube", 0.4), guess("cone", 0.4), guess("drill", 0.2)])
    lexicon.learn([guess("cone", 0.9), guess("drill", 0)])
    assert lexicon.entries() == (guess("cube", 0.4), guess("cone", 0.9))
    lexicon.learn([Entry("dax", "kind", "cube")])
    lexicon.learn([guess("cone", 1)])
    assert lexicon.entries() == (Entry("dax", "kind", "cube"),)


@pytest.mark.parametrize(
    "bad",
    [
        Entry(" ", "kind", "cube"),
        Entry("a" * 201, "kind", "cube"),
        Entry("a", "kind"),
        Entry("a", "verb", "b"),
        Entry("a", "place"),
        Entry("a", "place", pose=Pose(float("nan"))),
    ],
)
def test_one_bad_entry_stops_the_whole_lesson(lexicon, bad):
    with pytest.raises(BadInput):
        lexicon.learn([CRATE, bad])
    assert (lexicon.entries(), lexicon.history()) == ((), [])


def test_a_bad_snapshot_takes_back_the_words_before_it(lexicon):
    with pytest.raises(BadInput):
        lexicon.learn([DAX], snapshots={"dax": [StoredSnapshot(b"", "photo")]})
    assert (lexicon.entries(), lexicon.history()) == ((), [])


def test_built_in_words_gather_confirmations_and_denials(lexicon):
    lexicon.confirm("Ball", "ball", utterance="the far one \udcff", teacher="p1")
    lexicon.deny("ball", "sphere", utterance="no")
    found = details(lexicon, "ball")
    assert [(s.status, s.confirmations, s.denials) for s in found.senses] == [("built-in", 1, 1)]
    assert [row["utterance"] for row in found.feedback] == ["the far one ?", "no"]


def test_snapshots_are_bounded_by_kind_and_source_and_never_repeated(lexicon):
    assert lexicon.add_snapshots("cone", photos(0, 0, *range(MOST_SNAPSHOTS + 5))) == MOST_SNAPSHOTS
    assert lexicon.add_snapshots("cone", photos(-1)) == 0
    assert lexicon.add_snapshots("cone", [StoredSnapshot(b"1", "simulator")]) == 1
    assert len(lexicon.history()) == 2


def test_snapshots_stay_the_same_object_until_one_changes(lexicon):
    lexicon.add_snapshots("cone", photos(1))
    [snapshot] = before = lexicon.snapshots()
    lexicon.learn([CRATE])
    assert lexicon.snapshots() is before
    lexicon.add_snapshots("cone", [StoredSnapshot(b"2", "photo", Descriptor("shape", b"1234"))])
    assert [one.descriptor for one in lexicon.snapshots()] == [snapshot.descriptor, ("shape", b"1234")]


def test_snapshots_can_join_a_lesson(lexicon):
    lesson = lexicon.learn([Entry("hütchen", "kind", "cone")])
    assert lexicon.add_snapshots("cone", photos(1), change=lesson) == 1
    lexicon.undo()
    assert lexicon.add_snapshots("cone", photos(2), change=lesson) == 0
    assert lexicon.entries() == lexicon.snapshots() == ()


def test_a_kind_outlives_its_word_only_if_another_word_means_it(lexicon):
    lexicon.learn([DAX, Entry("wug", "kind", "dax")], snapshots={"dax": photos(1)})
    lexicon.remember("lab", [Thing("a", "dax", 0, 0)])
    lexicon.forget("dax")
    assert lexicon.entries() == (Entry("wug", "kind", "wug"),)
    assert lexicon.snapshots()[0].kind == lexicon.remembered("lab")[0].kind == "wug"
    lexicon.forget("wug")
    assert lexicon.snapshots() == () and lexicon.remembered("lab")[0].kind is None


def test_forgetting_what_was_never_learned_is_no_change(lexicon):
    lexicon.learn([CRATE])
    for word, meaning in ("cone", None), ("crate", "cone"):
        with pytest.raises(WaywordError, match="Nothing"):
            lexicon.forget(word, meaning=meaning)
    assert len(lexicon.history()) == 1


def test_undo_walks_back_after_a_restart_and_can_itself_be_undone(lexicon, path):
    lexicon.learn([CRATE])
    lexicon.learn([CRATE._replace(meaning="cone")])
    with Lexicon(path) as later:
        assert later.undo().id == 2 and later.entries() == (CRATE,)
        assert later.undo().id == 1 and later.entries() == ()
        with pytest.raises(WaywordError, match="nothing to undo"):
            later.undo()
        later.undo(later.history()[0].id)
        assert later.entries() == (CRATE,)
        assert later.undo().id == 1


def test_an_old_change_is_undone_unless_a_later_one_built_on_it(lexicon):
    first = lexicon.learn([DAX])
    lexicon.learn([CRATE])
    forgetting = lexicon.forget("crate")
    latest = lexicon.learn([CRATE._replace(meaning="cone")])
    lexicon.undo(first)
    with pytest.raises(WaywordError, match=f"Undo change {latest} first"):
        lexicon.undo(forgetting)
    assert lexicon.entries() == (CRATE._replace(meaning="cone"),)


def test_undoing_a_lesson_takes_what_the_word_has_gathered_since(lexicon):
    lesson = lexicon.learn([DAX])
    lexicon.add_snapshots("dax", photos(1))
    lexicon.confirm("dax", "dax")
    lexicon.remember("lab", [Thing("a", "dax", 0, 0)])
    lexicon.undo(lesson)
    assert lexicon.snapshots() == () and lexicon.remembered("lab")[0].kind is None
    with pytest.raises(WaywordError, match="not in the lexicon"):
        details(lexicon, "dax")


def test_remembered_objects_keep_to_their_site(lexicon):
    thing = Thing("a", "cone", 1, 2, "red", 0.3, 0.1, ("bob",), (("lid", "open"),), "group 1")
    lexicon.remember("lab", [Thing("gone", None, 0, 0)])
    lexicon.remember("lab", [thing])
    assert (lexicon.remembered("lab"), lexicon.remembered("home"), lexicon.history()) == ((thing,), (), [])


def test_a_frozen_lexicon_neither_teaches_its_file_nor_learns_from_it(lexicon, path):
    lexicon.learn([CRATE])
    with Lexicon(path, frozen=True) as frozen:
        frozen.learn([DAX])
        assert lexicon.entries() == (CRATE,)
        lexicon.forget("crate")
        assert frozen.entries() == (CRATE, DAX)


def test_threads_share_one_lexicon(lexicon):
    def teach(number):
        entry = Entry(f"word {number}", "kind", "cube")
        lexicon.learn([entry])
        lexicon.confirm(entry.word, "cube")
        return entry in lexicon.entries()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(teach, range(60)))
    assert len(lexicon.entries()) == 60


def test_a_lesson_reads_no_other_word_again_and_a_failed_one_leaves_no_trace(lexicon):
    lexicon.learn(Entry(word, "kind", "cube") for word in ("a", "b", "c"))
    first, second, third = lexicon.entries()
    lexicon.forget("b")
    assert lexicon.entries() == (first, third) and lexicon.entries()[0] is first
    lexicon.undo()
    with pytest.raises(BadInput), lexicon.changing("half done") as journal:
        journal.delete("words", *journal.rows("words", word="a"))
        raise BadInput("no")
    assert lexicon.entries() == (first, second, third)
