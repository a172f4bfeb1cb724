"""Splits typed text into lower-case words, numbers and punctuation. Whatever might mean something is kept."""

import re
import unicodedata

BREAK = "."  # stands for any run of marks that ends a sentence
PAUSE = ","  # and this for any lighter one

_TOKEN = re.compile(
    r"""
    (?P<word> \b[23]d(?=[ -][a-z]) | \b\d\d?:\d\d\b | \b\d\d?:\d\d(?=[ap]m\b) | \bx(?=\d+\b)
        | \d+(?:st|nd|rd|th)\b | (?<![\w,]),\d+ | \d*\.\d+(?:e[-+]?\d+)? | \d+(?:[,/]\d+)+ | \d+(?:e[-+]?\d+)?
        | \w+\.(?:png|jpe?g|pgm|txt|ya?ml|json|csv|pdf|py)\b
        | [^\W\d_] (?: [^\W_] | [\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e] )* )
    | (?P<sign> (?<!\w)-(?=\.?\d) | (?<=\d)-(?=\d) | (?<=\d)['"] | [&%/\\{}#@_] | (?<=\d)\ ?\* | [*>](?=\ ?\d) )
    | (?P<pause> [,:()\u2013\u2014] | \.{2,} | \s-+\s | --+ )
    | (?P<break> [.?!;\n] )
    | (?P<symbol> [^\w\s] )
    """,
    re.VERBOSE,
)
# "don't", "dont" and "do n't" are one word.
_APOSTROPHE = re.compile(r"(?<=[^\W\d]) ?['\u2019`](?=(?:s|t|d|m|re|ll|ve)\b)|(?<=[^\W\d])['\u2019](?=\w)")
_ITEM = re.compile(r"(?<![^\s:;,])(?:(?:step |stop )?\(?(\d{1,2})[.):]|(?:step|stop) (\d{1,2})(?: -|,)?) +(?=[^\W\d])")
# "Anna's in the lab" is no possessive. The grammar knows "it's", "there's" and their like as words.
_NOUN_S = r"\b(?!(?:it|that|th?ere|here|what|who|where|how|s?he|let|one|\w+(?:one|body|thing))['\u2019])(\w+)['\u2019]s"
_STATES = (
    "in|at|gone|now|still|here|not|empty|free|there|busy|occupied|off|out of|closed|forbidden|banned|a no|no longer"
)
_IS = re.compile(rf"{_NOUN_S}(?= (?:{_STATES})\b)")
_HAS = re.compile(rf"{_NOUN_S}(?= (?:been|moved)\b)")
_NUMBER = r"(-?\d*\.?\d+)"
# Coordinates and sizes, spelled out. Brackets are no tokens, "3,4" is a decimal, and "x = 3" would teach a word.
_SPELLED_OUT = [
    (re.compile(pattern), words)
    for pattern, words in (
        (rf"[(\[] ?{_NUMBER} ?m? ?[,;] ?{_NUMBER} ?m? ?[)\]]", r" x \1 y \2 "),
        (rf"[(\[] ?{_NUMBER} ?, ?{_NUMBER} ?, ?{_NUMBER} ?(°|deg\w*|rad\w*) ?[)\]]", r" x \1 y \2 facing \3 \4 "),
        (r"\b(x|y|yaw|theta|heading) ?[=:] ?(?=-?\.?\d)", r"\1 "),
        (rf"\bx{_NUMBER}[, ]+y(?=-?\.?\d)", r"x \1 y "),
        (r"(?<=\d) ?; ?(?=y -?\.?\d)", " "),
        (r"(?<=\d),(?=\d\d?\.\d)", ", "),
        (r"(?<=\d)(c?m)?x(?=\d)", r" \1 x "),
        (r"\bw/o\b", "without"),
        (r"\b(but|and|please) no (?=go |enter |pass |drive )", r"\1 dont "),
        (r"\b(room|ward|office|lab) (\d+)['\u2019]s (\w+)", r"the \3 in \1 \2"),
        (r"\b(dr|prof|mrs?|ms)\. ?(?=[^\W\d])(?<!\dms\. )(?<!\d ms\. )", r"\1 "),
        (r"\b(?:every|each|any) ?time (?=you)", "whenever "),
    )
]
_NUMBERED_LIST = re.compile(r"\b(room|lab|office|ward|waypoint|station|bay)s ((?:\d+, ?)*\d+,? (?:and|or|&) \d+)\b")
_FRIENDLY = re.compile("SMIL|GRIN|WINK|HEART|THUMBS UP|FOLDED HANDS|ROBOT|SPARKLES|TURTLE")  # in Unicode's names


def tokenise(text: str) -> list[str]:
    return punctuated(text)[0]


def punctuated(text: str) -> tuple[list[str], list[str]]:
    """The tokens, and the marks that each break or pause stands for. The last of those is what ends the line."""
    tokens: list[str] = []
    marks: list[str] = []
    for match in _TOKEN.finditer(_plain(text)):
        if match.lastgroup in ("word", "sign") or (match.lastgroup == "symbol" and _is_telling(match[0])):
            tokens.append(match[0].strip())
        elif match.lastgroup != "symbol" and tokens and tokens[-1] in (BREAK, PAUSE):
            marks[-1] += match[0]
        elif match.lastgroup != "symbol" and tokens:
            tokens.append(BREAK if match.lastgroup == "break" else PAUSE)
            marks.append(match[0])
    return (tokens[:-1], marks) if tokens and tokens[-1] in (BREAK, PAUSE) else (tokens, [*marks, ""])


def numeral(token: str) -> float | None:
    """The value of a token in digits: 2, 1.5, 1,5 or 3/4. What 1,500 is depends on the writer's country."""
    if re.fullmatch(r"[1-9]\d{0,2}\.000|00+", token):  # thousands, as other countries write them
        return None
    if re.fullmatch(r"\d*\.?\d+|0,\d+|\d+,\d\d?|\d+,000", token):
        return float(token.replace(",000", "000").replace(",", "."))
    fraction = re.fullmatch(r"(\d+)/([1-9]\d*)", token)
    return float(fraction[1]) / float(fraction[2]) if fraction else None


def _plain(text: str) -> str:
    apart = text if text.isascii() else "".join(f" {c}" if unicodedata.category(c) == "No" else c for c in text)  # 1½
    plain = unicodedata.normalize("NFKC", apart.replace("\u00ba", "°")).casefold()
    plain = _unnumbered(plain)
    plain = re.sub(r"[-=]+>|\u2192", " then ", plain.replace("\u2044", "/").replace("\u2212", "-"))
    plain = re.sub(r"(?<![a-z])([ap])\.m\b\.?", r"\1m", plain)
    plain = _HAS.sub(r"\1 has", _IS.sub(r"\1 is", plain))
    plain = _NUMBERED_LIST.sub(lambda found: re.sub(r"\d+", rf" {found[1]} \g<0>", found[2]), plain)  # "rooms 3 and 5"
    for pattern, words in _SPELLED_OUT:
        plain = pattern.sub(words, plain)
    return _APOSTROPHE.sub("", re.sub(r"(?<=\s)\u2013(?=\d)", "-", plain))


def _unnumbered(text: str) -> str:
    """ "1. the lab 2. the hall" is "the lab, then the hall"."""
    numbers = [int(match[1] or match[2]) for match in _ITEM.finditer(text)]
    return (
        _ITEM.sub(". then ", text).replace(". then ", ", ", 1)
        if numbers[1:] and numbers == [*range(1, len(numbers) + 1)]
        else text
    )


def _is_telling(symbol: str) -> bool:
    """A cross or a snail may change an order. A smile doesn't, and nor do quotes, hyphens or a prompt."""
    return (
        unicodedata.category(symbol) in ("Sm", "Sc", "So")
        and symbol != ">"
        and not _FRIENDLY.search(unicodedata.name(symbol, ""))
    )
