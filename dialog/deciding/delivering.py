"""What the robot says on reaching someone with a load or a message, and what it offers in place of fetching."""

from collections.abc import Sequence

from dialog.deciding.attempt import Attempt, Hitch, ask, handles, refuse
from dialog.state.errand import Errand
from dialog.state.plan import Series, Task
from dialog.state.steps import GoTo
from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Clause, Description, Family, among, just
from grounder.parsing.errands import delivery
from nlg.replies import Say, Sentence
from nlg.wording import echo
from world.scene import Thing


@handles(Act.HAND_OVER)
def hand_over(attempt: Attempt, clause: Clause) -> None:
    attempt.told = "announce the delivery"
    attempt.say(Say.DELIVERY_FOR(name) if (name := _addressee(attempt)) else Say.DELIVERY())


@handles(Act.MESSAGE)
def message(attempt: Attempt, clause: Clause) -> Hitch | None:
    if clause.target:  # which is kept here only if it is nobody known
        return ask(Say.UNKNOWN_NAME(echo(clause.target).title()))
    if not clause.text:
        return refuse(Say.WHAT_MESSAGE())
    if not attempt.topic.has_travelled:
        return ask(Say.WHOM_TO_TELL())
    attempt.told = f'{"ask" if clause.word == "ask" else "say"} "{clause.text}"'
    name = _addressee(attempt)
    return attempt.say((Say.ASKED_OF if clause.word == "ask" else Say.MESSAGE_FOR)(name or "everyone", clause.text))


@handles(Act.LOADED)
def loaded(attempt: Attempt, clause: Clause) -> Hitch | None:
    """With nowhere said to take it."""
    return ask(Say.REMARKED() if Cue.PERHAPS in clause.cues else Say.CARRY_WHERE())


def offer_to_carry(attempt: Attempt, barred: Sequence[Clause], load: Thing | None) -> tuple[Sentence, Errand] | None:
    """If the order said where the thing is to go. With no `load` that it knows of, the robot waits where it is."""
    goal = next((one.other for one in reversed(barred) if one.act is Act.BEYOND and one.other), None)
    if not goal or goal.mentions(Family.PRONOUN, Family.NOVEL) or attempt.errand.doubts:
        return None
    if any(one.clause.via or one.clause.negated or one.clause.act is Act.BAN for one in attempt.errand.tasks):
        return None  # the offer would leave that out
    if not (attempt.errand.mood.may_be_meant and (belief := attempt.situation.believe(goal)).is_seen):
        return None
    there = "you" if goal.having(Family.PERSON) else attempt.name(belief.top[0]) if len(belief.rivals()) == 1 else ""
    shunned = tuple(dict.fromkeys(one for task in attempt.errand.tasks for one in task.clause.avoiding))
    load = load or _source(attempt, barred[0])
    fetching = [Clause(Act.GO, just(among([load])), avoiding=shunned)] if load else []
    plan = Series(tuple(map(Task, [*fetching, *delivery(Clause(Act.GO, goal, avoiding=shunned))])))
    way = f"to {there}" if there else "there"
    offer = Say.SHALL_I_FETCH(attempt.name(load), way) if load else Say.SHALL_I_CARRY(way)
    return offer, Errand(plan, attempt.errand.topic)


def _source(attempt: Attempt, fetching: Clause) -> Thing | None:
    """The mail room, of "the post from the mail room"."""
    placings = (fetching.target or Description()).having(Family.RELATION, Family.ORIGIN)
    places = [mark for one in placings for mark in one.landmarks if mark == mark.only(Family.NAME)]
    found = attempt.situation.believe(places[0]).fitting() if places else []
    return found[0] if len(found) == 1 else None


def _addressee(attempt: Attempt) -> str:
    """The person whom the robot has just driven to, if it has."""
    drive = next((step for step in reversed(attempt.topic.steps_so_far) if isinstance(step, GoTo)), None)
    if not (drive and isinstance(drive.target, Thing) and drive.target.kind == "person"):
        return ""
    return attempt.name(drive.target) if drive.target.names else "hello"
