"""Carries out "explore". The pilot takes each drive like any other step, and one that is blocked is skipped."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from dialog.deciding.exploring import tour
from dialog.sensing.sight import Sight
from dialog.state.steps import MOST_EDGES, Explore, GoTo, Spin
from dialog.state.view import Activity
from nlg.findings import by_room
from nlg.replies import Say, Sentence
from world.maps import FREE, UNKNOWN
from world.perception.unseen import best_lookout, share_seen
from world.planning.frontiers import Frontier, edges, nearest_frontier
from world.planning.parking import RADIUS
from world.planning.space import Space
from world.robots.robot import ARRIVED, CANCELLED, Outcome, Result
from world.rooms.plan import FloorPlan
from world.scene import Place

if TYPE_CHECKING:
    from dialog.acting.pilot import Pilot

MAP_DELAY, GLANCE = 6.0, 0.02  # seconds; slam_toolbox sends its map every five
MOST_LOOKOUTS = 6  # in one room
MOST_IN_VAIN = 10  # edges in a row that added nothing to the map


class _CutShort(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


@dataclass
class Explorer:
    pilot: "Pilot"
    left: Explore  # what is still to do
    _visited: list[GoTo] = field(default_factory=list)
    _missed: list[GoTo] = field(default_factory=list)
    _has_looked: bool = True  # in each room so far, if there is a camera

    def run(self) -> Outcome:
        """However it ends, the report says how far it got."""
        try:
            if self.left.maps_first:
                self._map()
                self.pilot.surroundings.finish_survey()
                self.left = self.pilot.consult(tour)[0]
            self._tour()
        except _CutShort as end:
            self.pilot.report.rest = self.left
            return end.outcome
        finally:
            self.pilot.report.notes += self._findings()
        self.pilot.report.rest = None
        return Outcome(Result.BLOCKED) if self._missed and not self._visited else ARRIVED

    def look_over(self, room: GoTo) -> Outcome:
        """Afresh, since the question is about now. The report says how much of the floor was in view."""
        if not (sight := self.pilot.surroundings.sight):
            return Outcome(Result.REJECTED, "that needs a camera")
        sight.search_afresh()
        try:
            self._look_around(room, sight)
        except _CutShort as end:
            return end.outcome
        if not self._has_looked:
            return Outcome(Result.REJECTED, sight.trouble)
        plan, coverage = self._plan(), sight.perception.coverage
        if (number := plan.room_at(room.target.x, room.target.y)) is not None:
            outline = plan.rooms[number].polygon
            share = share_seen(outline, lambda points: plan.rooms_at(points) == number, coverage, self._space())
            self.pilot.report.notes.append(Say.SHARE_SEEN(share, room.label))
        return ARRIVED

    def _tour(self) -> None:
        count = len(self.left.rooms)
        for done, room in enumerate(self.left.rooms):
            self.pilot.activity = Activity(f"{room.told()} ({done + 1} of {count})")
            self.pilot.report.rest = self.left  # for "what's left?"
            is_in = self._reach(room)
            if is_in and (sight := self.pilot.surroundings.sight):
                self._look_around(room, sight)
            (self._visited if is_in else self._missed).append(room)
            self.left, surroundings = replace(self.left, rooms=self.left.rooms[1:]), self.pilot.surroundings
            surroundings.diary.did(room, ARRIVED if is_in else Outcome(Result.BLOCKED), surroundings.robot.status)

    def _reach(self, room: GoTo) -> bool:
        """Where its goal isn't free the robot parks near it, which may be outside the room."""
        if not self._take(room):
            return False
        plan, pose = self._plan(), self.pilot.pose
        if not (is_in := plan.room_at(pose.x, pose.y) == plan.room_at(room.target.x, room.target.y)):
            self.pilot.report.visited.pop()
        return is_in

    def _look_around(self, room: GoTo, sight: Sight) -> None:
        """From several spots, where the room is too large to be seen from one."""
        plan, tried, has_arrived = self._plan(), [self.pilot.pose[:2]], True
        number = plan.room_at(room.target.x, room.target.y)
        while True:
            if has_arrived:
                self._take(Spin(360))
                self._has_looked &= not sight.trouble
            if number is None or sight.trouble or len(tried) == MOST_LOOKOUTS:
                return
            outline, coverage = plan.rooms[number].polygon, sight.perception.coverage
            spot = best_lookout(outline, lambda points: plan.rooms_at(points) == number, coverage, self._space(), tried)
            if not spot:
                return
            tried.append(spot)
            has_arrived = self._take(GoTo(Place("", *spot), room.label))

    def _map(self) -> None:
        tried: list[Frontier] = []
        ending: list[Sentence] = []
        at_first, in_vain = self._mapped(), 0
        try:
            self._take(Spin(360))  # a scanner may see only ahead
            while frontier := nearest_frontier(self._space(), tried):
                if ending := self._limit(len(tried), in_vain):
                    return
                tried.append(frontier)
                before, step = self._mapped(), GoTo(Place("", *frontier.pose), "the edge of my map")
                self.pilot.activity = Activity(f"{step.told()} ({before:.0f} m² so far)")
                if self._take(step):
                    self._await_map(frontier)
                in_vain = 0 if self._mapped() > before else in_vain + 1
            is_open = (floor_map := self.pilot.surroundings.floor_map()) and len(edges(floor_map))
            ending = [Say.EDGES_OUT_OF_REACH() if is_open else Say.NO_EDGES()]
        finally:
            self.pilot.report.notes += [Say.MAPPED(self._mapped(), at_first), *ending]

    @staticmethod
    def _limit(tried: int, in_vain: int) -> list[Sentence]:
        if in_vain == MOST_IN_VAIN:
            return [Say.MAP_NOT_GROWING(MOST_IN_VAIN)]
        return [Say.ENOUGH_EDGES(MOST_EDGES)] if tried == MOST_EDGES else []

    def _space(self) -> Space:
        surroundings = self.pilot.surroundings
        things, floor_map = surroundings.scene().things, surroundings.floor_map()
        return Space(things, floor_map, self.pilot.pose, RADIUS, areas=surroundings.keep_out())

    def _await_map(self, frontier: Frontier) -> None:
        """Until it shows what is past the edge, or has had its chance: the first to come may predate our arrival."""
        surroundings, maps = self.pilot.surroundings, set()
        for _ in range(round(MAP_DELAY / GLANCE)):
            maps.add(floor_map := surroundings.floor_map())
            if len(maps) > 2 or (floor_map and floor_map.at(frontier.beyond) != UNKNOWN):
                return
            if not surroundings.clock.sleep(GLANCE, self.pilot.halt):
                raise _CutShort(CANCELLED)

    def _mapped(self) -> float:
        """Square metres of free floor."""
        floor_map = self.pilot.surroundings.floor_map()
        return int(np.count_nonzero(floor_map.cells == FREE)) * floor_map.resolution**2 if floor_map else 0.0

    def _take(self, step: GoTo | Spin) -> bool:
        outcome = CANCELLED if self.pilot.halt.is_set() else self.pilot.take(step)
        if outcome.result not in (Result.ARRIVED, Result.BLOCKED):
            raise _CutShort(outcome)
        return outcome.arrived

    def _plan(self) -> FloorPlan:
        return FloorPlan(self.pilot.surroundings.scene().rooms)

    def _findings(self) -> list[Sentence]:
        surroundings, plan = self.pilot.surroundings, self._plan()
        things, contents = surroundings.scene().things, {}
        numbers = plan.rooms_at([(thing.x, thing.y) for thing in things]).tolist()
        for room in self._visited:
            own = plan.room_at(room.target.x, room.target.y)
            contents[room.label] = [thing for thing, number in zip(things, numbers, strict=True) if number == own]
        sight, missed = surroundings.sight, [room.label for room in self._missed]
        is_all_seen = sight is not None and self._has_looked and {*things} <= {*sight.perception.things}
        blind = [Say.NOT_ALL_LOOKED_AT()] if not self._has_looked else []
        return [*by_room(contents, missed, self.left.left_out, len(self.left.rooms), seen=is_all_seen), *blind]
