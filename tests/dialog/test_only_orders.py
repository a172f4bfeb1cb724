"""The robot moves only on an order, obeys all of it or none, and says what else it took a line for."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.worlds import FLAT, first_turn, talking, world

ORDERS = ["go to the sofa", "turn left", "back up 40 cm", "face the door", "drive to the kitchen", "take a photo"]
STAYS = """
    whoa! the door! | careful, the sofa | mind the table | watch the door | wait, the sofa | no! the table! | sofa ahead
    table on your left | the door! | no sofa | no more turning right | cancel drive to the kitchen | cancel: turn left
    leave the sofa alone | what if you back up 1 m | what happens when you face the door | were you turning left?
    do you like the sofa? | turn left? | how would you get to the door | you turned right | you went to the sofa
    you keep turning left | we could go to the door | going to the kitchen | I want to go to the kitchen | nice sofa
    oh, the table | the red ball is gone | the table can move | one sofa left | that sofa again | yeah right | right
    here we go | brown | 2 m | go big | it's all on the table now | I love the sofa | write down go to the door
    turn left and | go to the door, and then you | go to the sofa - scratch that | go to the sofa out
    in any order | go to the door via the moat | go to the sofa past the moat | go to the door in a line
    go to the sofa from the left | via the sofa | on the way to the door | the sofa on the way to the door
    go to the door but keep away from the moat | avoiding the sofa | go forward 1 m via the sofa | only once
    go to the door on my whistle | go to the door on Sunday | go to the door after the talk | drive in a square
    go to the door or the sofa | go to the door if it is open | go to the door \N{SNAIL} | \N{CROSS MARK} turn left
    step 3: turn right | go to the bun | come back to me on that | the kitchen is back there | nice left turn
    outside the sofa | can the robot go to the door | thanks sofa | SOFA | the sofa though | go to the fable
    go to the door on the beep | go to the door in the dark | turn left after 2 m | turn left on 3 | turn_left()
    look out behind you | I thought you turned left | what happens after you turn around | eek the sofa
    is there room to turn left? | sofa.png | turn left half pi radians | move 30 cm backwards (1 ft)
    back up 1 m (about 3 ft)
"""


def lines(text):
    return [one.strip() for row in text.splitlines() for one in row.split(" | ") if one.strip()]


@pytest.mark.parametrize("text", lines(STAYS))
def test_what_is_no_whole_order_moves_nothing(text):
    assert not first_turn(text).steps


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    st.sampled_from(ORDERS),
    st.sampled_from(["{word} {order}", "{word}, {order}", "{order} {word}", "{order}, {word}", "{word}: {order}"]),
    st.sampled_from(["wistfully", "nicht", "Thursday", "unless", "pretend", "hardly", "jamais", "he said", "on cue"]),
)
def test_an_order_with_a_word_that_has_no_use_in_it_is_not_obeyed(order, frame, word):
    assert first_turn(order).steps
    assert not first_turn(frame.format(word=word, order=order)).steps


@pytest.mark.parametrize(
    "text",
    lines("""
        the sofa | sofa please | to the sofa! | could you go to the sofa? | go to the sofa, will you? | go to the sofa!
        would you mind driving to the sofa | great, now the sofa | wait go to the sofa | never mind, go to the sofa
        I'm tired, go to the sofa | go to the sofa \N{SMILING FACE WITH SMILING EYES} | don't forget to go to the sofa
        go to the sofa in the cafeteria | not the table, the sofa | next stop, the sofa
        go to the old sofa
    """),
)
def test_an_order_is_still_obeyed_however_it_is_put(text):
    assert [step.record() for step in first_turn(text).steps] == [{"action": "go_to", "target": "sofa"}]


@pytest.mark.parametrize(
    "turns",
    [
        "don't go to the sofa | and the table",
        "avoid the sofa | the door too",
        "stop | the sofa",
        "mind the door | the sofa",
        "where is the sofa? | the sofa",
        "where is the sofa? | ah, the sofa",
        "turn left | don't do that | again",
        "go to the sofa | no table",
        "go to the sofa | you're right",
        "leave the sofa alone | I mean it",
        "go to the sofa zorbly | yes?",
        "go to the sofa zorbly | why not?",
        "go to the sofa zorbly | where is the door? | ok",
        "go to the sofa zorbly | bye | yes",
        "go to the blue ball | just a second",
        "go to the blue ball | a second please",
        "go to the blue ball | ah, you're right",
        "go to the blue ball | so far so good",
        "go to the blue ball | not sure, the far one?",
        "go to the blue ball | hello | thanks | where is the door? | 1",
        "turn left | wrong again",
        "go to the door | oh no, the sofa",
        "go to the sofa zorbly | maybe yes",
        "back up | definitely not 2 m",
    ],
)
def test_what_went_before_can_keep_a_line_from_being_an_order(turns):
    *earlier, last = turns.split(" | ")
    with talking() as say:
        for text in earlier:
            say(text)
        before = say.robot.status.pose
        assert say(last).pose == before


@pytest.mark.parametrize(
    "turns",
    [
        "go to the sofa slowly",
        "we could go to the sofa | ok do it",
        "go to the sofa zorbly | where is the door? | ok | yes",
        "stop | the sofa | yes",
        "stop | go to the sofa",
    ],
)
def test_an_offer_is_taken_up_by_a_fresh_yes(turns):
    with talking() as say:
        assert [say(text) for text in turns.split(" | ")][-1].visited == ("sofa",)


def test_the_stop_key_closes_an_open_question():
    with talking() as say:
        assert say("go to the sofa zorbly").decision == "ask"
        say.conversation.stop()
        assert not say("ok").steps
        assert say.conversation.view.asked is None


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("back up 1½ m", -1.5),
        ("back up 1 1/4 m", -1.25),
        ("back up 0,250 m", -0.25),
        ("back up 3 dm", -0.3),
        ("back up one point oh five m", -1.05),
        ("turn left one oh five degrees", 105),
        ("back up 1 metre and 30 cm", -1.3),
        ("back up 1 ft 6 in", -0.4572),
        ("back up 30 cm instead of 3 m", -0.3),
        ("back up 30 cm, not 3 m", -0.3),
        ("go backwards 1 m", -1),
        ("turn right rather than left", -90),
        ("turn left half a turn", 180),
    ],
)
def test_amounts_are_right(text, amount):
    (step,) = first_turn(text).steps
    assert step.record().get("metres", step.record().get("degrees")) == pytest.approx(amount)


@pytest.mark.parametrize(
    "text",
    lines("""
        forward nan metres | back up ,5 m | back up 1,200 m | back up 2e-1 m | back up 1. 5 m | back up 40 cm (0.4 m)
        move forward -2 m | move forward negative two metres | back up 2*3 m | back up 1 m 50 | back up 2² m
        back up 1 m then 20 cm | back up 1.000 mm | turn left 1.57 | back up half a metre (50 cm) | back up 1 m, 50 cm
        back up 2.9 m 20 times | back up 6 m, then turn left, then back up 6 m
    """),
)
def test_doubtful_or_long_amounts_are_asked_about(text):
    turn = first_turn(text)
    assert (turn.decision, turn.steps) == ("ask", ())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("are you alexa?", "can't answer"),
        ("quicker!!", "my full speed"),
        ("the kettle is leaking", "a remark"),
        ("careful, the sofa", "a warning"),
        ("check the sofa", "can't check that"),
        ("never go into the kitchen", "standing rule"),
        ("go to the sofa on Sunday", "that time"),
        ("go to the sofa unless it is raining", "that condition"),
        ("go to the sofa after the talk", '"after the talk"'),
        ("qwpx", '"qwpx"'),
    ],
)
def test_the_reply_says_what_the_line_seems_to_be(text, words):
    reply = first_turn(text).reply
    assert words in reply
    assert "Is it" not in reply


@pytest.mark.parametrize(
    "text",
    lines("you turned left | my boss loves the sofa | mind the sofa | it's unsafe to go to the door | move -2 m"),
)
def test_no_motion_is_offered_where_none_is_likely(text):
    assert "Shall I" not in first_turn(text).reply


@pytest.mark.parametrize("text", lines(STAYS))
def test_only_words_that_were_typed_are_blamed(text):
    typed = "".join(filter(str.isalnum, text.lower()))
    assert all("".join(filter(str.isalnum, phrase)) in typed for phrase in first_turn(text).not_understood)


@pytest.mark.parametrize(("name", "said"), [("station 1", "station one"), ("bay twelve", "bay 12")])
def test_a_number_in_a_name_may_be_spelled_either_way(name, said):
    with talking(world(places=[{"name": name, "x": 1, "y": 1}, {"name": "station 2", "x": 2, "y": 0}])) as say:
        assert say(f"go to {said}").visited == (name,)


@pytest.mark.parametrize(("text", "x", "yaw"), [("back up 2 m", -2, 0), ("turn left 450 degrees", 0, math.pi / 2)])
@pytest.mark.parametrize("ticks", [3, 25])
def test_carry_on_finishes_a_move_that_was_cut_short(text, x, yaw, ticks):
    with talking(FLAT) as say:
        countdown = iter(range(ticks, -10_000, -1))
        say.on_motion(lambda: next(countdown) or say.conversation.interrupt())
        assert say(text).failed
        rest = say("carry on")
        assert not rest.failed
        assert rest.pose == pytest.approx((x, 0, yaw), abs=0.01)
