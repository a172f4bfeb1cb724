"""Cuts the sketch of an itinerary into parts, each of which bids, forbids or only permits."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grounder.parsing.sketches import PLACE, any_of, places_in

_VISIT = (
    "visit|go|head|travel|walk|move|drive|navigate|proceed|continue|get(?: yourself| around| over)? to|reach|arrive"
    "|(?:stop|call|drop|swing|pass|pop) (?:off |in )?(?:at|by|over|into)|be at|start|begin|see|find"
    "|check|make your way|(?:make|take|pay) (?:a|one|exactly one) (?:single )?(?:stop|visit|trip|round|tour)|make stops"
    "|end(?: up)? at|finish at|(?:follow|take|keep|respect|stick to) (?:this |that )?(?:order|route|sequence)"
    "|stop (?:exactly|once|one|first)|make (?:it to|these stops)|wander|run (?:by|over|to)|take(?= @)|commence"
    "|make for|checking|be visiting|tour|hit|cover|do|enter"
    "|nip|stop in|kick off|tick off|call on|touch base|(?:work|pass) through"
)
_LEADS = (
    r"please|pls|kindly|oh|need(?: you to)?|in order"
    r"|mind|youre required to|gotta|lets|successively|sequentially"
    r"|robot|just|only|also|and|but|so|now|ok|okay|hey|hi|alright|then|first\w*|at first|initially|eventually"
    "|next|finally|you|youll|youre(?: going)? to|do|(?:can|could|would|will) you"
    "|(?:you|robot) (?:also )?(?:must|should|will|shall|needs?|have|has|are|are going|are required)(?: to)?"
    "|(?:i want|i need|i would like|id like) (?:you|robot)(?: to)?|(?:make|be) sure(?: to| that)?|ensure(?: that)?"
    "|(?:your )?(?:task|job|goal|plan|mission|thing to do) is(?: to)?|remember to|try to|time to"
    r"|(?:it is|its) (?:\w+ )?(?:required|important|essential|necessary|crucial|mandatory) (?:that|to)"
)
BIDDING = rf"(?:(?:{_LEADS}) )*(?:{_VISIT})\b"

# Each of these says nothing that the strictest reading doesn't meet, though some word in it might seem to.
_IDLE = any_of(
    "one after (?:another|other|next)|one by one|one at a time|sooner or later|no matter what",
    "(?:at least|and only) once",
    "(?:do not|dont) forget(?: to)?|before or after|by time you(?: finish|re done| are done)|around (?:town|house)",
    r"(?:before|until|till) (?:\w+ ){0,5}(?:next|following)(?: one| place| stop)?(?= [,.]|$)",
    "(?:that |as )?(?:i|ive) (?:just |have )?(?:gave|listed|said|wrote|named|mentioned|specified)(?: you| them)?",
    "ive got|we have(?= a| some| two| three| four| five)|today|thank you|thanks|for me|we(?= wrap| end| finish)",
    "not necessarily in (?:that|this) order|(?:and )?(?:no|not in any|in no) other(?: order)?(?= [,.]|$)",
    "as long as you (?:dont miss|get to|visit|hit|see|come back to|return to) (?:any|them|all|each|it)",
    "(?:where|which one|which) you (?:start|begin)(?: with)?|(?:either|any)(?: one)? can (?:be|come) first",
    r"(?:start|begin)\w* (?:with |at )?(?:which|where)ever(?: one)? you (?:want|like|prefer)",
    "whichever (?:one )?you (?:want|like) first|(?<=last )of all|in end(?= [.]|$)",
    "(?:, |and )?no more(?: , | and | or )?(?:no less)?(?= [,.]| then|$)|and one time only|if you (?:want|like|wish)",
    "(?:you )?(?:dont|do not) (?:have|need) to (?:follow|keep|use|stick to) (?:that|this) order|as you please",
    r"i have(?= \w+ (?:places|stops))|carry(?= on )|kick(?= off)",
    "which (?:one )?(?:comes|is) first (?:is|you|doesnt)",
    "i have no preference[^,.@]*|(?:, )?or other way a?round$|again(?= (?:just|only|exactly) once)",
    r"(?:when|if) you (?:get|have) a chance|(?:im|i am) (?:a (?:little|bit) |not )?(?:picky|fussy|particular)",
    "where you (?:finish|end)|(?<=, )leave(?= ,| and dont)|some ?time|at some point(?: in time)?",
)
_THEN = any_of(
    "after (?:that|this|which|it)|after(?= go | visit | head | to )|afterwards?|thereafter|subsequently|followed by",
    "from there|(?<=and )after(?= you go )",
    "at (?:some|a(?: still)?) later (?:point|time)|later(?: on| still)?(?= (?:, )?(?:@|(?:you )?go|visit|to @))",
    r"(?<=[\d,] )(?:and )?(?:than|from @(?= (?:go )?to @))",
    r"(?:once|when|after) (?:you|that|those|they|it)\w*(?: \w+){0,3}? "
    "(?:there|(?:done|finished|that|arrived)(?: there)?)(?! (?:at |in |with )?@)",
)
_NOT = (
    "not|no|never|dont|doesnt|cannot|cant|mustnt|shouldnt|isnt|arent|wont|without|none|nothing|neither|nor|avoid"
    "|avoiding|refrain|forbidden|prohibited|banned|off limits|(?:keep|stay|steer)(?:ing)? (?:away|clear|out|off|around)"
    "|hold off|go around (?:it|them|any)|(?:ha(?:s|ve) to|must|can) wait|wait (?:to|until)|failure|fails?|wrong"
    "|out of bounds|closed|blocked|disallowed|illegal"
)
_NEGATED = any_of(_NOT)
_PERMITS = any_of(
    "fine|ok|okay|no (?:problem|worries|difference)|(?:dont|do not) (?:mind|care|worry)",
    "(?:doesnt|dont|not|no) matter|up to you",
    "not important|irrelevant|will do|works|(?<!only )you (?:can|may)(?! only| not)|free to|your (?:choice|call)",
    r"no (?:set|particular)|(?:what|which|how|when)ever(?: \w+){0,2} (?:you|is)|suits you",
)
_PARTING = re.compile(
    r" (?:\. |(?=(?:but|so|without|while|still|such that|where|because|since|then) ))"
    rf"| (?:, and|,|(?<!visits )and) (?=(?:{PLACE} )?(?:[^,.@ ]+ ){{0,8}}(?:{_NOT})\b"
    r"|(?:only|(?:do |visit )?(?:both|them|all)) )"
    r"|(?:(?<=\d)|(?<= once)|(?<= order)) (?=(?:dont|do not|no|never) )"
)
_FRONTED = re.compile(r"(?:if|until|till|unless|before)\b")
_END_OF_A_DENIAL = re.compile(rf"[^@]*? (?:, (?={PLACE})|as (?=you go))|.*? , (?={BIDDING}|and finally )")


class Demand(NamedTuple):
    text: str
    is_negated: bool = False

    @property
    def only_permits(self) -> bool:
        return not (self.is_negated or places_in(self.text)) and bool(_PERMITS.search(self.text))


def plainly(text: str) -> str:
    """With idle phrases left out, and one way to say "then"."""
    text = _IDLE.sub("", text.replace("more then", "more than").replace("untill", "until"))
    text = _THEN.sub("then", " ".join(text.split()).strip(" ,."))
    text = re.sub(r"(?:\b(?:and|only|then) |, )*\bthen\b(?: ,| then\b)*", "then", text)
    return re.sub(r"(^|[,.] |and |then )((?:first|second|third|fourth|last|final)(?:ly)?|next) ,", r"\1\2", text)


def parts_of(text: str) -> Iterator[Demand]:
    pieces = [piece for piece in _PARTING.split(text) if piece]
    while pieces:
        piece = pieces.pop(0)
        if pieces and _FRONTED.match(piece) and " , " not in piece and not pieces[0].startswith("then"):
            piece = f"{piece} , {pieces.pop(0)}"  # "until you reach the lab, avoid the hall"
        is_negated = bool(_NEGATED.search(_PERMITS.sub("", piece)))
        if is_negated and (end := _END_OF_A_DENIAL.match(piece)) and _NEGATED.search(end[0]):
            piece, pieces = end[0].rstrip(" ,"), [piece[end.end() :], *pieces]  # "with no repeats, go to..."
        yield Demand(piece, is_negated)
