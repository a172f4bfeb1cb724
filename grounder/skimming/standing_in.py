"""Whether a skim is to be taken in place of the grammar's reading. It never is if they would do different things."""

from collections.abc import Sequence

from grounder.acts import Act, Role
from grounder.cues import COMPASS, Cue
from grounder.meaning import Clause, Description, Family
from grounder.parsing.mood import Mood
from grounder.skimming.skim import Skim

_BEYOND_A_SKIM = (Family.PERSON, Family.THAN, Family.ATTRIBUTE, Family.NAME)


def stands_in(skim: Skim, clauses: Sequence[Clause], mood: Mood, *, is_safe: bool, has_boxes: bool) -> bool:
    """`clauses`, `mood` and `is_safe` are the grammar's."""
    if mood in (Mood.WARNING, Mood.FORBIDDING):
        return False
    if has_boxes and skim.presents_a_thing and not (is_safe or skim.is_safe):
        return True  # neither may be acted on, and the skim at least says what the line is about
    if any(one.negated or one.act.is_a(Role.HALT) for one in clauses):
        return False
    if not (has_boxes or _is_beyond_the_grammar(skim)):
        return False
    is_meant = is_safe and mood in (Mood.PLAIN, Mood.BARE)
    first = clauses[0] if clauses else Clause(Act.REMARK)
    if first.act.is_a(Role.SETTING, Role.LESSON) and is_meant:  # "this is a shelf" by itself, or news of a new thing
        is_news = Cue.TOLD in first.cues
        if skim.sentences > 1:
            return skim.is_of_a_known_kind or (skim.is_placed and not is_news)
        return skim.is_of_a_known_kind and skim.is_placed and not is_news
    if first.act.is_a(Role.INQUIRY) and mood is not Mood.REMARK:
        return False
    is_an_order = first.act.is_a(Role.ORDER, Role.IMPOSSIBLE) and first.act is not Act.MENTION and mood.may_be_meant
    if is_an_order and not _does_the_same(skim, first, is_meant):
        return False
    if is_meant and first.act is not Act.PATH:
        is_one_errand = len(clauses) == 1 or not skim.has_asides
        return has_boxes and skim.is_safe and skim.mood is not Mood.HEDGED and is_one_errand and _loses_nothing(clauses)
    is_a_caution = is_safe and mood is Mood.HEDGED and skim.sentences == 1 and not skim.target.having(Family.VIEWPOINT)
    return not is_a_caution and (skim.sentences > 1 or skim.is_placed or skim.mood is not Mood.HEDGED)


def _is_beyond_the_grammar(skim: Skim) -> bool:
    """Among bare things the grammar reads nearly all that is meant, so only the clearest skims are used."""
    is_clear = skim.is_safe and skim.is_placed and skim.is_of_a_known_kind and skim.mood is not Mood.HEDGED
    return is_clear and (skim.sentences > 1 or bool(skim.target.within or skim.target.having(Family.VIEWPOINT)))


def _does_the_same(skim: Skim, order: Clause, is_meant: bool) -> bool:
    opening = skim.tree.children[0]
    if opening.label in ("KIND", "KINDS") and " " in opening.word:  # "dry erase board" is no order to dry
        return True
    if order.act is Act.PATH:
        return skim.opening == "PHRASE" and skim.clause.act is Act.MENTION  # "round table"
    if order.act in (Act.GO, Act.FIND, Act.VERBLESS):
        is_a_pick = skim.clause.act is Act.MENTION and (skim.opening == "PICK" or order.act is Act.VERBLESS)
        return skim.is_safe or is_a_pick
    return not is_meant and (Cue.CHOOSE in order.cues or order.act is Act.FACE) and skim.is_placed


def _loses_nothing(clauses: Sequence[Clause]) -> bool:
    """Only the grammar knows of sets, counts, the compass and what was said before."""
    parts = [part for one in clauses if one.target for part in one.target.parts()]
    is_plain = all(one.uncued(Cue.STATED, Cue.TO) == Clause(one.act, one.target) for one in clauses)
    is_of_one = all(one.target and not (one.target.number > 1 or one.target.quantifier) for one in clauses)
    is_pointed_at = any(one.target and one.target.having(Family.PRONOUN) for one in clauses)
    is_in_the_dark = any(part.having(Family.NOVEL, Family.QUALITY) for part in parts)
    return is_plain and is_of_one and not is_pointed_at and (is_in_the_dark or not any(map(_needs_the_grammar, parts)))


def _needs_the_grammar(part: Description) -> bool:
    is_counted = any(one.rank > 1 or one.symbol in (*COMPASS, "first", "last") or one.view for one in part.traits)
    is_of_a_set = part.within is not None and (bool(part.within.shape) or part.within.number > 1)
    return (
        is_counted
        or is_of_a_set
        or part.shape in ("row", "column", "line", "pair")
        or bool(part.having(*_BEYOND_A_SKIM))
    )
