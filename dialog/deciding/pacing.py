"""Speed: giving each step its own, changing it for the conversation, and saying what it is."""

from dataclasses import replace

from dialog.deciding.asking import not_understood
from dialog.deciding.attempt import Attempt, Hitch, ask, handles, refuse
from dialog.state.errand import Refusal
from dialog.state.pace import FULL, Pace, speed_of
from dialog.state.steps import Step
from grounder.acts import Act
from grounder.meaning import Amount, Clause
from grounder.parsing.semantics.manner import AT_MOST, CHANGE, GENTLE, NUDGE, PER_SECOND, SHARE, TIMES
from nlg.replies import Say
from world.geometry import Pose
from world.robots.robot import Advance, Rotate, Speeds

ROUNDING = 1.001  # "0.8 km/h" is not too fast for a robot that does 0.222 m/s


@handles(Act.PACE)
def set_pace(attempt: Attempt, clause: Clause) -> Hitch | None:
    speeds, before, asked = attempt.moment.speeds, _current(attempt), clause.pace or FULL
    if attempt.errand.doubts and len(attempt.errand.tasks) == 1:  # "slowly in the lobby" is not about everywhere
        return ask(*not_understood(attempt.errand.doubts), Say.SPEED_UNCHANGED())
    if not speeds.limits_drives and asked != FULL:
        return refuse(Say.NO_SPEED_LIMIT())
    if isinstance(pace := _settled(asked, before, speeds), Refusal):
        return pace
    attempt.discourse = attempt.discourse._replace(pace=Pace(pace, pace, is_newer=len(attempt.errand.tasks) == 1))
    if pace == before and asked.unit == NUDGE:
        say = Say.AT_THE_TOP if asked.value > 1 else Say.AT_THE_BOTTOM
    else:
        say = Say.FULL_SPEED if pace == FULL else Say.SPEED_SET
    return attempt.say(say(_per_second(pace, speeds)) if speeds.limits_drives else Say.NO_SPEED_LIMIT())


@handles(Act.SPEED)
def tell_speed(attempt: Attempt, clause: Clause) -> None:
    moment, pace, steps = attempt.moment, _current(attempt), attempt.topic.steps
    is_straight = moment.is_busy and bool(steps) and _is_straight(steps[-1])
    if not (moment.speeds.limits_drives or is_straight):
        attempt.say(Say.SPEED_UNKNOWN())
        return
    attempt.say((Say.GOING_AT if moment.is_busy else Say.WOULD_GO_AT)(_per_second(pace, moment.speeds, is_straight)))
    attempt.say(Say.TOP_SPEED(round(moment.speeds.top, 3)))


def paced(attempt: Attempt) -> Hitch | None:
    """Put the speed on the attempt's steps, if the robot can keep to it."""
    if not attempt.steps:
        return None
    known, asked, speeds = attempt.discourse.pace, attempt.task.clause.pace, attempt.moment.speeds
    is_resumed = bool(attempt.task.steps)
    is_overruled = known.is_newer and (is_resumed or attempt.topic.is_mid_command)
    asked = None if is_overruled else asked or (known.in_use if is_resumed else None)
    if isinstance(pace := _settled(asked, known.standing, speeds) if asked else known.standing, Refusal):
        return pace
    only_turns = not any(step.travels for step in attempt.steps)
    for number, step in enumerate(attempt.steps):
        is_a_turn = isinstance(step.motion(Pose()), Rotate)
        if step.travels or (is_a_turn and only_turns and attempt.task.clause.pace):
            speed = speed_of(pace, speeds, is_straight=_is_straight(step))
            is_able = speeds.limits_moves if _is_straight(step) else speeds.limits_drives
            if speed and not (speeds.limits_turns if is_a_turn else is_able):
                return refuse(Say.NO_SPEED_LIMIT())
            attempt.steps[number] = replace(step, terms=step.terms._replace(speed=speed))
    attempt.discourse = attempt.discourse._replace(pace=Pace(known.standing, pace, is_overruled))
    return None


def _current(attempt: Attempt) -> Amount:
    pace = attempt.discourse.pace
    return pace.in_use if attempt.moment.is_busy else pace.standing


def _settled(asked: Amount, before: Amount, speeds: Speeds) -> Amount | Refusal:
    """In metres a second or as a share, whatever it was asked in."""
    now = _per_second(before, speeds)
    if asked.unit == GENTLE:  # "slowly" never speeds it up
        return before if now < asked.value * speeds.top else Amount(asked.value, SHARE)
    if asked.unit == AT_MOST:
        asked = before if now <= asked.value else Amount(asked.value, PER_SECOND)
    elif asked.unit == CHANGE:
        asked = Amount(now + asked.value, PER_SECOND)
    scale = speeds.top if (before if asked.unit in (TIMES, NUDGE) else asked).unit == SHARE else 1.0
    pace = Amount(before.value * asked.value, before.unit) if asked.unit in (TIMES, NUDGE) else asked
    speed, fastest = pace.value * scale, speeds.top if pace.unit == SHARE else max(speeds.top, speeds.straight)
    if asked.unit == NUDGE:  # as far that way as it can
        return FULL if speed >= speeds.top else pace._replace(value=max(speed, speeds.slowest) / scale)
    if speed > fastest * ROUNDING:
        return refuse(Say.TOO_FAST(round(fastest, 3)) if speeds.limits_drives else Say.NO_SPEED_LIMIT())
    return refuse(Say.TOO_SLOW(speeds.slowest)) if speed * ROUNDING < speeds.slowest else Amount(pace.value, pace.unit)


def _per_second(pace: Amount, speeds: Speeds, is_straight: bool = False) -> float:
    usual = speeds.straight if is_straight else speeds.top
    return round(speed_of(pace, speeds, is_straight=is_straight) or usual, 3)


def _is_straight(step: Step) -> bool:
    return isinstance(step.motion(Pose()), Advance)
