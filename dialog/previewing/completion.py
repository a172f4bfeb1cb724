"""Ways to finish what is being typed: phrases that are already grounded, and the lexicon's words."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

from dialog.state.view import Completion
from grounder.building import with_article
from grounder.parsing.vocabulary import Vocabulary
from grounder.situation import Situation
from nlg.questions import Option
from world.text import printable

MOST = 30
LONGEST_PHRASE = 12  # words
OPENINGS = (
    *("go to", "go back", "face", "find", "turn left", "turn right", "turn around", "move forward", "move back"),
    *("take a photo", "come here", "where is", "what do you see?", "how many", "why that one?", "why not the other?"),
)
_BEFORE_A_THING = re.compile(r"\b(?:to|face|find|where is|at|of|near|behind|beside|between|call) +$")
_CLAUSE_START = re.compile(r".*(?:^|[,.;]|\b(?:then|and)\b) *")


def completions(
    typed: str, situation: Situation, options: Sequence[Option], phrases: Sequence[str]
) -> list[Completion]:
    """It grounds nothing, so it can run on any thread, and on every key."""
    lower = typed.lower()
    if len(lower) != len(typed):  # a few letters change length with their case, which would shift the starts
        lower = typed
    results: dict[str, Completion] = {}
    answers = (Completion(0, one.text, f"answer {n}") for n, one in enumerate(options, 1) if one.text.startswith(lower))
    for one in chain(answers, _candidates(lower, situation, phrases)):
        if (result := one.applied_to(lower)) != lower and printable(one.text) == one.text:
            results.setdefault(result, one)
        if len(results) == MOST:
            break
    return list(results.values())


def _candidates(typed: str, situation: Situation, phrases: Sequence[str]) -> Iterator[Completion]:
    starts = [word.start() for word in re.finditer(r"\w+", typed)][-LONGEST_PHRASE:]
    if (clause := _CLAUSE_START.match(typed)) and (begun := typed[clause.end() :]):
        yield from (Completion(clause.end(), opening) for opening in OPENINGS if opening.startswith(begun))
    for start in starts:
        begun = typed[start:]
        found = [phrase for phrase in phrases if phrase.startswith(begun)]
        if start:  # "the bl" and "the big bl" can both go on as "blue ball"
            found += [phrase.removeprefix("the ") for phrase in phrases if phrase.startswith(f"the {begun}")]
        yield from (Completion(start, phrase) for phrase in found[: MOST // 2])
        if found:
            break
    words = _words(situation.parser.vocabulary)
    for start in starts:
        first = bisect_left(words, (typed[start:], ""))
        later = words[first : first + MOST]
        yield from (
            Completion(start, word, "place" if word in situation.places else sort)
            for word, sort in later
            if word.startswith(typed[start:])
        )
    if _BEFORE_A_THING.search(typed):
        yield from (Completion(len(typed), phrase) for phrase in phrases[: MOST // 2])
        yield from (Completion(len(typed), with_article(place), "place") for place in islice(situation.places, MOST))


@lru_cache(maxsize=1)
def _words(vocabulary: Vocabulary) -> list[tuple[str, str]]:
    """In order, each with its category."""
    labels = vocabulary.labels
    words = dict.fromkeys(labels.names, "name") | dict.fromkeys(labels.colours, "colour")
    words |= dict.fromkeys(labels.kinds, "kind") | {entry.word: entry.category for entry in vocabulary.entries}
    return sorted(words.items())
