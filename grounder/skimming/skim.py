"""What a skim makes of a line, and how far that may be trusted."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import FILTERS, Clause, Description, Family
from grounder.parsing.mood import Mood
from grounder.parsing.tree import GAP, Note, Tree
from grounder.parsing.vocabulary import Vocabulary
from grounder.skimming.attaching import Attached
from grounder.skimming.chunks import Chunk, chunks_of
from grounder.skimming.describing import description_of
from grounder.skimming.words import Word, words_of

MOST_WORDS = 120
# In an order, any other word may be a condition, a way to go or a second errand.
_IN_AN_ORDER = frozenset({"PHRASE", "PREDICATE", "RELATION", "NEAREST", "BETWEEN", "HAS", "WITHOUT", "NOTHING", "VIEW"})
_IN_AN_ORDER |= {"ENTERING", "IT", "THAT", "BE", "AND", "OF", "TO", "PAUSE", "IDLE", "ORDER", "NOT"}
_WAYS = ("along", "around", "across", "over", "beyond", "before", "next", "outside", "for", "into", "onto", "upon")


class Skim(NamedTuple):
    clause: Clause
    notes: tuple[Note, ...]
    tree: Tree
    mood: Mood
    sentences: int

    @property
    def target(self) -> Description:
        return self.clause.target or Description()

    @property
    def is_safe(self) -> bool:
        return all(note.safe for note in self.notes)

    @property
    def is_placed(self) -> bool:
        return bool(self.target.having(*FILTERS, Family.RANK))


def skim(tokens: Sequence[str], vocabulary: Vocabulary) -> Skim | None:
    """None if the line is about no one thing, or is an order with any word in doubt."""
    if not 0 < len(tokens) <= MOST_WORDS:
        return None
    words = words_of(tokens, vocabulary)
    chunks = [*chunks_of(words, vocabulary)]
    line = Attached(chunks)
    if not (line.named and line.target.symbol):
        return None
    orders = [one for one in chunks if one.label == "ORDER"]
    unread = [*line.unread, *line.target.strange]
    if orders and (unread or orders[1:] or not _is_a_plain_order(words, chunks, line)):
        return None
    target, sentences = description_of(line.target), 1 + sum(one.label == "BREAK" for one in chunks)
    is_stated = chunks[0].label == "IT_IS" and sentences == 1
    clause = Clause(Act(orders[0].symbol) if orders else Act.MENTION, target, cues=frozenset([Cue.STATED] * is_stated))
    notes = (*map(Note, unread), *(Note(word.typed, word.text, True) for word in words if word.typed))
    leaves = (Tree(GAP if word.text in unread else word.label, word.symbol, word=word.text) for word in words)
    mood = Mood.PLAIN if orders else Mood.BARE if _singles_out(line, target, sentences) else Mood.HEDGED
    return Skim(clause, notes, Tree("CLAUSE", clause, children=tuple(leaves)), mood, sentences)


def _is_a_plain_order(words: list[Word], chunks: list[Chunk], line: Attached) -> bool:
    if line.has_asides or not line.named or line.named.number != 1 or line.named.article in ("a", "other", "this"):
        return False
    if any(word.label == "NEW" or (word.label == "IDLE" and word.symbol != "plain") for word in words):
        return False
    for before, chunk in pairwise([Chunk("BREAK"), *line.chunks]):
        is_a_way = chunk.label == "NOT" or chunk.text in _WAYS or (chunk.label, chunk.symbol) == ("RELATION", "far")
        is_a_way |= chunk.symbol in ("facing", "backing") and chunk.label == "RELATION"  # how to stand on arriving
        if chunk.label not in _IN_AN_ORDER or (is_a_way and before.label not in ("THAT", "BE")):
            return False
        if chunk.label == "PHRASE" and chunk is not line.named and before.label in ("AND", "PAUSE"):
            is_a_second_end = any(one.label == "BETWEEN" for one in chunks)
            if not is_a_second_end:
                return False
    return True


def _singles_out(line: Attached, target: Description, sentences: int) -> bool:
    """ "The box is by the door" may be news. A description points, compares, or goes on about the one thing."""
    chunks = line.chunks
    labels = [one.label for one in chunks]
    if "UNSURE" in labels or not line.is_mentioned and "IT_IS" not in labels and not target.having(Family.VIEWPOINT):
        return False
    verbs = sum(one in ("BE", "THERE", "IT_IS") and before != "THAT" for before, one in pairwise(["", *labels]))
    points = any(one.is_picked or one.article == "this" or one.head == "ONE" for one in chunks)
    points |= bool({"PICK", "IT_IS"}.intersection(labels) or target.having(Family.RANK, Family.VIEWPOINT))
    return points or not verbs or (sentences > 1 and verbs > 1)
