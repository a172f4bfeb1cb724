"""New words and new kinds, learned from the camera."""

import pytest

from grounder.lexicon import rules
from tests.dialog.discovery import scene, talking


@pytest.fixture
def lexicon(tmp_path):
    return tmp_path / "words.db"


def teach(lexicon, word, kind):
    with talking(scene(f"red {kind} 1.6 0.2"), lexicon) as user:
        assert user.insist(f"go to the {word}", 0)[-1].visited


def test_the_three_hardware_scenes_of_the_thesis(lexicon):
    """A sphere is the helmet, a cylinder the soap bottle, and a hydrant the ball that it has never seen."""
    box, helmet, soap, cone = "brown cube 2 -1", "white sphere 2 -0.3", "green cylinder 2 0.4", "orange cone 2 1.1"
    with talking(scene(box, helmet, soap, cone), lexicon) as user:
        turn = user.say("move towards the box")
        assert (user.at, len(turn.steps)) == (0, 1)
    with talking(scene(box, helmet, cone), lexicon, may_ask=False) as user:
        user.say("move towards the cone")
        assert user.at == 2
    for text, meant in [("move to the wumble", 0), ("go to the cone", 1)]:
        with talking(scene("orange hydrant 2 -0.8", "orange cone 2 0.8"), lexicon, may_ask=False) as user:
            user.say(text)
            assert user.at == meant


@pytest.mark.parametrize("perception", ["camera", "ideal"])
def test_a_new_kind_is_asked_about_once_and_known_ever_after(lexicon, perception):
    world = scene("red drill 2 -1", "blue drill -1 2", "blue cone 2 1")
    with talking(world, lexicon, (perception,)) as user:
        question = user.say("go to the red wumble")
        assert (question.decision, user.at, user.lexicon.entries(), user.snapshots()) == ("ask", None, (), [])
        user.say("yes")
        assert (user.at, user.meanings("wumble")) == (0, [("wumble", True)])
        assert len(user.snapshots("wumble")) > 1  # the approach added to the first sight
        assert (user.say("go to the blue wumble").decision, user.at) == ("act", 1)
    with talking(scene("green mailbox 1.5 0", "green drill -1.5 -1"), lexicon, (perception,)) as user:
        assert (user.say("go to the wumble").decision, user.at) == ("act", 1)


def test_arrivals_add_snapshots_up_to_a_bound(lexicon, monkeypatch):
    monkeypatch.setattr(rules, "MOST_SNAPSHOTS", 5)
    counts = []
    for y in (-0.9, -0.3, 0.3, 0.9):
        with talking(scene(f"red cylinder 2.2 {y}"), lexicon) as user:
            user.say("go to the cylinder")
            counts.append(len(user.snapshots("cylinder")))
    assert counts == [2, 4, 5, 5]


@pytest.mark.parametrize("kind", ["sphere", "cube", "cylinder"])
def test_a_plain_solid_is_still_itself_from_close_by(kind):
    with talking(scene(f"blue {kind} 2.7 0")) as user:
        assert user.say(f"go to the {kind}").visited
        assert [thing.kind for thing in user.known] == [kind]


def test_a_word_for_a_known_kind_is_a_synonym():
    with talking(scene("red cube 2 0", "blue cube -2 0", "blue sphere 2 1")) as user:
        user.insist("go to the red wumble", 0)
        assert (user.at, user.meanings("wumble"), user.snapshots("wumble")) == (0, [("cube", True)], [])
        assert (user.say("go to the blue wumble").decision, user.at) == ("act", 1)


def test_none_sends_the_search_on_to_what_is_out_of_view():
    with talking(scene("red cube 2 0", "red drill 2 1", "red mailbox -5 1")) as user:
        turns = user.insist("go to the wumble", 2)
        assert (turns[1].text, user.at, user.meanings("wumble")) == ("none", 2, [("wumble", True)])
        assert [thing.kind for thing in sorted(user.known, key=lambda one: one.y - one.x)] == ["cube", None, "wumble"]


@pytest.mark.parametrize("may_ask", [True, False])
def test_an_unknown_shape_is_never_taken_for_a_plain_solid(may_ask):
    with talking(scene("red drill 2 0"), may_ask=may_ask) as user:
        turn = user.say("go to the ball")
        assert (turn.decision, turn.visited, user.lexicon.entries()) == ("refuse", (), ())


def test_with_no_questions_a_learned_kind_is_not_guessed_at_again(lexicon):
    teach(lexicon, "wumble", "cone")
    with talking(scene("red drill 2 0"), lexicon, may_ask=False) as user:
        assert user.say("go to the wumble").decision == "refuse"


@pytest.mark.parametrize("may_ask", [True, False])
def test_a_correction_repairs_the_lesson_just_given(may_ask):
    with talking(scene("red mailbox 2 0", "blue sphere -2 0"), may_ask=may_ask) as user:
        user.insist("go to the hydrant", 0)
        user.say("no, that's a mailbox")
        assert [entry.word for entry in user.lexicon.entries()] == ["mailbox"]
        assert {one.kind for one in user.snapshots()} == {"mailbox"}
        user.say("go to the ball")
        assert (user.say("go to the mailbox").decision, user.at) == ("act", 0)


@pytest.mark.parametrize("may_ask", [True, False])
def test_a_correction_repairs_a_lesson_of_an_earlier_day(lexicon, may_ask):
    with talking(scene("red mailbox 1.6 0.2"), lexicon, may_ask=may_ask) as user:
        user.insist("go to the hydrant", 0)
    with talking(scene("blue mailbox 2 -0.5"), lexicon, may_ask=may_ask) as user:
        user.insist("go to the hydrant", 0)
        user.say("turn left")
    with talking(scene("green mailbox 2 0.5"), lexicon, may_ask=may_ask) as user:
        user.say("go to the green thing")
        user.say("no, that's a mailbox")
        assert (user.meanings("hydrant"), {one.kind for one in user.snapshots()}) == ([], {"mailbox"})
        assert [thing.kind for thing in user.known] == ["mailbox"]


def test_a_correction_spares_the_snapshots_that_were_right(lexicon):
    teach(lexicon, "wumble", "cone")
    with talking(scene("red drill 2 0"), lexicon) as user:
        right = user.snapshots()
        user.insist("go to the wumble", 0)
    with talking(scene("red drill 2 0"), lexicon) as user:
        user.say("go to the wumble")
        user.say("no, that's a drill")
        assert (user.snapshots("wumble"), user.meanings("wumble")) == (right, [("wumble", True)])


@pytest.mark.parametrize("word, answer", [("hydrant", "that's a mailbox"), ("wumble", "no, that's a mailbox")])
def test_naming_the_offered_thing_rules_it_out_and_teaches_its_kind(word, answer):
    with talking(scene("red mailbox 2 0")) as user:
        user.say(f"go to the {word}")
        assert not user.say(answer).visited
        assert (user.meanings(word), [thing.kind for thing in user.known]) == ([], ["mailbox"])


@pytest.mark.parametrize("word", ["wumble", "cone"])
def test_undo_leaves_nothing_of_a_lesson(word):
    with talking(scene("red cone 2 -1", "blue cone 2 1")) as user:
        user.insist(f"go to the red {word}", 0)
        assert user.say(f"go to the blue {word}").visited
        user.say("undo")
        assert (user.lexicon.entries(), user.snapshots(), {thing.kind for thing in user.known}) == ((), [], {None})


def test_naming_one_of_several_lookalikes_names_them_all():
    with talking(scene("red drill 2 -1", "blue drill 2 0", "green cone 2 1", "green drill -2 0")) as user:
        user.insist("go to the red wumble", 0)
        assert [thing.kind for thing in user.known].count("wumble") == 3
        assert (user.say("go to the green wumble").decision, user.at) == ("act", 3)


def test_looks_are_not_claimed_from_too_poor_a_view():
    with talking(scene("red drill 1.5 1.35")) as user:  # the frame's edge cuts it
        user.say("where is the red thing")
        assert (user.say("that's a drill").decision, user.lexicon.entries()) == ("refuse", ())


LANDMARKED = scene("red cone 2 -1", "blue mailbox 2 -0.3", "green cone 2 1.4")


@pytest.mark.parametrize("may_ask", [True, False])
@pytest.mark.parametrize("first, second", [("wumble", "fazzle"), ("cone", "mailbox")])
def test_two_unknowns_in_one_sentence_are_both_learned(first, second, may_ask):
    with talking(LANDMARKED, may_ask=may_ask) as user:
        turn = user.say(f"go to the {first} next to the blue {second}")
        while turn.decision == "ask":
            turn = user.answer(turn, 0 if first in turn.not_understood else 1)
        assert user.at == 0
        assert {thing.colour: thing.kind for thing in user.known} == {"red": first, "blue": second, "green": first}


def test_a_new_colour_word_is_confirmed_and_then_holds_for_any_kind():
    with talking(scene("red sphere 2 -1", "blue sphere 2 1", "blue cube 3 0", "red cube -2 0")) as user:
        user.insist("go to the rojo ball", 0)
        assert (user.at, user.meanings("rojo")) == (0, [])
        user.say("yes")
        assert user.meanings("rojo") == [("red", True)]
        assert (user.say("go to the rojo cube").decision, user.at) == ("act", 3)


def test_rival_guesses_stay_alive_until_a_later_scene_settles_them(lexicon):
    shapes = ["drill", "cone"]
    with talking(scene("red drill 2 -0.8", "red cone 2 0.8"), lexicon, may_ask=False) as user:
        assert "guessing" in user.say("go to the wumble").reply
        assert [confirmed for _, confirmed in user.meanings("wumble")] == [False, False]
        wrong, right = shapes[user.at], shapes[1 - user.at]
    with talking(scene(f"blue {right} -2 0", "blue hydrant 2 0"), lexicon, may_ask=False) as user:
        user.say("go to the wumble")
        assert user.at == 0
    with talking(scene(f"green {wrong} 1.5 0", f"green {right} 2 1.4"), lexicon, may_ask=False) as user:
        user.say("go to the wumble")
        assert user.at == 1
        assert not any(confirmed for _, confirmed in user.meanings("wumble"))


def test_a_confirmed_answer_clears_the_guesses_and_their_snapshots(lexicon):
    world = scene("red drill 2 -0.8", "red cone 2 0.8")
    with talking(world, lexicon, may_ask=False) as user:
        user.say("go to the wumble")
        other = 1 - user.at
    with talking(world, lexicon) as user:
        assert len(user.insist("go to the wumble", other)) > 1
        assert (user.at, user.meanings("wumble")) == (other, [("wumble", True)])
        assert {one.kind for one in user.snapshots()} == {"wumble"}
        assert sorted(str(thing.kind) for thing in user.known) == ["None", "wumble"]


def test_a_new_word_is_not_taken_for_a_slip_while_there_is_more_to_see(lexicon):
    with talking(scene("red cube 2 -0.6", "blue drill 2 0.6"), lexicon) as user:
        assert '"blick"' in user.say("go to the blick").reply
        assert user.at is None


def test_a_statement_about_an_unfamiliar_thing_teaches_its_kind(lexicon):
    with talking(scene("red cube 2 -0.6", "blue drill 2 0.6"), lexicon) as user:
        user.say("the blue thing is a drill")
        assert user.say("go to the drill").decision == "act"
        assert user.at == 1


@pytest.mark.parametrize("repair", ["no, the orange one", "this is a hydrant | go to the cone | yes"])
def test_a_wrong_answer_can_be_put_right(lexicon, repair):
    with talking(scene("red hydrant 2 -0.7", "orange cone 2 0.7"), lexicon) as user:
        for text in ("go to the cone", "the red one", *repair.split(" | "), "turn around", "go to the cone"):
            turn = user.say(text)
        assert (turn.decision, user.at) == ("act", 1)


def test_after_a_failed_search_that_means_nothing(lexicon):
    with talking(scene("red hydrant 2 0"), lexicon) as user:
        for text in ("go to the hydrant", "yes", "go to the purple cube", "none", "no, that's a mailbox"):
            user.say(text)
        assert [entry.word for entry in user.lexicon.entries()] == ["hydrant"]


def test_again_repeats_the_steps_before_a_search_too(lexicon):
    with talking(scene("red cube 2 0", "blue sphere -2 0"), lexicon) as user:
        first = user.say("go to the cube, then the sphere")
        assert len(first.visited) == 2
        assert user.say("again").visited == first.visited


@pytest.mark.parametrize("denial", ["no", "not that one"])
def test_a_guess_that_was_denied_is_not_made_again(lexicon, denial):
    with talking(scene("red hydrant 2 -0.7", "orange cone 2 0.7"), lexicon, may_ask=False) as user:
        user.say("go to the wumble")
        first = user.at
        user.say(denial)
        user.say("go to the wumble")
        assert {first, user.at} == {0, 1}
