"""Small worlds, and ways to talk in them."""

from contextlib import contextmanager

from dialog.deciding.responding import Dialogue
from dialog.session import Settings, open_conversation
from grounder.situation import Grounder
from world.worldfile import parse_world


def world(*lines, **extra):
    """Each line is "id colour kind x y [size [z]]"; a colour of - is unknown, and _ stands for a space."""
    objects = []
    for line in lines:
        name, colour, kind, *numbers = line.split()
        look = {"id": name, "color": None if colour == "-" else colour, "type": kind}
        objects.append(look | dict(zip(("x", "y", "size", "z"), map(float, numbers), strict=False)))
    return parse_world({"objects": objects} | extra)


FLAT = world(
    "sofa grey sofa 4 2.5 1.2",
    "table brown table 4 0 0.9",
    "near blue ball 1.8 1.1 0.2",
    "far blue ball 5.6 -0.2 0.45",
    "red red ball 2.5 -1.9 0.3",
    "bin green trash_can 3.2 -2.5 0.4",
    "box red cube 2.4 2.6 0.3",
    "door white door 7 -3 0.9",
    speaker={"x": 8, "y": 0, "yaw": 3.1416},
    places=[{"name": "kitchen", "x": -2, "y": 2, "yaw": 1.57}],
)


def first_turn(text, where=FLAT):
    return Dialogue(where.scene.robot).respond(text, Grounder().situation(where.scene))


def meant(text, where=FLAT):
    """The id of the likeliest referent, if the robot is sure enough to act on it."""
    turn = first_turn(text, where)
    return turn.referents[0][0].id if turn.decision == "act" else f"{turn.decision}: {turn.reply}"


@contextmanager
def talking(where=FLAT, **settings):
    """Gives a function that says something and waits for the robot to come to rest."""
    with open_conversation(Settings(where, logging=False, **settings)) as conversation:

        def say(text):
            return conversation.finish(conversation.say(text))

        say.conversation = conversation
        yield say
