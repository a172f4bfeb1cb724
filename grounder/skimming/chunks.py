"""Groups words into noun phrases, and into runs of adjectives that have no noun."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from grounder.cues import LATERAL
from grounder.meaning import Description, Family, Trait, just
from grounder.parsing.grammar import english
from grounder.parsing.nouns import is_solid
from grounder.parsing.vocabulary import Vocabulary, singular
from grounder.skimming.words import Word

_FAMILIES = {"COLOUR": Family.COLOUR, "SHADE": Family.COLOUR, "ATTRIBUTE": Family.ATTRIBUTE, "LOOK": Family.LOOK}
_FAMILIES |= {"SIZE": Family.SIZE, "MOST": Family.RANK, "RANK": Family.RANK, "NEAREST": Family.RANK}
_FAMILIES |= {"SIDE": Family.SIDE, "EDGE": Family.EDGE}
_ADJECTIVES = frozenset({*_FAMILIES, "ORDINAL", "LAST", "MIDDLE", "ALONE", "EMPTY"} - {"NEAREST"})
_NOUNS = frozenset({"KIND", "KINDS", "NAME"})
_HEADS = _NOUNS | {"ONE", "ROOM", "PIECE", "PERSON"}
_INSIDE = _ADJECTIVES | {"NUMBER", "PART", "SHAPE", "IDLE", "NEW"}
_STANDING_ALONE = {("DET", "other"), ("DET", "this"), ("COLOUR", "the")}  # "the other", "the white"
_PLACING = ("RELATION", "BETWEEN", "NEAREST")
_BEARING = ("BEARS", "TIME", "CONDITION", "ALTERNATIVE", "CAUTION", "DONT", "NEVER", "STOP", "WAIT", "MANNER", "LINK")
EMPTY = Trait(Family.EXCEPT, landmarks=(just(Trait(Family.RELATION, "bearing", (Description(quantifier="any"),))),))


@dataclass(eq=False)
class Chunk:
    """A word by itself, a noun PHRASE, or a PREDICATE."""

    label: str
    symbol: str = ""  # of a phrase, its noun
    text: str = ""
    traits: list[Trait] = field(default_factory=list)
    head: str = ""  # the label of a phrase's last word
    article: str = ""
    number: int = 1
    shape: str = ""  # "row", if it is a row of such things
    within: "Chunk | None" = None  # the row that the target is one of
    is_alike: bool = False  # "the blue one" is of the target's kind
    is_picked: bool = False  # "the correct chair"
    strange: list[str] = field(default_factory=list)  # adjectives that are not known
    ties: "list[Tie]" = field(default_factory=list)  # filled in when phrases are attached to each other


@dataclass
class Tie:
    """A trait whose landmarks may still gain traits of their own."""

    trait: Trait
    marks: list[Chunk] = field(default_factory=list)
    negated: bool = False


def chunks_of(words: list[Word], vocabulary: Vocabulary) -> Iterator[Chunk]:
    words, at = [*_untangled(words)], 0
    while at < len(words):
        end = _end_of_run(words, at)
        run = words[at:end]
        if not run:
            label = "UNREAD" if words[at].label == "NEW" else words[at].label
            yield Chunk(label, words[at].symbol, words[at].text)
        else:
            after = [*words[end : end + 2], Word(""), Word("")]
            if run[-1].label == "KIND" and after[0].text in ("side", "end") and after[1].label != "OF":
                yield Chunk("NEAREST", "near", after[0].text)  # "on the window side"
                end += 1
            yield from _chunked(run, vocabulary, not at and after[0].label != "DET")
        at = max(end, at + 1)


def _untangled(words: list[Word]) -> Iterator[Word]:
    """Settles the words whose sense depends on their neighbours."""
    edge = Word("BREAK")
    for at, (before, word, after) in enumerate(zip([edge, *words], words, [*words[1:], edge], strict=False)):
        if word.text == "right" and after.label in _PLACING and before.label not in ("DET", "SIDE", "IT_IS", "TO"):
            continue  # "right next to"
        if word.label == "PERSON" and (before.label not in (*_PLACING, "TO", "OF") or after.label in ("BE", "VIEW")):
            yield word._replace(label="IDLE")
        elif word.text == "can" and before.label in ("IT", "PERSON", "THAT"):
            yield Word("IDLE", word.text, word.text)
        elif word.text in ("near", "nearby") and before.label == "DET":
            yield Word("RANK", "near", word.text)
        elif word.text == "its" and before.label in ("RELATION", "TO", "HAS"):
            yield Word("DET", "its", word.text)
        elif (
            before.text == "its"
            and word.text in ("top", "back", "front")
            and after.label == "BE"
            and _opens(words, at - 1)
        ):
            yield word._replace(label="PIECE")
        elif word.text == "its" and after.label == "PIECE":
            yield Word("DET", "the", word.text)
        elif word.text in ("that", "thats", "that is", "that are") and before.label not in ("BREAK", *_PLACING, "OF"):
            yield Word("THAT", text=word.text)
        elif word.text == "one" and (after.label in _NOUNS or after.label in ("LOOK", "PIECE", "SIZE", "COLOUR")):
            yield Word("DET", "a", word.text)
        else:
            yield word


def _opens(words: list[Word], at: int) -> bool:
    return not at or words[at - 1].label in ("BREAK", "PAUSE", "AND")


def _end_of_run(words: list[Word], start: int) -> int:
    """A run is articles, then adjectives, then nouns. Any of the three may be missing."""
    labels = [*(word.label for word in words), "BREAK", "BREAK"]
    at = start
    while labels[at] == "DET" or (labels[at] == "IDLE" and at > start):
        at += 1
    while (
        (labels[at] in _INSIDE and (at > start or labels[at] != "IDLE") and (at == start or labels[at - 1] != "SHAPE"))
        or (at > start and labels[at] in ("PICK", "DET") and words[at].symbol in ("correct", "other"))
        or (
            at > start
            and labels[at] == "NEAREST"
            and words[at].text.endswith(("est", "er"))
            and _has_a_noun(labels[at:])
        )
        or (at > start and labels[at] in ("AND", "PAUSE") and _joins_adjectives(labels[at - 1], labels[at + 1]))
        or (at > start and labels[at] == "OF" and _is_a_measure(words[start:at]) and labels[at + 1] != "DET")
    ):
        at += 1
    if labels[at] in _HEADS:
        at += 1
        while labels[at - 1] in ("KIND", "NAME", "PIECE") and labels[at] in _HEADS and words[at].text != "one":
            at += 1
    return at


def _has_a_noun(labels: list[str]) -> bool:
    """ "The closest chair", where "the one closest chairs" is not said."""
    return next(label for label in labels[1:] if label not in _ADJECTIVES) in _HEADS


def _joins_adjectives(before: str, after: str) -> bool:
    return {before, after} <= {"COLOUR", "SHADE", "LOOK", "SIZE", "MOST"}


def _is_a_measure(run: list[Word]) -> bool:
    """ "A stack of books" is books, but "the left side of" is a relation."""
    is_a_side = any(word.label in ("SIDE", "RANK", "MIDDLE", "EDGE") for word in run)
    return run[-1].label in ("PART", "SHAPE") and not (
        is_a_side and run[-1].text in ("side", "edge", "part", "half", "hand side")
    )


def _chunked(run: list[Word], vocabulary: Vocabulary, is_opening: bool) -> Iterator[Chunk]:
    article = next((word.symbol for word in reversed(run) if word.label == "DET"), "")
    last = next((word for word in reversed(run) if word.label != "IDLE"), run[-1])
    if last.label == "NEW" and (article or is_opening) and _is_harmless(last) and is_solid(last.text, vocabulary):
        one = singular(last.text)
        run = [*run[: run.index(last)], last := Word("KIND" if one == last.text else "KINDS", one, last.text)]
    count = next((int(word.symbol) for word in run if word.label == "NUMBER"), 0)
    is_alike = (
        last.text in ("one", "ones") or last.label in ("NUMBER", "SHAPE") or (last.label, article) in _STANDING_ALONE
    )
    is_phrase = is_alike or last.label in _HEADS
    chunk = Chunk("PHRASE" if is_phrase else "PREDICATE", text=" ".join(word.text for word in run), article=article)
    chunk.traits, chunk.is_picked = [*_traits(run)], any(word.label == "PICK" for word in run)
    if article in ("robot", "speaker"):  # "your left"
        chunk.traits = [one._replace(view=article) if one.symbol in LATERAL else one for one in chunk.traits]
        chunk.article = "the"
    if last.label == "PERSON":
        chunk.traits = [Trait(Family.PERSON, last.symbol)]
    elif last.label in ("EDGE", "PART") and article:  # "the dark corner"
        chunk.traits = [one for one in chunk.traits if one.family not in (Family.COLOUR, Family.SIZE)]
    new = [word for word in run if word.label == "NEW"]
    if is_phrase:
        nouns = [word for word in run if word.label in _NOUNS]
        chunk.head = nouns[-1].label if nouns else last.label if last.label in _HEADS else "ONE"
        chunk.symbol = " ".join(word.symbol for word in (nouns[-1:] if chunk.head == "NAME" else nouns))
        if chunk.head == "KINDS" or last.label in ("NUMBER", "SHAPE") or (last.label, last.symbol) == ("ONE", "0"):
            chunk.number = count
        chunk.is_alike, chunk.shape = is_alike, next((word.symbol for word in run if word.label == "SHAPE"), "")
        chunk.strange = [word.text for word in new if _is_harmless(word)]
    yield from (Chunk("UNREAD", text=word.text) for word in new if word.text not in chunk.strange)
    if is_phrase or chunk.traits:
        yield chunk


def _is_harmless(word: Word) -> bool:
    """An unknown word may name or qualify a thing, unless it could be a time, a condition, a manner or a deed."""
    is_a_deed = word.text.endswith("ly") or not word.text.isalpha()
    return not (is_a_deed or any(english().lists(word.text, label) for label in _BEARING))


def _traits(run: list[Word]) -> Iterator[Trait]:
    for before, (word, after) in zip([Word(""), *run], pairwise([*run, Word("")]), strict=False):
        if word.label == "COLOUR" and before.label == "SHADE":
            yield Trait(Family.COLOUR, f"{before.symbol} {word.symbol}")
        elif word.label in _FAMILIES and (word.label, after.label) != ("SHADE", "COLOUR"):
            yield Trait(_FAMILIES[word.label], word.symbol)
        elif word.label == "ORDINAL":
            yield Trait(Family.RANK, "first", rank=int(word.symbol))
        elif word.label == "LAST":
            yield Trait(Family.RANK, "last")
        elif word.label in ("MIDDLE", "ALONE"):
            yield Trait(Family[word.label])
        elif word.label == "EMPTY":
            yield EMPTY
