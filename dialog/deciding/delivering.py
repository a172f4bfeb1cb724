"""What the robot says on reaching someone with a load or a message, and what it offers in place of fetching."""

from collections.abc import Sequence
from itertools import takewhile

from dialog.deciding import telling
from dialog.deciding.attempt import Attempt, Hitch, ask, handles, refuse
from dialog.state.discourse import Discourse
from dialog.state.errand import Errand
from dialog.state.plan import Series, Task
from dialog.state.steps import GoTo
from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Clause, Description, Family, among, just
from grounder.parsing.errands import COME_BACK, delivery
from grounder.parsing.grammar import english
from nlg.replies import Say, Sentence
from nlg.wording import echo
from world.scene import Thing

MOST_RECALLED = 8


@handles(Act.HAND_OVER)
def hand_over(attempt: Attempt, clause: Clause) -> None:
    """`other` is the load, if that is a thing on the map."""
    attempt.told = "announce the delivery"
    _note(attempt, "")
    attempt.say(Say.DELIVERY_FOR(name) if (name := _addressee(attempt)) else Say.DELIVERY())
    visited = {step.target for step in attempt.topic.steps_so_far if isinstance(step, GoTo)}
    fetched = attempt.situation.believe(clause.other).fitting() if clause.other else []
    if fetched and fetched[0] in visited:  # and so was not skipped
        telling.carried(attempt, fetched[0])


@handles(Act.MESSAGE)
def message(attempt: Attempt, clause: Clause) -> Hitch | None:
    if clause.target:  # which is kept here only if it is nobody known
        return ask(Say.STRANGER(echo(clause.target).title()))
    if not clause.text:
        return refuse(Say.WHAT_MESSAGE())
    if not attempt.topic.has_travelled:
        return ask(Say.WHOM_TO_TELL())
    attempt.told = f'{"ask" if clause.word == "ask" else "say"} "{clause.text}"'
    name = _addressee(attempt)
    _note(attempt, clause.text)
    if clause.word == "ask" and not clause.text.startswith(("to ", "not to ")):
        attempt.caveats.append(Say.CANT_HEAR())
    return attempt.say((Say.ASKED_OF if clause.word == "ask" else Say.MESSAGE_FOR)(name or "everyone", clause.text))


@handles(Act.DELIVERED)
def delivered(attempt: Attempt, clause: Clause) -> None:
    about = [one for one in attempt.discourse.delivered if clause.word in one[0].lower()]
    says = [(Say.TOLD if text else Say.CARRIED)(to, text) for to, text in about]
    attempt.says += says or [Say.NONE_DELIVERED(" there" if clause.word else "")]


def with_the_same_message(task: Task, discourse: Discourse) -> Task:
    """ "Tell Mei the same thing"."""
    if task.clause.act is not Act.MESSAGE or not english().lists(task.clause.text.lower(), "THE_SAME"):
        return task
    texts = [text for _, text in discourse.delivered if text]
    return task._replace(clause=task.clause._replace(text=texts[-1] if texts else ""))


@handles(Act.LOADED)
def loaded(attempt: Attempt, clause: Clause) -> Hitch | None:
    """With nowhere said to take it."""
    return ask(Say.REMARKED() if Cue.PERHAPS in clause.cues else Say.CARRY_WHERE())


def offer_to_carry(attempt: Attempt, barred: Sequence[Clause], load: Thing | None) -> tuple[Sentence, Errand] | None:
    """If the order said where the thing is to go. With no `load` that it knows of, the robot waits where it is."""
    goal = next((one.other for one in reversed(barred) if one.act is Act.BEYOND and one.other), None)
    if load and load.kind == "person":
        return None
    if not goal or goal.mentions(Family.PRONOUN, Family.NOVEL) or attempt.errand.doubts:
        return None
    if any(one.clause.via or one.clause.negated or one.clause.act is Act.BAN for one in attempt.errand.tasks):
        return None  # the offer would leave that out
    known = just(among([load])) if load else None
    load, belief = load or _source(attempt, barred[0]), attempt.situation.believe(goal)
    is_back = bool(load and goal.having(Family.PERSON)) and not belief.is_seen  # the speaker is likely to be here
    if not (attempt.errand.mood.may_be_meant and (belief.is_seen or is_back)):
        return None
    there = "you" if goal.having(Family.PERSON) else attempt.name(belief.top[0]) if len(belief.rivals()) == 1 else ""
    shunned = tuple(dict.fromkeys(one for task in attempt.errand.tasks for one in task.clause.avoiding))
    fetching = [Clause(Act.GO, just(among([load])), avoiding=shunned)] if load else []
    drive = (COME_BACK if is_back else Clause(Act.GO, goal))._replace(avoiding=shunned)
    *carrying, handing_over = delivery(drive)
    plan = Series(tuple(map(Task, [*fetching, *carrying, handing_over._replace(other=known)])))
    way = "back here" if is_back else f"to {there}" if there else "there"
    offer = Say.SHALL_I_FETCH(attempt.name(load), way) if load else Say.SHALL_I_CARRY(way)
    return offer, Errand(plan, attempt.errand.topic)


def _source(attempt: Attempt, fetching: Clause) -> Thing | None:
    """The mail room, of "the post from the mail room" or "go to the mail room and pick up the post"."""
    placings = (fetching.target or Description()).having(Family.RELATION, Family.ORIGIN)
    places = [mark for one in placings for mark in one.landmarks if not mark.mentions(Family.NOVEL)]
    before = takewhile(lambda one: one != fetching, (task.clause for task in attempt.errand.tasks))
    places = places or [one.target for one in before if one.act is Act.GO and one.target][-1:]
    found = attempt.situation.believe(places[0]).fitting() if places else []
    return found[0] if len(found) == 1 else None


def _note(attempt: Attempt, text: str) -> None:
    drives = [step.label for step in attempt.topic.steps_so_far if isinstance(step, GoTo)]
    delivered = (*attempt.discourse.delivered, (drives[-1] if drives else "this spot", text))
    attempt.discourse = attempt.discourse._replace(delivered=delivered[-MOST_RECALLED:])


def _addressee(attempt: Attempt) -> str:
    """The person whom the robot has just driven to, if it has."""
    drive = next((step for step in reversed(attempt.topic.steps_so_far) if isinstance(step, GoTo)), None)
    if not (drive and isinstance(drive.target, Thing) and drive.target.kind == "person"):
        return ""
    return attempt.name(drive.target) if drive.target.names else "hello"
