"""The likely point of a line that the grammar could not read, going by its telling words.

None of these moves the robot. A rule or a piece of news is only offered, and an answer says what it is an answer to.
"""

import re
from typing import NamedTuple

from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Clause, Family, Trait, just
from grounder.parsing.lattice import Lattice
from grounder.parsing.vocabulary import Vocabulary

_SHUT = (
    r"off limits?|out of bounds|no go|forbid\w*|prohibit\w*|ban(?:ned|ning)?|barred|restricted|blacklist\w*|taboo"
    r"|closed (?:to|for) (?:you|robots?)|no (?:entry|access|robots?)"
)
_BARRING = (
    rf"{_SHUT}|(?:not|never|no longer|no more|arent|isnt) (?:allowed|permitted|welcome"
    r"|supposed)|(?:stay|keep)\w* (?:you )?out"
    r"|(?:never|ever|any ?more|no more|no longer)\b.*\b(?:go|enter|visit|set foot|drive|use|in)\w*"
    r"|(?:dont|do not|cant|cannot|mustnt|must not)\b.*\b(?:any ?more|ever|again|from now|from today)"
)
_LIFTING = (
    rf"(?:no longer|not|isnt|arent|no more) (?:an? )?(?:{_SHUT})"
    r"|(?:lift|remove|cancel|drop|scrap|forget)\w*.*\b(?:ban|rule|restriction)"
    r"|(?:ban|rule|restriction)\b.*\b(?:lifted|over|cancelled|gone)|reopened|unban\w*|unblock\w*"
)
_ALLOWING = r"(?:allowed|open|ok|okay|fine|can|may|free|welcome)\b.*\bagain"
_MOVING = (
    r"moved|wheeled|pushed|rolled|carried|dragged|shifted|relocated|transferred|brought"
    r"|took|taken|put|left|placed|parked"
    r"|stuck|dumped|installed|added|delivered|went|gone|ended up|lives|now|new|these days"
)
_GONE = (
    r"gone|removed|(?:threw|thrown|chucked|tossed|took|taken)\b.*\b(?:out|away)|got rid"
    r"|binned|scrapped|sold|stolen|disappeared"
)
_DENYING = r"no|not|never|nobody|isnt|arent|wasnt|hasnt|havent|didnt|dont|cant|cannot"
# What is only supposed, wished, told of or asked.
_UNREAL = (
    r"if|unless|when|whether|suppose|imagine|pretend|would|could|might|maybe|wish|hope"
    r"|said|says|told|yesterday|tomorrow"
    r"|used to|joking|kidding|why|what|whats|who|how|where|which|^(?:is|are|was|were|has|did|does)"
)
_ABOUT_THE_PAST = (
    (
        r"(?=.*\b(?:last|just|previous|latest|recent\w*|earlier))(?:.*\b)(?:i (?:\w+ )?(?:ask"
        r"|t[eo]l[ld]|sen[dt]|g[ai]ve)\w* you"
        r"|(?:my|your) (?:\w+ ){1,2}(?:order|command|instruction|request|task|job|errand)"
        r"|the last (?:order|command|task|job))"
        r"|(?:where|what) did i (?:send|ask|tell) you",
        Clause(Act.DEEDS, text="outing"),
    ),
    (
        r"(?=.*\b(?:places|rooms|everywhere|where)\b).*\b(?:youve|you have|have you"
        r"|you) (?:\w+ )?(?:visited|been|gone|went|covered)",
        Clause(Act.VISITS),
    ),
    (
        r"(?=.*\byou).*\b(?:distance|metres|meters|how far|ground)\b.*\b(?:driven|travell?ed"
        r"|covered|clocked|racked|so far|total)",
        Clause(Act.MILEAGE),
    ),
)
_ASKING = (
    r"^(?:\w+ ){0,2}(?:what|whats|where|which|how|tell me|give me|remind me|list|show me"
    r"|run me|(?:do|can) you (?:remember|recall))"
)


class Mention(NamedTuple):
    start: int
    end: int
    trait: Trait
    is_a_place: bool


def question_in(lattice: Lattice) -> Clause | None:
    """About the robot's own past, and no place or thing in it."""
    line, labels = " ".join(lattice.tokens), {word.tree.label for word in lattice.words if not word.tree.notes}
    if not _has(_ASKING, line) or _has(f"{_DENYING}|why|if|first", line) or "NAME" in labels:
        return None
    return next((clause for pattern, clause in _ABOUT_THE_PAST if _has(pattern, line)), None)


def lesson_in(lattice: Lattice, vocabulary: Vocabulary) -> Clause | None:
    line = " ".join(lattice.tokens)
    if _has(_UNREAL, line) or any("?" in mark for mark in lattice.marks.values()):
        return None
    mentions = _mentions(lattice, vocabulary)
    return _rule(line, mentions) or (None if _has("you|your|will|should|must|want", line) else _news(lattice, mentions))


def _rule(line: str, mentions: list[Mention]) -> Clause | None:
    first, *others = [just(one.trait) for one in mentions if one.is_a_place] or [None]
    is_lifted = _has(_LIFTING, line) or (_has(_ALLOWING, line) and not _has(_DENYING, line))
    if not first or not (is_lifted or _has(_BARRING, line)):
        return None
    return Clause(Act.LIFT if is_lifted else Act.BAN, first, stops=tuple(filter(None, others)))


def _news(lattice: Lattice, mentions: list[Mention]) -> Clause | None:
    """Of one thing. In "Anna put the mop in the lab", that is the mop."""
    tokens, places = lattice.tokens, [one for one in mentions if one.is_a_place]
    things = [one for one in mentions if one.trait.family is not Family.NAME] or [*set(mentions) - {*places}]
    if len({one.trait for one in things}) != 1:
        return None
    thing, line = things[0], " ".join(tokens)
    colours = (word.tree.meaning for word in lattice.words if word.end == thing.start and word.tree.label == "COLOUR")
    target = just(thing.trait, *(Trait(Family.COLOUR, colour) for colour in colours))
    is_new = bool({"a", "an", "another", "new"} & {*tokens[max(thing.start - 2, 0) : thing.start]})
    if places and _has(_MOVING, line) and _is_where_it_is(tokens, places):
        where = just(Trait(Family.RELATION, "in", (just(places[-1].trait),)))
        if is_new:
            return Clause(Act.PRESENT, target._replace(quantifier="any"), where).cued(Cue.PERHAPS)
        return Clause(Act.MOVED, target, where)
    is_gone = _has(_GONE, line) and not (is_new or _has(f"{_DENYING}|to|into", line))
    return Clause(Act.GONE, target) if is_gone else None


def _is_where_it_is(tokens: list[str], places: list[Mention]) -> bool:
    """Of the last place. A "no" may be about an earlier one: "not in the lab, now in the hall"."""
    lead_up = " ".join(tokens[places[-2].end if places[1:] else 0 : places[-1].start])
    return _has(r"(?:in|into|to|inside)(?: the)?$", lead_up) and not _has(f"{_DENYING}|next to|close to", lead_up)


def _mentions(lattice: Lattice, vocabulary: Vocabulary) -> list[Mention]:
    """The longest nouns, from left to right. An unknown one counts only as "a new ..." does."""
    found: list[Mention] = []
    for start, end, tree in sorted(lattice.words, key=lambda word: (word.start, -word.end, word.tree.cost)):
        is_new = tree.label == "NOVEL" and lattice.tokens[start - 1 : start] == ["new"]
        is_a_noun = tree.label == "NAME" or (tree.label == "KIND" and tree.meaning not in ("room", "door")) or is_new
        if is_a_noun and not tree.notes and not (found and start < found[-1].end):
            is_a_place = tree.label == "NAME" and (tree.meaning, "") in vocabulary.labels.titles
            found.append(Mention(start, end, Trait(Family[tree.label], tree.meaning), is_a_place))
    return found


def _has(pattern: str, line: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\b", line))
