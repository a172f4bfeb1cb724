"""The likely point of a line that the grammar could not read, going by its telling words.

None of these moves the robot. A rule or a piece of news is only offered, and an answer says what it is an answer to.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import Clause, Family, Trait, just
from grounder.parsing.lattice import Lattice
from grounder.parsing.semantics.descriptions import several
from grounder.parsing.vocabulary import Vocabulary

_SHUT = (
    r"off limits?|out of bounds|no go|forbid\w*|prohibit\w*|ban(?:ned|ning)?|barred|restricted|blacklist\w*|taboo"
    r"|closed (?:to|for) (?:you|robots?)|no (?:entry|access|robots?)"
)
_BARRING = (
    rf"{_SHUT}|(?:not|never|no longer|no more|arent|isnt) (?:allowed|permitted|welcome"
    r"|supposed)|(?:stay|keep)\w* (?:you |yourself )?out"
    r"|(?:never|ever|any ?more|no more|no longer)\b.*\b(?:go|enter|visit|set foot|drive|use|in|through|cross)\w*"
    r"|(?:dont|do not|cant|cannot|mustnt|must not)\b.*\b(?:any ?more|ever|again|from now|from today|in there)"
)
# These forbid too, unless the line goes on to say for how long, or until what.
_SHUNNING = (
    r"avoid\w*|shun|(?:stay|keep|steer)\w* (?:\w+ )?(?:away|clear|off)|refrain|wide berth|your distance"
    r"|(?:never|dont|do not|cant|cannot|can not|mustnt|shouldnt|(?:must|should|may|shall|are|youre) not|no|not to)"
    r"(?: [^ .]+){0,6}? (?:go|goes|going|went|visit|visits|visiting|visited|enter|entering|entered|approach\w*|near"
    r"|(?:be|you) at)"
)
_LIMITING = (
    r"(?:un)?till?(?! further| i say| told)|before|after|first|then|order|twice|once|yet|but|instead|forget|only"
    r"|between|(?:at|from) \d\S*|(?:dont|not|never|no) (?:have to|need|always|avoid)|did|didnt|was|were|been|used"
)
_LIFTING = (
    rf"(?:no longer|not|isnt|arent|no more) (?:an? )?(?:{_SHUT})"
    r"|(?:lift|remove|cancel|drop|scrap|forget)\w*.*\b(?:ban|rule|restriction)"
    r"|(?:ban|rule|restriction)\b.*\b(?:lifted|over|cancelled|gone)|reopened|unban\w*|unblock\w*"
)
_ALLOWING = r"(?:allowed|open|ok|okay|fine|can|may|free|welcome)\b.*\bagain"
# A rule that has only these words besides its rooms can be nothing else, and needs no "yes".
_RULE_WORDS = (
    r"[,.]|a|access|again|all|allowed|also|always|and|any|anymore|are|area|as|at|ban|banned|barred|both|bounds|can"
    r"|cannot|cant|closed|come|cross|cut|do|dont|drive|enter|entering|entry|ever|for|forbid|forbidden|from|future|go"
    r"|going|good|house|i|in|inside|into|is|it|its|keep|limits?|longer|may|more|must|mustnt|never|new|no|not|now|of|off"
    r"|ok|on|one|or|order|out|pass|permitted|place|please|pls|prohibited|remember|restricted|robots?|rule|should"
    r"|standing|stay|strictly|the|there|this|through|times|to|today|too|u|use|visit|want|well|you|youre|zone"
)
# A question that has only these besides its nouns asks nothing more of them, whatever the order of its words.
_QUESTION_WORDS = (
    r"[,.]|an?|about|again|all|an?y|any(?:one|body|thing|where)|are|at|be|by|can|chance|check(?:ing)?|contains?|could"
    r"|count|curious|currently|do|does|er|exactly|exists?|find|found|got|happen|has|have|he|her|hey|him|how|i|idea|if|im"
    r"|in|inside|interest|is|it|its|just|kept|know|like|located|many|me|might|moment|much|now|number|of|ok|or|out|people"
    r"|persons?|place|please|pls|present|question|quick|remind|right|robot|rooms?|say|she|so|some(?:one|body|where)?"
    r"|sorry|stays?|still|stuff|tell|that|the|then|there|theres|they|things|to|total|u|uh|um|us|want|was|we|what|whats"
    r"|where|whereabouts|wheres|whether|which|who|whos|wonder(?:ing)?|would|you"
)
_TAG = r"\b(?:(?:is|are|does|has)nt (?:it|s?he|there|they)|or not|no$|wouldnt(?= (?:happen to )?know))\b"
_MOVING = (
    r"(?:did|have|has|is|was) (?:move|bring|take|carry|push)|moved|wheeled|pushed|rolled|carried|dragged|shifted"
    r"|relocated|transferred|brought|bringed|took|taken|taked|put|putted|left|placed|parked|stuck|dumped|installed"
    r"|added|delivered|went|gone|popped|ended up|lives|now|new|these days"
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
_MERELY_POLITE = (
    r"\bi would (?:like|rather|prefer|appreciate it if)|(?<=\w )(?:where|which) you|no matter (?:what|where|how)"
    r"|\beven (?:if|when)|^(?:could|would) you"
)
_ABOUT_ITSELF = (
    (
        r"(?=.*\b(?:last|just|previous|latest|recent\w*|earlier))(?:.*\b)(?:i (?:\w+ )?(?:ask"
        r"|t[eo]l[ld]|sen[dt]|g[ai]ve)\w* you"
        r"|(?:my|your) (?:\w+ ){1,2}(?:order|command|instruction|request|task|job|errand)"
        r"|the last (?:order|command|task|job))"
        r"|(?:where|what) did i (?:send|ask|tell) you",
        Clause(Act.DEEDS, text="outing"),
    ),
    (
        r"(?=.*\b(?:places|rooms|everywhere|where)\b).*\b(?:i|youve|you have|have you"
        r"|you) (?:\w+ )?(?:visited|been|gone|went|covered|sent you)",
        Clause(Act.VISITS),
    ),
    (
        r"(?=.*\byou).*\b(?:distance|metres|meters|how far|ground)\b.*\b(?:driven|travell?ed"
        r"|covered|clocked|racked|so far|total)",
        Clause(Act.MILEAGE),
    ),
    (r"(?:summary|recap|report|list) of (?:what|everything) you", Clause(Act.DEEDS)),
    (r"your (?:\w+ )?(?:coordinates|position|location)", Clause(Act.POSE)),
    (r"(?:your|the) (?:battery|charge)|(?:you|enough) (?:\w+ )?(?:charged?|battery)", Clause(Act.BATTERY)),
    (r"how fast\b.*\byou|your (?:\w+ )?speed", Clause(Act.SPEED)),
    (r"rules|restrictions|bans|off limits|out of bounds|forbidden|banned|(?:stay|keep) out", Clause(Act.RULES)),
    (r"(?:what|which) rooms? (?:\w+ )?(?:this|here|you in|we in|you at|you standing|you ended)", Clause(Act.POSE)),
    (
        r"^(?:so |and |in )*(?:where|(?:what|which) room)(?: ,)? then$",
        Clause(Act.WHERE, just(Trait(Family.PRONOUN, "it"))),
    ),
    (r"(?:how long|how much time)\b.*\b(?:take|took|were you (?:gone|away))", Clause(Act.TIME_TAKEN, text="outing")),
)
_DELIVERING = r"(?:did|have) (?:you|u) (?:\w+ )?(?:t[eo]l[ld](?! me\b| us\b)|deliver\w*|given?|pass\w*\b.*\bmessages?)"
_ASKING = (
    r"^(?:\w+ ){0,2}(?:what|whats|where|which|how|tell me|give me|remind me|list|show me"
    r"|run me|(?:do|can) you (?:remember|recall))"
)


class Mention(NamedTuple):
    start: int
    end: int
    trait: Trait
    is_a_place: bool
    is_plural: bool
    is_a_landmark: bool  # it has a name, and is no person
    is_known: bool  # it is that, or a kind of object that is here


def question_in(lattice: Lattice, vocabulary: Vocabulary) -> Clause | None:
    line, mentions = " ".join(lattice.tokens), _mentions(lattice, vocabulary)
    if not (_has(_ASKING, line) or "?" in "".join(lattice.marks.values())):
        return None
    if _has(_DELIVERING, line):
        names = (one.trait.symbol for one in mentions if one.trait.family is Family.NAME)
        return Clause(Act.DELIVERED, word=next(names, ""))
    if mentions:
        untagged = [word for tag in re.findall(_TAG, line) for word in tag.split()]
        is_simple = _has_only("|".join([_QUESTION_WORDS, *untagged]), lattice.tokens, mentions)
        return _about_things(line, mentions) if is_simple else None
    if _has(f"{_DENYING}|why|if|first|will|would", line):
        return None
    return next((clause for pattern, clause in _ABOUT_ITSELF if _has(pattern, line)), None)


def _about_things(line: str, mentions: list[Mention]) -> Clause | None:
    things, places = ([one.trait for one in mentions if one.is_a_place is wanted] for wanted in (False, True))
    if not things and _has("who|whos|people|persons?|(?:any|some)(?:one|body)", line):
        things = [Trait(Family.KIND, "person")]
    if (
        things[1:]
        or places[1:]
        or _has("by(?! any)|(?:at|to) the(?! moment)|out of(?! interest)|(?:in|of) (?:it|that)", line)
    ):
        return None
    where = just(*(Trait(Family.RELATION, "in", (just(place),)) for place in places))
    about, is_a_name = where.plus(*things), any(one.family is Family.NAME for one in things)
    if _has("how (?:many|much)|number|count", line):
        return Clause(Act.COUNT, several(about)) if things and not is_a_name else None
    if _has("where|wheres|whereabouts|(?:what|which) (?:rooms?|place)", line):
        return Clause(Act.WHERE, about) if things and not places else None
    if _has("who|whos|what|whats|which", line):
        return Clause(Act.WHAT, several(about)) if places and not is_a_name else None
    if not (things and places and _has("in|inside|has|have|got|contains?", line)):
        return None
    return Clause(Act.CHECK, just(*things), where) if is_a_name else Clause(Act.EXISTS, about)


def lesson_in(lattice: Lattice, vocabulary: Vocabulary) -> Clause | None:
    line = " ".join(lattice.tokens)
    if _has(_UNREAL, re.sub(_MERELY_POLITE, "", line)) or any("?" in mark for mark in lattice.marks.values()):
        return None
    mentions = _mentions(lattice, vocabulary)
    is_no_news = _has(f"you|your|will|should|must|want|never|go|{_SHUT}", line)
    return (None if is_no_news else _news(lattice, mentions)) or _rule(lattice.tokens, mentions)


def is_plainly_a_rule(lattice: Lattice, vocabulary: Vocabulary) -> bool:
    tokens, mentions = lattice.tokens, _mentions(lattice, vocabulary)
    is_a_list = all(one.is_a_landmark for one in mentions) and _is_a_list(tokens, mentions)
    is_undone = _has(rf"^(?:go|drive|come|enter|visit)|(?:{_DENYING})\b.*\b(?:{_SHUT}|stay|keep)", " ".join(tokens))
    return is_a_list and _has_only(_RULE_WORDS, tokens, mentions) and not is_undone


def _rule(tokens: list[str], mentions: list[Mention]) -> Clause | None:
    line, named = " ".join(tokens), [one for one in mentions if one.is_a_place]
    named = named or [one for one in mentions if one.is_a_landmark]
    named = mentions if _is_a_list(tokens, mentions) and all(one.is_known for one in mentions) else named
    places = [*dict.fromkeys(just(one.trait) for one in named)]
    is_barred = _has(_BARRING, line) or (_has(_SHUNNING, line) and not _has(_LIMITING, line))
    is_lifted = _has(_LIFTING, line) or (_has(_ALLOWING, line) and not _has(_DENYING, line))
    is_of_others = _has("(?:i|we|he|she|they) (?:never|dont|do not|cant|cannot|am|are|is)", line) and not _has(
        "you", line
    )
    is_of_others |= any(one.start <= 1 and one not in named for one in mentions) and not _has("you|robots?", line)
    if not places or is_of_others or not (is_lifted or is_barred):
        return None
    return Clause(Act.LIFT if is_lifted else Act.BAN, places[0], stops=tuple(places[1:]))


def _is_a_list(tokens: list[str], mentions: list[Mention]) -> bool:
    between = [{*tokens[one.end : then.start]} for one, then in pairwise(mentions)]
    return all(words <= {",", "and", "or", "the"} for words in between) and (any(between) or not between)


def _news(lattice: Lattice, mentions: list[Mention]) -> Clause | None:
    """Of one thing. In "Anna put the mop in the lab", that is the mop."""
    tokens, places = lattice.tokens, [one for one in mentions if one.is_a_place]
    things = [one for one in mentions if one.trait.family is not Family.NAME] or [*set(mentions) - {*places}]
    if len({one.trait for one in things}) != 1 or things[0].is_plural:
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
    is_gone = _has(_GONE, line) and not _has(f"{_DENYING}|to|into", line)
    is_gone = not is_new and (is_gone or _has("(?:isnt|not) (?:there|here) any ?more|no longer (?:there|here)", line))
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
        is_a_kind = tree.label in ("KIND", "KINDS") and tree.meaning not in ("room", "rooms", "door", "robot")
        if (
            (tree.label == "NAME" or is_a_kind or is_new)
            and all(note.safe for note in tree.notes)
            and not (found and start < found[-1].end)
        ):
            is_a_place = tree.label == "NAME" and (tree.meaning, "") in vocabulary.labels.titles
            trait = Trait(Family.KIND if is_a_kind else Family[tree.label], tree.meaning)
            is_a_landmark = tree.label == "NAME" and (tree.meaning, "person") not in vocabulary.labels.titles
            is_known = is_a_landmark or (is_a_kind and tree.meaning != "person" and vocabulary.has_kind(tree.meaning))
            found.append(Mention(start, end, trait, is_a_place, tree.label == "KINDS", is_a_landmark, is_known))
    return found


def _has_only(words: str, tokens: list[str], mentions: list[Mention]) -> bool:
    rest = (word for at, word in enumerate(tokens) if not any(one.start <= at < one.end for one in mentions))
    return all(re.fullmatch(words, word) for word in rest)


def _has(pattern: str, line: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\b", line))
