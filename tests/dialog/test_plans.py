"""Each step of a command is grounded when its time comes, and what can be asked before setting off is."""

import json
import os
import subprocess
import sys
from itertools import groupby
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.clutter import clutter
from dialog.deciding.choosing import SURE_ENOUGH
from tests.dialog.discovery import scene
from tests.dialog.discovery import talking as seeing
from tests.worlds import first_turn, talking, world
from world.geometry import Pose
from world.scene import Scene
from world.worldfile import World, demo_world, world_data

PLAYGROUND = demo_world()
STEPS = [
    *(f"go to the {goal}" for goal in ("box", "table", "kitchen", "office", "red ball", "yellow cone", "blue ball")),
    *(f"go to the {rank} {kind}" for rank in ("nearest", "farthest", "leftmost") for kind in ("ball", "cone")),
    *("go to the ball on the right", "go to the cone behind you", "go to any orange cone", "visit all the blue balls"),
    *("go to the other one", "go to the green one", "go to the next cone", "go to the ball nearest to it"),
    *("face it", "face the nearest cone", "face north", "face away from the table", "go behind the box", "come here"),
    *("turn left", "turn right 30 degrees", "turn around", "turn left twice", "another 20 degrees", "look around"),
    *("move forward 40 cm", "back up 1 m", "move 50 cm to the left", "wait 2 seconds", "go back", "dock"),
    *("call this spot base camp", "go to base camp", "call the nearest ball Bob", "go to Bob", "forget Bob"),
    *("a crate is a box", "go to the crate", "set your pose to the office", "undo", "go to the cone behind it"),
    *("tell me where you are", "where is the nearest ball", "how far is the table", "how many balls are on the left"),
]


def ending(say, turns):
    """A goal that is named twice running is driven to once."""
    visited = [goal for goal, _ in groupby(goal for turn in turns for goal in turn.visited)]
    return turns[-1].record()["pose"], visited, [entry._replace(pose=None) for entry in say.lexicon.entries()]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(STEPS), min_size=2, max_size=4, unique=True))
def test_one_breath_and_step_by_step_end_alike(steps):
    with talking(PLAYGROUND) as at_once, talking(PLAYGROUND) as in_turn:
        whole, parts = at_once(", then ".join(steps)), []
        for step in steps:
            parts.append(in_turn(step))
            if parts[-1].decision in ("ask", "refuse") or parts[-1].failed:
                break
        is_held_up = parts[-1].decision in ("ask", "refuse")
        if whole.decision in ("ask", "refuse") and not whole.steps:  # it saw that a step could not be taken
            assert is_held_up or parts[-1].failed, whole.reply
            assert (whole.pose, at_once.lexicon.entries()) == (PLAYGROUND.scene.robot, ())
            return
        assert (whole.decision in ("ask", "refuse")) == is_held_up, (whole.reply, parts[-1].reply)
        assert ending(at_once, [whole]) == ending(in_turn, parts)
        assert [one.pose for one in at_once.lexicon.entries()] == [one.pose for one in in_turn.lexicon.entries()]
        assert all(part.reply in whole.reply for part in parts if part.decision == "reply")


def test_a_spot_is_named_and_a_question_answered_on_arrival():
    with talking(PLAYGROUND) as say:
        turn = say("go to the kitchen, then call this spot pantry")
        assert (turn.decision, [one.pose for one in say.lexicon.entries()]) == ("act", [Pose(0, 3, 1.57)])
        turn = say("go to the table then tell me where you are")
        assert f"x = {turn.pose.x:.1f} m, y = {turn.pose.y:.1f} m" in turn.reply


def test_a_step_that_depends_on_where_it_gets_to_is_announced_in_the_users_words():
    with talking(PLAYGROUND) as say:
        turn = say("go to the box, then go to the nearest ball")
    assert turn.reply.startswith("I'll go to the brown box, then go to the nearest ball. ")
    assert turn.visited == ("box", "blue-ball-2")
    assert first_turn("go to the box, then go to the nearest ball", PLAYGROUND).steps == turn.steps


def test_nothing_is_learned_at_a_spot_that_was_never_reached():
    with talking() as say:
        assert say("forward 5 m, then call this spot the end").failed
        assert say.lexicon.entries() == ()


@pytest.mark.parametrize(
    "later",
    [
        "go to the blue ball",
        "go to the nearest lamp",
        "go to the zib",
        "move forward",
        "back up 20 m",
        "how big is the ball",
    ],
)
def test_a_doubt_about_a_later_step_is_asked_about_before_setting_off(later):
    with talking() as say:
        turn = say(f"go to the sofa, then turn left, then {later}")
    assert (turn.decision, turn.pose) == ("ask", Pose())


def test_a_tie_that_will_arise_on_arrival_is_asked_about_in_words_that_hold_now():
    tied = world("a red ball 6 2", "b red ball 4 2", "c red ball 0 -1", places=[{"name": "hall", "x": 5, "y": 0}])
    with talking(tied) as say:
        asked = say("go to the hall, then the nearest ball")
        assert (asked.pose, {thing.id for one in asked.options for thing in one.things}) == (Pose(), {"a", "b"})
        assert all(first_turn(one.text, tied).referents[0][0] in one.things for one in asked.options)
        assert say("the farthest one").visited == ("hall", "a")


def test_an_answer_holds_for_each_round_of_a_repeat_but_not_for_the_same_words_said_twice():
    with talking() as say:
        say("go to the blue ball, then the kitchen, and do that again")
        assert say("the big one").visited == ("far", "kitchen") * 2
        say("move forward, then turn left, then move forward")
        assert say("20 cm").reply == "How far?"


@pytest.mark.parametrize(("text", "spot"), [("come back", (0, 0)), ("go back", (-2, 2))])
def test_come_back_ends_where_the_command_began_and_go_back_at_the_stop_before(text, spot):
    with talking() as say:
        assert say(f"go to the kitchen, go to the sofa, turn around, then {text}").pose[:2] == pytest.approx(spot)


@pytest.mark.parametrize(
    "order", ["face away from the table", "undock", "wait 2 seconds", "look around", "set your pose to the kitchen"]
)
def test_any_order_can_be_taught_as_a_route(order):
    with talking(PLAYGROUND) as say:
        say(f"shy means {order}")
        assert say("shy").steps == first_turn(order, PLAYGROUND).steps != ()


def test_a_camera_may_find_a_later_steps_target_on_the_way():
    with seeing(scene("grey cube 2 0 1", "red sphere 3.4 0.9")) as user:
        turn = user.say("go to the cube, then go to the ball, then turn around, then face it")
        assert (len(turn.visited), turn.decision, user.at) == (2, "act", 1)


def test_what_follows_a_search_is_checked_before_it():
    with seeing(scene("red sphere -2 0")) as user:
        turn = user.say("find the ball, then move forward")
        assert (turn.reply, turn.pose) == ("How far?", Pose())


@settings(max_examples=120)
@given(st.integers(0, 10_000), st.booleans())
def test_it_goes_exactly_when_the_probability_that_it_reports_is_enough(seed, is_face_to_face):
    rng = Random(seed)
    things = clutter(rng, 10, twins=3).things
    where = World(Scene(things, speaker=Pose(9, 0, 3.14) if is_face_to_face else None))
    one, other = rng.sample(things, 2)
    place = rng.choice(["", "on the left", "on the right", f"behind the {other.kind}", f"left of the {other.kind}"])
    form = rng.choice(["go to the {} {}", "go to the {}, the one {}", "go to the {} {} zorbly"])
    turn = first_turn(form.format(one.kind, place), where)
    assert (turn.decision == "act") == (bool(turn.referents) and turn.referents[0][1] >= SURE_ENOUGH), turn.reply


def test_the_same_input_gives_the_same_record_in_any_process():
    rng, lines = Random(0), []
    for _ in range(40):
        crowd = clutter(rng, 12, twins=4)
        head, *marks = (f"{thing.colour} {thing.kind}" for thing in [crowd.things[0], *rng.sample(crowd.things, 3)])
        link = rng.choice(["next to", "behind", "left of", "closest to"])
        text = f"go to the {head} that is " + " and ".join(f"{link} the {mark}" for mark in marks)
        lines.append(json.dumps({"text": text, "world": world_data(World(crowd))}))
    command = [sys.executable, "-c", "from dialog.cli import main; main()", "ground"]
    records = {
        subprocess.check_output(command, input="\n".join(lines), text=True, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(records) == 1 and '"error"' not in records.pop()


def test_words_that_depend_on_the_viewpoint_say_which_is_meant():
    with talking(PLAYGROUND) as say:
        assert say("visit the box, then the blue ball").reply.startswith("From here, do you mean the nearest")
        chosen = say("the nearest one")
        assert chosen.visited == ("box", "blue-ball-1")
        assert "nearest" not in chosen.reply  # from the box, it is the farthest


def test_a_step_that_was_left_open_is_named_when_its_time_comes():
    with talking(PLAYGROUND) as say:
        assert "Now I'll go to the yellow cone." in say("visit the box, then the closest cone").reply
        assert "Now" not in say("visit the box, then the table").reply


def test_a_changed_answer_is_not_worded_like_the_first():
    with talking(PLAYGROUND) as say:
        say("visit the blue ball")
        say("the farthest")
        assert "the other blue ball" in say("no, the other one").reply


def test_what_was_confirmed_is_not_doubted_when_it_is_repeated():
    with talking(PLAYGROUND) as say:
        assert say("visit the table frobly").decision == "ask"
        say("yes")
        assert say("do that again").visited == ("table",)


@pytest.mark.parametrize(
    "lines", [["where is the cylinder? Then go there"], ["go to the cube", "is there a cylinder?", "go to it"]]
)
def test_it_may_be_something_that_was_asked_after_and_not_yet_seen(lines):
    with talking(demo_world("workshop")) as say:
        assert "I'll go to the green cylinder" in [say(line) for line in lines][-1].reply


def test_it_is_no_longer_the_last_goal_once_something_else_was_asked_after():
    with talking(PLAYGROUND) as say:
        say("visit the table")
        say("where is the piano?")
        assert say("go to it").decision == "ask"


@pytest.mark.parametrize(
    ("line", "goal"),
    [
        ("verde means green. Visit the verde ball.", "green-ball"),
        ("verde means green, and then visit the verde ball", "green-ball"),
        ("kiste means a box. Go to the kiste", "box"),
    ],
)
def test_a_word_for_a_label_ends_with_its_sentence(line, goal):
    with talking(PLAYGROUND) as say:
        assert say(line).visited == (goal,)
        assert [entry.category for entry in say.lexicon.entries()] != ["route"]


def test_a_route_may_run_over_several_sentences():
    with talking(PLAYGROUND) as say:
        assert not say("rounds means go to the box. Then go to the table.").visited
        assert say("rounds").visited == ("box", "table")


def test_a_taught_route_wins_over_a_verb_that_the_robot_cannot_obey():
    with talking(PLAYGROUND) as say:
        say("dance means turn left, then turn right")
        say("fetch means go to the kitchen")
        assert [step.told() for step in say("dance").steps] == ["turn left 90 degrees", "turn right 90 degrees"]
        assert say("fetch the red ball").decision == "refuse"


@pytest.mark.parametrize("line", ["stop docking", "stop waiting", "please stop jiggling"])
def test_stopping_whatever_it_is_doing_is_a_stop(line):
    with talking(PLAYGROUND) as say:
        assert say(line).record()["actions"] == [{"action": "stop"}]


@pytest.mark.parametrize("line", ["go to the box, then snarf the table", "face the table and glorp a red ball"])
def test_an_unknown_verb_in_a_later_step_is_asked_about(line):
    with talking(PLAYGROUND) as say:
        turn = say(line)
    assert (turn.decision, turn.pose) == ("ask", PLAYGROUND.scene.robot)
