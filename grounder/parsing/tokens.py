"""Splits typed text into lower-case words, numbers and punctuation."""

import re
import unicodedata

BREAK = "."  # stands for any mark that ends a sentence
PAUSE = ","  # and this for any lighter one

_TOKEN = re.compile(
    r"""
    (?P<word> \d+(?:st|nd|rd|th)\b | \d{1,3}(?:,\d{3})+\b | \d*\.\d+ | \d+[,/]\d+ | \d+
        | [^\W\d_] (?: [^\W_] | [\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e] )* )
    | (?P<sign> (?<!\w)-(?=\.?\d) | (?<=\d)-(?=\d) | [°&=%<] | (?<=\d)['"] )
    | (?P<pause> [,:()\u2013\u2014] | \.{2,} | \s-+\s | --+ )
    | (?P<break> [.?!;\n] )
    """,
    re.VERBOSE,
)
# "don't", "dont" and "do n't" are one word.
_APOSTROPHE = re.compile(r"(?<=[^\W\d]) ?['\u2019`](?=(?:s|t|d|m|re|ll|ve)\b)|(?<=[^\W\d])['\u2019](?=\w)")


def tokenise(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("\u2044", "/").replace("\u2212", "-")
    plain = re.sub(r"[-=]+>|\u2192", " then ", plain)
    tokens: list[str] = []
    for match in _TOKEN.finditer(_APOSTROPHE.sub("", plain)):
        if match.lastgroup in ("word", "sign"):
            tokens.append(match[0])
        elif tokens and tokens[-1] not in (BREAK, PAUSE):
            tokens.append(BREAK if match.lastgroup == "break" else PAUSE)
    return tokens[:-1] if tokens and tokens[-1] in (BREAK, PAUSE) else tokens


def numeral(token: str) -> float | None:
    """The value of a token in digits: 2, 1.5, 1,5, 1,000 or 3/4."""
    if not token[-1].isdecimal() or token[0].isalpha():
        return None
    top, _, bottom = re.sub(r",(?=\d{3}\b)", "", token).replace(",", ".").partition("/")
    return float(top) / float(bottom or 1) if float(bottom or 1) else None
