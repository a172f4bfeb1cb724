"""Lines that list some places, and then say at length in what order to visit them, or that they are forbidden.

"Go to the lab and the hall. Make sure that you don't get to a later one early, and never repeat one." No grammar holds
every way to say that. But to visit the places in turn, each once, and none before its turn, meets any such demand. So
if a line holds nothing but places and words about order, only the order itself has to be worked out.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Clause, Description, Family, Trait, just
from grounder.parsing.lattice import Lattice
from grounder.parsing.notation import statements
from grounder.parsing.semantics.routes import precedence
from grounder.parsing.tokens import BREAK, PAUSE
from grounder.parsing.tree import Tree
from grounder.parsing.visiting_order import in_order
from grounder.parsing.vocabulary import Vocabulary

PLACE = "@"  # stands for a place in a sketch of the line

_WORDS = frozenset(word for line in statements(".txt") for word in line.split())


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b")


_VISIT = "visit|go|head|travel|walk|move|drive|navigate|proceed|get to|reach|arrive|stop at|stop by|be at|start"
_SETS_OUT = "see|find|begin|swing by|pass|tour|check off|make your way|make (?:a )?stops?|take (?:a trip|the route)"
_LEADS = (
    "please|robot|just|only|first|firstly|initially|eventually|sooner or later|at some point(?: in time)?",
    "do not forget to|ensure(?: that)? you",
    "(?:you|the robot|robot) (?:must|should|needs? to|have to|has to|are to)|(?:can|could|would) you",
    "(?:i want|i need|i would like|id like) (?:you|the robot) to|(?:your|the) (?:task|job|goal|plan) is to",
    "(?:make|be) sure (?:to|you|that you)|it is (?:also )?(?:required|important) that you|regardless of order",
    r"in (?:\w+ ){0,3}order(?: and only this order)?|without [^,.@]*",
)
_IMPERATIVE = rf"(?:(?:{'|'.join(_LEADS)}) (?:, )?)*(?:{_VISIT}|{_SETS_OUT})\b"
_PASSIVE = (
    r"(?:make sure |ensure |that |the |all of |each of )*@[^.]* (?:(?:must|should|to) be|get) (?:visited|reached)"
)
_LISTED = "follow (?:the|this) order|(?:the|your) (?:order|route|stops|destinations) (?:is|are)|first(?:ly)? (?:the )?@"
_ORDERS_A_VISIT = re.compile(rf"(?:^|\. )(?:{_IMPERATIVE}|{_PASSIVE}|{_LISTED})")
_NOT = "not|no|never|dont|doesnt|cannot|cant|mustnt|shouldnt|isnt|arent|wont|without|none|neither|nor|avoid|avoiding"
_NOT += "|refrain|forbidden|prohibited|banned|off limits|(?:keep|stay|keeping|staying|steer) (?:away|clear|out|off)"
_NEW_DEMAND = rf"(?:, |, and |and )(?=(?:do |at |be \w+ |you \w+ |it \w+ |they |the @ \w+ |@ is )?(?:{_NOT}|only) )"
_PART = re.compile(rf" (?:\. |(?=(?:but|so|without|while|with no|such that|(?:and make|making) sure) )|{_NEW_DEMAND})")
_NEGATED = _any(_NOT)
_ABOUT_ORDER = _any(
    r"order\w*|sequence|matter|care|turn|earl\w+|ahead|before\w*|un?till?|unless|prior|skip\w*|miss|swap|jump\w*",
    "prematurely|too soon|later ones?|first|difference|constraints?|restrictions?",
)
_ABOUT_REPEATS = _any(r"twice|again|back\w*|return\w*|revisit\w*|repeat\w*|duplicates?|multiple|more than|second time")
_ONLY_IF_NEGATED = _any(
    _ABOUT_REPEATS.pattern, r"unless|un?till?|till|wrong|different|other way|skip\w*|miss|forget|swap|care\w*|stay|said"
)
_LOOSE_TIME = re.compile(
    r"\b(?:when|before|after(?! that| which| another| the other)|once you|with the last)\b"
    r"(?!.*(?:@|there|leave|done|all|anything|later))"
)
_PUTS_FIRST = re.compile(
    r"(?:start\w*|begin\w*) (?:with|at|from) (?:the )?@|@ (?:comes |is |has to be |must be |has to come )?first"
)
_FREE = _any("(?:any|either|whatever|whichever|arbitrary|random|some|what) (?:order|sequence)", "does ?no?t matter")
_LATER_ON = r"(?<!and )(?<!then )(?<!the )(?<!\ba )(?<!time )(?<!sooner or )(?<!before )later(?! ones)"
_BEYOND = _any(
    "(?:^|, |and |then )stop(?! at| by)|(?:^|, |and |then )turn|always (?:go|visit)|forever|(?<!or more )times|except",
    "(?<!too )(?<!as )soon|(?<!matter )(?<!fine )if|whenever(?! you (?:like|want))|around(?! the (?:later|other))",
    r"(?<!all )(?<!these )[1-5](?! time)",
    "(?:when|once|until|after|before) (?:i|we|im)|take (?!a trip|the route)|check(?! off)",
    _LATER_ON,
)
_TOLD_BACKWARDS = re.compile(
    r"\b(?:last|end|finish)\b[^.]*@.*@|\bbut first\b|, first @|\bbefore(?: th(?:at|is)|hand)\b"
)
_LISTS = r"and|then|plus|next|finally|also|both|well as|followed by|first\w*|second\w*|third\w*|lastly|thereafter|later"
_GOES = r"visit\w*|reach\w*|see|seen|find|pass|enter|tour|check off|comes|are|is|route|order|that"
_TO = r"\w (?<!next )(?:in)?to|(?:stop\w*|swing|pass|be|arrive|are) (?:at|by)|(?:start|begin)\w* \w+|(?:each|all) of"
_INTRODUCES = re.compile(rf"(?:^|,|\b(?:{_LISTS}|{_GOES}|before|after|until|still)|{_TO}) ?(?:the )?$")
_FOR_GOOD = _any("never|ever|always|forever|permanently|forbidden|prohibited|banned|off limits|no circumstances")
_AT_ANY_TIME = _any("all times?|(?:no|any) (?:point|time)|all costs|from (?:now|here) on")
_FORBIDS = _any(_NOT, "except|same goes for|keep your distance|go around")
_SAID_OF_THEM = _any("forbidden|prohibited|banned|off limits|allowed|permitted|be (?:visited|entered|reached)")
_GOING = _any(_VISIT, r"going|visit\w+|enter\w*|reach\w+|pass|end up|include|avoid\w*|away|clear|distance|forbidden")
_LIMITS_A_BAN = _any(
    "then|after|first|next|again|only|(?<!not )(?<!never )(?:allowed|permitted)|ok|okay|fine|free|but|if|when|while",
    "without|yet|no more|now(?! on)|soon|im|we|i (?!repeat|want|need)",
    "otherwise|whether|could|would(?! like)|how|what|where",
    "not (?:forbidden|off|prohibited|banned|avoid|always|have|need|required|necessary)|isnt|arent|forget|said",
    "(?:never|dont) (?:avoid|leave|skip|miss|have|need|always|stay|keep)",
)


def itinerary_in(lattice: Lattice, vocabulary: Vocabulary) -> tuple[tuple[Clause, ...], Tree] | None:
    if not (words := _cover(lattice, vocabulary)) or ("?" in "".join(lattice.marks.values()) and not lattice.lead_ins):
        return None
    places = [word.meaning for word in words if word.label == PLACE]
    sketch = " ".join(PLACE if word.label == PLACE else word.word for word in words)
    clauses = _as_a_ban(sketch, places) or (_as_visits(sketch, places) if len({*places}) > 1 else [])
    return (tuple(clauses), Tree("CLAUSE", clauses[0], children=tuple(words))) if clauses else None


def _cover(lattice: Lattice, vocabulary: Vocabulary) -> list[Tree] | None:
    """None unless each word is part of a place's name, or one of those above."""
    nouns = {
        (start, end): just(Trait(Family[word.label], word.meaning))
        for start, end, word in sorted(lattice.words, key=lambda span: -span.tree.cost)
        if (word.label == "NAME" or (word.label == "KIND" and vocabulary.has_kind(word.meaning)))
        and all(note.safe for note in word.notes)
    }
    words, at, tokens = [], 0, lattice.tokens
    while at < len(tokens):
        end = max((end for start, end in nouns if start == at), default=at)
        if end > at + (tokens[at] in _WORDS):
            words.append(Tree(PLACE, nouns[at, end], word=" ".join(tokens[at:end])))
        elif tokens[at] in _WORDS or tokens[at] in (BREAK, PAUSE, *"12345"):
            words.append(Tree(tokens[at], None, word=tokens[at]))
        else:
            return None
        at += len(words[-1].word.split())
    return words


def _as_a_ban(sketch: str, places: list[Description]) -> list[Clause]:
    """Each sentence must forbid, and one of them for good."""
    plain = sketch.replace("i repeat", "")
    is_limited = any(words.search(plain) for words in (_LIMITS_A_BAN, _ABOUT_ORDER, _ABOUT_REPEATS))
    is_for_good = _FOR_GOOD.search(sketch) or _AT_ANY_TIME.search(sketch)
    if is_limited or not (places and is_for_good and all(map(_forbids, sketch.split(f" {BREAK} ")))):
        return []
    first, *others = dict.fromkeys(places)
    return [Clause(Act.BAN, first, stops=tuple(others))]


def _forbids(sentence: str) -> bool:
    """Its places come all after the word that forbids, or all before "must never be visited" or the like."""
    if not (word := _FORBIDS.search(sentence)) or re.search(rf"{PLACE} (?:, |, and |and )(?:{_VISIT})\b", sentence):
        return False
    before, after = sentence[: word.start()], sentence[word.start() :]
    if PLACE in before:
        return PLACE not in after and bool(_SAID_OF_THEM.search(after))
    return not re.search(r"(?:^|, )(?:you|robot|it|they|there is|there are) $", before) and bool(
        _GOING.search(sentence)
    )


def _as_visits(sketch: str, places: list[Description]) -> list[Clause]:
    if not _ORDERS_A_VISIT.search(sketch) or _TOLD_BACKWARDS.search(sketch) or _comes_back(sketch, places):
        return []
    named, demands, waiting = list[Description](), list[Clause](), iter(places)
    for part in _PART.split(sketch):
        own, is_negated = [next(waiting) for _ in range(part.count(PLACE))], bool(_NEGATED.search(part))
        pairs = [*_pairs(part, own, is_negated)]
        is_about_these = set(own) <= set(named) and (_ABOUT_ORDER.search(part) or _ABOUT_REPEATS.search(part))
        if _BEYOND.search(part) or not ((pairs or is_about_these) if is_negated else _only_lists(part)):
            return []
        named += own if not is_negated or re.search(r"\bvisit (?:them )?(?:all|both)", sketch) else []
        demands += [precedence((first,), (then,)) for first, then in pairs]
    is_free = _FREE.search(sketch) and not (demands or _NEGATED.search(_FREE.sub("", sketch)))
    demands.append(Clause(Act.ORDERING).cued(*([Cue.ANY_ORDER] if is_free else [Cue.IN_ORDER, Cue.ONCE])))
    steps, agrees = in_order([*(Clause(Act.GO, place) for place in dict.fromkeys(named)), *demands])
    firsts = {places[sketch.count(PLACE, 0, match.end()) - 1] for match in _PUTS_FIRST.finditer(sketch)}
    return steps if agrees and set(places) == set(named) and firsts <= {steps[0].target} else []


def _only_lists(part: str) -> bool:
    """Each place in it comes after a word that makes it a goal, and nothing in it changes their order or their time."""
    is_a_list = all(map(_INTRODUCES.search, part.split(PLACE)[:-1])) and f"{PLACE} {PLACE}" not in part
    is_a_choice = PLACE in part and " or " in part
    return is_a_list and not (is_a_choice or _ONLY_IF_NEGATED.search(part) or _LOOSE_TIME.search(part))


def _pairs(part: str, own: list[Description], is_negated: bool) -> Iterator[tuple[Description, Description]]:
    """Which place must come before which, by the words that stand between two of them."""
    lead, *betweens, _ = part.split(PLACE) if own else ("", "")
    for number, (between, (left, right)) in enumerate(zip(betweens, pairwise(own), strict=True)):
        is_fronted = number == 0 and re.search(r"\b(?:before|until|prior)\b", lead)
        if re.search(r"\b(?:before|until|till|unless|prior|ahead of|earlier than)\b", between):
            yield (right, left) if is_negated else (left, right)
        elif (
            re.search(r"(?<!, )(?<!and )(?<!then )\b(?:after(?! that| which| another)|once you)\b", between)
            and left != right
        ) or is_fronted:
            yield (left, right) if is_negated else (right, left)


def _comes_back(sketch: str, places: list[Description]) -> bool:
    """ "The lab, the hall, then the lab" visits one twice, where a second sentence would only go over them again."""
    opening = _PART.split(sketch)[0]
    own = places[: opening.count(PLACE)]
    apart = [place for place, then in pairwise([*own, None]) if place != then]
    return len(apart) != len(set(apart))
