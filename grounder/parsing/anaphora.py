"""Pronouns, "one" and corrections, resolved against earlier descriptions."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from grounder.acts import Act
from grounder.cues import DIRECTIONS, NUDGES, Cue
from grounder.lexicon import builtin
from grounder.meaning import FILTERS, GATES, NOUNS, Clause, Description, Family, Trait, just


def pronoun_of(description: Description) -> str:
    return next((trait.symbol for trait in description.having(Family.PRONOUN)), "")


def looks_of(description: Description) -> Description:
    """The labels that a description asks for; a set's are its members'."""
    return (description.members or description).only(*GATES)


@lru_cache(maxsize=4096)
def compatible(first: Description, second: Description) -> bool:
    """Whether one object could answer to the labels of both."""
    nouns = [{trait.family for trait in looks_of(one).having(Family.KIND, Family.NOVEL)} for one in (first, second)]
    if all(nouns) and nouns[0] != nouns[1]:
        return False
    for family in (*NOUNS, Family.COLOUR):
        words = builtin.kinds() if family == Family.KIND else builtin.colours() if family == Family.COLOUR else None
        asked = [
            {words.symbol(t.symbol) if words else t.symbol for t in looks_of(one).having(family) if not t.negated}
            for one in (first, second)
        ]
        if all(asked) and asked[0] != asked[1]:
            return False
    return True


def hinted(description: Description, earlier: Description) -> Description:
    """Prefer the earlier kind and then colour, where the description names none and something has them."""
    if description.having(Family.HINT, Family.NAME, Family.NOVEL) or description.shape:
        return description
    looks = looks_of(earlier)
    hints = [looks.only(family) for family in (Family.KIND, Family.COLOUR) if not description.having(family)]
    new = [Trait(Family.HINT, landmarks=(hint,), rank=order) for order, hint in enumerate(hints, 1) if hint.traits]
    return description.without(Family.ELLIPSIS).plus(*new, *looks.having(Family.HINT))


def nested(description: Description, change: Callable[[Description], Description]) -> Description:
    """The description with `change` made to each landmark and set directly inside it."""
    traits = (
        trait._replace(landmarks=tuple(map(change, trait.landmarks))) if trait.family != Family.HINT else trait
        for trait in description.traits
    )
    return description._replace(
        traits=frozenset(traits),
        members=description.members and change(description.members),
        within=description.within and change(description.within),
    )


def rewritten(description: Description, change: Callable[[Description], Description]) -> Description:
    """With `change` made to the outermost parts that it alters."""
    changed = change(description)
    return changed if changed != description else nested(description, lambda part: rewritten(part, change))


def joined(first: Description, second: Description) -> Description:
    """Two compatible descriptions of one object."""
    if first.is_plural and not second.is_plural:
        return second.without(Family.ELLIPSIS, Family.PRONOUN)._replace(within=second.within or first)
    if second.shape and not (first.is_plural or first.within):  # "the desk, last row"
        return first._replace(within=second)
    repeated = [trait.family for trait in first.having(Family.KIND, Family.COLOUR) if not trait.negated]
    extra = second.without(Family.ELLIPSIS, Family.PRONOUN, *repeated)
    whole = first.without(Family.ELLIPSIS) if second.having(*NOUNS) else first
    return whole.plus(*extra.traits)._replace(within=first.within or second.within, quantifier="")


def resolved(description: Description, earlier: Sequence[Description]) -> Description:
    """With whatever points back to `earlier` descriptions of the same utterance filled in."""
    if not any(part.members or part.having(Family.PRONOUN, Family.ELLIPSIS) for part in description.parts()):
        return description
    kinds = description.only(Family.KIND)

    def inner(part: Description) -> Description:
        is_within, part = part is description.within, resolved(part, earlier)
        # "The second cone in the row" is in a row of cones, but "the cone behind the row" may be behind any.
        is_its_own = part.members and (is_within or part.members.having(Family.ELLIPSIS))
        if part.members and is_its_own and not (part.members.having(*NOUNS) or part.within):
            return part._replace(members=part.members.without(Family.ELLIPSIS).plus(*kinds.traits))
        return hinted(part, kinds) if part.having(Family.ELLIPSIS) and kinds.traits else part

    description = nested(description, inner)
    pronoun = pronoun_of(description)
    antecedent = next((old for old in reversed(earlier) if compatible(old, description)), None)
    if antecedent and antecedent.shape and description == just(Trait(Family.PRONOUN, "it")):
        return antecedent
    if antecedent and pronoun in ("it", "that", "them"):
        return joined(antecedent, description)
    if antecedent and pronoun == "other" and not antecedent.is_plural:
        alike = hinted(description.without(Family.PRONOUN), looks_of(antecedent).only(Family.KIND))
        return alike.plus(Trait(Family.EXCEPT, landmarks=(antecedent,)))
    if earlier and description.having(Family.ELLIPSIS) and not description.within:
        return hinted(description, earlier[-1])
    return description


def amended(old: Description, new: Description) -> Description:
    """ "No, the blue one": the new description, with the old one's labels where it gives none."""
    if not new.only(*GATES, *FILTERS, Family.RANK).without(Family.EXCEPT).traits and new.having(Family.EXCEPT):
        return old.plus(*new.having(Family.EXCEPT))
    traits = new.without(Family.ELLIPSIS).traits
    families = {trait.family for trait in traits}
    if families and families.isdisjoint(GATES) and all(old.having(family) for family in families):
        return old.without(*families).plus(*traits)  # "from the left, sorry, from the right"
    return hinted(new, old)


def corrected(old: Clause, new: Clause) -> Clause:
    """The command that a correction makes of an earlier one. A whole new command just replaces it."""
    if new.act in (Act.MENTION, Act.REMARK) and new.target:
        return old._replace(target=amended(old.target, new.target)) if old.target else new
    if new.act == Act.VERBLESS or (new.act == old.act == Act.TURN):
        if new.target or new.other or old.target or old.other:
            return new._replace(act=old.act if old.act in (Act.GO, Act.FACE, Act.TURN) else Act.GO)
        kept = old.cues - DIRECTIONS if new.cues & DIRECTIONS else old.cues
        kept -= NUDGES if new.amount or Cue.VAGUE in new.cues else frozenset()
        amount = new.amount or (None if new.cues & NUDGES else old.amount)  # "a bit more" is not as much again
        if amount and old.amount and not amount.unit:
            amount = old.amount._replace(value=amount.value * old.amount.scale)
        return old._replace(cues=kept - {Cue.VAGUE} | new.cues, amount=amount, pace=new.pace or old.pace)
    if new.target and old.target and new.target.having(Family.ELLIPSIS):
        return new._replace(target=hinted(new.target, old.target))
    return new
