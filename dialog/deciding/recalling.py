"""Answers questions about the robot's past. It goes by where the robot really was, and never by what it had planned."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from dialog.deciding import choosing
from dialog.deciding.attempt import Attempt, Hitch, handles
from dialog.state.memory import Deed, Footprint, Memory, Odometer
from dialog.state.steps import GoTo
from grounder.acts import Act
from grounder.building import PLACE
from grounder.cues import Cue
from grounder.meaning import Clause, Description, Family
from nlg.recalling import in_the_past, lasting
from nlg.replies import Say, Sentence
from nlg.wording import listed
from world.geometry import distance
from world.planning.parking import REACH
from world.planning.space import lengths
from world.robots.robot import Result
from world.rooms.plan import NO_ROOM
from world.scene import Thing

MOST_NAMED = 20
MOST_DEEDS = 8
MOST_SEEN = 3
ELSEWHERE = 0.5  # metres from the robot


class Stay(NamedTuple):
    """One unbroken time in a room, or near a thing."""

    where: int  # the room's number
    came: float
    left: float
    has_stopped: bool


class Period(NamedTuple):
    since: Odometer
    words: str


@handles(Act.VISITS)
def visits(attempt: Attempt, clause: Clause) -> None:
    memory, period = attempt.moment.memory, _period(attempt, clause)
    stays = [stay for stay in _stays_in_rooms(attempt) if stay.left >= period.since.time]
    goals = _goals(attempt, [deed for deed in memory.deeds if deed.ended.time > period.since.time])
    driven = memory.now.metres - period.since.metres
    if not (driven or goals or stays[1:]):
        attempt.say(Say.BEEN_NOWHERE(period.words))
        attempt.says += [Say.IN_ROOM(_room(attempt, stays[-1].where))] if stays else []
        return
    rooms, stopped = dict.fromkeys(stay.where for stay in stays), {stay.where for stay in stays if stay.has_stopped}
    stopped |= {stay.where for stay in stays[-1:]}
    attempt.says += [Say.ROOM_COUNT(len(rooms), len(attempt.situation.building.rooms))] if clause.word and rooms else []
    if stopped:
        attempt.say(Say.BEEN_IN(_few([_room(attempt, room) for room in rooms if room in stopped])))
    if passed := [_room(attempt, room) for room in rooms if room not in stopped]:
        attempt.say(Say.PASSED_THROUGH(_few(passed)))
    if goals:
        attempt.say(Say.WENT_TO(_few([*dict.fromkeys(goals)])))
    elif not rooms:
        attempt.say(Say.NOWHERE_NAMED(driven))


@handles(Act.UNVISITED)
def unvisited(attempt: Attempt, clause: Clause) -> Hitch | None:
    period, rooms = _period(attempt, clause), range(len(attempt.situation.building.rooms))
    if not rooms:
        return attempt.say(Say.NO_ROOMS_TO_EDIT())
    entered = {stay.where for stay in _stays_in_rooms(attempt) if stay.left >= period.since.time}
    left = [_room(attempt, room) for room in rooms if room not in entered]
    return attempt.say(Say.NOT_BEEN(f"in {listed(_few(left), 'or')}", period.words) if left else Say.BEEN_EVERYWHERE())


@handles(Act.BEEN)
def been(attempt: Attempt, clause: Clause) -> Hitch | None:
    """Its word says what is asked: "" for whether, or else "when", "often" or "long"."""
    if isinstance(spots := _spots_meant(attempt, clause), Hitch):
        return spots
    memory, period = attempt.moment.memory, _period(attempt, clause)
    ever = [(thing, _stays_at(attempt, thing)) for thing in spots]
    lately = [(thing, [stay for stay in stays if stay.left >= period.since.time]) for thing, stays in ever]
    if not clause.word:
        attempt.say(Say.YES() if all(stays for _, stays in lately) else Say.NO())
    for (thing, stays), (_, older) in list(zip(lately, ever, strict=True))[:MOST_NAMED]:
        there = f"{'in' if _is_a_room(attempt, thing) else 'at'} {attempt.name(thing)}"
        if not stays:
            attempt.say(Say.NOT_BEEN(there, period.words))
            attempt.says += [Say.LAST_THERE(memory.now.time - older[-1].left)] if older else []
        elif clause.word == "often":
            is_whole = max(period.since.time, memory.began) >= memory.whole_since
            count = len(stays) if is_whole else max(sum(stay.left >= memory.whole_since for stay in stays), 1)
            times = {1: "once", 2: "twice"}.get(count, f"{count} times")
            attempt.say(Say.BEEN_TIMES(there, times if is_whole else f"at least {times}", period.words))
        else:
            attempt.say(_latest_stay(there, stays[-1], memory, clause))
    return None


@handles(Act.EARLIER)
def earlier(attempt: Attempt, clause: Clause) -> Hitch | None:
    """Before now, before or after it was at the target, or some time ago."""
    memory = attempt.moment.memory
    stops = [deed for deed in memory.deeds if deed.step.travels]
    if clause.amount:
        return attempt.say(_where_then(attempt, memory.now.time - clause.amount.value))
    if clause.word == "first" and stops and memory.has_all_deeds:
        return attempt.say(Say.FIRST_STOP(_whereabouts(attempt, stops[0].ended, stops[0])))
    if clause.word == "first" and stops:
        return attempt.say(Say.TOO_LONG_AGO())
    if clause.word == "last" and stops:
        return attempt.say(Say.LAST_STOP(_whereabouts(attempt, stops[-1].ended, stops[-1])))
    marks: list[tuple[Footprint, Deed | None]] = [(memory.start, None)] if memory.start and memory.has_all_deeds else []
    marks += [(deed.ended, deed) for deed in stops]
    if clause.target:
        if isinstance(thing := choosing.one(attempt, clause.target), Hitch):
            return thing
        if not (stays := _stays_at(attempt, thing)):
            return attempt.say(Say.NOT_BEEN(f"to {attempt.name(thing)}", _period(attempt, clause).words))
        stay = next((one for one in reversed(stays) if one.has_stopped), stays[-1])
        if clause.word == "after":
            later = next((mark for mark in marks if mark[0].time > stay.left), None)
            return attempt.say(Say.WENT_ON(_whereabouts(attempt, *later)) if later else Say.NO_STOP_SINCE())
        marks = [mark for mark in marks if mark[0].time < stay.came]
    else:
        room_of, here = attempt.situation.building.room_of, attempt.pose
        marks = [mark for mark in marks if distance(mark[0], here) > ELSEWHERE]
        if clause.word == "room" and room_of(here):
            marks = [mark for mark in marks if room_of(mark[0]) != room_of(here)]
    if not marks:
        return attempt.say(Say.NOWHERE_BEFORE())
    return attempt.say(Say.WAS_BEFORE(_whereabouts(attempt, *marks[-1])))


@handles(Act.ORIGIN)
def origin(attempt: Attempt, clause: Clause) -> None:
    memory, start = attempt.moment.memory, attempt.discourse.start
    spot = memory.start or Footprint(start.x, start.y, memory.began)
    attempt.say(Say.STARTED(_whereabouts(attempt, spot), memory.now.time - memory.began))


@handles(Act.MILEAGE)
def mileage(attempt: Attempt, clause: Clause) -> None:
    now, period = attempt.moment.memory.now, _period(attempt, clause)
    attempt.say(Say.DRIVEN(now.metres - period.since.metres, period.words))


@handles(Act.TIME_TAKEN)
def time_taken(attempt: Attempt, clause: Clause) -> Hitch | None:
    memory, period = attempt.moment.memory, _period(attempt, clause)
    if clause.word == "awake":
        return attempt.say(Say.AWAKE(memory.now.time - memory.began))
    if not (outing := memory.outing):
        return attempt.say(Say.BEEN_NOWHERE(period.words))
    if outing.ended is None and not clause.amount and clause.text != "today":
        attempt.say(Say.SET_OFF(memory.now.time - outing.began.time))
    elif outing.ended is not None and clause.text == "outing":
        return attempt.say(Say.IT_TOOK(outing.ended - outing.began.time))
    return attempt.say(Say.IN_MOTION(memory.now.seconds - period.since.seconds, period.words))


@handles(Act.DEEDS)
def deeds(attempt: Attempt, clause: Clause) -> Hitch | None:
    memory, period = attempt.moment.memory, _period(attempt, clause)
    if not (done := [deed for deed in memory.deeds if deed.ended.time >= period.since.time]):
        return attempt.say(Say.DONE_NOTHING(period.words))
    if clause.text == "outing" and memory.outing:
        done = done[-memory.outing.deeds :] if memory.outing.deeds else []
    told = [*map(_as_done, done[-MOST_DEEDS:])]
    attempt.say((Say.DID_LATELY if done[MOST_DEEDS:] else Say.DID)(told) if told else Say.DONE_NOTHING(period.words))
    said = memory.outing.findings if memory.outing else ()
    return attempt.say(Say.REPORTED(" ".join(said))) if said else None


@handles(Act.FINDINGS)
def findings(attempt: Attempt, clause: Clause) -> Hitch | None:
    """What it reported on its latest trip, or else what the camera saw, or else what it knows to be where it went."""
    memory, situation = attempt.moment.memory, attempt.situation
    if not (outing := memory.outing):
        return attempt.say((Say.IN_SIGHT if situation.scene.complete else Say.SEEN_SO_FAR)(situation.scene.things))
    if outing.findings:
        return attempt.say(Say.REPORTED(" ".join(outing.findings)))
    if attempt.moment.seen:
        ids = {name for name, sighting in memory.sightings.items() if sighting.time >= outing.began.time}
        seen = [thing for thing in situation.scene.things if thing.id in ids]
        return attempt.say(Say.SAW_ON_THE_WAY(seen) if seen else Say.SAW_NOTHING())
    attempt.say(Say.NOTHING_TO_REPORT())
    stops = (deed.ended for deed in memory.deeds[-outing.deeds :] if outing.deeds and deed.step.travels)
    for room in list(dict.fromkeys(filter(None, map(situation.building.room_of, stops))))[-MOST_SEEN:]:
        inside = [thing for thing in situation.scene.things if situation.building.room_of(thing) == room]
        name = attempt.name(room)
        attempt.say(Say.KNOWN_IN(name, inside) if inside else Say.NONE_KNOWN_IN([name]))
    return None


@handles(Act.LAST_SEEN)
def last_seen(attempt: Attempt, clause: Clause) -> Hitch | None:
    memory, situation, target = attempt.moment.memory, attempt.situation, clause.target or Description()
    belief = attempt.believe(target)
    if not target.mentions(Family.PRONOUN) and (target.mentions(Family.NOVEL) or not belief.is_seen):
        return attempt.say((Say.NONE_KNOWN if situation.scene.complete else Say.NONE_SEEN)(target))
    if isinstance(things := choosing.every(attempt, target), Hitch):
        return things
    for thing in things[:MOST_SEEN]:
        name = attempt.name(thing)
        if thing.kind == PLACE:
            return been(attempt, clause._replace(word="when"))
        if sighting := memory.sightings.get(thing.id):
            attempt.say(
                Say.LAST_SAW(name, memory.now.time - sighting.time, _whereabouts(attempt, sighting, None, thing))
            )
            continue
        was_seen_once = attempt.moment.seen and thing.id in attempt.moment.seen.percepts.tracks
        where = thing.roughly or _whereabouts(attempt, Footprint(thing.x, thing.y, 0), None, thing)
        attempt.say((Say.SEEN_LONG_AGO if was_seen_once else Say.KNOWN_UNSEEN)(name, where))
        stays = _stays_at(attempt, (room := situation.building.room_of(thing)) or thing)
        there = "in that room" if room else "near it"
        since = _period(attempt, clause).words
        attempt.say(_latest_stay(there, stays[-1], memory, clause) if stays else Say.NOT_BEEN(there, since))
    return None


def _as_done(deed: Deed) -> str:
    told, reason = deed.step.told(), deed.outcome.reason
    if deed.outcome.arrived:
        return in_the_past(told)
    if deed.outcome.result is Result.CANCELLED:
        return f"stopped before I could {told}"
    return f"failed to {told}{reason and f' ({reason})'}"


def _period(attempt: Attempt, clause: Clause) -> Period:
    memory = attempt.moment.memory
    if clause.amount and memory.readings and (since := memory.now.time - clause.amount.value) > memory.readings[0].time:
        times, metres, seconds = zip(*memory.readings, memory.now, strict=True)
        then = Odometer(since, float(np.interp(since, times, metres)), float(np.interp(since, times, seconds)))
        return Period(then, f"in the last {lasting(clause.amount.value)}")
    if clause.amount and memory.readings and memory.readings[0].time > memory.began:  # as far back as it can tell
        return Period(memory.readings[0], f"in the last {lasting(memory.now.time - memory.readings[0].time)}")
    if clause.text == "outing" and memory.outing:
        return Period(memory.outing.began, f"on {'this' if memory.outing.ended is None else 'my last'} trip")
    if clause.text == "today" and memory.midnight.time > memory.began:
        return Period(memory.midnight, "today")
    return Period(Odometer(-np.inf), "since I was started")


def _latest_stay(there: str, stay: Stay, memory: Memory, clause: Clause) -> Sentence:
    now = memory.now.time
    if stay.left >= now:
        return Say.HERE_FOR(there, now - stay.came) if clause.word == "long" else Say.THERE_NOW(there)
    if clause.word == "long":
        return Say.WAS_THERE_FOR(there, stay.left - stay.came, now - stay.left)
    return (Say.WAS_THERE if stay.has_stopped else Say.WAS_PASSING)(there, now - stay.left)


def _spots_meant(attempt: Attempt, clause: Clause) -> list[Thing] | Hitch:
    if Cue.HERE in clause.cues:
        here = Thing("", PLACE, attempt.pose.x, attempt.pose.y, names=("this spot",))
        return [attempt.situation.building.room_of(here) or here]
    things: list[Thing] = []
    for description in filter(None, (clause.target, clause.other)):
        found = (choosing.every if description.is_plural else choosing.one)(attempt, description)
        if isinstance(found, Hitch):
            return found
        things += [found] if isinstance(found, Thing) else found
    return things


def _stays(memory: Memory, wheres: list[int]) -> list[Stay]:
    """`wheres` has a number for each footprint."""
    runs = ((where, [one for _, one in run]) for where, run in groupby(zip(wheres, memory.track, strict=True), _first))
    return [
        Stay(where, run[0].time, run[-1].time, any(one.is_a_stop for one in run))
        for where, run in runs
        if where != NO_ROOM
    ]


def _first(pair: tuple[int, Footprint]) -> int:
    return pair[0]


def _stays_in_rooms(attempt: Attempt) -> list[Stay]:
    """By the rooms as they are now, which may have been named or redrawn since."""
    memory = attempt.moment.memory
    return _stays(memory, attempt.situation.building.plan.rooms_at(_points(memory)).tolist())


def _stays_at(attempt: Attempt, thing: Thing) -> list[Stay]:
    """To be at an object is to be within reach of it, on its side of the wall."""
    building, memory = attempt.situation.building, attempt.moment.memory
    if _is_a_room(attempt, thing):
        return [stay for stay in _stays_in_rooms(attempt) if stay.where == building.numbers[thing.id]]
    points, room = _points(memory), building.plan.room_at(thing.x, thing.y)
    is_near = lengths(points - (thing.x, thing.y)) <= thing.radius + REACH
    if room is not None and thing.id not in building.doors:
        is_near &= np.isin(building.plan.rooms_at(points), (room, NO_ROOM))
    return _stays(memory, np.where(is_near, 0, NO_ROOM).tolist())


def _points(memory: Memory) -> np.ndarray:
    return np.array([one[:2] for one in memory.track], float).reshape(-1, 2)


def _is_a_room(attempt: Attempt, thing: Thing) -> bool:
    return thing.id in attempt.situation.building.numbers


def _room(attempt: Attempt, number: int) -> str:
    return attempt.name(attempt.situation.building.markers[number])


def _goal(attempt: Attempt, deed: Deed) -> str:
    """The object or the place that it reached, if any, in words that still hold. A room is told by the trail."""
    if not (isinstance(step := deed.step, GoTo) and deed.outcome.arrived):
        return ""
    thing = attempt.situation.thing(step.target.id if isinstance(step.target, Thing) else step.target.name)
    return "" if not thing or _is_a_room(attempt, thing) else attempt.name(thing)


def _goals(attempt: Attempt, deeds: list[Deed]) -> list[str]:
    latest = {deed.step: deed for deed in deeds if deed.outcome.arrived and isinstance(deed.step, GoTo)}
    return [*filter(None, (_goal(attempt, deed) for deed in latest.values()))]


def _whereabouts(attempt: Attempt, spot: Footprint, deed: Deed | None = None, but: Thing | None = None) -> str:
    """By its goal and its room, or else by what is nearest."""
    room, goal = attempt.situation.building.room_of(spot), _goal(attempt, deed) if deed else ""
    parts = [f"at {goal}"] if goal else []
    if room and not (goal and goal.endswith(room.id)):
        parts.append(f"in {attempt.name(room)}")
    if parts:
        return ", ".join(parts)
    others = (one for one in attempt.situation.graph.catalogue.things if one != but)
    nearest = min(others, key=lambda one: distance(spot, one), default=None)
    beside = f", {distance(spot, nearest):.1f} m from {attempt.name(nearest)}" if nearest else ""
    return f"at x = {spot.x:.1f} m, y = {spot.y:.1f} m{beside}"


def _where_then(attempt: Attempt, time: float) -> Sentence:
    memory = attempt.moment.memory
    before = [one for one in memory.track if one.time <= time]
    if time < memory.whole_since or not before:
        return Say.BEFORE_MY_TIME(memory.now.time - memory.whole_since)
    return Say.WAS_THEN(_whereabouts(attempt, before[-1]))


def _few(names: list[str]) -> list[str]:
    return names if len(names) <= MOST_NAMED + 1 else [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED} more"]
