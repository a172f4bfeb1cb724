"""Ways to finish what is being typed: phrases that are already grounded, and the lexicon's words."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from dialog.conversation import Conversation
from grounder.parsing.parser import Parser
from grounder.situation import Situation
from world.text import printable

MOST = 30
LONGEST_PHRASE = 12  # words
OPENINGS = (
    "go to",
    "go back",
    "face",
    "find",
    "turn left",
    "turn right",
    "turn around",
    "move forward",
    "move back",
    "take a photo",
    "come here",
    "where is",
    "what do you see?",
    "how many",
    "why that one?",
    "why not the other?",
)
_BEFORE_A_THING = re.compile(r"\b(?:to|face|find|where is|at|of|near|behind|beside|between|call) +$")
_CLAUSE_START = re.compile(r".*(?:^|[,.;]|\b(?:then|and)\b) *")


class Completion(NamedTuple):
    start: int  # where in the typed text it begins
    text: str
    note: str = ""  # what sort of thing it is

    def applied_to(self, typed: str) -> str:
        return typed[: self.start] + self.text


class Completer:
    """`complete` takes no lock, so it can run on every key. `follow` keeps its words up to date."""

    def __init__(self, conversation: Conversation, commands: Sequence[Completion] = ()) -> None:
        self._conversation, self._commands = conversation, commands
        self._parser: Parser | None = None
        self._words: list[tuple[str, str]] = []  # in order, each with its category
        self._places: list[str] = []

    def follow(self, situation: Situation) -> None:
        if situation.parser is self._parser:
            return
        labels = situation.parser.vocabulary.labels
        words = dict.fromkeys(labels.names, "name") | dict.fromkeys(labels.colours, "colour")
        words |= dict.fromkeys(labels.kinds, "kind") | dict.fromkeys(situation.places, "place")
        words |= {entry.word: entry.category for entry in situation.entries if entry.site in ("", situation.site)}
        self._words, self._parser = sorted(words.items()), situation.parser
        self._places = [f"the {place}" for place in islice(situation.places, MOST)]

    def complete(self, typed: str) -> list[Completion]:
        lower = typed.lower()
        if len(lower) != len(typed):  # a few letters change length with their case, which would shift the starts
            lower = typed
        results: dict[str, Completion] = {}
        for one in self._candidates(lower):
            if (result := one.applied_to(lower)) != lower and printable(one.text) == one.text:
                results.setdefault(result, one)
            if len(results) == MOST:
                break
        return list(results.values())

    def _candidates(self, typed: str) -> Iterator[Completion]:
        if typed.startswith("/"):
            yield from (command for command in self._commands if command.text.startswith(typed))
            return
        if question := self._conversation.dialogue.discourse.question:
            for number, option in enumerate(question.options, 1):
                if option.text.startswith(typed):
                    yield Completion(0, option.text, f"answer {number}")
        starts = [word.start() for word in re.finditer(r"\w+", typed)][-LONGEST_PHRASE:]
        if (clause := _CLAUSE_START.match(typed)) and (begun := typed[clause.end() :]):
            yield from (Completion(clause.end(), opening) for opening in OPENINGS if opening.startswith(begun))
        phrases = self._conversation.anticipation.phrases
        for start in starts:
            begun = typed[start:]
            found = [phrase for phrase in phrases if phrase.startswith(begun)]
            if start:  # "the bl" and "the big bl" can both go on as "blue ball"
                found += [phrase.removeprefix("the ") for phrase in phrases if phrase.startswith(f"the {begun}")]
            yield from (Completion(start, phrase) for phrase in found[: MOST // 2])
            if found:
                break
        for start in starts:
            yield from self._words_from(typed, start)
        if _BEFORE_A_THING.search(typed):
            yield from (Completion(len(typed), phrase) for phrase in phrases[: MOST // 2])
            yield from (Completion(len(typed), place, "place") for place in self._places)

    def _words_from(self, typed: str, start: int) -> Iterator[Completion]:
        begun, words = typed[start:], self._words
        first = bisect_left(words, (begun, ""))
        for word, category in takewhile(lambda pair: pair[0].startswith(begun), words[first : first + MOST]):
            yield Completion(start, word, category)
