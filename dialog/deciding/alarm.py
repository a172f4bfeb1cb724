"""While the robot drives, any line halts it unless it was understood as something else. A needless halt is cheap."""

from dialog.state.discourse import Discourse
from dialog.state.errand import About, Errand
from dialog.state.turn import Decision, Stance
from grounder.acts import Act, Role
from grounder.cues import Cue
from grounder.meaning import Clause
from grounder.parsing.marks import Mark
from grounder.parsing.mood import Mood
from nlg.replies import Say

_CALM = frozenset({Act.THANKS, Act.YES, Act.GREET, Act.WELLBEING, Act.BYE, Act.RESUME})


def halting_in_case(decision: Decision, said: Errand, before: Discourse) -> Decision:
    only_paces = said.tasks and all(task.clause.act is Act.PACE for task in said.tasks)
    if only_paces and decision.stance is Stance.REPLY and decision.discourse.pace.is_newer and not said.doubts:
        return decision  # even "slow down!"
    clears_up_a_question = before.question and before.question.errand.only_asks and decision.belief
    if _is_calm(said) or (clears_up_a_question and not (said.doubts or decision.halts or Mark.EXCITED in said.marks)):
        return decision
    is_an_offer = decision.question and decision.question.about is About.CONFIRM and not said.doubts
    if decision.stance is Stance.ASK and said.mood not in (Mood.PLAIN, Mood.QUESTION) and not is_an_offer:
        return Decision(Stance.REPLY, (Say.IN_CASE(),), before.stopped(), halts=True)  # "the dog" needs no question
    return decision if decision.halts else decision._replace(says=(*decision.says, Say.IN_CASE()), halts=True)


def _is_calm(said: Errand) -> bool:
    clauses = [task.clause for task in said.tasks]
    if not clauses or said.doubts or not said.mood.may_be_meant or Mark.CHATTY in said.marks:
        return False
    if Mark.EXCITED in said.marks:
        return all(clause.act is Act.THANKS for clause in clauses)
    return Mark.THEN in said.marks or all(map(_is_quiet, clauses))  # "then" is about later


def _is_quiet(clause: Clause) -> bool:
    if clause.act is Act.BAN:  # even one that is still in doubt
        return False
    return Cue.ABRUPT not in clause.cues and (clause.act in _CALM or clause.act.is_a(Role.INQUIRY, Role.LESSON))
