"""Plans what "explore" comes to: the edges of a growing map, a tour of the rooms, or only a look around."""

from dialog.deciding.attempt import Attempt, Hitch, handles, refuse
from dialog.deciding.keeping_out import is_forbidden
from dialog.state.moment import Moment
from dialog.state.steps import Explore, GoTo, Spin
from grounder.acts import Act
from grounder.building import ROOM
from grounder.meaning import Clause
from nlg.replies import Say
from world.planning.touring import short_tour

LONG_TOUR = 20  # times the longest move that needs no "yes"


@handles(Act.EXPLORE)
def explore(attempt: Attempt, clause: Clause) -> Hitch | None:
    moment = attempt.moment
    if moment.is_mapping:
        return attempt.take(Explore(maps_first=True))
    if not moment.situation.building.rooms:
        attempt.caveats.append(Say.NO_ROOMS_TO_TOUR())
        return attempt.take(Spin(360))
    step, metres = tour(moment)
    if not step.rooms:
        return refuse(Say.LEFT_OUT(step.left_out))
    if metres > LONG_TOUR * moment.longest_unconfirmed_move:
        attempt.worries.append(Say.LONG_TOUR(round(metres, -1)))
    if step.left_out:
        attempt.caveats.append(Say.LEAVING_OUT(step.left_out))
    return attempt.take(step)


def tour(moment: Moment) -> tuple[Explore, float]:
    """Of every room that no rule forbids, and its rough length in metres."""
    situation, here = moment.situation, (moment.pose.x, moment.pose.y)
    building = situation.building
    if not building.rooms:
        return Explore(), 0.0
    visits = [GoTo(situation.places[marker.id], _label(marker.id)) for marker in building.markers]
    hearts = [(visit.target.x, visit.target.y) for visit in visits]
    allowed = [number for number, heart in enumerate(hearts) if not is_forbidden(moment, *heart)]
    order, metres = short_tour(here, building.plan.room_at(*here), hearts, building.plan.doors, allowed)
    left_out = tuple(visit.label for number, visit in enumerate(visits) if number not in allowed)
    return Explore(tuple(visits[number] for number in order), left_out), metres


def _label(name: str) -> str:
    """ "The kitchen", but "room 3" and "alice's office"."""
    return name if name[-1].isdigit() or "'s " in name or name.startswith((f"{ROOM} ", "the ")) else f"the {name}"
