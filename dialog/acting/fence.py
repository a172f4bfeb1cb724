"""Keeps the robot's motions out of forbidden areas, and halts it short of one if it strays all the same."""

from collections.abc import Callable
from dataclasses import replace
from threading import Event

from dialog.acting.straying import heading_into
from dialog.sensing.surroundings import Surroundings
from dialog.state.steps import Terms
from world.areas import Area, area_at, first_crossed
from world.geometry import Pose
from world.planning.detours import has_a_way, waypoints
from world.robots.robot import Advance, Dock, Drive, Localise, Motion, Outcome, Result, Status
from world.scene import Place

NO_WAY_ROUND = Outcome(Result.BLOCKED, "there is no way there that keeps to my rules")
NO_WAY_AT_ALL = Outcome(Result.BLOCKED, "my map has no free way there")
WELL_OUT = 0.1  # metres from an area at which the robot has left it, though its pose may jitter


class Fence:
    """For one motion."""

    def __init__(self, surroundings: Surroundings, halt: Event, terms: Terms) -> None:
        self._surroundings, self._halt, self._terms = surroundings, halt, terms
        self._areas = self._forbidden()
        self._leaving = [area for area in self._areas if area.holds(surroundings.robot.status.pose)]
        self._halted_for = ""

    def perform(self, motion: Motion, on_progress: Callable[[Status], None]) -> Outcome:
        def watch(status: Status) -> None:
            on_progress(status)
            if not (self._halted_for or isinstance(motion, Localise)) and (reason := self._reason_to_halt(status, one)):
                self._halted_for = reason
                self._halt.set()

        if isinstance(motions := self._lawful(motion), Outcome):
            return motions
        for one in motions:
            outcome = self._surroundings.robot.perform(one, self._halt, watch)
            if self._halted_for and outcome.result is not Result.UNKNOWN:
                return Outcome(Result.CANCELLED, self._halted_for)
            if not outcome.arrived:
                break
        return outcome

    def _forbidden(self) -> tuple[Area, ...]:
        return (*self._surroundings.keep_out(), *self._terms.avoiding)

    def _reason_to_halt(self, status: Status, motion: Motion) -> str:
        if (areas := self._forbidden()) != self._areas and not {*areas} <= {*self._areas}:
            return "I have a new rule to keep to"  # by "undo", from another program, or from the robot
        if status.lost:
            return ""
        self._leaving = [area for area in self._leaving if area.gaps(status.pose[:2]) < WELL_OUT]
        binding = [area for area in areas if area not in self._leaving]
        if entered := area_at(binding, status.pose):
            return f"I have come into {entered.name}, against my rules"
        if binding and isinstance(motion, Drive) and any(status.velocity):
            ahead = heading_into(binding, status, motion.goal, self._surroundings.floor_map())
            return f"my navigation was about to take me into {ahead.name}" if ahead else ""
        return ""

    def _lawful(self, motion: Motion) -> list[Motion] | Outcome:
        """Deciding has checked the order, but from where the robot was expected to be."""
        surroundings, areas, status = self._surroundings, self._areas, self._surroundings.robot.status
        if not areas or (status.lost and not isinstance(motion, Drive)):  # the user has been told of that
            return [motion]
        match motion:
            case Advance() if crossed := first_crossed(areas, motion.track(status.pose)):
                return Outcome(Result.BLOCKED, f"my rules keep me out of {crossed.name}")
            case Drive(goal) if barring := area_at(areas, goal):
                return Outcome(Result.BLOCKED, f"my rules keep me out of {barring.name}")
            case Drive() | Dock() if surroundings.robot.heeds_areas:
                return [replace(motion, avoiding=areas)]
            case Drive(goal) | Dock(True, Pose() as goal):
                things, floor_map = surroundings.scene().things, surroundings.floor_map()
                stops = waypoints(status.pose, goal, things, floor_map, areas)
                if stops is not None:
                    return [*map(Drive, stops), motion]
                is_the_rules = has_a_way(Place("", goal.x, goal.y), (status.pose,), things, floor_map, ())
                return NO_WAY_ROUND if is_the_rules else NO_WAY_AT_ALL
        return [motion]
