"""Works out a building's rooms and doors, and keeps them until the map, the listed rooms or their edits change."""

from functools import lru_cache
from threading import Thread

from grounder.lexicon.facts import Fact
from grounder.room_edits import named, reshaped
from world.maps import FloorMap
from world.rooms.plan import floor_plan
from world.scene import Door, Room

Layout = tuple[tuple[Room, ...], tuple[Door, ...]]

_reshaped = lru_cache(maxsize=4)(reshaped)


def survey(listed: tuple[Room, ...], floor_map: FloorMap | None, facts: tuple[Fact, ...]) -> Layout:
    plan = floor_plan(listed, floor_map)
    if plan.rooms and (reshapings := tuple(fact for fact in facts if fact.edit in ("merge", "split"))):
        plan = floor_plan(_reshaped(plan.rooms, reshapings), floor_map)
    return named([room._replace(heart=plan.heart(n)) for n, room in enumerate(plan.rooms)], facts), plan.doors


class Surveyor:
    """A large map takes most of a second. So that no turn waits for a robot's next map, that is done on a thread."""

    def __init__(self) -> None:
        self._listed: tuple[Room, ...] = ()
        self._floor_map: FloorMap | None = None
        self._edits: tuple[Fact, ...] = ()
        self._done: Layout | None = None
        self._working: Thread | None = None

    def revise(self, edits: tuple[Fact, ...]) -> None:
        """The caller waits for the new rooms. Meanwhile other threads get the old ones, so the screen takes keys."""
        if edits != self._edits:
            self._edits = edits
            if working := self._working:
                working.join()
            if self._done:
                self._survey(self._listed, self._floor_map)

    def layout(self, listed: tuple[Room, ...], floor_map: FloorMap | None) -> Layout:
        done = self._done
        if not done or listed != self._listed or (floor_map and not self._floor_map):
            if self._working:
                self._working.join()
            self._listed, self._floor_map = listed, floor_map
            return self._survey(listed, floor_map)
        if floor_map is not self._floor_map and not (self._working and self._working.is_alive()):
            working = Thread(target=self._survey, args=(listed, floor_map))  # no daemon: one that dies in OpenCV aborts
            working.start()
            self._floor_map, self._working = floor_map, working  # only now can it be joined
        return done

    def wait(self) -> None:
        if (working := self._working) and working.is_alive():
            working.join()

    def _survey(self, listed: tuple[Room, ...], floor_map: FloorMap | None) -> Layout:
        self._done = layout = survey(listed, floor_map, self._edits)
        return layout
