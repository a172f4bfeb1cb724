"""Carries an errand on by one leg: up to the next thing that the robot has to do. It sets off on all of it, or none."""

from collections.abc import Iterator
from itertools import groupby

from dialog.deciding import looping, talk
from dialog.deciding.announcing import told_in_turn, told_whole
from dialog.deciding.asking import not_understood, put
from dialog.deciding.attempt import Attempt, ask, refuse
from dialog.deciding.locking import locked_out
from dialog.deciding.rehearsing import Rehearsed, rehearse
from dialog.deciding.remembering import remembered
from dialog.deciding.waiting import holding
from dialog.state.discourse import Discourse
from dialog.state.errand import About, Errand, Question, Refusal
from dialog.state.moment import Moment
from dialog.state.plan import MOST_STEPS, Condition, Loop, Series, Task, first_of, loops_of, nodes_of, tasks_of
from dialog.state.steps import Face, GoTo, Move, Step
from dialog.state.turn import Decision, Stance
from grounder.acts import Act, Role
from grounder.meaning import Clause, Description
from grounder.parsing.leftovers import holds_an_amount
from grounder.parsing.mood import Mood
from nlg.questions import Option
from nlg.replies import Say, Sentence
from nlg.wording import in_turn
from world.geometry import Pose, distance
from world.robots.robot import Advance
from world.scene import Thing

SAME_SPOT = 0.05  # metres


def carry_out(errand: Errand, discourse: Discourse, moment: Moment) -> Decision:
    if refusal := talk.refuse_a_constraint(errand):
        about = [task for task in errand.tasks[:1] if task.clause.act is Act.MENTION and task.clause.target]
        beliefs = (
            Attempt(task, errand, discourse, moment).believe(task.clause.target or Description()) for task in about
        )
        return _refused(refusal, discourse, moment)._replace(belief=next(beliefs, None))
    for task in (one for one in errand.tasks if one.clause.act.is_a(Role.IMPOSSIBLE) and not one.clause.negated):
        attempt = Attempt(task, errand, discourse, moment)
        refusal = talk.refuse_the_impossible(attempt, task.clause)
        return _refused(refusal, remembered(attempt), moment)._replace(belief=attempt.belief)
    if holds_an_amount(errand.doubts) and any(_is_by_an_amount(task.clause) for task in errand.tasks):
        return put(
            ask(*not_understood(errand.doubts), Say.SAY_AMOUNT()), discourse, moment
        )  # an offer would be a guess
    if moment.battery is not None and looping.is_too_low(moment.battery, errand.plan):
        return _gone_to_charge(moment.battery, errand, discourse, moment)
    if not (run := _run_through(rehearse(errand, discourse, moment), errand)):  # a loop has run its course
        return Decision(Stance.REPLY, (), discourse, sequel=_addition(errand, discourse))
    if run[-1].hitch and any(one.attempt.foreseen_from and one.attempt.may_change for one in run):
        run = _run_through(rehearse(errand, discourse, moment, exactly=True), errand)  # the doubt may be the estimate's
    last, forecast = run[-1], _forecast(run)
    hitch = refuse(Say.TOO_MANY(MOST_STEPS)) if len(forecast) > MOST_STEPS else last.hitch
    hitch = locked_out(one.attempt for one in run) or hitch
    if isinstance(hitch, Refusal):
        return _refused(hitch, discourse, moment)._replace(belief=last.attempt.belief)
    if isinstance(hitch, Question):
        return put(_waiting(hitch, run, errand), discourse, moment)._replace(belief=last.attempt.belief)
    belief = next((one.attempt.belief for one in run if one.attempt.belief), None)
    if question := _confirmation(errand, run, moment):
        focus = next((one.attempt.focus for one in reversed(run) if one.attempt.focus), discourse.topic.focus)
        discourse = discourse._replace(topic=discourse.topic._replace(focus=focus))
        return put(question, discourse, moment)._replace(belief=belief)
    return (holding(errand, run, told_whole(errand.plan, run)) or _set_off(errand, run, forecast))._replace(
        belief=belief
    )


def _gone_to_charge(battery: float, errand: Errand, discourse: Discourse, moment: Moment) -> Decision:
    if not errand.is_announced:
        return _refused(refuse(Say.TOO_LOW(battery)), discourse, moment)
    decision = carry_out(errand._replace(plan=Task(Clause(Act.DOCK)), addition=None), discourse, moment)
    return decision._replace(says=(Say.LOW_BATTERY(battery), *decision.says))


def _forecast(run: list[Rehearsed]) -> tuple[Step, ...]:
    return tuple(step for one in run if not one.is_aside for step in one.attempt.steps)


def _addition(errand: Errand, discourse: Discourse) -> Errand | None:
    return errand.addition and errand.addition._replace(topic=discourse.topic.between_commands())


def _is_by_an_amount(clause: Clause) -> bool:
    return clause.act.is_a(Role.MOTION) and not (clause.target or clause.other or clause.negated)


def _set_off(errand: Errand, run: list[Rehearsed], forecast: tuple[Step, ...]) -> Decision:
    leg = _first_leg(run)
    discourse, attempts = leg[-1].discourse, [one.attempt for one in leg]
    if forecast and not errand.is_announced:
        command = discourse.command if errand.topic.is_mid_command else errand.plan
        discourse = discourse._replace(command=command, intended=forecast, unfinished=None)
        discourse = discourse._replace(wording=errand.wording or discourse.wording)
    noted = [caveat for one in run for caveat in one.attempt.caveats]
    caveats = tuple(one for n, one in enumerate(noted) if one not in (*errand.caveats, *noted[:n]))
    sequel, errand = _addition(errand, discourse), looping.hushed(errand, attempts)
    steps, rest = looping.first_stop(attempts[-1].steps, leg[-1].rest)
    if first_of(rest) and (attempts[-1].steps or len(leg) < len(run)):
        sequel = errand._replace(plan=rest, topic=discourse.topic, is_announced=True, caveats=errand.caveats + caveats)
    stops = any(one.task.clause.act is Act.STOP and not one.task.clause.negated for one in attempts)
    return Decision(
        Stance.ACT if forecast or stops else Stance.REPLY,
        (*_said(errand, run, attempts, discourse.intended), *caveats),
        discourse,
        omitted=tuple(step for one in attempts for step in one.omitted),
        steps=steps,
        forecast=forecast,
        sequel=sequel,
        halts=any(one.halts for one in attempts),
        lessons=tuple(lesson for one in attempts for lesson in one.lessons),
        is_grounded=any(one.belief and one.focus for one in attempts),
    )


def _run_through(rehearsal: Iterator[Rehearsed], errand: Errand) -> list[Rehearsed]:
    """All of it before setting off. Once under way, only the next leg."""
    run, steps = [], 0
    for one in rehearsal:
        run.append(one)
        if (steps := steps + len(one.attempt.steps) * (not one.is_aside)) > (0 if errand.is_announced else MOST_STEPS):
            break
    return run


def _first_leg(run: list[Rehearsed]) -> list[Rehearsed]:
    """A lesson is saved before the steps after it are decided, since they may depend on it."""
    first = next((number for number, one in enumerate(run) if one.attempt.steps), len(run) - 1)
    must_save = run[first].attempt.steps and any(one.attempt.lessons for one in run[:first])
    return run[: first if must_save else first + 1]


def _refused(refusal: Refusal, discourse: Discourse, moment: Moment) -> Decision:
    offer = (
        Question(About.CONFIRM, refusal.says[-1:], errand=refusal.offer) if refusal.offer and moment.may_ask else None
    )
    return Decision(Stance.REFUSE, refusal.says, discourse, question=offer)


def _waiting(question: Question, run: list[Rehearsed], errand: Errand) -> Question:
    """The answer holds for each round of a repeat, unless the task may mean something else in each."""
    *before, (leaf, attempt, _, rest, *_) = run
    task, errand = attempt.task._replace(is_tied=True), errand._replace(is_announced=False)
    is_repeated, belief = sum(one is leaf for one in errand.tasks) > 1, attempt.belief
    if any(isinstance(node, Condition | Loop) for node in nodes_of(errand.plan)) or (
        is_repeated
        and attempt.task == leaf
        and not (belief and attempt.situation.graph.turns_on_pose(belief.description))
    ):
        return question._replace(errand=errand.with_task(leaf, task), task=task)
    unrolled = Series((*(one.leaf for one in before), task, rest))
    return question._replace(errand=errand._replace(plan=unrolled), task=task)


def _confirmation(errand: Errand, run: list[Rehearsed], moment: Moment) -> Question | None:
    steps = [step for one in run for step in one.attempt.steps]
    if errand.is_confirmed or not (steps or any(one.attempt.lessons for one in run)):
        return None
    worries, waiting = [*not_understood(errand.doubts)], errand._replace(is_announced=False)
    if worries and not steps:
        return ask(*worries, Say.NOT_LEARNED())
    worries += [worry for one in run for worry in one.attempt.worries] if steps else []
    worries += [Say.NO_END_IN_SIGHT()] if _drifts(errand, run) else []
    lengths = [abs(one.metres) for step in _forecast(run) if isinstance(one := step.motion(moment.pose), Advance)]
    if sum(lengths) > moment.longest_unconfirmed_move:
        worries.append(Say.LONG_WAY(sum(lengths)))
    worries = [*{str(worry): worry for worry in worries}.values()]  # each round of a repeat has the same
    checks = [check for one in run for check in one.attempt.lesson_checks]
    if worries or (errand.is_unsure and steps):
        aims = tuple(one.target for one in steps if isinstance(one, GoTo | Face) and isinstance(one.target, Thing))
        option = Option(in_turn(told := told_whole(errand.plan, run)), aims)
        return Question(About.CONFIRM, (*worries, *checks, Say.SHALL_I(told)), options=(option,), errand=waiting)
    if checks or errand.mood is Mood.HEDGED:
        return Question(
            About.CONFIRM, tuple(checks) or (Say.CHANGE_LEXICON(),), options=(Option("yes"),), errand=waiting
        )
    return None


def _drifts(errand: Errand, run: list[Rehearsed]) -> bool:
    """Whether a loop's moves by distance begin somewhere new in each lap."""
    looped, spots = {id(task) for loop in loops_of(errand.plan) for task in tasks_of(loop.body)}, dict[int, Pose]()
    moves = (one for one in run if id(one.leaf) in looped and any(isinstance(step, Move) for step in one.attempt.steps))
    is_anchored = any(isinstance(step, GoTo) for one in run if id(one.leaf) in looped for step in one.attempt.steps)
    gaps = (distance(spots.setdefault(id(one.leaf), one.attempt.pose), one.attempt.pose) for one in moves)
    return not is_anchored and any(gap > SAME_SPOT for gap in gaps)


def _said(errand: Errand, run: list[Rehearsed], leg: list[Attempt], intended: tuple[Step, ...]) -> list[Sentence]:
    says = [] if errand.is_confirmed else [*not_understood(errand.doubts)]
    says += [sentence for sentence, _ in groupby(one for attempt in leg for one in attempt.says)]
    told = told_in_turn(run) if errand.is_announced else told_whole(errand.plan, run)
    if not told and (leg[-1].ends_plan or (leg[-1].verdict and leg[-1].says)):
        says.append(Say.SO_STAYING())
    elif told and any(one.verdict and one.says for one in leg) and not loops_of(errand.plan):
        says.append(Say.SO(told))
    elif told and (not errand.is_announced or leg[0].task.searched_from):
        says.append(Say.WILL(told))
    elif _is_news(leg[-1], intended) and not loops_of(errand.plan):
        says.append(Say.NOW(told))
    if told and errand.passed_over and not errand.is_announced:
        says.append(Say.PASSED_OVER(errand.passed_over))
    return says


def _is_news(attempt: Attempt, intended: tuple[Step, ...]) -> bool:
    """Whether a step's thing was left open when the plan was announced, or has changed with what was seen since."""
    announced = [step.record() for step in intended]
    return bool(attempt.focus) and any(attempt.may_change or one.record() not in announced for one in attempt.steps)
