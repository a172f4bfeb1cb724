"""`import wayword`, as another program uses it."""

import doctest
import json
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import wayword
from tests.dialog.commands import records, run
from tests.worlds import FLAT, until
from world.worldfile import world_data

PAGE = Path(__file__).parent.parent / "docs/python.md"


def driving(chat):
    drive = chat.start("move back 9 m")
    until(lambda: chat.status().pose.x < 0)
    return drive


def test_the_manuals_examples_run_and_touch_none_of_the_users_files(home):
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, verbose=False)
    assert attempted and not failed
    assert not home.exists()


def test_every_public_name_is_in_the_manual():
    methods = [name for name in vars(wayword.Chat) if not name.startswith("_")]
    assert [name for name in (*wayword.__all__, *methods) if name not in PAGE.read_text()] == []
    assert isinstance(wayword.load_world(), wayword.World)


def test_importing_it_loads_nothing_slow():
    code = "import sys, wayword; print({'numpy', 'pydantic', 'click', 'mcp'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_grounding_agrees_with_the_command():
    line = json.dumps({"text": "go to the blue ball", "world": world_data(FLAT)})
    assert wayword.ground("go to the blue ball", FLAT).json == json.loads(run("ground", stdin=line))


def test_each_description_grounds_to_its_object():
    for thing in FLAT.scene.things:
        assert wayword.ground(wayword.describe(thing.id, FLAT), FLAT).referents[0].id == thing.id


def test_a_lexicon_and_the_log_are_used_when_asked_for(tmp_path):
    with wayword.connect(FLAT, lexicon=(lexicon := tmp_path / "words.db"), log=True) as chat:
        chat.say("call the sofa Bertha")
        chat.say("never go near the table")
        assert chat.scene().things[0].names == ("bertha",)
        assert len(chat.status().rules) == 1
    assert wayword.ground("face Bertha", FLAT, lexicon=lexicon).referents[0].id == "sofa"
    assert wayword.ground("go to the table", FLAT, lexicon=lexicon).decision == "refuse"
    assert wayword.ground("go to the table", FLAT).decision == "act"
    assert len(records("log", "list")) == 1


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: wayword.ground(None), TypeError, "text must be a str"),
        (lambda: wayword.ground("stop", [1]), TypeError, "world must be"),
        (lambda: wayword.ground("stop", {"objects": [{"type": "cone"}]}), wayword.BadInput, "objects"),
        (lambda: wayword.ground("stop", lexicon="missing.db"), wayword.BadInput, "no such lexicon"),
        (lambda: wayword.describe("sofaa", FLAT), wayword.BadInput, 'mean "sofa"'),
        (lambda: wayword.connect(perception="sonar"), wayword.BadInput, "perception must be"),
        (lambda: wayword.connect(speed=float("nan")), wayword.BadInput, "speed must be"),
    ],
)
def test_a_mistake_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_prepared_world_follows_the_lexicon_that_is_named(tmp_path):
    world, path = wayword.load_world("playground"), tmp_path / "words.db"
    for meaning, target in ("box", "box"), ("table", "table"):
        run("lexicon", "add", "dax", meaning, "--lexicon", path)
        assert wayword.ground("go to the dax", world, lexicon=path).referents[0].id == target
    assert wayword.ground("go to the dax", world).decision == "ask"


def test_a_way_of_asking_may_be_named():
    with wayword.connect(questions="yes-no") as chat:
        assert len(chat.say("go to the blue ball").options) == 1
    with pytest.raises(wayword.BadInput, match="yes-no"):
        wayword.connect(questions="no")


def test_closing_ends_the_drive_and_the_chat():
    with wayword.connect(FLAT, speed=5) as chat:
        drive = driving(chat)
        with pytest.raises(wayword.BadInput):
            chat.describe("nothing")
        assert chat.describe("sofa") == "the grey sofa" and chat.status().busy
    assert drive.result(0).failed
    with pytest.raises(wayword.WaywordError, match="closed"):
        chat.say("turn left")


def test_cancelling_the_future_stops_the_robot():
    with wayword.connect(FLAT, speed=5) as chat:
        assert driving(chat).cancel()
        until(lambda: not chat.status().busy)
        assert chat.status().pose.x > -8


def test_a_listener_may_answer_a_question():
    with wayword.connect(FLAT) as chat:
        answers = []
        chat.listen(lambda event: event.text.endswith("?") and answers.append(chat.say("the nearest")))
        chat.say("go to the blue ball")
        assert [turn.visited for turn in answers] == [("near",)]


def test_a_listener_that_fails_stops_the_robot_once(capsys):
    with wayword.connect(FLAT, speed=5) as chat:
        chat.listen(lambda event: 1 / 0)
        assert chat.say("move back 9 m").failed
        assert not chat.say("turn left 5 degrees").failed
    assert capsys.readouterr().err.count("ZeroDivisionError") == 1


def test_a_signal_stops_every_robot_and_the_programs_own_handler_still_runs():
    heard = []
    before = signal.signal(signal.SIGTERM, own := lambda number, _: heard.append(number))
    try:
        with wayword.connect(FLAT, speed=5) as one, wayword.connect(FLAT, speed=5) as other:
            drives = [driving(one), driving(other)]
            signal.raise_signal(signal.SIGTERM)
            assert [drive.result(30).failed for drive in drives] == [True, True]
        assert heard == [signal.SIGTERM] and signal.getsignal(signal.SIGTERM) is own
    finally:
        signal.signal(signal.SIGTERM, before)


def test_a_thread_that_dies_stops_the_robot_and_is_still_reported(monkeypatch):
    monkeypatch.setattr(threading, "excepthook", (failures := []).append)
    with wayword.connect(FLAT, speed=5) as chat:
        drive = driving(chat)
        threading.Thread(target=lambda: 1 / 0).start()
        assert drive.result(30).failed
        until(lambda: failures)


def test_a_chat_that_is_left_open_is_closed_as_the_program_ends(monkeypatch):
    monkeypatch.setattr("atexit.register", (at_exit := []).append)
    drive = driving(wayword.connect(FLAT, speed=5))
    for call in at_exit:
        call()
    assert drive.result(0).failed
