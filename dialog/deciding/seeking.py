"""Nouns that a real camera can look for by their name alone, before anyone is asked what they mean."""

from dialog.state.errand import Errand
from dialog.state.moment import Moment
from dialog.state.plan import Task
from dialog.state.steps import Glance
from grounder.acts import Role
from grounder.catalogue import UNFAMILIAR
from grounder.lexicon import builtin
from grounder.meaning import Description, Family, Trait
from grounder.parsing.anaphora import rewritten
from grounder.parsing.nouns import is_a_room
from grounder.parsing.vocabulary import singular
from nlg.wording import echo

KNOWN_WORD = 2.5  # on the Zipf scale. The model would find something for a made-up word too.


def unsought(moment: Moment, description: Description) -> list[str]:
    """The description's nouns that the camera has no kind for yet, but may be told to look for."""
    if not (moment.seen and moment.seen.can_seek):
        return []
    from wordfreq import zipf_frequency  # slow to import

    kinds, vocabulary = builtin.kinds(), moment.situation.parser.vocabulary
    covered = {UNFAMILIAR, *map(kinds.symbol, moment.seen.recognised)}
    covered |= {general for general, sorts in kinds.sorts.items() if sorts & covered}  # "furniture"
    nouns = [noun for part in description.parts() for noun in part.having(Family.NOVEL, Family.KIND)]
    words = dict.fromkeys(_word(noun) for noun in nouns if not noun.negated)
    return [
        word
        for word in words
        if kinds.symbol(word) not in covered
        and not (vocabulary.is_taught(word) or is_a_room(word, vocabulary))
        and (word in kinds.symbols or zipf_frequency(word, "en") >= KNOWN_WORD)
    ]


def glance_for(task: Task, errand: Errand, moment: Moment) -> Glance | None:
    """A question about such a noun is answered after a look. An order's search does its own looking."""
    if task.searched_from or (moment.is_busy and not errand.is_announced):  # a step would end the drive under way
        return None
    if (target := task.clause.target) and task.clause.act.is_a(Role.SIGHTED) and unsought(moment, target):
        return Glance(target, f"the {echo(target)}", moment.pose)
    return None


def sighted(moment: Moment, description: Description, *, is_asked_about: bool = False) -> Description:
    """A word that was new when the line was read is a kind once a thing has been found by it.

    For a question it is enough to have looked. An order that finds nothing goes on to ask what the word means.
    """
    if not (moment.seen and moment.seen.can_seek and description.mentions(Family.NOVEL)):
        return description
    found = {thing.kind for thing in moment.situation.scene.things}
    found |= moment.seen.recognised if is_asked_about else set()

    def known(part: Description) -> Description:
        kinds = [Trait(Family.KIND, _word(noun)) for noun in part.having(Family.NOVEL) if _word(noun) in found]
        return part.without(Family.NOVEL).plus(*kinds) if kinds else part

    return rewritten(description, known)


def _word(noun: Trait) -> str:
    return singular(noun.symbol) if noun.family is Family.NOVEL else noun.symbol
