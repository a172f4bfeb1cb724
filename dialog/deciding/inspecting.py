"""Going to look at something, and bringing back the answer."""

from dialog.deciding.attempt import HANDLERS, Attempt, Hitch, ask, handles
from dialog.deciding.scoping import room_reached, scoped
from dialog.state.steps import GoTo, LookAround, Spin
from grounder.acts import Act
from grounder.cues import Cue
from grounder.meaning import GATES, Clause
from nlg.replies import Say
from nlg.wording import echo


@handles(Act.INSPECT)
def inspect(attempt: Attempt, clause: Clause) -> Hitch | None:
    """Of the room that it was sent to. Only a robot that may not know all that is there has to look around."""
    if Cue.IN_PERSON in clause.cues:
        return ask(Say.LOOK_WHERE())
    if not attempt.topic.has_travelled:
        return attempt.take(Spin(360)) if len(attempt.errand.tasks) == 1 else None
    room = room_reached(attempt.topic, attempt.moment, for_its_own_sake=True)
    if room and attempt.moment.seen:
        attempt.take(LookAround(GoTo(attempt.situation.places[room.id], attempt.name(room))))
    return None


@handles(Act.FIND_OUT)
def find_out(attempt: Attempt, clause: Clause) -> Hitch | None:
    """Answers now, as things stand here, but keeps the answer for the report."""
    question = scoped(clause._replace(act=Act(clause.word), word=""), attempt.topic, attempt.moment)
    if hitch := HANDLERS[question.act](attempt, question):
        return hitch
    topic = attempt.topic._replace(findings=(*attempt.topic.findings, *attempt.says))
    attempt.discourse, attempt.says, attempt.told = attempt.discourse._replace(topic=topic), [], _told(question)
    return None


def _told(question: Clause) -> str:
    return (
        f"count the {echo(question.target.only(*GATES), several=True)}"
        if question.act is Act.COUNT and question.target
        else "check"
    )


@handles(Act.REPORT)
def report(attempt: Attempt, clause: Clause) -> Hitch | None:
    if not (findings := attempt.topic.findings):
        return ask(Say.WHAT_TO_TELL())
    attempt.says += [Say.MY_ANSWER(), *findings]
    attempt.discourse = attempt.discourse._replace(topic=attempt.topic._replace(findings=()))
    attempt.told = "tell you"
    return None
