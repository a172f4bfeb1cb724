"""A line cut into stretches, and each of those into pieces that are known by the part that they play."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import Clause, Description, Family
from grounder.parsing.grammar import english
from grounder.parsing.tokens import BREAK, PAUSE
from grounder.parsing.tree import ASKING, GAP, HEDGING, Span, Tree

_VERBS = frozenset({"VERB", "VISIT", "BACK_UP", "RETURN", "HANDLE", "TAKE", "WAIT"})


class Part(Enum):
    JOINT = auto()  # "and", "then"
    REPAIR = auto()
    COURTESY = auto()  # "please", "robot"
    ASIDE = auto()  # "oh", "I think", "lol"
    ASKING = auto()  # "could you"
    HEDGING = auto()  # "we could", "you"
    ORDER = auto()  # with its verb in the imperative
    REPORT = auto()  # "turned left", "going to the box"
    FRAGMENT = auto()  # with no verb
    HALT = auto()
    TALK = auto()
    INQUIRY = auto()
    STATEMENT = auto()  # a lesson, or setting the scene
    UNREAD = auto()


_LEADING = (Part.JOINT, Part.REPAIR, Part.COURTESY, Part.ASIDE)
_ROLES = {Role.HALT: Part.HALT, Role.INQUIRY: Part.INQUIRY, Role.SETTING: Part.STATEMENT, Role.LESSON: Part.STATEMENT}


class Piece(NamedTuple):
    part: Part
    tree: Tree

    @property
    def words(self) -> str:
        return self.tree.word or self.tree.text

    @property
    def clause(self) -> Clause:
        return self.tree.meaning or Clause(Act.LINK)

    @property
    def labels(self) -> list[str]:
        return [leaf.label for leaf in self.tree.leaves()]

    @property
    def is_chatter(self) -> bool:
        return self.part in (Part.ASIDE, Part.TALK) and not self.is_listed("COURTESY")

    @property
    def is_a_lone_way(self) -> bool:
        """ "Right" and "back" have other senses."""
        clause = self.clause
        return clause.act is Act.VERBLESS and not (clause.amount or clause.target or clause.other)

    def is_listed(self, label: str) -> bool:
        return english().lists(self.words, label)

    def begins_with(self, label: str) -> bool:
        return english().lists(self.words.partition(" ")[0], label)


class Stretch(NamedTuple):
    """Pieces with nothing between them that would begin a new clause."""

    pieces: list[Piece]
    mark: str  # the punctuation after it, as it was typed

    @property
    def telling(self) -> list[Piece]:
        """Without the pieces that could go with a stretch of any mood."""
        return [piece for piece in self.pieces if piece.part not in _LEADING]

    def having(self, *parts: Part) -> list[Piece]:
        return [piece for piece in self.pieces if piece.part in parts]


def stretches_of(spans: Sequence[Span], marks: dict[int, str]) -> Iterator[Stretch]:
    """A colon parts nothing, since what follows it is what the words before it are about."""
    pieces: list[Piece] = []
    for start, _, tree in spans:
        if start not in marks or tree.word not in (BREAK, PAUSE):
            piece = Piece(part_of(tree, pieces), tree)
            has_begun = any(one.part not in (*_LEADING, Part.ASKING) for one in pieces)
            if has_begun and piece.part in (Part.JOINT, Part.ASKING) and not piece.is_listed("BIDDING"):
                yield Stretch(pieces, "")
                pieces = []
            pieces.append(piece)
        elif pieces and marks[start] != ":":
            yield Stretch(pieces, marks[start])
            pieces = []
    yield Stretch(pieces, marks[max(marks)])


def part_of(tree: Tree, before: list[Piece]) -> Part:
    if tree.label in (ASKING, HEDGING):
        return Part[tree.label]
    is_a_loose_verb = tree.label == GAP and tree.word == "is"  # "left is fine"
    if tree.is_unread or is_a_loose_verb or all(leaf.label in ("NOVEL", "QUALITY") for leaf in tree.leaves()):
        return Part.UNREAD
    if tree.label == GAP or (tree.meaning.act, tree.meaning.word) == (Act.LINK, "hesitation"):
        is_chat = tree.notes or any(english().lists(tree.word or tree.text, one) for one in ("FILLER", "MINOR"))
        return Part.ASIDE if is_chat and not english().lists(tree.word, "COURTESY") else Part.COURTESY
    clause: Clause = tree.meaning
    if clause.act in (Act.LINK, Act.REPAIR):
        return Part.JOINT if clause.act is Act.LINK else Part.REPAIR
    if _is_only_about_the_way(clause):
        return Part.COURTESY
    if clause.act is Act.ORDERING:
        return Part.ORDER
    if clause.act.is_a(Role.STEERING):
        return Part.JOINT
    if clause.act is Act.REMARK and clause.target == Description():  # "you went to", "over there"
        return Part.ASIDE
    if clause.act is Act.MENTION and _holds_an_unknown_verb(clause, tree):
        return Part.UNREAD
    if clause.act is Act.GO and (clause.via or clause.avoiding) and _opens_with_its_goal(tree):
        return Part.UNREAD if any(leaf.word == "is" for leaf in tree.leaves()) else Part.FRAGMENT
    if clause == Clause(Act.WAIT):
        return Part.HALT
    if _lacks_a_verb(clause, tree):
        return Part.FRAGMENT
    if clause.act.is_a(Role.ORDER, Role.IMPOSSIBLE):
        return Part.ORDER if clause.negated or _is_imperative(tree, before) else Part.REPORT
    return next((part for role, part in _ROLES.items() if clause.act.is_a(role)), Part.TALK)


def _is_only_about_the_way(clause: Clause) -> bool:
    """ "In any order" and "on the way to the lab" go with the mood of the rest."""
    is_a_manner = clause.act is Act.VERBLESS and (clause.via or clause.avoiding) and not clause.target
    return (
        bool(is_a_manner)
        or clause.act is Act.PASS
        or Cue.DESTINATION in clause.cues
        or (clause.act is Act.ORDERING and not clause.stops)
    )


def _opens_with_its_goal(tree: Tree) -> bool:
    """ "The lab, via the hall" has no verb, and "the lab is through the hall" only says where it lies."""
    while tree.children and tree.label != "NP":
        tree = tree.children[0]
    return tree.label == "NP" and bool(tree.meaning)


def _holds_an_unknown_verb(clause: Clause, tree: Tree) -> bool:
    """ "Spell kitchen", "my boss loves the box", "outside the box"."""
    leaves = list(tree.leaves())
    is_before_a_name = leaves[0].label == "QUALITY" and (clause.target or Description()).having(Family.NAME)
    strays = (one.word for one, after in pairwise(leaves) if (after.label, after.word) == (GAP, "the"))
    return bool(is_before_a_name) or any(word != "the" for word in strays)


def _lacks_a_verb(clause: Clause, tree: Tree) -> bool:
    if clause.act is Act.AGAIN:
        return not english().lists(tree.text.split()[0], "REPEATING")
    if clause.act is Act.TURN:  # "a left turn"
        return not any(leaf.label in ("VERB", "VISIT", "MAKE", "WOULD") for leaf in tree.leaves())
    if clause.act is Act.PHOTO:
        return next(tree.leaves()).label in ("SOME", "DET", "PHOTO", "QUICK")
    is_verbless = clause.act is Act.VERBLESS and not clause.negated
    return is_verbless or clause.act is Act.CHOICE or clause.act.is_a(Role.DESCRIPTION)


def _is_imperative(tree: Tree, before: list[Piece]) -> bool:
    """An inflected verb needs words that call for it: "would you mind going", "after you've visited"."""
    words = tree.text.split()
    if before and before[-1].words in ("a", "an", "the") and tree.meaning.act.is_a(Role.MOTION):
        return False  # "quite a drive"
    if Cue.WISHED in tree.meaning.cues and english().lists(words[1], "LIKING") and words[0] != "id":
        return False  # "I love the red ball"
    verb = next((leaf.word.split()[0] for leaf in tree.leaves() if leaf.label in _VERBS), "")
    is_past = (verb.endswith("ed") and not verb.endswith("eed")) or english().lists(verb, "PARTICIPLE")
    if not (is_past or (verb.endswith("ing") and verb not in ("bring", "swing", "ring"))):
        return True
    leads = [word for piece in before if piece.part in (Part.JOINT, Part.ASKING) for word in piece.words.split()]
    return any(english().lists(word, "INFLECTING") for word in (*leads, *words[: words.index(verb)]))
