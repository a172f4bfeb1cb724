"""The robot tells of its past by what it really did."""

import pytest

from dialog.sensing import diary
from tests.worlds import first_turn, talking, world


def room(name, x):
    return {"name": name, "polygon": [[x, -2], [x + 4, -2], [x + 4, 2], [x, 2]]}


ROW = world(
    "bag blue backpack 9 1.5",
    "cone orange cone 13 1.5",
    rooms=[room("porch", -2), room("hall", 2), room("studio", 6), room("garage", 10), room("attic", 14)],
)


@pytest.fixture(scope="module")
def after_a_trip():
    with talking(ROW) as say:
        say("go to the backpack, then wait 10 minutes")
        say("go to the garage and count the cones")
        yield say


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("where did you go?", "in the porch, the studio and the garage. I passed through the hall."),
        ("I was out. What places have u visited", "I went up to the blue backpack"),
        ("were you in the hall earlier?", "Yes. I was last in the hall 10 minutes ago, in passing."),
        ("did you visit the attic", "No. I haven't been in the attic"),
        ("have you been to the porch in the last 5 minutes", "No. I haven't been in the porch in the last 5 minutes."),
        ("which rooms have you not been in", "haven't been in the attic since"),
        ("how long were you in the studio", "for 10 minutes"),
        ("what room did you come from", "in the studio"),
        ("where did you go after the studio", "in the garage"),
        ("where were you 5 minutes ago", "in the studio then"),
        ("where did you begin", "I started in the porch"),
        ("when did you last see the backpack", "no sighting of the blue backpack, but my map has it in the studio"),
        ("what have you done", "I went to the blue backpack, then waited 10 min, then went to the garage."),
        ("what did you find", "an orange cone"),
    ],
)
def test_questions_about_the_past(after_a_trip, question, answer):
    turn = after_a_trip(question)
    assert answer in turn.reply and not turn.trail


def test_a_drive_that_was_cut_short_counts_only_as_far_as_it_got():
    with talking(ROW) as say:
        say.on_motion(lambda: say.robot.status.pose.x > 2.99 and say.conversation.interrupt())
        say("go to the garage")
        assert say("have you been to the garage").reply.startswith("No.")
        assert say("how far have you gone").reply == "I have driven 3 m since I was started."
        assert say("how long have you been moving").reply.startswith("I have been on the move for 6 seconds")
        assert say("what did you do").reply == "I stopped before I could go to the garage."


def test_a_long_run_is_kept_in_flat_memory_and_forgets_no_room(monkeypatch):
    monkeypatch.setattr(diary, "MOST_FOOTPRINTS", 200)
    with talking(ROW, time_limit=100_000) as say:
        say("go to the attic")
        say("go to the garage and wait 24 hours")
        say("go to the porch, then to the hall, and do that 10 times")
        assert len(say.surroundings.diary.memory(say.robot.status).track) <= 201
        assert say("have you ever been in the attic").reply.startswith("Yes. I was last in the attic 1 day")
        assert say("have you been in the attic today").reply.startswith("No. I haven't been in the attic today.")
        assert "at least" in say("how often have you been in the hall").reply


def test_a_camera_knows_when_it_last_saw_a_thing():
    with talking(world("ball red sphere 2 0 0.3"), perception=("camera",)) as say:
        say("turn around, then wait 20 minutes")
        assert say("when did you last see the ball").reply.startswith("I last saw the red sphere 20 minutes ago")


@pytest.mark.parametrize(
    ("line", "barred"),
    [
        ("always avoid the attic", "the attic"),
        ("at no point enter the attic", "the attic"),
        ("make sure you never visit the attic", "the attic"),
        ("the attic must be avoided at all times", "the attic"),
        ("never go to the hall, the garage or the attic", "the hall, the garage and the attic"),
        ("the baby is asleep, so don't ever go in the attic", "the attic"),
        ("stay out of the attic, the cone is working there", "the attic"),
        ("the attic is being painted, so keep out of it", "the attic"),
    ],
)
def test_prohibitions_in_ordinary_words(line, barred):
    assert first_turn(line, ROW).reply == f"That's a standing rule: I'll keep out of {barred}."


@pytest.mark.parametrize(
    "line", ["if it rains, never go in the attic", "Bob said, never go in the attic", "never go in there, it is wet"]
)
def test_words_that_may_limit_a_rule_are_not_passed_over(line):
    assert "That's a standing rule" not in first_turn(line, ROW).reply


@pytest.mark.parametrize("opening", ["when you have been to", "after you have been to", "if you have been to"])
def test_a_clause_that_leads_up_to_an_order_is_no_question(opening):
    reply = first_turn(f"{opening} the attic, go to the hall", ROW).reply
    assert "I haven't been" not in reply and not reply.startswith("I'll go to the hall")
