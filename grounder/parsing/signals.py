"""What a robot that is waiting may be told. These words mean little at other times, so they are not in the grammar."""

import re
from collections.abc import Sequence
from enum import StrEnum, auto
from itertools import combinations

LONGEST = 16  # words


class Signal(StrEnum):
    GO = auto()  # "off you go"
    ON = auto()  # "it's loaded"
    OFF = auto()  # "I've got it"
    DONE = auto()  # "ready", which is said of loading and unloading alike
    NOT_YET = auto()


# Any word may name a load, but for those that would deny that it is on, or would be "on" in another sense.
_DENYING = "not?|never|nothing|none|half|partly|if|when|once|until|will|to|be|(?:is|are|was|has|have|wo|ai|did)nt"
_NOUN = rf"(?!(?:{_DENYING}|lights?|tv|alarm|power)\b)\w+"
_LOAD = rf"(?:it|them|they|that|this|these|everything|all|(?:the|my|your|this|these|an?|both)(?: {_NOUN}){{1,2}})"
_IS = "(?:is|are|has been|have been|was|were)"
_IT_IS = rf"(?:its|is|thats|theyre|youre|you are|ur|everythings|{_NOUN}s|(?:{_LOAD}|{_NOUN}) {_IS}|{_LOAD})"
_QUITE = "(?:(?:all|now|already|safely|fully|been|just) )*"
_I = rf"(?:(?:i|we|ive|weve|she|he|they|shes|hes|theyve|\w+ has|(?:i|we|they) have) )?{_QUITE}"
_DECK = "(?:the|your|ur) (?:tray|back|top|plate|platform|basket|shelf|deck|robot)"
_YOU = f"(?:you|u|it|there|their|top(?: of (?:you|u))?|{_DECK})"
_ON = f"(?:(?:on|onto|in)(?: {_YOU})?|on ?board|aboard|in place|up there)"
_MAY = "(?:you can|you may|u can|lets|time to|(?:(?:youre|you are|its) )?(?:good|ready|free|clear|ok) to)"
_PHRASES: dict[Signal | None, tuple[str, ...]] = {
    Signal.GO: (
        f"(?:{_MAY} )?(?:go(?: ahead| on| for it)?|start|set off|head (?:off|out))|{_MAY} leave",
        "(?:off|away|on) you (?:go|pop)|off with you|on your way|(?:get|start) (?:going|moving)",
        "begin|proceed|continue|carry on|move out|do it|take it away|roll|drive|green light",
    ),
    Signal.ON: (
        f"(?:{_IT_IS} )?{_QUITE}(?:loaded|placed|packed|secured?|strapped|put)(?: up)?(?: {_ON})?",
        f"(?:{_IT_IS} )?{_QUITE}(?:sitting |resting )?{_ON}",
        rf"{_I}(?:put|set|stuck|left|laid|(?!switched|turned)\w+ed) (?:{_LOAD}|you|u)(?: up| down)? {_ON}",
        f"{_I}(?:put|placed|loaded)(?: {_LOAD}| you| u)?(?: up)?",
        "(?:you have|youve|you) (?:got )?(?:it|them)|(?:here|there) you (?:go|are)|here it is|(?:its|it is) there",
        "(?:its )?all yours|(?:done|finished) loading|loading (?:is )?(?:done|complete|finished)",
    ),
    Signal.OFF: (
        f"(?:{_IT_IS} )?{_QUITE}(?:unloaded|taken(?: off)?|collected|received|delivered|empty|off(?: {_YOU})?)",
        f"{_I}(?:got|have|took|taken|unloaded|removed|collected|received) (?:{_LOAD}|you)(?: off(?: {_YOU})?)?",
        "thanks|thank you|cheers|(?:done|finished) unloading",
    ),
    Signal.DONE: (
        f"(?:(?:{_IT_IS}|im|i am) )?{_QUITE}(?:done|ready|set|finished|sorted)",
        "all good|thats (?:it|all|everything|the lot)",
    ),
    None: (
        "ok|okay|kk?|right|alright|all right|yes|yeah|yep|yup|sure|good|great|cool|so|and|now|already|then",
        "please|pls|robot|there|thanks(?: a lot)?|thank you|thx|cheers|ta|for you",
        "(?:be )?careful(?: with (?:it|them))?|(?:dont|do not) (?:spill|drop|lose|break) (?:it|them)",
    ),
}
_NOT_YET = (
    r"^(?:no|nope)$|\b(?:not (?:yet|ready|quite|now|done|on|loaded)|(?:is|are|have|has)nt\b.*\b(?:yet|loaded|ready|on)"
    r"|wait|hold on|hang on|(?:a|one) (?:sec|second|moment|minute|min|mo)|almost|nearly|still (?:loading|packing)"
    r"|dont (?:go|leave|move) yet)\b"
)


def signals_in(words: Sequence[str]) -> frozenset[Signal]:
    """Any but "not yet" counts only if the whole line is made of such phrases."""
    if re.search(_NOT_YET, line := " ".join(words)):
        return frozenset({Signal.NOT_YET})
    if line == "now":
        return frozenset({Signal.GO})
    found: dict[int, frozenset[Signal]] = {0: frozenset()}  # by how many words they cover
    for start, end in combinations(range(len(words) + 1) if len(words) <= LONGEST else (), 2):
        for signal, phrases in _PHRASES.items() if start in found else ():
            if any(re.fullmatch(phrase, " ".join(words[start:end])) for phrase in phrases):
                found[end] = found.get(end, frozenset()).union(found[start], filter(None, [signal]))
    return found.get(len(words), frozenset())
