"""Gathers all the ways in which a line says where not to go, and gives each step what it is to avoid."""

from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import Clause, Description, Family, Trait, just
from grounder.parsing.visiting_order import is_a_goal

_A_ROOM = just(Trait(Family.KIND, "room"))


def with_avoidances(clauses: list[Clause]) -> list[Clause]:
    """What is said apart holds for the whole line. What is said of one step holds for the others where it can."""
    clauses = [*map(_by_exclusion, clauses)]
    if not any(map(_drives, clauses)):
        return [*map(_as_a_rule, clauses)]
    rules, steps, shunned = [one for one in clauses if _is_a_standing_rule(one)], [], []
    for number, clause in enumerate(clauses):
        is_last = not any(map(_drives, clauses[number + 1 :]))
        if clause in rules:
            continue
        if _drives(clause) and not (is_last or clause.via) and (room := _ruled_out(clause.target)):
            shunned.append(Clause(Act.AVOID, room))
        elif is_only_a_way(clause) and (clause.negated or not clause.via):
            shunned += [*clause.avoiding, *_forbidden_by(clause)]
        elif clause.negated and not (is_last or clause.via or Cue.DESTINATION in clauses[-1].cues):
            steps.append(clause)  # "don't go to the lab, go to the hall" only changes the goal
            shunned += [one.cued(Cue.PERHAPS) for one in _forbidden_by(clause)]
        elif forbidden := _forbidden_by(clause):
            shunned += forbidden
        else:
            steps.append(clause)
            shunned += [one.cued(Cue.PERHAPS) for one in clause.avoiding if Cue.IN_ORDER not in one.cues]
            shunned += [Clause(Act.AVOID, clause.target).cued(Cue.PERHAPS)] if clause.word == "skip" else []
    has_one_goal = len({one.target for one in steps if _drives(one)}) == 1
    return [*rules, *(_avoiding(step, shunned, has_one_goal) for step in steps)]


def is_only_a_way(clause: Clause) -> bool:
    is_aimed = clause.target or clause.other or clause.amount or clause.stops or clause.cues & {Cue.BACK, Cue.START}
    return clause.act in (Act.GO, Act.VERBLESS) and bool(clause.via or clause.avoiding) and not is_aimed


def only_forbids(clause: Clause) -> bool:
    return clause.negated or clause.act is Act.BAN or (is_only_a_way(clause) and not clause.via)


def _is_a_standing_rule(clause: Clause) -> bool:
    """Beside an order, a plain "stay out of the lab" is about that order alone."""
    return (clause.act is Act.BAN or Cue.BARRED in clause.cues) and Cue.EN_ROUTE not in clause.cues


def _avoiding(step: Clause, shunned: list[Clause], is_the_only_goal: bool) -> Clause:
    """A step doesn't avoid its own goal, unless the line has no other, and so goes against itself."""
    if step.negated or not (step.act.is_a(Role.ORDER) or _drives(step)):
        return step
    left_out = {one.target for one in step.avoiding} | (set() if is_the_only_goal else {step.target})
    return step._replace(
        avoiding=(*step.avoiding, *dict.fromkeys(one for one in shunned if one.target not in left_out))
    )


def _drives(clause: Clause) -> bool:
    is_order = clause.act.is_a(Role.ORDER) and not clause.negated and clause.act not in (Act.PHOTO, Act.WAIT, Act.FACE)
    is_order |= clause.act is Act.BEYOND and bool(clause.other)  # the robot offers to carry it there
    return is_order and not (is_only_a_way(clause) and not clause.via)


def with_names_apart(clause: Clause) -> Clause:
    """A name needs nothing to tell it from another, so "the lab but not the hall" says where not to go."""
    names = clause.target.having(Family.NAME) if clause.target and is_a_goal(clause) else []
    others = [name for name in names if name.negated]
    if not (clause.target and 0 < len(others) < len(names)):
        return clause
    avoided = (Clause(Act.AVOID, just(name._replace(negated=False))) for name in others)
    named = clause.target._replace(traits=clause.target.traits.difference(others))
    return clause._replace(target=named, avoiding=(*clause.avoiding, *avoided))


def _by_exclusion(clause: Clause) -> Clause:
    """ "Through a room that isn't red" says where not to go."""
    barred = {stop: Clause(Act.AVOID, room) for stop in clause.via if (room := _ruled_out(stop.target))}
    via = tuple(stop for stop in clause.via if stop not in barred)
    return clause._replace(via=via, avoiding=(*clause.avoiding, *barred.values()))


def _ruled_out(stop: Description | None) -> Description | None:
    if not stop or stop.only(Family.KIND) != _A_ROOM or len(others := stop.traits - _A_ROOM.traits) != 1:
        return None
    (trait,) = others
    if trait.family is Family.EXCEPT:
        return trait.landmarks[0]
    return _A_ROOM.plus(trait._replace(negated=False)) if trait.negated else None


def _forbidden_by(clause: Clause) -> list[Clause]:
    """ "Stay out of the lab", "don't go through the lab" or "don't go near the sofa"."""
    is_negated = clause.negated and clause.act in (Act.GO, Act.CROSS) and not clause.cues & {Cue.DISMISSED, Cue.HERE}
    if not (is_negated or clause.act is Act.BAN) or (clause.target and clause.via):
        return []
    named = [
        clause.target,
        clause.other,
        *clause.stops,
        *(one for stop in clause.via for one in (stop.target, *stop.stops)),
    ]
    if clause.other and not clause.target:  # a region, such as "behind the sofa"
        named = [mark for trait in clause.other.traits for mark in trait.landmarks]
    return [Clause(Act.AVOID, one, amount=clause.amount) for one in named if one]


def _as_a_rule(clause: Clause) -> Clause:
    """With no drive in the line, "avoid the lab" can only be meant from now on."""
    if not (is_only_a_way(clause) and clause.avoiding):
        return clause
    first, *others = clause.avoiding
    if Cue.AROUND in first.cues:
        return Clause(Act.PATH, first.target, word="around")
    if clause.negated or clause.act is Act.VERBLESS or Cue.EN_ROUTE in first.cues:
        return Clause(Act.GO, first.target, negated=True, avoiding=clause.avoiding)
    return Clause(Act.BAN, first.target, amount=first.amount, stops=tuple(one.target for one in others if one.target))
