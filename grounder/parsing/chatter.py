"""A question or a standing rule may come with a sentence of chat, such as a reason. Neither moves the robot."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.parsing.grammar import english
from grounder.parsing.marks import Mark
from grounder.parsing.mood import Mood
from grounder.parsing.tokens import tokenise
from grounder.parsing.tree import Note

if TYPE_CHECKING:
    from grounder.parsing.parser import Reading

Read = Callable[[str], "tuple[Reading, ...]"]

MOST_JOINTS = 6
_JOINT = re.compile(r"(?<=[.!?])\s+|[,;]\s+|\s+[-\u2013\u2014]+\s+|\s+(?=(?:so|because|since|as|cause|cos) )", re.I)
_OPENING = re.compile(r"(?:so|because|since|as|cause|cos|and|but|sorry|oh|hey|ok|okay)\b[, ]*", re.I)


def without_chatter(text: str, whole: "Reading", read: Read) -> "tuple[Reading, ...]":
    """The readings of the part that matters, with the rest noted as passed over. None if the rest may matter too."""
    joints = list(_JOINT.finditer(text))
    if (whole.is_safe and whole.mood is Mood.PLAIN) or len(joints) > MOST_JOINTS or Mark.HALTING in whole.marks:
        return ()
    is_a_rule = any(one.act is Act.BAN or Cue.BARRED in one.cues for one in whole.clauses)
    if not (is_a_rule or any(one.act.is_a(Role.INQUIRY) for one in whole.clauses)):
        return ()
    halves = [(text[: joint.start()], text[joint.end() :]) for joint in joints]
    for chat, point in [*halves, *((last, first) for first, last in halves[::-1])]:
        if _is_shaped_like_chat(chat, is_a_rule) and _is_the_point((readings := read(point))[0], is_a_rule):
            if not _says_nothing_to_do(read(chat)[0], is_a_rule):
                continue
            note, marks = Note(" ".join(tokenise(chat)), safe=True), {Mark.CHATTY, *whole.marks & {Mark.EXCITED}}
            return tuple(one._replace(notes=(*one.notes, note), marks=one.marks | marks) for one in readings)
    return ()


def _is_the_point(reading: "Reading", is_a_rule: bool) -> bool:
    clauses = reading.clauses
    fits = all(
        (one.act is Act.BAN or Cue.BARRED in one.cues) if is_a_rule else one.act.is_a(Role.INQUIRY) for one in clauses
    )
    return bool(clauses) and fits and reading.is_safe and reading.mood is Mood.PLAIN


def _is_shaped_like_chat(chat: str, is_a_rule: bool) -> bool:
    """A statement, with no word that could limit a rule, take it back, or put it in someone else's mouth."""
    while opening := _OPENING.match(chat):
        if is_a_rule and opening[0].lower().startswith("but"):
            return False
        chat = chat[opening.end() :]
    words, lists = tokenise(chat), english().lists
    barred = ("CONDITION", "BEARS", "UNSAYING") if is_a_rule else ("BEARS",)
    if len(words) < 2 or any(lists(word, label) for word in words for label in barred):
        return False
    is_asked = "?" in chat or lists(words[0], "INTERROGATIVE") or lists(words[0], "FINITE")
    is_stated = lists(words[0], "SUBJECT") or any(lists(word, "FINITE") or lists(word, "STATING") for word in words[1:])
    return not is_asked and (is_stated or not is_a_rule)


def _says_nothing_to_do(chat: "Reading", is_a_rule: bool) -> bool:
    if chat.mood.may_be_meant and chat.is_safe:
        return all(one.act.is_a(Role.SETTING, Role.SMALL_TALK) or Cue.PERHAPS in one.cues for one in chat.clauses)
    is_an_order = chat.mood.may_be_meant and any(one.act.is_a(Role.MOTION) for one in chat.clauses)
    return not is_an_order and chat.mood is not Mood.FORBIDDING and (is_a_rule or chat.mood is not Mood.WARNING)
