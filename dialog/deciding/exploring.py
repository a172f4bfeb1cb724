"""Plans what "explore" comes to: the edges of a growing map, a tour of the rooms, or only a look around."""

from collections.abc import Collection

from dialog.deciding import choosing
from dialog.deciding.attempt import Attempt, Hitch, ask, handles, refuse
from dialog.deciding.keeping_out import is_forbidden, within_rules
from dialog.state.moment import Moment
from dialog.state.steps import Explore, GoTo, Spin
from grounder.acts import Act
from grounder.meaning import Clause, Description, Family
from nlg.replies import Say
from world.planning.touring import short_tour
from world.scene import Thing

OFFICE = "office"
LONG_TOUR = 20  # times the longest move that needs no "yes"


@handles(Act.EXPLORE)
def explore(attempt: Attempt, clause: Clause) -> Hitch | None:
    moment, building = attempt.moment, attempt.situation.building
    if clause.target and not _is_the_building(clause.target, moment):
        return _explore_some(attempt, clause.target)
    is_in_a_room = building.plan.room_at(moment.pose.x, moment.pose.y) is not None
    if len(building.rooms) == is_in_a_room and not moment.is_mapping:
        return attempt.say(Say.NO_ROOMS_TO_TOUR()) or attempt.take(Spin(360))
    return _set_off(attempt, *tour(moment), maps_first=moment.is_mapping)


def _is_the_building(target: Description, moment: Moment) -> bool:
    """ "The office" is the whole floor, unless that is the name of one room."""
    is_bare = [trait.symbol for trait in target.traits] == [OFFICE] and target.number == 1
    return is_bare and not any(OFFICE in room.names for room in moment.situation.building.rooms)


def _explore_some(attempt: Attempt, target: Description) -> Hitch | None:
    if unknown := target.having(Family.NOVEL):
        return ask(Say.UNKNOWN_PLACE(unknown[0].symbol))
    is_several = target.is_plural or target.quantifier == "all"
    if isinstance(meant := (choosing.every if is_several else choosing.one)(attempt, target), Hitch):
        return meant
    things, numbers = [meant] if isinstance(meant, Thing) else meant, attempt.situation.building.numbers
    if other := next((thing for thing in things if thing.id not in numbers), None):
        return refuse(Say.ONLY_ROOMS(attempt.name(other)))
    return _set_off(attempt, *tour(attempt.moment, {numbers[thing.id] for thing in things}))


def _set_off(attempt: Attempt, step: Explore, metres: float, *, maps_first: bool = False) -> Hitch | None:
    if not (step.rooms or maps_first):
        return refuse(Say.LEFT_OUT(step.left_out))
    if metres > LONG_TOUR * attempt.moment.longest_unconfirmed_move:
        attempt.worries.append(Say.LONG_TOUR(round(metres, -1)))
    if step.left_out:
        attempt.caveats.append(Say.LEAVING_OUT(step.left_out))
    return attempt.take(Explore(maps_first=True) if maps_first else step)


def tour(moment: Moment, only: Collection[int] = ()) -> tuple[Explore, float]:
    """Of every room, or `only` of some, but for those that a rule forbids. With its rough length in metres."""
    situation, here = moment.situation, (moment.pose.x, moment.pose.y)
    building = situation.building
    if not building.rooms:
        return Explore(), 0.0
    visits = [within_rules(GoTo(situation.places[one.id], _label(one.id)), moment) for one in building.markers]
    hearts = [(visit.target.x, visit.target.y) for visit in visits]
    wanted = sorted(only or range(len(visits)))
    allowed = [number for number in wanted if not is_forbidden(moment, *hearts[number])]
    order, metres = short_tour(here, building.plan.room_at(*here), hearts, building.plan.doors, allowed)
    left_out = tuple(visits[number].label for number in wanted if number not in allowed)
    return Explore(tuple(visits[number] for number in order), left_out), metres


def _label(name: str) -> str:
    """ "The kitchen", but "room 3" and "alice's office"."""
    return name if name[-1].isdigit() or "'s " in name or name.startswith(("room ", "the ")) else f"the {name}"
