"""Turns orders into steps, asking for any amount or direction that can't be assumed."""

import math

from dialog.deciding import choosing, figures, spots, ways  # noqa: F401 (handlers)
from dialog.deciding.attempt import Attempt, Handler, Hitch, ask, handles, refuse
from dialog.deciding.regions import beside_speaker, spot_in
from dialog.deciding.teaching import AT_HAND
from dialog.deciding.touring import visit_all
from dialog.state.errand import About, Question
from dialog.state.steps import Docking, Face, GoTo, Head, Move, Photo, Spin, Wait
from grounder import phrasebook
from grounder.actions import Manoeuvre, likeliest
from grounder.acts import Act
from grounder.building import PLACE
from grounder.cues import COMPASS, DIRECTIONS, LATERAL, NUDGES, Cue
from grounder.meaning import GATES, Clause, Description, Family, Trait
from grounder.parsing.marks import Mark
from nlg.proposing import is_someone
from nlg.questions import Option
from nlg.replies import Say, Sentence
from nlg.wording import a, echo
from world.geometry import Pose, distance, wrap
from world.scene import Place, Thing

LONGEST_MOVE = 1000.0  # metres
LONGEST_TURN = 3600.0  # degrees
FEWEST_DEGREES = 7  # a smaller number with no unit may be radians, turns or a count
LONGEST_WAIT = 24 * 3600.0  # seconds
A_BIT = {Cue.TINY: (0.1, 5.0), Cue.LITTLE: (0.25, 15.0)}  # metres, or degrees
DOCK_NAMES = ("dock", "charger", "charging station")

Aim = tuple[Thing | Place, str]  # and how the robot speaks of it


@handles(Act.GO, Act.TURN, Act.FACE, Act.FIND, Act.VERBLESS)
def move(attempt: Attempt, clause: Clause) -> Hitch | None:
    manoeuvre, chance = likeliest(clause, attempt.situation.graph.weights)
    if clause.cues & NUDGES and Cue.TOWARD in clause.cues and manoeuvre is Manoeuvre.GO_TO and clause.target:
        manoeuvre = Manoeuvre.APPROACH  # "a bit closer to the box"
    if manoeuvre is Manoeuvre.UNCLEAR or chance < choosing.SURE_ENOUGH:
        return _lacking(Say.WHERE_TO())
    if Mark.PASSING in attempt.errand.marks and _has_an_idle_landmark(attempt, clause):
        attempt.task = attempt.task._replace(clause=(clause := ways.going_past(clause)), rivals=())
    hitch = _MANOEUVRES[manoeuvre](attempt, clause)
    if Mark.ROUTING in attempt.errand.marks and _has_an_idle_landmark(attempt, clause):
        attempt.worries.append(Say.OWN_ROUTE())
    return hitch


def _has_an_idle_landmark(attempt: Attempt, clause: Clause) -> bool:
    """Where there is only one table, "the table past the box" says how to get there, and not which."""
    target = clause.target or Description()
    is_placed = target.within or target.having(Family.RELATION, Family.EXCEPT, Family.SIDE)
    return bool(is_placed) and len(attempt.situation.believe(target.only(*GATES)).fitting()) == 1


@handles(Act.MENTION, Act.REMARK)
def go_to(attempt: Attempt, clause: Clause) -> Hitch | None:
    if clause.target and _is_its_own_dock(attempt, clause.target) and not clause.via:
        return dock(attempt, Clause(Act.DOCK))
    if not clause.target or clause.target.quantifier != "all":
        aim = _aim(attempt, clause, beside_speaker(attempt))
        return aim if isinstance(aim, Hitch) else _unless_just_done(attempt, GoTo(*aim))
    return visit_all(attempt, clause._replace(stops=(clause.target,)))


@handles(Act.PHOTO)
def photo(attempt: Attempt, clause: Clause) -> Hitch | None:
    if not attempt.moment.has_camera:
        return refuse(Say.NO_CAMERA())
    target, is_known = clause.target, False
    if target and target.having(Family.PERSON):
        is_known = Trait(Family.PERSON, "speaker") in target.traits and bool(attempt.situation.scene.speaker)
    elif target:
        is_known = not target.mentions(Family.PRONOUN, Family.NOVEL) and attempt.believe(target).is_seen
        if not (is_known or target.having(Family.PRONOUN)):
            attempt.caveats.append(Say.NOT_IN_PHOTO(target))
    if is_known and (hitch := _face(attempt, clause)):
        return hitch
    face, room_of = next(iter(attempt.steps), None), attempt.situation.building.room_of
    if isinstance(face, Face) and (room := room_of(face.target)) and room_of(attempt.pose) not in (None, room):
        attempt.steps = [GoTo(face.target, face.label)]  # from here the photo would be of a wall
        attempt.worries.append(Say.OUT_OF_VIEW(face.label))
    return attempt.take(Photo())


@handles(Act.WAIT)
def wait(attempt: Attempt, clause: Clause) -> Hitch | None:
    is_a_hold_up = attempt.moment.is_busy and not attempt.errand.is_addition  # "wait a second" is not timed
    if len(attempt.errand.tasks) == 1 and not attempt.errand.is_announced and (is_a_hold_up or not clause.amount):
        attempt.halts = True
        return attempt.say(Say.WAITING())
    if not clause.amount or clause.amount.unit != "seconds":
        return _lacking(Say.HOW_LONG())
    if clause.amount.value > LONGEST_WAIT:
        return refuse(Say.TOO_LONG(LONGEST_WAIT / 3600))
    return attempt.take(Wait(clause.amount.value))


def _is_its_own_dock(attempt: Attempt, target: Description) -> bool:
    """With nothing else that goes by the name, and no camera that might yet find something."""
    is_named = echo(target) in DOCK_NAMES and not target.quantifier and attempt.situation.scene.complete
    return is_named and not attempt.situation.believe(target).is_seen


@handles(Act.DOCK, Act.UNDOCK)
def dock(attempt: Attempt, clause: Clause) -> Hitch | None:
    places = (attempt.situation.places.get(name) for name in DOCK_NAMES)
    at = next((Pose(place.x, place.y, place.yaw) for place in places if place and place.yaw is not None), None)
    return attempt.take(Docking(clause.act is Act.DOCK, at))


@handles(Act.AVERT)
def avert(attempt: Attempt, clause: Clause) -> Hitch | None:
    return _face(attempt, clause) or attempt.take(Spin(180))


@handles(Act.SURVEY)
def survey(attempt: Attempt, clause: Clause) -> None:
    attempt.take(Spin(360))


@handles(Act.RESUME)
def resume(attempt: Attempt, clause: Clause) -> Hitch | None:
    if attempt.task.steps:
        return attempt.take(*attempt.task.steps)
    return attempt.say(Say.ON_MY_WAY()) if attempt.moment.is_busy else ask(Say.NOTHING_UNFINISHED())


def _aim(attempt: Attempt, clause: Clause, speaker: Aim | Hitch) -> Aim | Hitch:
    """The region, the speaker or the thing that the clause names."""
    if clause.spot:
        return spots.exactly(attempt, clause, clause.spot)
    if clause.other:
        return spot_in(attempt, clause.other)
    if not clause.target or clause.target.having(Family.PERSON):
        is_itself = clause.target and Trait(Family.PERSON, "robot") in clause.target.traits
        return ask(Say.ALREADY_THERE()) if is_itself and Cue.HITHER not in clause.cues else speaker
    if isinstance(thing := choosing.one(attempt, clause.target), Hitch):
        return thing
    return attempt.situation.places.get(thing.id, thing), _label(attempt, thing, clause.target)


def _label(attempt: Attempt, thing: Thing, target: Description) -> str:
    if attempt.foreseen_from and attempt.may_change:  # which one it will be is not yet known
        some = f"one of the {echo(target)}" if target.is_plural else a(echo(target))
        return some if target.quantifier or target.number != 1 else f"the {echo(target)}"
    focus, noun = attempt.topic.focus, phrasebook.noun_for(thing)
    is_a_twin = len(focus) == 1 and focus[0] != thing and thing.kind == focus[0].kind != PLACE
    if is_a_twin and not (attempt.foreseen_from or is_someone(thing)):
        is_beside = distance(attempt.pose, focus[0]) - focus[0].radius < AT_HAND
        if is_beside and {*attempt.situation.believe(noun.meaning).fitting()} == {thing, *focus}:
            return f"the other {noun.text}"  # from beside its only twin, it would always be "the farthest"
    return attempt.name(thing, by_name=True)


def _unless_just_done(attempt: Attempt, step: GoTo | Head) -> Hitch | None:
    """People restate a goal in the same breath."""
    return None if attempt.topic.steps_so_far[-1:] == (step,) else attempt.take(step)


def _face(attempt: Attempt, clause: Clause) -> Hitch | None:
    speaker = attempt.situation.scene.speaker
    aim = _aim(attempt, clause, (Place("", speaker.x, speaker.y), "you") if speaker else ask(Say.WHERE_ARE_YOU()))
    return aim if isinstance(aim, Hitch) else attempt.take(Face(*aim))


def _straight(attempt: Attempt, clause: Clause) -> Hitch | None:
    if isinstance(length := _length(attempt, clause), Hitch):
        return length
    last = attempt.topic.steps[-1] if attempt.topic.steps else None
    goes_on_back = (
        Cue.MORE in clause.cues and Cue.FORWARD not in clause.cues and isinstance(last, Move) and last.metres < 0
    )
    length *= -1 if Cue.BACK in clause.cues or (goes_on_back and not clause.amount) else 1
    if clause.target:
        is_known = attempt.situation.believe(clause.target).is_seen  # then the two may disagree
        (attempt.worries if is_known else attempt.caveats).append(Say.BY_DISTANCE(clause.target))
    if Cue.INSTEAD in clause.cues and (origin := attempt.topic.began_at):  # the first try already covered some of it
        robot = attempt.pose
        length -= (robot.x - origin.x) * math.cos(robot.yaw) + (robot.y - origin.y) * math.sin(robot.yaw)
    return attempt.take(Move(length))


def _turn(attempt: Attempt, clause: Clause) -> Hitch | None:
    side = min(clause.cues & LATERAL, default=None)
    before = next((step.degrees for step in reversed(attempt.topic.steps) if isinstance(step, Spin)), None)
    if clause.amount and not clause.amount.unit and clause.amount.value < FEWEST_DEGREES:
        return _lacking(Say.DO_YOU_MEAN([in_degrees := f"{clause.amount.value:g} degrees"]), in_degrees)
    if clause.amount:
        degrees = clause.amount.value
    elif nudge := _a_bit(clause):
        degrees = nudge[1]
    elif Cue.SAME in clause.cues and before:
        degrees = abs(before)
    elif clause.cues & {Cue.VAGUE, Cue.SAME}:
        return _lacking(Say.HOW_MANY_DEGREES())
    else:
        degrees = 180 if Cue.AROUND in clause.cues or (Cue.BACK in clause.cues and not side) else 90
    if degrees > LONGEST_TURN:
        return refuse(Say.TOO_WIDE(LONGEST_TURN))
    if not side and before and clause.cues & {Cue.MORE, Cue.BACK}:
        side = Cue.LEFT if (before > 0) == (Cue.MORE in clause.cues) else Cue.RIGHT
        degrees = degrees if clause.amount or clause.cues & {Cue.AROUND, *NUDGES} else abs(before)
    if not side and degrees % 180:
        return _lacking(Say.WHICH_WAY(), "left", "right")
    is_mirrored = Cue.SPEAKER in clause.cues and attempt.situation.scene.is_face_to_face
    degrees *= -1 if (side is Cue.RIGHT) != is_mirrored else 1
    if Cue.INSTEAD in clause.cues and (origin := attempt.topic.began_at):
        degrees = math.degrees(wrap(math.radians(degrees) + origin.yaw - attempt.pose.yaw))
    return attempt.take(Spin(degrees))


def _head(attempt: Attempt, clause: Clause) -> None:
    point = next(point for point in COMPASS if point in clause.cues)
    _unless_just_done(attempt, Head(point, wrap(COMPASS.index(point) * math.pi / 4)))


def _sidestep(attempt: Attempt, clause: Clause) -> Hitch | None:
    if isinstance(length := _length(attempt, clause), Hitch):
        return length
    way = Clause(Act.TURN, cues=clause.cues).uncued(*NUDGES, Cue.VAGUE, Cue.BACK, Cue.AROUND, Cue.INSTEAD)
    return (_turn if clause.cues & LATERAL else _head)(attempt, way) or attempt.take(Move(length))


def _approach(attempt: Attempt, clause: Clause) -> Hitch | None:
    length = _length(attempt, clause)
    return length if isinstance(length, Hitch) else _face(attempt, clause) or attempt.take(Move(length))


def _return(attempt: Attempt, clause: Clause) -> Hitch | None:
    """ "Come back" ends where the command began. So does "go back", unless it is itself a step of that command."""
    topic = attempt.topic
    if Cue.START in clause.cues:
        return attempt.take(GoTo(Place("", *attempt.discourse.start), "where I started"))
    is_one_step = topic.has_travelled and Cue.HITHER not in clause.cues
    pose = topic.departures[-1 if is_one_step else 0] if topic.departures else topic.began_at
    return attempt.take(GoTo(Place("", *pose), "where I was")) if pose else ask(Say.NOWHERE_YET())


def _length(attempt: Attempt, clause: Clause) -> float | Hitch:
    moves, amount = [step for step in attempt.topic.steps if isinstance(step, Move)], clause.amount
    if Cue.SAME in clause.cues and moves and not amount:
        return abs(moves[-1].metres)
    if not amount and (nudge := _a_bit(clause)) and clause.cues & {*DIRECTIONS, Cue.MORE, Cue.TOWARD}:
        return nudge[0]
    if amount and not amount.unit:
        return _lacking(Say.DO_YOU_MEAN([in_metres := f"{amount.value:g} metre{'s' * (amount.value != 1)}"]), in_metres)
    if not amount or amount.unit != "metres":
        return _lacking(Say.HOW_FAR())
    return amount.value if amount.value <= LONGEST_MOVE else refuse(Say.TOO_FAR(LONGEST_MOVE))


def _a_bit(clause: Clause) -> tuple[float, float] | None:
    return next((sizes for cue, sizes in A_BIT.items() if cue in clause.cues), None)


def _lacking(sentence: Sentence, *answers: str) -> Question:
    return Question(About.DETAIL, (sentence,), options=tuple(map(Option, answers)))


_MANOEUVRES: dict[Manoeuvre, Handler] = {
    Manoeuvre.GO_TO: go_to,
    Manoeuvre.FACE: _face,
    Manoeuvre.MOVE: _straight,
    Manoeuvre.TURN: _turn,
    Manoeuvre.HEAD: _head,
    Manoeuvre.SIDESTEP: _sidestep,
    Manoeuvre.APPROACH: _approach,
    Manoeuvre.RETURN: _return,
}
