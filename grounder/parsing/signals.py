"""What a robot that is waiting may be told. These words mean little at other times, so they are not in the grammar."""

import re
from collections.abc import Sequence
from enum import StrEnum, auto
from functools import lru_cache
from itertools import combinations

from grounder.parsing.tokens import BREAK, PAUSE
from grounder.parsing.tree import Note


class Signal(StrEnum):
    GO = auto()  # "off you go"
    ON = auto()  # "it's loaded"
    OFF = auto()  # "I've got it"
    DONE = auto()  # "ready", which is said of loading and unloading alike
    NOT_YET = auto()


_FUNCTION_WORDS = r"(?:not|no|never|nothing|none|almost|nearly|half|partly|if|when|once|until|will|to|be|lights?|tv|alarm|power|\w+nt)"
_GOODS = rf"(?:(?:the|my|your|this|these|a|an|all the|both)(?: (?!{_FUNCTION_WORDS}\b)\w+){{1,2}}?)"
_LOAD = rf"(?:it|them|they|that|this|these|everything|all|{_GOODS})"
_IS = r"(?:is|are|has been|have been|was|were)"
_IT_IS = rf"(?:its|thats|theyre|youre|you are|ur|everythings|(?:{_LOAD}|(?!{_FUNCTION_WORDS}\b)\w+) {_IS}|{_LOAD})"
_QUITE = r"(?:(?:all|now|already|safely|fully|been|just) )*"
_I = rf"(?:(?:i|we|ive|weve|she|he|they|\w+ has|(?:i|we|they) have) )?{_QUITE}"
_YOU = r"(?:you|u|it|there|their|top(?: of (?:you|u))?|(?:the|your|ur) (?:tray|back|top|plate|platform|basket|shelf|deck|robot))"
_ON = rf"(?:(?:on|onto|in)(?: {_YOU})?|on ?board|aboard|in place|up there)"
_PHRASES = {
    Signal.GO: r"go(?: ahead| on| for it)?|(?:off|away|on) you (?:go|pop)|off with you|on your way|(?:get|start) (?:going|moving)"
    r"|(?:you can|you may|u can|lets|time to|(?:(?:youre|you are|its) )?(?:good|ready|free|clear|ok) to) (?:go|leave|start|set off|head (?:off|out))"
    r"|start|begin|proceed|continue|carry on|set off|head (?:off|out)|move out|do it|take it away|roll|drive|green light",
    Signal.ON: rf"(?:{_IT_IS} )?{_QUITE}(?:(?:loaded|placed|packed|secured?|strapped)(?: up)?(?: {_ON})?|{_ON})"
    rf"|{_I}(?:put|set|stuck|left|laid|(?!switched|turned)\w+ed) (?:{_LOAD}|you|u)(?: up| down)?(?: {_ON})"
    rf"|{_I}(?:put|placed|loaded) (?:{_LOAD}|you|u)(?: up)?|(?:you have|youve|you) (?:got )?(?:it|them)"
    r"|(?:here|there) you (?:go|are)|here it is|(?:done|finished) loading|loading (?:is )?(?:done|complete|finished)",
    Signal.OFF: rf"(?:{_IT_IS} )?{_QUITE}(?:unloaded|taken(?: off)?|collected|received|delivered|empty|off(?: {_YOU})?)"
    rf"|{_I}(?:got|have|took|taken|unloaded|removed|collected|received) (?:{_LOAD}|you)(?: off(?: {_YOU})?)?"
    r"|thanks|thank you|cheers|(?:done|finished) unloading",
    Signal.DONE: rf"(?:(?:{_IT_IS}|im|i am) )?{_QUITE}(?:done|ready|set|finished|sorted)|all good|thats (?:it|all|everything|the lot)",
}
_IDLE = (
    r"ok|okay|k|kk|right|alright|all right|yes|yeah|yep|yup|sure|good|great|cool|so|and|now|then|please|pls|robot|there"
)
_THANKS = r"thanks(?: a lot)?|thank you|thx|cheers|ta|for you"
_PATTERNS: dict[Signal | None, re.Pattern[str]] = {signal: re.compile(one) for signal, one in _PHRASES.items()}
_PATTERNS[None] = re.compile(f"{_IDLE}|{_THANKS}")
_NOT_YET = re.compile(
    r"\b(?:not (?:yet|ready|quite|now|done|on|loaded)|(?:isnt|arent|havent|hasnt)\b.*\b(?:yet|loaded|ready|on)|wait|hold on|hang on"
    r"|(?:a|one) (?:sec|second|moment|minute|min|mo)|almost|nearly|still (?:loading|packing)|dont (?:go|leave|move) yet)\b|^(?:no|nope)$"
)
LONGEST = 16  # words


def signals_in(tokens: Sequence[str], notes: Sequence[Note]) -> frozenset[Signal]:
    """Any but "not yet" counts only if the line says nothing else, as it was typed or with its slips put right."""
    words, slips = (
        [one for one in tokens if one not in (BREAK, PAUSE)],
        {one.word: one.taken_as for one in notes if one.safe},
    )
    if _NOT_YET.search(line := " ".join(words)):
        return frozenset({Signal.NOT_YET})
    if words == ["now"]:
        return frozenset({Signal.GO})
    return _covering(tuple(words)) or _covering(tuple(slips.get(word) or word for word in words))


@lru_cache(maxsize=8)
def _covering(words: tuple[str, ...]) -> frozenset[Signal]:
    """The signals of the phrases that together make up the whole line."""
    found: dict[int, frozenset[Signal]] = {0: frozenset()}  # by how many words they cover
    for start, end in combinations(range(len(words) + 1) if len(words) <= LONGEST else (), 2):
        for signal, pattern in _PATTERNS.items() if start in found else ():
            if pattern.fullmatch(" ".join(words[start:end])):
                found[end] = found.get(end, frozenset()).union(found[start], filter(None, [signal]))
    return found.get(len(words), frozenset())
