"""What a click on the map tells of an object. It was asked for in a dialog, so it needs no further "yes"."""

import math

from dialog.deciding.policy import carry_out
from dialog.state.discourse import Discourse
from dialog.state.errand import Errand
from dialog.state.moment import Moment
from dialog.state.plan import Task
from dialog.state.turn import Decision, Stance
from grounder.acts import Act
from grounder.lexicon import builtin
from grounder.lexicon.rules import tidy_word
from grounder.meaning import Clause, Family, Trait, among, just
from nlg.replies import Say
from world.errors import BadInput


def add_object(words: str, x: float, y: float, discourse: Discourse, moment: Moment) -> Decision:
    """`words` are a kind, perhaps after an article and a colour."""
    try:
        first, *rest = tidy_word(words).split()
        if not math.isfinite(x + y):
            raise BadInput("The position must be finite numbers.")
    except BadInput as error:
        return Decision(Stance.REFUSE, (Say.VERBATIM(error),), discourse)
    first, *rest = rest if rest and first in ("a", "an", "the") else (first, *rest)
    is_coloured = rest and first in builtin.colours().symbols
    looks, kind = (just(Trait(Family.COLOUR, first)), rest) if is_coloured else (just(), [first, *rest])
    return _told(Clause(Act.PRESENT, looks, word=" ".join(kind), point=(x, y)), discourse, moment)


def remove_object(thing_id: str, discourse: Discourse, moment: Moment) -> Decision:
    if not (thing := moment.situation.thing(thing_id)):
        return Decision(Stance.REFUSE, (Say.NO_SUCH_ID(thing_id),), discourse)
    return _told(Clause(Act.GONE, just(among([thing]))), discourse, moment)


def _told(clause: Clause, discourse: Discourse, moment: Moment) -> Decision:
    errand = Errand(Task(clause), discourse.topic.between_commands(), is_confirmed=True)
    return carry_out(errand, discourse._replace(question=None), moment)
