"""Answers questions about the mission in hand: what is left, what is next, and how long it will take."""

from itertools import takewhile

from dialog.deciding import directing
from dialog.deciding.attempt import Attempt, Hitch, handles
from dialog.deciding.foreseeing import checklist
from dialog.deciding.omitting import is_a_stop
from dialog.deciding.skipping import items_about
from dialog.state.view import Bullet, Checklist, Standing
from grounder.acts import Act
from grounder.meaning import Clause
from nlg.replies import Say
from nlg.wording import in_turn


@handles(Act.REMAINING, Act.UPCOMING, Act.ETA)
def progress(attempt: Attempt, clause: Clause) -> Hitch | None:
    # Within a mission the question would have to foresee itself.
    if attempt.foreseen_from or attempt.errand.is_announced:
        return attempt.say(Say.ASK_ME_THEN())
    left = checklist(attempt.discourse, attempt.moment)
    if clause.target and not left.to_do:
        return directing.time_to(attempt, clause)
    if not left.to_do:
        return attempt.say(Say.NOTHING_LEFT())
    if clause.act is Act.ETA:
        _time_left(attempt, clause, left)
    elif clause.act is Act.UPCOMING:
        _next(attempt, left)
    else:
        attempt.say(Say.STILL_TO_DO(_in_words(left.to_do)))
    return None if attempt.moment.underway else attempt.say(Say.PAUSED())


def _next(attempt: Attempt, left: Checklist) -> None:
    """After a pause, that is the step that was cut short."""
    now, *later = left.to_do
    if not attempt.moment.underway or now.standing is Standing.HEADING:
        later = left.to_do
    else:
        attempt.say(Say.JUST_NOW(now.told))
    first = next((n for n, item in enumerate(later) if item.standing is not Standing.HEADING), None)
    if first is None:
        attempt.say(Say.LAST_STEP())
        return
    headings, (step, *rest) = [item.told for item in later[:first]], later[first:]
    on_the_spot = takewhile(lambda item: item.standing is not Standing.HEADING, rest)
    stop = None if is_a_stop(step.step) else next((item for item in on_the_spot if is_a_stop(item.step)), None)
    when = "" if not headings else f", {headings[0]}" if headings[0].startswith("if ") else ", in the next lap"
    attempt.say(Say.NEXT_UP([step.told, *([stop.told] if stop else [])], when))


def _time_left(attempt: Attempt, clause: Clause, left: Checklist) -> None:
    if clause.target:
        if not (items := items_about(clause.target, left.to_do, attempt.situation)):
            attempt.say(Say.NOT_IN_PLAN(clause.target, _in_words(left.to_do)))
        else:
            seconds = items[0].ends_in
            attempt.say(Say.NO_END_KNOWN(left.until) if seconds is None else Say.THERE_IN(seconds))
    elif left.seconds is not None:
        attempt.say(Say.TIME_LEFT(left.seconds))
    else:
        attempt.say(Say.NO_END_KNOWN(left.until))
        if known := [item for item in left.to_do if item.ends_in and not item.depth]:
            attempt.say(Say.TIME_TO(known[-1].ends_in, known[-1].told))


def _in_words(items: list[Bullet]) -> list[str]:
    """What a heading governs follows it in brackets."""
    words: list[str] = []
    while items:
        first, *items = items
        inside = next((n for n, item in enumerate(items) if item.depth <= first.depth), len(items))
        part, items = items[:inside], items[inside:]
        told = f"{first.told} ({in_turn(_in_words(part))})" if part else first.told
        words.append(f"{words.pop()}, {told}" if first.told == "otherwise" and words else told)
    return words
