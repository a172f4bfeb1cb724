"""What sort of thing is being said. Holding a command is not enough: words are an order only if shaped like one."""

from enum import StrEnum, auto
from itertools import pairwise

from grounder.acts import Act, Role
from grounder.cues import DIRECTIONS, Cue
from grounder.meaning import NOUNS, Clause
from grounder.parsing.pieces import Part, Piece, Stretch
from grounder.parsing.tokens import PAUSE
from grounder.parsing.tree import GAP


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


_MOVING = frozenset({Part.ORDER, Part.REPORT, Part.FRAGMENT})


def mood_of_stretch(stretch: Stretch) -> Mood:
    """It goes by how the stretch begins. The shapes that pass are listed, and any other is a remark."""
    if not (pieces := stretch.telling):
        return Mood.PLAIN
    if stretch.pieces[0].part is Part.ASIDE and stretch.pieces[0].labels[0] == "BE":
        return Mood.QUESTION  # "is there time to go"
    (first, *rest), later = pieces, {piece.part for piece in pieces[1:]}
    then = rest[0].part if rest else None
    match first.part:
        case Part.ORDER if first.words.startswith("look out"):
            return Mood.WARNING
        case Part.ORDER if first.clause.target and stretch.pieces[0].words == "only" and not first.clause.via:
            return Mood.HEDGED  # "only go in the lab" may be a limit, and no errand
        case Part.ORDER if first.labels[:2] in (["can", GAP], ["do", GAP]):
            return Mood.QUESTION  # "can the robot turn"
        case Part.ORDER:
            is_mixed = later & {Part.HEDGING, Part.REPORT} or any(map(_is_an_odd_question, rest))
            return Mood.HEDGED if is_mixed or _may_borrow_a_way(first, rest) else Mood.PLAIN
        case Part.FRAGMENT:
            return _after_a_fragment(first, rest)
        case Part.ASKING | Part.HEDGING if not rest:  # "turn left, and then you" has been cut short
            return Mood.PLAIN if first.is_listed("TAG") else Mood.UNKNOWN
        case Part.ASKING if then in (Part.FRAGMENT, Part.REPORT) and Part.ORDER not in later:
            return (
                Mood.BARE if then is Part.FRAGMENT and rest[0].clause.amount else Mood.QUESTION
            )  # "would you like it"
        case Part.ASKING:
            return mood_of_stretch(Stretch(rest, stretch.mark))
        case Part.HEDGING if then is Part.ORDER and _may_follow_a_subject(rest[0]):
            order = rest[0].clause
            is_to_a_goal = order == Clause(Act.GO, order.target).cued(Cue.TO) and rest == stretch.pieces[-1:]
            is_to_a_goal &= not stretch.having(Part.ASIDE)  # "oh, you go to the lab" remarks on it
            is_bidden = first.words == "you" and (is_to_a_goal or any(map(_bids, stretch.pieces)))
            return Mood.PLAIN if is_bidden else Mood.HEDGED  # "you go left now", but "you go left"
        case Part.HEDGING if then in (Part.STATEMENT, Part.INQUIRY, Part.HALT):
            return mood_of_stretch(Stretch(rest, stretch.mark))
        case Part.HALT if later & {*_MOVING, Part.STATEMENT} and first.is_listed("CALLING_OFF"):
            return Mood.FORBIDDING  # "cancel go left", where "wait go left" only changes the order
        case Part.HALT | Part.TALK if not (rest and first.clause.act is Act.NO):
            if then is Part.ORDER or later.isdisjoint({*_MOVING, Part.UNREAD}):
                return mood_of_stretch(Stretch(rest, stretch.mark))
            if later == {Part.FRAGMENT} and first.clause.act not in (Act.THANKS, Act.AMUSED):
                return Mood.ECHO  # "yeah the left one"
        case Part.INQUIRY:
            return Mood.QUESTION if later & {*_MOVING, Part.UNREAD} else Mood.PLAIN
        case Part.STATEMENT if first.clause.act is Act.NAME and first.tree.children[-2].word == PAUSE:
            return Mood.HEDGED  # "call the dog, Sue"
        case Part.STATEMENT if Part.REPORT not in later and (
            Part.ORDER not in later or first.clause.act is Act.CONTEXT
        ):
            return Mood.PLAIN
        case Part.UNREAD if first.words == "do" and rest and rest[0].words.startswith("not"):
            return Mood.UNKNOWN
        case Part.UNREAD:
            return _by_first_word(first) or (Mood.HEDGED if _is_one_word_off(rest) else Mood.UNKNOWN)
    return Mood.REMARK


def _after_a_fragment(first: Piece, rest: list[Piece]) -> Mood:
    if first.labels[0] == "WHAT_ABOUT" and first.begins_with("INTERROGATIVE") and not rest:
        return Mood.HEDGED  # it asks the last question again, or else only suggests going there
    if (mood := _by_first_word(first)) and mood is not Mood.REMARK:
        return mood
    if any(one.part in (Part.REPORT, Part.HEDGING) or one.begins_with("FINITE") or one.is_chatter for one in rest):
        return Mood.REMARK  # "the ball is gone", "so far so good"
    has_a_subject = mood and first.labels[0] not in ("DET", "THIS", "WANT")  # "it's red", "you're right"
    if any(label == "BE" and before != "THAT" for before, label in pairwise(first.labels)):
        is_about_a_thing = first.clause.target and first.labels[0] != "IT_IS" and first.clause.target.having(*NOUNS)
        return Mood.REMARK if is_about_a_thing else Mood.ECHO  # "the table is white"
    if rest and rest[0].part is Part.ORDER and (first.clause.target or first.is_a_lone_way):  # "dogs go left"
        return Mood.REMARK if has_a_subject else Mood.HEDGED
    return Mood.ECHO if has_a_subject else Mood.BARE


def _by_first_word(piece: Piece) -> Mood | None:
    if piece.begins_with("CAUTION"):
        return Mood.WARNING
    if piece.begins_with("INTERROGATIVE") or piece.begins_with("FINITE"):
        return Mood.QUESTION
    return Mood.REMARK if piece.begins_with("SUBJECT") else None


def _is_one_word_off(rest: list[Piece]) -> bool:
    """What follows an unread word is a whole order, as in "John turn left", or lacks only its verb: "gi to the box"."""
    if not rest or any(one.part is Part.UNREAD for one in rest):
        return False
    clause = rest[0].clause
    is_order = rest[0].part is Part.ORDER and bool(clause.target or not clause.act.is_a(Role.IMPOSSIBLE))
    return is_order or (rest[0].part is Part.FRAGMENT and Cue.TO in clause.cues)


def _may_borrow_a_way(order: Piece, rest: list[Piece]) -> bool:
    """ "Move 60 cm backwards, 2 ft" may be one move, or two."""
    is_aimless = order.clause.amount and order.clause.act.is_a(Role.MOTION) and not order.clause.cues & DIRECTIONS
    return bool(is_aimless and rest and rest[0].part is Part.FRAGMENT and rest[0].clause.cues & DIRECTIONS)


def _is_an_odd_question(piece: Piece) -> bool:
    """To run straight on from an order, as "what do you see" and "tell me where you are" may."""
    return piece.part is Part.INQUIRY and piece.clause.act is not Act.SEE and not piece.begins_with("TELLING")


def _bids(piece: Piece) -> bool:
    return piece.is_listed("BIDDING") or piece.clause.act in (Act.IF, Act.OTHERWISE, Act.DELAY)


def _may_follow_a_subject(order: Piece) -> bool:
    """ "You keep turning" is a complaint, and "you will hit the table" a warning."""
    return not (order.clause.act.is_a(Role.IMPOSSIBLE) or order.words.startswith("keep"))
