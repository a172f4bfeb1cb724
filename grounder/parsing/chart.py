"""A weighted bottom-up chart parser over a lattice.

Meanings are built as constituents are, so a rule can refuse parts that don't fit, and trees that mean the same
count as one. Each span keeps its few cheapest meanings of each category.
"""

import heapq
from collections import defaultdict
from collections.abc import Container
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from grounder.parsing.grammar import Grammar, Prefix, Rule, applied
from grounder.parsing.tree import GAP, Span, Tree
from world.errors import BadInput

BEAM = 4
WINDOW = 4.0  # how much dearer than the best a rival may be
MOST_STEPS = 100_000
_END = ""  # among what may follow, wherever a goal may end


class Partial(NamedTuple):
    """The first few children of some rules, waiting for the next."""

    start: int
    node: Prefix
    children: tuple[Tree, ...]
    cost: float


# One thing to do with a constituent: add it to this partial, and then end this rule, or else go on from this node.
Use = tuple[Partial, Rule | None, Prefix]


def constituents(
    grammar: Grammar, words: list[Span], gaps: list[Span], length: int, goal: str, starts: Container[int]
) -> list[Span]:
    """Every `goal` that begins at one of the `starts`, and ends before another or at the end.

    Gaps may fall between children, and after a goal.
    """
    ending: dict[int, list[Span]] = defaultdict(list)
    possible: dict[int, set[str]] = defaultdict(set)
    for span in words:
        ending[span.end].append(span)
        possible[span.start] |= grammar.can_begin(span.tree.label)
    gaps_from: dict[int, list[Span]] = defaultdict(list)
    for span in gaps:
        gaps_from[span.start].append(span)

    may_follow = [possible[at] | ({_END} if at in starts or at == length else set()) for at in range(length + 1)]
    for start, after, _ in sorted(gaps, key=lambda gap: -gap.start):
        may_follow[start] = may_follow[start] | may_follow[after]
    obtainable = grammar.built.union(span.tree.label for span in words)
    can_end = cache(lambda node: any(map(obtainable.issuperset, node.rests)))

    chart = _Chart(grammar, goal, length)
    for end in range(length + 1):
        chart.complete(end, ending[end], may_follow[end])
        awaited = {goal} if end in starts else set()
        for partial in chart.partials[end]:
            for label in partial.node.next.keys() & possible[end]:
                if can_end(partial.node.next[label]):
                    chart.waiting[end, label].append(partial)
                    awaited.add(label)
            for _, after, gap in gaps_from[end]:
                if not partial.node.next.keys().isdisjoint(may_follow[after]):
                    chart.partials[after].append(
                        Partial(partial.start, partial.node, (*partial.children, gap), partial.cost + gap.cost)
                    )
        chart.expected.append(grammar.begins_with(frozenset(awaited)))
        chart.count(len(chart.partials[end]))
    return chart.found


class _Chart:
    def __init__(self, grammar: Grammar, goal: str, length: int) -> None:
        self.found: list[Span] = []
        self.partials: dict[int, list[Partial]] = defaultdict(list)
        self.waiting: dict[tuple[int, str], list[Partial]] = defaultdict(list)
        self.expected: list[frozenset[str]] = []  # the categories worth beginning at each position
        self._fresh = [Partial(start, grammar.root, (), 0.0) for start in range(length)]
        self._goal = goal
        self._may_follow: set[str] = set()
        self._uses: dict[tuple[int, str], list[Use]] = {}
        self._steps = 0

    def count(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise BadInput("That sentence is too tangled for me. Please say it in shorter ones.")

    def complete(self, end: int, words: list[Span], may_follow: set[str]) -> None:
        """Find all that ends at `end`: short spans before long ones, and cheap trees before dear ones.

        `may_follow` is what can begin there, or after a gap there.
        """
        order, self._may_follow, self._uses = count(), may_follow, {}
        agenda: list[tuple[int, float, int, Rule | None, tuple[Tree, ...]]] = [
            (-start, leaf.cost, next(order), None, (leaf,))
            for start, _, leaf in words
            if leaf.label in self.expected[start] and self._is_of_use(start, leaf.label)
        ]
        heapq.heapify(agenda)
        cells: dict[tuple[int, str], dict[Any, float]] = defaultdict(dict)
        partials = self.partials[end]
        while agenda:
            negated_start, cost, _, rule, children = heapq.heappop(agenda)
            start, label = -negated_start, (rule or children[0]).label
            cell = cells[start, label]
            if cell and (len(cell) >= BEAM or cost > next(iter(cell.values())) + WINDOW):
                continue
            meaning = applied(rule, *[c.meaning for c in children if c.label != GAP]) if rule else children[0].meaning
            if meaning is None or meaning in cell:
                continue
            cell[meaning] = cost
            tree = Tree(label, meaning, cost, children, rule=rule.line) if rule else children[0]
            if label == self._goal:
                self.found.append(Span(start, end, tree))
            for (origin, _, before, spent), ended, node in self._uses[start, label]:
                if ended:
                    heapq.heappush(agenda, (-origin, spent + cost + ended.cost, next(order), ended, (*before, tree)))
                else:
                    partials.append(Partial(origin, node, (*before, tree), spent + cost))
        self.count(next(order))

    def _is_of_use(self, start: int, label: str) -> bool:
        """Whether such a constituent could be part of a goal, to judge by the next word. Notes each way that it may."""
        if (uses := self._uses.get((start, label))) is None:
            uses = self._uses[start, label] = []
            for partial in (*self.waiting.get((start, label), ()), self._fresh[start]):
                origin, node, _, _ = partial
                if (longer := node.next.get(label)) and not (expected := self.expected[origin]).isdisjoint(
                    longer.labels
                ):
                    for rule in longer.rules:
                        if rule.label in expected and self._is_of_use(origin, rule.label):
                            uses.append((partial, rule, longer))
                    if not longer.next.keys().isdisjoint(self._may_follow):
                        uses.append((partial, None, longer))
                self._steps += 1
        return bool(uses) or (label == self._goal and _END in self._may_follow)
