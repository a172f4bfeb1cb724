"""Unfolds errands, deliveries and messages into the steps that they stand for.

"Go and count the chairs in the lab, and come back" is: go to the lab and look, count, come back, report.
"""

from collections.abc import Iterator, Sequence

from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import NOUNS, Clause, Description, Family, Trait, just
from grounder.parsing.anaphora import pronoun_of
from grounder.parsing.semantics.errands import errand

ON, OFF, SIGNAL = "on", "off", "signal"  # what the robot may wait to be told: of its load, or just to go
IT = just(Trait(Family.PRONOUN, "it"))
COME_BACK = Clause(Act.GO, cues=frozenset({Cue.BACK, Cue.HITHER}))
_OF_ONE_THING = frozenset({Act.COLOUR, Act.SIZE, Act.CHECK, Act.WHERE, Act.VACANT})
_PLACINGS = ("in", "on", "under", "near", "touching", "behind", "front")


def unfolded(clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    steps: list[Clause] = []
    for clause in _signals_first(_loads_taken_up(clauses)):
        if steps and steps[-1].act is Act.FIND and clause == Clause(Act.WHAT, IT):
            clause = Clause(Act.WHAT, steps.pop().target)  # "find the largest one and tell me what it is"
        if steps and steps[-1].act.is_a(Role.SIGHTED) and is_go_and_see(clause):
            clause = as_an_errand(steps.pop())
        if clause.act is Act.VERBLESS and clause.cues >= {Cue.BACK, Cue.HERE}:
            clause = clause._replace(act=Act.GO)
        if _is_back_here(clause) and any(map(_goes_somewhere, steps)):
            clause = clause._replace(target=None).uncued(Cue.HERE, Cue.TO).cued(Cue.HITHER)
        steps += [clause] if clause.negated else _in_its_manner(_steps_of(clause, steps), clause)
    return tuple(_reported(steps))


def is_go_and_see(clause: Clause) -> bool:
    """ "Go and check" and "go count them" send the robot to see about the question before."""
    is_bare = clause.act is Act.INSPECT or (
        clause.word == Act.COUNT and pronoun_of(clause.target or IT) in ("it", "them")
    )
    return is_bare and Cue.IN_PERSON in clause.cues and not clause.negated


def as_an_errand(question: Clause) -> Clause:
    return errand(question, Cue.IN_PERSON)


def delivery(drive: Clause, *, is_loaded: bool = False) -> list[Clause]:
    loading = [] if is_loaded else [Clause(Act.WAIT_FOR, other=drive.target, word=ON)]
    if loading and (starts := [one for one in drive.via if Cue.STARTING in one.cues]):  # "from the lab to the hall"
        loading.insert(0, Clause(Act.GO, starts[0].target))
        drive = drive._replace(via=tuple(one for one in drive.via if one not in starts)).uncued(Cue.STARTING)
    return [*loading, drive.uncued(Cue.CARRYING, Cue.LOADED, Cue.FETCHED), Clause(Act.HAND_OVER)]


def is_a_return(clause: Clause) -> bool:
    """To where the command began, or to the speaker."""
    if clause.act is not Act.GO or clause.negated or clause.amount or clause.other or Cue.STRAIGHT in clause.cues:
        return False
    return bool(clause.target.having(Family.PERSON) if clause.target else clause.cues & {Cue.BACK, Cue.HERE})


def _is_back_here(clause: Clause) -> bool:
    """After a drive in the same line, "back here" is where the robot stood as it was said."""
    is_here = Cue.HERE in clause.cues or clause.target == just(Trait(Family.PERSON, "robot"))
    return is_a_return(clause) and is_here and Cue.BACK in clause.cues


def _in_its_manner(steps: list[Clause], whole: Clause) -> list[Clause]:
    """What an errand is to avoid, each of its drives avoids."""
    return [one._replace(avoiding=whole.avoiding) if one.act in (Act.GO, Act.FIND) else one for one in steps]


def _loads_taken_up(clauses: Sequence[Clause]) -> list[Clause]:
    """After "here's a parcel" or "I've put it on you", "take it to the lab" needs no arm."""
    found: list[Clause] = []
    for clause in clauses:
        last = found[-1] if found else Clause(Act.NONE)
        is_carrying = clause.act is Act.BEYOND and bool(clause.other or clause.word == "deliver") and not clause.negated
        goal = clause.other if is_carrying else clause.target if clause.act is Act.GO else None
        if last.act is Act.LOADED and goal and not is_a_return(clause):
            drive = Clause(Act.GO, goal, avoiding=clause.avoiding) if is_carrying else clause
            found[-1] = drive.cued(Cue.CARRYING, *([] if Cue.PERHAPS in last.cues else [Cue.LOADED]))
        elif (last.act, last.word) == (Act.WAIT_FOR, ON) and is_carrying and goal:
            found.append(Clause(Act.GO, goal, avoiding=clause.avoiding).cued(Cue.CARRYING, Cue.LOADED))
        elif last.act is Act.BEYOND and Cue.FETCHED in clause.cues and not clause.negated:
            found[-1] = last._replace(other=clause.target)
        elif Cue.CARRYING in last.cues and _only_urges(clause, is_carrying, goal, last):
            pass  # "this is for Anna, take it to her"
        else:
            found.append(clause.uncued(Cue.FETCHED))
    return found


def _only_urges(clause: Clause, is_carrying: bool, goal: Description | None, drive: Clause) -> bool:
    is_the_same = goal in (IT, drive.target) and not clause.negated
    return is_the_same or (is_carrying and not goal) or clause == Clause(Act.GO)


def _signals_first(clauses: Sequence[Clause]) -> list[Clause]:
    """ "Go to the lab when I say go" waits before it goes."""
    found: list[Clause] = []
    for clause in clauses:
        if Cue.SIGNALLED not in clause.cues:
            found.append(clause)
        elif clause.act is Act.WAIT_FOR:
            found.insert(len(found) - (clause is clauses[-1]), clause.uncued(Cue.SIGNALLED))
        else:
            word = ON if Cue.LOADED in clause.cues else OFF if Cue.UNLOADED in clause.cues else SIGNAL
            found += [Clause(Act.WAIT_FOR, word=word), clause.uncued(Cue.SIGNALLED, Cue.UNLOADED)]
    return found


def _steps_of(clause: Clause, before: list[Clause]) -> list[Clause]:
    if Cue.CARRYING in clause.cues:
        return delivery(clause, is_loaded=Cue.LOADED in clause.cues)
    if clause.act is Act.WAIT and clause.target:
        return [Clause(Act.GO, clause.target), clause._replace(target=None)]
    if clause.act is Act.INSPECT and clause.target:
        return [Clause(Act.GO, clause.target), Clause(Act.INSPECT)]
    if clause.act is Act.MESSAGE and clause.target and clause.target != clause.target.only(Family.NOVEL):
        return [Clause(Act.GO, clause.target), clause._replace(target=None)]
    if clause.act is Act.PHOTO and Cue.IN_PERSON in clause.cues:
        is_a_thing = clause.target and not clause.target.having(Family.NAME)
        return [Clause(Act.GO, clause.target or clause.other), Clause(Act.PHOTO, IT if is_a_thing else None)]
    if Cue.REPORTING in clause.cues:
        return [COME_BACK, Clause(Act.REPORT)]
    if clause.act is Act.ERRAND:
        return _errand(clause, before)
    if clause.act.is_a(Role.SIGHTED) and [one.act for one in before[-4:]] == [Act.GO, Act.INSPECT] * 2:
        looks = [number for number, one in enumerate(before[:-1]) if one.act is Act.INSPECT]
        for number in reversed(looks):  # "check the lab and the hall, and tell me who is there" is about both
            before.insert(number + 1, clause)
    if clause.act.is_a(Role.SIGHTED) and before and _goes_somewhere(before[-1]):
        return [clause] if before[-1].act is Act.INSPECT else [Clause(Act.INSPECT), clause]
    return [clause]


def _errand(clause: Clause, before: list[Clause]) -> list[Clause]:
    question = clause._replace(act=Act(clause.word), word="", cues=frozenset(), avoiding=())
    if Cue.HITHER in clause.cues:
        return [COME_BACK, question]
    earlier = next((one for one in reversed(before) if one.act.is_a(Role.SIGHTED)), None)
    if earlier and earlier.act is question.act and _is_a_place(question.target) and not question.other:
        question = _moved(earlier, question.target)  # "... in the lab and the kitchen"
    is_there = bool(before) and _goes_somewhere(before[-1])
    if visit := _visit(question, may_seek=not is_there and Cue.IN_PERSON in clause.cues):
        return visit
    if is_there:
        return _steps_of(question, before)
    return [Clause(Act.INSPECT, cues=clause.cues), question] if Cue.IN_PERSON in clause.cues else [question]


def _visit(question: Clause, *, may_seek: bool) -> list[Clause]:
    """To where the question says. Unless that has a name, the question then calls it "it", so it is chosen once."""
    for slot in ("other", "target"):
        about: Description = getattr(question, slot) or Description()
        placings = [one for one in about.having(Family.RELATION) if one.symbol in _PLACINGS and not one.negated]
        for placing in sorted(placings, key=lambda one: one.symbol != "in"):
            if (place := placing.landmarks[0]).having(Family.PERSON):
                continue
            drive = Clause(Act.GO, place)
            if _is_a_place(place):
                drive = drive.cued(Cue.IN_PERSON) if pronoun_of(question.target or about) else drive
            else:
                about = about._replace(traits=about.traits - {placing} | {placing._replace(landmarks=(IT,))})
            return [drive, Clause(Act.INSPECT), question._replace(**{slot: about})]  # type: ignore[arg-type]
    if question.target and question.act in _OF_ONE_THING and (may_seek or question.act is Act.VACANT):
        return [Clause(Act.GO, question.target), Clause(Act.INSPECT), question._replace(target=IT)]
    if may_seek and question.target and not question.target.quantifier and question.act is Act.EXISTS:
        is_one = question.target.having(*NOUNS) and Trait(Family.KIND, "person") not in question.target.traits
        return [Clause(Act.FIND, question.target), Clause(Act.WHERE, IT)] if is_one else []
    return []


def _moved(question: Clause, place: Description | None) -> Clause:
    about = (question.target or Description()).without(Family.RELATION)
    return question._replace(target=about.plus(Trait(Family.RELATION, "in", (place or Description(),))))


def _is_a_place(description: Description | None) -> bool:
    return description is not None and bool(description.traits) and description == description.only(Family.NAME)


def _goes_somewhere(clause: Clause) -> bool:
    is_aimed = clause.act in (Act.GO, Act.FIND, Act.MENTION, Act.VERBLESS) and clause.target
    return bool(is_aimed or clause.act is Act.INSPECT) and not (clause.negated or is_a_return(clause))


def _reported(steps: list[Clause]) -> Iterator[Clause]:
    """What is found out before coming back is kept until then."""
    back = next((number for number, one in enumerate(steps) if number and is_a_return(one)), None)
    if back is None:
        yield from _told_on_the_spot(steps)
        return
    away, later = [one for one in steps[:back] if one.act is not Act.REPORT], steps[back + 1 :]
    wants_word = bool(later) and later[0].act is Act.REPORT
    if away and away[0].act.is_a(Role.SIGHTED):  # "count the chairs in the lab and come back" can only mean going
        away[:1] = _visit(away[0], may_seek=False) or away[:1]
    is_away = any(map(_goes_somewhere, away))
    has_asked = any(one.act.is_a(Role.SIGHTED) for one in away)
    if is_away and later and later[0].act.is_a(Role.SIGHTED):  # "come back and tell me who is there"
        asked = later.pop(0)
        away += [] if any(_asks_again(asked, one) for one in away) else _steps_of(asked, away)
    elif wants_word and not has_asked and away and _goes_somewhere(away[-1]):
        away += _steps_of(_implied_by(away[-1]), away)
    is_held = is_away and any(one.act.is_a(Role.SIGHTED) for one in away)
    yield from (_held(one) if is_held and one.act.is_a(Role.SIGHTED) else one for one in away)
    is_an_errand = is_held or any(one.act in (Act.MESSAGE, Act.HAND_OVER) for one in away)
    yield steps[back].cued(Cue.HITHER) if is_an_errand and not steps[back].target else steps[back]
    yield from [Clause(Act.REPORT)] if is_held else []
    yield from _reported(later[1:] if wants_word else later)


def _told_on_the_spot(steps: list[Clause]) -> Iterator[Clause]:
    """ "And let me know" adds nothing to a question."""
    for number, step in enumerate(steps):
        last = steps[number - 1] if number else None
        if step.act is Act.REPORT and last:
            yield from _steps_of(_implied_by(last), [last]) if _goes_somewhere(last) else []
        elif step.act is Act.INSPECT and last and step is steps[-1]:
            yield from (step.uncued(Cue.IN_PERSON) if _goes_somewhere(last) else step, Clause(Act.SEE))
        elif not (last and _asks_again(step, last)):
            yield step


def _implied_by(drive: Clause) -> Clause:
    return Clause(Act.WHERE, IT) if drive.act is Act.FIND else Clause(Act.SEE)


def _asks_again(question: Clause, earlier: Clause) -> bool:
    """ "Count the chairs, and tell me how many there are"."""
    now, then = question.target or IT, earlier.target or IT
    return question.act is earlier.act is Act.COUNT and now.without(Family.PRONOUN).traits <= then.traits


def _held(question: Clause) -> Clause:
    return question._replace(act=Act.FIND_OUT, word=question.act)
