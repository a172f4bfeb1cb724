"""The whole of a plan's route, for the map. Routes are slow to plan, so that is done on a thread, a leg at a time."""

from threading import Thread

import numpy as np

from dialog.state.steps import GoTo, Step, Wait
from dialog.state.view import Checklist, Leg, View
from world.geometry import Pose
from world.planning.parking import RADIUS, parking_pose
from world.planning.routes import find_route
from world.planning.space import Space
from world.robots.robot import Advance, Rotate

MOST_LEGS = 30


class Itinerary:
    def __init__(self) -> None:
        self.legs: tuple[Leg, ...] = ()
        self._wanted: list[tuple[int, Step]] = []

    def follow(self, checklist: Checklist, shown: View) -> Checklist:
        items = checklist.to_do if checklist.items[1:] else []
        ahead = [(item.number, item.step) for item in items if item.step and not isinstance(item.step, Wait)]
        if ahead != self._wanted:
            self._wanted, numbers = ahead, {number for number, _ in ahead}
            self.legs = tuple(leg for leg in self.legs if leg.number in numbers)
            if ahead:
                Thread(target=self._plan, args=(ahead, shown), name="itinerary", daemon=True).start()
        return checklist

    def _plan(self, ahead: list[tuple[int, Step]], shown: View) -> None:
        pose, legs = shown.status.pose, list[Leg]()
        for number, step in ahead:
            corners, pose = _way(step, pose, shown)
            if ahead is not self._wanted or len(legs) == MOST_LEGS:
                return
            legs += [Leg(number, corners)] if corners else []
            self.legs = (*legs, *(leg for leg in self.legs if leg.number > number))


def _way(step: Step, pose: Pose, shown: View) -> tuple[tuple[complex, ...], Pose]:
    """Its corners, if it is a drive that can be foreseen, and where it ends."""
    things, areas = shown.scene.things, (*shown.keep_out, *step.terms.avoiding)
    if isinstance(step, GoTo) and (goal := parking_pose(step.target, pose, things, shown.floor_map, areas)):
        route = find_route(Space(things, shown.floor_map, pose, RADIUS, areas=areas), np.array([goal[:2]], float))
        return tuple((route.corners @ [1, 1j]).tolist()) if route else (), goal
    match step.motion(pose):
        case Advance(metres):
            end = pose.advanced(metres)
            return (complex(pose.x, pose.y), complex(end.x, end.y)), end
        case Rotate(radians):
            return (), pose.turned(radians)
    return (), pose
