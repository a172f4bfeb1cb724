"""Door-by-door directions: "out of the lab, left, through the second door into the hall, and on to the kitchen".

People tell such a way in too many shapes for a grammar. But the doors and turns only say how one room leads to the
next, and the map says that better. So a line that holds nothing but such words and rooms orders those rooms, in turn.
"""

import re
from itertools import groupby

from grounder.acts import Act
from grounder.cues import COMPASS
from grounder.meaning import Clause, Description, Family, Trait, just
from grounder.parsing.grammar import english
from grounder.parsing.lattice import Lattice
from grounder.parsing.tokens import BREAK, PAUSE
from grounder.parsing.tree import ASKING, Span, Tree
from grounder.parsing.vocabulary import Vocabulary

# Where a word is in several of these lists, the first counts.
_SORTS = (
    "NAME",
    "ROOMS_OWN_COLOUR",
    "ROOM_COLOUR",
    "A_DOOR",
    "SETTING_OUT",
    "DIRECTING",
    "ROOM_SHAPE",
    "COMING_TO_REST",
)
_ROOMS = _SORTS[:3]
_IDLE = "IDLE"
_APPROACH = "to|at|towards?|find|for|get|keep|locate|approach|reach|face"
_AT_ITS_DOOR = re.compile(rf"\b({_APPROACH}) door ((that|which) \w+ |leading )?(to|of|in|for) $")
_GOING_IN = "to|too|into|in|inside|at|onto|towards?|for|enter|entering|reenter|reach|reaching|visit|goto|find|is|door"
_ARRIVES = re.compile(rf"\b({_GOING_IN}|(door|inside|middle|center|centre) of) $")
_GOES_IN = re.compile(r"((go|move|walk|step|pass|head|drive) )?(in|inside|through|enter|into) (it )?(stop )?")
_WHERE_IT_IS = r"(above|below) \w+ |(on|to|at) (left|right|top|bottom|north|south|east|west|side|end) |ahead "
_STAYS = re.compile(rf"({_WHERE_IT_IS}|(stop|stay|halt|wait|finish|end|done) (there )?)*")
_BACKWARDS = re.compile(r"(?<!stop )(?<!then )(?<!and )\b(after(?! that)|once|when|by \w+ing|via)\b|\bfirst$")
_BY_ANOTHER = re.compile(
    r"\b(rooms?|one) ((which|that) \w+ )?(adjacent|adjoining|nearest|closest|connecting|leading|at)\b"
)
_ONE_WAY = re.compile(r"\b(the|a) (?!room)\w+ (way|route|path)\b")
_SIDES = frozenset({"left", "right", *COMPASS})


def directions_in(lattice: Lattice, vocabulary: Vocabulary) -> Tree | None:
    """The whole line as one clause, if it is such directions."""
    if "room" not in vocabulary.labels.kinds or not (every := _cover(lattice, vocabulary)):
        return None
    words = [word for word in every if word.label not in (_IDLE, ASKING)]
    opening = next((word for word in words if not english().lists(word.word, "LINK")), None)
    is_wondering = any("?" in mark for mark in lattice.marks.values()) and all(one.label != ASKING for one in every)
    if is_wondering or not (opening and _is(opening, "SETTING_OUT")) or not _ends_in_a_room(words):
        return None
    if (
        _picks_one_out(words)
        or _is_no_way(words)
        or _takes_it_back(every)
        or _tells_it_backwards(words)
        or not (stops := _stops(words))
    ):
        return None
    *via, goal = (Clause(Act.PASS, stop) for stop, _ in groupby(stops))
    return Tree("CLAUSE", Clause(Act.GO, goal.target, via=tuple(via)), children=tuple(every))


def speaks_of_doors(directions: Tree) -> bool:
    return any(word.label == "A_DOOR" or _is(word, "LEAVING") for word in directions.children)


def _takes_it_back(words: list[Tree]) -> bool:
    """ "Go into the lab, stop" may, though a "stop" that ends a list of steps doesn't."""
    is_a_list = sum(word.word in (BREAK, PAUSE) for word in words) > 1
    return words[-1].label == "COMING_TO_REST" and not (is_a_list or _is(words[-2], "LINK"))


def _picks_one_out(words: list[Tree]) -> bool:
    """In "the room adjacent to the lab", the lab is no goal. And "the long way" is not the robot's own."""
    line = " ".join("room" if word.label in _ROOMS else word.word for word in words)
    return bool(_BY_ANOTHER.search(" ".join(word.word for word in words)) or _ONE_WAY.search(line))


def _is_no_way(words: list[Tree]) -> bool:
    """ "Leave it in the lab" is about a load, and "when you leave the hall you are in the lab" orders nothing."""
    has_a_load = any(
        _is(verb, "HANDLING") and then.word in ("it", "that", "this", "of") and last.label != "A_DOOR"
        for verb, then, last in zip(words, words[1:], words[2:], strict=False)
    )
    if re.search(r"\b(?:keep|stick) to\b", " ".join(word.word for word in words)):
        return True  # it says where to stay on the way
    verbs = (word for word in words if word.label == "SETTING_OUT" and _is(word, "VERB"))
    return has_a_load or (
        words[0].word.endswith((" you", "after", "from"))
        and not any(verbs)
        and any("you" in one.word for one in words[1:])
    )


def _tells_it_backwards(words: list[Tree]) -> bool:
    """As "go into the lab after you cross the hall" and "before you enter the lab, cross the hall" do."""
    first = next(at for at, word in enumerate(words) if word.label in _ROOMS)
    early, late = (" ".join(word.word for word in part) for part in (words[:first], words[first:]))
    return "before" in early or bool(_BACKWARDS.search(late))


def _cover(lattice: Lattice, vocabulary: Vocabulary) -> list[Tree] | None:
    """The longest phrase at each point. None if some word is not one of those that directions may hold."""
    known = [span for span in lattice.words if _may_be_in_directions(span.tree, vocabulary)]
    idle = [
        Span(*span[:2], span.tree._replace(label=_IDLE))
        for span in lattice.gaps
        if english().lists(span.tree.word, "COURTESY")
    ]
    words, at = [], 0
    while at < len(lattice.tokens):
        if lattice.tokens[at] in (BREAK, PAUSE):
            words.append(Tree(_IDLE, None, word=lattice.tokens[at]))
            at += 1
        elif here := [
            span for span in (*known, *idle, *lattice.lead_ins) if span.start == at and span.tree.label != "HEDGING"
        ]:
            _, at, word = min(
                here,
                key=lambda span: (bool(span.tree.notes), -span.end, (*_SORTS, _IDLE, ASKING).index(span.tree.label)),
            )
            words.append(word)
        else:
            return None
    return words


def _may_be_in_directions(word: Tree, vocabulary: Vocabulary) -> bool:
    is_an_object = word.label == "NAME" and (word.meaning, "") not in vocabulary.labels.titles
    return word.label in _SORTS and not is_an_object and all(note.safe for note in word.notes)


def _stops(words: list[Tree]) -> list[Description] | None:
    """The rooms, and any door that is told from others by its side. None if a room is only a landmark."""
    stops = []
    for at, word in enumerate(words):
        before = [one.word for one in words[:at] if one.word not in ("the", "a")][-2:]
        if word.label == "COMING_TO_REST" and any(one.label in _ROOMS for one in words[at:]):
            return None
        if word.label == "A_DOOR" and before[-1:] and before[-1] in _SIDES and words[at - 2].word == "the":
            stops.append(just(Trait(Family.KIND, "door"), Trait(Family.SIDE, before[-1])))
        if word.label not in _ROOMS:
            continue
        is_a_room = word.label != "ROOM_COLOUR" or any(_is_a_room_word(one) for one in words[at + 1 : at + 2])
        if not is_a_room or any(english().lists(" ".join(before[start:]), "NO_ENTRY") for start in (0, -1)):
            return None
        by_colour = just(Trait(Family.KIND, "room"), Trait(Family.COLOUR, word.meaning))
        stops.append(just(Trait(Family.NAME, word.meaning)) if word.label == "NAME" else by_colour)
    return stops if stops and not stops[-1].having(Family.SIDE) else None


def _ends_in_a_room(words: list[Tree]) -> bool:
    """And not on the way out of it, at its door, in one part of it, or with something more to do."""
    rooms = [at for at, word in enumerate(words) if word.label in _ROOMS]
    if not rooms:
        return False
    before, after = _sketch(words[rooms[-2] + 1 if rooms[1:] else 0 : rooms[-1]]), _sketch(words[rooms[-1] + 1 :])
    if _AT_ITS_DOOR.search(before) or after.startswith("door"):
        return bool(_GOES_IN.fullmatch(after.removeprefix("door ")))
    return bool(_ARRIVES.search(before) and (_STAYS.fullmatch(after) or _GOES_IN.fullmatch(after)))


def _sketch(words: list[Tree]) -> str:
    """The words that bear on where the robot ends, each followed by a space, with one word for all doors."""
    kept = (word for word in words if not (word.label == "ROOM_SHAPE" or _is(word, "NO_BEARING")))
    return "".join("door " if word.label == "A_DOOR" else f"{word.word} " for word in kept)


def _is_a_room_word(word: Tree) -> bool:
    return word.label in ("ROOM_SHAPE", "A_DOOR") or word.word in ("room", "square", "colored", "coloured")


def _is(word: Tree, label: str) -> bool:
    return english().lists(word.word, label)
