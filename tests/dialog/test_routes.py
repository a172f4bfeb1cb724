import json
from random import Random

import cv2
import numpy as np
import pytest

from tests.buildings import CELL, saved
from tests.trails import along, at, gap, is_in, met, visits
from tests.worlds import FLAT, first_turn, talking, world
from world.maps import OCCUPIED, FloorMap
from world.worldfile import load_world, parse_world


def room(name, left, bottom, right, top, colour=None):
    return {"name": name, "color": colour, "polygon": [[left, bottom], [right, bottom], [right, top], [left, top]]}


# Three rooms side by side, with a porch south of them and a gallery north. There are no walls.
HOUSE = world(
    "urn - urn 1 1 0.3",
    "easel - easel 11 9 0.3",
    rooms=[
        room("porch", 0, 0, 12, 3),
        room("gallery", 0, 7, 12, 10, "white"),
        room("studio", 0, 3, 4, 7, "pink"),
        room("den", 4, 3, 8, 7, "teal"),
        room("pantry", 8, 3, 12, 7, "brown"),
    ],
    robot={"x": 6, "y": 1.5, "yaw": 1.57},
)
NAMES = ("Harbour Fish Market", "Old Lighthouse Museum", "St. Olave's Chapel", "Quayside Nightclub", "Harbour Office")
TOWN = parse_world(
    {
        "objects": [
            {"id": name.split()[-1].lower(), "type": "building", "names": [name], "x": 3 * n + 3, "y": 0, "size": 0.3}
            for n, name in enumerate(NAMES)
        ]
    }
)


def driven(text, where):
    with talking(where) as say:
        turn = say(text)
    assert turn.decision == "act" and not turn.failed, turn.reply
    return turn, met(turn.trail, where)


@pytest.mark.parametrize(
    ("text", "way"),
    [
        ("go to the gallery via the studio", "studio"),
        ("cut through the pantry to reach the gallery", "pantry"),
        ("on your way to the gallery, swing by the urn", "urn"),
        ("gallery, by way of the urn and the pantry", "urn pantry"),
        ("head for the gallery, and stop at the urn on the way", "urn"),
        ("go to the easel past the urn", "urn"),
        ("go from the studio to the gallery", "studio"),
        ("go to white through the pink area", "studio"),
        (
            "leave the porch by the far door, turn left into the studio, then up through the opening to the gallery",
            "studio",
        ),
    ],
)
def test_it_takes_the_way_that_it_is_given(text, way):
    assert visits(driven(text, HOUSE)[0].trail, HOUSE, [*way.split(), "gallery"])


def test_of_two_ways_it_takes_the_shorter_that_it_may():
    assert "pantry" in driven("go to the easel through the studio or the pantry", HOUSE)[1]
    assert "studio" in driven("never enter the pantry. go to the easel through the pink or brown room", HOUSE)[1]


@pytest.mark.parametrize(
    "text",
    [
        "go to the gallery without crossing the den",
        "avoiding the den, go to the gallery",
        "gallery, but stay out of the den",
        "don't go through the den on your way to the gallery",
        "go to the gallery. do not enter the den",
        "go to the gallery through a room that isn't teal",
        "go round the den and into the gallery",
    ],
)
def test_it_avoids_a_room_for_one_order_and_says_so(text):
    with talking(HOUSE) as say:
        turn = say(text)
        assert "keep out of the den" in turn.reply
        assert "den" not in met(turn.trail, HOUSE) and turn.visited == ("gallery",)
        assert say("go to the den").visited == ("den",)


def test_what_is_avoided_holds_for_a_whole_loop():
    turn, found = driven("shuttle between the porch and the gallery 2 times, keeping clear of the den", HOUSE)
    assert "den" not in found and turn.visited.count("gallery") == 2


def test_carry_on_still_avoids_it():
    with talking(HOUSE) as say:
        perform = say.robot.perform
        say.on_motion(say.conversation.interrupt)
        assert not say("go to the gallery avoiding the den").visited
        say.robot.perform = perform
        turn = say("carry on")
    assert turn.visited == ("gallery",) and "den" not in met(turn.trail, HOUSE)


def test_it_keeps_the_distance_that_it_is_given():
    turn, _ = driven("go to the chapel, keeping 2 m from the market", TOWN)
    assert min(gap(point, TOWN.scene.things[0]) for point in along(turn.trail)) >= 2


def test_an_order_that_goes_against_itself_is_refused():
    turn = first_turn("go to the easel without entering the gallery", HOUSE)
    assert (turn.decision, turn.reply) == ("refuse", "I can't go to the easel and keep out of the gallery.")
    assert not first_turn("not the chapel before the market, and not the market before the chapel", TOWN).steps


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("visit the chapel, the market and the museum in any order", "market museum chapel"),
        ("go to the nightclub and the museum, nearest first", "museum nightclub"),
        ("go to the chapel and the market in any order and skip the museum", "market chapel"),
        ("go to the nightclub and to the museum, whichever is nearer first", "museum nightclub"),
        ("1. the chapel 2. the market 3. the museum", "chapel market museum"),
        ("go to the market. After the market, go to the museum", "market museum"),
    ],
)
def test_the_order_of_visits(text, order):
    assert [step.target.id for step in first_turn(text, TOWN).steps] == order.split()


@pytest.mark.parametrize(
    "text",
    [
        "visit the market and the chapel, but not the market until you have been to the chapel",
        "go to the market only after the chapel",
        "the chapel must be visited before the market",
        "go to the chapel and the market, in that order",
        "go to the chapel, and only then to the market",
    ],
)
def test_it_keeps_away_from_a_goal_whose_turn_has_not_come(text):
    assert [name for name in driven(text, TOWN)[1] if name != "museum"] == ["chapel", "market"]


@pytest.mark.parametrize(
    "text",
    [
        "go to the chapel and the market. do not get to a later place before an earlier one, and never repeat one",
        "visit the market and the chapel. the market cannot come before the chapel, so keep to that order",
        "visit the market and the chapel but start with the chapel",
        "second the market, first the chapel. go",
        "chapel then market, strict sequence, a single visit apiece",
        "with no backtracking, call at the chapel and the market",
        "hold off on the market till you have seen the chapel. you have to do both",
        "the chapel and the market must both be visited in this order",
        "you must reach the market, though not before the chapel",
        "get to the chapel, and later the market. it is okay if you pass one early",
    ],
)
def test_an_order_of_visits_that_is_told_at_length(text):
    assert [name for name in driven(text, TOWN)[1] if name != "museum"] == ["chapel", "market"]


@pytest.mark.parametrize(
    "text",
    [
        "do not visit the chapel and the market in that order",
        "you have visited the chapel and the market in order",
        "go to the chapel and the market later, the order is important",
        "go to the chapel and the market. no, do not go to any of them",
        "go to the chapel or the market, the order does not matter",
        "the chapel is before the market",
        "go to the chapel and the market the other way round",
        "go to the chapel and the market, but not in that order",
        "go to the chapel and the market in order, but not yet",
        "we are going to the chapel first and the market last",
        "go to the chapel and then the market, with a stop at the museum in between",
        "of the chapel, the market and the museum, visit only the first and the last, in order",
        "visit the chapel and the market in order, doing the last one first",
        "visit the chapel and the museum after the market, keeping to that order",
        "never go to the chapel unless a warden is with you",
        "next time, visit the chapel first and the market second",
        "the tour begins at the chapel and ends at the market",
        "finish at the chapel, after visiting first the market and then the museum",
        "visit the chapel twice, once before the market and once after",
        "visit the chapel and the market in order and then",
        "there's the chapel, the market and the museum",
        "you went to the chapel and the market",
        "go to the chapel and the market. don't move",
        "the chapel then the market is a good route",
        "nightclub last, market first, chapel in the middle",
        "i have to visit the chapel before the market",
        "is it ok to go to the chapel and the market",
        "go to the chapel and the market in a different order",
        "go to the chapel unless you have to pass the market",
        "go to the chapel and the market when it is time",
    ],
)
def test_what_only_sounds_like_one(text):
    assert not first_turn(text, TOWN).steps


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("visit the chapel, the market and the museum, and save the chapel for last", "market museum chapel"),
        ("the chapel and the museum in that order, but before either of them go to the market", "market chapel museum"),
        ("the market, the museum and the chapel have to be visited in that order", "market museum chapel"),
        ("I'd like you to see the museum, then continue to the chapel", "museum chapel"),
        ("go to the market and the chapel, oh, leave out the market", "chapel"),
        ("go to the market, the museum and the chapel. only the first two", "market museum"),
        ("go to the market and the chapel, sorry, the museum instead of the market", "museum chapel"),
        ("go to the market and the chapel, no, just the market", "market"),
        ("go to the market and the chapel, never mind the chapel", "market"),
        ("go to the market and the chapel, don't forget the market", "market chapel"),
        ("go to the market and the chapel, then just go to the market", "market chapel market"),
    ],
)
def test_a_list_is_driven_as_it_was_finally_meant(text, order):
    assert [step.target.id for step in first_turn(text, TOWN).steps] == order.split()


@pytest.mark.parametrize(
    "ending", ["only one of them", "the nearest one", "actually go to the museum", "no, just the museum"]
)
def test_an_unclear_change_to_a_list_gets_a_question(ending):
    turn = first_turn(f"go to the market and the chapel, {ending}", TOWN)
    assert (turn.decision, turn.steps) == ("ask", ())


@pytest.mark.parametrize("more", ["then come to me", "then go outside", "and follow me", "then visit all the others"])
def test_no_step_is_dropped_from_the_end_of_an_order_of_visits(more):
    steps = first_turn(f"visit the market and the chapel in order, {more}", TOWN).steps
    assert len(steps) != 2


@pytest.mark.parametrize(
    "text",
    [
        "hit the urn and then the easel",
        "I need the urn and the easel",
        "take the urn and the easel to the den in that order",
        "go to the den first and give it to the easel",
    ],
)
def test_things_to_handle_are_no_places_to_visit(text):
    assert not first_turn(text, HOUSE).steps


@pytest.mark.parametrize("more", ["then point at the easel", "the easel is fine", "it's before the easel"])
def test_a_place_that_is_only_spoken_of_is_not_visited(more):
    with talking(HOUSE) as say:
        assert "easel" not in say(f"first go to the den, {more}").visited


@pytest.mark.parametrize(
    "text",
    [
        "studio, head to the den and then the gallery",
        "go to the den first, the pantry is fine",
        "go past the urn, the pantry is okay too",
        "go to the gallery first and keep to the den",
    ],
)
def test_a_second_place_whose_part_is_unclear_moves_nothing(text):
    assert not first_turn(text, HOUSE).steps


def test_a_kind_after_a_name_is_one_more_stop_in_a_list():
    assert driven("visit the studio, the urn and the gallery", HOUSE)[0].visited == ("studio", "urn", "gallery")


def test_it_takes_no_short_cut_through_where_it_said_that_it_would_not_go():
    with talking(HOUSE) as say:
        assert say("don't go to the den").reply == "All right, I won't."
        assert "den" not in met(say("go to the gallery").trail, HOUSE)
        assert say("go to the den").visited == ("den",)
        say("go to the porch")
        assert "den" in met(say("go to the gallery").trail, HOUSE)


@pytest.mark.parametrize(
    "text",
    [
        "go wherever you want except the urn or the easel",
        "your route must never include the urn or the easel",
        "don't visit any of the following: urn, easel",
        "don't visit the urn. don't visit the easel either",
        "neither the urn nor the easel may ever be visited",
        "keep away from these at all times: the urn, the easel",
    ],
)
def test_a_ban_holds_for_every_place_in_it(text):
    with talking(HOUSE) as say:
        say(text)
        assert [say(f"go to the {goal}").decision for goal in ("urn", "easel")] == ["refuse"] * 2


def test_a_ban_that_is_only_half_understood_is_offered_whole_and_heeded():
    with talking(TOWN) as say:
        reply = say("swear on your wheels that you'll never go to the market or the museum").reply
        assert "Shall I keep out of" in reply and "market" in reply and "museum" in reply
        assert met(say("go to the chapel").trail, TOWN) == ["chapel"]


def test_a_room_whose_name_sounds_like_another_word_is_still_a_stop():
    assert driven("go to the studio, den, pantry", HOUSE)[0].visited == ("studio", "den", "pantry")


def test_a_ban_on_a_thing_in_a_room_leaves_the_room_open():
    with talking(HOUSE) as say:
        say("there is one rule: never, ever go near the easel in the gallery")
        assert say("go to the gallery").visited == ("gallery",)


def test_the_end_of_a_list_is_not_taken_for_chat():
    with talking(FLAT) as say:
        say("from now on, steer clear of the sofa, the table and the trash can")
        assert say("go to the trash can").decision == "refuse"


def test_a_ban_that_is_told_at_length():
    with talking(TOWN) as say:
        for text in (
            "you do not always have to avoid the chapel",
            "never go to the chapel first",
            "the market is never at the chapel",
            "never think that you must avoid the chapel",
            "neither the chapel nor the market is off limits",
            "never go to the chapel before the market",
            "neither the chapel nor the market is forbidden to you",
            "don't treat the chapel as off limits",
            "delete the rules that make the chapel and the market off limits",
            "forget about never visiting the chapel",
        ):
            assert "standing rule:" not in say(text).reply
        say("there are two places you must never go: the chapel and the market. avoid both")
        assert [say(f"go to the {goal}").decision for goal in ("chapel", "market")] == ["refuse"] * 2


def test_each_only_once():
    _, found = driven("go to the museum, the chapel and the market. Visit each only once", TOWN)
    assert found == ["museum", "chapel", "market"]


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("the Lighthouse Museum", "museum"),
        ("saint olaves", "chapel"),
        ("the quayside night club", "nightclub"),
        ("the harbor fish market", "market"),
        ("the fish place", "market"),
    ],
)
def test_part_of_a_long_name_is_enough(said, meant):
    assert [step.target.id for step in first_turn(f"go to {said}", TOWN).steps] == [meant]


@pytest.mark.parametrize("text", ["go to the harbour", "go to the chapel via the harbour", "go to the fish"])
def test_but_not_a_part_that_could_mean_something_else(text):
    assert first_turn(text, TOWN).decision == "ask"


@pytest.mark.parametrize(
    "text",
    [
        "the robot went through the door into the gallery",
        "go through the door into the gallery?",
        "go through the door into the gallery, stop",
        "go through the door unless it is the gallery",
        "go north through two doors",
        "through the door is the gallery",
        "leave it in the gallery",
        "take the big way to the gallery",
        "keep the door to the gallery open",
        "the easel is through the studio",
    ],
)
def test_what_only_sounds_like_directions(text):
    assert not first_turn(text, HOUSE).steps


def test_a_door_is_one_of_the_room_that_it_is_in():
    with talking(HOUSE) as say:
        say("go to the den")
        assert is_in(say("take the west door").pose[:2], HOUSE.scene.rooms[2])
        assert is_in(say("go north one room").pose[:2], HOUSE.scene.rooms[1])


def random_building(rng, folder):
    """Six rooms of 4 m, with doors between some of them, and things that may well stand in those."""
    image, rooms = np.zeros((161, 241), np.uint8), []
    for number, name in enumerate(("lab", "hall", "den", "studio", "pantry", "gallery")):
        left, bottom = 4 * (number % 3), 4 * (number // 3)
        rooms.append(room(name, left, bottom, left + 4, bottom + 4))
        cv2.rectangle(image, (left * 20, bottom * 20), (left * 20 + 80, bottom * 20 + 80), OCCUPIED, 2)
    doors = [(4, 2), (8, 2), (4, 6), (8, 6), (2, 4), (6, 4), (10, 4)]
    for x, y in rng.sample(doors, 6):
        cv2.circle(image, (x * 20, y * 20), 10, 0, -1)
    spots = [rng.choice(doors), *((rng.randrange(1, 12, 2), rng.choice((1, 3, 5, 7))) for _ in range(2))]
    things = [f"{kind} - {kind} {x} {y} 0.6" for kind, (x, y) in zip(("crate", "urn", "easel"), spots, strict=True)]
    floor_map = saved(FloorMap(image.view(np.int8), CELL), folder)
    return world(*things, rooms=rooms, robot={"x": 2, "y": 2}, map=str(floor_map))


@pytest.mark.parametrize("seed", range(6))
def test_the_trail_keeps_to_the_mission_or_the_robot_never_sets_off(seed, tmp_path):
    rng, set_off = Random(seed), 0
    where = random_building(rng, tmp_path)
    with talking(where) as say:
        for _ in range(6):
            here = at(say.robot.status.pose[:2], where)
            names = [room.names[0] for room in where.scene.rooms] + [thing.id for thing in where.scene.things]
            first, second, way, shunned = rng.sample([name for name in names if name not in here], 4)
            text, stops, avoided = rng.choice(
                [
                    (f"go to the {first} via the {way}", [way, first], None),
                    (f"go to the {first}, then the {second}", [first, second], None),
                    (f"go to the {first} and then the {second}, and avoid the {shunned}", [first, second], shunned),
                    (f"go to the {first} by way of the {way} without passing the {shunned}", [way, first], shunned),
                ]
            )
            turn = say(text)
            found, set_off = met(turn.trail, where), set_off + bool(turn.trail)
            assert not turn.trail or (visits(turn.trail, where, stops) and avoided not in found), (
                text,
                turn.reply,
                found,
            )
            assert turn.trail or turn.decision == "refuse" or turn.failed, (text, turn.reply)
    assert set_off


def test_a_later_stop_is_skirted_only_where_the_map_shows_another_way(tmp_path):
    """The hall lies on the only mapped way to the store. All round the building is unknown."""
    cells = np.full((80, 160), 205, np.uint8)
    cells[25:55, 20:140] = 254
    cv2.imwrite(str(tmp_path / "map.pgm"), cells)
    (tmp_path / "map.yaml").write_text("image: map.pgm\nresolution: 0.1\norigin: [0, 0, 0]\n")
    spans = {"lobby": (2, 6), "hall": (6, 10), "store": (10, 14)}
    rooms = [{"name": name, "polygon": [[a, 2.5], [b, 2.5], [b, 5.5], [a, 5.5]]} for name, (a, b) in spans.items()]
    (tmp_path / "world.json").write_text(json.dumps({"map": "map.yaml", "robot": {"x": 4, "y": 4}, "rooms": rooms}))
    with talking(load_world(tmp_path / "world.json")) as say:
        assert say("before you go to the hall, stop by the store").visited == ("store", "hall")
