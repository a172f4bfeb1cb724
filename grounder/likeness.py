"""How well a word fits the label or the colour that a sensor gave to a thing, which may not be taken to the letter."""

from collections.abc import Iterable
from functools import lru_cache

from grounder.lexicon import builtin
from grounder.parsing.vocabulary import singular

# How a label can bear on a word, from best to worst.
SAME, SYNONYM, UNKNOWN, SIMILAR, UNLIKELY, OTHER = range(6)
MATCHES = ("same", "synonym", "unknown", "similar", "unlikely", "other")

DULL = frozenset({"black", "grey", "brown", "white"})  # what most surfaces average out to
_SHADES = {"dark": ("black", "brown", "grey"), "light": ("white", "grey", "brown")}  # the likeliest first
_PALE = frozenset({"beige", "tan", "cream", "ivory", "silver"})
_MISTAKEN = {"brown": ("black", "grey", "red", "yellow"), "grey": ("blue",), "black": ("blue",)}


@lru_cache(maxsize=16384)
def of_kinds(word: str, label: str) -> int:
    if singular(word) == singular(label):
        return SAME
    kinds = builtin.furnishings()
    (said, *said_heads), (seen, *seen_heads) = _senses(word), _senses(label)
    sorts = kinds.sorts.get(said, set())
    is_plainer = said_heads and word not in kinds.symbols and seen in {*said_heads, *kinds.sorts.get(said_heads[0], ())}
    if said in (seen, *seen_heads) or not sorts.isdisjoint((seen, *seen_heads)) or is_plainer:
        return SYNONYM
    like = {one for sense in (said, *said_heads) for one in (sense, *kinds.similar.get(sense, ()))}
    like |= {one for sense in said_heads for one in kinds.sorts.get(sense, ())}
    is_a_part = f" {singular(word)} " in f" {label} " or word.startswith(f"{singular(label)} ")  # "closet doors"
    is_alike = not like.isdisjoint((seen, *seen_heads)) or said in kinds.sorts.get(seen, ())
    return SIMILAR if is_alike or is_a_part else OTHER


def resembles_any(word: str, labels: Iterable[str]) -> bool:
    return any(of_kinds(word, label) <= SIMILAR for label in labels)


def _senses(noun: str) -> list[str]:
    """Its symbol, and those of its shorter and shorter endings."""
    kinds, words = builtin.furnishings(), noun.split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    return [kinds.symbol(one if one in kinds.symbols else singular(one)) for one in endings]


def is_dull(colour: str) -> bool:
    return colour in _SHADES or builtin.colours().symbol(colour.split()[-1]) in DULL


@lru_cache(maxsize=4096)
def of_colours(word: str, colour: str | None) -> int:
    """Only two bright colours contradict each other."""
    if colour is None:
        return UNKNOWN
    colours, shade = builtin.colours(), word.split()[0]
    said, seen = (colours.symbol(one if one in colours.symbols else one.split()[-1]) for one in (word, colour))
    if word in _SHADES:
        likeliest, *others = _SHADES[word]
        return SAME if seen == likeliest or word in colour.split() else SIMILAR if seen in others else UNLIKELY
    if said == seen:
        return SAME
    shade = "light" if word in _PALE else shade
    if said in DULL and shade in _SHADES and seen in (_SHADES[shade][0], "grey"):
        return SYNONYM
    if seen in colours.similar.get(said, ()) or seen in _MISTAKEN.get(said, ()) or said in _MISTAKEN.get(seen, ()):
        return SIMILAR
    return UNLIKELY if said in DULL or seen in DULL else OTHER
