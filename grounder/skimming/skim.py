"""What a skim makes of a line, and how far that may be trusted."""

from typing import NamedTuple

from grounder.acts import Act
from grounder.cues import Cue
from grounder.lexicon.rules import STOP_WORD
from grounder.likeness import resembles_any
from grounder.meaning import Clause, Description
from grounder.parsing.mood import Mood
from grounder.parsing.settling import settled
from grounder.parsing.tokens import BREAK, tokenise
from grounder.parsing.tree import GAP, Note, Tree
from grounder.parsing.vocabulary import Vocabulary
from grounder.skimming import forms
from grounder.skimming.attaching import Attached
from grounder.skimming.chunks import chunks_of
from grounder.skimming.describing import description_of
from grounder.skimming.words import words_of

MOST_WORDS = 120
_ARTICLES = ("the", "a", "an", "this")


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
        return forms.is_placed(self.target)

    @property
    def presents_a_thing(self) -> bool:
        """Over several sentences: "this is a shelf. it is above the sink"."""
        has_an_article = self.opening == "PHRASE" and self.tree.children[0].word in _ARTICLES
        return self.sentences > 1 and self.is_of_a_known_kind and (has_an_article or self.opening in ("IT_IS", "THERE"))

    @property
    def is_unmistakable(self) -> bool:
        """Then the grammar could only give way, and need not be tried."""
        first = self.tree.children[0].word
        if not (self.mood is Mood.BARE and self.is_of_a_known_kind and self.is_safe):
            return False
        if self.sentences > 1:
            return self.presents_a_thing
        labels = {word.label for word in self.tree.children}
        is_simple = labels.isdisjoint({"KINDS", "NUMBER", "SHAPE", "ORDINAL", "LAST", "NAME", "PERSON", "OF", "PAUSE"})
        is_seen_from = self.opening in ("VIEW", "CONDITIONAL") and not self.target.within
        return self.is_placed and not self.has_asides and (is_seen_from or (first == "the" and is_simple))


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
    unread = [*forms.misplaced(chunks), *line.unread]
    if orders and (unread or orders[1:] or not forms.is_a_plain_order(words, line)):
        return None
    sentences = 1 + tokens.count(BREAK)
    if line.target.within and not (line.target.traits or line.target.ties):  # it is the row itself that is meant
        return None
    target = settled(description_of(line.target)._replace(is_at_length=sentences > 1))
    # Between "the" and its noun, a new word can only be one more thing that can't be checked.
    is_borne_out = vocabulary.labels.are_of_boxes and line.named.article and forms.is_placed(target)
    unread += [word for word in line.target.strange if not is_borne_out or vocabulary.senses(word)]
    opening = forms.labels_of(line)[0]
    cues = frozenset([Cue.STATED] if opening == "IT_IS" and sentences == 1 else [])
    clause = Clause(Act(orders[0].symbol) if orders else Act.MENTION, target, cues=cues)
    notes = (*map(Note, unread), *(Note(word.typed, word.text, True) for word in words if word.typed))
    leaves = (Tree(GAP if word.text in unread else word.label, word.symbol, word=word.text) for word in words)
    is_meant = "!" not in text and forms.singles_out(line, target, sentences)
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
