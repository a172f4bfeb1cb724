import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.worlds import first_turn


def actions(text):
    turn = first_turn(text)
    words = (
        " ".join(f"{value:g}" if isinstance(value, int | float) else value for value in action.values())
        for action in turn.record()["actions"]
    )
    return ", ".join(words) if turn.decision == "act" else f"{turn.decision}: {turn.reply}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Would you kindly trundle over to the sofa, dear?", "go_to sofa"),
        ("I was hoping you could head to the kitchen", "go_to kitchen"),
        ("skitter over to the door", "go_to door"),
        ("nvaigate too teh sofaa", "go_to sofa"),
        ("go tothe tab le", "go_to table"),
        ("you go door now", "go_to door"),
        ("go and have a look at the sofa", "go_to sofa"),
        ("point the camera at the door", "face door"),
        ("turn left", "turn 90"),
        ("spin round", "turn 180"),
        ("look away from the door", "face door, turn 180"),
        ("go to the ball that is neither green, red nor small", "go_to far"),
        ("rotate one hundred and thirty five degrees clockwise", "turn -135"),
        ("to your left, turn one twenty", "turn 120"),
        ("make a quarter turn to the right", "turn -90"),
        ("turn to my left", "turn -90"),
        ("back up a foot and a half", "move -0.4572"),
        ("forward 2' 6\"", "move 0.762"),
        ("creep ahead 0,25 m", "move 0.25"),
        ("go north two metres", "face north, move 2"),
        ("move a yard to the left", "turn 90, move 0.9144"),
        ("move half a metre towards the door", "face door, move 0.5"),
        ("turn to face south west and snap a pic", "face southwest, photo"),
        ("photograph the sofa", "face sofa, photo"),
        ("take a picture of the giraffe", "photo"),
        ("wait two seconds then turn right. do that twice", "wait 2, turn -90, wait 2, turn -90"),
        ("wait two seconds then turn right twice", "wait 2, turn -90, turn -90"),
        ("go to the door after you have been to the sofa", "go_to sofa, go_to door"),
        ("before you go to the door, visit the sofa", "go_to sofa, go_to door"),
        ("go to the door but visit the sofa first", "go_to sofa, go_to door"),
        ("sofa -> table -> door", "go_to sofa, go_to table, go_to door"),
        ("visit every blue ball", "go_to near, go_to far"),
        ("go to any blue ball", "go_to near"),
        ("turn around and go to the ball on your far left", "turn 180, go_to red"),
        ("go to the blue, I mean red ball", "go_to red"),
        ("go to the leftmost ball, no, the rightmost one", "go_to red"),
        ("move back three uh two feet", "move -0.6096"),
        ("turn right ten deg turn right ten degrees", "turn -10"),
        ("don't go to the sofa, go to the door", "go_to door"),
        ("forget about the sofa and go to the door", "go_to door"),
        ("move forward 1 m and then stop", "move 1"),
        ("go to a ball, any but the blue ones", "go_to red"),
        ("go not to sofa, go to door", "go_to door"),
        ("red ball, er, box", "go_to box"),
        ("first go sofa, after go door", "go_to sofa, go_to door"),
        ("I've just had lunch, go to the door because we're late", "go_to door"),
        ("go to the door, Fido", "go_to door"),
        ("STOP", "stop"),
        ("stop going to the sofa", "stop"),
    ],
)
def test_commands(text, expected):
    assert actions(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "don't go to the sofa",
        "no go to sofa",
        "never mind the sofa",
        "don't bother going to the sofa",
        "do not turn left and go forward 1 m",
        "go to the sofa... no, forget it",
        "go to the sofa tomorrow",
        "tomorrow, go to the sofa",
        "go to the sofa, backwards",
        "go to the sofa, I'm kidding",
        "go to the sofa if it is free",
        "go to the sofa or the door",
        "go to the sofa without passing the moat",
        "go to the table, and don't go near the table",
        "go partway to the door",
        "go around the table",
        "move 1 m from the table",
        "get away from the sofa",
        "turn left at the table",
        "move forward -2 m",
        "move forward 1-2 m",
        "move forward 2 3 m",
        "move forward",
        "turn 45 degrees",
        "move forward 11 m",
        "did you go to the sofa",
        "why would you go to the sofa",
        "drive almost to the sofa",
        "visit the sofa later",
        "drive to the door in reverse",
        "roll backwards to the sofa",
        "I like the sofa",
        "the sofa is comfy",
        "the sofa?",
        "sniff sofa",
        "before going to the sofa",
        "go to the ball next to the dragon",
        "go to the bell",
        "there is a sofa on the left",
        "go to it",
        "the table has a ball behind it, go to that",
        "left 45 right 45",
        "red ball, blue",
    ],
)
def test_it_stays_put_unless_it_understood_a_whole_command(text):
    turn = first_turn(text)
    assert turn.steps == ()
    assert turn.reply


@pytest.mark.parametrize(
    "text",
    [
        "pick up the red ball",
        "go to the sofa and open the door",
        "bring me the bin",
        "turn the door off",
        "fly to the sofa",
    ],
)
def test_what_needs_an_arm_is_refused_as_a_whole_with_an_offer(text):
    turn = first_turn(text)
    assert (turn.decision, turn.steps) == ("refuse", ())
    assert "Shall I go to" in turn.reply


def test_a_refusal_still_says_what_was_meant():
    assert first_turn("pick up the ball behind the table").referents[0][0].id == "far"


def test_it_says_which_words_it_missed_and_suggests_a_sentence_that_works():
    reply = first_turn("whither wilt").reply
    assert "whither" in reply or "wilt" in reply
    suggestion = first_turn("if only").reply.rpartition("You could say ")[2].strip('".')
    assert first_turn(suggestion).decision == "act"


@pytest.mark.parametrize(
    "text", ["move forward 2 km", "turn left 100000 degrees", "wait 30 hours", "turn left 900 times"]
)
def test_amounts_past_the_limits_are_refused(text):
    turn = first_turn(text)
    assert turn.steps == ()
    assert "at most" in turn.reply or "more than" in turn.reply


@settings(max_examples=200)
@given(st.lists(st.text("bcdfghjkqvxz0123456789-'\"[]\\\x1b%", min_size=5, max_size=9), min_size=1, max_size=5))
def test_noise_never_moves_the_robot(words):
    assert first_turn(" ".join(words)).steps == ()


@given(
    st.sampled_from(["go to the red ball", "turn left 30 degrees", "move forward 1 m"]),
    st.sampled_from(["unless", "whenever", "perchance"]),
    st.integers(0, 1),
)
def test_a_word_that_is_not_understood_holds_a_command_back(command, word, where):
    assert first_turn(f"{word} {command}" if where else f"{command} {word}").steps == ()
