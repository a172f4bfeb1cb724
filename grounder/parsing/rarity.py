"""How common a word is in English."""

from functools import cache

COMMON = 2e-6  # rarer strings in running text are mostly typos themselves
RAREST = 660  # centibels: words that are rarer than one in four million are left out


@cache
def frequencies() -> dict[str, float]:
    from wordfreq import available_languages, read_cBpack  # slow to import, and clean sentences never need it

    by_centibel = read_cBpack(available_languages("large")["en"])[:RAREST]
    return {word: 10 ** (-centibels / 100) for centibels, words in enumerate(by_centibel) for word in words}


def is_english(word: str) -> bool:
    return frequencies().get(word, 0) >= (COMMON if len(word) > 3 else 5 * COMMON)


def is_rare(word: str) -> bool:
    return frequencies().get(word, 0) < 10 * COMMON
