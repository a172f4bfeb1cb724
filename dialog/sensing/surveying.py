"""Works out a building's rooms and doors, and keeps them for as long as the map and the listed rooms stay the same."""

from threading import Thread

from world.maps import FloorMap
from world.rooms.plan import floor_plan
from world.scene import Door, Room

Layout = tuple[tuple[Room, ...], tuple[Door, ...]]


class Surveyor:
    """A large map takes most of a second. So that no turn waits for a robot's next map, that is done on a thread."""

    def __init__(self) -> None:
        self._listed: tuple[Room, ...] = ()
        self._floor_map: FloorMap | None = None
        self._done: Layout | None = None
        self._working: Thread | None = None

    def layout(self, listed: tuple[Room, ...], floor_map: FloorMap | None) -> Layout:
        done = self._done
        if not done or listed != self._listed or (floor_map and not self._floor_map):
            if self._working:
                self._working.join()
            self._listed, self._floor_map = listed, floor_map
            return self._survey(listed, floor_map)
        if floor_map is not self._floor_map and not (self._working and self._working.is_alive()):
            self._floor_map, self._working = (
                floor_map,
                Thread(target=self._survey, args=(listed, floor_map)),  # no daemon: one that dies in OpenCV aborts
            )
            self._working.start()
        return done

    def wait(self) -> None:
        if (working := self._working) and working.is_alive():
            working.join()

    def _survey(self, listed: tuple[Room, ...], floor_map: FloorMap | None) -> Layout:
        plan = floor_plan(listed, floor_map)
        self._done = layout = (
            tuple(room._replace(heart=plan.heart(number)) for number, room in enumerate(plan.rooms)),
            plan.doors,
        )
        return layout
