"""Users' words: one spelling to compare them by, and forms in which they stay mere text."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from difflib import get_close_matches

# Control characters, line separators, overrides of the writing direction, and halves of surrogate pairs.
ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# Full-width letters, as East Asian keyboards type them, and the invisible marks that come along with pasted text.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys([0, 0xAD, 0x200B, 0x2060, 0xFEFF])


def normalise(label: str) -> str:
    """'  Trash_Can ' is 'trash can'."""
    folded = unicodedata.normalize("NFD", well_formed(label)).casefold().translate(_PLAIN)
    return " ".join(unicodedata.normalize("NFC", folded).replace("_", " ").split())


def well_formed(text: str) -> str:
    """Fit to be stored as UTF-8, which an argument or a JSON string need not be."""
    return text.encode("utf-8", "replace").decode()


def printable(text: str) -> str:
    """One line, with whatever a terminal would act on spelled out as an escape."""
    return ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean "x"?', to end a message with, or nothing if no known word is close."""
    close = get_close_matches(word, list(known), n=1)
    return f' Did you mean "{close[0]}"?' if close else ""


def local_time(stamp: str) -> str:
    try:
        return datetime.fromisoformat(stamp).astimezone().isoformat(" ", "minutes")[:16]
    except (ValueError, OverflowError):  # an imported or hand-edited row may say anything
        return stamp


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
