"""The grammar run backwards: phrases built bottom-up from its speakable rules, with their meanings."""

from functools import cache
from typing import Any

from grounder.meaning import Description
from grounder.parsing.grammar import Rule, applied, category, english
from grounder.parsing.settling import settled
from grounder.parsing.tree import Tree
from grounder.parsing.vocabulary import plural
from world.scene import Thing


def word(label: str, symbol: Any, text: str = "") -> Tree:
    """The preferred word for a symbol. An open-class symbol is its own word."""
    return Tree(label, symbol, word=text or english().preferred.get((label, symbol)) or str(symbol))


def phrase(label: str, *children: Tree) -> Tree:
    """The `label` that the grammar makes of these children, by way of whatever one-child rules are needed."""
    rule, ladders = _derivation(label, tuple(child.label for child in children))
    raised = iter(_climbed(child, ladder) for child, ladder in zip(children, ladders, strict=True))
    return _built(rule, [next(raised) if part.isupper() else word(part, part) for part in rule.body])


def noun(kind: str | None, colour: str | None = None, *, several: bool = False) -> Tree:
    """ "Red cube", "red objects" if the kind is "", and "unfamiliar red object" if it is None."""
    if kind:
        head = word("KINDS", kind, plural(kind)) if several else word("KIND", kind)
    else:
        head = word("THINGS", "things") if several else word("THING", "thing")
    nominal = phrase("NOM", word("COLOUR", colour), head) if colour else phrase("NOM", head)
    return nominal if kind is not None else phrase("NOM", word("UNFAMILIAR", "unfamiliar"), nominal)


def noun_for(thing: Thing, *, several: bool = False) -> Tree:
    return noun(thing.kind, thing.colour, several=several)


def the(nominal: Tree, *modifiers: Tree) -> Tree:
    for modifier in modifiers:
        nominal = phrase("NESTED" if modifier.label == "RELATIVE" else "MODIFIED", nominal, modifier)
    return phrase("NP", phrase("DEFINITE", word("DET", "the"), nominal))


def a(nominal: Tree) -> Tree:
    return phrase("NP", word("SOME", "a", "an" if nominal.text[0] in "aeio" else "a"), nominal)


def one_of(plural: Tree) -> Tree:
    return phrase("NP", word("ONE_OF", "one"), plural)


def extreme(nominal: Tree, axis: str) -> Tree:
    return phrase("NOM", word("EXTREME", axis), nominal)


def ranked(nominal: Tree, axis: str, rank: int = 1) -> Tree:
    """ "The nearest cube", "the second nearest cube", "the third cube from the left"."""
    if rank == 1:
        return the(extreme(nominal, axis))
    if axis in ("left", "right"):
        return the(phrase("NOM", word("ORDINAL", rank), nominal), phrase("PLAIN", word("SIDE", axis)))
    return the(phrase("NOM", phrase("RANK", word("ORDINAL", rank), word("EXTREME", axis)), nominal))


def zoned(nominal: Tree, *sides: str) -> Tree:
    """ "The cube on the left", "the cubes at the back left"."""
    words = [word("SIDE", side) for side in sides]
    zone = phrase("ZONE", words[0] if len(words) == 1 else phrase("CORNER", *words))
    return the(nominal, phrase("PLAIN", word("AT", "on" if sides[0] in ("left", "right") else "at"), zone))


def related(nominal: Tree, relation: str, landmark: Tree) -> Tree:
    """ "The cube behind the cone". The relation "nearest" makes a superlative."""
    label = "SIDE" if relation in ("left", "right") else "RELATION"
    link = word("EXTREME_FROM", "near") if relation == "nearest" else word(label, relation)
    return the(nominal, phrase("RELATIVE", link, landmark))


def meaning(noun_phrase: Tree) -> Description:
    return settled(noun_phrase.meaning)


def _built(rule: Rule, children: list[Tree]) -> Tree:
    return Tree(rule.label, applied(rule, *(child.meaning for child in children)), children=tuple(children))


def _climbed(tree: Tree, ladder: tuple[Rule, ...]) -> Tree:
    for rule in ladder:
        tree = _built(rule, [tree])
    return tree


@cache
def _derivation(label: str, given: tuple[str, ...]) -> tuple[Rule, list[tuple[Rule, ...]]]:
    found = []
    for rule in english().spoken:
        wanted = [category(part) for part in rule.body if part.isupper()]
        if rule.label == label and len(wanted) == len(given):
            ladders = [_ladders(low).get(high) for low, high in zip(given, wanted, strict=True)]
            if None not in ladders:
                found.append((rule, [ladder or () for ladder in ladders]))
    return min(found, key=lambda derivation: sum(map(len, derivation[1])))


@cache
def _ladders(label: str) -> dict[str, tuple[Rule, ...]]:
    """The shortest chain of speakable one-child rules from `label` to each category above it."""
    ladders: dict[str, tuple[Rule, ...]] = {label: ()}
    rungs = [label]
    for low in rungs:
        for rule in english().spoken:
            if rule.body == (low,) and rule.label not in ladders:
                ladders[rule.label] = (*ladders[low], rule)
                rungs.append(rule.label)
    return ladders
