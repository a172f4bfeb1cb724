"""Small worlds, and ways to talk in them."""

import time
from contextlib import contextmanager

from dialog.deciding.responding import hear
from dialog.session import Settings, open_session
from dialog.state.discourse import Discourse
from dialog.state.moment import Moment
from dialog.state.view import Remark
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


def decided(text, where=FLAT):
    return hear(text, Discourse(where.scene.robot), Moment(Grounder().situation(where.scene)))


def first_turn(text, where=FLAT):
    return decided(text, where).turn(text, where.scene.robot)


def meant(text, where=FLAT):
    """The id of the likeliest referent, if the robot is sure enough to act on it."""
    turn = first_turn(text, where)
    return turn.referents[0][0].id if turn.decision == "act" else f"{turn.decision}: {turn.reply}"


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


class Talker:
    """Called, it says something and waits for the robot to come to rest."""

    def __init__(self, session):
        self.conversation, self.surroundings = session
        self.lexicon, self.robot, self.news = self.conversation.lexicon, self.surroundings.robot, []
        self.conversation.listen(self.news.append)

    def __call__(self, text):
        return self.conversation.say(text).result(60)

    def begin(self, text):
        """Returns the turn's future once the robot has replied."""
        over = self.conversation.say(text)
        self.catch_up()
        return over

    def catch_up(self):
        self.conversation.suggestions().result(60)

    def on_motion(self, call):
        """At each tick of each motion, on the pilot's thread, so the robot waits for it."""
        perform = self.robot.perform
        self.robot.perform = lambda motion, halt, on_progress: perform(
            motion, halt, lambda status: (on_progress(status), call())
        )

    @property
    def remarks(self):
        return [one.text for one in self.news if isinstance(one, Remark)]


@contextmanager
def talking(where=FLAT, *, bugs=False, talker=Talker, **settings):
    with open_session(Settings(where, logging=False, **settings)) as session:
        yield (say := talker(session))
    assert bugs or not any("Wayword itself failed" in text for text in say.remarks), say.remarks
