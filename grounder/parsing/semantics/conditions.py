"""Tests, and what else steers a mission."""

from typing import Any

from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import SEVERAL, Amount, Clause, Control, Description, Family, TimeOfDay
from grounder.parsing.semantics.clauses import cue
from grounder.parsing.semantics.descriptions import both, not_robot, single, trait


def steering(act: str, control: Control | None = None, **slots: Any) -> Clause:
    return Clause(Act(act), control=(control or Control())._replace(**slots))


def tests(test: Clause, earlier: Control | None = None, either: str = "") -> Control | None:
    """ "A and B or C" could be taken two ways."""
    if earlier and earlier.tests[1:] and earlier.one_will_do != bool(either):
        return None
    return Control((*(earlier.tests if earlier else ()), test), bool(either))


def alike(first: Clause, second: Clause, either: str = "") -> Control | None:
    """In "a mop or a broom in the lab", both are looked for there."""
    return tests(second, tests(first._replace(other=first.other or second.other)), either)


def either_of(first: Clause, second: Clause) -> Control | None:
    """ "No mop or broom" is neither."""
    return alike(first, second.cued(Cue.UNTRUE)) if Cue.UNTRUE in first.cues else alike(first, second, "either")


def not_of_the_robot(control: Control) -> Control | None:
    """Waiting would not bring about "when you're in the lab"."""
    subjects = (test.target for test in control.tests if test.target)
    return None if any(not_robot(one) is None for one in subjects) else control


def opposite(control: Control) -> Control:
    is_joined = bool(control.tests[1:])
    return Control(tuple(map(untrue, control.tests)), is_joined and not control.one_will_do)


def untrue(test: Clause) -> Clause:
    return test._replace(cues=test.cues ^ {Cue.UNTRUE})


def some(things: Description, comparison: str = "", number: float | None = None) -> Clause:
    """A test of how many there are. Its `other` is where they are to be."""
    if number is None:
        comparison, number = ("exactly", things.number) if things.number > 1 else ("at_least", 1)
    things, holder = _apart_from_holder(things)
    return Clause(Act.TEST, things._replace(number=SEVERAL, quantifier=""), holder, Amount(number, ""), word=comparison)


def subject(thing: Description) -> Clause:
    """A test of one thing, unless any will do."""
    is_vague = thing.quantifier == "any" or (thing.is_plural and not thing.quantifier)
    return some(thing) if is_vague else Clause(Act.TEST, thing)


def held(test: Clause, within: Clause | None) -> Clause | None:
    return test if not within else None if test.other else test._replace(other=within.other).cued(*within.cues)


def in_view(test: Clause) -> Clause:
    """What the robot sees is in its own room, if there are rooms."""
    return test if test.other else test._replace(other=trait(Family.PERSON, "robot")).cued(Cue.PERHAPS)


def claimed(test: Clause, claim: Description) -> Clause | None:
    rest, holder = _apart_from_holder(claim)
    if holder and not rest.traits:
        return held(test, cue(other=holder))
    if test.amount:
        return (whole := both(test.target, claim)) and test._replace(target=whole)
    return test._replace(other=claim, word="is") if claim.traits else None


def vacant(room: Clause) -> Clause | None:
    nobody = untrue(some(trait(Family.KIND, "person")))
    return room.target and nobody._replace(other=single(room.target), cues=nobody.cues ^ room.cues)


def gauge(name: str, comparison: str, level: float | TimeOfDay) -> Clause:
    """A test of the battery, in percent, or of the clock."""
    if isinstance(level, TimeOfDay):
        return Clause(Act.TEST, word=comparison, text=name, control=Control(at=level))
    return Clause(Act.TEST, amount=Amount(level, ""), word=comparison, text=name)


def charge(level: str) -> Clause:
    return gauge("battery", *{"low": ("under", 20), "fine": ("at_least", 20), "full": ("at_least", 95)}[level])


def _apart_from_holder(things: Description) -> tuple[Description, Description | None]:
    holders = [one for one in things.having(Family.RELATION) if one.symbol == "in"]
    if len(holders) != 1:
        return things, None
    return things._replace(traits=things.traits - {*holders}), holders[0].landmarks[0]
