"""Descriptions in a furnished room, where objects are boxes."""

import pytest

from tests.worlds import FLAT, first_turn, meant, talking
from world.errors import BadInput
from world.worldfile import parse_world


def furnished(*lines):
    """Each line is "id colour kind x y z" and the extent."""
    rows = (line.split() for line in lines)
    objects = [
        {"id": name, "color": colour, "type": kind, "x": x, "y": y, "z": z, "extent": extent}
        for name, colour, kind, *numbers in rows
        for x, y, z, *extent in [[*map(float, numbers)]]
    ]
    return parse_world({"objects": objects})


# The robot stands in the middle, and faces the east wall.
STUDY = furnished(
    *("north white wall 0 2.55 1.2 6 .1 2.4", "south white wall 0 -2.55 1.2 6 .1 2.4"),
    *("east white wall 3.05 0 1.2 .1 5 2.4", "west white wall -3.05 0 1.2 .1 5 2.4"),
    *("busy brown desk -2.6 0.2 .37 .7 1.4 .74", "clear brown desk 0 -2.1 .37 2.2 .7 .74"),
    *("southern black monitor -2.75 -0.1 .95 .15 .5 .4", "northern black monitor -2.75 0.5 .95 .15 .5 .4"),
    *("red red office_chair -1.8 0.2 .5 .6 .6 1", "cornered grey office_chair 2.6 -2.1 .5 .6 .6 1"),
    *("high black shelf 0 2.35 1.6 .9 .3 .1", "tall black shelf 2.8 0.5 .9 .35 .9 1.8"),
    *("sink white sink 0 2.25 .8 .6 .5 .2", "door brown door -1.8 2.5 1 .9 .08 2", "pane grey window 3 -1 1.5 .08 1 1"),
)


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("this is a black shelf. it is above the sink", "high"),
        ("there is a shelf . to its right is a window .", "tall"),
        ("go to the shelving unit above the sink", "high"),
        ("the higher shelf", "high"),
        ("go to the tall shelf", "tall"),
        ("the chair in the corner", "cornered"),
        ("go to the red chair", "red"),
        ("go to the desk that has two monitors", "busy"),
        ("go to the desk with nothing on it, then turn left", "clear"),
        ("the longer desk", "clear"),
        ("facing the desk, go to the monitor on the left", "southern"),
        ("the monitor on the right", "northern"),
        ("go to the monitor on your right", "southern"),
        ("with your back to the sink, it's the chair on the left", "cornered"),
        ("the wooden rectangular desk with a couple of screens on top", "busy"),
        ("the chair that is not at a desk", "cornered"),
    ],
)
def test_descriptions(text, target):
    assert meant(text, STUDY) == target


def test_what_cannot_be_checked_is_said_and_does_not_stop_it():
    turn = first_turn("this is a striped door. it is near the piano", STUDY)
    assert turn.decision == "act"
    assert all(word in turn.reply.partition("couldn't check")[2] for word in ("striped", "piano"))


@pytest.mark.parametrize(
    ("text", "likeliest"),
    [
        ("the sink next to the window", "sink"),
        ("this is a sink. it is under the window, next to a desk", "sink"),
        ("the sink is leaking. it is under the shelf", "sink"),
        ("the door is next to the sink", "door"),
        ("this is a door. if it is open you can see the hall", "door"),
    ],
)
def test_a_doubtful_description_has_its_referent_but_moves_nothing(text, likeliest):
    turn = first_turn(text, STUDY)
    assert not turn.steps
    assert turn.referents[0][0].id == likeliest


@pytest.mark.parametrize(
    "text",
    [
        "go to the wooden door at five",
        "go to the wooden door or the sink",
        "go to the desk with the sink",
        "when you face the sink, go to the wooden door",
        "don't go to the desk that has two monitors",
        "the desk has two monitors",
        "is the wooden door by the sink",
        "open the wooden door",
        "this door is old",
        "the door is closed. the sink is full",
        "careful, there is a chair. it is in the corner",
        "this is a black shelf. it is above the sink. never go there",
    ],
)
def test_a_skim_never_moves_it_on_what_is_no_plain_order_or_description(text):
    assert not first_turn(text, STUDY).steps


def test_several_sentences_describe_among_bare_things_too_and_teach_nothing():
    with talking(FLAT) as say:
        assert say("this is a blue ball. it is behind the table").visited == ("far",)
        assert say.lexicon.entries() == ()


def test_an_extent_gives_the_size_and_must_be_three_lengths():
    assert [thing.size for thing in STUDY.scene.things if thing.id == "clear"] == [2.2]
    with pytest.raises(BadInput, match="three lengths"):
        parse_world({"objects": [{"type": "desk", "x": 0, "y": 0, "extent": [1, 2]}]})
