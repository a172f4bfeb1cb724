"""Pronouns, "one" and corrections, resolved against earlier descriptions."""

from collections.abc import Callable, Sequence

from grounder.lexicon import builtin
from grounder.meaning import FILTERS, GATES, RANKS, Clause, Description, Trait, just
from grounder.parsing.semantics import COMPASS, LATERAL, LENGTHWISE

NOUNS = ("kind", "novel", "name")


def pronoun_of(description: Description) -> str:
    return next((trait.symbol for trait in description.having("pronoun")), "")


def looks_of(description: Description) -> Description:
    """The labels that a description asks for; a set's are its members'."""
    return (description.members or description).only(*GATES)


def compatible(first: Description, second: Description) -> bool:
    """Whether one object could answer to the labels of both."""
    nouns = [{trait.family for trait in looks_of(one).having("kind", "novel")} for one in (first, second)]
    if all(nouns) and nouns[0] != nouns[1]:
        return False
    for family, words in (("kind", builtin.kinds()), ("colour", builtin.colours()), ("name", None), ("novel", None)):
        asked = [
            {words.symbol(t.symbol) if words else t.symbol for t in looks_of(one).having(family) if not t.negated}
            for one in (first, second)
        ]
        if all(asked) and asked[0] != asked[1]:
            return False
    return True


def hinted(description: Description, earlier: Description) -> Description:
    """Prefer the earlier kind and then colour, where the description names none and something has them."""
    if description.having("hint", "name", "novel") or description.shape:
        return description
    looks = looks_of(earlier)
    hints = [looks.only(family) for family in ("kind", "colour") if not description.having(family)]
    new = [Trait("hint", landmarks=(hint,), rank=order) for order, hint in enumerate(hints, 1) if hint.traits]
    return description.without("ellipsis").plus(*new, *looks.having("hint"))


def nested(description: Description, change: Callable[[Description], Description]) -> Description:
    """The description with `change` made to each landmark and set directly inside it."""
    traits = (
        trait._replace(landmarks=tuple(map(change, trait.landmarks))) if trait.family != "hint" else trait
        for trait in description.traits
    )
    return description._replace(
        traits=frozenset(traits),
        members=description.members and change(description.members),
        within=description.within and change(description.within),
    )


def joined(first: Description, second: Description) -> Description:
    """Two compatible descriptions of one object."""
    if first.is_plural and not second.is_plural:
        return second.without("ellipsis", "pronoun")._replace(within=second.within or first)
    repeated = [family for family in ("kind", "colour") if any(not trait.negated for trait in first.having(family))]
    extra = second.without("ellipsis", "pronoun", *repeated)
    whole = first.without("ellipsis") if second.having(*NOUNS) else first
    return whole.plus(*extra.traits)._replace(within=first.within or second.within, quantifier="")


def resolved(description: Description, earlier: Sequence[Description]) -> Description:
    """With whatever points back to `earlier` descriptions of the same utterance filled in."""
    host = description

    def inner(part: Description) -> Description:
        part = resolved(part, earlier)
        if part.members and not (
            part.members.having(*NOUNS) or part.within
        ):  # "the second cone in the row" is in a row of cones
            return part._replace(members=part.members.without("ellipsis").plus(*host.having("kind")))
        return hinted(part, host.only("kind")) if part.having("ellipsis") and host.having("kind") else part

    description = nested(description, inner)
    pronoun = pronoun_of(description)
    antecedent = next((old for old in reversed(earlier) if compatible(old, description)), None)
    if antecedent and antecedent.shape and description == just(Trait("pronoun", "it")):
        return antecedent
    if antecedent and pronoun in ("it", "that", "them"):
        return joined(antecedent, description)
    if antecedent and pronoun == "other" and not antecedent.is_plural:
        return hinted(description.without("pronoun"), looks_of(antecedent).only("kind")).plus(
            Trait("except", landmarks=(antecedent,))
        )
    if earlier and description.having("ellipsis") and not description.within:
        return hinted(description, earlier[-1])
    return description


def amended(old: Description, new: Description) -> Description:
    """ "No, the blue one": the new description, with the old one's labels where it gives none."""
    if not new.only(*GATES, *FILTERS, *RANKS).without("except").traits and new.having("except"):
        return old.plus(*new.having("except"))
    families = {trait.family for trait in new.without("ellipsis").traits}
    if families and families.isdisjoint(GATES) and all(old.having(family) for family in families):
        return old.without(*families).plus(*new.without("ellipsis").traits)  # "from the left, sorry, from the right"
    return hinted(new, old)


def corrected(old: Clause, new: Clause) -> Clause:
    """The command that a correction makes of an earlier one. A whole new command just replaces it."""
    if new.act in ("mention", "remark") and new.target:
        act = old.act if old.target else "mention"
        return old._replace(act=act, target=amended(old.target, new.target)) if old.target else new
    if new.act == "motion" or (new.act == old.act == "turn"):
        if new.target or new.other or old.target or old.other:
            return new._replace(act=old.act if old.act in ("go", "face", "turn") else "go")
        ways = LATERAL | LENGTHWISE | frozenset(COMPASS)
        kept = old.cues - ways if new.cues & ways else old.cues
        amount = new.amount or old.amount
        if amount and old.amount and not amount.unit:
            amount = old.amount._replace(value=amount.value * old.amount.scale)
        return old._replace(cues=kept - {"vague"} | new.cues, amount=amount)
    if new.target and old.target and new.target.having("ellipsis"):
        return new._replace(target=hinted(new.target, old.target))
    return new
