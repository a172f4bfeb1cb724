"""Puts a question: chooses its options, from where the robot stands now."""

from collections.abc import Sequence

from dialog.state.discourse import Discourse
from dialog.state.errand import About, Question
from dialog.state.moment import Moment
from dialog.state.steps import GoTo
from dialog.state.turn import Decision, Stance
from grounder import phrasebook
from grounder.acts import Act, Role
from grounder.meaning import NOUNS, Family
from grounder.parsing.tree import Note
from grounder.situation import Situation
from nlg.glancing import STARE
from nlg.questions import Option, choose
from nlg.replies import Say, Sentence
from nlg.showing import THIS_ONE, best_to_show, choose_beside, is_better_shown
from nlg.strategies import Strategy, baseline


def put(question: Question, discourse: Discourse, moment: Moment) -> Decision:
    errand, says = question.errand, question.says
    lead = not_understood(errand.doubts) if not errand.is_confirmed else ()
    if question.about is About.DETAIL:
        says = lead + says
    if not question.chances:
        return _asked(question, says, discourse, moment)
    ranked, tasks = list(zip(question.pool, question.chances, strict=True)), errand.tasks
    is_own_way = moment.strategy not in (Strategy.LIST, Strategy.YES_NO)
    options = (
        choose(moment.situation, ranked) if is_own_way else baseline(moment.strategy, moment.situation, question.pool)
    )
    is_first_goal = tasks[0] is question.task and tasks[0].clause.act.is_a(Role.MOTION, Role.DESCRIPTION)
    may_drive = is_first_goal and not (lead or errand.is_unsure or (says and not question.word))
    may_drive &= not (moment.situation.graph.catalogue.has_boxes and _is_only_described(question))
    is_a_tie, is_well_on = question.chances[0] == question.chances[-1], question.has_driven or bool(question.spare)
    if (may_drive and moment.strategy is not Strategy.LIST) and (
        not options
        or (is_own_way and is_a_tie and is_better_shown(moment.situation, question.pool, options, is_well_on))
    ):
        return _show_one(question, discourse, moment)
    if is_own_way and not options:
        options = choose(moment.situation, ranked, STARE)  # a close call is better than no question
    question = question._replace(options=options)
    is_from_here = tasks[0] is not question.task and any(_turns_on_pose(one, moment.situation) for one in options)
    verb = Say.FROM_HERE if is_from_here else Say.IS_IT if question.word else Say.DO_YOU_MEAN
    if lead and options and not question.word and [task.clause.act for task in tasks] in ([Act.GO], [Act.MENTION]):
        verb, question = Say.SHALL_I_GO, question._replace(errand=errand._replace(doubts=()))  # an answer confirms it
    return _asked(
        question, (*lead, *says, verb(_offered(question)) if options else Say.DESCRIBE_IT()), discourse, moment
    )


def _is_only_described(question: Question) -> bool:
    """In a furnished room, a description that settles nothing is no leave to drive to one of the things on spec."""
    return question.task.clause.act is Act.MENTION and question.description != question.description.only(
        *NOUNS, Family.COLOUR
    )


def put_on_arrival(question: Question, discourse: Discourse, moment: Moment) -> Decision:
    """Left and right depend on where the robot has parked, so the options are worded only now."""
    shown = question.options[0].things
    if moment.strategy is not Strategy.YES_NO:
        question = question._replace(options=choose_beside(moment.situation, shown[0], question.pool))
    discourse = discourse._replace(topic=discourse.topic._replace(focus=shown))
    return _asked(question, (Say.IS_IT(_offered(question)),), discourse, moment)


def not_understood(doubts: Sequence[Note]) -> tuple[Sentence, ...]:
    unread = [doubt.word for doubt in doubts if doubt.word and not doubt.taken_as]
    guesses = tuple(Say.READ_AS(doubt.word, doubt.taken_as) for doubt in doubts if doubt.taken_as)
    if unread:
        return Say.NOT_UNDERSTOOD(unread), *guesses
    return guesses or ((Say.NOT_ALL_FOLLOWED(),) if doubts else ())


def _asked(question: Question, says: tuple[Sentence, ...], discourse: Discourse, moment: Moment) -> Decision:
    if not moment.may_ask:
        return Decision(Stance.REFUSE, (Say.MAY_NOT_ASK(), *says), discourse)
    waiting = None if question.about is About.OPEN else question
    return Decision(Stance.ASK, says, discourse, halts=not question.errand.only_asks, question=waiting)


def _turns_on_pose(option: Option, situation: Situation) -> bool:
    targets = (clause.target for clause in situation.parser.read(option.text)[0].clauses if clause.target)
    return any(map(situation.graph.turns_on_pose, targets))


def _offered(question: Question) -> list[str]:
    texts = [option.text for option in question.options]
    has_others = len(question.pool) > len({thing for option in question.options for thing in option.things})
    return [*texts, "another one"] if has_others and len(texts) > 1 else texts


def _show_one(question: Question, discourse: Discourse, moment: Moment) -> Decision:
    shown = best_to_show(moment.pose, question.pool)
    steps, says = (GoTo(shown, f"that {phrasebook.noun_for(shown).text}"),), (*question.says, Say.WILL_SHOW())
    question = question._replace(options=(Option(THIS_ONE, (shown,)),), is_shown=True, has_driven=True)
    return Decision(Stance.ASK, says, discourse, steps, forecast=steps, sequel=question, question=question)
