"""Text to readings. The parser never just fails: what fits no clause is left unread, and the reading says so."""

from collections import defaultdict
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from grounder.meaning import Clause
from grounder.parsing.chart import WINDOW, constituents
from grounder.parsing.composition import Piece, compose
from grounder.parsing.grammar import english
from grounder.parsing.lattice import UNREAD, Lattice
from grounder.parsing.tokens import BREAK, PAUSE, tokenise
from grounder.parsing.tree import GAP, Note, Span, Tree
from grounder.parsing.vocabulary import Vocabulary
from world.errors import BadInput

MOST_CHARACTERS = 1000
MOST_READINGS = 6
SURPRISE = 1.0  # what a plain reading may cost beyond its clauses and typos
CLAUSE = 2.0  # the cost of each clause, so that one long one beats two short ones


class Reading(NamedTuple):
    clauses: tuple[Clause, ...]
    cost: float
    notes: tuple[Note, ...]
    trees: tuple[Tree, ...]

    @property
    def unread(self) -> list[str]:
        return [note.word for note in self.notes if not (note.taken_as or note.safe)]

    @property
    def is_safe(self) -> bool:
        """Whether every word was accounted for well enough to move on."""
        return all(note.safe for note in self.notes)


class Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.read = lru_cache(maxsize=2048)(self._read)

    def _read(self, text: str) -> tuple[Reading, ...]:
        """The likeliest readings, best first. There is always one."""
        if len(text) > MOST_CHARACTERS:
            raise BadInput(f"That is too long for me: I read up to {MOST_CHARACTERS} characters at a time.")
        lattice = Lattice(tokenise(text), self.vocabulary)
        # Most sentences are whole clauses between marked breaks. Only the rest need clauses to begin anywhere.
        readings = _readings(lattice, _marked_starts(lattice))
        best = readings[0]
        is_plain = best.is_safe and best.cost <= SURPRISE + (CLAUSE + 0.5) * max(len(best.clauses), 1) + 2 * len(
            best.notes
        )
        return readings if is_plain else _readings(lattice, range(len(lattice.tokens)))


def _readings(lattice: Lattice, starts: Container[int]) -> tuple[Reading, ...]:
    tokens = lattice.tokens
    found = constituents(english(), lattice.words, lattice.gaps, len(tokens), "CLAUSE", starts)
    clauses = [_with_definition(span, tokens) for span in found if span.tree.label == "CLAUSE"]
    readings: dict[tuple[Clause, ...], Reading] = {}
    for cost, trees in _cheapest_covers(clauses, lattice.gaps, tokens):
        meant, doubts = compose([Piece(tree.meaning, tree) for tree in trees if tree.meaning])
        notes = [note for tree in trees for leaf in tree.leaves() for note in leaf.notes]
        reading = Reading(meant, cost + UNREAD * sum(not doubt.taken_as for doubt in doubts), (*notes, *doubts), trees)
        if meant not in readings or reading.cost < readings[meant].cost:
            readings[meant] = reading
    ranked = sorted(readings.values(), key=lambda reading: reading.cost)
    return tuple(reading for reading in ranked[:MOST_READINGS] if reading.cost <= ranked[0].cost + WINDOW)


def _marked_starts(lattice: Lattice) -> set[int]:
    """The start, and either side of punctuation and of words such as "then" and "sorry", give or take fillers."""
    starts = {0} | {at + 1 for at, token in enumerate(lattice.tokens) if token in (BREAK, PAUSE)}
    starts |= {edge for span in lattice.words if span.tree.label in ("LINK", "REPAIR", "TALK") for edge in span[:2]}
    for gap in sorted(lattice.gaps, key=lambda gap: gap.start):
        starts |= {gap.end} if gap.start in starts else set()
    return starts


def _with_definition(span: Span, tokens: list[str]) -> Span:
    """Whatever follows "patrol means" is the meaning, and is not to be obeyed now."""
    if span.tree.meaning.act != "definition":
        return span
    text = " ".join(tokens[span.end :]).replace(f" {PAUSE}", PAUSE).replace(f" {BREAK}", BREAK).lstrip(f"{PAUSE} ")
    return Span(span.start, len(tokens), span.tree._replace(meaning=span.tree.meaning._replace(text=text)))


def _cheapest_covers(clauses: list[Span], gaps: list[Span], tokens: list[str]) -> list[tuple[float, tuple[Tree, ...]]]:
    """The cheapest ways to cover the tokens with clauses and gaps, by a beam search from left to right."""
    arriving: dict[int, dict[tuple[int, Clause | None], tuple[float, Tree]]] = defaultdict(dict)

    def offer(start: int, end: int, tree: Tree, cost: float) -> None:
        rival = arriving[end].get((start, tree.meaning))
        if not rival or cost < rival[0]:
            arriving[end][start, tree.meaning] = (cost, tree)

    for start, end, tree in clauses:
        offer(start, end, tree, tree.cost + CLAUSE)
    for start, end, tree in gaps:
        offer(start, end, tree, tree.cost)
    for at, token in enumerate(tokens):
        if token in (BREAK, PAUSE):
            offer(at, at + 1, Tree(token, Clause("link", word=token), word=token), 0.0)
        else:
            offer(at, at + 1, Tree(GAP, None, word=token, notes=(Note(token),)), UNREAD)

    covers: list[list[tuple[float, tuple[Tree, ...]]]] = [[(0.0, ())]]
    for end in range(1, len(tokens) + 1):
        steps = [
            (spent + cost, before, tree)
            for (start, _), (cost, tree) in arriving[end].items()
            for spent, before in covers[start]
        ]
        steps.sort(key=lambda step: step[0])
        limit = steps[0][0] + WINDOW + 1
        covers.append([(cost, (*before, tree)) for cost, before, tree in steps[: 2 * MOST_READINGS] if cost <= limit])
    return covers[-1]
