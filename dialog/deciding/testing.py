"""Tries the test of an "if" or an "until" against what is known. What can't be checked is refused, never guessed."""

import operator
from dataclasses import replace

from dialog.deciding import choosing, locating
from dialog.deciding.attempt import Attempt, Hitch, Truth, ask, handles, refuse
from dialog.deciding.looping import time_in_words
from dialog.state.plan import Condition, Plan, Series
from dialog.state.steps import GoTo, Spin
from grounder.acts import Act
from grounder.building import PLACE
from grounder.cues import Cue
from grounder.lexicon import builtin
from grounder.meaning import NOUNS, Clause, Description, Family, Trait, among, just
from grounder.parsing.semantics.descriptions import both
from nlg.replies import Say
from nlg.wording import a, echo, said
from world.geometry import Located, distance
from world.scene import Place, Thing

AT = 1.5  # metres from a thing's edge, within which something is "there"
_COMPARISONS = {
    "over": (operator.gt, "more than", "at_most"),
    "under": (operator.lt, "fewer than", "at_least"),
    "at_least": (operator.ge, "at least", "under"),
    "at_most": (operator.le, "at most", "over"),
    "exactly": (operator.eq, "exactly", "other"),
    "other": (operator.ne, "other than", "exactly"),
}  # each with its words, and its opposite
_ROBOT = Trait(Family.PERSON, "robot")


def courses(condition: Condition, attempt: Attempt, rest: Plan) -> tuple[Plan, Plan, Plan]:
    """What is left once its first test has been tried: in fact, in the likeliest event, and in the other."""
    passed = bool(attempt.verdict and attempt.verdict.passed)
    likeliest, other = (Series((condition.given(verdict), rest)) for verdict in (passed, not passed))
    if not attempt.steps:
        return likeliest, likeliest, other
    again = condition.tests[0]._replace(searched_from=attempt.pose)  # once it has looked around
    return Series((replace(condition, tests=(again, *condition.tests[1:])), rest)), likeliest, other


@handles(Act.FINISH)
def finish(attempt: Attempt, clause: Clause) -> None:
    attempt.ends_plan = True


@handles(Act.TEST)
def test(attempt: Attempt, clause: Clause) -> Hitch | None:
    if not clause.target:
        return _time_of_day(attempt, clause) if clause.control else _battery(attempt, clause)
    for part in (part for whole in (clause.target, clause.other) if whole for part in whole.parts()):
        if new := [trait.symbol for trait in part.having(Family.NOVEL, Family.QUALITY)]:
            return refuse(Say.UNKNOWN_WORD(new), Say.NONE_DONE())
    if attempt.moment.lost and any(one and _ROBOT in one.traits for one in (clause.target, clause.other)):
        return locating.lost(attempt.moment)
    if clause.word == "is":
        return _description(attempt, clause, clause.target)
    if isinstance(holder := _holder(attempt, clause), Hitch):
        return holder
    return (_count if clause.amount else _whereabouts)(attempt, clause, clause.target, holder)


def _settle(attempt: Attempt, is_true: bool, affirmed: str, denied: str, found: str = "") -> Hitch | None:
    is_untrue = Cue.UNTRUE in attempt.task.clause.cues
    attempt.verdict = Truth(is_true != is_untrue, denied if is_untrue else affirmed)
    return None if attempt.steps else attempt.say(Say.CLAUSE(found or (affirmed if is_true else denied)))


def _unknown(claim: str, reason: str = "") -> Hitch:
    return refuse(Say.NOT_CHECKABLE(claim, reason), Say.NONE_DONE())


def _battery(attempt: Attempt, clause: Clause) -> Hitch | None:
    assert clause.amount
    if (battery := attempt.moment.battery) is None:
        return refuse(Say.NO_BATTERY(), Say.NONE_DONE())
    (holds, _, opposite), level = _COMPARISONS[clause.word], clause.amount.value
    affirmed, denied = (f"my battery is {word.replace('_', ' ')} {level:g}%" for word in (clause.word, opposite))
    return _settle(attempt, holds(100 * battery, level), affirmed, denied, f"my battery is at {battery:.0%}")


def _time_of_day(attempt: Attempt, clause: Clause) -> Hitch | None:
    assert clause.control and clause.control.at
    time, (minutes, is_either_half) = attempt.moment.time, clause.control.at
    if is_either_half:
        return _unknown(f"you mean {time_in_words(clause.control.at, time)}", 'please say "am" or "pm"')
    is_past = 60 * time.local.hour + time.local.minute >= minutes
    claims = [f"it is {word} {minutes // 60:02}:{minutes % 60:02}" for word in ("after", "before")]
    affirmed, denied = claims if clause.word == "over" else claims[::-1]
    return _settle(attempt, is_past == (clause.word == "over"), affirmed, denied, f"it is {time.local:%H:%M}")


def _holder(attempt: Attempt, clause: Clause) -> Thing | Hitch | None:
    """The room or the thing that the test is about. With none named, it is the room that the robot was just sent to."""
    building, place, is_implied = attempt.situation.building, clause.other, Cue.PERHAPS in clause.cues
    if not place:
        goals = [step.target for step in attempt.topic.steps_so_far if isinstance(step, GoTo)]
        is_sent_in = goals and isinstance(goals[-1], Place) and goals[-1].name in building.numbers
        return building.room_of(attempt.pose) if is_sent_in else None
    if _ROBOT in place.traits:
        return building.room_of(attempt.pose)
    if place == clause.target and place.having(Family.AMONG):  # "if she is there", with only her in mind
        return ask(Say.WHERE_THERE())
    if is_implied:
        found = attempt.situation.believe(place).fitting()
        return found[0] if len(found) == 1 and found[0].id in building.numbers else None
    if isinstance(holder := choosing.one(attempt, place._replace(number=1)), Hitch):
        return holder
    if holder.id in building.numbers or Cue.NEAR in clause.cues:
        return holder
    if holder.kind == PLACE:
        return refuse(Say.ONLY_A_SPOT(attempt.name(holder)), Say.NONE_DONE())
    return _unknown(f"anything is in {attempt.name(holder)}")


def _is_within(attempt: Attempt, thing: Located, holder: Thing | None) -> bool:
    building = attempt.situation.building
    if not holder or holder.id in building.numbers:
        return not holder or building.room_of(thing) == holder
    return thing != holder and distance(thing, holder) - holder.radius <= AT


def _place_in_words(attempt: Attempt, holder: Thing | None) -> str:
    if not holder:
        return ""
    return f" {'in' if holder.id in attempt.situation.building.numbers else 'at'} {attempt.name(holder)}"


def _count(attempt: Attempt, clause: Clause, things: Description, holder: Thing | None) -> Hitch | None:
    assert clause.amount
    belief, where = attempt.situation.believe(things), _place_in_words(attempt, holder)
    fitting = (one for one in belief.fitting() if one.kind != PLACE or things.having(*NOUNS))
    found = [one for one in fitting if _is_within(attempt, one, holder)]
    asked = " where I am" if holder and clause.other and _ROBOT in clause.other.traits else where
    (holds, words, opposite), number = _COMPARISONS[clause.word], clause.amount.value
    person = next((one for one in belief.fitting() if one.kind == "person" and things.having(Family.NAME)), None)
    if person and holder and (clause.word, number) == ("at_least", 1) and attempt.situation.scene.complete:
        name, attempt.focus = attempt.name(person), (person,)
        outcome = f"{name} is{'' if found else ' not'}{where}"
        return _settle(attempt, bool(found), f"{name} is{asked}", f"{name} is not{asked}", outcome)
    if is_any := (clause.word, number) == ("at_least", 1):
        affirmed, denied = (_there_are(count, things) + asked for count in (1, 0))
    else:
        many = f"{number:g} {echo(things._replace(number=1), several=number != 1)}{asked}"
        verb = "is" if number == 1 else "are"
        affirmed, denied = f"there {verb} {words} {many}", f"there {verb} {_COMPARISONS[opposite][1]} {many}"
    sure = [one for one in found if one.kind and not belief.unchecked(one)]
    if holds(len(sure), number) != holds(len(found), number) and attempt.situation.scene.complete:
        return _unknown(affirmed, "I don't know enough about what is there")
    is_settled = holds(len(sure), number) == holds(float("inf"), number) and len(sure) >= number
    if not is_settled and (hitch := _look_first(attempt, things, holder, affirmed)):
        return hitch
    attempt.focus = tuple(sure) if len(sure) == 1 or not holder else (holder,)
    seen = "" if attempt.situation.scene.complete or (is_any and sure) else ", as far as I can see"
    return _settle(attempt, holds(len(sure), number), affirmed, denied, _there_are(len(sure), things) + where + seen)


def _there_are(count: int, things: Description) -> str:
    one = echo(things._replace(number=1))
    if count > 1:
        return f"there are {count} {echo(things, several=True)}"
    if one == "person":
        return f"there is {'someone' if count else 'nobody'}"
    return f"there is {a(one) if count else f'no {one}'}"


def _look_first(attempt: Attempt, things: Description, holder: Thing | None, claim: str) -> Hitch | None:
    """Where there is more to discover, only a look around on the spot can show that something is missing."""
    if attempt.situation.scene.complete:
        return None
    seen, kinds = attempt.moment.seen, {builtin.kinds().symbol(one.symbol) for one in things.having(Family.KIND)}
    if not seen or not kinds <= seen.recognised:
        return _unknown(claim, "I might not recognise one")
    if holder and not _is_within(attempt, attempt.pose, holder):
        return _unknown(claim, "I would have to be there to see")
    return None if attempt.task.searched_from else attempt.take(Spin(360))


def _whereabouts(attempt: Attempt, clause: Clause, subject: Description, holder: Thing | None) -> Hitch | None:
    if not holder:
        return _unknown("that is here", "I'm in no room that I know of")
    where = _place_in_words(attempt, holder)
    if _ROBOT in subject.traits:
        attempt.focus = (holder,)
        return _settle(attempt, _is_within(attempt, attempt.pose, holder), f"I'm{where}", f"I'm not{where}")
    if subject.having(Family.PERSON):
        if not (speaker := attempt.situation.scene.speaker):
            return refuse(Say.WHERE_ARE_YOU())
        return _settle(attempt, _is_within(attempt, speaker, holder), f"you are{where}", f"you are not{where}")
    if subject.quantifier == "all" and not subject.having(Family.NAME):  # "both Anna and..."
        if isinstance(every := choosing.every(attempt, subject), Hitch):
            return every
        name, is_true = f"all the {echo(subject)}", all(_is_within(attempt, one, holder) for one in every)
        return _settle(attempt, is_true, f"{name} are{where}", f"not {name} are{where}")
    belief = attempt.situation.believe(subject := subject._replace(number=1, quantifier=""))
    verdicts = {_is_within(attempt, one, holder) for one in belief.fitting()}
    if len(belief.fitting()) > 1 and len(verdicts) == 1:  # whichever is meant
        name, is_true = f"the {echo(subject)}", verdicts.pop()
    elif isinstance(thing := choosing.one(attempt, subject), Hitch):
        return thing
    else:
        name, is_true = attempt.name(thing), _is_within(attempt, thing, holder)
        name = f"the {echo(subject)}" if not thing.names and subject.having(*NOUNS) else name
    return _settle(attempt, is_true, f"{name} is{where}", f"{name} is not{where}")


def _description(attempt: Attempt, clause: Clause, subject: Description) -> Hitch | None:
    if isinstance(thing := choosing.one(attempt, subject), Hitch):
        return thing
    claim = (clause.other or Description()).without(Family.ELLIPSIS)
    # "Nearest" and "big" compare it with its like. Anything else is true or false of it alone.
    field = subject.only(Family.KIND) if claim.having(Family.RANK, Family.SIZE) else just(among([thing]))
    belief = attempt.situation.believe(both(field, claim) or claim)
    name = f"the {echo(subject)}" if not thing.names and subject.having(*NOUNS) else attempt.name(thing)
    it_is = "I'm" if _ROBOT in subject.traits else "you are" if subject.having(Family.PERSON) else f"{name} is"
    words = " and ".join(map(said, claim.having(*Family))).replace("that isn't", "not")
    marks = (mark for trait in claim.traits for mark in trait.landmarks if not mark.having(Family.PERSON))
    if belief.unchecked(thing) or not all(attempt.situation.believe(mark).is_seen for mark in marks):
        return _unknown(f"{it_is} {words}")
    is_true = thing in belief.fitting() and sum(chance for _, chance in belief.ranked) >= choosing.SURE_ENOUGH
    return _settle(attempt, is_true, f"{it_is} {words}", f"{it_is} not {words}".replace("not not ", ""))
