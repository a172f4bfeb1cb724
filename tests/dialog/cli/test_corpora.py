import csv
import json

import pytest

from tests.dialog.cli.test_chat import WORLD, lines, records, run

TABLE = [
    ["ID", "Text", "Target ", "World", "Said by", ""],
    ["1", "the far cone, café\nside", "b", "w.json", "Zoë"],
    [""] * 6,
]


@pytest.fixture(autouse=True)
def world_file(tmp_path):
    (tmp_path / "w.json").write_text(json.dumps(WORLD))


@pytest.mark.parametrize(
    ("encoding", "delimiter", "first"),
    [
        *(("utf-8-sig", ",", ""), ("cp1252", ";", ""), ("utf-16", "\t", ""), ("utf-8", ";", "sep=;\r\n")),
        ("utf-8", ";", "Pilot, day 2, text only\r\nWorld;lab\r\n\r\n"),
    ],
)
def test_a_spreadsheet_is_read_however_it_was_saved(tmp_path, encoding, delimiter, first):
    with (tmp_path / "c.CSV").open("w", encoding=encoding, newline="") as file:
        file.write(first)
        csv.writer(file, delimiter=delimiter).writerows(TABLE)
    assert run("eval", tmp_path / "c.CSV", "-o", tmp_path / "rows.jsonl").exit_code == 0
    row = json.loads((tmp_path / "rows.jsonl").read_text())
    assert (row["id"], row["text"], row["chosen"], row["meta"]) == ("1", TABLE[1][1], "b", {"said_by": "Zoë"})


def test_eval_writes_a_row_for_each_item_in_which_text_stays_text(tmp_path):
    (corpus := tmp_path / "c.csv").write_text('text,target,expect\n=1+1,a,\nturn left,,"[{""action"": ""turn""}]"\n')
    run("eval", corpus, "--world", tmp_path / "w.json", "-o", tmp_path / "rows.csv")
    rows = csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines())
    assert [(row["text"], row["right"]) for row in rows] == [("'=1+1", "false"), ("turn left", "true")]
    assert "the corpus itself" in run("eval", corpus, "-o", corpus, "--force").stderr


@pytest.mark.parametrize("row", ["go, now,a,w.json", '"go,a,w.json', "go,a,nowhere.json", "go,a,{oops", "go,,w.json"])
def test_a_bad_row_is_named(tmp_path, row):
    (tmp_path / "c.csv").write_text(f"text,target,world\n{row}\n")
    result = run("eval", tmp_path / "c.csv")
    assert result.exit_code == 2 and "c.csv, line 2" in result.stderr


def test_ground_echoes_ids_and_finds_named_worlds(tmp_path):
    items = {"id": 7, "text": "the far cone", "world": str(tmp_path / "w.json")}, {"id": "x"}, {"text": "stop"}
    found, bad, bare = records(run("ground", stdin=lines(*items)))
    assert (found["id"], found["referents"][0]["id"], bad["id"]) == (7, "b", "x")
    assert "error" in bad and "id" not in bare


def test_ground_knows_the_rooms_rules_and_told_objects_that_a_chat_would(tmp_path):
    options = "--world", "office", "--lexicon", tmp_path / "words.db"
    run("chat", "--json", *options, stdin="never go into the workshop\nthere is a mop here\n")
    said = ({"text": text} for text in ("go to the ladder", "go to the mop", "where is the kitchen door"))
    found = records(run("ground", *options, stdin=lines(*said)))
    assert [one["decision"] for one in found] == ["refuse", "act", "reply"] and found[2]["referents"]


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("c.csv", "text,target,world\nthe box,boxx,playground", 'room "boxx". Did you mean "box"?'),
        ("c.csv", "text,target\nthe box,box", "add --world"),
        ("c.csv", "sentence,answer\nthe box,box", "a line of headings"),
        ("c.csv", "text,targets\nthe box,box", 'meant to be "target"?'),
        ("c.csv", "text,expect\nturn left,turn", '"unsupported", or a list'),
        ("c.xlsx", "PK", "as CSV"),
    ],
)
def test_a_slip_in_a_corpus_is_named_and_not_scored(tmp_path, name, text, complaint):
    (tmp_path / name).write_text(text)
    result = run("eval", tmp_path / name)
    assert result.exit_code == 2 and complaint in result.stderr


def test_labels_may_be_in_any_case_and_notes_come_back_as_columns(tmp_path):
    table = "text,target,expect,=Rater\nthe red ball,Red-Ball,,Zoë\npick up the box,,Unsupported,\n"
    (corpus := tmp_path / "c.csv").write_text(table, "utf-8")
    run("eval", corpus, "--world", "playground", "-o", tmp_path / "rows.csv")
    rows = csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines())
    assert [(row["right"], row["meta.=rater"]) for row in rows] == [("true", "Zoë"), ("true", "")]
