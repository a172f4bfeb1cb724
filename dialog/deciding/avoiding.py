"""Turns what an order says to avoid into areas to keep out of, for that order alone."""

from typing import NamedTuple

from dialog.deciding.attempt import Attempt, Hitch, refuse
from dialog.deciding.discovering import believed
from dialog.deciding.ruling import USUAL_BERTH, WIDEST_BERTH
from dialog.state.moment import Moment
from dialog.state.steps import LookFor, Step, Terms
from grounder.building import PLACE
from grounder.cues import Cue
from grounder.meaning import Clause
from nlg.replies import Say
from nlg.wording import inventory, metres
from world.areas import Area, circle
from world.geometry import distance
from world.scene import Thing

MOST_NAMED = 3
LEEWAY = 0.1  # metres that a robot which starts too near a thing may come nearer still, as it turns away


class Shunned(NamedTuple):
    thing: Thing
    name: str
    berth: float
    is_firm: bool  # otherwise it is avoided only where there is a way


def shunned(attempt: Attempt) -> list[Shunned] | Hitch:
    """Where it is unclear which chair is meant, to avoid them all is to obey."""
    found: list[Shunned] = []
    for clause in attempt.task.clause.avoiding:
        berth, is_firm = clause.amount.value if clause.amount else USUAL_BERTH, Cue.PERHAPS not in clause.cues
        if not 0 < berth <= WIDEST_BERTH:
            return refuse(Say.BAD_BERTH(WIDEST_BERTH))
        if isinstance(things := _meant(attempt.aside(), clause), Hitch):
            return things
        names = (
            [*map(attempt.name, things)] if len(things) <= MOST_NAMED else [f"the {inventory(things)}"] * len(things)
        )
        are_rooms = all(thing.id in attempt.situation.building.numbers for thing in things)
        areas = names if are_rooms else [f"the {metres(berth)} around {name}" for name in names]
        found += [Shunned(thing, area, berth, is_firm) for thing, area in zip(things, areas, strict=True)]
        if is_firm and Cue.IN_ORDER not in clause.cues:  # as the order of the visits needs no saying
            attempt.caveats.append(
                (Say.KEEPING_OUT if are_rooms else Say.KEEPING_CLEAR)([*dict.fromkeys(names)], berth)
            )
    return found


def terms_of(step: Step, shunned: list[Shunned], moment: Moment) -> Terms:
    """With what the step is to avoid, from where the moment has the robot."""
    if not shunned:  # "carry on" has the steps' own
        return step.terms
    firm, wished = (tuple(_area(one, moment) for one in shunned if one.is_firm is is_firm) for is_firm in (True, False))
    return step.terms._replace(avoiding=firm, skirting=wished)


def _meant(attempt: Attempt, clause: Clause) -> list[Thing] | Hitch:
    assert clause.target
    belief = believed(attempt, clause.target)
    if isinstance(belief, Hitch) and Cue.PERHAPS in clause.cues:
        return []
    if isinstance(belief, Hitch):
        return refuse(Say.NONE_SEEN(clause.target), Say.NONE_DONE()) if isinstance(belief, LookFor) else belief
    things = belief.fitting()
    return things if Cue.PERHAPS not in clause.cues or len(things) == 1 else []


def _area(one: Shunned, moment: Moment) -> Area:
    thing, building = one.thing, moment.situation.building
    if thing.id in building.numbers:
        return Area(one.name, building.rooms[building.numbers[thing.id]].polygon)
    reach = one.berth + (0 if thing.kind == PLACE and not thing.size else thing.radius)
    return Area(one.name, circle(thing, max(min(reach, distance(moment.pose, thing) - LEEWAY), LEEWAY)))
