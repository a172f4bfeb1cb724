import csv
import io
import json
from contextlib import closing

import pytest
from click.testing import CliRunner

from dialog.cli import main
from dialog.frontend.typing_history import TypingHistory
from dialog.log.reader import LogReader
from dialog.log.writer import TurnLog
from dialog.paths import history_file
from dialog.state.steps import Photo
from dialog.state.turn import Stance, Turn
from grounder.lexicon.entry import Entry
from tests.worlds import FLAT, decided, until
from world.geometry import Pose
from world.worldfile import demo_world, parse_world


def run(*args, code=0):
    result = CliRunner().invoke(main, ["log", *map(str, args)], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.stdout


def records(*args):
    return [json.loads(line) for line in run(*args).splitlines()]


def converse(*texts, **options):
    with closing(TurnLog(**options)) as log:
        for text in texts:
            log.decided(Turn(Stance.REPLY, text, text))
    return log


def test_a_turn_is_kept_whole_with_an_outcome_that_arrives_later():
    details = {"actions": [{"action": "photo"}], "timings": {"decide": 1.5}}
    with closing(TurnLog(participant="p1")) as log:
        turn = Turn(Stance.ACT, "Going.", "go", (Photo(),), ((FLAT.scene.things[0], 0.5),), pose=Pose(1, 2, 3))
        drive = log.decided(turn, decided("stop").readings, 1.5)
        log.decided(Turn(Stance.REPLY, "2 m.", "how far?"))
        until(lambda: records("export"))
        log.outcome(drive, "arrived", pose=Pose(4), visited=["o1"])
    first, second = records("show", "--json")
    assert first | details == first and first["candidates"] == [{"id": "sofa", "p": 0.5}]
    assert first["readings"][0] == "2.0 (CLAUSE (COMMAND (STOP stop)))"
    assert (first["participant"], first["pose"], first["end_pose"]["x"]) == ("p1", {"x": 1, "y": 2, "yaw": 3}, 4)
    assert (first["outcome"], first["visited"], second["outcome"]) == ("arrived", ["o1"], None)


def test_a_conversation_keeps_what_it_began_with():
    entries = (Entry("dax", "kind", "cone", confirmed=False, weight=0.5), Entry("desk", "place", "", "lab", Pose(1)))
    converse("hello", world=demo_world(), options={"questions": False}, entries=entries)
    with closing(LogReader()) as reader:
        start = reader.start(reader.conversations()[0])
    assert (parse_world(start.world), start.options, start.entries) == (demo_world(), {"questions": False}, entries)


def test_nothing_is_written_when_logging_is_off_or_nothing_is_said(home, monkeypatch):
    converse()
    converse("a", enabled=False)
    run("off")
    converse("b")
    run("on")
    monkeypatch.setenv("WAYWORD_NO_LOG", "1")
    converse("c")
    assert "WAYWORD_NO_LOG" in run("status") and list(home.iterdir()) == []


def test_a_damaged_log_is_reported_and_neither_raises_nor_is_overwritten(home):
    home.mkdir()
    (home / "log.db").write_text("notes " * 200)
    assert "damaged" in converse("hello").problem
    assert (home / "log.db").read_text() == "notes " * 200
    run("list", code=2)


def test_deleting_needs_consent_and_wipes_the_words_from_the_disk(home):
    converse("my secret", participant="p1", entries=[Entry("secret", "kind", "cube")])
    converse("hello", participant="p2")
    run("delete", code=2)
    run("delete", 1, code=1)
    run("delete", 1, 7, "--yes", code=2)
    assert len(records("list", "--json")) == 2
    run("delete", "--participant", "p1", "--yes")
    assert [record["opening"] for record in records("list", "--json")] == ["hello"]
    assert not any(b"secret" in file.read_bytes() for file in home.iterdir())


def test_a_chat_goes_on_being_logged_after_its_past_is_deleted():
    with closing(TurnLog()) as log:
        log.decided(Turn(Stance.REPLY, "", "before"))
        until(lambda: records("export"))
        run("delete", "--all", "--yes")
        log.decided(Turn(Stance.REPLY, "", "after"))
    assert [record["text"] for record in records("export")] == ["after"]


@pytest.mark.parametrize(
    ("text", "cell"),
    [("=1+1", "'=1+1"), (" -2", "' -2"), ("@a", "'@a"), ('é, "b"\n\x1b[2J', 'é, "b"\\n\\x1b[2J'), ("\udcff", "?")],
)
def test_text_stays_text_in_a_spreadsheet_and_a_terminal(tmp_path, text, cell):
    converse(text)
    run("export", "-o", tmp_path / "turns.CSV")
    [row] = csv.DictReader(io.StringIO((tmp_path / "turns.CSV").read_text("utf-8-sig")))
    assert row["text"] == row["reply"] == cell
    assert (run("show") + run("list")).replace("\n", "").isprintable()


def test_the_commonest_misunderstandings_come_first():
    with closing(TurnLog()) as log:
        log.decided(Turn(Stance.ASK, "Pardon?", "Flurb!"))
        for text in "go to the dax", "find the Dax":
            log.decided(Turn(Stance.ASK, "What?", text, not_understood=(text.split()[-1],)), decided(text).readings)
        log.decided(Turn(Stance.ASK, "Which?", "the ball"), decided("the ball").readings)
    assert records("misunderstood", "--json") == [
        {"phrase": "dax", "times": 2, "example": "find the Dax"},
        {"phrase": "flurb!", "times": 1, "example": "Flurb!"},
    ]


def test_deleting_a_conversation_takes_its_lines_out_of_the_typing_history():
    history = TypingHistory(history_file())
    for line in ("a secret", "go to the door"):
        history.add(line)
        converse(line)
    run("delete", 1, "--yes")
    assert TypingHistory(history_file()).lines == ["go to the door"]
    run("delete", "--all", "--yes")
    assert not history_file().exists()
