"""Typing while the robot drives, stops, and failures on any thread."""

import math
import threading
from contextlib import contextmanager

import pytest

from dialog.acting.pilot import Pilot
from dialog.conversation import Conversation
from dialog.deciding import attempt
from dialog.state.turn import Turn
from dialog.state.view import Remark, Subject, Tone
from grounder.acts import Act
from tests.worlds import talking, until
from world.geometry import Pose

CRAWL = 0.01  # a speed at which no drive ends during a test


@contextmanager
def driving(text="go to the door", **settings):
    """The robot is held at its first tick until the block lets it go, with `say.arrive()`."""
    with talking(**settings) as say:
        moving, released = threading.Event(), threading.Event()
        say.on_motion(lambda: (moving.set(), released.wait(30)))
        first = say.begin(text)
        assert moving.wait(30)
        say.arrive = lambda: (released.set(), first.result(30))[1]
        try:
            yield say
        finally:
            released.set()


@pytest.mark.parametrize(
    ("text", "halts"),
    [
        *((text, True) for text in ("stop", "wait", "no no", "aargh what", "don't go there", "then stop")),
        ("also don't go near the table", True),
        *((text, False) for text in ("what colour is the sofa", "also, where is the bin?", "call the sofa Bob")),
        ("then pick up the ball", False),
        *((text, True) for text in ("srop", "too close", "you'll hit the table", "help", "!!!", "the sofa", "oh god")),
        *((text, True) for text in ("what are you doing?!", "HEY", "wait a second", "there's a ball in front of you")),
        *((text, False) for text in ("thanks!", "how far is the blue ball?", "what can you do?")),
    ],
)
def test_typing_while_it_drives(text, halts):
    with driving("go to the door, then the sofa") as say:
        assert say(text).reply
        assert say.arrive().visited == (() if halts else ("door", "sofa"))


def test_carry_on_undoes_a_needless_halt():
    with driving("go to the door, then the sofa") as say:
        say("then go to the table")
        assert "carry on" in say("yikes").reply
        assert say.arrive().visited == ()
        assert say("carry on").visited == ("door", "sofa", "table")


@pytest.mark.parametrize(
    ("addition", "actions"),
    [
        ("then wait 2 seconds", ["wait"]),
        ("then undock", ["undock"]),
        ("then face away from the table", ["face", "turn"]),
        ("after that, look around", ["turn"]),
        ("then set your pose to the kitchen", ["set_pose"]),
        ("then go back", ["go_to"]),
        ("then turn left twice", ["turn", "turn"]),
        ("also take a photo", ["photo"]),
        ("then call this spot the porch", []),
        ("then tell me where you are", []),
    ],
)
def test_any_addition_waits_for_the_drive(addition, actions):
    with driving() as say:
        assert say(addition).reply == "I'll come to that next."
        turn = say.arrive()
    assert (turn.visited, turn.failed) == (("door",), False)
    assert [action["action"] for action in turn.record()["actions"]] == ["go_to", *actions]


@pytest.mark.parametrize("stopped", [False, True])
def test_additions_keep_their_order_and_a_stop_drops_them(stopped):
    with driving() as say:
        say("after that, go to the sofa")
        say("also the kitchen")
        if stopped:
            say.conversation.interrupt()
        assert say.arrive().visited == (() if stopped else ("door", "sofa", "kitchen"))


def test_an_addition_with_a_doubt_is_asked_about_when_its_time_comes_and_later_ones_wait_for_the_answer():
    with driving() as say:
        say("then go to the blue ball")
        say("then the sofa")
        asked = say.arrive()
        assert (asked.decision, asked.visited) == ("ask", ("door",))
        assert say("the small one").visited == ("near", "sofa")


@pytest.mark.parametrize(
    ("command", "typed", "faced"),
    [
        ("go to the door, turn around, then face it", ["where is the sofa?"], "door"),
        ("go to the door, then the table", ["then face it", "where is the sofa?"], "table"),
        ("go to the door", ["then face it", "where is the sofa?"], "door"),
        ("go to the door", ["where is the sofa?", "then face it"], "sofa"),
    ],
)
def test_it_means_what_it_did_when_it_was_said(command, typed, faced):
    with driving(command) as say:
        for text in typed:
            say(text)
        assert say.arrive().record()["actions"][-1] == {"action": "face", "target": faced}


def test_a_correction_while_driving_changes_course():
    with driving("go to the farthest blue ball") as say:
        second = say.begin("no, the other one")
        assert say.arrive().visited == ()
        assert second.result(30).visited == ("near",)
        assert not any("I stopped" in text for text in say.remarks)


def test_carry_on_takes_up_the_step_that_was_stopped_and_grounds_the_rest_in_its_time():
    with talking(speed=40.0) as say:
        say.begin("wait 60 seconds, then go to the door, then the nearest ball")
        assert say("stop").reply == "Stopped."
        assert say("carry on").visited == ("door", "far")
        assert "nothing unfinished" in say("carry on").reply


def test_carry_on_does_only_what_is_left_of_a_move():
    with driving("back up 1 m, then turn around") as say:
        say("stop")
        say.arrive()
        assert say("carry on").pose == pytest.approx((-1, 0, math.pi), abs=0.01)


@pytest.mark.parametrize("stop", [Conversation.stop, lambda one: one.say("STOP!"), lambda one: one.say("cancel")])
def test_a_stop_overtakes_a_slow_turn_and_drops_what_waits(stop):
    with talking(speed=CRAWL) as say:
        stuck, conversation = threading.Event(), say.conversation
        say.begin("go to the door")
        until(lambda: conversation.view.activity)
        conversation.listen(lambda _: stuck.wait(30))
        conversation.say("hello")
        until(lambda: say.news[1:])
        waiting = conversation.say("go to the sofa")
        stop(conversation)
        until(lambda: not conversation.view.activity)
        stuck.set()
        assert 'Dropped "go to the sofa"' in waiting.result(30).reply
        until(lambda: not conversation.view.is_busy)


@pytest.mark.parametrize("stop", [Conversation.stop, lambda one: one.say("stop")])
def test_a_command_after_a_stop_is_not_cancelled_by_it(stop):
    with talking() as say:
        for goal in ("door", "sofa") * 5:
            stop(say.conversation)
            assert say(f"go to the {goal}").visited == (goal,)


def test_an_unconfirmed_stop_is_an_alarm_and_nothing_starts_until_one_is_confirmed(monkeypatch):
    with talking() as say:
        with monkeypatch.context() as silent:
            silent.setattr(say.robot, "stop", lambda: False)
            say.conversation.stop()
            say.catch_up()
            assert [(one.tone, one.subject) for one in say.news] == [(Tone.ALARM, Subject.STOP)]
            assert "HAS NOT CONFIRMED" in say("stop").reply
            turn = say("turn left")
            assert (turn.failed, turn.pose) == (True, Pose())
        assert not say("turn left").failed


def test_an_ending_follows_the_reply_that_announced_it():
    with talking() as say:
        for _ in range(10):
            say("turn left")
        assert [type(one) for one in say.news] == [Turn, Remark] * 10


def bug(*_, **__):
    raise ZeroDivisionError


def in_a_turn(say, monkeypatch):
    monkeypatch.setitem(attempt.HANDLERS, Act.BATTERY, bug)
    with pytest.raises(ZeroDivisionError):
        say("battery")


def in_a_preview(say, monkeypatch):
    monkeypatch.setattr("dialog.turn_taking.preview", bug)
    say.conversation.preview("go to the")


def in_idle_work(say, monkeypatch):
    monkeypatch.setattr("dialog.previewing.anticipation.foresee", bug)
    say.conversation.preview("")


def in_a_listener(say, monkeypatch):
    say.conversation.listen(bug)
    say.conversation.say("hello")


def on_any_other_thread(say, monkeypatch):
    threading.Thread(target=bug).start()


@pytest.mark.parametrize("fail", [in_a_turn, in_a_preview, in_idle_work, in_a_listener, on_any_other_thread])
def test_a_bug_stops_the_robot_and_is_shown(fail, monkeypatch):
    with talking(speed=CRAWL, bugs=True) as say:
        say.begin("go to the door")
        until(lambda: say.conversation.view.activity)
        fail(say, monkeypatch)
        until(lambda: any("ZeroDivisionError" in text for text in say.remarks))
        until(lambda: not say.conversation.view.activity)
        assert [one.tone for one in say.news if isinstance(one, Remark) and "Zero" in one.text] == [Tone.ALARM]


def test_a_bug_in_a_step_ends_the_plan_but_not_the_chat(monkeypatch):
    with talking(bugs=True) as say:
        with monkeypatch.context() as broken:
            broken.setattr(Pilot, "_photograph", bug)
            turn = say("go to the sofa, take a photo, then go to the door")
        assert (turn.failed, turn.visited) == (True, ("sofa",))
        assert any("ZeroDivisionError" in text for text in say.remarks)
        assert say("go to the door").visited == ("door",)


def test_a_crash_of_the_program_stops_the_robot():
    with pytest.raises(KeyError), talking(speed=CRAWL) as say:
        say.begin("move back 9 m")
        until(lambda: say.conversation.view.activity)
        raise KeyError
    until(lambda: not say.conversation.view.activity)


def test_only_one_thread_decides(monkeypatch):
    threads, handler = set(), attempt.HANDLERS[Act.GO]
    monkeypatch.setitem(
        attempt.HANDLERS, Act.GO, lambda *given: threads.add(threading.current_thread().name) or handler(*given)
    )
    with talking() as say:
        say("go to the door, then go to the sofa")
        say.conversation.preview("go to the door, then go to the sofa").result()
    assert threads == {"conversation"}


def test_a_typed_stop_reaches_the_robot_while_the_conversation_is_busy(monkeypatch):
    with talking() as say:
        stopped, freed = threading.Event(), threading.Event()
        monkeypatch.setattr(say.robot, "stop", lambda: stopped.set() or True)
        say.conversation.listen(lambda news: freed.wait(60))
        say.conversation.say("hello")
        turn = say.conversation.say("stop")
        reached = stopped.wait(10)
        freed.set()
        assert reached
        assert turn.result(30).reply == "Stopped."
