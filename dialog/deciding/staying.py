"""The reply to a line that is no order, lesson or question that the robot can follow: what it seems to be instead."""

from dialog.deciding.asking import not_understood
from dialog.deciding.policy import carry_out
from dialog.deciding.talk import refuse_a_constraint, to_a_remark
from dialog.state.discourse import Discourse
from dialog.state.errand import Errand
from dialog.state.moment import Moment
from dialog.state.turn import Decision, Stance
from grounder.belief import Belief
from grounder.parsing.marks import Mark
from grounder.parsing.mood import Mood
from nlg.describing import name
from nlg.replies import Say, Sentence
from nlg.suggestions import suggestions


def stay_put(said: Errand, discourse: Discourse, moment: Moment) -> Decision:
    belief = carry_out(said, discourse, moment).belief if said.tasks else None  # it may still be about some thing
    if Mark.HALTING in said.marks:
        return Decision(Stance.ACT, (Say.STOPPING(),), discourse, halts=True, belief=belief)
    if said.mood is Mood.FORBIDDING:
        return Decision(Stance.REPLY, (Say.WONT(),), discourse, halts=True, belief=belief)
    is_understood = said.mood is Mood.WARNING or not (said.tasks or said.doubts)
    says = () if moment.is_busy and said.mood is not Mood.QUESTION else _explained(said, moment, belief)
    return Decision(Stance.REPLY if is_understood else Stance.ASK, says, discourse, belief=belief)


def _explained(said: Errand, moment: Moment, belief: Belief | None) -> tuple[Sentence, ...]:
    if said.mood is Mood.WARNING:
        return (Say.WARNED(),)
    if said.mood is Mood.QUESTION:
        return (Say.CANT_ANSWER(),)
    if said.mood is Mood.ECHO and belief and belief.is_seen:
        return Say.REMARKED(), Say.SUGGESTION(f"go to {name(moment.situation, belief.top[0])}")
    example = Say.SUGGESTION(suggestions(moment.situation)[0])
    if said.mood in (Mood.REMARK, Mood.ECHO):
        return (to_a_remark(said),)
    if limit := refuse_a_constraint(said):
        return *not_understood(said.doubts), *limit.says[:1]
    return *(not_understood(said.doubts) or [Say.NOT_FOLLOWED() if said.tasks else Say.LISTENING()]), example
