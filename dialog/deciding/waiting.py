"""Waiting to be loaded, unloaded or told to go. The rest of the errand is held by a question until then."""

from itertools import takewhile
from typing import TYPE_CHECKING

from dialog.deciding.attempt import Attempt, Hitch, handles, refuse
from dialog.state.discourse import Discourse
from dialog.state.errand import About, Errand, Question
from dialog.state.plan import Series, Task, split
from dialog.state.turn import Decision, Stance
from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import NOUNS, Clause, Description, Family
from grounder.parsing.errands import OFF, ON, SIGNAL, is_a_return
from grounder.parsing.marks import Mark
from grounder.parsing.parser import Reading
from grounder.parsing.signals import Signal
from nlg.replies import Say

if TYPE_CHECKING:
    from dialog.deciding.rehearsing import Rehearsed

_PROMPTS = {ON: Say.LOAD_ME, OFF: Say.UNLOAD_ME, SIGNAL: Say.SAY_GO}
_TOLD = {ON: "wait to be loaded", OFF: "wait to be unloaded", SIGNAL: 'wait until you say "go"'}
_ENDED_BY = {ON: {Signal.GO, Signal.ON, Signal.DONE}, OFF: {Signal.GO, Signal.OFF, Signal.DONE}, SIGNAL: {Signal.GO}}


@handles(Act.WAIT_FOR)
def wait_for(attempt: Attempt, clause: Clause) -> Hitch | None:
    """`other` is where a load is to go. There is no use in taking one on for a sort of thing that isn't here."""
    kind, situation = (clause.other or Description()).only(Family.KIND), attempt.situation
    if kind.traits and situation.scene.complete and not situation.believe(kind).is_seen:
        return refuse(Say.NONE_KNOWN(kind), Say.NOWHERE_TO_CARRY())
    attempt.told = _TOLD[clause.word]
    return None


def holding(errand: Errand, run: "list[Rehearsed]", told: list[str]) -> Decision | None:
    """The decision to wait, if that comes before any step. `told` is all that is to come."""
    at_rest = [*takewhile(lambda one: not one.attempt.steps, run)]
    if (number := next((n for n, one in enumerate(at_rest) if _waits(one.attempt.task.clause)), None)) is None:
        return None
    one, attempts = run[number], [earlier.attempt for earlier in run[:number]]
    discourse = one.discourse
    if not discourse.topic.is_mid_command:  # so that "again" waits again
        topic = discourse.topic._replace(is_mid_command=True, command_steps=())
        discourse = discourse._replace(topic=topic, command=errand.plan, unfinished=None)
    prompt = _PROMPTS[one.attempt.task.clause.word]()
    rest = errand._replace(plan=one.rest, topic=discourse.topic, is_announced=False)
    says = [sentence for attempt in attempts for sentence in attempt.says]
    return Decision(
        Stance.ASK,
        (*says, *([] if errand.is_announced else [Say.WILL(told)]), prompt),
        discourse,
        halts=True,
        question=Question(About.SIGNAL, (prompt,), errand=rest, task=one.attempt.task),
        lessons=tuple(lesson for attempt in attempts for lesson in attempt.lessons),
    )


def released(question: Question, reading: Reading, said: Errand) -> Errand | None:
    """What is left to do, if the line ends the wait. "It's on" also takes up an offer to carry something."""
    awaited, rest = question.task.clause, question.errand
    if question.about is About.CONFIRM and (first := split(rest.plan)) and not question.options:
        is_on = first[0].clause.act is Act.WAIT_FOR and Signal.ON in reading.signals and not question.asides
        return rest._replace(plan=first[1]) if is_on and Mark.WONDERING not in said.marks else None
    if question.about is not About.SIGNAL or said.marks & {Mark.WONDERING, Mark.HALTING}:
        return None
    clauses = [task.clause for task in said.tasks]
    is_a_yes = clauses == [Clause(Act.YES)] or Mark.ASSENT in said.marks
    if reading.signals & _ENDED_BY[awaited.word] or (
        is_a_yes and not (said.doubts or question.asides) and awaited.word != SIGNAL
    ):
        return rest
    is_on = awaited.word == ON and clauses[:1] == [Clause(Act.LOADED)] and said.mood.may_be_meant and not said.doubts
    return (
        rest._replace(plan=Series((rest.plan, *said.tasks[1:])))
        if is_on and all(map(is_a_return, clauses[1:]))
        else None
    )


def kept_waiting(question: Question, reading: Reading, said: Errand, discourse: Discourse) -> Decision | None:
    """For "not yet", and for "then come back", which adds to what is held."""
    acts = [task.clause.act for task in said.tasks]
    if question.about is not About.SIGNAL or Mark.HALTING in said.marks:
        return None
    if (
        Mark.THEN in said.marks
        and acts
        and all(act.is_a(Role.ORDER) for act in acts)
        and not (said.doubts or said.is_unsure)
    ):
        longer = question.errand._replace(plan=Series((question.errand.plan, said.plan)), is_confirmed=False)
        question, lead = question._replace(errand=longer), Say.ADDED()
    elif redirected := _redirected(question, reading):
        question, lead = question._replace(errand=redirected), Say.REDIRECTED(reading.clauses[0].target)
    elif Signal.NOT_YET in reading.signals and not _is_new_order(said):
        question, lead = question._replace(asides=1), Say.WAITING()
    else:
        return None
    return Decision(Stance.ASK, (lead, *question.says), discourse._replace(question=question), question=question)


def after_an_aside(decision: Decision, question: Question, said: Errand) -> Decision:
    """The wait outlasts questions and remarks. It ends, and says so, at a stop, an order or a question of its own."""
    is_called_off = decision.stance is Stance.ACT or (decision.halts and decision.stance is Stance.REPLY)
    is_understood = said.tasks and said.mood.may_be_meant and not said.doubts
    if is_called_off or (decision.question and is_understood):
        return decision._replace(says=(*decision.says, Say.WAIT_DROPPED()))
    says = (*(decision.says if is_understood else [Say.STILL_WAITING()]), *question.says)
    discourse = decision.discourse._replace(question=question._replace(asides=1))
    return decision._replace(says=says, discourse=discourse, question=None)


def _waits(clause: Clause) -> bool:
    return clause.act is Act.WAIT_FOR and not clause.negated


def _redirected(question: Question, reading: Reading) -> Errand | None:
    """ "Sorry, I mean the kitchen" changes where to go, and is no word to set off."""
    (new, *more), found = reading.clauses or [Clause(Act.NONE)], split(question.errand.plan)
    is_a_fix = new.act is Act.MENTION or (new.act in (Act.GO, Act.VERBLESS) and Cue.CORRECTION in new.cues)
    if more or new.negated or not (is_a_fix and new.target and new.target.having(*NOUNS) and reading.is_safe):
        return None
    if not (found and found[0].clause.act is Act.GO and found[0].clause.target and reading.mood.may_be_meant):
        return None
    return question.errand.with_task(found[0], Task(found[0].clause._replace(target=new.target)))


def _is_new_order(said: Errand) -> bool:
    """As in "wait, take it to the kitchen instead" and "wait, never mind"."""
    clauses = [task.clause for task in said.tasks]
    is_meant = said.mood.may_be_meant and not said.doubts
    return is_meant and any(one.act is Act.CANCEL or (one.act.is_a(Role.MOTION) and one.target) for one in clauses)
