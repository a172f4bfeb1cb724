"""Whether "X is Y" is a lesson. "This is the lab" is one, "this is the problem" is not, and some are in doubt."""

from enum import Enum, auto

from grounder.acts import Act
from grounder.cues import Cue
from grounder.lexicon import builtin
from grounder.meaning import Clause, Description, Family
from grounder.parsing.grammar import english
from grounder.parsing.nouns import is_a_room, is_listed, is_solid
from grounder.parsing.rarity import frequencies, is_english, is_rare
from grounder.parsing.vocabulary import Vocabulary, singular

EVERYDAY = 1e-4  # the frequency of such words as "wrong", "best" and "same"


class Plainness(Enum):
    PLAIN = auto()  # stored at once
    INFERRED = auto()  # stored after a "yes"
    REMARK = auto()


def plainness(clause: Clause, vocabulary: Vocabulary, *, is_seeing: bool) -> Plainness:
    """`is_seeing` says that the robot has a camera, and so meets things whose kind it has yet to learn."""
    word, cues = clause.word, clause.cues
    *modifiers, head = word.split()
    is_coined, listed = not any(map(is_english, word.split())), is_listed(word, vocabulary)
    if vocabulary.is_taught(word) and cues & {Cue.THE, Cue.FRONTED, Cue.CORRECTION}:
        return Plainness.PLAIN
    if clause.act is Act.SYNONYM and _is_another_kind(word, clause.target or Description()):
        return Plainness.INFERRED  # "a dog is a table"
    if Cue.PERHAPS not in cues:  # "call me later", "call the office manager" and "call it a day" name nothing
        named = clause.target or Description()
        is_owned = named.is_plural and not word.endswith("s")  # "name the box's owner"
        is_a_saying = Cue.A in cues or is_owned or (named.having(Family.PRONOUN) and vocabulary.senses(word))
        may_be_idle = is_a_saying or named.having(Family.PERSON, Family.NAME)
        is_a_name = is_coined or listed or cues & {Cue.CAPITAL, Cue.THE}
        return Plainness.INFERRED if may_be_idle and not is_a_name else Plainness.PLAIN
    is_judged = not vocabulary.senses(word) and any(map(_may_be_a_judgement, modifiers if head.isalpha() else ()))
    if clause.act is Act.PLACE and Cue.THIS not in cues:  # "you're in the corner" may well be a complaint
        is_plain = Cue.THE in cues and any(sense.label in ("ROOM", "KIND") for sense in vocabulary.senses(word))
        is_likely = Cue.A not in cues and not is_judged and (is_solid(word, vocabulary) or Cue.CAPITAL in cues)
    elif Cue.FRONTED in cues:  # "the dax is the box"
        is_plain, is_likely = is_coined or listed, is_rare(head) or Cue.THE not in cues
    elif clause.act is Act.IDENTIFY:  # "that's a drill"
        is_likely = is_solid(word, vocabulary) and not is_judged
        may_be_a_metaphor = clause.target and clause.target.having(Family.KIND, Family.NAME)  # "the lab is a pigsty"
        is_plain = is_likely and not may_be_a_metaphor and (is_coined or listed or is_seeing)
    elif Cue.THE in cues:  # "this is the atrium", "the table is my desk"
        is_likely = is_solid(word, vocabulary) or Cue.CAPITAL in cues
        is_plain = (
            is_likely and not is_judged and (is_coined or listed or (clause.act is Act.PLACE and Cue.CAPITAL in cues))
        )
    else:  # with no article, a word after "is" is an adjective unless it looks like a name
        is_plain = (Cue.CAPITAL in cues and is_rare(head)) or (clause.act is Act.PLACE and listed and not is_judged)
        is_numbered = any(one.symbol[-1].isdigit() for one in (clause.target or Description()).having(Family.NAME))
        is_plain |= is_numbered and _is_a_rooms_name(clause, vocabulary) and ("'s " in word or not is_judged)
        is_likely = Cue.CAPITAL in cues or head not in frequencies() or _is_a_rooms_name(clause, vocabulary)
    return Plainness.PLAIN if is_plain else Plainness.INFERRED if is_likely else Plainness.REMARK


def _is_a_rooms_name(clause: Clause, vocabulary: Vocabulary) -> bool:
    """ "Room 2 is Anna's office" has a room on both sides."""
    subjects = [one.symbol for one in (clause.target or Description()).having(Family.NAME)]
    return bool(subjects) and all(is_a_room(phrase, vocabulary) for phrase in (*subjects, clause.word))


def _is_another_kind(word: str, meant: Description) -> bool:
    kinds = builtin.kinds()
    known, others = kinds.symbol(singular(word)), [kinds.symbol(one.symbol) for one in meant.having(Family.KIND)]
    return singular(word) in kinds.symbols and any(
        one != known and one not in kinds.similar.get(known, ()) for one in others
    )


def _may_be_a_judgement(modifier: str) -> bool:
    if english().lists(modifier, "PURPOSE"):
        return False
    return frequencies().get(modifier, 0) > EVERYDAY or (len(modifier) > 5 and modifier.endswith("est"))
