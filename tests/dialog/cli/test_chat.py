import json
import socket

import pytest
from click.testing import CliRunner

from dialog.cli import main

WORLD = {"objects": [{"id": "a", "type": "cone", "x": 2, "y": 1}, {"id": "b", "type": "cone", "x": 5, "y": 0.9}]}


def run(*args, stdin=""):
    return CliRunner().invoke(main, list(map(str, args)), input=stdin, catch_exceptions=False)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def lines(*items):
    return "".join(json.dumps(item) + "\n" for item in items)


@pytest.fixture
def world_file(tmp_path):
    (tmp_path / "world.json").write_text(json.dumps(WORLD))
    return tmp_path / "world.json"


def test_chat_writes_a_record_a_line_once_the_robot_rests(world_file):
    result = run("chat", "--json", "--world", world_file, stdin=b"\xef\xbb\xbfgo to the cone\r\n\xff\xfe\n\n2\n")
    asked, _, _, went = records(result)
    assert result.exit_code == 0
    assert asked["options"] == [
        {"text": "the nearest cone", "at": [[2, 1]]},
        {"text": "the farthest cone", "at": [[5, 0.9]]},
    ]
    assert (went["decision"], went["actions"], went["visited"]) == ("act", [{"action": "go_to", "target": "b"}], ["b"])
    assert went["pose"]["x"] > 4


@pytest.mark.parametrize(
    ("text", "code"), [("turn left", 0), ("hello", 0), ("go to the cone", 1), ("lift the cone", 1)]
)
def test_say_exits_with_whether_it_was_done(world_file, text, code):
    assert run("say", "--world", world_file, text).exit_code == code


def test_users_text_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "w.json").write_text(json.dumps({"objects": [{"type": "\x1b[2Jbox", "x": 2, "y": 0}]}))
    assert "\x1b" not in run("say", "--world", tmp_path / "w.json", "what do you see").output


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no such"), ("{", "line 1"), ('{"objects": [{"type": "a"}]}', "x")]
)
def test_a_bad_world_gets_one_line(tmp_path, content, cause):
    if content:
        (tmp_path / "w.json").write_text(content)
    result = run("say", "--world", tmp_path / "w.json", "hello")
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert cause in result.stderr


def test_an_unreachable_robot_gets_one_line():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = run("say", "--robot", f"ws://127.0.0.1:{unheard.getsockname()[1]}", "hello")
    assert (result.exit_code, len(result.stderr.splitlines())) == (3, 1)


def test_ground_starts_afresh_on_each_line_survives_a_bad_one_and_keeps_nothing(home):
    teach, use = ({"text": text, "world": WORLD} for text in ("call the nearest cone Bob", "go to Bob"))
    result = run("ground", stdin=lines(teach, use) + "{oops\n[]\n" + lines({"text": "face north", "world": None}))
    _, unknown, broken, wrong, faced = records(result)
    assert result.exit_code == 0
    assert unknown["decision"] == "ask"
    assert "line 3" in broken["error"] and "line 4" in wrong["error"]
    assert faced["actions"] == [{"action": "face", "compass": "north"}]
    assert not home.exists()


def test_ground_uses_a_lexicon_when_given_one(tmp_path):
    run("lexicon", "add", "zib", "cone", "--lexicon", tmp_path / "words.db")
    result = run("ground", "--lexicon", tmp_path / "words.db", stdin=lines({"text": "the far zib", "world": WORLD}))
    assert records(result)[0]["actions"] == [{"action": "go_to", "target": "b"}]


def test_eval_scores_each_sort_of_line_and_lists_failures(tmp_path):
    turns = [{"say": "go to the cone", "expect": {"asks": True}}, {"say": "the far one", "expect": {"goals": ["b"]}}]
    corpus = lines(
        {"text": "the nearest cone", "world": WORLD, "target": "a"},
        {"id": "mislabelled", "text": "the nearest cone", "world": WORLD, "target": "b"},
        {"text": "turn around", "expect": [{"action": "turn", "degrees": -180, "either_way": True}]},
        {"text": "back up 1 m", "expect": [{"action": "move", "metres": 1}]},
        {"text": "wash the dishes", "expect": "unsupported"},
        {"kind": "clarify", "world": WORLD, "turns": turns},
    )
    (tmp_path / "corpus.jsonl").write_text(corpus)
    (found,) = records(run("eval", "--json", tmp_path / "corpus.jsonl"))
    assert (found["right"], found["wrong_motion"], found["right_when_sure"]) == pytest.approx((4 / 6, 1 / 6, 0.5))
    assert found["kinds"] == {"clarify": 1}
    text = run("eval", tmp_path / "corpus.jsonl").stdout
    assert "mislabelled" in text and "confidence" in text


def test_eval_names_the_line_that_it_cannot_use(tmp_path):
    (tmp_path / "corpus.jsonl").write_text(lines({"text": "stop", "expect": []}, {"text": "go"}))
    result = run("eval", tmp_path / "corpus.jsonl")
    assert result.exit_code == 2
    assert "line 2" in result.stderr
