"""Lines that list some places, and say at length in what order to visit them.

"Go to the lab and the hall. Make sure that you don't get to a later one early, and never repeat one." No grammar holds
every way to say that. But to visit the places in turn, each once, and none before its turn, meets any such demand. So
it is enough to make sure that the line is an order, that each place in it is a goal, and that it asks for nothing else.
"""

import re

from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Clause, Description
from grounder.parsing.itinerary_parts import BIDDING, Demand, parts_of, plainly
from grounder.parsing.precedences import ABOUT_REPEATS, LAST, precedences, ranks_in, sorted_by
from grounder.parsing.semantics.routes import precedence
from grounder.parsing.sketches import LineSketch, any_of, places_in
from grounder.parsing.visiting_order import in_order

_ORDERS_A_VISIT = any_of(
    rf"(?:^|(?<=[,.] )|(?<=\d )|(?<=order )){BIDDING}",
    "(?:must|should|to) (?:all |both |each )?(?:be|get) (?:visited|reached)|need a visit|should be a visit",
    "(?:(?:make sure|ensure)(?: that)? you have|you (?:should|must) have) (?:been|gone|visited)",
    rf"(?:that|places|stops) (?=you){BIDDING}|goal is to have|needs? visiting|@ (?:is first|must precede)",
    "i (?:want|need) [^.]*@|(?:make sure|ensure) @|you (?:must|need to) also",
    "(?:order|route|plan|trip|itinerary|sequence|stops?|destinations|targets) (?:is|are)",
    "(?:route|path|trip) (?:should|must) (?:include|contain)",
    "@ then @|(?:stops|targets) , @|(?:has to|must|should) cover|all get visited",
    "(?:errands|jobs|orders|visits) (?:is|are)|needs a visit|(?:places|stops) to reach",
    "(?:must|has to|gotta) be (?:in )?(?:that|this) order|your next (?:goal|stop) is",
    "(?:make|be) sure (?:that )?youve been",
    "heres plan|(?:errands|places|stops) (?:for you|to visit)|first(?:ly)? @|@ (?:comes )?first",
    "^(?:so |ok |okay |alright )?(?:, )?(?:(?:one|a) (?:trip|visit) to |its |youre going to )?@(?! is| are| was).* "
    "(?:order|sequence|once|one time|one visit|ahead|early)",
    "^@ (?:, )?(?:then|before|next) @|^[^.@]*(?:order|once)[^.@]* , @",
)
# It is for later, or for someone else, or is a question or a report, or is taken back.
_IS_NO_ORDER = any_of(
    "always (?:go|visit)|forever|(?<!or more )(?<!multiple )times(?! to same)|(?<!too )(?<!as )soon",
    "whenever(?! you (?:like|want))|carry|kick",
    r"(?<!before )(?<!comes )(?<!come )later(?! (?:one|place|stop|room|location|item|spot))",
    "(?<!all )(?<!these )[1-5](?! time| places| visit)",
    "(?:i|we|im|ill|id|were|ive)(?! want| need| just need| would like| like| dont (?:care|mind))",
    "(?:^|(?<=[.] ))(?:is(?! not| forbidden)|are|do you|should|can(?! you)"
    "|(?:what|how|where|which)(?! you| is| one| order))",
    "(?:^|(?<=[,.] ))(?:you|robot|youve) (?:(?:have|has|just|already|never|always) )*(?:visited|been|reached|gone|got)",
    r"(?:not|dont|never) (?:\w+ ){0,3}?(?:in|follow|keep|use) (?:that|this) order|not (?:yet|now)$",
    r"(?:go|start|move) (?:\w+ )?yet|(?:dont|do not) (?:go|start|move|begin)(?= [,.]|$)",
    "@ is (?:a|an|good|wrong|best)|(?:all|every|next) time(?! you)|future|as a rule|from now on|^remember order",
    "^wh(?:at|ich) order ,|rather than|(?:starts|begins|continues|ends|finishes) (?:at|to|with)",
    "(?:it|robots?|they|route|path) (?:goes|go|visits|will|would|could)|would be",
    "(?:dont|no|not) (?:need|have)(?! been| visited)[^,.]*@",
)
_ABOUT_ORDER = any_of(
    r"order\w*|sequence|turn|earl\w+|ahead|before\w*|until|till?|unless|prior|skip\w*|miss\w*|swap\w*|jump\w*|yet",
    "prematurely|too soon|later (?:ones?|places?|stops?)|other (?:two|three|way)|others|@ (?:[a-z]+ ){0,4}first",
    r"constraints?|restrictions?|leave (?:any|one) out|as long as|omit\w*|reverse|deviat\w+|shortcuts?|exceptions",
    "come later|upcoming|due|sooner|further|way to @|same place|extra",
)
_FREE = any_of(
    r"(?:any|either|what(?:ever)?|which(?:ever)?|arbitrary|random|some|no set|no particular) (?:order\w*|sequence)",
    r"(?:choose|pick) order|(?:order|sequence) (?:\w+ )?(?:doesnt|not|irrelevant|up to you)",
)
_LEAVES_ONE_OUT = any_of(r"skip\w*|omit\w*|neglect|leave|miss|wait|except|optional")
_ASKS_FOR_MORE = any_of(
    ABOUT_REPEATS.pattern,
    _LEAVES_ONE_OUT.pattern,
    r"unless|different|other way|forget|swap\w*|change|stay|if|here(?! is| are| ,)|or|between|left|revers\w+",
    r"me|outside|(?<!touch )base|bit|(?:check|call|find|see|touch|hit|cover)\w* (?:\w+ )?(?:things?|everything|rooms?)",
    r"redo|retrac\w+|doubl\w+|higher|lower|alone|shortcuts?",
    "(?:^|(?<=, )|(?<=and )|(?<=then ))(?:stop(?! at| by| off| in| exactly| once| one| first)|turn)",
    "(?<!get )(?<!go )around|take (?!a (?:trip|tour)|route|@ , @)|only (?:one|two|three) of|keep (?:going|doing)",
)
# "The hall is fine" and "it's before the hall" send nobody there.
_TELLS_OF_A_PLACE = any_of(
    "(?<!after )(?<!once )@ (?:is|are)(?! (?:first|second|third|fourth|next|last|your|to be|visited|reached|only))",
    "@ (?:has|have|does|wants|needs)(?! to| been| a visit| visiting)|(?:its|it is|that is) (?:before|after) @",
    "^@ , (?:please )?(?:go|visit|head) (?:to )?@",
)
_BEFORE_A_GOAL = (
    r"and|then|plus|next|also|both|well as|along with|(?:first|second|third|fourth|fifth|last|final)(?:ly)?|1st|2nd|3rd"
    r"|in end|eventually|in (?:turn|order|sequence)|(?:each(?: one)?|all|round|tour|two|three|four|five) of"
    r"|visit\w*|reach\w*|seen?|find|enter\w*|tour|hit\w*|cover|do|done|go|tick off"
    r"|check(?:ing)?(?: off| out| in on| on)?"
    r"|includes?|contain|save|want|need|like|take(?= @ , @)|precedes?|(?:head|make) for|anywhere near"
    r"|(?<!next )(?<!close )(?<!on your way )(?<!on way )(?<!\bit )(?<!them )(?<!turn )(?<!listen )"
    r"(?<!stick )(?<!keep )(?:in)?to|make it to"
    r"|(?:go|foot|been|you|,|and|also|stop) in|(?:stop|call|drop|swing|pass|pop|run|go)(?:p?ing)? by"
    r"|(?:stop\w*|call|be|been|arriv\w+|are|up|off|in|you|go|base|one|once|time|each|visit|,|and|then) at"
    r"|(?:start|begin|finish|end|commenc|conclud|wrap)\w*(?: off| up| out)? \w+|(?:go|travel|walk|move) from"
    r"|^(?:go|walk|work) through|^pass through(?= @ ,)"
    r"|comes|are|is|its|be|does|theres|route|order|that|before|after|until|where|but|so|sure"
)
# With no word of visits or their order, these ask for an arm.
_MAY_HANDLE = any_of(r"(?:hit\w*|cover|take|want|need|like|save) @")
_OF_VISITS = any_of(r"order\w*|sequence|visit\w*|go|start|once|earl\w+|ahead|all|each|tour|swing|stop")
_MOVES_A_THING = any_of("(?<!from )(?<!to )@ to @")
_A_GOAL = any_of(f"(?:^|, |(?:{_BEFORE_A_GOAL}) )@")
_ALL_OF_THEM = any_of(
    "(?:visit|do|see|go to|get to|reach) (?:them )?(?:all|both)|then (?:go (?:there|in)|head there|visit it)",
    "(?:both|all(?: three| four| five)?) (?:must|need|have)",
)
_A_STEP = re.compile(rf"then\b|{BIDDING}|(?:come|follow|call|take|cross|pass|stop|run|hold|keep|turn|try|make)\b")
_OF_THE_LIST = any_of(
    "order|sequence|succession|turn|them|all|each|every|both|these|those|any|once|one time|one visit|route|path|list",
    "places|stops|following|(?:there|in|visit it)$|(?:^|to )go$|^then$",
    "(?:sure|remember|important)(?: that| to)?(?: you)?$",
)
_ANOTHER_STEP = any_of("^then (?!(?:go (?:there|in)|head there|visit it)$).*|^check|others?|another")
_OF_OTHERS = any_of("both|all|them|each|then|also|too|there")


def itinerary_in(sketch: LineSketch) -> list[Clause]:
    text, places = plainly(sketch.text), sketch.places
    is_cut_off = sketch.text.endswith((" and", " then", " but"))
    if len(places) < 2 or is_cut_off or not _ORDERS_A_VISIT.search(text) or _IS_NO_ORDER.search(text):
        return []
    if _MOVES_A_THING.search(text) or (_MAY_HANDLE.search(text) and not _OF_VISITS.search(text)):
        return []
    parts = [*parts_of(text)]
    if not all(_is_met(part, parts[at + 1 :]) for at, part in enumerate(parts)):
        return []
    if (pairs := precedences([part for part in parts if not part.only_permits])) is None:
        return []
    goals = [place for part in parts if not part.is_negated for place in places_in(part.text)]
    goals += places_in(text) if _ALL_OF_THEM.search(text) else [first for first, then, _ in pairs if then in goals]
    barred = [] if _OF_OTHERS.search(text) else [then for first, then, is_firm in pairs if is_firm and first in goals]
    if len({*goals, *barred}) < len(places) or not (order := sorted_by(pairs, [*dict.fromkeys(goals)])):
        return []
    is_free = _FREE.search(text) and not pairs and not any(part.is_negated for part in parts)
    demands = [precedence((places[first],), (places[then],)) for first, then, is_firm in pairs if is_firm]
    demands.append(Clause(Act.ORDERING).cued(*([Cue.ANY_ORDER] if is_free else [Cue.IN_ORDER, Cue.ONCE])))
    return in_order([*(Clause(Act.GO, places[goal]) for goal in order), *demands])[0]


def goes_against(sketch: LineSketch, goals: list[Description]) -> bool:
    """Whether these goals, read another way, leave out or misplace what the line says is first or last."""
    stops = [next((at for at, one in enumerate(sketch.places) if one.traits <= goal.traits), None) for goal in goals]
    ranks = ranks_in([*parts_of(plainly(sketch.text))])
    return any(stops[0 if rank == 0 else -1] != place for place, rank in ranks.items() if rank in (0, LAST))


def _is_met(part: Demand, later: list[Demand]) -> bool:
    """Whether visiting every place in turn does all that this part of the line asks."""
    text, own = part.text, places_in(part.text)
    if part.is_negated:
        to_come = {place for one in later if not one.is_negated for place in places_in(one.text)}
        return bool(_ABOUT_ORDER.search(text) or ABOUT_REPEATS.search(text) or (own and {*own} <= to_come))
    if part.only_permits:
        return not _LEAVES_ONE_OUT.search(text)
    steps = (one for one in re.split(" (?:,|and) ", text) if not places_in(one) and _A_STEP.match(one))
    if not all(_OF_THE_LIST.search(one) and not _ANOTHER_STEP.search(one) for one in steps):
        return False  # it goes somewhere that has no name, or does something else
    says_more = _ASKS_FOR_MORE.search(text) or _TELLS_OF_A_PLACE.search(text)
    return len(_A_GOAL.findall(text)) == len(own) and not says_more
