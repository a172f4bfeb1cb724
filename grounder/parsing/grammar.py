"""Reads the rules and word lists in english/, for the parser and the generator alike."""

import ast
import gc
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from itertools import chain, repeat
from typing import Any, NamedTuple

from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Family
from grounder.parsing.notation import expand, statements
from grounder.parsing.semantics import BUILDERS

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
    line: str  # as it was written, with all its choices


@lru_cache(maxsize=8192, typed=True)  # sentences share most of their parts, and a line is read again at every key
def applied(rule: Rule, *meanings: Any) -> Any:
    """None if the children's meanings don't go together."""
    return rule.meaning(dict(zip(rule.body, meanings, strict=True)))


class Prefix:
    """A node of the trie of rule bodies. Few are ever reached, so each grows its branches when it first is."""

    def __init__(self, through: list[Rule], depth: int = 0) -> None:
        self.labels = {rule.label for rule in through}
        self.rules = [rule for rule in through if len(rule.body) == depth]  # those that end here
        self._through, self._depth = through, depth

    @cached_property
    def next(self) -> dict[str, "Prefix"]:
        branches = defaultdict(list)
        for rule in self._through:
            if len(rule.body) > self._depth:
                branches[category(rule.body[self._depth])].append(rule)
        return {part: Prefix(rules, self._depth + 1) for part, rules in branches.items()}

    @cached_property
    def rests(self) -> set[frozenset[str]]:
        """For each rule, the parts that it still needs."""
        return {frozenset(map(category, rule.body[self._depth :])) for rule in self._through}


class Grammar:
    def __init__(self, rules: Sequence[str], words: Sequence[str]) -> None:
        self.senses: dict[str, list[Sense]] = defaultdict(list)
        self.preferred: dict[tuple[str, Any], str] = {}
        self._symbols: dict[str, set[Any]] = defaultdict(set)  # by label
        self._begins: dict[str, set[str]] = defaultdict(set)
        self._begun_by: dict[str, set[str]] = defaultdict(set)
        for line in words:
            self._add_words(line)
        self.rules = [rule for line in rules for rule in self._read_rules(line)]
        self.spoken = [rule for rule in self.rules if rule.spoken]
        self.root = Prefix(self.rules)
        self.built = frozenset(self.root.labels)  # the categories that are more than a list of words
        for first, branch in self.root.next.items():
            self._begins[first] = branch.labels
            for label in branch.labels:
                self._begun_by[label].add(first)
        for part in sorted({part for rule in self.rules for part in rule.body}):
            if not part.isupper():
                self.senses[part].append(Sense(part, part))
        # Left corners: the categories that a label may begin, and those that any of some labels may begin with.
        self.can_begin = cache(lambda label: _reachable({label}, self._begins))
        self.begins_with = lru_cache(maxsize=4096)(lambda labels: _reachable(labels, self._begun_by))

    def lists(self, phrase: str, label: str) -> bool:
        return any(sense.label == label for sense in self.senses.get(phrase, ()))

    def _read_rules(self, line: str) -> list[Rule]:
        parts = _RULE.fullmatch(line)
        assert parts, f"not a rule: {line}"
        meaning: Meaning = _last_category
        if parts["meaning"]:
            self._check_types(written := ast.parse(parts["meaning"], mode="eval").body, line)
            meaning = _compile(written)
        label, cost, spoken = parts["label"], float(parts["cost"] or 0), bool(parts["spoken"])
        return [Rule(label, tuple(body.split()), meaning, cost, spoken, line) for body in expand(parts["body"])]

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

    def _add_words(self, line: str) -> None:
        parts = _WORDS.fullmatch(line)
        assert parts, f"not a word list: {line}"
        label, cost = parts["label"], float(parts["cost"] or 0)
        phrases = [phrase for pattern in parts["phrases"].split(", ") for phrase in expand(pattern)]
        shared = Sense(label, _literal(parts["symbol"]), cost) if parts["symbol"] else None
        for phrase in phrases:
            self.senses[phrase].append(shared or Sense(label, phrase, cost))
        self._symbols[label].update([shared.symbol] if shared else phrases)
        if shared:
            self.preferred.setdefault((label, shared.symbol), phrases[0])


@cache
def english() -> Grammar:
    gc.disable()  # nothing here is garbage, and looking for some would double the time that this takes
    try:
        return Grammar(list(statements(".rules")), list(statements(".words")))
    finally:
        gc.freeze()
        gc.enable()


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
            return _call(BUILDERS[name], node)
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
