"""Which place of an itinerary must come before which: by "before" and "until", by "then", and by "first" and "last"."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from grounder.parsing.itinerary_parts import Demand
from grounder.parsing.sketches import PLACE, any_of, places_in

ABOUT_REPEATS = any_of(
    r"twice|again|back\w*|return\w*|re ?(?:visit|peat|petit|ent[er])\w*|duplicates?|multiple|more than"
    "|second (?:time|trip|visit)|two times"
)

LAST = 99
_RANKS = {"first": 0, "1st": 0, "start": 0, "begin": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3}
_RANKS |= {"4th": 3, "fifth": 4, "5th": 4} | dict.fromkeys(("last", "final", "end", "finish", "wrap", "conclude"), LAST)
_RANK = re.compile(rf"\b({'|'.join(_RANKS)})(?:ly|n?ing)?\b(?! (?:time|visits|arrivals)\b)")
_SEGMENT = re.compile(r" (?:,(?! which)|and) ")
_SOONER = "until|till?|unless|after|once(?= you)|when|as long as"
_LATER = "before|precedes?|prior to|ahead of|earlier than"
_HAVING_GONE = (
    r"you\w*|have|has|havent|first|already|ever|been|to|at|in|on|\w+ing|\w+ed|visit|reach|go|gone|get|got|stop|set foot"
    "|done|seen?|hit|made it|enter|finish|an?y?|exactly|one|can|may|both|either|anywhere|near"
)
# A word that sets a time by some places, and those places. One that has its own such word is not among them.
_RELATIVE = re.compile(
    rf"\b(?:(?P<later>{_LATER})|(?P<sooner>{_SOONER})(?: after)?)(?: (?:{_HAVING_GONE}))*? (?P<places>{PLACE}"
    rf"(?: (?:, )?(?:and|or) {PLACE}\b(?! (?:(?!and|or)[a-z]+ ){{0,6}}(?:{_SOONER}|{_LATER})\b))*)\b"
)
_BEFORE_THE_REST = any_of(r"before (?:\w+ ){0,3}?(?:others?|either|anything|any|all|rest|both)")
_LOOSE = any_of(r"before\w*|after|until|once you|when")


class Pair(NamedTuple):
    first: int
    then: int
    is_firm: bool = False  # the later place is forbidden until the earlier has been visited


class _Unclear(Exception):
    pass


def precedences(parts: list[Demand]) -> list[Pair] | None:
    """None if the line says anything about the order that can't be worked out."""
    try:
        pairs = [pair for before, part in pairwise([Demand(""), *parts]) for pair in _relative(part, before)]
        pairs += [*_in_turn(parts), *_by_rank(parts)]
    except _Unclear:
        return None
    return [pair for pair in pairs if pair.first != pair.then]


def ranks_in(parts: list[Demand]) -> dict[int, int]:
    """Empty if they are unclear."""
    try:
        return _ranks_in(parts)
    except _Unclear:
        return {}


def sorted_by(pairs: list[Pair], goals: list[int]) -> list[int]:
    """As they were said, but for those that must wait. Empty if the pairs go against each other."""
    order: list[int] = []
    while left := [goal for goal in goals if goal not in order]:
        if not (ready := [goal for goal in left if not any(b == goal and a in left for a, b, _ in pairs)]):
            return []
        order.append(ready[0])
    # In "the lab and the hall after the shed", it is unclear how much of the list must wait.
    is_unclear = any(pair.is_firm for pair in pairs) and not {*pairwise(order)} <= {pair[:2] for pair in pairs}
    return [] if order != goals and is_unclear else order


def _relative(part: Demand, before: Demand) -> Iterator[Pair]:
    text = part.text
    if part.is_negated and ABOUT_REPEATS.search(text):
        return  # "don't go back to the lab before the hall" is met by going there once
    for match in _RELATIVE.finditer(text):
        lead, rest = text[: match.start()], places_in(text[match.end() :])
        is_fronted = rest and (not places_in(lead) or lead.endswith(" and "))
        own = rest[:1] if is_fronted else places_in(lead)[-1:] or places_in(before.text)
        # In "the lab, after the hall", some mean "and then".
        is_bare = lead.endswith(", ") and re.fullmatch(rf"after (?:you go )?{PLACE}", match[0])
        if len(own) != 1 or (match["sooner"] == "after" and (part.is_negated or is_bare)):
            raise _Unclear
        for other in places_in(match["places"]):
            yield Pair(own[0], other, True) if match["later"] and not part.is_negated else Pair(other, own[0], True)


def _in_turn(parts: list[Demand]) -> Iterator[Pair]:
    """By "then". A goal may be named again to say when it comes, but not to be visited again."""
    said: list[int] = []
    for part in (one for one in parts if not one.is_negated):
        text = _RELATIVE.sub("", part.text)
        own, is_next = places_in(text), text.startswith("then")
        is_placed = text != part.text or _RANK.search(text)
        if _LOOSE.search(_BEFORE_THE_REST.sub("", text)) and (own or is_next or not said):
            raise _Unclear
        is_a_return = own and own[0] in said[:-1] and (said[-1] not in said[:-1] if is_next else not own[1:])
        if (is_a_return and (is_next or not is_placed)) or (len({*own}) < len(own) and not is_placed):
            raise _Unclear
        if own and said and is_next:
            yield Pair(said[-1], own[0])
        said += own


def _by_rank(parts: list[Demand]) -> Iterator[Pair]:
    places = [*dict.fromkeys(place for part in parts for place in places_in(part.text))]
    ranks = _ranks_in(parts)
    for part in (one for one in parts if one.is_negated and not _RELATIVE.search(one.text)):
        if len(own := places_in(part.text)) == 1 and (said := _RANK.findall(part.text)):
            if said != ["first"] or (places[2:] and own == places[:1]):
                raise _Unclear
            yield Pair(next(place for place in places if place not in own), own[0])
    moved = (rank for place, rank in ranks.items() if rank not in (0, LAST, places.index(place)))
    if any(rank - 1 not in ranks.values() for rank in moved):
        raise _Unclear  # it is second, but to which?
    for first, then in combinations(sorted(places, key=lambda place: ranks.get(place, LAST - 1)), 2):
        a, b = ranks.get(first), ranks.get(then)
        if a != b and (a == 0 or b == LAST or None not in (a, b)):
            yield Pair(first, then)


def _ranks_in(parts: list[Demand]) -> dict[int, int]:
    return dict(pair for at, part in enumerate(parts) if not part.is_negated for pair in _ranks(part, parts[:at]))


def _ranks(part: Demand, earlier: list[Demand]) -> Iterator[tuple[int, int]]:
    """Of each place that is said to be first, second or last."""
    text = _RELATIVE.sub("", _BEFORE_THE_REST.sub("first", part.text))
    for segment in _SEGMENT.split(text):
        own, said = places_in(segment), [*dict.fromkeys(_RANKS[word] for word in _RANK.findall(segment))]
        if own[1:] and re.fullmatch(
            rf"{PLACE} first(?: {PLACE} (?:next|second))+(?: {PLACE} (?:last|third))?", segment
        ):
            continue  # as they were said
        is_of_those_named = not own and any(places_in(one.text) for one in (*earlier, part))  # "do the last one first"
        if said and len(own) != len(said) and (own or is_of_those_named):
            raise _Unclear
        yield from zip(own, said, strict=False)
