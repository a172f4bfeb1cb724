"""Every way to read each stretch of a sentence as a word, or to pass over it, each at its cost."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grounder.building import is_a_room_word
from grounder.parsing.grammar import english
from grounder.parsing.long_names import names_in_part
from grounder.parsing.nouns import is_solid
from grounder.parsing.rarity import is_english, is_rare
from grounder.parsing.spelling import SLIP, respellings, split_up
from grounder.parsing.tokens import BREAK, PAUSE, numeral, punctuated
from grounder.parsing.tree import ASKING, GAP, HEDGING, Note, Span, Tree
from grounder.parsing.vocabulary import CONTENT, Vocabulary

UNREAD = 6.0  # the cost of leaving a word unread
OPEN_CLASS = 2.5  # of taking an unknown word for a noun or an adjective
COMMA = 0.8  # of a comma in mid-phrase
STUMBLE = 1.0  # of passing over a word that was broken off or said twice
LEAD_IN = 0.1  # of "let's", so that "let's say" is read whole
ASIDE = 3.5  # of passing over chat
LONGEST_NAME = 3
LONGEST_STATE = 3  # words after "I'm"
LONGEST_RESTART = 5
_HALVES = (
    ("instead", "of"),
    ("rather", "than"),
    ("can", "you"),
    ("stay", "out"),
)  # the first word has no sense by itself here
_BE = (["thats"], ["is"])
_BEFORE_A_PARTICIPLE = (["has"], ["have"], ["whats"])
_NUMBERS = frozenset({"UNITS", "TEENS", "TENS", "NUMERAL"})
_REPAIRABLE = (CONTENT - {"ROUTE"}) | {"SIZE", "SIDE", "WAY", "COMPASS", "EXTREME", "ORDINAL", "RELATION", "UNIT"}
_TELLING = _REPAIRABLE | _NUMBERS | {"BEARS", "ROUTE", "DONT", "NOT", "STOP", "WAIT", "WISHING", "REPAIR", "STRAIGHT"}
_TELLING |= {"TIME", "CONDITION", "ALTERNATIVE", "LINK", "NEVER", "MANNER", "TALK"}
_PASSED = frozenset({"COURTESY", "FILLER", "CLOSING", ASKING, HEDGING})
# Being in these lists doesn't make a word known.
_NO_MEANING = frozenset(
    {"SITE", "ANY_SITE", "CAUTION", "MISSION_NOUN", "VENUE", "LEAVING", "NO_BEARING", "HANDLING", "NO_ENTRY"}
)
_NO_MEANING |= {"AN_OBJECT", "HAPPENING", "THE_SAME", "PURPOSE"}
_PHRASE_ENDS = frozenset({"KIND", "KINDS", "NAME", "LINK", "TO", "of", "VERB"})
_ALSO_NOUNS = frozenset({"HANDLE", "HANDLE_IT", "FEAT", "SCENE", "FLOOR", "VERB", "WAYPOINT", "REMOVE"})
_ALSO_NOUNS |= {"ALSO_GOODS", "PORTIONS", "CARRY", "DROP_OFF", "FETCH", "SET_OUT", "LOOK_INSIDE", "NAME_IT"}
_ALSO_NOUNS |= {"A_DELIVERY"}
# These have their senses only in set phrases about the past, a mission or a rule: "the cover" is still a new noun.
_SELDOM_MEANT = frozenset(
    {"WENT_ROUND", "DROVE", "DID", "SAW", "BEGAN", "FOUND_OUT", "LIST_OFF", "SHOW_ME", "ALREADY", "ALL_ALONG"}
    | {"PLACES_WORD", "STOP_NOUN", "LEAVE_OUT", "SET_FOOT", "SHUNNING", "SHUN_FOR_GOOD", "UNDER_ANY", "AT_FIRST"}
    | {"STATING", "UNSAYING", "ADDING", "BEFORE_THIS", "TAG_QUESTION", "AFTER_ALL", "OR_NOT", "DECLARE"}
    | {"TITLE", "IS_KEPT", "KEEP_OUT_SORT"}
)
_PLACING = frozenset({"RELATION", "EXTREME", "COMPARATIVE", "ANAPHOR", "SOME", "THIS"})  # "the nearest lab" is no name
_STRUCTURAL = frozenset(
    {"DET", "LINK", "TO", "BE", "PRONOUN", "PERSON", "NOT", "REPAIR", "MINOR", "means", "of", "called", "as"}
)


class Arc(NamedTuple):
    """One spelling of the tokens from some position up to `end`."""

    words: str
    end: int
    cost: float = 0.0
    notes: tuple[Note, ...] = ()


class Lattice:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self._text, self._vocabulary, (tokens, marks) = text, vocabulary, punctuated(text)
        self.tokens = tokens = [word for token in tokens for word in split_up(token, vocabulary)]
        marked = (at for at, token in enumerate([*tokens, BREAK]) if token in (BREAK, PAUSE))
        self.marks = dict(zip(marked, marks, strict=True))  # the punctuation as it was typed, by position
        self._unknown = [not (token in (BREAK, PAUSE) or token[0].isdigit() or self._knows(token)) for token in tokens]
        self._arcs = [list(self._spellings(start)) for start in range(len(tokens))]
        listed = [span for start in range(len(tokens)) for span in self._phrases(start, Arc("", start))]
        settled = (span for span in listed if not span.tree.notes and span.tree.label not in _SELDOM_MEANT)
        covered = {at for span in settled for at in range(span.start, span.end)}
        self._strange = [token not in (BREAK, PAUSE) and at not in covered for at, token in enumerate(tokens)]
        if routes := [one for one in listed if one[:2] == (0, len(tokens)) and one.tree.label == "ROUTE"]:
            listed = routes  # a taught word wins, even over one that the grammar has gained since
        listed += [*self._numerals(), *names_in_part(tokens, vocabulary, text)]
        self.words = [span for span in listed if span.tree.label not in _PASSED] + [*self._open_class(listed)]
        self.gaps = [*self._skips(listed), *self._restarts(), *self._repairs(listed), *self._asides(listed)]
        if re.search(r", [A-Z][a-z]+[.!]?$", text) and self._unknown[-1] and not is_english(tokens[-1]):
            self.gaps.append(self._gap(len(tokens) - 1, len(tokens), ASIDE, (Note(tokens[-1], safe=True),)))  # ", Fido"
        self.lead_ins = [_meaningless(span) for span in listed if span.tree.label in (ASKING, HEDGING)]

    def as_a_name(self, words: str) -> str:
        """With the apostrophes that its tokens have lost: as it is already stored, or else as it was typed."""
        names = (str(one.symbol) for one in self._vocabulary.senses(words) if one.label == "NAME")
        if stored := next((name for name in names if name.replace("'", "") == words), None):
            return stored
        typed = {f"{stem}s": f"{stem}'s" for stem in re.findall(r"(\w+)['\u2019]s\b", self._text.casefold())}
        return " ".join(typed.get(word, word) for word in words.split())

    def _knows(self, token: str) -> bool:
        return self._vocabulary.knows(token)

    def _names_something_here(self, token: str) -> bool:
        """Where there is a den, "den" is no slip for "then"."""
        return self._vocabulary.has_kind(token) or any(one.label == "NAME" for one in self._vocabulary.senses(token))

    def _spellings(self, start: int) -> Iterator[Arc]:
        token = self.tokens[start]
        yield Arc(token, start + 1)
        for sense in self._vocabulary.senses(token):
            counted = token.isdigit() and any(map(numeral, self.tokens[start + 1 : start + 2]))  # not "to" in "2 3 m"
            if sense.label == "SOUNDS_LIKE" and not (counted or self._names_something_here(token)):
                yield Arc(sense.symbol, start + 1, sense.cost)
        if (label := self._vocabulary.clipped.get(token)) and not self._vocabulary.senses(token) and is_rare(token):
            yield Arc(label, start + 1, SLIP)  # "teddy" for "teddy bear"
        if self._unknown[start]:
            for words, cost, safe in respellings(token, self._vocabulary):
                yield Arc(words, start + 1, cost, (Note(token, words, safe),))
        for end in (start + 2, start + 3):  # a stray space or full stop in mid-word
            pieces = self.tokens[start:end]
            if end <= len(self.tokens) and pieces[1:-1] in ([], [BREAK], [PAUSE]) and any(self._unknown[start:end]):
                joined = pieces[0] + pieces[-1]
                if self._knows(joined):
                    yield Arc(joined, end, SLIP, (Note(" ".join(pieces), joined, True),))

    def _phrases(self, start: int, so_far: Arc) -> Iterator[Span]:
        for arc in self._arcs[so_far.end] if so_far.end < len(self.tokens) else ():
            words = f"{so_far.words} {arc.words}".lstrip()
            longer = Arc(words, arc.end, so_far.cost + arc.cost, so_far.notes + arc.notes)
            is_whole = (words, *self.tokens[arc.end : arc.end + 1]) not in _HALVES
            for label, symbol, cost in self._vocabulary.senses(words):
                if label not in _NO_MEANING and (is_whole or label.islower()):
                    yield Span(start, arc.end, Tree(label, symbol, longer.cost + cost, (), words, longer.notes))
            if self._vocabulary.begins_phrase(words):
                yield from self._phrases(start, longer)

    def _numerals(self) -> Iterator[Span]:
        for at, token in enumerate(self.tokens):
            if (value := numeral(token)) is not None:
                self._strange[at] = False
                yield Span(at, at + 1, Tree("NUMERAL", value, word=token))
                if "/" in token and value < 1:
                    yield Span(at, at + 1, Tree("VULGAR", value, word=token))
                if re.fullmatch(r"\d+,\d+", token):
                    yield Span(at, at + 1, Tree("JOINED_PAIR", tuple(map(float, token.split(","))), word=token))
            elif ":" in token:
                self._strange[at] = False
                yield Span(at, at + 1, Tree("DIGITAL", token, word=token))
            elif re.fullmatch(r"[1-9]\d{0,2}(st|nd|rd|th)", token):
                self._strange[at] = False
                yield Span(at, at + 1, Tree("ORDINAL", int(token[:-2]), word=token))

    def _open_class(self, listed: list[Span]) -> Iterator[Span]:
        """Unknown words as nouns and adjectives, and any few words as a name that is being taught."""
        single = [span for span in listed if span.end == span.start + 1 and not span.tree.cost]
        structural = {span.start for span in single if span.tree.label in _STRUCTURAL}
        nameable = {span.start for span in single if span.tree.label in ("NAME", "ROOM")}
        rooms = {(span.start, span.end) for span in listed if span.tree.label == "ROOM" and not span.tree.cost}
        sites = {at for at, token in enumerate(self.tokens) if is_a_room_word(token) or token in ("area", "space")}
        placing = {span.start for span in single if span.tree.label in _PLACING}
        meaningful = {span.start for span in single if span.tree.label not in _ALSO_NOUNS}
        for start, token in enumerate(self.tokens):
            is_known = not self._strange[start] and start not in meaningful and any(s.start == start for s in single)
            if is_known and self._may_be_a_thing(start):
                yield Span(start, start + 1, Tree("NOVEL", token, OPEN_CLASS + 2, word=token))  # "the press"
            if (
                self._strange[start]
                and (token[0].isalpha() or token in ("2d", "3d"))
                and not self._is_broken_off(start)
                and self._may_be_a_thing(start)
            ):
                slips = [span.tree.label for span in listed if span.start == start and span.tree.cost == SLIP]
                misspelt = not {"KIND", "KINDS", "NAME"}.isdisjoint(slips) or (bool(slips) and len(token) > 4)
                yield Span(start, start + 1, Tree("NOVEL", token, OPEN_CLASS + 2 * misspelt, word=token))
                if not slips:
                    yield Span(start, start + 1, Tree("QUALITY", token, OPEN_CLASS, word=token))
                if not slips and is_rare(token) and not token.endswith(("ed", "ing", "s", "ly")):
                    yield Span(start, start + 1, Tree("COINED", token, OPEN_CLASS, word=token))  # a verb, perhaps
            if self._strange[start] and token.endswith(("ing", "in")) and self.tokens[start - 1 : start] in _BE:
                yield Span(start, start + 1, Tree("LOCATED", token, OPEN_CLASS, word=token))  # "that's chilling by"
            if token.endswith("ing") and self.tokens[start - 1 : start] == ["stop"]:
                yield Span(start, start + 1, Tree("GERUND", token, word=token))  # whatever it is doing
            for end in range(start + 1, min(start + LONGEST_NAME, len(self.tokens)) + 1):
                last = self.tokens[end - 1]
                if not last[0].isalnum() or (end - 1 in structural and (len(last) > 1 or end - 1 == start)):
                    break
                name, cost = " ".join(self.tokens[start:end]), 0.3 * (end - start)
                yield Span(start, end, Tree("WORD", name, cost, word=name))
                if end - 1 in sites and placing.isdisjoint(range(start, end - 1)):
                    yield Span(start, end, Tree("ROOM_NAME", name, cost, word=name))
                own = range(start, end - (last == "room" and end - start > 1))  # "the games room"
                is_new = all(self._strange[at] or at in nameable for at in own)
                if is_new or (start, end) in rooms or self._vocabulary.is_taught(name):
                    yield Span(start, end, Tree("NEW", name, cost, word=name))

    def _may_be_a_thing(self, at: int) -> bool:
        """After a loose preposition, "the atrium" is a landmark. "On my signal" and "in theory" are something else."""
        before = self.tokens[max(at - 3, 0) : at]
        if re.fullmatch(r"\w{3,}[^e]ed", self.tokens[at]) and before[-1:] in _BEFORE_A_PARTICIPLE:
            return False  # "has finished", "what's scheduled"
        loose = [n for n, token in enumerate(before) if english().lists(token, "LOOSE")]
        between = before[loose[-1] + 1 :] if loose else []
        if not loose or any(sense.label in _PHRASE_ENDS for word in between for sense in self._vocabulary.senses(word)):
            return True
        is_the_verbs = english().lists(" ".join(self.tokens[: at - len(between) - 1][-1:]), "VERB")  # "look at"
        return is_the_verbs or (between[:1] == ["the"] and is_solid(self.tokens[at], self._vocabulary))

    def _skips(self, listed: list[Span]) -> Iterator[Span]:
        for span in (one for one in listed if one.tree.label in ("COURTESY", "FILLER", "CLOSING", "MINOR")):
            is_last = self.tokens[span.end : span.end + 1] in ([], [BREAK], [PAUSE])
            if {"CLOSING": is_last, "MINOR": span.start and not is_last}.get(span.tree.label, True):
                yield self._gap(span.start, span.end, span.tree.cost, span.tree.notes)
        if self.tokens[:2] == ["right", PAUSE]:
            yield self._gap(0, 2, 0.0)
        for at, token in enumerate(self.tokens):
            if token == PAUSE and not self._parts_two_things(at):
                yield self._gap(at, at + 1, COMMA)
            elif self._is_broken_off(at):
                yield self._gap(at, at + 1, STUMBLE)
            elif self._strange[at]:
                yield self._gap(at, at + 1, UNREAD, (Note(token),))

    def _parts_two_things(self, at: int) -> bool:
        """As in "stop, the stairs" and "1 m (100 cm)"."""
        before, after = self.tokens[at - 1], self.tokens[at + 1]
        is_restated = english().lists(before, "UNIT") and numeral(after) is not None
        return is_restated or (before == "stop" and "next" not in self.tokens[:at])

    def _is_broken_off(self, at: int) -> bool:
        token = self.tokens[at]
        if not token.isalpha() or not (self._strange[at] or len(token) == 1 or token in ("deg", "pic")):
            return False
        later = self.tokens[at + 1 : at + 4]
        if len(set(token)) == 1 and token != "i" and (len(token) > 1 or later[:1] in (["uh"], ["um"])):
            return True
        resumed = any(word.startswith(token) and word not in (token, f"{token}s") for word in later)
        return resumed and token not in ("a", "i") and not (len(token) > 3 and is_english(token))

    def _restarts(self) -> Iterator[Span]:
        """ "Back up two f back up two feet": nothing is lost if the words are said again straight away."""
        tokens = self.tokens
        for start, token in enumerate(tokens):
            for end in range(start + 1, min(start + LONGEST_RESTART + 1, len(tokens))):
                if tokens[end] == token:
                    *whole, last = tokens[start:end]
                    again = tokens[end : 2 * end - start]
                    trailed_off = bool(whole) and (self._strange[end - 1] or last == "deg") and len(last) <= 3
                    trailed_off &= token not in (BREAK, PAUSE, "then")  # ", then go to Bob, then go to..." is no slip
                    is_resumed = again[-1] == last or (last.isalpha() and again[-1].startswith(last))  # 2 is no 20
                    if whole == again[: len(whole)] and token[0].isalpha() and (trailed_off or is_resumed):
                        # Two steps may well be alike, so a long repeat costs more than a second clause does.
                        yield self._gap(start, end, STUMBLE * (3 if whole and again[-1] == last else 1))

    def _repairs(self, listed: list[Span]) -> Iterator[Span]:
        """ "The red, sorry, blue ball": a word gives way to one of its own sort after an editing term."""
        for term in (span for span in listed if span.tree.label in ("REPAIR", "HESITATION")):
            start = term.start - (self.tokens[term.start - 1 : term.start] == [PAUSE])
            end = term.end + (self.tokens[term.end : term.end + 1] == [PAUSE])
            after = {_sort_of(span) for span in listed if span.start == end} - {None}
            for wrong in (span for span in listed if span.end == start and _sort_of(span) in after):
                if term.tree.label == "HESITATION":
                    if _sort_of(wrong) == "NUMBER":
                        yield self._gap(wrong.start, end, STUMBLE)
                    continue
                first = wrong.start
                while _sort_of(wrong) == "NUMBER" and any(s.end == first and _sort_of(s) == "NUMBER" for s in listed):
                    first -= 1
                yield self._gap(first, end, 0.0)

    def _asides(self, listed: list[Span]) -> Iterator[Span]:
        """Chat whose very form keeps it out of the command: "I'm hungry, ..." and "... because it's warm there"."""
        length, exact = len(self.tokens), [span for span in listed if not span.tree.notes]
        telling = {at for span in exact if span.tree.label in _TELLING for at in range(span.start, span.end)}
        marks = [at for at, token in enumerate(self.tokens) if token in (BREAK, PAUSE, "so")]
        for start, after, word in exact:
            end = next((at for at in marks if at > after), length)
            is_a_state = end - after <= LONGEST_STATE and not any(one.endswith("ing") for one in self.tokens[after:end])
            opens = (
                word.label == "ABOUT_SPEAKER"
                and not start
                and is_a_state
                and self.marks.get(end) != ":"
                and end < length
            )
            if (opens or (word.label == "BECAUSE" and start)) and telling.isdisjoint(range(after, end)):
                yield self._gap(start, end, ASIDE, (Note(" ".join(self.tokens[start:end]), safe=True),))

    def _gap(self, start: int, end: int, cost: float, notes: tuple[Note, ...] = ()) -> Span:
        return Span(start, end, Tree(GAP, None, cost, (), " ".join(self.tokens[start:end]), notes))


def _meaningless(span: Span) -> Span:
    return span._replace(tree=span.tree._replace(meaning=None, cost=span.tree.cost + LEAD_IN))


def _sort_of(span: Span) -> str | None:
    label = span.tree.label
    return "NUMBER" if label in _NUMBERS else label if label in _REPAIRABLE else None
