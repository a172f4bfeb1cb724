import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from dialog.cli import main
from dialog.cli.lexicon import lexicon
from dialog.cli.options import default_lexicon
from grounder.lexicon.entry import Entry
from grounder.lexicon.snapshot import PNG, StoredSnapshot
from grounder.lexicon.store import Lexicon

MANUAL = Path(__file__).parents[3] / "docs" / "lexicon.md"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line, code=0):
    result = CliRunner().invoke(main, ["lexicon", *shlex.split(line)], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def listed(options=""):
    return [json.loads(line) for line in run(f"list --json {options}").splitlines()]


def meanings(options=""):
    return {record["word"]: record["meaning"] for record in listed(options)}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Crate 'a box'", {"word": "crate", "category": "kind", "meaning": "cube", "site": ""}),
        ("rojo crimson --world twins", {"category": "colour", "meaning": "red", "site": ""}),
        ("gizmo widget --as kind", {"category": "kind", "meaning": "widget"}),
        ("desk --at -4,2 --world twins", {"category": "place", "site": "twins", "pose": {"x": -4, "y": 2, "yaw": 0}}),
        ("bob cube-1 --world twins", {"category": "name", "meaning": "cube-1", "site": "twins"}),
        ("tour 'go to A, then B' --as route", {"category": "route", "meaning": "go to A, then B"}),
    ],
)
def test_adding_a_word(line, expected):
    run(f"add {line}")
    [record] = listed()
    assert record | expected == record and record["teacher"] == "command line"


@pytest.mark.parametrize(
    ("line", "code", "complaint"),
    [
        ("add crate cubee", 2, 'Did you mean "cube"'),
        ("add crate", 2, "either a meaning"),
        ("add desk --at 1,2", 2, "belongs to a world"),
        ("add desk --at 1 --site lab", 2, "X,Y"),
        ("add desk --at 1,5,2,5 --site lab", 2, "X,Y"),
        ("add desk --at nan,2 --site lab", 2, "finite"),
        ("add bob cube-9 --as name --world twins", 2, "No object"),
        ("add bob cube --world missing.yaml", 2, "no such world"),
        ("show cubee", 1, 'Did you mean "cube"'),
        ("forget cube", 1, "Nothing has been learned"),
        ("undo", 1, "nothing to undo"),
        ("undo 99999999999999999999999", 2, "no change"),
        ("import missing.jsonl", 2, "missing.jsonl"),
        ("export --lexicon typo.db", 2, "no lexicon"),
        ("list --lexicon .", 2, "folder"),
    ],
)
def test_a_mistake_gets_one_line(line, code, complaint):
    [message] = run(line, code).splitlines()
    assert complaint in message and listed() == []


def test_the_file_can_be_named_before_or_after_the_command():
    run("--lexicon lab/words.db add crate cube")
    assert (meanings("--lexicon lab/words.db"), meanings()) == ({"crate": "cube"}, {})


def test_a_kind_is_shown_saved_split_and_re_pointed():
    with Lexicon(default_lexicon()) as store:
        pictures = [StoredSnapshot(PNG + bytes(number), "camera") for number in range(3)]
        store.learn([Entry("dax", "kind", "dax")], utterance="find the dax", teacher="p1", snapshots={"dax": pictures})
        store.confirm("dax", "dax", utterance="yes please")
    shown = run("show dax")
    assert 'by p1, from "find the dax"' in shown and "confirmed 1, denied 0" in shown and "yes please" in shown
    run("snapshots dax pictures")
    assert Path("pictures/snapshot-2.png").read_bytes() == pictures[1].image
    run("split 2 --to cone")
    assert [row["id"] for row in json.loads(run("show dax --json"))["snapshots"]] == [1, 3]
    assert "2 snapshots went with it" in run("add dax drill")
    run("undo")
    assert {record["word"]: record["snapshots"] for record in listed()} == {"cone": 1, "dax": 2}


def test_an_import_shows_conflicts_and_waits_for_a_choice():
    run("add crate cube")
    run("add rojo red")
    run("export words.jsonl")
    run("forget rojo")
    run("add crate cone")
    assert re.search('crate +the kind "cone" +the kind "cube"', run("import words.jsonl", 1))
    assert json.loads(run("import words.jsonl --dry-run --on-conflict replace --json"))["words"] == 1
    assert meanings() == {"crate": "cone"}
    run("import words.jsonl --on-conflict replace")
    assert run("export") == Path("words.jsonl").read_text("utf-8")


def test_an_export_replaces_a_file_only_if_told_to_and_never_a_database():
    run("add crate cube --lexicon words.db")
    Path("notes").write_text("mine")
    assert "--force" in run("export notes --lexicon words.db", 2) and Path("notes").read_text() == "mine"
    assert "database" in run("export words.db --force --lexicon words.db", 2)
    run("export notes --force --lexicon words.db")
    assert "crate" in Path("notes").read_text()


@pytest.mark.parametrize("word", ["[red]", "'; drop table words; --", "=1+1", "\x1b]0;x\x07", "\x9b2j", "%", "箱"])
def test_any_word_stays_text(word):
    quoted = shlex.quote(word)
    output = "".join(map(run, [f"add {quoted} cube", "list", f"show {quoted}", "history", "export", "list --json"]))
    assert output.replace("\n", "").isprintable() and meanings() == {word: "cube"}
    assert len(run(f"search --json {quoted}").splitlines()) == 1


def test_the_manuals_session_runs_as_printed():
    session = re.search(r"```console\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    steps = [step.split("\n", 1) for step in session.split("$ wayword lexicon ")[1:]]
    assert steps and [[command, run(command)] for command, _ in steps] == steps


def test_the_manual_names_every_command_and_table():
    with Lexicon() as store, store.database.reading() as connection:
        tables = [name for (name,) in connection.execute("select name from sqlite_master where type = 'table'")]
    names = [*lexicon.commands, *(table for table in tables if "sqlite" not in table)]
    assert [name for name in names if f"| `{name}" not in MANUAL.read_text("utf-8")] == []


def test_standing_rules_are_listed():
    CliRunner().invoke(main, ["say", "--world", "office", "never go into the workshop"])
    for narrowed in [], ["--category", "rule"]:
        row = json.loads(CliRunner().invoke(main, ["lexicon", "list", "--json", *narrowed]).stdout)
        assert (row["category"], row["meaning"], row["site"]) == ("rule", "keep out of the workshop", "office")
