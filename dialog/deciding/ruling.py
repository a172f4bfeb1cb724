"""Makes, lists and lifts standing rules."""

from collections.abc import Sequence
from itertools import count

from dialog.deciding import choosing
from dialog.deciding.asking import not_understood
from dialog.deciding.attempt import Attempt, Hitch, ask, handles, refuse
from dialog.state.discourse import Discourse
from dialog.state.errand import Errand, Refusal
from dialog.state.lessons import Tell
from dialog.state.moment import Moment
from dialog.state.plan import Task
from dialog.state.rules import OWN_MASK, area_of, rules_among
from dialog.state.turn import Decision, Stance
from grounder.acts import Act
from grounder.building import PLACE, spoken
from grounder.cues import Cue
from grounder.lexicon.facts import SPOKEN, Fact
from grounder.meaning import Clause, Description, Family
from grounder.parsing.leftovers import Constraint, constraint_in, holds_an_amount
from grounder.parsing.mood import Mood
from grounder.parsing.tree import Note
from nlg.replies import Say, Sentence
from nlg.wording import echo, label, metres
from world.areas import area_at, circle
from world.geometry import distance
from world.scene import Thing

USUAL_BERTH = 1.0  # metres from a place, or from an object's edge
WIDEST_BERTH = 100.0
SAME_SPOT = 0.3  # metres between two centres, for a rule to replace another

Outline = tuple[tuple[float, float], ...]


@handles(Act.BAN)
def ban(attempt: Attempt, clause: Clause) -> Hitch | None:
    attempt.halts = True  # the way that it is taking was planned without the rule
    doubts = () if attempt.errand.is_confirmed else attempt.errand.doubts
    if doubts and not _set_a_limit(doubts):
        return ask(*not_understood(doubts), Say.NOT_LEARNED())
    if doubts and clause.amount and clause.amount.unit != "metres":  # part of the time
        clause = clause._replace(amount=None)
    berth = clause.amount.value if clause.amount else USUAL_BERTH
    if clause.amount and not (clause.amount.unit == "metres" and 0 < berth <= WIDEST_BERTH):
        return refuse(Say.BAD_BERTH(WIDEST_BERTH))
    if isinstance(things := _meant(attempt, clause), Hitch):
        return things
    if rough := next((thing for thing in things if thing.roughly), None):  # the area would be round a guess
        return refuse(Say.NO_EXACT_SPOT(attempt.name(rough), rough.roughly))
    rules: list[Fact] = []
    for thing in things:
        rules.append(_rule_about(thing, berth, attempt, rules))
    if doubts:
        says = Say.NO_TIMED_RULES(), Say.SHALL_BAN_FOR_NOW([area_of(rule).name for rule in rules])
        offer = Errand(Task(clause, is_tied=True), attempt.errand.topic)
        return Refusal(says, offer)
    if attempt.errand.mood is Mood.HEDGED:
        attempt.lesson_checks.append(Say.SHALL_BAN([area_of(rule).name for rule in rules]))
    attempt.lessons.append(_telling(rules))
    attempt.says += _made(rules, attempt.moment)
    attempt.says += [Say.RULE_STAYS_PUT()] if any(thing.kind != PLACE for thing in things) else []
    return None


@handles(Act.LIFT)
def lift(attempt: Attempt, clause: Clause) -> Hitch | None:
    rules = rules_among(attempt.moment.facts)
    is_about_all = not (clause.target or clause.amount or Cue.HERE in clause.cues)
    if Cue.THE in clause.cues and rules[1:]:
        names = [area_of(rule).name for rule in rules]
        return ask(Say.RULES(names), Say.WHICH_RULE(names[-1]))
    if is_about_all and not rules:
        return refuse(Say.OWN_MASK_STAYS()) if attempt.moment.mask else attempt.say(Say.NO_RULES_YET())
    if isinstance(lifted := rules if is_about_all else _rules_meant(attempt, clause), Hitch):
        return lifted
    if not lifted:
        around = [area for thing in attempt.focus if (area := area_at(attempt.moment.keep_out, thing))]
        if around and around[0].mask:
            return refuse(Say.OWN_MASK_STAYS())
        return attempt.say(Say.NO_SUCH_RULE()) or list_rules(attempt, Clause(Act.RULES))
    names = [area_of(rule).name for rule in lifted]
    if (is_about_all and rules[1:]) or attempt.errand.mood is Mood.HEDGED:
        attempt.lesson_checks.append(Say.SHALL_LIFT(names))
    attempt.lessons.append(Tell(f"lifted the rule about {', '.join(rule.word for rule in lifted)}", dropped=(*lifted,)))
    attempt.say(Say.LIFTED(names))
    left = [area for area in attempt.moment.keep_out if area not in map(area_of, lifted)]
    if still := dict.fromkeys(area.name for thing in attempt.focus if (area := area_at(left, thing))):
        attempt.say(Say.RULES([*still]))
    return None


@handles(Act.RULES)
def list_rules(attempt: Attempt, clause: Clause) -> Hitch | None:
    areas = attempt.moment.keep_out
    if not clause.target:
        return attempt.say(Say.RULES([area.name for area in areas]) if areas else Say.NO_RULES_YET())
    if isinstance(thing := choosing.one(attempt, clause.target), Hitch):
        return thing
    area = area_at(areas, thing)
    return attempt.say(Say.RULES([area.name]) if area else Say.NO_RULE_ON(attempt.name(thing)))


def ban_drawn(outline: Outline, discourse: Discourse, moment: Moment) -> Decision:
    taken = {rule.word for rule in rules_among(moment.facts)}
    word = next(word for number in count(1) if (word := f"area {number}") not in taken)
    rules = [Fact(moment.situation.site, "rule", word, outline)]
    says = (*_made(rules, moment), Say.TO_LIFT(word))
    return Decision(
        Stance.REPLY, says, discourse._replace(question=None, has_learned=True), halts=True, lessons=(_telling(rules),)
    )


def is_barred(drive: Clause, moment: Moment) -> bool:
    """Whether it is to one thing, in the area of a standing rule."""
    goals = moment.situation.believe(drive.target).fitting() if drive.act is Act.GO and drive.target else []
    return len(goals) == 1 and not drive.negated and area_at(moment.keep_out, goals[0]) is not None


def is_a_ban(clause: Clause) -> bool:
    """ "Never go into the lab", but not "never go to the lab slowly"."""
    return clause.negated and clause.act is Act.GO and Cue.BARRED in clause.cues


def _set_a_limit(doubts: Sequence[Note]) -> bool:
    """ "Until 3 pm", "between 12 and 2", "if it is wet"."""
    return holds_an_amount(doubts) or constraint_in(doubts) in (Constraint.TIME, Constraint.CONDITION)


def _telling(rules: list[Fact]) -> Tell:
    return Tell(f"keep out of {', '.join(rule.word for rule in rules)}", told=(*rules,))


def _made(rules: list[Fact], moment: Moment) -> list[Sentence]:
    areas = [*map(area_of, rules)]
    says = [Say.RULE_MADE([area.name for area in areas])]
    says += [Say.MAY_LEAVE()] if area_at(areas, moment.pose) and not moment.lost else []
    return says + ([Say.STOPPING_FOR_RULE()] if moment.is_busy else [])


def _meant(attempt: Attempt, clause: Clause) -> list[Thing] | Hitch:
    if Cue.HERE in clause.cues:
        if attempt.moment.lost:
            return refuse(Say.LOST(attempt.moment.lost))
        here = Thing("", PLACE, attempt.pose.x, attempt.pose.y)
        return [attempt.situation.building.room_of(here) or here]
    things: list[Thing] = []
    for description in filter(None, (clause.target, clause.other, *clause.stops)):
        if description.having(Family.PERSON):
            return refuse(Say.NO_RULES())
        is_several = description.is_plural or description.quantifier in ("all", "any")
        if isinstance(found := (choosing.every if is_several else choosing.one)(attempt, description), Hitch):
            return found
        things += [found] if isinstance(found, Thing) else found
    attempt.focus = tuple(dict.fromkeys(things))
    return [*attempt.focus]


def _rule_about(thing: Thing, berth: float, attempt: Attempt, others: list[Fact]) -> Fact:
    """It takes the place of any that there is about the same thing."""
    outline, word = _room_outline(thing, attempt), _word_for(thing)
    the = word if word[-1].isdigit() or (thing.names and thing.kind != PLACE) else spoken(word)
    if outline is None:
        outline = circle(thing, berth + (0 if thing.kind == PLACE else thing.radius))
        the = f"the {metres(berth)} around {the}"
    rules = rules_among(attempt.moment.facts)
    taken = {rule.word for rule in (*rules, *others)}
    free = next(one for n in count(1) if (one := word if n == 1 else f"{word} {n}") not in taken)
    word = next((rule.word for rule in rules if _is_about(rule, thing, attempt)), free)
    return Fact(attempt.situation.site, "rule", word, outline, ((SPOKEN, the),))


def _word_for(thing: Thing) -> str:
    return (thing.id or "spot that I was on") if thing.kind == PLACE else label(thing)


def _room_outline(thing: Thing, attempt: Attempt) -> Outline | None:
    building = attempt.situation.building
    return building.rooms[building.numbers[thing.id]].polygon if thing.id in building.numbers else None


def _is_about(rule: Fact, thing: Thing, attempt: Attempt) -> bool:
    """By where it is, since either may have been renamed. An area that was drawn is about nothing."""
    if outline := _room_outline(thing, attempt):
        return rule.points == outline
    xs, ys = zip(*rule.points, strict=True)
    is_centred = distance(thing, thing._replace(x=sum(xs) / len(xs), y=sum(ys) / len(ys))) < SAME_SPOT
    return is_centred and rule.word.startswith(_word_for(thing))


def _rules_meant(attempt: Attempt, clause: Clause) -> list[Fact] | Hitch:
    """A rule still answers to its word once its room has been redrawn, or its object has gone."""
    rules = rules_among(attempt.moment.facts)
    if clause.amount:
        return [rule for rule in rules if rule.word == f"area {clause.amount.value:g}"]
    if echo(clause.target or Description()) in OWN_MASK and attempt.moment.mask and clause.target:
        return refuse(Say.OWN_MASK_STAYS())
    words = {echo(one) for one in (clause.target, clause.other) if one}
    by_word = [rule for rule in rules if rule.word in words]
    if isinstance(things := _meant(attempt, clause), Hitch):
        return by_word or things
    words = {*map(_word_for, things)}
    by_place = [rule for rule in rules if any(_is_about(rule, thing, attempt) for thing in things)]
    return [*dict.fromkeys(by_word + by_place)] or [rule for rule in rules if rule.word in words]
