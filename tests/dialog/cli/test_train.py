import json

import pytest

import wayword
from tests.dialog.cli.test_chat import lines, records, run

# The shipped weights are unsure which cone is "near the box". These users always mean the nearer.
CONES = [{"id": "a", "type": "cone", "x": 3, "y": 1.0}, {"id": "b", "type": "cone", "x": 3, "y": -1.2}]
WORLD = {"objects": [*CONES, {"id": "box", "type": "box", "x": 3, "y": 0}]}
TEXT = "go to the cone near the box"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.json").write_text(json.dumps(WORLD))


def test_weights_fitted_to_a_corpus_are_scored_and_used_everywhere(tmp_path):
    (tmp_path / "c.csv").write_text("text,target\n" + f"{TEXT},a\n" * 12)
    [report] = records(run("train", "c.csv", "--world", "w.json", "--json"))
    assert (report["descriptions"], report["before"]["sure"], report["after"]["sure"]) == (12, 0, 1)
    options = "--world", "w.json", "--weights", "weights.json"
    assert records(run("eval", "c.csv", "--json", *options))[0]["sure"] == 1
    assert records(run("ground", *options, stdin=lines({"text": TEXT})))[0]["decision"] == "act"
    assert records(run("say", TEXT, "--json", *options))[0]["visited"] == ["a"]
    assert "0 of 1 turn would differ" in run("log", "replay").stdout
    assert [wayword.ground(TEXT, WORLD, weights=one).decision for one in (None, "weights.json")] == ["ask", "act"]
    assert "--force" in run("train", "c.csv", "--world", "w.json").stderr


def test_a_habit_that_the_shipped_weights_get_wrong_is_learned(tmp_path):
    things = [{"id": "a", "type": "cone", "x": 3.5, "y": 0.7}, {"id": "b", "type": "cone", "x": 3, "y": 2.5}]
    (tmp_path / "w.json").write_text(json.dumps({"objects": [*things, WORLD["objects"][-1]]}))
    (tmp_path / "c.csv").write_text("text,target\n" + "the cone to the left of the box,b\n" * 12)
    [report] = records(run("train", "c.csv", "--world", "w.json", "--json"))
    assert (report["before"]["right"], report["after"]["right"], report["mended"], report["spoilt"]) == (0, 1, 12, 0)


def test_the_logs_confirmed_choices_can_be_trained_on():
    run(
        "chat",
        "--json",
        "--world",
        "w.json",
        stdin=f"{TEXT}\nthe left one\ngo back to the start\n" * 12 + f"{TEXT}\ngo to the box\n",
    )
    [report] = records(run("train", "--log", "--json"))
    assert report["descriptions"] == 12 and report["after"]["sure"] > report["before"]["sure"]
    assert "at least 12" in run("train", "--log", "--participant", "nobody", "--force").stderr


@pytest.mark.parametrize("text", ["[]", '{"near.apartt": 1}', '{"near.apart": NaN}', '{"near.apart": "-1"}', "{"])
def test_bad_weights_are_refused(tmp_path, text):
    (tmp_path / "bad.json").write_text(text)
    result = run("say", "hello", "--weights", "bad.json")
    assert result.exit_code == 2 and "bad.json" in result.stderr
