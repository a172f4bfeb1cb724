"""Says what the robot is about to do, and afterwards what it is known to have done."""

import re
from collections.abc import Sequence

from dialog.acting.executive import Report
from dialog.state.steps import Docking, Face, GoTo, Head, LookFor, Move, Photo, Relocalise, Spin, Step, Wait
from nlg.wording import metres
from world.robots.robot import Result

MOST_TOLD = 8


def told(step: Step) -> str:
    """As a command, which the robot would also understand."""
    match step:
        case GoTo(_, label):
            return f"go to {label}"
        case Face(_, label):
            return f"face {label}"
        case Head(compass):
            return f"face {compass}"
        case Move(length):
            return f"move {'back' if length < 0 else 'forward'} {metres(abs(length))}"
        case Spin(degrees):
            return f"turn {'right' if degrees < 0 else 'left'} {round(abs(degrees), 1):g} degrees"
        case Wait(seconds):
            return f"wait {seconds:g} s"
        case Docking(onto):
            return "dock" if onto else "undock"
        case Relocalise(_, label):
            return f"set my pose to {label}"
        case LookFor(_, label):
            return f"look for {label}"
        case Photo():
            return "take a photo"


def plan(steps: Sequence[Step]) -> str:
    more = [f"take {len(steps) - MOST_TOLD} more steps"] if len(steps) > MOST_TOLD + 1 else []
    return ", then ".join([*map(told, steps[: MOST_TOLD if more else None]), *more])


def outcome(report: Report) -> str:
    sentences = [f"The photo is in {path}." for path in report.photos]
    sentences += [f"{caveat[:1].upper()}{caveat[1:]}." for caveat in report.caveats]
    result, reason = report.outcome.result, f": {report.outcome.reason}" if report.outcome.reason else ""
    if report.failed is None:
        ending = {GoTo: "I'm there.", LookFor: "I've had a look."}.get(type(report.done[-1])) if report.done else None
        return " ".join([ending or "Done.", *sentences])
    if result is Result.CANCELLED:
        return " ".join([f"I stopped before I could {told(report.failed)}{reason}.", *sentences])
    if result is Result.UNKNOWN:
        return " ".join(
            [f"I lost track while trying to {told(report.failed)}{reason}. I MAY STILL BE MOVING.", *sentences]
        )
    return " ".join([f"I couldn't {told(report.failed)}{reason}.", *sentences])


def without_announcements(reply: str) -> str:
    """The reply, less its claims to have learned something."""
    return re.sub(r"(?:Now I know|I am guessing) [^.]*\. ?", "", reply)
