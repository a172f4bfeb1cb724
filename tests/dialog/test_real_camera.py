"""Conversations through a real camera's pipeline, with stand-ins for its networks."""

from threading import Event

import pytest

from tests.painted import PaintDetr, stand_in
from tests.worlds import talking, world
from world.geometry import distance

CHAIR = "a red chair 2.2 0.3 0.88"


def seeing(*lines, **settings):
    return talking(world(*lines), perception=("camera",), **settings)


@pytest.mark.parametrize("with_depth", [True, False])
def test_goes_to_an_everyday_thing_and_takes_that_for_no_lesson(monkeypatch, with_depth):
    stand_in(monkeypatch, with_depth=with_depth)
    with seeing(CHAIR) as say:
        turn = say("go to the chair")
        assert (turn.failed, len(turn.visited), say.lexicon.snapshots()) == (False, 1, ())
        assert distance(turn.pose, say.surroundings.world.scene.things[0]) < 1.4


def test_looks_for_a_word_before_asking_and_a_question_moves_nothing(monkeypatch):
    stand_in(monkeypatch)
    with seeing("a blue drill 1.3 0 0.25") as say:
        turn = say("where is the stapler?")
        assert ("The blue stapler is 1." in turn.reply, turn.pose.x, turn.pose.yaw) == (True, 0, 0)
        assert say("is there a hanger?").reply == "I'll look for the hanger. No. So far I have seen no hanger."
    with seeing("a blue drill 1.3 0 0.25") as say:
        assert len(say("go to the stapler").visited) == 1
        assert not say.lexicon.entries()


def test_a_lesson_outranks_the_detector_here_and_in_another_room(monkeypatch, tmp_path):
    stand_in(monkeypatch)
    with seeing(CHAIR, lexicon_path=tmp_path / "words.db") as say:
        say("face the chair")
        assert "what a wumble looks like" in say("no, that's a wumble").reply
        assert "wumble is" in say("where is the wumble?").reply
    with seeing("b red chair 3 -0.5 0.88", "c yellow cone 2 1 0.4", lexicon_path=tmp_path / "words.db") as say:
        assert {thing.kind for thing in say.surroundings.scene().things} == {"wumble", None}


def test_a_detectors_mistake_can_be_denied(monkeypatch):
    stand_in(monkeypatch)
    with seeing(CHAIR) as say:
        say("face the chair")
        say("that's not a chair")
        say("move back 30 cm")
        assert [thing.kind for thing in say.surroundings.scene().things] == [None]


def test_people_are_not_remembered_after_the_conversation(monkeypatch):
    stand_in(monkeypatch)
    with seeing(CHAIR, "b purple cylinder 2.6 -1 1.0") as say:
        assert "person" in say("what do you see?").reply
        say.surroundings.sight.remember()
        assert [thing.kind for thing in say.lexicon.remembered(say.surroundings.site)] == ["chair"]


def test_neither_a_stop_nor_a_lesson_waits_for_a_network(monkeypatch):
    stand_in(monkeypatch)
    running, released, detect = Event(), Event(), PaintDetr.detect
    with seeing(CHAIR) as say:
        monkeypatch.setattr(PaintDetr, "detect", lambda *args: (running.set(), released.wait(60), detect(*args))[2])
        searching = say.begin("find the bottle")
        assert running.wait(60)
        assert say("stop").is_stop
        assert not searching.result(60).visited
        say("call the chair Bob")
        assert [entry.word for entry in say.lexicon.entries()] == ["bob"]
        released.set()
