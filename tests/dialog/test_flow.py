"""Conditions, waits, repeats, patrols and named missions."""

import math
from dataclasses import replace
from datetime import timedelta

import pytest

from dialog.acting import report
from grounder.parsing.marks import says_stop
from tests.dialog.discovery import scene
from tests.dialog.discovery import talking as seeing
from tests.worlds import first_turn, talking, world
from world.geometry import Pose
from world.robots.robot import Drive, Outcome, Result


def room(name, x):
    return {"name": name, "polygon": [[x - 2, -2], [x + 2, -2], [x + 2, 2], [x - 2, 2]]}


HOUSE = world(
    "sofa grey sofa -1 1.4 0.5",
    "cook - person 5 1.4 0.4",
    "stool-1 red stool 3 -1.4 0.3",
    "stool-2 blue stool 5 -1.4 0.3",
    "mop - mop 9 1.4 0.3",
    rooms=[room("hall", 0), room("pantry", 4), room("wet lab", 8), room("dry lab", 12)],
)


def goals(text):
    records = (step.record() for step in first_turn(text, HOUSE).steps)
    return " ".join(str(one.get("target", one.get("seconds", "back"))) for one in records)


def block(say, x):
    perform = say.robot.perform

    def unless_blocked(motion, *rest):
        is_blocked = isinstance(motion, Drive) and x(motion.goal.x)
        return Outcome(Result.BLOCKED, "a door is shut") if is_blocked else perform(motion, *rest)

    say.robot.perform = unless_blocked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("if there's a mop in the wet lab go there, else go to the sofa", "wet lab"),
        ("If the pantry is empty, go to it. If not, go to the sofa.", "sofa"),
        ("visit the pantry unless somebody is in it", ""),
        ("visit the sofa, but only if it is grey", "sofa"),
        ("visit the mop if the pantry has at least 3 stools", ""),
        ("if you're in the hall and the sofa is grey, visit the mop", "mop"),
        ("if there's a mop or a stool in the pantry, visit the sofa", "sofa"),
        ("visit the sofa, then the pantry if nobody's in it", "sofa"),
        ("if the sofa is grey visit the mop, if the sofa is red visit the pantry, otherwise visit the hall", "mop"),
        ("if the sofa is grey visit the mop, otherwise visit the pantry, then come back", "mop back"),
        ("if you're in the hall visit the pantry. If you're in the pantry visit the hall", "pantry"),
        ("if the hall's empty, visit the mop", "mop"),
        ("is there a mop in the pantry? If not, visit the wet lab", "wet lab"),
        ("visit the mop in two minutes", "120.0 mop"),
        ("visit the mop and come back after 30 s", "mop 30.0 back"),
        ("stay in the pantry for a minute, then visit the sofa", "pantry 60.0 sofa"),
        ("visit the mop and back, twice", "mop back mop back"),
        ("do this twice: visit the mop, visit the sofa. Then visit the hall", "mop sofa mop sofa hall"),
        ("visit the mop and the sofa, and do that one more time", "mop sofa mop sofa"),
    ],
)
def test_a_phrase_governs_the_orders_that_it_was_said_of(text, expected):
    assert goals(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "if the mop is yellow, visit it",
        "if there's a zib in the pantry, visit the sofa",
        "if it snows visit the sofa",
        "visit the sofa, and if the mop is yellow, visit it",
        "visit the sofa, and if there's someone there, move forward",  # a branch that it doesn't expect to take
        "visit the sofa, but don't go if the pantry is empty",
        "never enter the pantry if someone is in it",
        "what if there's a mop in the wet lab",
        "if there's a mop in the wet lab you'll hit it",
        "visit the mop even if the pantry is empty",
        "she visits the pantry every ten minutes",
        "be in the pantry at 5 pm",
        "visit the mop at 25:00",
        "visit the mop every 900 hours",
        "turn left until you see the mop",
        "move forward 1 m forever",
        "if your battery is below 40%, visit the mop",
        "visit the sofa, then the mop in a minute. Never mind",
    ],
)
def test_what_cannot_be_checked_or_is_no_order_moves_and_teaches_nothing(text):
    with talking(HOUSE) as say:
        turn = say(text)
        assert (turn.pose, turn.seconds, say.lexicon.entries(), say.lexicon.facts()) == (Pose(), 0, (), ())


@pytest.mark.parametrize(
    "text", ["never again", "don't do that every minute", "keep it up", "loop", "see you in an hour"]
)
def test_what_only_sounds_like_a_repeat_repeats_nothing(text):
    with talking(HOUSE) as say:
        say("turn left")
        assert say(text).seconds == 0


def test_a_test_is_tried_when_its_time_comes_and_both_branches_are_said_back():
    with talking(HOUSE) as say:
        say.on_motion(lambda: setattr(say.surroundings, "listed", HOUSE.scene.things[2:]))  # the cook leaves
        turn = say("visit the pantry, and if anyone is there come back, otherwise visit the mop")
    assert turn.visited == ("pantry", "mop")
    assert "if so, go to where I was; if not, go to the mop. There is nobody in the pantry." in turn.reply


def test_a_rule_that_either_branch_would_break_keeps_it_from_setting_off():
    with talking(HOUSE) as say:
        say("never enter the dry lab")
        turn = say("visit the pantry, and if nobody is there, visit the dry lab")
    assert (turn.decision, turn.pose) == ("refuse", Pose())


def test_an_answer_settles_a_test():
    with talking(HOUSE) as say:
        assert say("if the stool is red, visit the sofa").decision == "ask"
        assert say("the red one").visited == ("sofa",)


def test_a_camera_looks_around_before_it_says_that_something_is_missing():
    with seeing(scene("red sphere -2 0")) as user:
        turn = user.say("if there is no ball, move forward 1 m")
    assert "There is a" in turn.reply and turn.pose[:2] == (0, 0)


def test_a_time_of_day_is_waited_for():
    with talking(HOUSE) as say:
        then = say.surroundings.clock.time().local + timedelta(minutes=20)
        turn = say(f"at {then:%H:%M} visit the sofa")
    assert f"wait until {then:%H:%M}" in turn.reply
    assert turn.visited == ("sofa",) and 19 * 60 - 5 <= turn.seconds <= 20 * 60 + 10


@pytest.mark.parametrize(
    ("text", "visited", "seconds"),
    [
        ("every 100 s visit the pantry and come back, 3 times", ["pantry"] * 3, (200, 230)),
        ("visit the sofa and wait 30 seconds", ["sofa"], (30, 40)),
        ("visit the pantry every 100 s and come back, and stop after 150 s", ["pantry"] * 2, (100, 150)),
        ("repeat forever: visit the sofa, visit the pantry, if someone's there stop", ["sofa", "pantry"], (5, 30)),
        ("do two laps of the pantry, the sofa and the mop", ["pantry", "sofa", "mop"] * 2, (60, 130)),
        ("shuttle between the hall and the pantry, 2 round trips", ["hall", "pantry"] * 2 + ["hall"], (30, 50)),
        ("patrol the labs for 20 seconds", ["wet lab", "dry lab"], (20, 30)),
        ("patrol the sofa, the pantry and the mop, and stop if you see anybody", ["sofa", "pantry"], (5, 30)),
    ],
)
def test_a_loop_ends_when_it_should(text, visited, seconds):
    with talking(HOUSE) as say:
        turn = say(text)
    assert (list(turn.visited), turn.failed) == (visited, False)
    assert seconds[0] <= turn.seconds <= seconds[1]


def test_an_endless_patrol_is_said_once_and_ends_at_the_time_limit():
    with talking(HOUSE, time_limit=90) as say:
        turn = say("patrol the pantry and the hall until I say stop")
    assert turn.reply == (
        "I'll do this until you say stop: go to the pantry, then go to the hall. "
        "I stopped at my time limit of 1 min 30 s."
    )
    assert turn.seconds == pytest.approx(90, abs=0.2) and len(turn.visited) > 6


def test_a_loop_speaks_only_of_a_change():
    with talking(HOUSE, time_limit=60) as say:
        assert say("wait until the pantry is empty").reply.count("There is someone") == 1


def test_stop_ends_a_patrol_whose_record_stays_short_and_carry_on_goes_on(monkeypatch):
    monkeypatch.setattr(report, "MOST_KEPT", 3)
    with talking(HOUSE, time_limit=math.inf) as say:
        ends, clock = [100, 130], say.surroundings.clock
        say.on_motion(lambda: clock.now() > ends[0] and ends.pop(0) and say.conversation.say("stop"))
        ends.append(math.inf)
        assert len(say("keep going between the hall and the pantry till I say stop").steps) <= 5
        assert {*say("carry on").visited} == {"hall", "pantry"} and clock.now() < 131


def test_only_the_stop_that_is_for_later_is_passed_over():
    assert not says_stop("patrol until I tell you to stop")
    assert says_stop("I said until I say stop. Stop!")


def test_a_patrol_skips_a_blocked_stop_but_a_sequence_halts():
    with talking(HOUSE) as say:
        block(say, lambda x: x > 6)
        turn = say("patrol the pantry, the wet lab and the hall twice")
        assert turn.visited == ("pantry", "hall") * 2 and "I skipped the wet lab 2 times" in turn.reply
        assert sum("going on without it" in remark for remark in say.remarks) == 1
        assert say("visit the wet lab, then the pantry, twice").visited == ()
        assert "nowhere left" in say("patrol the labs").reply


def test_a_low_battery_sends_a_patrol_to_the_dock_and_keeps_it_there():
    with talking(HOUSE) as say:
        say.robot._status = replace(say.robot.status, battery=0.152)
        turn = say("patrol the pantry and the wet lab")
        assert say.robot.status.docked and "battery is down to 15%" in turn.reply
        assert say("do that again").decision == "refuse"


@pytest.mark.parametrize(
    "lines",
    [
        ["visit the pantry, then the sofa", "call that the late round"],
        ["visit the pantry, then the sofa", "save that as late round"],
        ["visit the pantry, then the sofa, and call that the late round"],
        ["late round means if the sofa is grey visit the pantry and the sofa"],
    ],
)
def test_a_mission_can_be_named_and_is_kept_but_never_starts_by_itself(lines, tmp_path):
    with talking(HOUSE, lexicon_path=tmp_path / "words.db") as say:
        assert all(say(line).decision in ("act", "reply") for line in lines)
    with talking(HOUSE, lexicon_path=tmp_path / "words.db") as say:
        assert say("carry on").pose == Pose()
        assert say("do the late round twice").visited == ("pantry", "sofa") * 2


def test_a_taught_patrol_wins_and_a_thing_can_still_be_named():
    with talking(HOUSE) as say:
        say("patrol means visit the mop, then the sofa")
        assert say("patrol").visited == ("mop", "sofa")
        say("call that Bertha")
        assert [entry.category for entry in say.lexicon.entries()] == ["route", "name"]
