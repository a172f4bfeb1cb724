"""Having answered "don't go to the lab" with "I won't", the robot takes no short cut through it either."""

from dialog.state.discourse import Discourse
from dialog.state.errand import Errand
from dialog.state.moment import Moment
from dialog.state.plan import Task, mapped
from dialog.state.steps import GoTo
from dialog.state.turn import Decision
from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import NOUNS, Clause, among, just
from nlg.replies import Say

_DRIVES = frozenset({Act.GO, Act.MENTION, Act.FIND, Act.TOUR, Act.PATROL})


def noted(decision: Decision, said: Errand, moment: Moment) -> Decision:
    """A promise is no standing rule: it ends when the robot is sent there after all."""
    goals = {step.key for step in decision.forecast if isinstance(step, GoTo)}
    things = [thing for thing in decision.discourse.ruled_out if thing.id not in goals]
    clauses = [task.clause for task in said.tasks] if Say.WONT() in decision.says else []
    for clause in (one for one in clauses if one.act in (Act.GO, Act.MENTION)):
        named = (one for one in (clause.target, clause.other, *clause.stops) if one and one.having(*NOUNS))
        things += [thing for one in named for thing in moment.situation.believe(one).fitting() if thing not in things]
    return decision._replace(discourse=decision.discourse._replace(ruled_out=tuple(things)))


def kept(said: Errand, discourse: Discourse) -> Errand:
    """Each drive goes round what was ruled out, wherever there is a way round."""
    skirted = tuple(Clause(Act.AVOID, just(among([thing]))).cued(Cue.PERHAPS) for thing in discourse.ruled_out)

    def skirting(task: Task) -> Task:
        clause = task.clause
        drives = clause.act in _DRIVES and not (clause.negated or clause.amount)
        return task._replace(clause=clause._replace(avoiding=clause.avoiding + skirted)) if drives else task

    return said._replace(plan=mapped(said.plan, skirting)) if skirted else said
