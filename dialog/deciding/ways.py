"""The way to a goal: "via the kitchen", "past the sofa", "through the lab or the hall"."""

import numpy as np
from numpy.typing import NDArray

from dialog.deciding import choosing
from dialog.deciding.attempt import Attempt, Hitch, refuse
from dialog.deciding.discovering import believed
from dialog.deciding.doorways import ANY_DOOR, doors_of_the_room, doorway_of, towards
from dialog.deciding.keeping_out import is_forbidden
from dialog.state.steps import GoTo, LookFor, Pass
from grounder.acts import Act
from grounder.cues import COMPASS, Cue
from grounder.meaning import Clause, Description, Family
from grounder.parsing.nouns import is_a_room
from grounder.parsing.semantics.descriptions import is_a_door
from nlg.replies import Say
from world.geometry import Located, distance
from world.planning.detours import spots_in
from world.planning.parking import REACH
from world.rooms.ways import drives
from world.scene import Place, Thing

TO_THE_MIDDLE = 0.3  # metres of detour that each metre nearer the middle is worth
_TELLING_APART = (Family.NAME, Family.COLOUR, Family.RELATION, Family.BETWEEN, Family.AMONG, Family.ATTRIBUTE)


def pass_by(attempt: Attempt, clause: Clause) -> Hitch | None:
    """Puts the steps for the way ahead of those that the handler gave."""
    if not (clause.via and attempt.steps) or clause.negated:
        return None
    if not isinstance(goal := attempt.steps[0], GoTo):
        is_a_doorway = all(stop.target and is_a_door(stop.target) for stop in clause.via)  # "through the door 2 m"
        has_a_choice = len(attempt.situation.believe(ANY_DOOR).fitting()) > 1
        attempt.worries += [Say.OWN_ROUTE()] if has_a_choice or not is_a_doorway else []
        return None
    here: Located = attempt.pose
    steps: list[GoTo] = []
    for stop in clause.via:
        if isinstance(options := _options(attempt.aside(), stop, here, goal.target), Hitch):
            return refuse(Say.NONE_SEEN(options.description)) if isinstance(options, LookFor) else options
        ways = [_step(attempt, stop, thing, here, goal.target) for thing in options]
        if ways and not any(_is_at(attempt, here, thing) for thing in options):
            ways = [way for way in ways if not is_forbidden(attempt.moment, way.target.x, way.target.y)] or ways
            steps.append(ways[int(_lengths(attempt, here, [way.target for way in ways], goal.target).argmin())])
            here = steps[-1].target
    attempt.steps[:0] = steps
    return None


def going_past(clause: Clause) -> Clause:
    """With "past the sofa" taken as the way to its target, and not as where that is."""
    target = clause.target or Description()
    passed = [trait for trait in target.having(Family.RELATION) if trait.symbol == "behind" and not trait.negated]
    via = tuple(Clause(Act.PASS, trait.landmarks[0]) for trait in passed)
    return clause._replace(target=target._replace(traits=target.traits.difference(passed)), via=clause.via + via)


def _options(attempt: Attempt, stop: Clause, here: Located, goal: Thing | Place) -> list[Thing] | Hitch:
    """Any one of which will do. There are none if the stop goes without saying."""
    if stop.target and is_a_door(stop.target):
        return _doors(attempt, stop, here, goal)
    things: list[Thing] = []
    for option in filter(None, (stop.target, *stop.stops)):
        is_any = option.is_plural or option.quantifier
        if isinstance(found := (choosing.every if is_any else choosing.one)(attempt, option), Hitch):
            return found
        things += [found] if isinstance(found, Thing) else found
    return things


def _doors(attempt: Attempt, stop: Clause, here: Located, goal: Thing | Place) -> list[Thing] | Hitch:
    """A room is entered by a door, so "through the door" asks for nothing more."""
    situation, door = attempt.situation, stop.target or Description()
    if (sides := door.having(Family.SIDE)) and len(own := doors_of_the_room(situation, here)) > 1:
        if sides[0].symbol in COMPASS:
            return [towards(sides[0].symbol, own, situation, here)]
        joined = [way.rooms for one in own if (way := doorway_of(one, situation))]
        attempt.worries += [Say.OWN_ROUTE()] if len({*joined}) < len(joined) else []
    is_into_a_room = isinstance(goal, Place) or is_a_room(goal.kind or "", situation.parser.vocabulary)
    is_into_a_room |= situation.building.room_of(goal) != situation.building.room_of(attempt.pose)
    doors = situation.believe(door.only(Family.KIND)).fitting()
    is_the_only_one = stop.act is Act.GO and len(doors) == 1 and doors[0].id not in situation.building.doors
    if is_into_a_room and not (door.having(*_TELLING_APART) or is_the_only_one):
        return []
    return belief if isinstance(belief := believed(attempt, door), Hitch) else belief.fitting()


def _is_at(attempt: Attempt, here: Located, thing: Thing) -> bool:
    building = attempt.situation.building
    if thing.id in building.numbers:
        return building.room_of(here) == thing
    return here is attempt.pose and distance(here, thing) - thing.radius < REACH - 0.05


def _step(attempt: Attempt, stop: Clause, thing: Thing, here: Located, goal: Located) -> GoTo:
    """A room is passed through by whichever part of it makes the least detour."""
    situation, moment, name = attempt.situation, attempt.moment, attempt.name(thing)
    target = situation.places.get(thing.id, thing)
    if stop.act is Act.GO or Cue.STARTING in stop.cues:
        return GoTo(target, name)
    if (number := situation.building.numbers.get(thing.id)) is None:
        return Pass(target, f"{'through' if stop.target and is_a_door(stop.target) else 'past'} {name}")
    found = spots_in(situation.building.plan, number, situation.scene.things, moment.floor_map, moment.keep_out)
    spots: list[Thing | Place] = [Place(thing.id, x, y) for x, y in found.tolist()] or [target]
    return Pass(spots[int(_lengths(attempt, here, spots, goal).argmin())], f"through {name}")


def _lengths(attempt: Attempt, here: Located, stops: list[Thing | Place], goal: Located) -> NDArray[np.float64]:
    """Of the way by each stop. Among ways that are about as long, the middle of them wins."""
    plan, points = attempt.situation.building.plan, np.array([(stop.x, stop.y) for stop in stops], float)
    off_centre = np.linalg.norm(points - points.mean(axis=0), axis=1)
    return np.asarray(drives(plan, here, points) + drives(plan, goal, points) + TO_THE_MIDDLE * off_centre)
