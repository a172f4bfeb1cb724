"""Holds orders to the standing rules."""

from dataclasses import replace
from typing import TypeVar

from dialog.deciding.attempt import Attempt, refuse
from dialog.state.errand import Refusal
from dialog.state.moment import Moment
from dialog.state.steps import Docking, GoTo, LookFor, Step
from grounder.meaning import Family
from nlg.replies import Say, Sentence
from world.areas import Area, area_at, first_crossed
from world.geometry import Pose
from world.planning.detours import free_spot_in, is_cut_off
from world.robots.robot import Advance
from world.scene import Place, Thing

AnyStep = TypeVar("AnyStep", bound=Step)


def is_forbidden(moment: Moment, x: float, y: float) -> bool:
    return area_at(moment.keep_out, Pose(x, y)) is not None


def within_rules(step: AnyStep, moment: Moment) -> AnyStep:
    """To go to a room is to end inside it, so where only its middle is forbidden, another part will do."""
    if not (isinstance(step, GoTo) and isinstance(place := step.target, Place) and area_at(moment.keep_out, place)):
        return step
    building = moment.situation.building
    if (number := building.numbers.get(place.name)) is None:
        return step
    spot = free_spot_in(building.plan, number, place, moment.floor_map, moment.keep_out)
    return replace(step, target=Place(place.name, *spot)) if spot else step


def breach(attempt: Attempt, step: Step, moment: Moment) -> Refusal | None:
    """Why the step can't be taken from where the moment has the robot."""
    if moment.lost:
        attempt.worries += [Say.RULES_UNCHECKED()] if step.travels else []
        return None
    why = _barred(step, moment)
    return refuse(why, *([Say.NONE_DONE()] if attempt.errand.tasks[1:] or attempt.steps[1:] else [])) if why else None


def _barred(step: Step, moment: Moment) -> Sentence | None:
    areas, pose = moment.keep_out, moment.pose
    if isinstance(motion := step.motion(pose), Advance):
        area = area_at(areas, motion.end(pose)) or first_crossed(areas, motion.track(pose))
        return _against(step, area, moment) if area else None
    for goal in _goals(step, moment):
        if area := area_at(areas, goal):
            return _against(step, area, moment)
        if in_the_way := _in_the_way(goal, moment):
            is_asked = any(area in moment.avoiding for area in in_the_way)
            return (Say.NO_WAY_AVOIDING if is_asked else Say.NO_WAY_ROUND)(
                step.told(), [*dict.fromkeys(a.name for a in in_the_way)]
            )
    return None


def _against(step: Step, area: Area, moment: Moment) -> Sentence:
    return (
        Say.NO_WAY_AVOIDING(step.told(), [area.name])
        if area in moment.avoiding
        else Say.AGAINST_RULE(step.told(), area.name)
    )


def _goals(step: Step, moment: Moment) -> list[Thing | Place]:
    match step:
        case GoTo(target):
            return [target]
        case Docking(True, Pose(x, y)):
            return [Place("", x, y)]
        case LookFor(description):  # "a cone in the workshop"
            within = (trait for trait in description.having(Family.RELATION) if trait.symbol == "in")
            found = (
                moment.situation.believe(mark).fitting() for one in within if not one.negated for mark in one.landmarks
            )
            return [things[0] for things in found if len(things) == 1]
    return []


def _in_the_way(goal: Thing | Place, moment: Moment) -> list[Area]:
    """As few of them as leave no way there."""
    floor_map, pose, areas = moment.floor_map, moment.pose, moment.keep_out
    if not (floor_map and is_cut_off(goal, pose, floor_map, areas)):
        return []
    needed = [*areas]
    for area in areas:
        if is_cut_off(goal, pose, floor_map, others := [one for one in needed if one is not area]):
            needed = others
    return needed
