import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.clutter import clutter
from tests.worlds import first_turn, meant, talking, world
from world.worldfile import World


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
