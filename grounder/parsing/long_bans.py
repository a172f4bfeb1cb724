"""Bans that are told at length: "there are two places you must never go: the lab and the hall. Avoid both"."""

import re

from grounder.acts import Act
from grounder.meaning import Clause
from grounder.parsing.sketches import PLACE, LineSketch, any_of, places_in

_NOT = "not|no|never|dont|doesnt|cannot|cant|mustnt|shouldnt|wont|arent|isnt|none|neither|refrain"
_SHUN = r"avoid\w*|(?:keep|stay|steer|remain)\w* (?:well |far |yourself )?(?:away|clear|out|off|outside|outta)"
_SHUN += "|keep your distance|route around|blacklist|i forbid you"
_BARRED = "disallowed|taboo|closed to you|forbidden|prohibited|banned|barred|restricted|off limits|out of bounds|no go"
_GO = (
    r"go|goes|going|visit\w*|enter\w*|reach\w*|approach\w*|set foot|step|end up|wind up|be (?:at|in|near)|be(?= ,)|head"
    "|travel|walk|move|drive|navigate|come|get (?:to|near|close)|arrive|pass|cross|include|includes|takes? you"
    "|(?:see|find) you"
    "|(?<=not )at|(?:allowed|permitted) (?:in|at|into|near)|wander|touch|leads?"
)
_FORBIDS = any_of(
    rf"(?:{_NOT})(?: [^@. ]+){{0,8}}? (?:{_GO})",
    _SHUN,
    _BARRED,
    "(?:anywhere|wherever|everywhere)[^.@]* (?:except|but|just never|just not|other than|apart from)",
    f"(?:{_GO}) (?:to )?(?:neither|none of)",
    "no robots (?:in|near|at)",
    "same (?:goes )?for|(?:^|(?<=, ))(?:no|never(?: ,)?|nor)(?= @)",
)
_SAID_OF_THEM = re.compile(
    rf"{PLACE}[^.@]* (?:(?:is|are|as|them|it)(?: \w+)?? (?:{_BARRED})|(?<=\d )(?:off limits|a no go)|be avoided"
    rf"|out of (?:all )?your|wide berth|(?:{_NOT}) (?:\w+ ){{0,2}}"
    rf"(?:allowed|permitted|be (?:visited|entered|reached|approached))|(?:(?:{_NOT})(?: \w+){{0,4}} (?:{_GO})|{_SHUN})"
    r"(?: \w+){0,3} (?:there|it|them|these|those|both|either|any)"
    rf"|(?:places?|rooms?|somewhere)(?: \w+){{0,3}} (?:{_NOT}|{_SHUN}))\b"
)
_NONE_OF_THEM = re.compile(
    r"(?:neither|none of) @.* (?:may|can|should|must|are to|is to) (?:ever )?be (?:visit|enter)ed"
)
_FOR_GOOD = any_of(
    "never|ever|always|forever|permanent(?:ly)?|indefinitely|no circumstances?|rule|future",
    _BARRED,
    "all times?|(?:no|any) (?:point|time)|all costs|from (?:now|here) on",
)
_EMPHASIS = any_of(
    "i repeat|no matter (?:what|where|how)[^,.@]*|(?:even|not even) (?:if|when|for|to|once|by)[^,.@]*|not once",
    "(?:whatever|wherever) (?:else )?(?:you (?:do|go)|happens)|from now on|now and",
    "just so you know|(?:do not|dont|never) forget(?: that)?|again$|ever again",
    "(?:not )?now (?:or|and not|not) (?:later|ever)",
    "(?:you can|you may|you are free to|youre free to|feel free to|go) [^,.@]*(?:anywhere|everywhere) else",
    "ok$|okay$|(?<=never )(?:ok|okay)|^is(?= forbidden| prohibited| not allowed)",
    "(?:everything|anywhere|everywhere|anything) else is (?:fine|ok|okay|allowed)",
)
_LIMITS = any_of(
    "then|after|first|last|next|again|only|ok|okay|fine|free|if|when|while|without|yet|no more|now|soon|later|im|we",
    "i(?! (?:dont |do not |never )?(?:want|need|forbid))|forget|between|[1-5]",
    "(?:dont|not|never) (?:treat|consider|count|make)",
    r"order\w*|sequence|turn|earl\w+|ahead|before\w*|un?till?|till?|unless|prior|skip\w*|miss|twice|once|more than",
    r"back\w*|return\w*|re(?:visit|peat)\w*|otherwise|whether|could|would(?! like)|how|what|said|was|were|did|longer",
    "(?<!not )(?<!never )(?<!arent )(?<!isnt )(?:allowed|permitted)|@ (?:, )?but|or not|^(?:is|are|do you|can|should)",
    rf"(?:{_NOT})(?: [^,.@ ]+)*? (?:{_SHUN}|{_BARRED}|always|required|necessary|leave)",
    "(?:dont|not|never|no) (?:have|need)|neither [^.]*(?:is|are)(?! allowed| permitted| to)",
    "(?:^|(?<=[,.] ))(?:you|robot|it|they|@(?: is)?|there is|there are) never (?!want|ever)",
    "@ (?:, )?(?:and )?(?:go|visit|head|drive)",
)
# What may stand between one forbidden place and the next.
_JOINT = re.compile(r"(?:(?:,|and|or|nor|as well as|plus) )+(?:(?:to|in|into|at|near|from|out|of|also|no|not|never) )*")


def ban_in(sketch: LineSketch, *, is_read: bool) -> list[Clause]:
    """Where the grammar has read the line, a plain "don't go there" stays what it was, and is no rule."""
    text = " ".join(_EMPHASIS.sub("", sketch.text).split())
    sentences = text.split(" . ")
    if not sketch.places or _LIMITS.search(text) or (is_read and not _FOR_GOOD.search(sketch.text)):
        return []
    if not all(_forbids(one, before) for before, one in zip(["", *sentences], sentences, strict=False)):
        return []
    return [Clause(Act.BAN, sketch.places[0], stops=tuple(sketch.places[1:]))]


def _forbids(sentence: str, before: str) -> bool:
    """Its places are a list, which comes after the words that forbid, or before "must never be visited" or the like."""
    if not places_in(sentence):
        return not re.match(rf"(?:(?:and|so|please|just) )*(?:{_GO})\b", sentence)
    lead, *joints, _ = re.split(PLACE, sentence)
    if not all(_JOINT.fullmatch(joint.lstrip()) or _FORBIDS.search(f"{joint.strip()} @0") for joint in joints):
        return False
    is_announced = not lead and not places_in(before) and _FORBIDS.search(before)
    is_said_after = _SAID_OF_THEM.search(sentence) or _NONE_OF_THEM.match(sentence)
    return bool(_FORBIDS.search(f"{lead}@0") or is_announced or is_said_after)
