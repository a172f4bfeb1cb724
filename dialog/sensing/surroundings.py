"""A robot, and what is known of the world around it: from a world file, a detector, the camera, or several."""

from dataclasses import dataclass, field, replace

from dialog.sensing.diary import Diary
from dialog.sensing.hearsay import Hearsay, told_speaker
from dialog.sensing.sight import Sight
from dialog.sensing.surveying import Surveyor
from dialog.state.rules import areas_of
from grounder.lexicon.facts import Fact
from world.areas import Area
from world.clock import Clock
from world.geometry import distance
from world.maps import FloorMap
from world.perception.frame import Camera, Frame
from world.robots.robot import Robot
from world.scene import Room, Scene, Thing
from world.worldfile import World

SAME_THING = 0.25  # metres between two sources' places for one object

Things = tuple[Thing, ...]


@dataclass
class Surroundings:
    world: World
    robot: Robot
    camera: Camera | None
    clock: Clock
    listed: Things = ()  # the world file's objects, if the robot is told of them
    known_map: FloorMap | None = None
    sight: Sight | None = None
    notices: list[str] = field(default_factory=list)  # for the user, about sources that could not be used
    facts: tuple[Fact, ...] = ()  # what the robot has been told about this site
    _recalled: tuple[tuple[Fact, ...], str] = field(default=((), ""), init=False)
    _surveyor: Surveyor = field(default_factory=Surveyor, init=False)
    hearsay: Hearsay = field(default_factory=Hearsay, init=False)
    _merged: tuple[tuple[Things, ...], Things] = field(default=((), ()), init=False)

    def __post_init__(self) -> None:
        self.diary = Diary(self.clock)

    @property
    def site(self) -> str:
        return self.world.site

    @property
    def is_mapping(self) -> bool:
        return False

    def finish_survey(self) -> None:
        """Waits until the scene's rooms are those of the latest map."""
        self._surveyor.wait()  # for an older map's
        self.scene()
        self._surveyor.wait()

    def floor_map(self) -> FloorMap | None:
        return self.known_map

    def mask(self) -> FloorMap | None:
        """The robot's own, of where it must keep out."""
        return None

    def keep_out(self) -> tuple[Area, ...]:
        return areas_of(self.facts, self.mask())

    def site_map(self) -> FloorMap | None:
        """The floor map, unless the robot has been given another site's in mid-conversation."""
        return self.floor_map()

    def recall(self, facts: tuple[Fact, ...]) -> None:
        """Takes this site's from those of every site. `self.facts` stays the very same tuple until they change."""
        if facts is not self._recalled[0] or self.site != self._recalled[1]:
            self._recalled, self.facts = (facts, self.site), tuple(fact for fact in facts if fact.site == self.site)
            self._surveyor.revise(tuple(fact for fact in self.facts if fact.subject == "room"))

    def listed_rooms(self) -> tuple[Room, ...]:
        """With none, the rooms are found from the map."""
        return self.world.scene.rooms

    def detections(self) -> Things:
        return ()

    def picture(self) -> Frame | None:
        return self.camera.capture() if self.camera else None

    def scene(self) -> Scene:
        perception = self.sight and self.sight.perception
        sources = (self.listed, self.detections(), perception.things if perception else ())
        before, things = self._merged
        if not before or any(new is not old for new, old in zip(sources, before, strict=True)):
            merged = _merged(sources)
            self._merged = sources, (things := things if merged == things else merged)
        things = self.hearsay.things(things, self.facts)
        recognised = perception.recognised if perception else None
        pose = self.robot.status.pose
        rooms, doors = self._surveyor.layout(self.listed_rooms(), self.floor_map())
        known = replace(self.world.scene, things=things, robot=pose, rooms=rooms, doors=doors)
        speaker = told_speaker(self.facts) or known.speaker
        return replace(known, complete=not perception, recognised=recognised, speaker=speaker)


def _merged(sources: tuple[Things, ...]) -> Things:
    """An earlier source is believed before a later one."""
    things: Things = ()
    for source in sources:
        things += tuple(seen for seen in source if not any(_is_same(seen, known) for known in things))
    return things


def _is_same(seen: Thing, known: Thing) -> bool:
    """Two sources' words for a thing may differ, so near enough is enough if the sizes agree."""
    if seen.kind in (None, known.kind):
        return distance(seen, known) < SAME_THING + known.radius
    return distance(seen, known) < SAME_THING and 0.5 < seen.radius / known.radius < 2
