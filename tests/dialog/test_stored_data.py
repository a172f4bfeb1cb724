"""What becomes of the user's files, as seen from the chat and the command line."""

import os
import shutil

import pytest

from dialog.cli.options import default_lexicon
from dialog.session import Settings, open_session
from grounder.lexicon.entry import Entry
from grounder.lexicon.snapshot import Descriptor, StoredSnapshot
from grounder.lexicon.store import Lexicon
from tests.dialog.commands import records, run, words
from tests.worlds import FLAT, Talker, talking, until


def test_no_lesson_is_acknowledged_while_the_lexicon_is_away(tmp_path):
    with talking(lexicon_path=default_lexicon()) as say:
        say("call the sofa Bob")
        default_lexicon().rename(tmp_path / "moved.db")
        refusal = say("call the table Tim")
        assert refusal.decision == "refuse" and "deleted or moved" in refusal.reply
        assert say("go to Bob").visited == ("sofa",)
        assert words("--lexicon", shutil.copy(tmp_path / "moved.db", tmp_path / "copy.db")) == ["bob"]
        (tmp_path / "moved.db").rename(default_lexicon())
        say("call the door Dora")
    assert words() == ["bob", "dora"]


@pytest.mark.parametrize("restore", [shutil.move, shutil.copy])
def test_a_chat_takes_up_a_lexicon_that_replaces_its_own(tmp_path, restore):
    run("lexicon", "add", "dax", "door", "--lexicon", tmp_path / "backup.db")
    with talking(lexicon_path=default_lexicon()) as say:
        say("call the sofa Bob")
        restore(tmp_path / "backup.db", default_lexicon())
        assert say("undo").decision == "refuse"  # change 1 is now the backup's
        assert say("go to the dax").visited == ("door",)
        say("call the table Tim")
    assert words() == ["dax", "tim"]


def test_a_chat_is_logged_afresh_after_its_log_is_deleted(home):
    with open_session(Settings(FLAT)) as session:
        (say := Talker(session))("hello")
        until(lambda: records("log", "list"))
        shutil.rmtree(home)
        say("turn left")
    assert [record["opening"] for record in records("log", "list")] == ["turn left"]


def open_to_others(folder):
    return sorted(path.name for path in [folder, *folder.rglob("*")] if path.stat().st_mode & 0o077)


@pytest.fixture
def usual_umask():
    before = os.umask(0o002)
    yield
    os.umask(before)


def test_new_files_are_private_and_old_ones_become_so(home, usual_umask):
    with open_session(Settings(FLAT, default_lexicon())) as session:
        Talker(session)("call the sofa Bob, then take a photo")
        until(lambda: records("log", "list"))
        assert {"lexicon.db-wal", "log.db-shm", "photos"} < {path.name for path in home.iterdir()}
        assert open_to_others(home) == []
        for path in [home, *home.rglob("*")]:
            path.chmod(0o755 if path.is_dir() else 0o644)
        assert words() == ["bob"] and open_to_others(home) == []


def test_what_is_shared_on_purpose_stays_shared(tmp_path, home, usual_umask):
    (lab := tmp_path / "lab").mkdir()
    lab.chmod(0o2770)
    run("lexicon", "add", "dax", "door", "--lexicon", lab / "words.db")
    assert (lab / "words.db").stat().st_mode & 0o777 == 0o660
    (lab / "words.db").chmod(0o644)
    home.mkdir()
    (home / "notes.txt").touch()
    default_lexicon().symlink_to(lab / "words.db")
    assert words() == words("--lexicon", lab / "words.db") == ["dax"]
    assert open_to_others(home) == ["home", "lexicon.db", "notes.txt"]


def test_a_new_export_is_private_and_a_replaced_one_keeps_its_mode(tmp_path, usual_umask):
    run("lexicon", "add", "dax", "door")
    run("lexicon", "export", file := tmp_path / "words.jsonl")
    assert file.stat().st_mode & 0o777 == 0o600
    file.chmod(0o640)
    run("lexicon", "export", file, "--force")
    assert file.stat().st_mode & 0o777 == 0o640


def placed():
    return [(record["word"], record["site"]) for record in records("lexicon", "list")]


@pytest.fixture
def labs():
    for word, site in ("lab", "playground"), ("lab", "twins"), ("den", "twins"), ("den", "workshop"):
        run("lexicon", "add", word, "--at", "1,1", "--site", site)
    return placed()


def test_the_chat_forgets_a_word_only_where_it_is(labs):
    forgot, again = records("chat", stdin="forget lab\nforget lab\n")
    assert "forgotten" in forgot["reply"] and "only on another map" in again["reply"]
    assert set(labs) - set(placed()) == {("lab", "playground")}


def test_an_edit_keeps_to_its_world_or_says_where_it_reached(labs):
    run("lexicon", "add", "tour", "go to the lab", "--as", "route")
    run("lexicon", "rename", "lab", "den", "--world", "playground")
    assert "different sites" in run("lexicon", "merge", "den", "lab", "--site", "workshop", code=1)
    run("lexicon", "merge", "lab", "den")
    assert placed() == [("den", "playground"), ("den", "twins"), ("den", "workshop"), ("lab", "twins"), ("tour", "")]
    assert "go to the lab" in run("lexicon", "show", "tour")
    assert "3 sites: playground, twins, workshop" in run("lexicon", "forget", "den")


def on_disk(folder, text):
    return [path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


@pytest.mark.parametrize("file", ["home/lexicon.db", "lab.db"])
def test_a_deleted_conversations_sentences_leave_the_lexicon_and_its_lessons_stay(tmp_path, file):
    lexicon = ("--lexicon", tmp_path / file)
    run("chat", *lexicon, stdin="please call the box Bob\nplease call the table Tim\nplease forget Tim\n")
    run("say", *lexicon, "call the red ball Rudi")
    with Lexicon(tmp_path / file):  # as a running chat would, this keeps the side files there
        run("log", "delete", 1, "--yes")
        assert on_disk(tmp_path, "please") == []
    assert [record["utterance"] for record in records("lexicon", "list", *lexicon)] == ["", "call the red ball Rudi"]
    for change in 3, 1:
        run("lexicon", "undo", change, *lexicon)
    assert words(*lexicon) == ["rudi", "tim"]


def test_deleting_the_whole_log_reaches_unlogged_sentences_and_names_a_lexicon_that_it_could_not(tmp_path):
    run("say", "--no-log", "please call the box Bob")
    run("say", "--lexicon", tmp_path / "lab.db", "please call the table Tim")
    (tmp_path / "lab.db").write_text("damaged")
    assert f"may still be in {tmp_path / 'lab.db'}" in run("log", "delete", "--all", "--yes", code=1)
    assert on_disk(tmp_path, "please") == []


def test_purging_erases_what_was_forgotten_and_nothing_else(home):
    with talking(lexicon_path=default_lexicon()) as say:
        for word in "dax", "secret":
            picture = StoredSnapshot(f"{word} pixels".encode(), "photo", Descriptor("model", f"{word} vector".encode()))
            say.lexicon.learn([Entry(word, "kind", word)], utterance=f"a {word}", snapshots={word: [picture]})
        say("forget secret")
        before = run("lexicon", "export")
        assert "--yes" in run("lexicon", "purge", code=1) and on_disk(home, "secret pixels")
        assert "1 forgotten picture" in run("lexicon", "purge", "--yes")
        assert on_disk(home, "secret") == [] and run("lexicon", "export") == before
        assert say("undo").decision == "refuse"
