"""The functions that the grammar's rules build meanings with. Each returns None where the parts don't fit."""

from typing import Any

from grounder.acts import Act, Role
from grounder.cues import COMPASS, DIRECTIONS, LATERAL, LENGTHWISE, Cue
from grounder.lexicon import builtin
from grounder.meaning import GATES, SEVERAL, Amount, Clause, Control, Description, Family, TimeOfDay, Trait

CONVERSE = {"left": "right", "front": "behind", "above": "below", "on": "under"}
CONVERSE |= {second: first for first, second in CONVERSE.items()}
Options = tuple[Description, ...]

_ORDER_VERBS = frozenset({"go", "drive", "head", "move", "turn", "come", "take", "you", "please"})
_ANYTHING = Description()
_ONE_OF_EACH = {Family.KIND: "noun", Family.NOVEL: "noun", Family.PERSON: "noun"}
_ONE_OF_EACH |= {Family.COLOUR: "colour", Family.SIZE: "size"}


def trait(
    family: str, symbol: str = "", *landmarks: Description, view: str | None = None, rank: int | None = None
) -> Description:
    if (family, symbol) == (Family.RANK, "medium"):  # no scale ends in its middle
        family = Family.SIZE
    return Description(frozenset({Trait(Family(family), symbol, landmarks, view or "", rank or 1)}))


def anything() -> Description:
    return _ANYTHING


def both(first: Description | None, *others: Description | None) -> Description | None:
    """Everything that the parts say. Parts that were left out are passed over."""
    result = first or Description()
    for part in filter(None, others):
        if (result.within and part.within) or (result.shape and part.shape) or _clash(result, part):
            return None
        result = Description(
            result.traits | part.traits,
            part.number if result.number == 1 else result.number,
            result.quantifier or part.quantifier,
            result.shape or part.shape,
            result.members or part.members,
            result.within or part.within,
        )
    return result


def _clash(first: Description, second: Description) -> bool:
    for new in second.traits:
        if (role := _ONE_OF_EACH.get(new.family)) and not new.negated:
            for old in first.traits:
                if _ONE_OF_EACH.get(old.family) == role and not old.negated and old != new:
                    return True
    return False


def several(description: Description) -> Description:
    return description._replace(number=SEVERAL) if description.number == 1 else description


def counted(description: Description, number: float) -> Description | None:
    return description._replace(number=int(number)) if number == int(number) and 2 <= number <= 1000 else None


def quantified(description: Description, quantifier: str) -> Description:
    return description._replace(quantifier=quantifier)


def negated(description: Description) -> Description | None:
    if not description.without(Family.ELLIPSIS).traits and not description.within:
        return None
    first, *others = description.traits or [None]
    if first and not others and first.family in (Family.COLOUR, Family.ATTRIBUTE, Family.KIND, Family.NAME):
        return Description(frozenset({first._replace(negated=not first.negated)}))
    return trait(Family.EXCEPT, "", description)


def set_of(shape: str, members: Description = _ANYTHING) -> Description | None:
    if members.shape:
        return None
    count = 2 if shape == "pair" else members.number if members.number > 1 else SEVERAL
    return Description(number=count, shape=shape, members=members._replace(number=SEVERAL, quantifier=""))


def farthest_on(side: str, view: str | None) -> Description:
    """The last that way, or the most distant on that side: only the scene can tell."""
    return Description(frozenset({Trait(Family.RANK, side, (), view or "", is_loose=side in LATERAL)}))


def part_of(whole: Description) -> Description | None:
    return Description(within=whole) if whole.is_plural else None


def a_set(description: Description) -> Description | None:
    return description if description.shape else None


def plural(description: Description) -> Description | None:
    return description if description.is_plural else None


def between(first: Description, second: Description | None = None) -> Description | None:
    if second:
        return trait(Family.BETWEEN, "", first, second)
    return trait(Family.BETWEEN, "", first, first) if first.is_plural else None


def converse(relation: str, landmark: Description, view: str | None = None) -> Description:
    """From the landmark's side: a box that has a ball behind it is in front of a ball."""
    return trait(Family.RELATION, CONVERSE.get(relation, relation), landmark, view=view)


def single(description: Description) -> Description:
    return description._replace(number=1) if not description.shape else description


def definite(description: Description) -> Description | None:
    """One particular object, which can be given a name."""
    return None if description.quantifier or description.having(Family.NOVEL, Family.PERSON) else description


def particular(description: Description) -> Description | None:
    """ "Drive a square" and "go in circles" give a shape, and "go big" a manner."""
    is_vague = description.quantifier == "any" or description.number == SEVERAL
    return None if is_vague or Trait(Family.ELLIPSIS, "bare") in description.traits else description


def landmark(description: Description) -> Description | None:
    """In "on the far right" there is no far right thing that something is on."""
    is_bare = Trait(Family.ELLIPSIS, "bare") in description.traits
    return None if is_bare and not description.having(*GATES, Family.SIZE) and not description.within else description


def instead(wanted: Description, rejected: Description) -> Description:
    """In "not the red ball but the blue one", the blue one is a ball."""
    return (
        wanted.without(Family.ELLIPSIS).plus(*rejected.having(Family.KIND))
        if wanted.having(Family.ELLIPSIS)
        else wanted
    )


def impersonal(description: Description) -> Description | None:
    return None if description.having(Family.PERSON) else description


def not_robot(description: Description) -> Description | None:
    return None if Trait(Family.PERSON, "robot") in description.traits else description


def nearby() -> Description:
    return trait(Family.SIDE, "near", view="robot")


def named(whereabouts: Description) -> Description | None:
    """ "I'm in the lab" gives a place. "I'm in a hurry" and "I'm behind you" don't."""
    marks = (mark for one in whereabouts.traits for mark in one.landmarks)
    return whereabouts if any(not one.quantifier and one.having(Family.KIND, Family.NAME) for one in marks) else None


def waypoint(number: float) -> str:
    return f"waypoint {number:g}"


def axis(comparison: Description) -> str:
    return next((rank.symbol for rank in comparison.having(Family.RANK)), "")


def two(description: Description) -> Description | None:
    return description if description.number == 2 else None


def corner(first: str, second: str) -> Description | None:
    """One side from each axis, such as "back left"."""
    return (
        both(trait(Family.SIDE, first), trait(Family.SIDE, second))
        if (first in LATERAL) != (second in LATERAL)
        else None
    )


def beside(side: str | None, compass: str | None = None) -> str:
    """The relation that "to the ... of" makes of a side."""
    return {"back": "behind", "top": "above", "bottom": "below"}.get(side or "", side or compass or "")


def words(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def facing(side: str) -> Description:
    return trait(Family.ATTRIBUTE, f"facing={side}")


def plus(first: float, second: float | None) -> float:
    return first + (second or 0)


def negative(number: float) -> float:
    return -number


def point(x: float, y: float) -> tuple[float, float]:
    return float(x), float(y)


def bearing(compass: str) -> Amount:
    return Amount(45.0 * COMPASS.index(Cue(compass)), "degrees")


def ordinal(number: float) -> int:
    return max(round(number), 1)


def times(first: float | None, second: float) -> float:
    return second if first is None else first * second


def measure(number: float, unit: tuple[float, str] = (1, "")) -> Amount:
    return Amount(float(number * unit[0]), unit[1], unit[0])


def compound(first: Amount, second: Amount) -> Amount | None:
    """ "1 m and 20 cm", but not "1 m 100 cm" or "1 m 3 ft", which say one length twice."""
    is_a_remainder = first.unit == second.unit and second.scale < first.scale and second.value < first.scale
    is_whole = all(round(ratio, 6) % 1 == 0 for ratio in (first.value / first.scale, first.scale / second.scale))
    return second._replace(value=first.value + second.value) if is_a_remainder and is_whole else None


def in_units(number: float, unit: str) -> Amount:
    return Amount(float(number), unit)


def decimal(whole: float | None, tenths: float, hundredths: float | None) -> float:
    return (whole or 0) + tenths / 10 + (hundredths or 0) / 100


def clause(act: str, target: Description | None = None, *cues: str | None, **slots: Any) -> Clause:
    filled = {name: value for name, value in slots.items() if value is not None}
    return Clause(Act(act), target, cues=frozenset(map(Cue, filter(None, cues))), **filled)


def cue(*names: str | None, target: Description | None = None, **slots: Any) -> Clause:
    """Part of a motion, short of its verb."""
    return clause(Act.VERBLESS, target, *names, **slots)


def merged(first: Clause | None, *others: Clause | None) -> Clause | None:
    """One motion from its parts, in any order, if no slot is filled twice."""
    whole = first or Clause(Act.VERBLESS)
    for part in filter(None, others):
        cues = whole.cues | part.cues
        destination = whole.target or whole.other
        amount, first_via, first_avoiding = whole.amount or part.amount, whole.via, whole.avoiding
        if (
            Act.VERBLESS not in (whole.act, part.act)
            or (whole.amount and part.amount)
            or (whole.target and whole.act is not Act.TURN and Cue.AROUND in part.cues)
            or (Cue.EN_ROUTE in whole.cues and whole.act is Act.GO and part.target)
            or (whole.avoiding and part.target and part.target.having(Family.PRONOUN))
            or (destination and (part.target or part.other or part.cues & DIRECTIONS))
            or (cues & LATERAL and (part.target or part.other or Cue.FORWARD in cues))
            or len(cues & LATERAL) > 1
            or len(cues & LENGTHWISE) > 1
            or len(cues.intersection(COMPASS)) > 1
            or ((Act.TURN in (whole.act, part.act) or Cue.AROUND in cues) and amount and amount.unit == "metres")
        ):
            return None
        act = part.act if whole.act == Act.VERBLESS else whole.act
        filled = Clause._make(mine or its for mine, its in zip(whole, part, strict=True))
        whole = filled._replace(act=act, cues=cues, negated=False)
        whole = whole._replace(via=first_via + part.via, avoiding=first_avoiding + part.avoiding)
    return whole


def waiting(time: Amount | None) -> Clause | None:
    return None if time and time.unit != "seconds" else Clause(Act.WAIT, amount=time)


def staying(wait: Clause, place: Description) -> Clause:
    return wait._replace(target=place)


def at_each(deed: Clause) -> Clause | None:
    """Only what is done on the spot can be done at each stop."""
    is_on_the_spot = deed.act in (Act.PHOTO, Act.SURVEY, Act.TURN, Act.INSPECT) and not deed.target
    return deed.cued(Cue.EACH) if is_on_the_spot else None


def one_of(first: Any, second: Any = None) -> Any:
    return second if first is None else first


def with_stop(stop: Description, stops: tuple[Description, ...] = ()) -> tuple[Description, ...] | None:
    return (*stops, stop) if landmark(stop) else None


def numbered_room(number: float) -> Description:
    return trait(Family.NAME, f"room {number:g}")


def many(stops: tuple[Description, ...]) -> tuple[Description, ...] | None:
    return stops if stops[1:] or stops[0].is_plural else None


def duration(time: Amount) -> float | None:
    return time.value if time.unit == "seconds" and time.value > 0 else None


def time_of_day(said: float | str, half: str | None = None, past: int | None = None) -> TimeOfDay | None:
    """Of an hour, or of digits such as "17:30". "5.30 pm" is half past five."""
    if not isinstance(said, str) and round(said, 2) != said:
        return None
    hours, minutes = map(int, said.split(":") if isinstance(said, str) else f"{said:.2f}".split("."))
    if minutes > 59 or hours > 23 or (half and hours > 12 and half == "am") or (past and minutes):
        return None
    is_either_half = not half and 1 <= hours <= 12 and not str(said).startswith("0")
    hours = hours % 12 + 12 * (half == "pm") if half else hours
    return TimeOfDay((60 * hours + minutes + (past or 0)) % (24 * 60), is_either_half)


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


def unaimed(motion: Clause) -> Clause | None:
    """A particle goes before the goal. In "go to the box on", something has been left out."""
    return None if motion.target or motion.other or motion.cues & LATERAL or motion.act is Act.VERBLESS else motion


def chosen(wanted: Clause, rejected: Clause) -> Clause | None:
    """ "Left, not right" and "20 cm instead of 2 m" each set one thing against its like."""
    return wanted if bool(wanted.amount) == bool(rejected.amount) else None


def any_of(names: tuple[str, frozenset[str]]) -> Description:
    """Words that are part of several names."""
    return Description(frozenset({Trait(Family.NAME, names[0], ids=names[1])}))


def same(part: Any) -> Any:
    return part


def option(others: Options | None, one: Description) -> Options | None:
    is_nowhere = Trait(Family.PERSON, "robot") in one.traits or not (one.traits or one.shape or one.within)
    is_a_manner = Trait(Family.ELLIPSIS, "bare") in one.traits and not one.having(Family.COLOUR)  # "the long way"
    return None if is_nowhere or is_a_manner else (*(others or ()), one)


def several_of(options: Options) -> Options | None:
    return options if options[1:] else None


def one_more(stops: tuple[Options, ...] | None, options: Options) -> tuple[Options, ...]:
    return (*(stops or ()), options)


def any_colour(noun: Description, *colours: str) -> Options | None:
    """ "The red or blue room"."""
    found = tuple(filter(None, (both(trait(Family.COLOUR, colour), single(noun)) for colour in colours)))
    return found if len(found) == len(colours) else None


def each_colour(noun: Description, *colours: str) -> tuple[Options, ...] | None:
    return tuple((one,) for one in any_colour(noun, *colours) or ()) or None


def by_way_of(stops: tuple[Options, ...], *cues: str) -> Clause:
    """With "to", the robot stops at each, and doesn't just pass it."""
    act = Act.GO if Cue.TO in cues else Act.PASS
    via = tuple(Clause(act, stops=options) if options[1:] else Clause(act, options[0]) for options in stops)
    return cue(Cue.VIA, *(one for one in cues if one != Cue.TO), via=via)


def starting(origin: Description) -> Clause:
    return cue(Cue.STARTING, via=(Clause(Act.GO, origin).cued(Cue.STARTING),))


def by_then_to(verb: str | None, visit: str | None, stop: Description, goal: Description) -> Clause | None:
    """ "Go green to reach blue"."""
    return merged(Clause(Act.GO, goal), by_way_of(((stop,),))) if (verb or visit) == Act.GO else None


def choice_of_goals(verb: str | None, visit: str | None, options: Options, how: str | None) -> Clause | None:
    return clause(Act.TOUR, None, Cue.EITHER, how, stops=options) if (verb or visit) == Act.GO else None


def avoiding(shunned: Options, *cues: str, berth: Amount | None = None) -> Clause | None:
    if berth and berth.unit != "metres":
        return None
    return cue(avoiding=tuple(clause(Act.AVOID, one, *cues, amount=berth) for one in shunned))


def going(way: Clause) -> Clause:
    return way._replace(act=Act.GO)


def en_route(motion: Clause) -> Clause | None:
    return (
        motion.cued(Cue.EN_ROUTE)
        if motion.act is Act.GO and (motion.target or motion.via) and not motion.avoiding
        else None
    )


def precedence(earlier: Options | None, later: Options, *cues: str) -> Clause:
    """With "to", the later ones are ordered too, and not merely made to wait."""
    return clause(Act.ORDERING, None, *cues, stops=later, via=tuple(Clause(Act.GO, one) for one in earlier or ()))


def is_a_door(description: Description) -> bool:
    return any("door" in name.symbol.split() for name in description.having(Family.NAME)) or _is_a(description, "door")


def doorway(description: Description) -> Description | None:
    return description if is_a_door(description) else None


def screen(description: Description) -> Description | None:
    """To watch the television is to face it, but "watch the stairs" is a warning."""
    return description if _is_a(description, "television", "monitor", "screen") else None


def _is_a(description: Description, *kinds: str) -> bool:
    return any(builtin.kinds().symbol(noun.symbol.split()[-1]) in kinds for noun in description.having(Family.KIND))


def either(first: Any, second: Any) -> Any:
    return first or second


def about_things(question: Clause) -> Clause | None:
    return question if question.act.is_a(Role.SIGHTED) else None


def errand(question: Clause, *cues: str) -> Clause:
    """An order to find the answer."""
    return question._replace(act=Act.ERRAND, word=question.act, cues=frozenset(map(Cue, cues)))


def placed(question: Clause, place: Description, relation: str = "in") -> Clause | None:
    """With the place that was named apart from it: "in the lab, how many chairs are there?"."""
    where = trait(Family.RELATION, relation, place)
    if question.act is Act.SEE:
        return Clause(Act.WHAT, several(where))
    if question.act is Act.CHECK and question.other == _ANYTHING:
        return question._replace(other=where)
    about = question.target or _ANYTHING
    there = {one for one in about.traits if any(mark == mark.only(Family.PRONOUN) for mark in one.landmarks)}
    return question._replace(target=about._replace(traits=about.traits - there | where.traits))


def aimed(question: Clause, drive: Clause) -> Clause | None:
    """ "Go to the lab to see who is there"."""
    is_plain = drive.act is Act.GO and drive == Clause(Act.GO, drive.target, cues=drive.cues & {Cue.TO})
    return placed(question, drive.target) if is_plain and drive.target else None


def so_placed(thing: Description, claim: Description) -> Clause:
    """Whether "the ladder is in the lab" asks for any ladder there, and there may be none at all."""
    if thing.having(Family.KIND, Family.NOVEL) and claim == claim.only(Family.RELATION):
        return Clause(Act.EXISTS, thing.plus(*claim.traits))
    return Clause(Act.CHECK, thing, claim)


def ranked(description: Description) -> Description | None:
    return description if description.having(Family.RANK) else None


def of_people(said: Description) -> Description | None:
    """ "How many are sitting?" needs no noun."""
    return several(said) if said.having(Family.ATTRIBUTE) else None


def some_of(kind: str | None, new_plural: str) -> Description | None:
    """ "Some mops" are several, and "some coffee" is not."""
    if kind or new_plural.endswith("s"):
        return several(trait(Family.KIND, kind) if kind else trait(Family.NOVEL, new_plural))
    return None


def goal(person: str | None, name: str) -> Description:
    return trait(Family.PERSON, person) if person else trait(Family.NAME, name)


def no_signal(word: str) -> str | None:
    """ "When I say go, ..." and "when I say go turn left" teach nothing, though "when I say go home, ..." does."""
    first, *rest = word.split()
    return None if first in ("go", "start", "now", "so") and _ORDER_VERBS.issuperset(rest[:1]) else word


def on_signal(command: Clause, awaited: str) -> Clause:
    return command.cued(Cue.SIGNALLED, *{"on": [Cue.LOADED], "off": [Cue.UNLOADED]}.get(awaited, []))


def cued(command: Clause, name: str) -> Clause:
    return command.cued(Cue(name))


def lesson(said: Clause) -> Clause | None:
    return said if said.act.is_a(Role.LESSON) else None


def ruling(act: str, area: Clause, *cues: str) -> Clause | None:
    """What is said of an area: that it is barred, that it no longer is, or whether it is."""
    if area.target and area.target.having(Family.NAME) and area.target.having(Family.RANK):
        return None  # "never go to the lab first"
    return area._replace(act=Act(act)).cued(*map(Cue, cues))


def also_barred(area: Clause, *more: Description | None) -> Clause | None:
    """A list of three or more. Those after the second are in `stops`."""
    if not area.target or area.amount:
        return None
    other, *rest = filter(None, (area.other, *area.stops, *more))
    return area._replace(other=other, stops=tuple(rest))


def period(time: Amount) -> Amount | None:
    return time if time.unit == "seconds" else None


def forbidden(command: Clause) -> Clause:
    return command._replace(negated=True)
