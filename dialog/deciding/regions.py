"""Finds the spot on the floor that a phrase such as "behind the table" best describes."""

import math

import numpy as np

from dialog.deciding import choosing
from dialog.deciding.asking import WHERE_ARE_YOU
from dialog.deciding.attempt import Attempt
from grounder.candidates import Candidates, Spots
from grounder.meaning import Description, among, just
from nlg.describing import name
from nlg.wording import listed, said
from world.geometry import Pose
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


def spot_in(attempt: Attempt, region: Description) -> tuple[Place, str]:
    if sides := region.having("side"):
        return beside_speaker(attempt, sides[0].symbol)
    graph, (trait, *_) = attempt.situation.graph, region.having("relation", "between", "middle")
    if len(set(trait.landmarks)) < len(trait.landmarks):  # "between the cones"
        marks = choosing.every(attempt, trait.landmarks[0])
        if len(marks) != 2:
            attempt.ask('Between which two? Say it as "go between the ... and the ...".')
    else:
        marks = [choosing.one(attempt, landmark) for landmark in trait.landmarks]
    if trait.family == "relation":
        spots: Spots = np.concatenate([_at(marks[0]) + _RING * (marks[0].radius + gap) for gap in (0.5, 0.8, 1.1)])
    else:
        ends = np.array([_at(mark) for mark in marks]) if marks else graph.outline()
        centre = complex(ends.real.min() + ends.real.max(), ends.imag.min() + ends.imag.max()) / 2
        spots = np.concatenate([[centre], *(centre + _RING * reach for reach in (0.2, 0.4, 0.7))])
    people = {person.symbol: just(person) for landmark in trait.landmarks for person in landmark.having("person")}
    settled = trait._replace(
        landmarks=tuple(people.get(mark.id) or just(among(frozenset({mark.id}))) for mark in marks)
    )
    names = [_PEOPLE[mark.id] if mark.id in people else name(attempt.situation, mark) for mark in marks]
    where = said(trait._replace(landmarks=(Description(),))).removesuffix(" the object")
    label = f"the spot {where} {listed(names)}".strip()
    free = _free(spots, graph.everything())
    found = graph.score_spots(just(settled), Candidates.of([Thing("", None, at.real, at.imag) for at in free]))
    if not found.is_seen:
        attempt.refuse(f"There is no room for me at {label}.")
    best = free[found.scores.argmax()]
    yaw = Pose(best.real, best.imag).bearing(marks[0]) if trait.family == "relation" else None
    return Place("", float(best.real), float(best.imag), yaw), label


def speaker_of(attempt: Attempt) -> Pose:
    return attempt.situation.scene.speaker or attempt.ask(WHERE_ARE_YOU)


def beside_speaker(attempt: Attempt, side: str = "") -> tuple[Place, str]:
    """At arm's length and facing the speaker: on one of their own sides, or else on the robot's."""
    speaker = speaker_of(attempt)
    turn, label = _SIDES.get(side, (speaker.bearing(attempt.situation.scene.robot), "you"))
    spot = speaker.turned(turn).advanced(ARMS_LENGTH).turned(math.pi)
    return Place("", spot.x, spot.y, spot.yaw), label


def _at(thing: Thing) -> complex:
    return complex(thing.x, thing.y)


def _free(spots: Spots, things: Candidates) -> Spots:
    gaps = np.abs(spots[:, None] - things.spots) - things.sizes / 2
    return np.asarray(spots[gaps.min(axis=1, initial=np.inf) >= ROOM])
