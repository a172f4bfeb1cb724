"""Several goals whose order is left to the robot: "all the cones", "the lab and the hall, in any order"."""

import numpy as np

from dialog.deciding import choosing
from dialog.deciding.attempt import Attempt, Hitch, handles, refuse
from dialog.deciding.keeping_out import is_forbidden, within_rules
from dialog.state.moment import Moment
from dialog.state.plan import MOST_STEPS, Task
from dialog.state.steps import GoTo
from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Clause, Family, among, just
from nlg.replies import Say
from world.planning.touring import visiting_order
from world.rooms.ways import drives
from world.scene import Thing


@handles(Act.TOUR)
def visit_all(attempt: Attempt, clause: Clause) -> Hitch | None:
    things: list[Thing] = []
    named: list[Thing] = []  # one by one, and so never left out
    for stop in clause.stops:
        is_several = stop.is_plural or stop.quantifier == "all"
        if isinstance(found := (choosing.every if is_several else choosing.one)(attempt, stop), Hitch):
            return found
        things += [found] if isinstance(found, Thing) else found
        named += [found] if isinstance(found, Thing) else []
    if len(things := [*dict.fromkeys(things)]) > MOST_STEPS:
        return refuse(Say.TOO_MANY(MOST_STEPS))
    if Cue.EITHER in clause.cues and Cue.NEAREST_FIRST not in clause.cues and things[1:]:
        return refuse(Say.NO_ALTERNATIVES(), Say.NONE_DONE())
    visits = {thing: GoTo(attempt.situation.places.get(thing.id, thing), attempt.name(thing)) for thing in things}
    barred = [
        thing
        for thing in things
        if (thing not in named or Cue.EITHER in clause.cues) and _is_barred(attempt, visits[thing])
    ]
    if barred and len(barred) < len(things):
        attempt.caveats.append(Say.LEAVING_OUT([visits[thing].label for thing in barred]))
        things = [thing for thing in things if thing not in barred]
    things = _in_turn(things, attempt.moment, nearest_first=Cue.NEAREST_FIRST in clause.cues)
    attempt.focus = tuple(things[:1] if Cue.EITHER in clause.cues else things)
    return attempt.take(*(visits[thing] for thing in attempt.focus))


def at_each_of_several(tasks: list[Task], moment: Moment) -> list[Task]:
    """ "Go to each lab and take a photo" is a drive and a photo for each."""
    deeds = [task._replace(clause=task.clause.uncued(Cue.EACH)) for task in tasks if Cue.EACH in task.clause.cues]
    if not deeds or not (goal := tasks[0].clause.target):
        return tasks
    belief = moment.situation.believe(goal)
    things = belief.fitting() if not goal.mentions(Family.NOVEL, Family.QUALITY, Family.PRONOUN) else []
    if not things or len(things) > MOST_STEPS:
        return tasks
    visits = (Task(tasks[0].clause._replace(target=just(among([thing])))) for thing in _in_turn(things, moment))
    later = [task for task in tasks[1:] if Cue.EACH not in task.clause.cues]
    return [*(task._replace() for visit in visits for task in (visit, *deeds)), *later]


def _in_turn(things: list[Thing], moment: Moment, *, nearest_first: bool = False) -> list[Thing]:
    plan, points = moment.situation.building.plan, np.array([(thing.x, thing.y) for thing in things], float)
    metres = np.array([drives(plan, moment.pose, points), *(drives(plan, thing, points) for thing in things)])
    return [things[number] for number in visiting_order(metres, nearest_first=nearest_first)]


def _is_barred(attempt: Attempt, visit: GoTo) -> bool:
    target = within_rules(visit, attempt.moment).target
    return is_forbidden(attempt.moment, target.x, target.y)
