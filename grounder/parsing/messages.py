"""Takes messages for people out of a line before it is parsed, so that their words are never read as orders.

"Let Omar know that he must stop, then come back" is parsed as "tell Omar ✉, then come back".
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from grounder.acts import Act
from grounder.meaning import Clause
from grounder.parsing.rarity import is_rare
from grounder.parsing.tokens import tokenise
from grounder.parsing.vocabulary import Vocabulary

ENVELOPE = "✉"
LONGEST_NAME = 3
MOST_ADDRESSEES = 8
_QUOTES = {'"': '"', "“": "”", "'": "'", "\u2018": "\u2019"}


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.DOTALL)


_A_MESSAGE = r"(?:(?:a|this|the|my) )?(?:quick )?(?:message|msg|word|note(?= for \w+:))"
_OPENER = _pattern(
    r"(?<!i would )\b(?:(?P<ask>ask(?:ing)?(?: to)?)|tell(?:ing)?(?: to)?|let(?:ting)?|inform(?:ing)?|notify"
    r"|remind(?:ing)?|warn|(?:say|pass on|relay|mention|explain) to"
    rf"|(?:(?:i have|i'?ve got|got|here'?s|take|give|send|pass(?: on)?|deliver|relay|bring) )?{_A_MESSAGE} (?:for|to)"
    rf"|(?:give|send|pass)(?= \w+ {_A_MESSAGE})|message"
    r"|(?P<aloud>(?:(?<=and )|(?<=then ))(?:say|announce)|(?<=, )say(?= [\"“]))) +"
)
_REQUEST = _pattern(r"\b(?:can|could|would|will) (?:you|u)\b")
_IF, _OTHERWISE = _pattern(r"\b(?:if|unless)\b"), _pattern(r"[,;.]? (?:otherwise|or else|if not),? ")
_ANNOUNCING = _pattern(r"\bannounce (?:to every(?:one|body) )?(?=(?:in|at) )")
_WORD = _pattern(r"\w+(?:['\u2019]\w+)?")
_GROUP = _pattern(
    r"(?:every(?:one|body)|them|people|the (?:people|team|others)|whoever(?:'?s| is)|anyone)\b(?: there)?"
)
_PERSON = _pattern(r"(?:him|her|(?:the )?(?:nearest |closest )?(?:person|man|woman|guy|lady))\b")
_PLACED = _pattern(r",? (?:who(?:'?s| is) )?(?:in|at) (?:the )?")
_QUALIFIER = _pattern(r" (?:in|at|by|near|next to|behind|beside|with|on|who|\w+ing) ")
_DESCRIBED = _pattern(r"[^,.:]+?(?= that |[:,]|(?<!next)(?<!close) to | know )")
_LEAD_IN = _pattern(
    rf"(?: knows?\b)?(?: (?:from|for) me\b|, please,)?(?: {_A_MESSAGE}\b| this(?=:))?"
    r"[\s:,\u2013\u2014-]*(?:(?:saying |says? )?that\s+|saying\s+)?"
)
_NO_MESSAGE = _pattern(r"(?:to )?(?:me|us|how many|what|which|who|where|whether|if|cheese|(?:hi|hello) to)\b")
_INSTRUCTION = _pattern(r"(?:not )?to |please |.*\b(?:go|drive|head|come|walk)\b")
_JOIN = r"(?:[,.;!]\s*|\s+(?=and |then |after))(?:(?:and|then|after(?: that|wards)?|please|now),? )*"
_COURTESY = r"(?:please|pls|thanks|thank you|thx|(?:would|will|could|can) you|ok|okay|for me)"
_END = rf"(?:,? {_COURTESY})*[\s.!?]*$"
# What may follow any message, and is meant for the robot.
_URGING = _pattern(
    rf"{_JOIN}(?:(?:can|could|would|will) you )?(?:go (?:and )?)?"
    r"(?:tell (?:him|her|them)|let (?:him|her|them) know|pass it on|deliver it)\b"
)
_FOR_THE_ROBOT = _pattern(
    rf"{_JOIN}(?:come|coming|report|head|get|go) (?:straight |right )?back(?: here| to me| after(?:wards)?)?"
    rf"(?: (?:and|to) (?:tell me|let me know|report)\b.*)?{_END}|{_JOIN}return(?: here| to me)?{_END}"
    r"|[,.;!]\s*(?:(?:no|wait|actually),? )*(?:never ?mind|cancel that|forget it|scratch that)[.!]*$"
    rf"|(?:[,.;!]\s*{_COURTESY}|\s+please){_END}"
)
# After a question, as it would not be after "ask Anna to call".
_A_QUESTION = _pattern(r"(?:if|whether|what|when|where|how)\b")
_LETTING_ME_KNOW = _pattern(rf"(?:{_JOIN}come back)?{_JOIN}(?:let me know|tell me)(?: what (?:s?he|they) says?)?{_END}")
_NEXT_ORDER = _pattern(
    r"(?:[,.;!]\s*(?:and )?|\s+(?:and )?)(?:then|after that),? (?:go|drive|head|return|come|wait|take|dock)\b"
)


class Message(NamedTuple):
    text: str
    is_a_request: bool  # it goes on from "ask", as "to come" and "if she is free" do


def sealed(line: str, vocabulary: Vocabulary) -> tuple[str, list[Message]]:
    """The line with an envelope in place of each message, and the messages in order."""
    line = _ANNOUNCING.sub("tell everyone ", line)
    if not (found := next(_openings(line, vocabulary), None)):
        return line, []
    opener, addressees, start = found
    if opener["ask"] and _A_QUESTION.match(line, start):
        line = _LETTING_ME_KNOW.sub(", then come back", line)
    otherwise = _OTHERWISE.search(line, start + 1) if _IF.search(line[: opener.start()]) else None
    end = otherwise.start() if otherwise else len(line)
    text, rest = _split(line[start:end], vocabulary)
    rest += line[end:]
    if _REQUEST.search(line[: opener.start()]):  # the question mark of "would you tell her ...?" is the robot's
        text = text.removesuffix("?")
    rest, later = sealed(rest, vocabulary)
    message = Message(text, bool(opener["ask"]) or bool(re.match(r"(?:not )?to ", text, re.IGNORECASE)))
    orders = " and ".join(f"tell {one} {ENVELOPE}" for one in addressees)
    return f"{line[: opener.start()]}{orders}{rest}", [message] * len(addressees) + later


def opened(clauses: Sequence[Clause], messages: Sequence[Message]) -> tuple[Clause, ...]:
    """With the words put back. The meaning of a taught word is parsed again later, so there they go in quotes."""
    waiting, found = list(messages), []
    if (count := sum(one.act is Act.MESSAGE for one in clauses)) and count != len(messages):
        waiting = []  # one was taken back, and there is no telling which
    for clause in clauses:
        if clause.act is Act.MESSAGE and waiting:
            text, is_a_request = waiting.pop(0)
            clause = clause._replace(text=text, word="ask" if is_a_request else "tell")
        while clause.act is not Act.MESSAGE and ENVELOPE in clause.text and waiting:
            clause = clause._replace(text=clause.text.replace(ENVELOPE, f"“{waiting.pop(0).text}”", 1))
        found.append(clause)
    return tuple(found)


def _openings(line: str, vocabulary: Vocabulary) -> Iterator[tuple[re.Match[str], list[str], int]]:
    """Each verb of telling that has someone to tell, with who that is and where the message starts."""
    for opener in _OPENER.finditer(line):
        at, addressees = opener.end(), []
        if opener["aloud"] and not _NO_MESSAGE.match(line, at):
            addressees, at = ["everyone"], at - 1
        while not opener["aloud"] and (found := _addressee(line, at + len(" and ") * bool(addressees), vocabulary)):
            addressees, at = [*addressees, found[0]], found[1]
            if not line.startswith(" and ", at) or len(addressees) == MOST_ADDRESSEES:
                break
        lead_in = _LEAD_IN.match(line, at)
        needs_know = opener[0].lower().startswith("let")
        if (
            addressees
            and lead_in
            and tokenise(line[lead_in.end() :])
            and (not needs_know or "know" in lead_in[0].lower())
        ):
            yield opener, addressees, lead_in.end()


def _addressee(line: str, start: int, vocabulary: Vocabulary) -> tuple[str, int] | None:
    group, person = _GROUP.match(line, start), _PERSON.match(line, start)
    article = len("the ") * line[start:].lower().startswith("the ")
    known = match.end() if (match := group or person) else _name_end(line, start + article, vocabulary)
    if not (end := known or _stranger_end(line, start, vocabulary)):
        return None
    words = "everyone" if group else line[start:end]
    if (placed := _PLACED.match(line, end)) and (place_end := _name_end(line, placed.end(), vocabulary)):
        return f"{words} in {line[placed.end() : place_end]}", place_end
    if (
        match and match[0].lower() not in ("him", "her", "them") and _QUALIFIER.match(line, end)
    ):  # "the person by the door that ..."
        described = _DESCRIBED.match(line, end)
        return (words + described[0], described.end()) if described else None
    return words, end


def _name_end(line: str, start: int, vocabulary: Vocabulary) -> int | None:
    ends = [word.end() for word in islice(_WORD.finditer(line, start), LONGEST_NAME)]
    phrases = ((end, " ".join(tokenise(line[start:end]))) for end in reversed(ends))
    return next((end for end, one in phrases if any(sense.label == "NAME" for sense in vocabulary.senses(one))), None)


def _stranger_end(line: str, start: int, vocabulary: Vocabulary) -> int | None:
    """A name that is new or misspelt, so that the robot can say who it doesn't know."""
    if titled := re.match(r"(?:dr|prof|professor|mrs?|ms)\.? [^\W\d]+", line[start:], re.IGNORECASE):
        return start + titled.end()
    word = re.match(r"[^\W\d]+", line[start:])
    is_a_name = word and not vocabulary.knows(word[0].lower()) and (word[0].istitle() or is_rare(word[0].lower()))
    return start + word.end() if word and is_a_name else None


def _split(said: str, vocabulary: Vocabulary) -> tuple[str, str]:
    """The message, and the rest of the line. Where in doubt, words belong to the message."""
    if (closing := _QUOTES.get(said[0])) and (quote := re.match(rf".(.+?){closing}(?!\w)", said, re.DOTALL)):
        text, rest = quote[1], said[quote.end() :]
    else:
        ends = [found.start() for pattern in (_URGING, _FOR_THE_ROBOT) if (found := pattern.search(said, 1))]
        if (order := _NEXT_ORDER.search(said, 1)) and not _INSTRUCTION.match(said[: order.start()]):
            ends.append(order.start())
        joins = (
            re.search(rf"{_JOIN}(?:go (?:and )?)?$", said[: one.start()]) for one, *_ in _openings(said, vocabulary)
        )
        ends += islice((join.start() for join in joins if join and join.start()), 1)
        text, rest = said[: (end := min(ends, default=len(said)))], said[end:]
    if urging := _URGING.match(rest):
        rest = rest[urging.end() :]
    return " ".join(text.split()).rstrip(".,;"), rest
