"""Missions in looser words: lists of stops, and lines that are taken by their gist."""

import math

import pytest

from tests.dialog.test_errands import SUITE, last_turn
from tests.worlds import talking


@pytest.mark.parametrize(
    ("lines", "reply"),
    [
        ("go and see Ravi", "I'll go to Ravi."),
        ("go to the room of Ines", "I'll go to office 204."),
        ("spend a minute in the meeting room", "I'll go to the meeting room, then wait 1 min."),
        ("visit Ravi and Ines, pausing 5 s at each", "I'll go to Ravi, then wait 5 s, then go to Ines, then wait 5 s."),
        ("visit all the desks and wait 5 s at each", "I'll go to the white desk, then wait 5 s, then go to the grey"),
        ("go to Ravi, but don't leave until I say go", 'I\'ll wait until you say "go", then go to Ravi.'),
        ("go to Ravi, but first you go to Ines", "I'll go to Ines, then go to Ravi."),
        ("which room has the most chairs?", "The most that I know of in one room is 2, in the meeting room."),
        ("have we got a desk in the meeting room", "Yes"),
        ("how many chairs are in the meeting room?|and in office 204?", "I count 1"),
        ("how many chair have the meeting room?", "I count 2"),
        ("Ravi's in the lobby, isn't he?", "No. Ravi is in office 204"),
        ("who painted the meeting room?", "I can't answer"),
        ("somebody dragged the white desk into the lobby", "Shall I note that the white desk is now in the lobby?"),
        ("for you it is forbidden to enter in the meeting room", "That's a standing rule"),
        ("my boss wants the meeting room banned", "Shall I keep out of the meeting room from now on?"),
        ("my boss wants the meeting room banned|go to the white desk", "I can't go to the white desk and keep out"),
    ],
)
def test_what_it_makes_of_a_line(lines, reply):
    assert last_turn(*lines.split("|")).reply.startswith(reply)


def test_an_offer_to_carry_keeps_what_was_to_be_avoided():
    turn = last_turn("take my tea to the white desk and stay out of office 204", "it's on")
    assert turn.decision == "act"
    assert "keep out of office 204" in turn.reply


def test_back_here_is_where_the_command_began():
    with talking(SUITE) as say:
        pose = say("go to the meeting room and come back here").pose
    assert math.hypot(pose.x, pose.y) < 0.1


def test_a_search_of_rooms_ends_where_it_succeeds():
    with talking(SUITE) as say:
        turn = say("try the meeting room, then office 204, and stop as soon as you see a desk")
    assert 2 < turn.pose.x < 6


def test_an_errand_answers_for_the_room_that_it_was_sent_to():
    with talking(SUITE) as say:
        turn = say("pop to the meeting room, see if there's a blue chair, come back and tell me")
    assert "No. I don't know of any blue chair" in turn.reply
