"""Joins a scene to a lexicon: all that is needed to understand a sentence here and now."""

from collections import defaultdict
from dataclasses import dataclass, replace

from grounder import weights as fitted
from grounder.belief import Belief, believe
from grounder.building import PLACE, Building, spoken
from grounder.cache import Cache
from grounder.catalogue import Catalogue
from grounder.dcg import Graph
from grounder.lexicon.anchors import Anchors
from grounder.lexicon.entry import Entry
from grounder.meaning import Description
from grounder.parsing.parser import Parser
from grounder.parsing.vocabulary import Labels, Vocabulary
from world.geometry import Pose
from world.scene import Place, Scene, Thing


@dataclass(frozen=True)
class Situation:
    graph: Graph
    parser: Parser
    entries: tuple[Entry, ...]  # of every site. Here, a name means the id that its object has in this scene.
    site: str
    places: dict[str, Place]  # the world's, the learned, and the middles of the other rooms

    @property
    def scene(self) -> Scene:
        return self.graph.scene

    @property
    def building(self) -> Building:
        return self.graph.catalogue.building

    def believe(self, description: Description) -> Belief:
        return believe(self.graph, [(0.0, description)])

    def thing(self, identity: str) -> Thing | None:
        """An object, or the pseudo-thing that stands for a place."""
        catalogue = self.graph.catalogue
        return catalogue.things[catalogue.rows[identity]] if identity in catalogue.rows else None

    def knowing(self, entries: tuple[Entry, ...]) -> "Situation":
        """As it would be with another lexicon."""
        return Grounder(self.graph.weights, self.graph.cache).situation(self.scene, entries, self.site)

    def seen_from(self, pose: Pose) -> "Situation":
        old = self.graph
        return replace(self, graph=Graph(replace(old.scene, robot=pose), old.catalogue, old.weights, old.cache))


class Grounder:
    """Keeps whatever the last situation built that the next can still use."""

    def __init__(self, weights: fitted.Weights | None = None, cache: Cache | None = None) -> None:
        self.weights = weights or fitted.shipped()
        self.cache = cache or Cache()
        self._last: Situation | None = None
        self._stored: tuple[Entry, ...] = ()
        self._words: tuple[Labels, tuple[Entry, ...]] | None = None

    def situation(self, scene: Scene, entries: tuple[Entry, ...] = (), site: str = "") -> Situation:
        last = self._last
        if last and last.scene.things is scene.things and self._stored is entries and last.site == site:
            if scene == last.scene:
                return last
            if _fixtures(scene) == _fixtures(last.scene):
                self._last = replace(last, graph=Graph(scene, last.graph.catalogue, self.weights, self.cache))
                return self._last
        stored, anchors = entries, Anchors(scene.things)
        entries = tuple(anchors.resolved(entry) if entry.site == site else entry for entry in stored)
        here = tuple(entry for entry in entries if entry.site in ("", site))
        building = Building(scene, {e.word: Place(e.word, *e.pose) for e in here if e.category == "place" and e.pose})
        places = building.places | building.hearts
        building.things = _with_other_names(building.things, here)
        building.markers = [*_with_other_names(tuple(building.markers), here)]
        catalogue = Catalogue(_in_renamed_rooms(_named(scene.things, here), building), building, scene.recognised)
        labels = Labels.of(catalogue.things)
        words = (labels._replace(kinds=labels.kinds - {PLACE} | building.nouns, are_of_boxes=catalogue.has_boxes), here)
        parser = last.parser if last and words == self._words else Parser(Vocabulary(*words))
        self._last = Situation(Graph(scene, catalogue, self.weights, self.cache), parser, entries, site, places)
        self._stored, self._words = stored, words
        return self._last


def _fixtures(scene: Scene) -> tuple[object, ...]:
    return scene.places, scene.rooms, scene.doors, scene.recognised


def _with_other_names(places: tuple[Thing, ...], entries: tuple[Entry, ...]) -> tuple[Thing, ...]:
    """A room's second name is taught as the name of its first."""
    others: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for entry in (one for one in entries if one.category == "name"):
        others[entry.meaning] += (entry.word,)
    extras = (sum((others.get(name, ()) for name in place.names), ()) for place in places)
    return tuple(  # the last name stays "room" or "door"
        one._replace(names=(one.names[0], *more, *one.names[1:])) if more else one
        for one, more in zip(places, extras, strict=True)
    )


def _named(things: tuple[Thing, ...], entries: tuple[Entry, ...]) -> tuple[Thing, ...]:
    names: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for entry in entries:
        if entry.category == "name":
            names[entry.meaning] += (entry.word,)
    if not names:
        return things
    return tuple(
        thing._replace(names=names[thing.id] + thing.names) if thing.id in names else thing for thing in things
    )


def _in_renamed_rooms(things: tuple[Thing, ...], building: Building) -> tuple[Thing, ...]:
    """What was said to be "in the lab" goes by what the room is called now."""
    told = [thing for thing in things if thing.roughly and thing.roughly.startswith("in ")]
    if not told:
        return things
    holders = tuple({thing.kind for thing in things if thing.kind})  # as of "in the box"
    rooms = {thing: building.room_of(thing) for thing in told if not str(thing.roughly).endswith(holders)}
    return tuple(one._replace(roughly=f"in {spoken(room.id)}") if (room := rooms.get(one)) else one for one in things)
