"""The snapshot that deciding works from. Nothing in it changes, or leads back to the robot."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dialog.state.errand import Errand
from dialog.state.memory import Memory
from dialog.state.rules import areas_of
from grounder.lexicon.atlas import KeptMap
from grounder.lexicon.facts import Fact
from grounder.situation import Situation
from nlg.strategies import Strategy
from world.areas import Area
from world.geometry import Pose, distance
from world.maps import FloorMap
from world.robots.robot import Speeds
from world.scene import Thing
from world.times import Time

if TYPE_CHECKING:  # slow to import, and a conversation with no camera needs none of it
    from world.perception.percepts import Percepts
    from world.perception.snapshot import Snapshot

SAME_SPOT = 1.5  # metres from a look around, within which another would show nothing new


class Seen(NamedTuple):
    """What the camera has made of things so far."""

    percepts: "Percepts"
    looks: "Mapping[str, Sequence[Snapshot]]"  # the lexicon's examples, by kind
    recognised: frozenset[str]  # the kinds that it can name
    unmistakable: frozenset[str]  # those that no lesson can change
    surveyed_from: Pose | None
    can_seek: bool = False  # it can look for a kind by its name alone

    def has_surveyed(self, robot: Pose) -> bool:
        return self.surveyed_from is not None and distance(self.surveyed_from, robot) <= SAME_SPOT

    def is_doubtful(self, thing: Thing) -> bool:
        return any(other.id == thing.id for other in self.percepts.doubtful)

    def likeness(self, thing: Thing, kind: str) -> float | None:
        return self.percepts.likeness(thing.id, self.looks.get(kind, []))


class Moment(NamedTuple):
    situation: Situation
    may_ask: bool = True
    strategy: Strategy = Strategy.WAYWORD  # of asking which thing is meant
    may_lift_rules: bool = True
    has_camera: bool = True
    longest_unconfirmed_move: float = 10.0  # metres
    speeds: Speeds = Speeds()
    battery: float | None = None
    is_busy: bool = False
    lost: str = ""  # why the pose is not the robot's place on the map
    is_linked: bool = True
    is_mapping: bool = False  # the map may grow
    floor_map: FloorMap | None = None
    mask: FloorMap | None = None  # the robot's own, of where it must keep out
    facts: tuple[Fact, ...] = ()  # of this site
    seen: Seen | None = None  # where there is more to discover than is known
    all_facts: tuple[Fact, ...] = ()  # of every site
    other_maps: tuple[KeptMap, ...] = ()  # the latest of each other site, any of which may be this building
    memory: Memory = Memory()
    underway: Errand | None = None  # what is left of the mission that is running, from the step in hand
    metres_to_go: float | None = None  # of that step
    time: Time = Time()
    avoiding: tuple[Area, ...] = ()  # for the task in hand

    @property
    def pose(self) -> Pose:
        return self.situation.scene.robot

    @property
    def keep_out(self) -> tuple[Area, ...]:
        return (*areas_of(self.facts, self.mask), *self.avoiding)

    def at(self, pose: Pose) -> "Moment":
        return self if pose == self.pose else self._replace(situation=self.situation.seen_from(pose))
