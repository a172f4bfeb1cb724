"""Reads the rules and word lists in english/, for the parser and the generator alike."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, lru_cache
from itertools import chain, repeat
from typing import Any, NamedTuple

from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Family
from grounder.parsing import manner, semantics
from grounder.parsing.notation import expand, statements

_RULE = re.compile(r"(?P<spoken>\*)? *(?P<label>\w+) +-> (?P<body>.+?)(?: => (?P<meaning>.+?))?(?: +~ (?P<cost>\S+))?")
_WORDS = re.compile(r"(?P<label>[A-Z_]+)(?: (?P<symbol>[^:~]+?))?(?: ~ (?P<cost>[^:]+))?: (?P<phrases>.+)")
# The types of these functions' arguments. The last stands for all that follow it.
_TYPED: dict[str, list[type[StrEnum] | None]] = {
    "clause": [Act, None, Cue],
    "cue": [Cue],
    "trait": [Family, None],
    "cued": [None, Cue],
}

Slots = dict[str, Any]  # each child's meaning, by its category
Meaning = Callable[[Slots], Any]


class Sense(NamedTuple):
    """One way to take a word or a fixed phrase."""

    label: str
    symbol: Any
    cost: float = 0.0


@dataclass(eq=False)
class Rule:
    label: str
    body: tuple[str, ...]  # categories in capitals, and literal words; NP2 is a second NP
    meaning: Meaning
    cost: float
    spoken: bool


@lru_cache(maxsize=8192, typed=True)  # sentences share most of their parts, and a line is read again at every key
def applied(rule: Rule, *meanings: Any) -> Any:
    """None if the children's meanings don't go together."""
    return rule.meaning(dict(zip(rule.body, meanings, strict=True)))


@dataclass(eq=False)
class Prefix:
    """A node of the trie of rule bodies: the rules that end here, and the ways to go on."""

    rules: list[Rule] = field(default_factory=list)
    next: dict[str, "Prefix"] = field(default_factory=dict)
    labels: set[str] = field(default_factory=set)  # of every rule that passes through


class Grammar:
    def __init__(self, rules: Sequence[str], words: Sequence[str]) -> None:
        self.senses: dict[str, list[Sense]] = defaultdict(list)
        self.preferred: dict[tuple[str, Any], str] = {}
        self.root = Prefix()
        self._symbols: dict[str, set[Any]] = defaultdict(set)  # by label
        self._begins: dict[str, set[str]] = defaultdict(set)
        self._begun_by: dict[str, set[str]] = defaultdict(set)
        for line in words:
            self._add_words(line)
        self.rules = [rule for line in rules for rule in self._read_rules(line)]
        self.spoken = [rule for rule in self.rules if rule.spoken]
        for rule in self.rules:
            self._add_rule(rule)
        for literal in sorted({part for rule in self.rules for part in rule.body if not part.isupper()}):
            self.senses[literal].append(Sense(literal, literal))
        self._listed = {(phrase, sense.label) for phrase, senses in self.senses.items() for sense in senses}
        # Left corners: the categories that a label may begin, and those that any of some labels may begin with.
        self.can_begin = cache(lambda label: _reachable({label}, self._begins))
        self.begins_with = lru_cache(maxsize=4096)(lambda labels: _reachable(labels, self._begun_by))

    def lists(self, phrase: str, label: str) -> bool:
        return (phrase, label) in self._listed

    def _read_rules(self, line: str) -> list[Rule]:
        parts = _RULE.fullmatch(line)
        assert parts, f"not a rule: {line}"
        meaning: Meaning = _last_category
        if parts["meaning"]:
            self._check_types(written := ast.parse(parts["meaning"], mode="eval").body, line)
            meaning = _compile(written)
        cost, spoken = float(parts["cost"] or 0), bool(parts["spoken"])
        return [Rule(parts["label"], tuple(body.split()), meaning, cost, spoken) for body in expand(parts["body"])]

    def _check_types(self, node: ast.expr, line: str) -> None:
        """Every act, cue and family that a rule names, or that a word could bring to it, must be in its table."""
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            types = _TYPED.get(node.func.id, [None])
            for arg, wanted in zip(node.args, chain(types, repeat(types[-1])), strict=False):
                self._check_types(arg, line)
                if wanted and isinstance(arg, ast.Name):
                    symbols = self._symbols[arg.id] if arg.id.isupper() else {arg.id}
                    if strays := symbols.difference(wanted):
                        raise ValueError(f'"{min(strays)}" is no {wanted.__name__}, in the rule {line}')

    def _add_rule(self, rule: Rule) -> None:
        node = self.root
        for part in map(category, rule.body):
            node = node.next.get(part) or node.next.setdefault(part, Prefix())
            node.labels.add(rule.label)
        node.rules.append(rule)
        self._begins[category(rule.body[0])].add(rule.label)
        self._begun_by[rule.label].add(category(rule.body[0]))

    def _add_words(self, line: str) -> None:
        parts = _WORDS.fullmatch(line)
        assert parts, f"not a word list: {line}"
        shared = _literal(parts["symbol"]) if parts["symbol"] else None
        for phrase in (phrase for pattern in parts["phrases"].split(", ") for phrase in expand(pattern)):
            sense = Sense(parts["label"], phrase if shared is None else shared, float(parts["cost"] or 0))
            self.senses[phrase].append(sense)
            self._symbols[sense.label].add(sense.symbol)
            self.preferred.setdefault((sense.label, sense.symbol), phrase)


@cache
def english() -> Grammar:
    return Grammar(list(statements(".rules")), list(statements(".words")))


def category(part: str) -> str:
    return part.removesuffix("2") if part.isupper() else part


def _reachable(labels: Collection[str], links: dict[str, set[str]]) -> frozenset[str]:
    found, fresh = set(labels), list(labels)
    while fresh:
        further = links.get(fresh.pop(), set()) - found
        found |= further
        fresh += further
    return frozenset(found)


def _literal(symbol: str) -> Any:
    return symbol if symbol[0].isalpha() else ast.literal_eval(symbol)


def _last_category(slots: Slots) -> Any:
    return next(meaning for part, meaning in reversed(slots.items()) if part.isupper())


def _compile(node: ast.expr) -> Meaning:
    """A meaning is a child in capitals, a symbol in lower case, a number, or a call into `semantics`."""
    match node:
        case ast.Name(id=name) if name.isupper():
            return lambda slots: slots.get(name)
        case ast.Name(id=constant) | ast.Constant(value=constant):
            return lambda _: constant
        case ast.Call(func=ast.Name(id=name)):
            return _call(getattr(manner if name in manner.MEANINGS else semantics, name), node)
    raise ValueError(f"not a meaning: {ast.unparse(node)}")


def _call(build: Callable[..., Any], node: ast.Call) -> Meaning:
    """A child that was left out is passed as None, but an inner call that gives None fails the whole rule."""
    args = [_compile(arg) for arg in node.args]
    named = [(str(keyword.arg), _compile(keyword.value)) for keyword in node.keywords]
    required = [position for position, arg in enumerate(node.args) if isinstance(arg, ast.Call)]
    required_by_name = [str(keyword.arg) for keyword in node.keywords if isinstance(keyword.value, ast.Call)]

    def meaning(slots: Slots) -> Any:
        values = [arg(slots) for arg in args]
        if required and any(values[position] is None for position in required):
            return None
        given = {key: arg(slots) for key, arg in named}
        return None if any(given[key] is None for key in required_by_name) else build(*values, **given)

    return meaning
