"""What a skim makes of a line, and how far that may be trusted."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from grounder.acts import Act
from grounder.cues import Cue
from grounder.lexicon.rules import STOP_WORD
from grounder.likeness import resembles_any
from grounder.meaning import FILTERS, Clause, Description, Family
from grounder.parsing.mood import Mood
from grounder.parsing.settling import settled
from grounder.parsing.tokens import BREAK, tokenise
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
_POSES = ("far", "facing", "backing")  # these may say how to drive, or how to stand on arriving
_ASKING = ("do", "does", "you", "isnt", "arent", "doesnt", "dont", "do not")
_BIDDING = ("face", "look", "stare", "turn", "stand", "sit", "enter", "come", "walk", "step")
_ARTICLES = ("the ", "a ", "an ", "this ")


class Skim(NamedTuple):
    clause: Clause
    notes: tuple[Note, ...]
    tree: Tree
    mood: Mood
    sentences: int
    opening: str  # the label of its first chunk
    has_asides: bool  # it says something that is not plainly about its target
    is_of_a_known_kind: bool

    @property
    def target(self) -> Description:
        return self.clause.target or Description()

    @property
    def is_safe(self) -> bool:
        return all(note.safe for note in self.notes)

    @property
    def is_placed(self) -> bool:
        return _is_placed(self.target)

    @property
    def is_unmistakable(self) -> bool:
        """Several sentences that present one known thing, as in "this is a shelf. it is above the sink"."""
        is_presented = self.opening in ("IT_IS", "THERE") or (
            self.opening == "PHRASE" and self.tree.text.startswith(_ARTICLES)
        )
        return (
            self.sentences > 1 and is_presented and self.mood is Mood.BARE and self.is_of_a_known_kind and self.is_safe
        )


def skim(text: str, vocabulary: Vocabulary) -> Skim | None:
    """None if the line is about no one thing, or asks, or is an order with any word in doubt."""
    tokens = tokenise(text)
    if not 0 < len(tokens) <= MOST_WORDS or "?" in text or STOP_WORD.search(text):
        return None
    words = words_of(tokens, vocabulary)
    chunks = [*chunks_of(words, vocabulary)]
    line = Attached(chunks)
    if not (line.named and line.target.symbol and line.chunks):
        return None
    orders = [one for one in chunks if one.label == "ORDER"]
    unread = [*_odd_openings(chunks), *line.unread, *line.target.strange]
    if orders and (unread or orders[1:] or not _is_a_plain_order(words, line)):
        return None
    sentences = 1 + tokens.count(BREAK)
    if line.target.within and not (line.target.traits or line.target.ties):  # it is the row itself that is meant
        return None
    target = settled(description_of(line.target)._replace(is_at_length=sentences > 1))
    opening = _labels(line)[0]
    cues = frozenset([Cue.STATED] if opening == "IT_IS" and sentences == 1 else [])
    clause = Clause(Act(orders[0].symbol) if orders else Act.MENTION, target, cues=cues)
    notes = (*map(Note, unread), *(Note(word.typed, word.text, True) for word in words if word.typed))
    leaves = (Tree(GAP if word.text in unread else word.label, word.symbol, word=word.text) for word in words)
    is_meant = "!" not in text and _singles_out(line, target, sentences)
    return Skim(
        clause,
        notes,
        Tree("CLAUSE", clause, children=tuple(leaves)),
        Mood.PLAIN if orders else Mood.BARE if is_meant else Mood.HEDGED,
        sentences,
        opening,
        line.has_asides,
        resembles_any(line.target.symbol, vocabulary.labels.kinds),
    )


def _odd_openings(chunks: list[Chunk]) -> Iterator[str]:
    """A sentence that begins with a verb is a question or an order: "is it by the door", "open the window"."""
    edge = Chunk("BREAK")
    for at, (before, chunk, after) in enumerate(zip([edge, *chunks], chunks, [*chunks[1:], edge], strict=False)):
        is_a_verb = chunk.label == "PREDICATE" and not chunk.article and after.label == "PHRASE" and after.article
        is_a_verb = is_a_verb and before.label in ("BREAK", "PAUSE", "AND")
        asks = (
            chunk.label in ("BE", "THAT")
            or chunk.text in _ASKING
            or (not at and chunk.label in ("AND", "HAS", "WITHOUT"))
        )
        is_bidden = (
            chunk.label in ("VIEW", "ENTERING") and chunk.text.split()[0] in _BIDDING and before.label != "CONDITIONAL"
        )
        if is_a_verb or is_bidden or (asks and before.label == "BREAK"):
            yield chunk.text


def _is_a_plain_order(words: list[Word], line: Attached) -> bool:
    if line.has_asides or not line.named or line.named.number != 1 or line.named.article in ("a", "other", "this"):
        return False
    if any(word.label == "NEW" or (word.label == "IDLE" and word.symbol != "plain") for word in words):
        return False
    chunks, edge = line.chunks, Chunk("BREAK")
    for before, chunk, after in zip([edge, *chunks], chunks, [*chunks[1:], edge], strict=False):
        is_a_way = chunk.label == "NOT" or chunk.text in _WAYS or (chunk.label == "RELATION" and chunk.symbol in _POSES)
        if chunk.label not in _IN_AN_ORDER or (is_a_way and before.label not in ("THAT", "BE")) or chunk.symbol == "or":
            return False
        if chunk.label == "ORDER" and after is not line.named:
            return False
    return chunks[-1].label in ("PHRASE", "PREDICATE", "IT") or chunks[-1].symbol in ("on", "above", "under")


def _singles_out(line: Attached, target: Description, sentences: int) -> bool:
    """ "The box is by the door" may be news. A description points, compares, or goes on about the one thing."""
    chunks, labels = line.chunks, _labels(line)
    if "UNSURE" in labels or any(one.symbol == "or" for one in chunks) or not (line.is_mentioned or "IT_IS" in labels):
        return False
    verbs = sum(one in ("BE", "THERE", "IT_IS") and before != "THAT" for before, one in pairwise(["", *labels]))
    if "THAT" in labels and "BE" not in labels[: labels.index("THAT")] and sentences == 1:
        verbs = sum(one in ("THERE", "IT_IS") for one in labels)  # "the bin that is red and is by the door"
    if "PICK" in labels or any(one.is_picked for one in chunks) or not verbs:
        return True
    if sentences > 1 and labels[0] in ("IT_IS", "THERE"):
        return True
    points = "IT_IS" in labels or any(one.article == "this" or one.head == "ONE" for one in chunks)
    return _is_placed(target) and (points or sentences > 1 or bool(target.having(Family.RANK, Family.VIEWPOINT)))


def _is_placed(target: Description) -> bool:
    return bool(target.without(Family.SIZE).having(*FILTERS, Family.RANK))


def _labels(line: Attached) -> list[str]:
    """With "it is" as one."""
    labels = [one.label for one in line.chunks]
    return ["IT_IS" if pair == ("IT", "BE") else pair[0] for pair in pairwise([*labels, ""])]
