"""Only a plain lesson is stored at once. One that is inferred, or that replaces another, waits for a "yes"."""

import pytest

from tests.worlds import talking


def learned(turns):
    with talking() as say:
        for text in turns.split(" | "):
            say(text)
        return {entry.word: entry.meaning or entry.pose for entry in say.lexicon.entries()}


@pytest.mark.parametrize(
    "turns",
    [
        "you're in my way | yes",
        "the sofa is filthy | yes",
        "this is hopeless | yes",
        "this is the trouble | yes",
        "this is the wrong room",
        "you're in the corner",
        "we're in the pantry?",
        "the table is a mess | yes",
        "the problem is the sofa | yes",
        "go to the sofa | call it a night",
        "rain means no ball",
        "the kitchen is a pigsty",
        "call the sofa, Sue",
        "this is my thesis",
        "this is the spot",
        "the sofa is now wet",
        "a dog is a table",
        "go to the dax | just the table then",
        "go to the dax | the table is brown",
        "call the kitchen please",
        "call me tomorrow",
        "remember the sofa incident",
        "don't call the sofa Bob",
        "call the sofa Bob?",
        "turn left means turn right",
        "go to the dax | oops, I meant the table",
        "go to the dax | the kitchen instead",
        "go to the dax | go to the red thing",
        "go to the dax | the table?",
        "go to the dax | where is the door? | the table",
        "go to the dax | that's a good question",
    ],
)
def test_nothing_is_learned(turns):
    assert learned(turns) == {}


@pytest.mark.parametrize(
    ("turns", "word"),
    [
        ("this is the atrium", "atrium"),
        ("this is the loading bay", "loading bay"),
        ("this is lab 3", "lab 3"),
        ("we're in the pantry", "pantry"),
        ("call that spot HQ", "hq"),
        ("call this spot problem", "problem"),
        ("the sofa is Bertha", "bertha"),
        ("zog is the red ball", "zog"),
        ("remember the sofa as base", "base"),
        ("you're in the corner | yes", "corner"),
        ("call the sofa Bob? | yes", "bob"),
        ("go to the dax | I mean the table", "dax"),
    ],
)
def test_a_lesson_is_learned(turns, word):
    assert [*learned(turns)] == [word]


def test_a_word_that_was_taken_back_still_leaves_the_robot_going_where_it_was_sent():
    with talking() as say:
        say("go to the dax")
        assert say("sorry, the table").visited == ("table",)


@pytest.mark.parametrize(("answer", "meant"), [("yes", "door"), ("no", "sofa"), ("turn left", "sofa")])
def test_a_meaning_is_replaced_only_after_a_yes(answer, meant):
    assert learned(f"call the sofa Bob | call the door Bob | {answer}") == {"bob": meant}


def test_a_place_of_the_world_is_moved_only_after_a_yes():
    assert learned("this is the kitchen") == {}
    assert learned("this is the kitchen | yes") == {"kitchen": (0, 0, 0)}


def test_a_lesson_that_is_put_right_at_once_needs_no_yes():
    assert learned("call the sofa Bob | no, Bob is the door, not the sofa") == {"bob": "door"}


def test_saying_a_lesson_twice_leaves_one_thing_to_undo():
    assert learned("call the sofa Bob | call the sofa Bob | undo") == {}
