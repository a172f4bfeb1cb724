"""Exact spots: a point by its coordinates, or so far from a thing's edge."""

import math

import numpy as np

from dialog.deciding.attempt import Attempt, Hitch, refuse
from dialog.deciding.regions import landmarks
from dialog.state.moment import Moment
from grounder.acts import Act
from grounder.building import PLACE
from grounder.cues import COMPASS, Cue
from grounder.meaning import Clause, Description, Family, Pinpoint, Trait, just
from nlg.replies import Say, Sentence
from nlg.wording import heading, metres, said
from world.geometry import Pose, distance, wrap
from world.maps import FREE, OCCUPIED
from world.planning.parking import RADIUS
from world.planning.space import Space
from world.scene import Place, Thing

FARTHEST = 1000.0  # metres, where there is no map to be off
_SIDES = {"front": 0.0, "right": math.pi / 2, "behind": math.pi, "left": -math.pi / 2}  # from the way to the viewer
_PEOPLE = {"speaker": "you", "robot": "here"}
_SWINGS = [math.radians(side * degrees) for degrees in range(0, 181, 10) for side in (1, -1)]
WIDEST_SWING = math.radians(41)  # by which "in front of" may be off, for a spot that is free


def exactly(attempt: Attempt, clause: Clause, spot: Pinpoint) -> tuple[Place, str] | Hitch:
    if spot.point:
        found: tuple[Place, str] | Hitch = Place("", *spot.point), "x = {:g}, y = {:g}".format(*spot.point)
    else:
        found = _offset(attempt, _relation(clause.other or Description()), spot.gap)
    if isinstance(found, Hitch) or clause.act in (Act.FACE, Act.TURN):
        return found
    (place, label), moment, last = found, attempt.moment, attempt.topic.last
    if objection := _against(attempt, place, label):
        return refuse(objection)
    if _slack(space_of(moment), place) < 0:
        attempt.caveats.append(Say.TIGHT_SPOT())
    if not moment.floor_map and distance(attempt.pose, place) > moment.longest_unconfirmed_move:
        attempt.worries.append(Say.LONG_WAY(distance(attempt.pose, place)))
    if Cue.PERHAPS in clause.cues and not (last and last.clause.spot and last.clause.spot.point):
        attempt.worries.append(Say.AS_COORDINATES())
    if spot.heading is None:
        return place, label
    yaw = wrap(math.radians(spot.heading))
    return place._replace(
        yaw=yaw
    ), f"{label}, facing {f'{spot.heading:g} degrees' if spot.heading % 45 else heading(yaw)}"


def space_of(moment: Moment, *, within_rules: bool = False) -> Space:
    """A robot that is lost knows nothing of what is around it."""
    if moment.lost:
        return Space((), None, moment.pose, RADIUS)
    floor_map = moment.floor_map if moment.floor_map and moment.floor_map.cells.any() else None
    areas = moment.keep_out if within_rules else ()
    things = moment.situation.scene.things
    return Space(things, floor_map, moment.pose, RADIUS, through_unknown=moment.is_mapping, areas=areas)


def edge_of(attempt: Attempt, thing: Thing) -> float | Hitch:
    """Metres from its centre."""
    if thing.id in attempt.situation.building.numbers:
        return refuse(Say.NO_EDGE(attempt.name(thing)))
    return 0.0 if thing.kind == PLACE or thing.id == "robot" else thing.radius


def _relation(region: Description) -> Trait:
    """The parser has made a side of "in front of me"."""
    trait = region.having(Family.RELATION, Family.SIDE)[0]
    if trait.family is Family.RELATION:
        return trait
    symbol = {"ahead": "front", "astern": "behind"}.get(trait.symbol, trait.symbol)
    return Trait(Family.RELATION, symbol, (just(Trait(Family.PERSON, trait.view or "robot")),))


def _offset(attempt: Attempt, relation: Trait, gap: float) -> tuple[Place, str] | Hitch:
    if isinstance(marks := landmarks(attempt, relation), Hitch):
        return marks
    if isinstance(edge := edge_of(attempt, mark := marks[0]), Hitch):
        return edge
    is_a_person = bool(relation.landmarks[0].having(Family.PERSON))
    where = "from" if relation.symbol == "near" else said(relation._replace(landmarks=(Description(),)))
    name = _PEOPLE[mark.id] if is_a_person else attempt.name(mark)
    label = f"the spot {metres(gap)} {where.removesuffix(' the object')} {name}"
    space, centre = space_of(attempt.moment), np.array([mark.x, mark.y])
    is_hidden = bool(space.wall_between(space.start[None], centre, edge + 0.1)[0])
    ideal, leeway = _bearing(attempt, relation, mark, is_a_person)
    leeway = math.pi if is_hidden and leeway and relation.symbol == "front" else leeway  # its front is its open side
    ring = (Pose(mark.x, mark.y, ideal + swing).advanced(edge + gap) for swing in _SWINGS if abs(swing) <= leeway)
    places = [Place("", x, y, None if mark.id == "robot" else wrap(yaw + math.pi)) for x, y, yaw in ring]
    in_sight = [one for one in places if not space.wall_between(np.array([[one.x, one.y]]), centre, edge + 0.1)[0]]
    if free := next((one for one in in_sight if _slack(space, one) >= 0), None):
        return free, label
    if not leeway:
        return places[0], label
    return (in_sight[0], label) if in_sight else refuse(Say.IN_A_WALL(label))


def _bearing(attempt: Attempt, relation: Trait, mark: Thing, is_a_person: bool) -> tuple[float, float]:
    """From the landmark to the spot, and how far off that the spot may be."""
    robot, speaker, side = attempt.pose, attempt.situation.scene.speaker, relation.symbol
    if side in COMPASS:
        return COMPASS.index(Cue(side)) * math.pi / 4, 0.0
    if is_a_person and side in _SIDES:  # on their own left
        return (speaker if speaker and mark.id == "speaker" else robot).yaw - _SIDES[side], 0.0
    viewer = speaker if speaker and relation.view == "speaker" else robot
    return Pose(mark.x, mark.y).bearing(viewer) + _SIDES.get(side, 0.0), WIDEST_SWING if side in _SIDES else math.pi


def _against(attempt: Attempt, place: Place, label: str) -> Sentence | None:
    space = space_of(moment := attempt.moment)
    if floor := space.floor_map:
        cell = floor.at((place.x, place.y)) if floor.contains(place) else None
        if cell == OCCUPIED:
            return Say.IN_A_WALL(label)
        if cell is None or (cell != FREE and not moment.is_mapping):
            return Say.OFF_THE_MAP(label)
    elif distance(attempt.pose, place) > FARTHEST:
        return Say.TOO_FAR(FARTHEST)
    on_it = (one for one in moment.situation.scene.things if distance(one, place) < one.radius)
    thing = next(on_it, None) if _slack(space, place) < 0 else None
    return Say.SPOT_TAKEN(label, attempt.name(thing)) if thing else None


def _slack(space: Space, place: Place) -> float:
    return float(space.slack(np.array([[place.x, place.y]]))[0])
