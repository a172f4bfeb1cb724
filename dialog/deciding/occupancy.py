"""Answers questions about who is where."""

from collections import Counter

from dialog.deciding import choosing
from dialog.deciding.attempt import Attempt, Hitch, ask, handles
from grounder.acts import Act
from grounder.meaning import Clause, Description, Family, Trait, among, just
from nlg.replies import Say
from nlg.wording import whereabouts
from world.scene import Thing


@handles(Act.VACANT)
@choosing.about_one
def vacant(attempt: Attempt, clause: Clause, place: Thing) -> Hitch | None:
    """A room is empty if nobody is in it, whatever its furniture. Anything else is empty if nothing is."""
    is_a_room, name = place.id in attempt.situation.building.numbers, attempt.name(place)
    if not is_a_room and clause.text != "empty":
        return attempt.say(Say.CANT_TELL())
    things = attempt.situation.believe(just(Trait(Family.RELATION, "in", (just(among([place])),)))).fitting()
    if inside := [one for one in things if one.kind == "person" or not is_a_room]:
        attempt.say(Say.YES() if clause.text == "occupied" else Say.NO())
        return attempt.say(Say.IN_THERE(name, [*map(attempt.name, inside)]))
    if not (is_a_room and attempt.situation.scene.complete):
        return attempt.say(Say.NOBODY_SEEN(name) if is_a_room else Say.NONE_KNOWN_IN([name]))
    attempt.says += [Say.NO() if clause.text == "occupied" else Say.YES(), Say.NOBODY_IN(name)]
    return attempt.say(Say.IT_HOLDS(things)) if things and clause.text == "empty" else None


@handles(Act.FULLEST)
def fullest(attempt: Attempt, clause: Clause) -> Hitch | None:
    said = clause.target or Description()
    things = [] if said.mentions(Family.NOVEL, Family.QUALITY) else attempt.believe(said).fitting()
    counts = Counter(room for thing in things if (room := attempt.situation.building.room_of(thing)))
    if not counts:
        return attempt.say(Say.NONE_KNOWN(said))
    most = max(counts.values())
    attempt.focus = tuple(room for room, count in counts.items() if count == most)
    return attempt.say(Say.FULLEST([*map(attempt.name, attempt.focus)], most))


@handles(Act.SPEAKERS_ROOM)
def speakers_room(attempt: Attempt, clause: Clause) -> Hitch | None:
    if not (speaker := attempt.situation.scene.speaker):
        return ask(Say.WHERE_ARE_YOU())
    room, spot = attempt.situation.building.room_of(speaker), whereabouts(attempt.pose, speaker)
    return attempt.say(Say.YOU_ARE(f"in {attempt.name(room)}, {spot}" if room else spot))


@handles(Act.OWNER)
@choosing.about_one
def owner(attempt: Attempt, clause: Clause, thing: Thing) -> Hitch | None:
    """Only a name such as "Anna's desk" tells. Who is nearby is a hint, and is given as no more."""
    if owned := next((name for name in thing.names if "'s " in name), None):
        return attempt.say(Say.THESE([owned]))
    room_of = attempt.situation.building.room_of
    attempt.say(Say.NO_OWNER(attempt.name(thing)))
    people = [one for one in attempt.situation.scene.things if one.kind == "person" and one.names]
    if (room := room_of(thing)) and (nearby := [one for one in people if room_of(one) == room]):
        attempt.say(Say.IN_THERE(attempt.name(room), [*map(attempt.name, nearby)]))
    return None
