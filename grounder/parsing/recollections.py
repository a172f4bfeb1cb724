"""Tells a question about the past that is worded like a statement from a clause that leads up to an order."""

from grounder.parsing.lattice import Lattice
from grounder.parsing.tokens import BREAK, PAUSE
from grounder.parsing.tree import Span

_SUBJECTS = frozenset({"DID_YOU", "WERE_YOU", "HAVE_YOU", "WERE_YOU_ASKED", "HAVE_YOU_CLIPPED"})
_INVERTED = ("have", "has", "had", "did", "do", "were", "was")


def is_no_question(span: Span, lattice: Lattice) -> bool:
    """ "When you were in the lab?" asks, if it is the whole line. In "when you get to the lab, stop" it doesn't."""
    leaves = list(span.tree.leaves())
    is_flat = any(leaf.label in _SUBJECTS and not leaf.word.startswith(_INVERTED) for leaf in leaves)
    if not is_flat or any(leaf.label in ("TELL", "SHOW_ME", "LIST_OFF") for leaf in leaves):
        return False
    idle = {at for gap in lattice.gaps if not gap.tree.notes for at in range(gap.start, gap.end)}
    outside = (at for at in range(len(lattice.tokens)) if not span.start <= at < span.end)
    return any(at not in idle and lattice.tokens[at] not in (BREAK, PAUSE) for at in outside)
