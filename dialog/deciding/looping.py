"""Loops and the clock: when the next lap is due, when a loop is over, and what a patrol visits."""

from dataclasses import replace
from datetime import datetime, timedelta

from dialog.deciding import choosing, motions
from dialog.deciding.attempt import Attempt, Hitch, ask, handles
from dialog.state.errand import Errand
from dialog.state.plan import Condition, Loop, Plan, Series, Task, first_of, loops_of
from dialog.state.steps import GoTo, Step, WaitUntil
from grounder.acts import Act
from grounder.building import ROOM
from grounder.meaning import NOUNS, SEVERAL, Clause, Description, TimeOfDay, among
from grounder.parsing.vocabulary import singular
from nlg.replies import Say, worded
from world.areas import area_at
from world.geometry import Pose
from world.rooms.polygons import circuit
from world.scene import Place
from world.times import Time

IDLE = 5.0  # seconds between laps in which the robot had nothing to do
BRIEFEST_LAP = 0.5  # seconds
LOW_BATTERY = 0.15
UNHURRIED = 60.0  # seconds between laps, from which each lap may give its answers


def next_of(loop: Loop, time: Time, *, is_foreseen: bool) -> Plan:
    """What the loop comes to now: a wait, a lap or one stop of it, each followed by the rest of the loop."""
    control, now = loop.control, time.now
    if not loop.laps:
        ends = [now + control.lasting] if control.lasting else []
        ends += [time.when(next_time(control.at, time))] if control.at else []
        loop = replace(loop, due=now, ends=min(ends, default=None))
    is_mid_lap, due = first_of(loop.left) is not None, now
    if loop.laps and not is_mid_lap:
        due = max(now, loop.due + (control.every or (IDLE if now - loop.due < BRIEFEST_LAP else 0)))
    if (loop.ends is not None and due >= loop.ends) or (loop.laps == control.times and not is_mid_lap):
        return Series()
    if not is_mid_lap:
        loop = replace(loop, laps=loop.laps + 1, due=due, left=loop.body)
    is_divisible = control.is_a_round and not is_foreseen and bool(loop.tests or not control.every)
    part, left = (is_divisible and first_of(loop.left)) or (loop.left, Series())
    going_on: Plan = Series((part, replace(loop, left=left)))
    if loop.tests:
        going_on = Condition(loop.tests, Series(), going_on, control.one_will_do)
    pause = Task(Clause(Act.RESUME), steps=(WaitUntil(round(due - now, 3), due, "the next round"),))
    return Series((pause, going_on)) if due > now else going_on


def first_stop(steps: list[Step], rest: Plan) -> tuple[tuple[Step, ...], Plan]:
    """Where one task makes many stops of a patrol, the others go back into its loop, which may end at any of them."""
    loop, after = first_of(rest) or (None, rest)
    if not (isinstance(loop, Loop) and loop.laps and all(isinstance(step, GoTo) and step.may_skip for step in steps)):
        return tuple(steps), rest
    later = (Task(Clause(Act.RESUME), steps=(step,)) for step in steps[1:])
    return tuple(steps[:1]), Series((replace(loop, left=Series((*later, loop.left))), after))


def next_time(said: TimeOfDay, time: Time) -> datetime:
    """The minute that is under way counts as still to come."""
    local, period = time.local, timedelta(hours=12 if said.is_either_half else 24)
    then = datetime.combine(local.date(), datetime.min.time()) + timedelta(minutes=said.minutes, days=-1)
    while then + timedelta(minutes=1) <= local:
        then += period
    return then


def time_in_words(said: TimeOfDay, time: Time) -> str:
    then = next_time(said, time)
    return f"{then:%H:%M}{' tomorrow' * (then.date() > time.local.date())}"


@handles(Act.DELAY)
def delay(attempt: Attempt, clause: Clause) -> None:
    assert clause.control and clause.control.at
    time, said = attempt.moment.time, clause.control.at
    due = time.when(next_time(said, time))
    attempt.take(WaitUntil(round(max(due - time.now, 0), 3), due, time_in_words(said, time)))


@handles(Act.PATROL)
def patrol(attempt: Attempt, clause: Clause) -> Hitch | None:
    """One lap of a patrol that names just one room, or just one sort of thing."""
    target, moment = _as_rooms(attempt, clause.target or Description()), attempt.moment
    if target.quantifier == "all":
        hitch = motions.move(attempt, clause._replace(act=Act.GO, target=target))
        if hitch or len(attempt.focus) > 1:
            return hitch or _leaving_out_the_forbidden(attempt)
        attempt.steps.clear()
    elif isinstance(thing := choosing.one(attempt, target), Hitch):
        return thing
    building, name = attempt.situation.building, attempt.name(attempt.focus[0])
    if (number := building.numbers.get(attempt.focus[0].id)) is None:
        return ask(Say.ONE_STOP(name))
    things = (one for one in attempt.situation.scene.things if building.room_of(one) in attempt.focus)
    corners = circuit(building.rooms[number].polygon, [(one.x, one.y, one.radius) for one in things])
    spots = [Place("", x, y) for x, y in corners]
    inside = [spot for spot in spots if building.plan.room_at(spot.x, spot.y) == number]
    allowed = [spot for spot in inside if not area_at(moment.keep_out, Pose(spot.x, spot.y))] or inside
    if len(allowed) < 2:
        return ask(Say.ONE_STOP(name))
    return attempt.take(*(GoTo(spot, f"corner {n} of {name}") for n, spot in enumerate(allowed, 1)))


def _as_rooms(attempt: Attempt, target: Description) -> Description:
    """ "The labs" are the rooms that have "lab" in their names."""
    words = [noun.symbol for noun in target.having(*NOUNS)]
    if len(words) != 1 or len(target.traits) != 1 or not (target.is_plural or singular(words[0]) != words[0]):
        return target
    markers = attempt.situation.building.markers
    rooms = [one for one in markers if any(f" {singular(words[0])} " in f" {name} " for name in one.names[:-1])]
    return Description(frozenset({among(rooms)}), SEVERAL, "all") if rooms and words != [ROOM] else target


def _leaving_out_the_forbidden(attempt: Attempt) -> Hitch | None:
    stops = [step for step in attempt.steps if isinstance(step, GoTo)]
    barred = [stop for stop in stops if area_at(attempt.moment.keep_out, Pose(stop.target.x, stop.target.y))]
    if 0 < len(barred) < len(stops):
        attempt.steps = [step for step in attempt.steps if step not in barred]
        attempt.caveats.append(Say.LEAVING_OUT(sorted(stop.label for stop in barred)))
    return None


def skippable(steps: list[Step]) -> list[Step]:
    return [replace(step, may_skip=True) if isinstance(step, GoTo) else step for step in steps]


def is_too_low(battery: float, plan: Plan) -> bool:
    """For a plan with a loop in it, unless the user has said what to do about the battery."""
    loops = loops_of(plan) if battery < LOW_BATTERY else []
    is_minded = any(test.clause.text == "battery" for loop in loops for test in loop.tests)
    return any(first_of(loop.body) and loop.control.times != 1 for loop in loops) and not is_minded


def hushed(errand: Errand, attempts: list[Attempt]) -> Errand:
    """Takes from each attempt of a loop what it said in the lap before. Answers at long intervals are all given."""
    if not (loops := loops_of(errand.plan)):
        return errand
    lately, is_unhurried = dict(errand.lately_said), all((loop.control.every or 0) >= UNHURRIED for loop in loops)
    for attempt in (one for one in attempts if one.says and (one.verdict or not is_unhurried)):
        gist = str(attempt.verdict.passed) if attempt.verdict else worded(attempt.says)
        if lately.get(attempt.task.clause) == gist:
            attempt.says.clear()
        lately[attempt.task.clause] = gist
    return errand._replace(lately_said=tuple(lately.items()))
