"""A user who can see the simulator's truth, talking to a robot that can't."""

from tests import worlds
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


class User(worlds.Talker):
    def __init__(self, session):
        super().__init__(session)
        self.things, self.say = self.surroundings.world.scene.things, self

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
        pose = self.robot.status.pose
        faced = [one for one in self.things if distance(pose, one) - one.radius <= 1 and abs(pose.bearing(one)) < 0.35]
        return int(min(faced, key=lambda one: distance(pose, one)).id[1:]) if faced else None

    @property
    def known(self):
        return self.surroundings.scene().things

    def rearrange(self, things):
        self.things = self.robot.things = self.surroundings.camera.things = tuple(things)

    def meanings(self, word):
        return [(entry.meaning, entry.confirmed) for entry in self.lexicon.entries() if entry.word == word]

    def snapshots(self, kind=None):
        return [one for one in self.lexicon.snapshots() if kind in (None, one.kind)]


def talking(world, lexicon=None, perception=("camera",), **settings):
    return worlds.talking(world, talker=User, lexicon_path=lexicon, perception=perception, **settings)
