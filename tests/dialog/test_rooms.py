"""Rooms and doors are things to talk about, and being in a room is exact."""

from dataclasses import replace

import pytest

from tests.worlds import first_turn, talking, world
from world.rooms.plan import floor_plan
from world.scene import Place, Room
from world.worldfile import demo_world

OFFICE = demo_world("office")


@pytest.fixture(scope="module")
def office():
    """With its doors, as a session would see it."""
    with talking(OFFICE) as say:
        return replace(OFFICE, scene=say.surroundings.scene())


def room_at(pose):
    return OFFICE.scene.rooms[floor_plan(OFFICE.scene.rooms, None).room_at(pose.x, pose.y)].names[0]


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("go to the room with the printer", "main office"),
        ("go to the room that has the ladder in it", "workshop"),
        ("go to the room where omar is", "kitchen"),
        ("go to the room next to the lab", "guest office"),
        ("go to the hallway", "corridor"),
        ("go to the biggest room", "lab"),
        ("go to the chair in the guest office", "guest-chair"),
        ("go to the box in the room with the ladder", "workshop-box"),
        ("go to the lab door", "door between the corridor and the lab"),
        ("go to the door of the workshop", "door between the corridor and the workshop"),
    ],
)
def test_rooms_and_doors_can_be_described(office, text, target):
    [step] = first_turn(text, office).steps
    assert target in step.record().values()


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("is there a person in the workshop?", "No."),
        ("is anybody in the lab?", "Yes: Mei, in the lab"),
        ("is the red chair in the main office?", "No."),
        ("who's in the kitchen?", "Omar."),
        ("how many chairs are in the meeting room?", "I count 2"),
        ("how many rooms are there?", "I count 7 rooms."),
        ("which room are you in?", "I'm in the corridor."),
        ("what room is the fridge in?", "The white fridge is in the kitchen"),
        ("go to the ladder in the lab", "I don't know of any ladder in the lab."),
        ("go to the room next to the meeting room", "Do you mean the kitchen or the workshop?"),
        ("who is in the workshop?", "I don't know of any"),
        ("is there a printer in this room?", "No. I don't know of any printer in this room."),
        ("is anyone in here?", "No."),
        ("is anyone here?", "No."),
        ("what's in this room?", "The green plant."),
        ("go to the printer in this room", "I don't know of any printer in this room."),
        ("are there three chairs in the meeting room?", "I count 2"),
        ("which rooms have a desk?", "The main office and the guest office."),
        ("list the rooms", "The corridor, the kitchen,"),
        ("only go in the lab", "Shall I"),
        ("don't go into the lab", "That's a standing rule"),
        ("don't come in here again", "That's a standing rule"),
        ("don't go to the lab", "All right, I won't."),
        ("leave the lab", "I'm not in the lab."),
    ],
)
def test_what_it_says_of_rooms_is_true(office, text, reply):
    turn = first_turn(text, office)
    assert (turn.reply[: len(reply)], turn.steps) == (reply, ())


def test_it_leaves_rooms_and_goes_through_doors():
    with talking(OFFICE) as say:
        assert say("go through the door").decision == "ask"  # the corridor has six
        lines = ["go through the door to the lab", "leave the room", "go to the workshop", "go through the door"]
        assert [room_at(say(text).pose) for text in lines] == ["lab", "corridor", "workshop", "corridor"]


def test_nearest_goes_by_the_way_that_it_would_drive(office):
    """The red chair is 2 m off through the wall, and 9 m by the corridor."""
    things = (*office.scene.things, office.scene.things[0]._replace(id="seat", kind="chair", names=(), x=0.6, y=4))
    scene = replace(office.scene, things=things, robot=office.scene.robot._replace(x=3.9, y=2))
    assert first_turn("go to the nearest chair", replace(office, scene=scene)).referents[0][0].id == "seat"


def test_a_place_names_the_room_around_it_and_other_rooms_have_numbers(office):
    bare = tuple(Room(room.polygon) for room in office.scene.rooms)
    places = (
        Place("snug", 1, 12),
        Place("desk", 10, 1),
        Place("paint shop", 14, 4),
        Place("a1", 6, 1),
        Place("a2", 7, 1),
    )
    where = replace(office, scene=replace(office.scene, rooms=bare, places=places))
    replies = [first_turn(f"where is {one}?", where).reply for one in ("omar", "mei", "the red chair")]
    assert [reply.partition(" is in ")[2].split(",")[0] for reply in replies] == [
        "the snug",
        "the paint shop",
        "room 6",
    ]
    assert first_turn("go to the snug", where).steps[0].target == places[0]


def test_a_room_has_its_colour(office):
    rooms = tuple(room._replace(colour="red" if "lab" in room.names else "green") for room in office.scene.rooms)
    turn = first_turn("go to the red room", replace(office, scene=replace(office.scene, rooms=rooms)))
    assert turn.steps[0].target.name == "lab"


@pytest.mark.parametrize("text", ["is there a person in the kitchen?", "is the person in the kitchen?"])
def test_it_does_not_say_yes_about_a_place_with_no_walls(text):
    where = world("bob - person 18 0", places=[{"name": "kitchen", "x": 0, "y": 1}])
    assert first_turn(text, where).reply.startswith("I can't tell")


def test_a_room_keeps_its_name_when_more_places_are_taught_in_it():
    with talking(
        replace(OFFICE, scene=replace(OFFICE.scene, rooms=tuple(Room(one.polygon) for one in OFFICE.scene.rooms)))
    ) as say:
        for text in ("go to room 2", "this is the snug", "move forward 50 cm", "call this spot alpha"):
            assert say(text).decision in ("act", "reply")
        assert say("is anyone in the snug?").reply.startswith("Yes: Omar")
