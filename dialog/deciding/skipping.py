""" "Skip the kitchen": finds the steps that are meant, so that the mission can go on without them."""

from collections.abc import Iterable, Sequence

from dialog.deciding.attempt import Attempt, handles
from dialog.deciding.foreseeing import checklist
from dialog.deciding.omitting import is_a_stop
from dialog.state.discourse import Discourse
from dialog.state.errand import Errand
from dialog.state.moment import Moment
from dialog.state.skip import Skip
from dialog.state.steps import GoTo, Photo, Wait
from dialog.state.turn import Decision, Stance
from dialog.state.view import Bullet, Checklist, Standing
from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Clause, Description, Family
from grounder.parsing.mood import Mood
from grounder.parsing.parser import Reading
from grounder.situation import Situation
from nlg.replies import Say, Sentence

_KINDS = {"photo": Photo, "wait": Wait}


def skips_in(reading: Reading, discourse: Discourse, moment: Moment) -> Sequence[Clause]:
    """None unless there is a mission, and the line plainly says only to skip parts of it, and perhaps to carry on."""
    clauses = reading.clauses[:-1] if reading.clauses[-1:] == (Clause(Act.RESUME),) else reading.clauses
    is_plain = reading.is_safe and reading.mood is Mood.PLAIN and not discourse.question
    is_all = all(one.act is Act.SKIP or (one.negated and one.word == "skip") for one in clauses)
    return clauses if is_plain and is_all and (moment.underway or discourse.unfinished) else ()


def as_a_cancel(readings: Sequence[Reading]) -> Sequence[Reading]:
    """With no mission to go on with, "skip it" is "never mind"."""
    is_cancel = readings[0].clauses == (Clause(Act.SKIP, word="current"),)
    return [readings[0]._replace(clauses=(Clause(Act.CANCEL),))] if is_cancel else readings


@handles(Act.SKIP)
def nothing_to_skip(attempt: Attempt, clause: Clause) -> None:
    attempt.halts = True
    attempt.say(Say.SKIP_ALONE() if attempt.moment.underway or attempt.discourse.unfinished else Say.NO_PLAN_TO_SKIP())


def skip(clauses: Sequence[Clause], discourse: Discourse, moment: Moment) -> Decision:
    """All that is named, or none of it. A robot that has been stopped stays so."""
    before, skipped = checklist(discourse, moment), Skip()
    for clause in clauses:
        if isinstance(found := _meant(clause, before, moment), Sentence):
            return Decision(Stance.REPLY, (found, Say.PLAN_UNCHANGED()), discourse)
        skipped = Skip(skipped.keys | found.keys, skipped.step or found.step)
    errand = moment.underway or discourse.unfinished or Errand()
    revised = errand.without(skipped)
    after = checklist(discourse._replace(unfinished=revised), moment._replace(underway=None))
    told = [*dict.fromkeys(_told(before.to_do, after))]
    says = [Say.WILL_SKIP(told)]
    if skipped.step and any(item.step == skipped.step for item in after.to_do):
        says.append(Say.ONLY_THIS_TIME())
    says += [Say.EVERY_TIME()] if _recurs(skipped.keys, before) else []
    to_do = [item for item in after.to_do if item.standing is not Standing.HEADING]
    if all(isinstance(item.step, Wait) for item in to_do):
        says.append(Say.NOTHING_ELSE())
        return Decision(Stance.REPLY, tuple(says), discourse._replace(unfinished=None), halts=True)
    if not moment.underway:
        return Decision(Stance.REPLY, (*says, Say.PAUSED()), discourse._replace(unfinished=revised))
    now = before.to_do[0].step
    says += [Say.NOW([to_do[0].told])] if now and (skipped.step or now.key in skipped.keys) else []
    return Decision(Stance.REPLY, tuple(says), discourse, skip=skipped)


def items_about(target: Description, items: Iterable[Bullet], situation: Situation) -> list[Bullet]:
    """The stops at whatever fits. If there are none, a room stands for the stops that are in it."""
    belief = situation.believe(target)
    things = belief.fitting() if belief.is_seen and not target.mentions(Family.NOVEL, Family.PRONOUN) else []
    stops = [(item, step) for item in items if isinstance(step := item.step, GoTo) and step.is_a_stop]
    ids, room_of = {thing.id for thing in things}, situation.building.room_of
    exact = [item for item, step in stops if step.key in ids]
    return exact or [item for item, step in stops if room_of(step.target) in things]


def _meant(clause: Clause, left: Checklist, moment: Moment) -> Skip | Sentence:
    items = [item for item in left.to_do if item.step]
    now, stops = items[0].step if items else None, [item for item in items if is_a_stop(item.step)]
    if clause.target:
        found = items_about(clause.target, items, moment.situation)
        labels = {item.step.key: item.told for item in found if item.step}
        is_one = not clause.target.is_plural and not clause.target.quantifier
        if is_one and len(labels) > 1 and len(moment.situation.believe(clause.target).fitting()) > 1:
            return Say.WHICH_TO_SKIP([*labels.values()])
        if not found:
            is_past = items_about(clause.target, left.items, moment.situation)
            return Say.NOT_AHEAD(clause.target) if is_past else Say.NOT_A_STOP(clause.target)
    elif clause.amount:
        found = [item for item in items if item.number == clause.amount.value]
    elif kind := _KINDS.get(clause.word):
        found = [item for item in items if isinstance(item.step, kind)]
    else:
        later = [item for item in stops if item is not items[0]] or items[1:]
        found = {"current": items[:1], "next": later[:1], "last": (stops or items)[-1:]}[clause.word]
    if not found:
        return Say.NO_SUCH_STEP()
    is_once = clause.word in ("current", "wait") or clause.amount or Cue.THIS in clause.cues
    if is_once and found[0] is items[0]:
        return Skip(step=now)
    keys = frozenset(item.step.key for item in found if item.step)
    return Say.NOT_JUST_ONCE() if Cue.THIS in clause.cues and _recurs(keys, left) else Skip(keys)


def _recurs(keys: frozenset[str], left: Checklist) -> bool:
    meant = [item for item in left.to_do if item.step and item.step.key in keys]
    has_laps = any(item.standing is Standing.HEADING and item.told.startswith("repeat") for item in left.ahead)
    return len(meant) > len(keys) or (has_laps and any(item.depth for item in meant))


def _told(before: list[Bullet], after: Checklist) -> Iterable[str]:
    """The stops by their labels, and what was to be done there as commands."""
    steps = [item.step for item in after.ahead if item.standing is Standing.SKIPPED and item.step]
    steps = [step for step in steps if any(item.step and item.step.key == step.key for item in before)]
    return (step.label if isinstance(step, GoTo) else f'"{step.told()}"' for step in steps)
