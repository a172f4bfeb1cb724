import csv
import json

import pytest

from dialog.frontend.slash import SlashCommands
from dialog.frontend.typing_history import TypingHistory
from nlg.strategies import Strategy
from tests.dialog.cli.test_chat import WORLD, lines, records, run
from tests.worlds import talking, world

BALLS = world(*(f"{colour} {colour} ball 3 {y}" for y, colour in enumerate(["red", "blue", "green", "pink", "white"])))


@pytest.fixture
def script(tmp_path):
    (tmp_path / "cones.json").write_text(json.dumps(WORLD | {"name": "cones"}))
    rows = ["ID;World;Target;Condition;Questions;Max turns", "t1;cones.json;b;;;", "t2;cones.json;a;=B;Yes-No;2"]
    (tmp_path / "trials.csv").write_text("\n".join(rows))
    return tmp_path / "trials.csv"


def test_a_list_offers_every_candidate():
    with talking(BALLS, strategy=Strategy.LIST) as say:
        assert len(options := say("go to the ball").options) == 5
        assert say("5").visited == (options[4].things[0].id,)


def test_yes_or_no_offers_one_at_a_time():
    with talking(BALLS, strategy=Strategy.YES_NO) as say:
        [first], [second] = say("go to the ball").options, say("no").options
        assert first != second and say("yes").visited == (second.things[0].id,)


def test_a_participant_cannot_list_the_objects():
    with talking(BALLS) as say:
        assert "/objects" not in SlashCommands(say.conversation, TypingHistory(), print, [], participant=True).commands


def test_trials_are_run_scored_and_exported(script, tmp_path):
    said = "go to the nearest cone\ngo to the farthest cone\n\ngo to the cone\n=1+1\nnever read\n"
    result = run("study", "run", script, "--participant", "p1", "--condition", "A", "--json", stdin=said)
    assert (result.exit_code, len(records(result))) == (0, 4) and "Trial 2 of 2." in result.stderr
    rows = records(run("study", "summary", "--json"))
    measures = [[row[key] for key in ("condition", "success", "turns", "wrong_drives")] for row in rows]
    assert measures == [["=B", 0, 2, 0], ["A", 1, 2, 1]] and rows[1]["robot_seconds"] > 0 < rows[1]["seconds"]
    assert [row["success"] for row in records(run("study", "summary", "--json", "--by", "participant"))] == [0.5]
    first, second, asked, _ = records(run("log", "export"))
    assert (first["world_data"]["objects"][1]["id"], second["world_data"]) == ("b", None)
    assert [asked[key] for key in ("strategy", "world", "trial", "target")] == ["yes-no", "cones", "t2", "a"]
    assert len(asked["options"]) == 1
    run("log", "export", "-o", tmp_path / "turns.csv")
    *_, last = csv.DictReader((tmp_path / "turns.csv").read_text("utf-8-sig").splitlines())
    assert (last["condition"], last["text"]) == ("'=B", "'=1+1")


def test_a_study_that_is_left_says_how_to_resume(script):
    result = run("study", "run", script, "--participant", "p1", "--start", 2, stdin="hello\n")
    assert result.exit_code == 1 and "--start 2" in result.stderr
    assert [(row["trial"], row["success"]) for row in records(run("study", "summary", "--each", "--json"))] == [
        ("t2", False)
    ]


def test_a_target_may_be_a_room_or_a_thing_that_only_the_camera_knows(script):
    room = {"name": "lab", "names": ["room 4"], "polygon": [[1, -2], [4, -2], [4, 2], [1, 2]]}
    where = {"objects": [{"id": "it", "type": "cube", "color": "red", "x": 2, "y": 0}], "rooms": [room]}
    script.write_text(
        lines({"world": where, "target": "Room 4"}, {"world": where | {"perception": "ideal"}, "target": "it"})
    )
    run("study", "run", script, "--participant", "p1", stdin="go to the lab\ngo to the cube\n")
    assert [row["success"] for row in records(run("study", "summary", "--each", "--json"))] == [True, True]


def test_a_bad_script_is_refused_before_the_first_trial(script):
    script.write_text("world,target\ncones.json,a\ncones.json,c\n")
    result = run("study", "run", script, "--participant", "p1", stdin="turn left\n")
    assert (result.exit_code, result.stdout) == (2, "") and "line 3, target" in result.stderr


def test_a_misspelt_heading_is_refused_and_not_taken_for_a_note(script):
    script.write_text("world,target,conditon\ncones.json,a,B\n")
    assert 'meant to be "condition"' in run("study", "run", script, "--participant", "p1").stderr


def test_labels_may_be_typed_loosely(script):
    script.write_text("world,target,questions\ncones.json,A,Yes/No\n")
    for typed in "p1 ", "p1":
        run("study", "run", script, "--participant", typed, stdin="go to the nearest cone\n")
    [row] = records(run("study", "summary", "--json", "--by", "participant", "--by", "strategy"))
    assert [row[key] for key in ("participant", "strategy", "trials", "success")] == ["p1", "yes-no", 2, 1]
