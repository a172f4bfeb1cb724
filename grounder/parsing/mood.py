"""What sort of line it is. Holding a command is not enough: a line is an order only if it is also shaped like one.

The shapes that pass are listed here, and the rest don't. So wording that nobody foresaw leaves the robot where it is.
"""

from collections.abc import Sequence
from enum import StrEnum, auto
from itertools import dropwhile

from grounder.acts import Act, Role
from grounder.cues import DIRECTIONS, Cue
from grounder.meaning import NOUNS, Clause, Family
from grounder.parsing.pieces import LEADING, Part, Piece, Stretch, stretches_of
from grounder.parsing.tree import Span


class Mood(StrEnum):
    PLAIN = auto()  # an order, a question, a lesson or small talk, to be taken at its word
    BARE = auto()  # "the blue ball", "left 30 degrees": an order, unless the conversation gives it another sense
    HEDGED = auto()  # "we could turn left", "the box?": perhaps an order, so it is offered
    ECHO = auto()  # "oh, the box": it may answer a question, but orders nothing
    WARNING = auto()
    FORBIDDING = auto()  # "cancel go to the box", "no stairs"
    QUESTION = auto()  # one that was not understood
    REMARK = auto()
    UNKNOWN = auto()  # "wibble the box", "nicht zur Box"

    @property
    def may_be_meant(self) -> bool:
        """Whether the clauses that were read in it are likely to be what the user wants."""
        return self in (Mood.PLAIN, Mood.BARE, Mood.HEDGED)


_UNMEANT = (Mood.WARNING, Mood.FORBIDDING, Mood.QUESTION, Mood.REMARK, Mood.UNKNOWN)  # the first that is found counts
_MOVING = frozenset({Part.ORDER, Part.REPORT, Part.FRAGMENT})
_DEFINITE = frozenset({"DET", "THIS", "IT_IS", "WANT"})


def mood_of(spans: Sequence[Span], marks: dict[int, str], clauses: Sequence[Clause]) -> Mood:
    """`spans` cover the line, `marks` are its punctuation by position, and `clauses` are what it was read as."""
    stretches = list(stretches_of(spans, marks))
    line = Stretch([piece for one in stretches for piece in one.pieces], "".join(one.mark for one in stretches))
    moods = [_opening(one.pieces) for one in stretches]
    orders = [one for one, mood in zip(stretches, moods, strict=True) if mood.may_be_meant and one.having(Part.ORDER)]
    if not (clauses and orders):
        return _without_an_order(line, stretches, moods, clauses)
    if moods[0] in (Mood.QUESTION, Mood.FORBIDDING) and not (stretches[0].mark or stretches[0].having(Part.ASKING)):
        return moods[0]  # "what if you stop and turn left", "how would you get there"
    if moods[0] is Mood.BARE and clauses[1:] and _names_nothing(line.having(Part.FRAGMENT)[0]):
        return Mood.HEDGED  # "right, and go to the box" and "next thing, go to the box" may have only one step
    is_plain = all(mood in (Mood.PLAIN, Mood.BARE, Mood.ECHO) for mood in moods) and not _wonders(stretches)
    return Mood.PLAIN if is_plain else Mood.HEDGED


def _opening(stretch: list[Piece]) -> Mood:
    """The mood of one stretch, by how it begins."""
    pieces = [piece for piece in stretch if piece.part not in LEADING]
    if not pieces:
        return Mood.PLAIN
    (first, *rest), later = pieces, {piece.part for piece in pieces[1:]}
    then = rest[0].part if rest else None
    match first.part:
        case Part.ASKING if then in (Part.FRAGMENT, Part.REPORT) and Part.ORDER not in later:
            return Mood.QUESTION  # "would you like the box"
        case Part.ASKING | Part.HEDGING if not rest:  # "turn left, and then you" has been cut short
            return Mood.PLAIN if first.is_listed("TAG") else Mood.UNKNOWN
        case Part.ASKING:
            return _opening(rest)
        case Part.HEDGING if then is Part.ORDER and _may_be_told(rest[0]):
            is_bidden = first.words == "you" and any(one.is_listed("BIDDING") for one in stretch)  # "you go left now"
            return Mood.PLAIN if is_bidden else Mood.HEDGED
        case Part.HEDGING if then not in (Part.STATEMENT, Part.INQUIRY, Part.HALT):
            return Mood.REMARK
        case Part.ORDER if later & {Part.HEDGING, Part.REPORT} or any(map(_is_an_odd_question, rest)):
            return Mood.HEDGED
        case Part.HALT if later & {*_MOVING, Part.STATEMENT} and first.is_listed("CALLING_OFF"):
            return Mood.FORBIDDING  # "cancel go left", where "wait go left" only changes the order
        case Part.HALT if rest and first.clause.act is Act.NO:
            return Mood.REMARK
        case Part.HALT | Part.TALK if then is Part.ORDER:
            return _opening(rest)
        case Part.HALT | Part.TALK if later & {*_MOVING, Part.UNREAD}:
            may_answer = later == {Part.FRAGMENT} and first.clause.act not in (Act.THANKS, Act.AMUSED)
            return Mood.ECHO if may_answer else Mood.REMARK
        case Part.INQUIRY if later & {*_MOVING, Part.UNREAD}:
            return Mood.QUESTION
        case Part.STATEMENT if later & {Part.ORDER, Part.REPORT}:
            return Mood.PLAIN if first.clause.act is Act.CONTEXT and Part.REPORT not in later else Mood.REMARK
        case Part.FRAGMENT:
            return _after_a_fragment(first, rest)
        case Part.REPORT:
            return Mood.REMARK
        case Part.UNREAD:
            return _by_first_word(first) or (Mood.HEDGED if _is_one_word_off(rest) else Mood.UNKNOWN)
    return Mood.PLAIN


def _after_a_fragment(first: Piece, rest: list[Piece]) -> Mood:
    if (mood := _by_first_word(first)) and mood is not Mood.REMARK:
        return mood
    if any(one.part in (Part.REPORT, Part.HEDGING) or one.begins_with("FINITE") for one in rest):
        return Mood.REMARK
    if any(one.part is Part.TALK and not one.is_listed("COURTESY") for one in rest):
        return Mood.REMARK  # "so far so good"
    is_told_of = mood and next(first.tree.leaves()).label not in ("DET", "THIS")  # "it's red", "you're right"
    if rest and rest[0].part is Part.ORDER and (first.clause.target or _is_a_lone_way(first)):  # "dogs go left"
        return Mood.REMARK if is_told_of else Mood.HEDGED
    return Mood.ECHO if is_told_of else Mood.BARE


def _is_one_word_off(rest: list[Piece]) -> bool:
    """What follows an unread word is a whole order, as in "John turn left", or lacks only its verb: "gi to the box"."""
    if not rest or any(one.part is Part.UNREAD for one in rest):
        return False
    clause = rest[0].clause
    is_order = rest[0].part is Part.ORDER and bool(clause.target or not clause.act.is_a(Role.IMPOSSIBLE))
    return is_order or (rest[0].part is Part.FRAGMENT and Cue.TO in clause.cues)


def _is_an_odd_question(piece: Piece) -> bool:
    """To run straight on from an order, as "what do you see" may."""
    return piece.part is Part.INQUIRY and piece.clause.act is not Act.SEE and not piece.begins_with("TELLING")


def _may_be_told(order: Piece) -> bool:
    """After a subject, "keep turning" is a complaint, and "hit the table" a warning."""
    return not (order.clause.act.is_a(Role.IMPOSSIBLE) or order.words.startswith("keep"))


def _names_nothing(fragment: Piece) -> bool:
    target = fragment.clause.target
    return not target.having(*NOUNS, Family.COLOUR) if target else _is_a_lone_way(fragment)


def _is_a_lone_way(fragment: Piece) -> bool:
    clause = fragment.clause
    return clause.act is Act.VERBLESS and not (clause.amount or clause.target or clause.other)


def _by_first_word(piece: Piece) -> Mood | None:
    if piece.begins_with("CAUTION"):
        return Mood.WARNING
    if piece.begins_with("INTERROGATIVE") or piece.begins_with("FINITE"):
        return Mood.QUESTION
    return Mood.REMARK if piece.begins_with("SUBJECT") else None


def _wonders(stretches: list[Stretch]) -> bool:
    """ "Turn left?" is a question, though "could you turn left?" and "turn left, will you?" are not."""
    sentence: list[Piece] = []
    for stretch in stretches:
        sentence += stretch.pieces
        parts = {one.part for one in sentence}
        is_asked = Part.ASKING in parts or any(one.is_listed("TAG") or one.begins_with("SELF") for one in sentence)
        if "?" in stretch.mark and not is_asked and (Part.ORDER in parts or Part.INQUIRY not in parts):
            return True
        sentence = [] if set(stretch.mark) & set(".?!;") else sentence
    return False


def _without_an_order(line: Stretch, stretches: list[Stretch], moods: list[Mood], clauses: Sequence[Clause]) -> Mood:
    fragments, acts = line.having(Part.FRAGMENT), [clause.act for clause in clauses]
    if fragments and (mood := _keeping_away(line, stretches, fragments[0])):
        return mood
    is_described = Mood.BARE in moods or Mood.ECHO in moods or bool(fragments and line.having(Part.STATEMENT))
    for mood in (one for one in _UNMEANT if one in moods and not (one is Mood.UNKNOWN and is_described)):
        return Mood.QUESTION if "?" in line.mark and mood in (Mood.REMARK, Mood.UNKNOWN) else mood
    if not any(act.is_a(Role.ORDER, Role.DESCRIPTION) and act is not Act.WAIT for act in acts):
        is_doubted = "?" in line.mark and any(act.is_a(Role.LESSON, Role.ANSWER) for act in acts)
        return Mood.HEDGED if is_doubted and not line.having(Part.ASKING) else Mood.PLAIN
    is_whole = all(note.safe for one in line.pieces for leaf in one.tree.leaves() for note in leaf.notes)
    if not is_whole and _is_vague(clauses[0]):
        return Mood.UNKNOWN
    is_bidden = any(
        one.part is Part.JOINT or one.is_listed("BIDDING") or Cue.TO in one.clause.cues for one in line.pieces
    )
    if "!" in line.mark and not (is_bidden or all(map(_only_picks, fragments))):
        return Mood.WARNING if line.having(Part.REPAIR) else Mood.ECHO
    is_unsure = any(one.clause.act is Act.UNSURE for one in line.pieces)
    is_asked = any("?" in one.mark for one in dropwhile(lambda one: not one.having(Part.FRAGMENT), stretches))
    if is_asked or is_unsure or Mood.HEDGED in moods or line.having(Part.INQUIRY, Part.ASKING, Part.HEDGING):
        return Mood.HEDGED
    has_chatter = Mood.ECHO in moods or any(not one.is_listed("COURTESY") for one in line.having(Part.ASIDE, Part.TALK))
    return Mood.ECHO if has_chatter and not (is_bidden or line.having(Part.REPAIR)) else Mood.BARE


def _is_vague(clause: Clause) -> bool:
    """It is about nothing that the robot could offer to go to."""
    target = clause.target
    return bool(target and (target.mentions(Family.NOVEL) or not target.without(Family.PRONOUN, Family.QUALITY).traits))


def _keeping_away(line: Stretch, stretches: list[Stretch], fragment: Piece) -> Mood | None:
    """ "No stairs", "wait, the dog" and "box ahead" name a thing to keep away from. "No, the stairs" doesn't."""
    before, target = line.pieces[: line.pieces.index(fragment)], fragment.clause.target
    *_, last_word = words = list(fragment.tree.leaves())
    is_definite, is_a_pick = words[0].label in _DEFINITE, _only_picks(fragment)
    is_on_a_no = (
        before and before[-1].words == "no" and any(before[-1] in s.pieces and fragment in s.pieces for s in stretches)
    )
    if is_on_a_no and not is_definite and (not is_a_pick or words[0].label in ("COMPARATIVE", "MANNER")):
        return Mood.FORBIDDING
    if is_a_pick or not target or (before and before[-1].part is Part.REPAIR):
        return None
    is_pointed_out = not is_definite and (
        last_word.label in ("AROUND_YOU", "PERSON") or any(one.view for one in target.traits)
    )
    return Mood.WARNING if is_pointed_out or any(one.clause.act in (Act.STOP, Act.WAIT) for one in before) else None


def _only_picks(fragment: Piece) -> bool:
    """ "The red one" and "left" choose among things in mind, and name no new one."""
    clause = fragment.clause
    return not clause.target.having(*NOUNS) if clause.target else bool(clause.cues & DIRECTIONS or clause.amount)
