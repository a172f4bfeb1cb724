"""The words that a reading has no use for, put so that the user can see what was wrong with them."""

from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from itertools import groupby

from grounder.acts import Act
from grounder.parsing.grammar import english
from grounder.parsing.tokens import BREAK, PAUSE
from grounder.parsing.tree import Note, Span, Tree

_SMALL = frozenset({"DET", "SOME", "LINK", "TO", "AT", "BE", "MINOR", "RELATION", "THAT", "SUBJECT", "FINITE"})


class Constraint(StrEnum):
    """What leftover words may be asking for. Each has a list in the grammar, named in capitals."""

    CONDITION, TIME, ALTERNATIVE = auto(), auto(), auto()


def notes_on(spans: Sequence[Span], misfits: Sequence[Tree], tokens: list[str]) -> Iterator[Note]:
    """Leftovers that stand side by side are one phrase: "after the meeting", and not "after" and "meeting"."""
    left = {span.start for span in spans if span.tree.is_unread or any(span.tree is one for one in misfits)}
    for span in reversed(spans):  # a small word goes with the leftover that it leads up to
        is_idle = not span.tree.meaning or span.tree.meaning.act is Act.LINK
        if is_idle and span.end in left and _is_small(" ".join(tokens[span.start : span.end])):
            left.add(span.start)
    for is_left, run in groupby(spans, key=lambda span: span.start in left):
        group = list(run)
        if is_left:
            words = [token for token in tokens[group[0].start : group[-1].end] if token not in (BREAK, PAUSE)]
            yield Note("" if all(map(_is_small, words)) else " ".join(words))
        else:
            yield from (note for span in group for leaf in span.tree.leaves() for note in leaf.notes)


def constraint_in(notes: Sequence[Note]) -> Constraint | None:
    words = [word for note in notes if not note.taken_as for word in note.word.split()]
    return next((one for one in Constraint if any(english().lists(word, one.upper()) for word in words)), None)


def holds_an_amount(notes: Sequence[Note]) -> bool:
    words = [word for note in notes if not note.taken_as for word in note.word.split()]
    return any(
        word[-1].isdigit() or english().lists(word, "SIGN") or english().lists(word, "UNIT")
        for word in words
        if word != "in"
    )


def _is_small(word: str) -> bool:
    return any(sense.label in _SMALL for sense in english().senses.get(word, ()))
