"""The forms that a skimmed line must have if the robot is to move on it. Any other form costs a question."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from grounder.meaning import FILTERS, Description, Family
from grounder.skimming.attaching import Attached
from grounder.skimming.chunks import Chunk
from grounder.skimming.words import Word

# In an order, any other word may be a condition, a way to go or a second errand.
_IN_AN_ORDER = frozenset({"PHRASE", "PREDICATE", "RELATION", "NEAREST", "BETWEEN", "HAS", "WITHOUT", "NOTHING", "VIEW"})
_IN_AN_ORDER |= {"ENTERING", "IT", "THAT", "BE", "AND", "OF", "TO", "PAUSE", "ORDER", "NOT"}
_WAYS = ("along", "around", "across", "over", "beyond", "before", "next", "outside", "for", "into", "onto", "upon")
_POSES = ("far", "facing", "backing")  # these may say how to drive, or how to stand on arriving
_ASKING = ("do", "does", "you", "isnt", "arent", "doesnt", "dont", "do not")
_BIDDING = ("face", "look", "stare", "turn", "stand", "sit", "enter", "come", "walk", "step", "after", "upon", "on")
_JOINTS = ("BREAK", "PAUSE", "AND")


def misplaced(chunks: Sequence[Chunk]) -> Iterator[str]:
    """Known words that stand where they must mean something else: "is it by the door", "open the window", "at five"."""
    for before, chunk, after in _in_threes(chunks):
        is_a_verb = chunk.label in ("PREDICATE", "PHRASE") and not chunk.article and after.article != ""
        is_a_verb &= after.label == "PHRASE" and before.label in _JOINTS
        asks = chunk.label in ("BE", "THAT") or chunk.text in _ASKING
        goes_on = chunk is chunks[0] and chunk.label in ("AND", "HAS", "WITHOUT")
        is_bidden = chunk.label in ("VIEW", "ENTERING") and chunk.text.split()[0] in _BIDDING
        is_a_time = chunk.head == "ONE" and " " not in chunk.text and chunk.text not in ("something", "anything")
        is_a_time &= before.label in ("BETWEEN", "TO") or (before.label == "RELATION" and before.symbol in ("at", "in"))
        is_bidden &= before.label != "CONDITIONAL"
        if is_a_verb or goes_on or is_a_time or is_bidden or (asks and before.label == "BREAK"):
            yield chunk.text


def is_a_plain_order(words: Sequence[Word], line: Attached) -> bool:
    """It sends the robot to one thing, and every word helps to say which."""
    named, last = line.named, line.chunks[-1]
    if line.has_asides or not named or named.number != 1 or named.article in ("a", "other", "this"):
        return False
    if any(word.label == "NEW" or (word.label == "IDLE" and word.symbol != "plain") for word in words):
        return False
    is_finished = last.label in ("PHRASE", "PREDICATE", "IT") or last.symbol in ("on", "above", "under")
    return is_finished and all(_only_describes(*three, named) for three in _in_threes(line.chunks))


def _only_describes(before: Chunk, chunk: Chunk, after: Chunk, named: Chunk) -> bool:
    if chunk.label not in _IN_AN_ORDER or chunk.symbol == "or" or (chunk.label == "ORDER" and after is not named):
        return False
    is_a_way = chunk.label == "NOT" or chunk.text in _WAYS or (chunk.label == "RELATION" and chunk.symbol in _POSES)
    is_a_way |= chunk.text == "with" and after.article == "the"  # it may be something to take along
    is_a_way |= chunk.label == "PREDICATE" and (before.text == "from" or before.label in ("PHRASE", "AND", "PAUSE"))
    return not is_a_way or before.label in ("THAT", "BE")


def singles_out(line: Attached, target: Description, sentences: int) -> bool:
    """ "The box is by the door" may be news. A description points, compares, or goes on about the one thing."""
    chunks, labels = line.chunks, labels_of(line)
    if "UNSURE" in labels or any(one.symbol == "or" for one in chunks) or not (line.is_mentioned or "IT_IS" in labels):
        return False
    if "PICK" in labels or any(one.is_picked for one in chunks):
        return True
    own = labels[: labels.index("THAT")] if "THAT" in labels and sentences == 1 else labels  # not "that is by the door"
    has = any(one.text in ("has", "have", "had") for one in chunks[: len(own)])
    if not has and {"BE", "THERE", "IT_IS"}.isdisjoint(own):
        return is_placed(target) or bool(line.named and line.named.article) or not target.having(Family.LOOK)
    if sentences > 1 and labels[0] in ("IT_IS", "THERE") and line.named and line.named.article == "a":
        return True
    points = "IT_IS" in labels or any(one.article == "this" or one.head == "ONE" for one in chunks)
    return is_placed(target) and (points or sentences > 1 or bool(target.having(Family.RANK, Family.VIEWPOINT)))


def is_placed(target: Description) -> bool:
    return any(not one.is_loose for one in target.without(Family.SIZE).having(*FILTERS, Family.RANK))


def labels_of(line: Attached) -> list[str]:
    """With "it is" as one."""
    labels = [one.label for one in line.chunks]
    return ["IT_IS" if pair == ("IT", "BE") else pair[0] for pair in pairwise([*labels, ""])]


def _in_threes(chunks: Sequence[Chunk]) -> Iterator[tuple[Chunk, Chunk, Chunk]]:
    edge = Chunk("BREAK")
    return zip([edge, *chunks], chunks, [*chunks[1:], edge], strict=False)
