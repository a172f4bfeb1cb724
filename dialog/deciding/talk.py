"""Lines that order nothing and ask nothing about the world: small talk, halts, prohibitions, and the impossible."""

from dialog.deciding import choosing, ruling
from dialog.deciding.attempt import Attempt, Hitch, handles, refuse
from dialog.deciding.delivering import offer_to_carry
from dialog.deciding.referring import tied
from dialog.state.errand import Errand, Refusal
from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import SEVERAL, Clause, Family
from grounder.parsing.grammar import english
from grounder.parsing.leftovers import Constraint, constraint_in
from grounder.parsing.marks import Mark
from nlg.replies import Say, Sentence
from nlg.suggestions import suggestions

_STOCK_REPLIES = {
    Act.GREET: Say.GREETING,
    Act.WELLBEING: Say.WELL,
    Act.IDENTITY: Say.IDENTITY,
    Act.HEARD: Say.CANT_HEAR,
    Act.THANKS: Say.WELCOME,
    Act.AMUSED: Say.WHAT_NOW,
    Act.BYE: Say.GOODBYE,
    Act.SORRY: Say.NO_HARM,
    Act.YES: Say.WHAT_NEXT,
    Act.NONE: Say.WHAT_THEN,
    Act.UNSURE: Say.NO_MATTER,
    Act.WHICHEVER: Say.TELL_ME,
    Act.CHOICE: Say.NO_CHOICE_ASKED,
    Act.STOP: Say.STOPPING,
    Act.CANCEL: Say.NEVER_MIND,
    Act.NO: Say.WHAT_INSTEAD,
}
_LIMITS = {
    Constraint.CONDITION: Say.NO_CONDITIONS,
    Constraint.TIME: Say.NO_TIMES,
    Constraint.ALTERNATIVE: Say.NO_ALTERNATIVES,
}
_REASONS = {Act.BEYOND: Say.NO_ARM, Act.FEAT: Say.ON_WHEELS, Act.PATH: Say.NO_PATHS}


@handles(*_STOCK_REPLIES)
def reply(attempt: Attempt, clause: Clause) -> None:
    attempt.halts = clause.act.is_a(Role.HALT)
    attempt.say(_STOCK_REPLIES[clause.act]())


@handles(Act.PARDON)
def say_again(attempt: Attempt, clause: Clause) -> None:
    attempt.says += [Say.I_SAID(), *attempt.discourse.said] if attempt.discourse.said else [Say.LISTENING()]


@handles(Act.HELP)
def offer_help(attempt: Attempt, clause: Clause) -> None:
    attempt.say(Say.HELP(suggestions(attempt.situation)[:4]))


def to_a_remark(said: Errand) -> Sentence:
    say = Say.GREETING if Mark.GREETING in said.marks else Say.WELCOME if Mark.THANKING in said.marks else Say.REMARKED
    return say()


def forbid(attempt: Attempt, clause: Clause) -> Hitch | None:
    """Any negated clause."""
    attempt.halts, tasks = True, attempt.errand.tasks
    if ruling.is_a_ban(clause):
        return ruling.ban(attempt, clause)
    if Cue.EVER in clause.cues:
        return refuse(Say.NO_RULES())
    if attempt.errand.is_announced:
        return None
    if all(task.clause.negated for task in tasks):
        attempt.say(Say.WONT())
    elif clause.via or clause.other or not (clause.act.is_a(Role.MOTION) or clause.act is Act.PHOTO):
        attempt.worries.append(Say.NO_AVOIDING())
    return None


def refuse_a_constraint(errand: Errand) -> Refusal | None:
    """Offering to go at once is no use to someone who has said when, or on what condition."""
    constraint = None if errand.is_confirmed else constraint_in(errand.doubts)
    is_ordered = constraint and any(one.clause.act.is_a(Role.ORDER) and not one.clause.negated for one in errand.tasks)
    return refuse(_LIMITS[constraint](), Say.NONE_DONE()) if constraint and is_ordered else None


@handles(*_REASONS)
def refuse_the_impossible(attempt: Attempt, clause: Clause) -> Refusal:
    """All of the errand, with an offer to go to the thing that it was mainly about."""
    errand, tasks = attempt.errand, attempt.errand.tasks
    barred = [task for task in tasks if task.clause.act.is_a(Role.IMPOSSIBLE) and not task.clause.negated]
    # That is the last verb's, since earlier ones lead up to it, and the first of its objects to have a known noun.
    described = [task for task in tasks if task.clause.target and not task.clause.negated]
    main = ([task for task in described if task in barred] or described or barred)[-1]
    alike = [(task, task.clause.target) for task in barred if task.clause.word == main.clause.word]
    main = next((task for task, target in alike if target and not target.having(Family.NOVEL)), main)
    attempt.task = tied(main, attempt.discourse, attempt.situation.parser.vocabulary)
    last, target = barred[-1].clause, attempt.task.clause.target
    reason = Say.NO_SUCH_SKILL if Cue.PERHAPS in last.cues else _REASONS[last.act]
    verb = "follow anyone" if last.word == "follow" else "pick up" if last.word == "carry" else last.word
    says = [Say.NO_CHECKING() if verb == "check" else reason(verb), *([Say.NONE_DONE()] if len(tasks) > 1 else [])]
    hint = Say.HOW_TO_CARRY() if english().lists(last.word, "CARRY") else Say.ABILITIES()
    is_general = target and target.number == SEVERAL and not target.quantifier and Mark.WONDERING in errand.marks
    if not target or last.act is Act.PATH or target.having(Family.PRONOUN, Family.PERSON) or is_general:
        return refuse(*says, hint)
    is_clear = not errand.doubts and errand.mood.may_be_meant and not target.mentions(Family.NOVEL)
    clauses = [task.clause for task in barred]
    if not ((belief := attempt.believe(target)).is_seen and is_clear):
        carrying = offer_to_carry(attempt, clauses, None)
        return Refusal((*says, carrying[0]), carrying[1]) if carrying else refuse(*says, hint)
    thing, chance = belief.top
    is_sure = chance >= min(choosing.SURE_ENOUGH, attempt.task.trust)  # the offer is a question anyway
    attempt.focus = (thing,) if is_sure else tuple(belief.fitting())
    if carrying := offer_to_carry(attempt, clauses, thing if is_sure else None):
        return Refusal((*says, carrying[0]), carrying[1])
    offer = Errand(attempt.task._replace(clause=Clause(Act.GO, target)), errand.topic)
    return Refusal((*says, Say.GO_INSTEAD(attempt.name(thing) if is_sure else "it")), offer)
