"""Finds the spot on the floor that a phrase such as "behind the table" best describes."""

import math

import numpy as np

from dialog.deciding import choosing
from dialog.deciding.attempt import Attempt, Hitch, ask, refuse
from grounder.candidates import Candidates, Spots
from grounder.meaning import Description, Family, Trait, among, just
from nlg.replies import Say
from nlg.wording import listed, said
from world.geometry import Pose
from world.planning.parking import RADIUS
from world.scene import Place, Thing

ROOM = 0.3  # metres that the robot needs around its centre
ARMS_LENGTH = 0.8  # metres from a person
_PEOPLE = {"speaker": "you", "robot": "where I am"}
_SIDES = {
    "ahead": (0.0, "the spot in front of you"),
    "astern": (math.pi, "the spot behind you"),
    "left": (math.pi / 2, "the spot on your left"),
    "right": (-math.pi / 2, "the spot on your right"),
}
_RING: Spots = np.exp(2j * np.pi * np.arange(24) / 24)


def spot_in(attempt: Attempt, region: Description) -> tuple[Place, str] | Hitch:
    if sides := region.having(Family.SIDE):
        return beside_speaker(attempt, sides[0].symbol)
    graph, (trait, *_) = attempt.situation.graph, region.having(Family.RELATION, Family.BETWEEN, Family.MIDDLE)
    if isinstance(marks := landmarks(attempt, trait), Hitch):
        return marks
    if trait.family == Family.MIDDLE and (marks or attempt.situation.building.rooms):
        return _middle_of_a_room(attempt, *marks)
    if trait.family == Family.RELATION:
        spots: Spots = np.concatenate([_at(marks[0]) + _RING * (marks[0].radius + gap) for gap in (0.5, 0.8, 1.1)])
    else:
        ends = np.array([_at(mark) for mark in marks]) if marks else graph.outline()
        centre = complex(ends.real.min() + ends.real.max(), ends.imag.min() + ends.imag.max()) / 2
        spots = np.concatenate([[centre], *(centre + _RING * reach for reach in (0.2, 0.4, 0.7))])
    people = {person.symbol: just(person) for landmark in trait.landmarks for person in landmark.having(Family.PERSON)}
    settled = trait._replace(landmarks=tuple(people.get(mark.id) or just(among([mark])) for mark in marks))
    names = [_PEOPLE[mark.id] if mark.id in people else attempt.name(mark) for mark in marks]
    where = said(trait._replace(landmarks=(Description(),))).removesuffix(" the object")
    label = f"the spot {where} {listed(names)}".strip()
    free = _free(spots, graph.everything())
    if (floor := attempt.moment.floor_map) and floor.contains(attempt.pose):
        free = free[floor.clearance(np.stack([free.real, free.imag], axis=-1), through_unknown=True) >= RADIUS]
    if trait.family == Family.BETWEEN and spots[0] in free:  # exactly halfway
        return Place("", float(spots[0].real), float(spots[0].imag)), label
    found = graph.score_spots(just(settled), Candidates.of([Thing("", None, at.real, at.imag) for at in free]))
    if not found.is_seen:
        return refuse(Say.NO_ROOM(label))
    best = free[found.scores.argmax()]
    yaw = Pose(best.real, best.imag).bearing(marks[0]) if trait.family == Family.RELATION else None
    return Place("", float(best.real), float(best.imag), yaw), label


def _middle_of_a_room(attempt: Attempt, named: Thing | None = None) -> tuple[Place, str] | Hitch:
    building = attempt.situation.building
    room = named or building.room_of(attempt.pose)
    if not room or (number := building.numbers.get(room.id)) is None:
        return ask(Say.ONLY_A_SPOT(attempt.name(room)) if room else Say.IN_NO_ROOM(), Say.WHERE_TO())
    x, y = building.rooms[number].heart or building.plan.heart(number)
    return Place("", x, y), f"the middle of {attempt.name(room)}"


def beside_speaker(attempt: Attempt, side: str = "") -> tuple[Place, str] | Hitch:
    """At arm's length and facing the speaker: on one of their own sides, or else on the robot's."""
    if not (speaker := attempt.situation.scene.speaker):
        return ask(Say.WHERE_ARE_YOU())
    turn, label = _SIDES.get(side, (speaker.bearing(attempt.pose), "you"))
    spot = speaker.turned(turn).advanced(ARMS_LENGTH).turned(math.pi)
    return Place("", spot.x, spot.y, spot.yaw), label


def landmarks(attempt: Attempt, trait: Trait) -> list[Thing] | Hitch:
    if len(set(trait.landmarks)) < len(trait.landmarks):  # "between the cones"
        pair = choosing.every(attempt, trait.landmarks[0])
        return pair if isinstance(pair, Hitch) or len(pair) == 2 else ask(Say.WHICH_TWO())
    marks = []
    for landmark in trait.landmarks:
        if isinstance(mark := choosing.one(attempt, landmark), Hitch):
            return mark
        marks.append(mark)
    return marks


def _at(thing: Thing) -> complex:
    return complex(thing.x, thing.y)


def _free(spots: Spots, things: Candidates) -> Spots:
    gaps = np.abs(spots[:, None] - things.spots) - things.sizes / 2
    return np.asarray(spots[gaps.min(axis=1, initial=np.inf) >= ROOM])
