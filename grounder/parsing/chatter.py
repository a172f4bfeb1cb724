"""A question or a standing rule may come with a sentence of chat. An order may come only with its reason."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import Clause, Description, Family, Trait, just
from grounder.parsing.grammar import english
from grounder.parsing.marks import Mark, says_stop
from grounder.parsing.mood import Mood
from grounder.parsing.tokens import tokenise
from grounder.parsing.tree import Note

if TYPE_CHECKING:
    from grounder.parsing.parser import Reading

MOST_JOINTS = 4
_NOUNS = ("NAME", "KIND")
_JOINT = re.compile(r"(?<=[.!?])\s+|[,;]\s+|\s+[-\u2013\u2014]+\s+|\s+(?=(?:so|because|since|as|cause|cos) )", re.I)
_SO = re.compile(r"(.+?),? so,? (?!that |i |we |long |far )(.+)", re.I)
_BARRING = re.compile(r"\b(?:stay|keep) out of\b", re.I)  # whose verb, beside chat, may be read as a halt
_OPENING = re.compile(r"(?:(?:so|because|since|as|cause|cos|and|sorry|oh|hey|ok|okay)\b[, ]*)*", re.I)


def without_chatter(text: str, whole: "Reading", read: Callable[[str], "tuple[Reading, ...]"]) -> "tuple[Reading, ...]":
    """The readings of the part that matters, with the rest noted as passed over. None if the rest may matter too."""
    if (reasoned := _SO.fullmatch(text)) and (orders := _after_its_reason(reasoned[1], reasoned[2], whole, read)):
        return orders
    is_a_rule, joints = any(map(_is_a_ban, whole.clauses)) or bool(_BARRING.search(text)), list(_JOINT.finditer(text))
    is_unanswered = any(map(_is_a_question, whole.clauses)) and not (whole.is_safe and whole.mood is Mood.PLAIN)
    if not (is_a_rule or is_unanswered) or len(joints) > MOST_JOINTS or says_stop(text):
        return ()
    halves = [(text[: joint.start()], text[joint.end() :]) for joint in joints]
    for chat, point in [*halves, *((last, first) for first, last in reversed(halves))]:
        if not _is_shaped_like_chat(chat, is_a_rule) or not _asks_for_nothing(aside := read(chat)[0], is_a_rule):
            continue
        best, *_ = readings = [_with_its_place(one, aside) for one in read(point)]
        is_the_point = best.clauses and all(map(_is_a_ban if is_a_rule else _is_a_question, best.clauses))
        is_whole = not any(one.target and one.target.mentions(Family.PRONOUN) for one in best.clauses)
        if is_the_point and is_whole and best.is_safe and best.mood is Mood.PLAIN:
            note, marks = Note(" ".join(tokenise(chat)), safe=True), {Mark.CHATTY, *whole.marks & {Mark.EXCITED}}
            return tuple(one._replace(notes=(*one.notes, note), marks=one.marks | marks) for one in readings)
    return ()


def _after_its_reason(
    reason: str, order: str, whole: "Reading", read: Callable[[str], "tuple[Reading, ...]"]
) -> "tuple[Reading, ...]":
    """ "We have visitors, so go to the lobby." The order must stand by itself, and the reason set no time."""
    aims = (part.target for one in whole.clauses for part in (one, *one.avoiding))
    is_a_riddle = any(aim and aim.having(Family.NOVEL, Family.PRONOUN) for aim in aims)
    if (whole.is_safe and whole.mood is Mood.PLAIN and not is_a_riddle) or says_stop(reason):
        return ()
    if rule := _a_rule_whatever_its_reason(reason, read(order)):
        return rule
    if not _is_shaped_like_chat(reason, True):
        return ()
    if not _asks_for_nothing(aside := read(reason)[0], True) or any(
        english().lists(word, "TIME") for word in tokenise(reason)
    ):
        return ()
    best, *_ = readings = [_with_its_place(one, aside) for one in read(order)]
    parts = (part for one in best.clauses for part in (one, *one.via, *one.avoiding))
    is_whole = not any(one.target and one.target.mentions(Family.PRONOUN, Family.ELLIPSIS) for one in parts)
    if not (
        is_whole and best.is_safe and best.mood is Mood.PLAIN and any(one.act.is_a(Role.ORDER) for one in best.clauses)
    ):
        return ()
    note = Note(" ".join(tokenise(reason)), safe=True)
    return tuple(_skirting(_place_in(aside), one)._replace(notes=(*one.notes, note)) for one in readings)


def _skirting(place: Description | None, order: "Reading") -> "Reading":
    """A place that the reason names may well be what is wrong, as in "the hall is being mopped"."""
    named = {part.target for one in order.clauses for part in (one, *one.via, *one.avoiding)}
    skirted = () if place in (None, *named) else (Clause(Act.AVOID, place).cued(Cue.PERHAPS),)
    return order._replace(clauses=tuple(one._replace(avoiding=one.avoiding + skirted) for one in order.clauses))


def _place_in(chat: "Reading") -> Description | None:
    """The one thing that it names, or else the one that anything is said to be in."""
    leaves = [leaf for tree in chat.trees for leaf in tree.leaves() if leaf.word != "the"]
    nouns = [(at, Trait(Family[one.label], one.meaning)) for at, one in enumerate(leaves) if one.label in _NOUNS]
    names = {noun for at, noun in nouns if at and leaves[at - 1].word == "in"} or {noun for _, noun in nouns}
    return just(*names) if len(names) == 1 else None


def _a_rule_whatever_its_reason(reason: str, readings: "tuple[Reading, ...]") -> "tuple[Reading, ...]":
    """ "Anna says you get in her way, so the lab is off limits." What follows "so" is the speaker's own."""
    best, words = readings[0], tokenise(reason)
    is_named = best.clauses and all(
        _is_a_ban(one) and one.target and one.target.having(Family.NAME) for one in best.clauses
    )
    is_limited = any(english().lists(word, label) for word in words for label in ("CONDITION", "BEARS", "TIME"))
    if not (is_named and best.is_safe and best.mood is Mood.PLAIN) or is_limited:
        return ()
    return tuple(one._replace(notes=(*one.notes, Note(" ".join(words), safe=True))) for one in readings)


def _is_a_ban(clause: Clause) -> bool:
    return clause.act is Act.BAN or Cue.BARRED in clause.cues


def _is_a_question(clause: Clause) -> bool:
    return clause.act.is_a(Role.INQUIRY)


def _is_shaped_like_chat(chat: str, is_a_rule: bool) -> bool:
    """A statement, with no word that could limit a rule, add to it, take it back or put it in someone else's mouth."""
    words, lists = tokenise(_OPENING.sub("", chat, 1)), english().lists
    barred = ("CONDITION", "BEARS", "UNSAYING") if is_a_rule else ("BEARS",)
    if len(words) < 2 or any(lists(word, label) for word in words for label in barred):
        return False
    if "?" in chat or lists(words[0], "INTERROGATIVE") or lists(words[0], "FINITE"):
        return False
    is_stated = lists(words[0], "SUBJECT") and words[0] not in ("the", "my", "your", "our")
    is_stated |= any(lists(word, "FINITE") or lists(word, "STATING") for word in words[1:])
    is_stated |= words[1].endswith("s") and "in" in words[2:]  # "Anna takes calls in the office"
    return not is_a_rule or (is_stated and not lists(words[-1], "ADDING"))


def _asks_for_nothing(chat: "Reading", is_a_rule: bool) -> bool:
    if any(_is_a_ban(one) or one.act is Act.LIFT for one in chat.clauses) or chat.mood is Mood.FORBIDDING:
        return False
    if not chat.mood.may_be_meant:
        return is_a_rule or chat.mood is not Mood.WARNING
    idle = (Role.SETTING, Role.SMALL_TALK, Role.DESCRIPTION)
    if chat.is_safe and all(map(_only_names, chat.clauses)):
        return not is_a_rule  # "the pantry and the trash can" is more of its list
    if chat.is_safe:
        return all(
            one.act.is_a(*idle) or (one.act.is_a(Role.LESSON) and Cue.PERHAPS in one.cues) for one in chat.clauses
        )
    return not any(one.act.is_a(Role.ORDER) and not one.act.is_a(*idle) for one in chat.clauses)


def _only_names(clause: Clause) -> bool:
    labels = clause.target and clause.target.only(Family.KIND, Family.NAME, Family.COLOUR)
    return clause.act is Act.MENTION and clause.target == labels


def _with_its_place(point: "Reading", chat: "Reading") -> "Reading":
    """In "the lab is being painted, so stay out of it", the chat names one thing, and that is what "it" means."""
    if not (place := _place_in(chat)):
        return point
    it = just(Trait(Family.PRONOUN, "it"))

    def named(clause: Clause) -> Clause:
        is_it = clause.target == it and (_is_a_ban(clause) or clause.negated or clause.act is Act.AVOID)
        return clause._replace(target=place if is_it else clause.target, avoiding=tuple(map(named, clause.avoiding)))

    return point._replace(clauses=tuple(map(named, point.clauses)))
