"""A user who can see the simulator's truth, talking to a robot that can't."""

from contextlib import contextmanager

from dialog.session import Settings, open_conversation
from world.geometry import distance
from world.scene import Scene, Thing
from world.worldfile import World


def scene(*specs, name=None, **more):
    """Each object is "colour kind x y", perhaps with its size after that."""
    things = []
    for number, spec in enumerate(specs):
        colour, kind, *figures = spec.split()
        x, y, *size = map(float, figures)
        things.append(Thing(f"o{number}", kind, x, y, colour, *size))
    return World(Scene(tuple(things)), name=name, **more)


class User:
    def __init__(self, conversation):
        self.conversation, self.lexicon, self.events = conversation, conversation.lexicon, []
        self.things = conversation.surroundings.world.scene.things
        conversation.listeners.append(self.events.append)

    def say(self, text):
        return self.conversation.finish(self.conversation.say(text))

    def insist(self, text, meant):
        """Every turn up to the end of the errand, with each question answered truthfully."""
        turns = [self.say(text)]
        while turns[-1].decision == "ask" and len(turns) < 8:
            turns.append(self.answer(turns[-1], meant))
        return turns

    def answer(self, turn, meant):
        fits = [any(distance(one, self.things[meant]) < 0.3 for one in option.things) for option in turn.options]
        return self.say(str(fits.index(True) + 1) if any(fits) else "none")

    @property
    def at(self):
        """The number of the object that the robot stands facing."""
        pose = self.conversation.robot.status.pose
        faced = [one for one in self.things if distance(pose, one) - one.radius <= 1 and abs(pose.bearing(one)) < 0.35]
        return int(min(faced, key=lambda one: distance(pose, one)).id[1:]) if faced else None

    @property
    def known(self):
        return self.conversation.surroundings.scene().things

    def rearrange(self, things):
        self.things = self.conversation.robot.things = self.conversation.surroundings.camera.things = tuple(things)

    def meanings(self, word):
        return [(entry.meaning, entry.confirmed) for entry in self.lexicon.entries() if entry.word == word]

    def snapshots(self, kind=None):
        return [one for one in self.lexicon.snapshots() if kind in (None, one.kind)]


@contextmanager
def talking(world, lexicon=None, perception=("camera",), **settings):
    with open_conversation(Settings(world, lexicon, perception=perception, logging=False, **settings)) as conversation:
        yield User(conversation)
