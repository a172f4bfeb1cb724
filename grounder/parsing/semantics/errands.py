"""Questions that the robot may go and see about."""

from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import Clause, Description, Family
from grounder.parsing.semantics.descriptions import ANYTHING, several, trait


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
    if question.act is Act.CHECK and question.other == ANYTHING:
        return question._replace(other=where)
    about = question.target or ANYTHING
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
