"""The way in to deciding. Each function takes what was said, the discourse and a snapshot, and changes none of them."""

from collections.abc import Sequence

from dialog.deciding import answers, crossing, progressing, promises, recalling, skipping, waiting  # noqa: F401 (handlers)
from dialog.deciding.alarm import halting_in_case
from dialog.deciding.asking import not_understood, put, put_on_arrival
from dialog.deciding.attempt import HANDLERS
from dialog.deciding.interpreting import errand_of
from dialog.deciding.policy import carry_out
from dialog.deciding.remembering import with_lessons
from dialog.deciding.retracting import changed_answer
from dialog.deciding.staying import stay_put
from dialog.deciding.trusting import bars_a_room, heeding, is_wary_after
from dialog.state.discourse import Discourse, Settled
from dialog.state.errand import About, Errand, Question
from dialog.state.lessons import Learn
from dialog.state.moment import Moment
from dialog.state.plan import Task
from dialog.state.turn import Decision, Stance
from grounder.acts import Act, Role
from grounder.meaning import Clause, Family, among, just
from grounder.parsing.mood import Mood
from grounder.parsing.parser import Reading
from nlg.replies import Say, Sentence
from world.errors import BadInput
from world.geometry import Pose
from world.text import normalise

if unhandled := [act for act in Act if act not in HANDLERS and not act.is_a(Role.JOINT)]:
    raise ValueError(f'The act "{unhandled[0]}" has no handler.')

MOST_ASIDES = 2  # after more, an open question is forgotten
_NO_ANSWERS = frozenset({Act.YES, Act.CHOICE, Act.SORRY, Act.PARDON, Act.UNSURE})


def hear(text: str, discourse: Discourse, moment: Moment) -> Decision:
    try:
        decision = respond(moment.situation.parser.read(text), discourse, moment)
        return crossing.offer(text, decision, discourse, moment) or decision
    except BadInput as error:
        return Decision(Stance.ASK, (Say.VERBATIM(error),), discourse, halts=True)


def respond(readings: Sequence[Reading], discourse: Discourse, moment: Moment) -> Decision:
    if skips := skipping.skips_in(readings[0], discourse, moment):
        decision = skipping.skip(skips, discourse, moment)
        if decision.discourse.unfinished != discourse.unfinished and readings[0].clauses[len(skips) :]:  # "and go on"
            resumed = respond([readings[0]._replace(clauses=readings[0].clauses[-1:])], decision.discourse, moment)
            decision = resumed._replace(says=decision.says[:1] + resumed.says)
        return decision._replace(readings=tuple(readings))
    said, past = errand_of(skipping.as_a_cancel(readings), discourse, moment), discourse.settled
    said, asked = promises.kept(said, discourse), discourse.question
    if said.is_addition:
        decision = Decision(Stance.REPLY, (Say.QUEUED(),), discourse, sequel=said, is_queued=True)
    elif asked and (rest := waiting.released(asked, readings[0], said)):
        decision = _leaving_open(_gone_on(rest, discourse, moment), None)
    elif asked and asked.about is About.SIGNAL:
        decision = waiting.kept_waiting(asked, readings[0], said, discourse) or waiting.after_an_aside(
            _take(said, discourse._replace(question=None), moment), asked, said
        )
    elif past and (answer := changed_answer(past, readings[0], moment.situation, discourse.question)):
        decision = _leaving_open(_answered(past.question, answer, past.asked_from, discourse, moment), None)
    else:
        decision = _take(said, discourse, moment)
    decision = promises.noted(decision, said, moment)
    if moment.is_busy and not (decision.forecast or decision.is_queued):
        decision = halting_in_case(decision, said, discourse)
    if [task.clause.act for task in said.tasks] != [Act.PARDON]:
        after = decision.discourse._replace(said=decision.says, has_refused=decision.stance is Stance.REFUSE)
        decision = decision._replace(discourse=after)
    return decision._replace(readings=tuple(readings))


def point_at(thing_id: str, discourse: Discourse, moment: Moment) -> Decision:
    """ "That one" answers an open question, or else becomes what "it" means."""
    if not (thing := moment.situation.thing(thing_id)):
        return Decision(Stance.REFUSE, (Say.NO_SUCH_ID(thing_id),), discourse)
    is_answer = discourse.question and discourse.question.about in (About.WHICH, About.MEANING)
    clause = Clause(Act.MENTION if is_answer else Act.WHERE, just(among([thing])))
    return _take(Errand(Task(clause), discourse.topic.between_commands()), discourse, moment)


def name_spot(word: str, x: float, y: float, discourse: Discourse, moment: Moment) -> Decision:
    """The robot will arrive there facing the way that it lies from here."""
    spot = Pose(x, y, moment.pose.turned(moment.pose.bearing(Pose(x, y))).yaw)
    said = Errand(Task(Clause(Act.PLACE, word=normalise(word))), discourse.topic)
    return _take(said, discourse, moment.at(spot))


def edit_room(clause: Clause, discourse: Discourse, moment: Moment) -> Decision:
    return _take(Errand(Task(clause), discourse.topic), discourse, moment)


def go_on(sequel: Errand | Question, discourse: Discourse, moment: Moment) -> Decision:
    """The robot has taken its steps, and the time has come for what was left."""
    if isinstance(sequel, Question):
        return _leaving_open(put_on_arrival(sequel, discourse, moment), None)
    return _leaving_open(carry_out(sequel, discourse, moment), discourse.question)


def _gone_on(rest: Errand, discourse: Discourse, moment: Moment) -> Decision:
    """After a wait, which may have been the errand's last step."""
    discourse = discourse._replace(is_wary=False, settled=None)
    return carry_out(rest, discourse, moment) if rest.tasks else Decision(Stance.REPLY, (Say.WHAT_NEXT(),), discourse)


def _take(said: Errand, discourse: Discourse, moment: Moment) -> Decision:
    question, acts = discourse.question, [task.clause.act for task in said.tasks]
    remarks = [act for act in acts if not act.is_a(Role.INQUIRY, Role.SMALL_TALK)]
    if not {Act.STOP, Act.RESUME}.issuperset(remarks):
        discourse = discourse._replace(settled=None)
    if (taught := discourse.taught) and not moment.may_ask and (acts == [Act.NO] or _rules_out(said, taught.thing_id)):
        discourse = discourse._replace(denied=discourse.denied | {taught})
    answer = question and answers.answer(question, said, moment.situation)
    unread = [word for doubt in said.doubts for word in doubt.word.split()]
    is_nearly_asked = said.mood is Mood.QUESTION and not remarks and len(unread) == 1
    is_no_answer = _NO_ANSWERS.issuperset(acts) and said.mood is not Mood.WARNING
    if question and question.carry_over and answer:
        return _leaving_open(crossing.answered(question, question.carry_over, answer, discourse), None)
    if isinstance(answer, Sentence):
        decision = Decision(Stance.REPLY, (answer,), discourse._replace(is_wary=False))
    elif question and answer:
        return _leaving_open(_answered(question, answer, moment.pose, discourse, moment), None)
    elif question and question.awaits_a_choice and is_no_answer:
        decision = Decision(Stance.ASK, _asked_again(question, said), discourse, question=question._replace(asides=0))
    elif acts and (said.mood.may_be_meant or is_nearly_asked):
        decision = carry_out(heeding(question, said), discourse, moment)
    else:
        decision = stay_put(said, discourse, moment)
    is_aside = decision.stance is Stance.REPLY and said.mood.may_be_meant and not remarks and Act.BYE not in acts
    is_fresh = question and is_aside and question.asides < MOST_ASIDES
    is_wary, has_barred = is_wary_after(said, decision), bars_a_room(said, decision, moment)
    after = decision.discourse._replace(is_wary=is_wary, has_just_barred_a_room=has_barred)
    decision = decision._replace(discourse=after)
    return _leaving_open(decision, question._replace(asides=question.asides + 1) if question and is_fresh else None)


def _leaving_open(decision: Decision, question: Question | None) -> Decision:
    """Its own question, if it asks one, or else this."""
    return decision._replace(discourse=decision.discourse._replace(question=decision.question or question))


def _answered(
    question: Question, answer: answers.Answered, asked_from: Pose, discourse: Discourse, moment: Moment
) -> Decision:
    discourse = discourse._replace(is_wary=False)
    taught = any(isinstance(lesson, Learn) for lesson in answer.lessons)
    discourse = with_lessons(discourse, answer.lessons, answer.chosen.id if answer.chosen else "")
    discourse = discourse._replace(settled=answer.chosen and Settled(question, answer.chosen, asked_from, taught))
    if isinstance(answer.sequel, Question):
        decision = put(answer.sequel, discourse, moment)
    else:
        decision = carry_out(answer.sequel, discourse, moment)
    if answer.offer and decision.stance is Stance.ACT:
        decision = decision._replace(says=decision.says + answer.offer.says, question=answer.offer)
    return decision._replace(says=answer.says + decision.says, lessons=answer.lessons + decision.lessons)


def _asked_again(question: Question, said: Errand) -> tuple[Sentence, ...]:
    """After noise, "pardon?", "I don't know", a "yes" that is late, doubtful or settles nothing, or a stray number."""
    is_at_a_loss = any(task.clause.act in (Act.SORRY, Act.PARDON, Act.UNSURE) for task in said.tasks)
    is_unsure = question.asides or said.mood is Mood.HEDGED
    usual = Say.STAYING if is_at_a_loss else Say.TO_BE_SURE if is_unsure else Say.NOT_FOLLOWED
    lead = not_understood(said.doubts) or [usual()]
    if question.about is About.CONFIRM:
        return *lead, *question.says[-1:], Say.YES_OR_NO()
    ways_out = ["none", "whichever"] if question.about is About.WHICH else ["none"]
    return *lead, Say.IS_IT([option.text for option in question.options]), Say.WAYS_OUT(ways_out)


def _rules_out(said: Errand, thing_id: str) -> bool:
    targets = (task.clause.target for task in said.tasks if task.clause.target)
    return any(trait.negated and thing_id in trait.ids for target in targets for trait in target.having(Family.AMONG))
