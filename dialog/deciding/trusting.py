"""How far a line can be taken at its word, given what went before it."""

from dialog.state.discourse import Discourse
from dialog.state.errand import About, Errand, Question
from dialog.state.moment import Moment
from dialog.state.plan import Task, mapped
from dialog.state.turn import Decision, Stance
from grounder.acts import Act, Role
from grounder.building import PLACE
from grounder.cues import DIRECTIONS, NUDGES, Cue
from grounder.meaning import NOUNS, Clause, Family, Trait, just
from grounder.parsing.marks import Mark
from grounder.parsing.mood import Mood
from grounder.parsing.parser import Reading


def mood_here(reading: Reading, discourse: Discourse) -> Mood:
    """After "don't go to the box", "and the table" forbids that too."""
    last = discourse.topic.last
    if extends_a_rule(reading, discourse):
        is_a_lifting = last and last.clause.act is Act.LIFT
        return Mood.HEDGED if is_a_lifting or Mark.WONDERING in reading.marks else Mood.PLAIN
    is_after_a_ban = discourse.is_wary and last and (last.clause.negated or last.clause.act is Act.PATH)
    goes_on = Mark.ELLIPTICAL in reading.marks and reading.mood in (Mood.BARE, Mood.ECHO)
    return Mood.FORBIDDING if is_after_a_ban and goes_on else reading.mood


def extends_a_rule(reading: Reading, discourse: Discourse) -> bool:
    """After "the lab is off limits", "and the kitchen" bans that too. Likewise for a lifting."""
    last, clauses = discourse.topic.last, reading.clauses
    is_named = clauses and all(one.act is Act.MENTION and not one.negated for one in clauses)
    is_after_a_rule = discourse.is_wary and last and is_a_ruling(last.clause)
    return bool(is_after_a_rule and is_named and Mark.ELLIPTICAL in reading.marks and Mark.THEN not in reading.marks)


def is_a_ruling(clause: Clause) -> bool:
    return clause.act in (Act.BAN, Act.LIFT) or Cue.BARRED in clause.cues


def heeding(question: Question | None, said: Errand) -> Errand:
    """An order that comes in place of an answer to "shall I keep out of the lab?" keeps out of it."""
    offered = [task.clause for task in question.errand.tasks] if question and question.about is About.CONFIRM else []
    bans = [one for one in offered if is_a_ruling(one) and one.act is not Act.LIFT]
    areas = (area for one in bans for area in (one.target, one.other, *one.stops) if area)
    if not (shunned := tuple(Clause(Act.AVOID, area) for area in areas if area == area.only(*NOUNS))):
        return said

    def shunning(task: Task) -> Task:
        clause = task.clause
        return task._replace(clause=clause._replace(avoiding=clause.avoiding + shunned))

    return said._replace(plan=mapped(said.plan, lambda one: shunning(one) if one.clause.act.is_a(Role.ORDER) else one))


def needs_a_yes(reading: Reading, discourse: Discourse, moment: Moment) -> bool:
    """A line with no verb is an order only where nothing else is likelier."""
    if reading.mood is not Mood.BARE or not reading.clauses:
        return reading.mood is not Mood.PLAIN
    first, last = reading.clauses[0], discourse.topic.last
    if any(
        one.target and one.act.is_a(Role.DESCRIPTION) and one.target.having(Family.QUALITY) for one in reading.clauses
    ):
        return True  # in "nice ball" the unknown word may be the whole point
    is_a_cry = Mark.EXCITED in reading.marks and len([*reading.trees[0].leaves()]) == len(reading.trees) == 1
    if (is_a_cry and first.target) or (first.act is Act.AGAIN and Cue.CORRECTION in first.cues):
        return True  # "STAIRS", "wrong again"
    if Cue.CORRECTION in first.cues and first.target != just(Trait(Family.PRONOUN, "it")):  # "I mean it"
        return not (discourse.question or (last and last.clause.act.is_a(Role.ORDER, Role.IMPOSSIBLE)))
    if first.cues & NUDGES and first.cues & DIRECTIONS and not (first.target or discourse.is_wary):
        return False
    if first.amount and first.cues & DIRECTIONS:  # "back 40 cm" can be nothing else
        return False
    is_unbidden = moment.is_busy and not reading.marks & {Mark.THEN, Mark.ALSO}
    is_echo = bool(last and last.clause.act.is_a(Role.INQUIRY)) and _is_about_the_focus(first, discourse, moment)
    is_no_ban = Mark.PLEASE in reading.marks or _names_an_object(first, moment)
    is_wary = discourse.is_wary and not (discourse.has_just_barred_a_room and is_no_ban)
    is_wary &= Cue.TO not in first.cues or bool(last and (last.clause.negated or is_a_ruling(last.clause)))
    return is_wary or is_unbidden or is_echo or (_is_slight(first) and Mark.PLEASE not in reading.marks)


def is_wary_after(said: Errand, decision: Decision) -> bool:
    """Whether the next line, if it only names a thing, may be going on with a warning or a ban."""
    clauses = [task.clause for task in said.tasks]
    if decision.forecast or any(clause.act is Act.NO for clause in clauses):
        return False
    is_held = any(clause.negated or clause.act in (Act.STOP, Act.WAIT, Act.CANCEL) for clause in clauses)
    is_held |= any(map(is_a_ruling, clauses))
    is_unclear = bool(said.doubts) or not said.mood.may_be_meant
    return decision.discourse.is_wary or is_held or is_unclear or decision.stance is Stance.REFUSE


def bars_a_room(said: Errand, decision: Decision, moment: Moment) -> bool:
    is_a_rule = decision.lessons and not decision.question and all(is_a_ruling(task.clause) for task in said.tasks)
    focus, rooms = decision.discourse.topic.focus, moment.situation.building.numbers
    return bool(is_a_rule and focus) and not moment.is_busy and all(thing.id in rooms for thing in focus)


def _names_an_object(clause: Clause, moment: Moment) -> bool:
    things = moment.situation.believe(clause.target).fitting() if clause.target else []
    return bool(things) and all(thing.kind != PLACE for thing in things)


def _is_slight(clause: Clause) -> bool:
    """Too little to be an order by itself: "brown", "right", "2 m", "that", "here", "cones", "next to the door"."""
    if clause.act is Act.VERBLESS and not (clause.target or clause.other):
        return clause.cues & DIRECTIONS != {Cue.LEFT} and not clause.cues & {Cue.MORE, Cue.START}
    if not (target := clause.target) or not (clause.act.is_a(Role.DESCRIPTION) or Cue.TO not in clause.cues):
        return False
    if Trait(Family.ELLIPSIS, "bare") in target.traits or Cue.STATED in clause.cues or clause.act is Act.REMARK:
        naming = target.having(*NOUNS, Family.COLOUR, Family.RANK, Family.SIZE, Family.ATTRIBUTE)
        zones = (Family.SIDE, Family.MIDDLE, Family.EDGE)
        is_placed = target.within or any(trait.landmarks or trait.family in zones for trait in target.traits)
        is_named = Cue.STATED not in clause.cues and target.having(*NOUNS)
        return not (is_placed or is_named) or all(trait.negated for trait in naming)
    is_pronoun = not (target.without(Family.PRONOUN, Family.ELLIPSIS).traits or target.within or target.shape)
    is_another = any(trait.symbol in ("other", "next", "previous") for trait in target.having(Family.PRONOUN))
    return (is_pronoun and not is_another) or (target.number != 1 and not (target.quantifier or target.shape))


def _is_about_the_focus(clause: Clause, discourse: Discourse, moment: Moment) -> bool:
    focus = discourse.topic.focus
    return bool(clause.target and len(focus) == 1 and [*focus] == moment.situation.believe(clause.target).fitting())
