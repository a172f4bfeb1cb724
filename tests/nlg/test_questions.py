import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.clutter import clutter
from tests.worlds import first_turn, meant, talking, world
from world.worldfile import World, parse_world


def offered(text, where):
    return [option.text for option in first_turn(text, where).options]


@settings(max_examples=30)
@given(st.integers(0, 100_000), st.integers(2, 14))
def test_truthful_answers_lead_to_the_one_meant_by_options_that_stand_alone(seed, twins):
    rng = Random(seed)
    where = World(clutter(rng, 30, twins))
    target = rng.choice(where.scene.things[:twins])
    with talking(where) as say:
        turn, asked = say(f"go to the {target.colour} {target.kind}"), 0
        while turn.decision == "ask":
            asked += 1
            assert 1 <= len(turn.options) <= 4 and asked <= 6
            for option in turn.options if turn.pose == where.scene.robot else ():
                assert not re.search(r"\d", option.text)
                assert len(option.things) > 1 or meant(option.text, where) == option.things[0].id
            turn = say(next((str(n) for n, one in enumerate(turn.options, 1) if target in one.things), "none"))
    assert turn.visited == (target.id,)


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (("a red cube 2 0.2", "b red cube 5 -0.2"), ["the nearest red cube", "the farthest red cube"]),
        (("a red cube 3 1", "b red cube 3 -1"), ["the leftmost red cube", "the rightmost red cube"]),
        (("a red cube 2 1", "b blue cube 5 -1"), ["the red cube", "the blue cube"]),
        (("a red cube 2 1 0.2", "b red cube 5 -1 0.6"), ["the small red cube", "the big red cube"]),
    ],
)
def test_options_use_what_is_plainest_to_see(lines, options):
    assert offered("go to the cube", world(*lines)) == options


def test_no_ordinal_counts_things_at_nearly_the_same_distance():
    arc = world("a red cube 3.9 1", "b red cube 4.05 0", "c red cube 3.95 -1", "d red cube 3.5 2", "e red cube 3.55 -2")
    assert not re.search("nearest|farthest", first_turn("go to the cube", arc).reply)


def test_a_landmark_is_used_only_if_it_is_itself_clear():
    cubes = ("a red cube 2 0", "b red cube 6 0", "c red cube 4 2", "d red cube 4 -2", "e red cube 4 0")
    with talking(world(*cubes, "p green plant 4.6 0.4")) as say:
        say("go to the cube")
        assert say("none").options[0].text == "the red cube next to the green plant"
    with talking(world(*cubes, "p green plant 4.6 0.4", "q green plant 9 5")) as say:
        say("go to the cube")
        assert "the green plant" not in say("none").reply


def test_many_candidates_are_split_by_an_attribute():
    where = World(clutter(Random(2), 300))
    assert all(re.fullmatch(r"one of the \w+ cubes", text) for text in offered("go to the cube", where))


def test_one_likely_candidate_gets_a_yes_or_no_question():
    assert offered("go to the purple cube", world("a red cube 2 1", "b blue ball 2 -1")) == ["the red cube"]


def test_where_words_fail_it_drives_to_one_and_asks():
    with talking(world("a red cube 6 0.16", "b red cube 6.05 -0.16")) as say:
        turn = say("go to the cube")
        assert (turn.decision, turn.options[0].text, turn.visited) == ("ask", "this one", ("a",))
        assert say("yes").visited == ("a",)


def test_on_arrival_the_others_are_offered_by_where_they_lie_from_this_one():
    with talking(world("a red cube 6 0.16", "b red cube 6.05 -0.16")) as say:
        assert [option.text for option in say("go to the cube").options] == ["this one", "the red cube right of it"]
        assert say("the one to the right of it").visited == ("b",)


def test_a_lead_that_is_plain_in_one_line_of_sight_is_a_close_call_across_the_room():
    assert offered("go to the cube", world("a red cube 4 0", "b red cube 4.8 0"))[0] == "the nearest red cube"
    across = world("a red cube 2.4 3.2", "b red cube 2.9 -3.9", "c red cube 8 3.4", "d red cube 8 -3.7")
    assert "the nearest red cube" not in offered("go to the cube", across)


def test_a_row_is_counted_along_but_a_crowd_is_not():
    row = world(*(f"c{n} red cube 4 {n - 3}" for n in range(7)))
    crowd = world(*(f"c{n} red cube {2 + 3 * n % 7} {n - 3}" for n in range(7)))
    assert "second" in first_turn("go to the cube", row).reply
    assert not re.search("second|third|fourth", first_turn("go to the cube", crowd).reply)


def test_a_close_call_is_still_offered_where_the_robot_may_not_drive_up():
    where = world("a red cube 4 1", "b red cube 4.05 0.6", "p green plant -3 0")
    turn = first_turn("go to the plant, then go to the cube", where)
    assert [option.text for option in turn.options] == ["the leftmost red cube", "the rightmost red cube"]


def test_look_alikes_are_split_by_room_and_then_told_apart_inside_it():
    rooms = [
        {"name": name, "polygon": [[x, -3], [x + 5, -3], [x + 5, 3], [x, 3]]} for name, x in (("lab", -1), ("shop", 4))
    ]
    spots = ("2 2", "3 -2", "3.5 0", "5 2", "6 -2", "8 0", "1 1", "1 -1", "2 -1", "2 0.5", "3 1.2", "3 -1")
    with talking(world(*(f"c{n} red chair {spot}" for n, spot in enumerate(spots)), rooms=rooms)) as say:
        options = [option.text for option in say("go to the chair").options]
        assert options == ["one of the red chairs in the lab", "one of the red chairs in the shop"]
        options = say("the one in the shop").options
        assert {thing.id for option in options for thing in option.things} == {"c3", "c4", "c5"}
        assert all(option.text.endswith("in the shop") for option in options)


TOWN = parse_world(
    {
        "objects": [
            {"type": "clinic", "x": 3, "y": 4, "names": ["Oak Hill Pet Care"]},
            {"type": "cafe", "x": 3, "y": 0, "names": ["Beanery"]},
            {"type": "cafe", "x": 7, "y": 0, "names": ["Beanery"]},
            {"type": "trash can", "x": 5, "y": -4, "names": ["bin"]},
        ]
    }
)


def test_a_thing_with_a_proper_name_is_offered_by_it():
    names = {"oak hill pet care", "the nearest beanery", "the farthest beanery", "the trash can"}
    assert set(offered("go to the zorp", TOWN)) == names
    assert offered("we could go to the clinic", TOWN) == ["go to oak hill pet care"]


@pytest.mark.parametrize("answer", ["{text}", "{way}", "the one to the {way} of it", "on the {way}"])
def test_a_direction_from_this_one_narrows_to_all_that_lie_that_way(answer):
    with talking(World(clutter(Random(0), 30, 30))) as say:
        say("go to the cube")
        that_way = max(say("1").options, key=lambda option: len(option.things))
        turn = say(answer.format(text=that_way.text, way=that_way.way))
        assert len(that_way.things) > 1 and turn.decision == "ask"
        assert {thing for option in turn.options for thing in option.things} <= set(that_way.things)
