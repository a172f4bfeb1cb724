"""Stops, ways and what is to be avoided."""

from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Amount, Clause, Description, Family, Trait
from grounder.parsing.semantics.clauses import clause, cue, merged
from grounder.parsing.semantics.descriptions import both, landmark, single, trait

Options = tuple[Description, ...]


def with_stop(stop: Description, stops: tuple[Description, ...] = ()) -> tuple[Description, ...] | None:
    return (*stops, stop) if landmark(stop) else None


def many(stops: tuple[Description, ...]) -> tuple[Description, ...] | None:
    return stops if stops[1:] or stops[0].is_plural else None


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
