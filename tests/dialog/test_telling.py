"""Telling the robot where things are, and keeping waypoints."""

from datetime import timedelta

import pytest

from dialog.sensing import hearsay
from tests.worlds import decided, first_turn, talking, world

FLOOR = world(
    "printer grey printer 1 3 0.5",
    "ladder yellow ladder 2 0 0.5",
    "fridge white fridge 9 3 0.7",
    rooms=[
        {"name": "kitchen", "polygon": [[6, -2], [10, -2], [10, 4], [6, 4]]},
        {"name": "lab", "polygon": [[-2, -2], [6, -2], [6, 4], [-2, 4]]},
    ],
)


def kinds(say):
    say.catch_up()
    return sorted(thing.kind for thing in say.surroundings.scene().things)


def test_a_told_object_outlasts_a_restart_and_can_be_driven_to(tmp_path):
    with talking(FLOOR, lexicon_path=tmp_path / "words.db") as say:
        assert say("there's a mop here").decision == "reply"
        assert say("there's a red chair next to the fridge").decision == "reply"
        say("there's a flurb in the kitchen")
        say("undo")
    with talking(FLOOR, lexicon_path=tmp_path / "words.db") as say:
        assert kinds(say) == ["chair", "fridge", "ladder", "mop", "printer"]
        assert say.surroundings.scene().things is say.surroundings.scene().things
        assert say("go to the red chair").visited and say.robot.status.pose.x > 6
        assert say("go to the mop").visited and say.robot.status.pose.x < 1.2
        assert '"chat"' in say("who told you that?").reply


def test_a_move_waits_for_a_yes_and_claims_no_exact_spot():
    with talking(FLOOR) as say:
        assert say("the printer is in the kitchen now").decision == "ask" and not say.lexicon.facts()
        say("yes")
        assert say("where is the printer?").reply == "The grey printer is somewhere in the kitchen, I was told."
        turn = say("go to the printer")
        assert [*turn.visited] == ["printer"] and "exact spot" in turn.reply and say.robot.status.pose.x > 6
        say("the printer is here now"), say("yes")
        assert "right where I am" in say("where is the printer?").reply
        assert kinds(say) == ["fridge", "ladder", "printer"]


def test_what_is_gone_no_longer_blocks_the_way_until_that_is_undone():
    with talking(FLOOR) as say:
        say("the ladder is gone"), say("yes")
        assert kinds(say) == ["fridge", "printer"]
        say("move forward 4 m")
        assert say.robot.status.pose.x == pytest.approx(4)
        say("undo")
        assert "ladder" in kinds(say)


@pytest.mark.parametrize(
    ("line", "news"),
    [
        ("I put my umbrella in the kitchen", "there is an umbrella in the kitchen"),
        ("the ladder is no longer in the lab", "the yellow ladder is gone"),
        ("there's a 3D scanner in the kitchen", "there is a 3d scanner in the kitchen"),
    ],
)
def test_news_that_is_not_plain_waits_for_a_yes(line, news):
    assert first_turn(line, FLOOR).reply == f"Shall I note that {news}?"


def test_people_come_and_go_by_name(tmp_path):
    with talking(FLOOR, lexicon_path=tmp_path / "words.db") as say:
        for line in ("Tariq is in the lab", "Tariq is in the kitchen", "Tariq has gone back to the lab"):
            assert say(line).decision == "ask"
            say("yes")
    with talking(FLOOR, lexicon_path=tmp_path / "words.db") as say:
        assert say("who is in the lab?").reply == "Tariq."
        say("Tariq went home"), say("yes")
        assert "person" not in kinds(say)


def test_the_speaker_stays_put_for_a_while(monkeypatch):
    with talking(FLOOR) as say:
        say("I'm in the kitchen, come here")
        assert say.robot.status.pose.x > 6
        monkeypatch.setattr(hearsay, "SPEAKER_STAYS", timedelta(seconds=-1))
        assert "don't know where you are" in say("come to me").reply


def test_a_second_name_is_the_same_room():
    with talking(FLOOR) as say:
        say("the kitchen is also called the break room")
        assert [*say("go to the break room").visited] == ["kitchen"]


def test_warnings_and_complaints_neither_move_nor_teach():
    lines = """there's a dog behind you! | watch out, there's a box | there's a box here! | there's a problem here
    | there's a box in the way | there's a box here? | ugh, there's a box here | I think there's a box here
    | there's a dog here | there's a mess in the kitchen | there's always a ladder here | there was a box here
    | I'm looking for a box in the kitchen | my patience is gone | the ladder is not gone | I'm in a hurry
    | there's a ladder here and a printer in the lab!
    | lunch is in the kitchen | the ladder is not in the kitchen any more
    | stop, there's a box here | there's a stupid box here | there's a printer in the lab"""
    for line in lines.split("|"):
        decision = decided(line.strip(), FLOOR)
        assert not (decision.lessons or decision.steps), line
    with talking(FLOOR) as say:
        say("turn left")
        assert say("there's a box here again").decision != "act"


def test_waypoints_are_saved_listed_renamed_and_removed():
    with talking(FLOOR) as say:
        for line in ("save waypoint 3", "add a waypoint called charger", "save current position as wp1"):
            say(line)
        say("rename waypoint 3 to loading bay")
        assert '"loading bay", "charger", "wp1"' in say("list the waypoints").reply
        assert say("rename wp1 to charger").decision == "refuse"
        for line in ("remove the charger waypoint", "delete waypoint wp1", "remove the loading bay"):
            say(line)
        assert not say.lexicon.entries()
        assert "never taught" in say("remove the charger waypoint").reply
        say("store waypoint tool rack")
        assert "tool rack" in [entry.word for entry in say.lexicon.entries()]
