"""Standing rules, in the simulator and on a robot that knows nothing of them."""

from itertools import pairwise

import numpy as np
import pytest

from tests.world.robots.rig import room, served
from tests.worlds import decided, talking, until, world
from world.areas import Area
from world.geometry import Pose
from world.maps import FloorMap
from world.worldfile import demo_world

OFFICE = demo_world("office")
LAB = ((1, -1), (3, -1), (3, 2), (1, 2))  # between the robot and the cone
NO_LIDAR = frozenset({"scan"})  # at this speed its scans lag so far that the robot would seem lost
YARD = world(
    "cone orange cone 4.4 0",
    "box red box 2 1",
    rooms=[{"name": "lab", "polygon": [*map(list, LAB)]}],
    places=[{"name": "gate", "x": -3, "y": 0}],
)


def enters(turn, outline=LAB):
    return any(Area("", outline).is_crossed(Pose(*a), Pose(*b)) for a, b in pairwise(turn.trail))


@pytest.mark.parametrize(
    "text",
    [
        "Never go into the lab.",
        "stay out of the lab",
        "the lab is off-limits",
        "new rule: never drive through the lab",
        "from now on please don't enter the lab",
        "you're not allowed in the lab",
    ],
)
def test_ways_to_give_a_rule(text):
    (lesson,) = decided(text, YARD).lessons
    assert [(fact.subject, fact.word, fact.points) for fact in lesson.told] == [("rule", "lab", LAB)]


@pytest.mark.parametrize(
    "text",
    [
        "don't go to the lab",
        "the lab is off limits?",
        "the lab was off limits",
        "I never go into the lab",
        "never go into the lab after 5",
        "never go into the garage",
        "never get the box",
        "never go within 900 m of the box",
    ],
)
def test_lines_that_make_no_rule(text):
    decision = decided(text, YARD)
    assert not (decision.lessons or decision.forecast)


def test_a_rule_is_kept_to_until_it_is_lifted(tmp_path):
    with talking(YARD, lexicon_path=tmp_path / "words") as say:
        say("never go into the lab")
    with talking(YARD, lexicon_path=tmp_path / "words") as say:
        assert say("where can't you go?").reply == "I must keep out of the lab."
        say("patrol means go to the gate and then the box")
        for order in ("go to the lab", "find the box", "forward 4 m", "go to the gate and then the lab", "patrol"):
            turn = say(order)
            assert (turn.decision, turn.trail, "keeps me out of the lab" in turn.reply) == ("refuse", (), True), order
        assert (turn := say("go to the cone")).visited == ("cone",)
        assert not enters(turn)
        say("you can go into the lab again")
        assert "no standing rules" in say("what are your rules?").reply
        say("undo")
        assert say("go to the box").decision == "refuse"
        say("lift the ban on the lab")
        assert say("go to the box").visited == ("box",)


def test_places_objects_and_drawn_areas():
    with talking(YARD) as say:
        assert "the 1 m around the gate" in say("the gate is off limits").reply
        assert "the 2 m around the orange cone" in say("never go within 2 m of the cone").reply
        assert "area 1" in say.conversation.keep_out_of(((1.8, 0), (3, 0), (3, 1.5), (1.8, 1.5))).result(60).reply
        assert say("go to the lab").visited == ("lab",)  # in the part that is left
        assert "area 1" in say("go to the box").reply
        say("lift the ban on area 1")
        assert say("lift all rules").decision == "ask"
        say("yes")
        assert not say.lexicon.facts()


def test_undo_takes_back_a_drawn_area():
    with talking(YARD) as say:
        say.conversation.keep_out_of(((1.8, 0), (3, 0), (3, 1.5))).result(60)
        say("undo")
        assert not say.lexicon.facts()


def test_a_rule_may_list_places_and_be_added_to():
    with talking(YARD) as say:
        say("the lab is off limits")
        assert not say("and the gate").trail
        assert [fact.word for fact in say.lexicon.facts()] == ["lab", "gate"]
        say("the gate, the box and the cone are off limits")
        assert len(say.lexicon.facts()) == 4


def test_it_may_leave_an_area_but_not_cross_one_that_has_no_way_round():
    with talking(OFFICE) as say:
        assert "I'm in there now" in say("the corridor is off limits").reply
        assert say("go to the kitchen").visited == ("kitchen",)
        turn = say("turn left, then go to the printer")
        assert (turn.decision, "the corridor, and there is no way round" in turn.reply) == ("refuse", True)


@pytest.mark.parametrize(
    ("before", "rule"), [([], "stay out of the lab"), (["never enter the lab", "lift the ban"], "undo")]
)
def test_a_rule_in_mid_drive_applies_to_that_drive(before, rule):
    with talking(YARD) as say:
        for line in before:
            say(line)
        rules = [rule]
        say.on_motion(lambda: rules and say.begin(rules.pop()) and until(say.surroundings.keep_out))
        first, rest = say("go to the cone"), say("carry on")
        assert (first.visited, rest.visited) == ((), ("cone",))
        assert not (enters(first) or enters(rest))


def test_a_real_robot_is_led_round_and_halted_if_it_strays():
    cells = np.zeros((100, 100), np.int8)
    cells[40:60, 10:30] = 100  # around the gate
    mask = FloorMap(cells, 0.1, Pose(-5, -5))
    with (
        served(things=YARD.scene.things, floor_map=room(), speed=40, keep_out=mask, missing=NO_LIDAR) as it,
        talking(YARD, robot=it.url) as say,
    ):
        assert "the robot's own keep-out zone" in say("go to the gate").reply
        assert "can't lift it" in say("you can go to the gate again").reply
        say("never go into the lab")
        assert say("what are your rules?").reply == "I must keep out of the lab and the robot's own keep-out zone."
        assert (turn := say("go to the cone")).visited == ("cone",)
        assert len(it.goals) > 1
        assert min(y for _, y in turn.trail) < LAB[0][1]
        say.robot.heeds_areas = True  # so it gets no waypoints, and takes the short way
        assert "into the lab" in say("go back").reply
        assert not it.moving


def test_a_rule_is_known_by_its_rooms_new_name_and_not_by_the_old():
    with talking(OFFICE) as say:
        for line in ("never enter the workshop", "rename the workshop to the shed", "rename the lab to the workshop"):
            say(line)
        assert say("what are the rules?").reply == "I must keep out of the shed."
        say("you may go into the workshop again")
        assert say("go to the shed").decision == "refuse"
        say("undo"), say("undo")
        assert say("what are the rules?").reply == "I must keep out of the workshop."


def test_a_rule_follows_a_renamed_place():
    with talking(YARD) as say:
        for line in ("call this spot waypoint 1", "go to the cone", "stay 50 cm away from waypoint 1 from now on"):
            say(line)
        say("rename waypoint 1 to loading bay")
        assert say("what are the rules?").reply.endswith("around the loading bay.")
