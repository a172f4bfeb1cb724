"""Going to look and reporting back, deliveries, messages, and waiting for a word."""

import math

import pytest

from dialog.deciding.responding import hear
from dialog.state.discourse import Discourse
from dialog.state.moment import Moment
from grounder.situation import Grounder
from tests.worlds import talking, world


def room(name, left, right):
    return {"name": name, "polygon": [[left, -2], [right, -2], [right, 2], [left, 2]]}


def someone(name, x, y, **attributes):
    return {"id": name, "type": "person", "names": [name], "x": x, "y": y, "size": 0.5, "attributes": attributes}


def thing(identity, kind, colour, x, y):
    return {"id": identity, "type": kind, "color": colour, "x": x, "y": y, "size": 0.4}


SUITE = world(
    rooms=[room("lobby", -2, 2), room("meeting room", 2, 6), room("office 204", 6, 10)],
    objects=[
        thing("c1", "chair", "red", 3, 1.5),
        thing("c2", "chair", "red", 5, 1.5),
        thing("c3", "chair", "blue", 9, 1.5),
        thing("d1", "desk", "white", 4, -1.5),
        thing("d2", "desk", "grey", 7, -1.5),
        someone("ines", 9, -1.3, sex="female", pose="sitting"),
        someone("ravi", 7, 1.5, sex="male", pose="standing"),
    ],
    speaker={"x": -1, "y": 1},
)
NOW = Moment(Grounder().situation(SUITE.scene))


def last_turn(*lines):
    """Decided, with nothing driven."""
    discourse = Discourse(NOW.pose)
    for line in lines:
        decision = hear(line, discourse, NOW)
        discourse = decision.discourse
    return decision.turn(lines[-1], NOW.pose)


def goals(turn):
    return [action.get("target") for action in turn.record()["actions"] if action["action"] == "go_to"]


@pytest.mark.parametrize(
    ("text", "visited", "answer", "comes_back"),
    [
        ("nip over and count the chairs in the boardroom", ["meeting room"], "I count 2 red chairs.", False),
        ("go to 204 and tell me what colour the desk is", ["office 204"], "It is grey.", False),
        ("see if anybody's in the meeting room, and report back", ["meeting room"], "No. I don't know of any", True),
        ("go to office 204, then come back and tell me how many chairs there are", ["office 204"], "1: a blue", True),
        ("find Ines, then return and tell me where she is", ["ines"], "Ines is in office 204.", True),
        ("let Ravi know that we STOP at six, then come back", ["ravi"], 'for you: "we STOP at six".', True),
        ("ask Ines to stop and go to the lobby", ["ines"], 'ask you "to stop and go to the lobby".', False),
    ],
)
def test_it_says_there_what_it_was_sent_to_find_or_say(text, visited, answer, comes_back):
    with talking(SUITE) as say:
        turn = say(text)
    assert (list(turn.visited), math.hypot(turn.pose.x, turn.pose.y) < 0.1) == (visited, comes_back)
    assert answer in turn.reply


def test_an_answer_is_kept_until_it_is_back():
    with talking(SUITE) as say:
        turn = say("go and count the chairs in the meeting room and come back and tell me")
        parts = [one.reply for one in say.news if hasattr(one, "reply")]
    assert "2 red chairs" in turn.reply
    assert ["2 red chairs" in part for part in parts] == [False, True]


def test_with_a_camera_it_looks_around_and_says_how_much_it_saw():
    rooms = [room("hall", -2, 1), room("lab", 1, 4)]
    with talking(world("a red cube 1.6 1.4 0.3", "b red cube -1 1 0.3", rooms=rooms), perception=("camera",)) as say:
        reply = say("go and count the cubes in the lab").reply
    assert "So far I count 1: a red cube. I could see" in reply
    assert reply.endswith("% of the floor of the lab.")


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("tell me whether there's a desk in the lobby", "No."),
        ("how many women are in room 204?", "I count 1"),
        ("of the people in 204, how many are seated", "I count 1"),
        ("is the conference room free?", "Yes. I know of nobody"),
        ("what room's Ravi in", "Ravi is in office 204"),
        ("which room am I in", "You are in the lobby"),
    ],
)
def test_a_plain_question_is_answered_on_the_spot(text, answer):
    turn = last_turn(text)
    assert (turn.decision, turn.steps) == ("reply", ())
    assert turn.reply.startswith(answer)


def test_go_and_check_is_about_the_question_before():
    assert goals(last_turn("is there a chair in the meeting room?", "go and check")) == ["meeting room"]


@pytest.mark.parametrize(
    "later",
    [
        ["right, the folder's on your tray"],
        ["I've strapped it on. Off you go!"],
        ["hang on", "where is Ravi?", "wibble", "all set"],
        ["ok"],
    ],
)
def test_a_delivery_sets_off_once_it_is_loaded(later):
    lines = ["run this folder over to Ines", *later]
    assert [goals(last_turn(*lines[:count])) for count in range(1, len(lines))] == [[]] * len(later)
    assert goals(last_turn(*lines)) == ["ines"]


@pytest.mark.parametrize(
    "later",
    [
        ["it isn't on"],
        ["is it on?"],
        ["it will be loaded"],
        ["where is Ravi?", "ok"],
        ["stop", "go"],
        ["cancel", "loaded"],
    ],
)
def test_nothing_else_sets_it_off(later):
    assert last_turn("run this folder over to Ines", *later).steps == ()


def test_a_delivery_can_be_changed_while_it_waits():
    assert goals(last_turn("take this to Ines", "sorry, I meant Ravi", "then come back", "loaded")) == ["ravi", None]


def test_it_waits_to_be_unloaded_if_asked():
    with talking(SUITE) as say:
        say("bring these to Ravi, wait until he has taken them, and come back")
        there = say("they're on")
        back = say("got them, thanks")
    assert (there.decision, there.visited) == ("ask", ("ravi",))
    assert "Ravi, I have a delivery for you." in there.reply
    assert math.hypot(back.pose.x, back.pose.y) < 0.1


def test_what_it_would_have_to_pick_up_is_refused_with_an_offer():
    order = "carry the blue chair to the lobby"
    assert (last_turn(order).decision, last_turn(order).steps) == ("refuse", ())
    assert goals(last_turn(order, "yes")) == ["c3", "lobby"]
    assert "wait to be loaded" in last_turn(order, "yes").reply


@pytest.mark.parametrize(
    ("lines", "room"),
    [
        (["carry the blue chair to the meeting room", "yes", "loaded"], "meeting room"),
        (["bring me the blue chair", "yes", "loaded"], "lobby"),
        (["carry the blue chair to the lobby", "yes", "never mind"], "office 204"),
        (["carry the blue chair to the lobby", "yes", "loaded", "undo"], "office 204"),
        (["bring the cushion from the blue chair to the lobby", "yes", "loaded"], "office 204"),
    ],
)
def test_a_thing_is_where_it_was_carried_to_and_only_if_it_was(lines, room):
    with talking(SUITE) as say:
        for line in lines:
            say(line)
        assert room in say("where is the blue chair?").reply


@pytest.mark.parametrize("order", ["when I say go, drive to Ines", "drive to Ines on my signal"])
def test_it_waits_for_the_word(order):
    assert [goals(last_turn(order, *later)) for later in ([], ["ok"], ["not yet", "go"])] == [[], [], ["ines"]]


@pytest.mark.parametrize("text", ["don't tell Ines that I left", "I'll tell Ravi to go home", "tell Zork that I left"])
def test_no_message_is_carried_unbidden_or_to_a_stranger(text):
    assert last_turn(text).steps == ()


def test_news_of_several_things_is_one_lesson():
    with talking(SUITE) as say:
        for line in ("there are three stools in the lobby", "yes", "the red chairs are in the lobby now", "yes"):
            say(line)
        assert say("how many things are in the lobby?").reply == "I count 5: 3 stools and 2 red chairs."
        say("undo")
        assert say("count the chairs in the meeting room").reply == "I count 2 red chairs."
