"""Things out of view, and things that are not where they were."""

import json
import re
from dataclasses import replace

import pytest

from dialog.state.steps import LookFor
from tests.dialog.discovery import scene, talking
from world.geometry import Pose, distance


def viewpoints(user):
    """Fills with the share of the floor that had been seen, as the search set off for each."""
    shares = set()

    def note():
        if (activity := user.conversation.view.activity).detail.endswith("seen"):
            shares.add(activity.share)

    user.on_motion(note)
    return shares


def shares_seen(user):
    return [int(share) for text in user.remarks for share in re.findall(r"(\d+)% of the floor", text)]


def has_searched(turn):
    return any(isinstance(step, LookFor) for step in turn.steps)


def test_twenty_cubes_in_view_get_a_question_and_no_search():
    cubes = [f"red cube {1.8 + 0.6 * row} {0.5 * place + 0.12 * row - 1} 0.2" for row in range(4) for place in range(5)]
    with talking(scene(*cubes)) as user:
        turn = user.say("go to the cube")
        assert (turn.decision, turn.steps, turn.pose) == ("ask", (), Pose())


def test_a_seen_thing_beats_a_hypothesised_one_unless_its_colour_is_wrong():
    with talking(scene("red cube 2 -0.6", "green cube 2 0.6", "blue cube -2 0", "red sphere 2.8 0")) as user:
        for text, meant, searches in [("the ball", 3, False), ("the green cube", 1, False), ("the blue cube", 2, True)]:
            assert (has_searched(user.say(f"go to {text}")), user.at) == (searches, meant)


def test_what_is_ruled_out_is_not_driven_to_or_offered_again():
    with talking(scene("red cube 2 0", "red cube 2 1", "red cube -2 0")) as user:
        assert (len(user.insist("go to the cube", 2)), user.at) == (2, 2)
    with talking(scene("red cube 2 0", "red cube -2 0")) as user:
        assert user.say("go to the kitchen").decision == "ask"
        user.say("go to the cube")
        user.say("no, the other one")
        assert user.at == 1


@pytest.mark.parametrize("kind, word", [("cube", "cube"), ("cone", "wumble")])
def test_all_of_a_kind_includes_those_behind_the_robot(kind, word):
    with talking(scene(f"red {kind} 2 0", f"blue {kind} -2 1", "red drill 0 -2")) as user:
        assert len(user.insist(f"visit all the {word}s", 0)[-1].visited) == 2
        assert [thing.kind for thing in user.known].count(word) == 2


def test_colour_chooses_between_unknown_things():
    with talking(scene("red drill 2 -0.6", "green cone 2 0.6"), may_ask=False) as user:
        user.say("go to the green wumble")
        assert user.at == 1


def test_a_search_finds_what_is_hidden_and_tells_how_far_it_has_got():
    with talking(scene("grey cube 2 0 1.2", "red sphere 3.2 0")) as user:
        assert [thing.colour for thing in user.known] == ["grey"]
        turn = user.say("go to the red ball")
        assert (user.at, len(turn.visited)) == (1, 1)
        assert shares_seen(user) and shares_seen(user) == sorted(shares_seen(user))


@pytest.mark.parametrize("x, y", [(2.4, 0), (-1, 2.2)])
def test_a_search_goes_first_where_the_words_point(x, y):
    world = scene("grey cube 2.4 0 1", "blue cylinder -1 2.2 1", f"red sphere {1.4 * x} {1.4 * y} 0.2")
    with talking(world) as user:
        looks = viewpoints(user)
        user.say(f"go to the ball behind the {'cube' if x > 0 else 'cylinder'}")
        assert user.at == 2
        assert len(looks) <= 2


def test_a_search_says_when_there_is_nowhere_left_and_can_be_had_again():
    with talking(scene("red cube 2 0")) as user:
        looks = viewpoints(user)
        turn = user.say("find the ball")
        assert (turn.decision, turn.visited, "looked everywhere" in turn.reply) == ("refuse", (), True)
        assert max(looks) > 0.9
        user.rearrange(scene("red cube 2 0", "blue sphere -1 -1").scene.things)
        user.say("find the ball")
        assert user.at == 1


HIDDEN = scene("grey cube 1.5 0 1", "red sphere 2.5 0")


@pytest.mark.parametrize("stop", [lambda chat: chat.interrupt(), lambda chat: chat.say("stop")], ids=["key", "word"])
def test_a_stop_at_any_moment_ends_the_search_and_all_that_was_to_follow(stop):
    def run(moment):
        with talking(HIDDEN) as user:
            poses = []
            user.on_motion(
                lambda: (poses.append(user.robot.status.pose), len(poses) == moment and stop(user.conversation))
            )
            return user.say("go to the ball, then turn left").pose, poses

    whole = run(0)[1]
    ends_of_motions = [
        n
        for n, (a, b, c) in enumerate(zip(whole, whole[1:], whole[2:], strict=False), 2)
        if (a.yaw == b.yaw) != (b.yaw == c.yaw)
    ]
    moments = sorted({*range(20, len(whole), 60), *ends_of_motions[::2], *ends_of_motions[-2:]})
    assert len(moments) > 8
    for moment in moments:
        assert run(moment)[0] == whole[moment - 1], moment


def test_a_thing_that_has_gone_is_not_reported_as_reached():
    with talking(scene("red cube 2.5 0")) as user:
        user.say("turn around")
        user.rearrange([])
        turn = user.say("go to the cube")
        assert (turn.failed, turn.visited, "no longer there" in turn.reply, user.known) == (True, (), True, ())


def test_a_thing_moved_to_floor_that_was_seen_empty_is_found_again():
    with talking(scene("red cube 2.5 0", "blue sphere -2 0")) as user:
        user.say("go to the ball")
        user.rearrange([user.things[0]._replace(x=0, y=2), user.things[1]])
        user.say("go to the cube")
        user.say("go to the cube")
        assert (user.at, len(user.known)) == (0, 2)


def test_a_thing_that_moves_during_the_approach_is_followed():
    with talking(scene("red cube 3 0")) as user:
        moved = [user.things[0]._replace(y=0.8)]
        user.on_motion(lambda: user.rearrange(moved))
        assert (len(user.say("go to the cube").visited), user.at, len(user.known)) == (1, 0, 1)


@pytest.mark.parametrize("other", ["red sphere", "blue cube", "red drill"])
def test_a_thing_swapped_for_another_is_not_reported_as_reached(other):
    with talking(scene("red cube 2.5 0")) as user:
        user.say("turn around")
        user.rearrange(scene(f"{other} 2.5 0").scene.things)
        turn = user.say("go to the red cube")
        assert (turn.failed, turn.visited) == (True, ())


def test_things_are_remembered_in_their_own_world_only(tmp_path):
    first, second, lexicon = scene("red cube -2 0"), scene("blue sphere -2 1"), tmp_path / "words.db"
    with talking(first, lexicon) as user:
        user.say("go to the cube")
    with talking(second, lexicon) as user:
        assert user.known == ()
        user.say("go to the ball")
    with talking(first, lexicon) as user:
        assert [thing.kind for thing in user.known] == ["cube"]
        assert (has_searched(user.say("go to the cube")), user.at) == (False, 0)


def test_nothing_but_pixels_comes_from_the_simulator():
    """Worlds that look alike get the same conversation, whatever their labels and whatever is out of view."""
    plain = scene("red cube 2 0", "blue cone 2 1", name="lab")
    cube, cone = plain.scene.things
    disguised = (
        cube._replace(id="bertha", kind="box", names=("bertha",), attributes=(("owner", "ada"),)),
        cone._replace(kind="traffic cone"),
        cube._replace(id="far", kind="sphere", x=-40),
    )
    records = []
    for world in (plain, replace(plain, scene=replace(plain.scene, things=disguised))):
        with talking(world) as user:
            script = ["what do you see", "where is bertha", "where is the ball", "go to the cone", "yes", "the cube"]
            records.append(json.dumps([user.say(text).record() for text in script]))
    assert records[0] == records[1]


def test_the_camera_adds_to_a_world_file_without_doubling_it():
    world = scene("red cone 2 -0.6", "blue cube 2 0.6")
    with talking(world, perception=("map", "camera")) as user:
        user.rearrange([*user.things, *(one._replace(id="o2") for one in scene("green sphere -2 0").scene.things)])
        assert user.say("go to the cone").visited == ("o0",)
        user.say("go to the ball")
        assert (user.at, len(user.known)) == (2, 3)
        assert distance(user.known[2], user.things[2]) < 0.1
