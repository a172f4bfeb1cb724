"""What lab staff say as they set up a bare building, and in the days after."""

import math

import pytest

from grounder.lexicon.entry import Entry
from tests.worlds import talking
from world.worldfile import parse_world

ROOMS = [{"polygon": [[west, 0], [west + 4, 0], [west + 4, 4], [west, 4]]} for west in range(0, 24, 4)]
FLOOR = parse_world({"name": "floor", "robot": {"x": 10, "y": 2}, "rooms": ROOMS})
SET_UP = ("room 1 is the mail room", "room 2 is the optics lab", "room 4 is the wet lab", "room 6 is the kitchen")


@pytest.fixture
def say():
    with talking(FLOOR) as say:
        for line in SET_UP:
            assert "I've named" in say(line).reply
        yield say


def told(say, *news):
    for line in news:
        reply = say(line).reply
        assert "Noted" in (say("yes").reply if reply.endswith("?") else reply), reply


@pytest.mark.parametrize(
    ("lesson", "name"),
    [
        ("room 5 is the copy room", "the copy room"),
        ("room 5 = workshop", "the workshop"),
        ("Room 5 is Ben's office", "Ben's office"),
        ("call room 5 Prof. Green's office", "Prof Green's office"),
        ("room 5 is the director's office", "the director's office"),
    ],
)
def test_a_room_takes_any_name_and_keeps_its_number(say, lesson, name):
    say(lesson)
    assert say("go to room 5").reply == f"I'll go to {name}. I'm there."
    assert say("how many rooms are there?").reply == "I count 6 rooms."
    say("forget the name of room 5")
    assert say("what is room 5 called?").reply == "Room 5."


def test_a_room_with_a_second_name_is_still_counted(say):
    say("the kitchen is also called the canteen")
    assert say("how many rooms are there?").reply == "I count 6 rooms."


def test_an_old_number_can_be_given_to_another_room(say):
    say("rename room 5 to room 1")
    say("go to room 1")
    assert 16 < say.robot.status.pose.x < 20


def test_people_with_common_names_can_be_placed_and_forgotten(say):
    say("room 5 is Ben's office")
    told(say, "Ben is in Ben's office", "Dr. Green works in the wet lab", "there's someone called Sky in the kitchen")
    assert say("who do you know?").reply == "Ben, Dr Green and Sky."
    assert "only that Ben is in Ben's office" in say("go to Ben").reply
    told(say, "forget Ben")
    assert say("go to Ben").decision == "ask"  # he is not his office


def test_another_sort_of_a_known_thing_is_a_second_thing(say):
    told(say, "there is a printer in the mail room", "the 3D printer is kept in the wet lab")
    assert "mail room" in say("where is the printer in the mail room?").reply
    assert "wet lab" in say("where is the 3d printer?").reply
    assert "3d printer" in say("undo").reply


@pytest.mark.parametrize("leave", ["you may use the kitchen again", "you can go into the kitchen", "reopen room 6"])
def test_a_rule_is_lifted_in_everyday_words(say, leave):
    say("the kitchen is being painted, so don't go in there")
    assert say("go to the kitchen").decision == "refuse"
    assert "keep out of the kitchen" in say("why can't you go into the kitchen?").reply
    if (turn := say(leave)).decision == "ask":
        say("yes")
    assert not turn.trail
    assert say("go to the kitchen").visited == ("kitchen",)


@pytest.mark.parametrize(
    "rule",
    [
        "stay out of the kitchen until 3 pm",
        "stay out of the kitchen until the floor is dry",
        "keep out of the kitchen if it is wet",
        "don't go in the kitchen between 1 and 2",
    ],
)
def test_a_rule_with_a_time_is_offered_without_it(say, rule):
    assert "can't put a time or a condition on a rule" in say(rule).reply
    say("yes")
    assert say("what are the rules?").reply == "I must keep out of the kitchen."


def test_a_speed_for_one_room_is_not_set_for_all(say):
    say("always go slowly in the kitchen")
    assert "it is at 0.5 m/s" in say("how fast are you going?").reply


def test_a_photo_is_not_taken_through_a_wall(say):
    told(say, "there is a printer in the mail room")
    assert say("take a photo of the printer").decision == "ask"
    assert [action["action"] for action in say("yes").record()["actions"]] == ["go_to", "photo"]


def test_asking_to_hear_it_again_repeats_no_move(say):
    say("turn left")
    for _ in range(2):
        turn = say("could you repeat that?")
        assert (turn.decision, turn.reply) == ("reply", "I said: I'll turn left 90 degrees.")


def test_it_docks_at_a_taught_charger(say):
    say("go to room 5")
    say("call this spot the charger")
    say("go to the kitchen")
    say("go back to the dock")
    assert say.robot.status.docked and 16 < say.robot.status.pose.x < 20


def test_it_waits_outside_and_leaves_by_a_door_that_it_may_use(say):
    say("never go into the wet lab")
    say("wait outside the wet lab")
    assert 10.5 < say.robot.status.pose.x < 12
    say("leave the room")
    assert say.robot.status.pose.x < 8


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("how big is the kitchen?", "16 m²"),
        ("how many metres is it from here to the kitchen?", "The kitchen is 12.0 m away"),
        ("how long would it take you to get to the kitchen?", "about 12 m"),
        ("how do I get from the mail room to the wet lab?", "through the optics lab and room 3 to the wet lab"),
        ("is your battery okay?", "100%"),
        ("what time is it?", "It is "),
        ("go to room 99", 'where "room 99" is'),
        ("go to the opt lab", "Do you mean the optics lab?"),
        ("go to the music room", 'where "music room" is'),
        ("can you carry a laptop?", "what is put on me"),
        ("fetch the post from the mail room and take it to the kitchen", "Shall I go to the mail room, wait"),
    ],
)
def test_answers_that_move_nothing(say, question, answer):
    turn = say(question)
    assert answer in turn.reply and not turn.trail


def test_rooms_can_be_listed_by_number_and_picked_by_one_word(say):
    assert say("visit rooms 5, 3 and 2").visited == ("room 5", "room 3", "optics lab")
    assert say("go to the lab").decision == "ask"
    assert say("the wet one").visited == ("wet lab",)


def test_a_room_that_was_named_after_a_spot_can_be_named_itself(say):
    say("call this spot the dock")
    say("room 3 is the main hall")
    assert "main hall" in say("which room are you in?").reply
    assert '"dock"' in say("list the waypoints").reply


def test_a_test_holds_of_a_room_by_its_second_name(say):
    say("the kitchen is also called the canteen")
    told(say, "Ben is in the kitchen")
    assert not say("unless Ben is in the canteen, go to the wet lab").trail


@pytest.mark.parametrize(
    ("news", "question", "answer"),
    [
        ("the PCR machine is in the wet lab", "where is the pcr machine?", "wet lab"),
        ("we keep the balance in the optics lab", "where is the balance?", "optics lab"),
        ("the spare cables are in the mail room", "where are the spare cables?", "mail room"),
        ("the torque tester lives in the wet lab", "where is the torque tester?", "wet lab"),
        ("Ravi and Ben work in the wet lab", "who is in the wet lab?", "Ravi and Ben"),
        ("there's a kettle and a fridge in the kitchen", "what is in the kitchen?", "kettle and the fridge"),
        ("we have a new student, Carlos, in the wet lab", "who is in the wet lab?", "Carlos"),
        ("Ravi and Ben work in the wet lab", "how many people are in each room?", "wet lab I know of 2 people"),
    ],
)
def test_news_of_equipment_and_people(say, news, question, answer):
    told(say, news)
    assert answer in say(question).reply


@pytest.mark.parametrize("line", ["the meeting is in the kitchen", "the problem is in the wet lab"])
def test_what_happens_in_a_room_is_no_thing(say, line):
    assert "remark" in say(line).reply


def test_news_that_a_thing_has_gone_is_no_ban(say):
    told(say, "there is a printer in the mail room", "the printer is not anymore in the mail room")
    assert "no standing rules" in say("what are the rules?").reply


@pytest.mark.parametrize(
    "rule",
    [
        "There has been a leak in the wet lab. Don't go in there until I say so.",
        "room 4 is the clean room, never go in there",
    ],
)
def test_a_ban_may_point_back_at_its_room(say, rule):
    say(rule)
    say("yes")
    assert say("go to room 4").decision == "refuse"


def test_no_area_is_drawn_round_a_guess(say):
    told(say, "there is a furnace in the wet lab")
    assert "Ban the room" in say("never go near the furnace").reply


def test_one_lab_is_not_taken_for_another(say):
    say("forget the optics lab")
    assert not say("go to the laser lab").trail
    assert say("go to the lab").visited == ("wet lab",)


def test_a_named_round_can_be_run_without_one_stop(say):
    say("evening round means go to the wet lab, take a photo, then go to the kitchen")
    turn = say("do the evening round but skip the wet lab")
    assert [action["action"] for action in turn.record()["actions"]] == ["go_to"] and turn.visited == ("kitchen",)


def test_what_is_to_be_done_in_each_room_is_done_in_each(say):
    actions = say("go to each lab and take a photo").record()["actions"]
    assert [action["action"] for action in actions] == ["go_to", "photo"] * 2
    told(say, "Ben is in the wet lab")
    reply = say("check the wet lab and the kitchen and tell me if anyone is there").reply
    assert "Ben" in reply and "any person in the kitchen" in reply


def test_messages_are_remembered_and_leave_the_other_branch_alone(say):
    told(say, "Ravi and Ben work in the wet lab")
    turn = say("go to the kitchen, and if Ben is there tell him to call me, otherwise go to the mail room")
    assert turn.visited == ("kitchen", "mail room")
    assert "delivered nothing" in say("did you tell Ben?").reply
    say("tell Ben that the kettle is on")
    assert '"the kettle is on"' in say("tell Ravi the same thing").reply
    assert '"the kettle is on" to Ravi' in say("who did you tell?").reply
    assert 'a message for you: "hello"' in say("go and say hello to Ben").reply


@pytest.mark.parametrize(
    "order",
    [
        "collect the vials from Ben and bring them to the kitchen",
        "go to Ben, wait for him to load the vials, then take them to the kitchen",
    ],
)
def test_a_load_is_waited_for_where_it_is(say, order):
    told(say, "Ben is in the mail room")
    if say(order).decision == "refuse":
        say("yes")
    assert say.robot.status.pose.x < 4
    assert say("loaded").visited == ("kitchen",)


def test_the_other_way_turns_the_other_way(say):
    say("turn left 30 degrees")
    say("no the other way")
    assert math.degrees(say.robot.status.pose.yaw) == pytest.approx(-30)


@pytest.mark.parametrize("word", ["rules", "recap", "faster"])
def test_a_route_that_was_taught_before_the_grammar_had_its_word_still_runs(say, word):
    say.lexicon.learn([Entry(word, "route", "go to the kitchen")])
    assert say(word).visited == ("kitchen",)


def test_the_dock_is_not_the_loading_bay(say):
    say("room 5 is the loading bay")
    say("go to the kitchen")
    say("go back to the dock")
    assert say.robot.status.docked


def test_a_load_is_fetched_from_the_room_that_it_was_sent_to(say):
    assert (
        "Shall I go to the mail room, wait"
        in say("go to the mail room, pick up the post and take it to the kitchen").reply
    )


def test_a_speed_may_be_asked_for_again_or_after_its_order(say):
    say("go to the kitchen slowly")
    assert say("normal speed again").reply == "I'll drive at my full speed, 0.5 m/s."
    assert say("go to the wet lab and keep your speed to 0.1 m/s").seconds > 70


@pytest.mark.parametrize(
    "rule",
    ["Ben takes calls in the kitchen, so please never go in there", "don't use the kitchen today, they're painting"],
)
def test_a_ban_with_its_reason(say, rule):
    told(say, "Ben is in the wet lab")
    say(rule)
    say("yes")
    assert say("what are the rules?").reply == "I must keep out of the kitchen."


def test_no_before_a_verb_forbids_it(say):
    assert say("go to the wet lab, but no go inside the kitchen").visited == ("wet lab",)


def test_word_of_an_answer_is_not_part_of_the_question(say):
    told(say, "Ben is in the kitchen")
    turn = say("ask Ben whether he is free, then let me know")
    assert 'ask you "whether he is free".' in turn.reply and "can't hear" in turn.reply
    assert say.robot.status.pose.x == pytest.approx(10)


def test_leave_to_move_again_repeats_no_order(say):
    say("go to the kitchen, then to the wet lab")
    assert not say("OK, you can move again").trail


def test_spinning_round_once_is_a_whole_turn(say):
    assert say("spin around once").record()["actions"] == [{"action": "turn", "degrees": 360}]


def test_one_rule_of_two_is_not_taken_for_both(say):
    say("never go into the kitchen or the mail room")
    say("cancel that rule")
    say("yes")
    assert "the kitchen and the mail room" in say("what are the rules?").reply


def test_a_thing_is_in_its_room_by_the_rooms_new_name(say):
    told(say, "there is a kettle in the kitchen")
    say("rename the kitchen to the canteen")
    assert say("where is the kettle?").reply == "The kettle is somewhere in the canteen, I was told."
    assert "I can't tell" in say("does the faculty have a kettle?").reply


def test_a_door_is_not_taken_for_one_that_leads_another_way(say):
    say("go to the mail room")
    for order in ("go west one room", "take the north door"):
        assert say(order).decision == "refuse"
    assert say("go east one room").trail
