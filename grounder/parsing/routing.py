"""Ties what a line says about the way to the steps that it is about.

"On your way to the lab, swing by the kitchen, but don't go through the hall" is three clauses as it is read. It leaves
here as two steps, the kitchen and then the lab, each of which avoids the hall.
"""

from grounder.acts import Act, Role
from grounder.cues import COMPASS, LATERAL, Cue
from grounder.meaning import NOUNS, Clause, Description, Family, Trait, just
from grounder.parsing.semantics import is_a_door
from grounder.parsing.visiting_order import in_order, is_a_goal

_SETTING_OFF = frozenset({Cue.FORWARD, Cue.BACK, Cue.VAGUE, *COMPASS})


def routed(clauses: list[Clause]) -> tuple[list[Clause], bool]:
    """The steps in the order that they are to be taken, and whether all that was said of the way has a place in them."""
    destinations = [one for one in clauses if Cue.DESTINATION in one.cues]
    is_bound = not destinations or any(_may_lead_there(one) for one in clauses if one not in destinations)
    restated = [one for one in clauses if one.act is Act.PASS]  # "go to the lab. After the lab, go to the hall"
    is_bound &= all(
        any(one.target == other.target for other in clauses[: clauses.index(one)]) and one is not clauses[-1]
        for one in restated
    )
    clauses = [one for one in clauses if one not in restated]
    if clauses and clauses[0] in destinations:
        clauses = [*clauses[1:], clauses[0]]
    clauses, is_ordered = in_order(_without_bearings(_en_route_first(clauses)))
    steps = _with_ways(_with_avoidances([_by_exclusion(_by_name(one)) for one in clauses]))
    return [*map(_plain, steps)], is_bound and is_ordered


def _plain(step: Clause) -> Clause:
    """Without the cues that have now been dealt with."""
    is_aimed = step.target or step.other or step.stops
    return step.uncued(
        Cue.DESTINATION, Cue.EN_ROUTE, *([Cue.VIA, Cue.STARTING] if is_aimed and step.via and not step.amount else [])
    )


def _may_lead_there(clause: Clause) -> bool:
    """ "Avoid the lab on the way to the hall" orders the hall. "The box on the way to the hall" doesn't."""
    return clause.act in (Act.GO, Act.CROSS, Act.LEAVE, Act.BAN) or bool(clause.avoiding or clause.via)


def _is_only_a_way(clause: Clause) -> bool:
    is_aimed = clause.target or clause.other or clause.amount or clause.stops or clause.cues & {Cue.BACK, Cue.START}
    return clause.act in (Act.GO, Act.VERBLESS) and bool(clause.via or clause.avoiding) and not is_aimed


def _en_route_first(clauses: list[Clause]) -> list[Clause]:
    """ "Go to the lab, and swing by the kitchen on the way." """
    placed: list[Clause] = []
    for clause in clauses:
        goals = [number for number, one in enumerate(placed) if is_a_goal(one) and Cue.EN_ROUTE not in one.cues]
        is_earlier = (
            goals and Cue.EN_ROUTE in clause.cues and not clause.negated and (is_a_goal(clause) != bool(clause.via))
        )
        placed.insert(goals[-1] if is_earlier else len(placed), clause)
    return placed


def _without_bearings(clauses: list[Clause]) -> list[Clause]:
    """In "head north and enter the lab", the first step only says where the lab lies."""

    def is_a_bearing(clause: Clause, then: Clause) -> bool:
        is_bare = clause == Clause(Act.GO, cues=clause.cues) and clause.cues & _SETTING_OFF - {Cue.BACK, Cue.VAGUE}
        leads_on = then.via or then.act is Act.CROSS or (is_a_goal(then) and _is_a_place(then.target))
        return bool(is_bare and not clause.cues & LATERAL and leads_on and not then.negated)

    return [one for one, then in zip(clauses, [*clauses[1:], Clause(Act.LINK)]) if not is_a_bearing(one, then)]  # noqa: B905


def _by_name(clause: Clause) -> Clause:
    """A name needs nothing to tell it from another, so "the lab but not the hall" says where not to go."""
    target = clause.target
    if not (target and is_a_goal(clause) and any(not name.negated for name in target.having(Family.NAME))):
        return clause
    others = [just(name._replace(negated=False)) for name in target.having(Family.NAME) if name.negated]
    avoided = tuple(Clause(Act.AVOID, one) for one in others)
    named = target._replace(
        traits=frozenset(one for one in target.traits if not (one.negated and one.family is Family.NAME))
    )
    return clause._replace(target=named, avoiding=clause.avoiding + avoided)


def _by_exclusion(clause: Clause) -> Clause:
    """ "Through a room that isn't red" says where not to go."""
    barred = {stop: ruled_out for stop in clause.via if (ruled_out := _ruled_out(stop.target))}
    avoided = tuple(Clause(Act.AVOID, room) for room in barred.values())
    return clause._replace(
        via=tuple(one for one in clause.via if one not in barred), avoiding=clause.avoiding + avoided
    )


def _ruled_out(stop: Description | None) -> Description | None:
    room = just(Trait(Family.KIND, "room"))
    if not stop or stop.only(Family.KIND) != room or len(others := stop.traits - room.traits) != 1:
        return None
    (trait,) = others
    return (
        room.plus(trait._replace(negated=False))
        if trait.negated
        else next(iter(trait.landmarks), None)
        if trait.family is Family.EXCEPT
        else None
    )


def _with_avoidances(clauses: list[Clause]) -> list[Clause]:
    """What is to be avoided holds for the whole line, though for other steps than its own only where that can be."""
    if not any(map(_drives, clauses)):
        return [*map(_as_a_rule, clauses)]
    rules = [one for one in clauses if is_a_standing_rule(one)]
    steps, for_all, if_possible = [], [], []
    for number, clause in enumerate(clauses):
        is_last = not any(map(_drives, clauses[number + 1 :]))
        if clause in rules:
            continue
        if _drives(clause) and not is_last and not clause.via and (room := _ruled_out(clause.target)):
            for_all.append(Clause(Act.AVOID, room))
        elif _is_only_a_way(clause) and (clause.negated or not clause.via):
            for_all += [*clause.avoiding, *_shunned(clause._replace(avoiding=()))]
        elif shunned := _shunned(clause):
            is_a_change_of_goal = not is_last and not clause.via and Cue.DESTINATION not in clauses[-1].cues
            steps += [clause] if is_a_change_of_goal and clause.negated else []
            for_all += [one.cued(Cue.PERHAPS) if is_a_change_of_goal and clause.negated else one for one in shunned]
        else:
            steps.append(clause)
            if_possible += [one.cued(Cue.PERHAPS) for one in clause.avoiding if Cue.LIKEWISE not in one.cues]
    goals = [one.target for one in steps if _drives(one)]

    def avoiding(step: Clause) -> Clause:
        others = [one for one in (*for_all, *if_possible) if one.target != step.target or len(set(goals)) == 1]
        own = {one.target for one in step.avoiding}
        return step._replace(avoiding=(*step.avoiding, *dict.fromkeys(one for one in others if one.target not in own)))

    return [*rules, *(avoiding(one) if one.act.is_a(Role.ORDER) and not one.negated else one for one in steps)]


def _drives(clause: Clause) -> bool:
    is_order = clause.act.is_a(Role.ORDER) and not clause.negated and clause.act not in (Act.PHOTO, Act.WAIT, Act.FACE)
    return is_order and not (_is_only_a_way(clause) and not clause.via)


def is_a_standing_rule(clause: Clause) -> bool:
    return (clause.act is Act.BAN or Cue.BARRED in clause.cues) and Cue.EN_ROUTE not in clause.cues


def _shunned(clause: Clause) -> list[Clause]:
    """What "stay out of the lab" and "don't go through the lab" would have the robot avoid."""
    is_forbidden = clause.negated and clause.act in (Act.GO, Act.CROSS) and not clause.cues & {Cue.DISMISSED, Cue.HERE}
    if not (is_forbidden or clause.act is Act.BAN) or (clause.target and clause.via):
        return []
    marks = (
        [mark for trait in clause.other.traits for mark in trait.landmarks]
        if clause.other and not clause.target
        else []
    )
    named = [
        clause.target,
        *(marks or [clause.other]),
        *(one for stop in clause.via for one in (stop.target, *stop.stops)),
    ]
    return [Clause(Act.AVOID, one, amount=clause.amount) for one in named if one]


def _as_a_rule(clause: Clause) -> Clause:
    """With no drive in the line, "avoid the lab" can only be meant from now on."""
    if not (_is_only_a_way(clause) and clause.avoiding):
        return clause
    first, *others = clause.avoiding
    if Cue.AROUND in first.cues:
        return Clause(Act.PATH, first.target, word="around")
    if clause.negated or Cue.EN_ROUTE in first.cues:
        return Clause(Act.GO, first.target, cues=frozenset({Cue.VIA}), negated=True)
    return Clause(Act.BAN, first.target, amount=first.amount, stops=tuple(one.target for one in others if one.target))


def _with_ways(clauses: list[Clause]) -> list[Clause]:
    """A step that only passes through somewhere becomes the way to the next goal."""
    steps: list[Clause] = []
    for clause in clauses:
        while steps and is_a_goal(clause) and (way := _as_a_way(steps[-1], clause)) is not None:
            before = steps.pop()
            clause = clause._replace(
                via=way + clause.via, avoiding=tuple(dict.fromkeys(before.avoiding + clause.avoiding))
            )
        steps.append(clause)
    return [*map(_aimed, steps)]


def _as_a_way(step: Clause, goal: Clause) -> tuple[Clause, ...] | None:
    if step.negated:
        return None
    if _is_only_a_way(step):
        return step.via
    if step.act is Act.TOUR and Cue.EITHER in step.cues:
        return (*step.via, Clause(Act.PASS, stops=step.stops))
    if not _is_a_place(goal.target):
        return None
    if step.act is Act.LEAVE:
        return (Clause(Act.PASS, step.target),) if step.target else ()
    if step.act in (Act.GO, Act.CROSS, Act.MENTION) and step.target and is_a_door(step.target):
        return (*step.via, Clause(Act.PASS if step.act is Act.CROSS else Act.GO, step.target))
    return None


def _aimed(step: Clause) -> Clause:
    """ "Go through the hall and the lab" ends in the lab."""
    if not (_is_only_a_way(step) and step.via and step.act is Act.GO) or step.negated:
        return step
    last = step.via[-1]
    if last.target and is_a_door(last.target):
        return step._replace(act=Act.CROSS, target=last.target, via=step.via[:-1]).uncued(Cue.VIA)
    aimed = step._replace(target=last.target, stops=last.stops, via=step.via[:-1]).uncued(Cue.VIA)
    return aimed._replace(act=Act.TOUR).cued(Cue.EITHER, Cue.NEAREST_FIRST) if last.stops else aimed


def _is_a_place(goal: Description | None) -> bool:
    """It may be a room: "the lab", "the blue room", "blue"."""
    nouns = [noun for noun in goal.having(*NOUNS) if noun.symbol != "room"] if goal else []
    return bool(goal and (goal.having(Family.NAME) or not nouns) and not goal.having(Family.PERSON, Family.PRONOUN))
