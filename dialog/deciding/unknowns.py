"""Words that mean nothing yet, and the things that they might mean."""

import math
from typing import NamedTuple

from dialog.state.moment import Seen
from grounder.building import PLACE
from grounder.catalogue import UNFAMILIAR
from grounder.lexicon import builtin, wordnet
from grounder.meaning import Description, Family, Trait, among, just
from grounder.parsing.anaphora import rewritten
from grounder.parsing.vocabulary import singular
from grounder.situation import Situation
from world.scene import Thing

FITS = 0.2  # beside the best fit to the rest of the phrase
RESEMBLES = 0.01  # the least likeness to a learned kind that is worth a question before searching on
MOST_TRIED = 12
SYNONYM_ODDS = 100.0  # what WordNet's word for it counts for

Suspects = list[tuple[Thing, float]]


class Unknown(NamedTuple):
    phrase: Description
    word: str
    is_new: bool  # the word itself is new or only guessed at, rather than just the look of what it names


def unknowns(situation: Situation, seen: Seen | None, whole: Description) -> list[Unknown]:
    """The phrases of a description whose nouns can't yet be tied to a thing, the outermost first."""
    guessed = {entry.word for entry in situation.entries if not entry.confirmed and entry.category == "kind"}
    settings = [trait.landmarks[0] for trait in whole.having(Family.RELATION) if trait.symbol in ("in", "on")]
    found = []
    for part in whole.parts():
        for noun in part.having(Family.NOVEL, Family.KIND):
            if noun.family == Family.NOVEL and part in settings:
                continue  # "in the pantry" can go unchecked, so an unknown pantry needs no lesson
            if noun.family == Family.NOVEL or noun.symbol in guessed:
                is_plural = noun.family == Family.NOVEL and (part.is_plural or part.quantifier == "all")
                found.append(Unknown(part, singular(noun.symbol) if is_plural else noun.symbol, True))
            elif seen and not noun.negated and noun.symbol != UNFAMILIAR and _is_unrecognised(situation, part):
                found.append(Unknown(part, noun.symbol, False))
    return found


def suspects(
    situation: Situation, seen: Seen | None, unknown: Unknown, whole: Description, *, lenient: bool = False
) -> Suspects:
    """The things that the word may name here, likeliest first. `lenient` admits those that look wrong."""
    phrase, word, is_new = unknown
    rest = situation.graph.ground(phrase.without(Family.NOVEL, Family.KIND)._replace(number=1))
    if not rest.is_seen:
        return []
    weights, odds = situation.graph.weights, {}
    synonyms = wordnet.kinds_like(word, situation.parser.vocabulary.labels.kinds) if is_new else frozenset()
    denied = {one for trait in phrase.having(Family.AMONG) if trait.negated for one in trait.ids}
    for thing, fit in zip(rest.candidates.things, rest.fit.tolist(), strict=True):
        is_open = fit >= FITS and thing.kind != PLACE and thing.id not in denied
        if is_open and (is_new or _may_be(seen, thing, word, lenient)):
            match = "unknown" if thing.kind in (None, word) else "other"
            odds[thing] = fit * math.exp(weights[f"novel.{match}"]) * (SYNONYM_ODDS if thing.kind in synonyms else 1)
    if phrase != whole and len(odds) <= MOST_TRIED:  # a landmark must also suit what it is the landmark of
        odds = {thing: value * _suits(situation, whole, phrase, thing) for thing, value in odds.items()}
    ranked = sorted(odds.items(), key=lambda pair: -pair[1])
    return [(thing, value / sum(odds.values())) for thing, value in ranked if value >= 0.04 * ranked[0][1]]


def pinned(situation: Situation, phrase: Description, thing: Thing) -> Description:
    """The phrase once its thing is known. Landmarks stay, for the new words that they may hold."""
    if phrase.quantifier == "all":
        look = (thing.kind, thing.lookalikes)
        alike = [one for one in situation.scene.things if any(look) and (one.kind, one.lookalikes) == look]
        return phrase.without(Family.NOVEL, Family.KIND, Family.AMONG).plus(among([thing, *alike]))

    def is_unnamed(mark: Description) -> bool:
        found = situation.believe(mark)
        return bool(
            mark.having(Family.NOVEL) or (mark.having(Family.KIND) and found.is_seen and found.top[0].kind is None)
        )

    unnamed = (trait for trait in phrase.traits if any(map(is_unnamed, trait.landmarks)))
    return just(among([thing]), *unnamed)


def presumed(situation: Situation, description: Description) -> Description:
    """With each guessed-at word taken in its likeliest sense, for a question that moves nothing."""
    guesses = sorted((entry for entry in situation.entries if not entry.confirmed), key=lambda entry: entry.weight)
    senses = {one.word: one.meaning for one in guesses if one.meaning in situation.parser.vocabulary.labels.kinds}

    def taken(part: Description) -> Description:
        known = [Trait(Family.KIND, senses[noun.symbol]) for noun in part.having(Family.KIND) if noun.symbol in senses]
        return part.without(Family.KIND).plus(*known) if known else part

    return rewritten(description, taken) if senses else description


def _is_unrecognised(situation: Situation, phrase: Description) -> bool:
    found = situation.graph.ground(phrase.only(Family.KIND, Family.COLOUR, Family.AMONG))
    return not found.is_seen or found.candidates.things[found.scores.argmax()].kind is None


def _may_be(seen: Seen | None, thing: Thing, kind: str, lenient: bool) -> bool:
    if seen is None or thing.kind is not None:  # though a kind that was learned may have been seen where it is not
        return lenient and seen is not None and thing.kind != kind and thing.kind not in seen.unmistakable
    kind = builtin.kinds().symbol(kind)
    if kind in seen.unmistakable:
        return lenient and not seen.percepts.is_sure(thing.id)
    if kind not in seen.looks:
        return lenient or kind not in seen.recognised
    likeness = seen.likeness(thing, kind)
    return lenient or likeness is None or likeness >= RESEMBLES


def _suits(situation: Situation, whole: Description, phrase: Description, thing: Thing) -> float:
    tried = rewritten(whole, lambda part: just(among([thing])) if part == phrase else part)
    return math.exp(max(situation.graph.ground(tried).best, -20))
