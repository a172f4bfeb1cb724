"""Turns motion clauses into steps, asking for any amount or direction that can't be assumed."""

import math
from typing import NoReturn

from dialog.deciding import choosing
from dialog.deciding.asking import not_understood
from dialog.deciding.attempt import Attempt
from dialog.deciding.regions import beside_speaker, speaker_of, spot_in
from dialog.deciding.teaching import AT_HAND
from dialog.state.errand import Question
from dialog.state.steps import Docking, Face, GoTo, Head, Move, Photo, Relocalise, Spin, Step, Wait
from grounder import actions, phrasebook
from grounder.catalogue import PLACE
from grounder.meaning import Amount, Clause, Description
from grounder.parsing.semantics import COMPASS, LATERAL
from nlg.describing import name
from nlg.questions import Option
from nlg.wording import echo, metres
from world.geometry import Pose, distance, wrap
from world.scene import Place, Thing

LONGEST_MOVE = 1000.0  # metres
LONGEST_TURN = 3600.0  # degrees
LONGEST_WAIT = 3600.0  # seconds
MOST_STEPS = 200


def move(attempt: Attempt, clause: Clause) -> None:
    """Any clause with a verb of motion, or a bare description, which is a command to go there."""
    action, chance = actions.likeliest(clause, attempt.situation.graph.weights)
    if action == "unclear" or chance < choosing.SURE_ENOUGH:
        _ask_for(
            attempt, 'Where to? Say a thing, such as "to the nearest object", or a way, such as "forward 1 metre".'
        )
    if "via" in clause.cues:
        attempt.caveats.append("I choose my own route, so I may not go the way you said.")
    _ACTIONS[action](attempt, clause)


def go_to(attempt: Attempt, clause: Clause) -> None:
    if clause.other:
        return add(attempt, GoTo(*spot_in(attempt, clause.other)))
    if not clause.target or clause.target.having("person"):
        _ask_if_it_is_the_robot(attempt, clause)
        return add(attempt, GoTo(*beside_speaker(attempt)))
    if clause.target.quantifier != "all":
        return add(attempt, GoTo(*aim(attempt, choosing.one(attempt, clause.target))))
    waiting, here = choosing.every(attempt, clause.target)[: MOST_STEPS + 1], attempt.situation.scene.robot
    while waiting:
        waiting.remove(nearest := min(waiting, key=lambda thing: distance(here, thing)))
        add(attempt, GoTo(*aim(attempt, nearest)))
        here = Pose(nearest.x, nearest.y)
    return None


def photo(attempt: Attempt, clause: Clause) -> None:
    if not attempt.abilities.has_camera:
        attempt.refuse("I have no camera, so I can't take photos. I can still drive, turn and answer questions.")
    if (target := clause.target) and not target.having("person"):
        unknown = any(part.having("pronoun", "novel") for part in target.parts())
        if not unknown and attempt.believe(target).is_seen:
            add(attempt, Face(*aim(attempt, choosing.one(attempt, target))))
        elif not target.having("pronoun"):
            attempt.caveats.append(f"I don't know of any {echo(target)}, so it shows only what is in front of me.")
    elif target and attempt.situation.scene.speaker and target.having("person")[0].symbol == "speaker":
        _face(attempt, clause)
    add(attempt, Photo())


def wait(attempt: Attempt, clause: Clause) -> None:
    if not clause.amount and len(attempt.errand.tasks) == 1:
        attempt.halt = True
        return attempt.say("I'll wait.")
    if not clause.amount or clause.amount.unit != "seconds":
        _ask_for(attempt, "For how many seconds?")
    if clause.amount.value > LONGEST_WAIT:
        attempt.refuse(f"I wait for at most {LONGEST_WAIT / 60:g} minutes at a time.")
    return add(attempt, Wait(clause.amount.value))


def dock(attempt: Attempt, clause: Clause) -> None:
    add(attempt, Docking(clause.act == "dock"))


def relocalise(attempt: Attempt, clause: Clause) -> None:
    place, label = aim(attempt, choosing.one(attempt, clause.target or Description()))
    if not isinstance(place, Place) or place.yaw is None:
        attempt.refuse(f"I can set my pose only to a place that has a heading, and {label} has none.")
    add(attempt, Relocalise(Pose(place.x, place.y, place.yaw), label))


def avert(attempt: Attempt, clause: Clause) -> None:
    _face(attempt, clause)
    add(attempt, Spin(180))


def survey(attempt: Attempt, clause: Clause) -> None:
    add(attempt, Spin(360))


def resume(attempt: Attempt, clause: Clause) -> None:
    if attempt.busy:
        return attempt.say("I'm still on my way.")
    if not attempt.discourse.unfinished:
        attempt.ask("I have nothing unfinished. Where shall I go?")
    attempt.steps += attempt.discourse.unfinished
    return None


def aim(attempt: Attempt, thing: Thing) -> tuple[Thing | Place, str]:
    """Beside its only twin it is "the other", since from there it is always "the farthest"."""
    situation, focus, noun = attempt.situation, attempt.discourse.focus, phrasebook.noun_for(thing)
    if len(focus) == 1 and focus[0] != thing and not attempt.steps and thing.kind == focus[0].kind != PLACE:
        is_beside = distance(situation.scene.robot, focus[0]) - focus[0].radius < AT_HAND
        if is_beside and {*situation.believe(noun.meaning).fitting()} == {thing, *focus}:
            return thing, f"the other {noun.text}"
    return situation.places.get(thing.id, thing), name(situation, thing)


def add(attempt: Attempt, step: Step) -> None:
    """Take the step, and see later descriptions from where it leaves the robot, if that is known."""
    if isinstance(step, GoTo | Head) and attempt.steps[-1:] == [step]:
        return
    attempt.steps.append(step)
    if len(attempt.steps) > MOST_STEPS:
        attempt.refuse(f"That is more than {MOST_STEPS} steps. Please give me fewer at a time.")
    if attempt.index + 1 == len(attempt.errand.tasks) or any(isinstance(one, GoTo) for one in attempt.steps):
        return
    pose = attempt.situation.scene.robot
    match step:
        case Move(length):
            pose = pose.advanced(length)
        case Spin(degrees):
            pose = pose.turned(math.radians(degrees))
        case Head(_, yaw):
            pose = pose._replace(yaw=yaw)
        case Face(target):
            pose = pose.turned(pose.bearing(target))
    attempt.situation = attempt.situation.seen_from(pose)


def _face(attempt: Attempt, clause: Clause) -> None:
    if clause.other:
        add(attempt, Face(*spot_in(attempt, clause.other)))
    elif clause.target and not clause.target.having("person"):
        add(attempt, Face(*aim(attempt, choosing.one(attempt, clause.target))))
    else:
        _ask_if_it_is_the_robot(attempt, clause)
        speaker = speaker_of(attempt)
        add(attempt, Face(Place("", speaker.x, speaker.y), "you"))


def _ask_if_it_is_the_robot(attempt: Attempt, clause: Clause) -> None:
    if clause.target and clause.target.having("person")[0].symbol == "robot" and "here" not in attempt.errand.text:
        attempt.ask("I'm already there. Where shall I go?")


def _straight(attempt: Attempt, clause: Clause) -> None:
    length = _length(attempt, clause) * (-1 if "back" in clause.cues else 1)
    if clause.target:
        attempt.caveats.append(f"I go by the distance, and won't check for the {echo(clause.target)}.")
    if "instead" in clause.cues and attempt.discourse.left_from:  # the first try already covered some of it
        robot, origin = attempt.situation.scene.robot, attempt.discourse.left_from
        length -= (robot.x - origin.x) * math.cos(robot.yaw) + (robot.y - origin.y) * math.sin(robot.yaw)
    add(attempt, Move(length))


def _turn(attempt: Attempt, clause: Clause) -> None:
    side = next(iter(clause.cues & LATERAL), "")
    spins = [step for step in (*attempt.discourse.steps, *attempt.steps) if isinstance(step, Spin)]
    if clause.amount:
        degrees = clause.amount.value
    elif "same" in clause.cues and spins:
        degrees = abs(spins[-1].degrees)
    elif clause.cues & {"vague", "same"}:
        _ask_for(attempt, "By how many degrees?")
    else:
        degrees = 180 if "around" in clause.cues or ("back" in clause.cues and not side) else 90
    if degrees > LONGEST_TURN:
        attempt.refuse(f"I turn at most {LONGEST_TURN:g} degrees at a time.")
    if not side and spins and clause.cues & {"more", "back"}:
        side = "left" if (spins[-1].degrees > 0) == ("more" in clause.cues) else "right"
        degrees = degrees if clause.amount or "around" in clause.cues else abs(spins[-1].degrees)
    if not side and degrees % 180:
        _ask_for(attempt, "Left or right?", "left", "right")
    # The speaker's left is the robot's right when they face each other.
    speaker, robot = attempt.situation.scene.speaker, attempt.situation.scene.robot
    mirrored = "speaker" in clause.cues and speaker and abs(wrap(speaker.yaw - robot.yaw)) > math.pi / 2
    degrees *= -1 if (side == "right") != bool(mirrored) else 1
    if "instead" in clause.cues and attempt.discourse.left_from:
        degrees = math.degrees(wrap(math.radians(degrees) + attempt.discourse.left_from.yaw - robot.yaw))
    add(attempt, Spin(degrees))


def _head(attempt: Attempt, clause: Clause) -> None:
    point = next(point for point in COMPASS if point in clause.cues)
    add(attempt, Head(point, wrap(COMPASS.index(point) * math.pi / 4)))


def _sidestep(attempt: Attempt, clause: Clause) -> None:
    length = _length(attempt, clause)
    way = Clause("turn", cues=clause.cues - {"vague", "back", "around", "instead"})
    (_turn if clause.cues & LATERAL else _head)(attempt, way)
    add(attempt, Move(length))


def _approach(attempt: Attempt, clause: Clause) -> None:
    length = _length(attempt, clause)
    _face(attempt, clause)
    add(attempt, Move(length))


def _return(attempt: Attempt, clause: Clause) -> None:
    discourse = attempt.discourse
    if "start" in clause.cues:
        pose, label = discourse.start, "where I started"
    else:
        earlier = attempt.status.pose if attempt.steps else discourse.left_from
        pose, label = earlier or attempt.ask("I haven't gone anywhere yet. Where shall I go?"), "where I was"
    add(attempt, GoTo(Place("", *pose), label))


def _length(attempt: Attempt, clause: Clause) -> float:
    moves = [step for step in (*attempt.discourse.steps, *attempt.steps) if isinstance(step, Move)]
    if "same" in clause.cues and moves and not clause.amount:
        return abs(moves[-1].metres)
    amount = clause.amount or Amount(0, "missing")
    if not amount.unit:
        _ask_for(attempt, f"Do you mean {amount.value:g} metres?", f"{amount.value:g} metres")
    if amount.unit != "metres":
        _ask_for(attempt, "How far?")
    if amount.value > LONGEST_MOVE:
        attempt.refuse(f"I move at most {metres(LONGEST_MOVE)} at a time.")
    return amount.value


def _ask_for(attempt: Attempt, reply: str, *answers: str) -> NoReturn:
    lead = f"{not_understood(attempt.errand.doubts)} " if attempt.errand.doubts else ""
    attempt.ask(lead + reply, Question("detail", attempt.errand, attempt.index, options=tuple(map(Option, answers))))


_ACTIONS = {
    "go_to": go_to,
    "face": _face,
    "move": _straight,
    "turn": _turn,
    "head": _head,
    "sidestep": _sidestep,
    "approach": _approach,
    "return": _return,
}
