"""Works out a building's rooms and doors, and keeps them until the map, the listed rooms or their edits change."""

from functools import lru_cache
from threading import Lock, Thread

from grounder.lexicon.facts import Fact
from grounder.room_edits import named, reshaped
from world.maps import FloorMap
from world.rooms.plan import floor_plan
from world.scene import Door, Room

Layout = tuple[tuple[Room, ...], tuple[Door, ...]]
Edits = tuple[Fact, ...]

_reshaped = lru_cache(maxsize=4)(reshaped)


def survey(listed: tuple[Room, ...], floor_map: FloorMap | None, edits: Edits = ()) -> Layout:
    plan = floor_plan(listed, floor_map)
    if plan.rooms and (reshapings := tuple(fact for fact in edits if fact.edit in ("merge", "split"))):
        plan = floor_plan(_reshaped(plan.rooms, reshapings), floor_map)
    return named([room._replace(heart=plan.heart(n)) for n, room in enumerate(plan.rooms)], edits), plan.doors


class Surveyor:
    """A large map takes most of a second. So that no turn waits for a robot's next map, that is done on a thread."""

    def __init__(self) -> None:
        self._given: tuple[tuple[Room, ...], Edits] = ((), ())
        self._floor_map: FloorMap | None = None
        self._done: Layout | None = None
        self._working: Thread | None = None
        self._lock = Lock()  # the screen asks too, and a turn must not get the rooms from before an edit

    def layout(self, listed: tuple[Room, ...], floor_map: FloorMap | None, edits: Edits = ()) -> Layout:
        with self._lock:
            done = self._done
            if not done or (listed, edits) != self._given or (floor_map and not self._floor_map):
                if self._working:
                    self._working.join()
                self._given, self._floor_map = (listed, edits), floor_map
                return self._survey()
            if floor_map is not self._floor_map and not (self._working and self._working.is_alive()):
                self._floor_map, self._working = floor_map, Thread(target=self._survey, daemon=True)
                self._working.start()
            return done

    def _survey(self) -> Layout:
        listed, edits = self._given
        self._done = layout = survey(listed, self._floor_map, edits)
        return layout
