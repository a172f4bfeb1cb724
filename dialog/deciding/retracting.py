""" "No, the other one", just after an answer, changes that answer and whatever it taught."""

from dialog.deciding import answers
from dialog.state.discourse import Settled
from dialog.state.errand import Question
from dialog.state.lessons import Undo
from grounder.acts import Role
from grounder.cues import Cue
from grounder.meaning import Family, among
from grounder.parsing.anaphora import pronoun_of
from grounder.parsing.mood import Mood
from grounder.parsing.parser import Reading
from grounder.situation import Situation
from world.scene import Thing


def changed_answer(
    past: Settled, reading: Reading, situation: Situation, now: Question | None
) -> answers.Answered | None:
    """None unless the words pick another of the things that were on offer, and none of those that are now."""
    clause = reading.clauses[0] if len(reading.clauses) == 1 and reading.is_safe and reading.mood is Mood.BARE else None
    if not (clause and clause.target and clause.act.is_a(Role.DESCRIPTION) and Cue.CORRECTION in clause.cues):
        return None
    said = clause.target.without(Family.ELLIPSIS, Family.PRONOUN)
    if pronoun_of(clause.target) not in ("", "other") or said.having(Family.NOVEL, Family.QUALITY):
        return None

    def fitting(pool: tuple[Thing, ...], seen: Situation) -> list[Thing]:
        belief = seen.believe(said.plus(among(pool)))
        return [thing for thing, _ in belief.rivals(0.1)] if belief.is_seen else []

    if now and now.pool and fitting(now.pool, situation):
        return None
    others = [
        one for one in fitting(past.question.pool, situation.seen_from(past.asked_from)) if one.id != past.chosen.id
    ]
    if not others:
        return None
    errand = past.question.errand._replace(topic=past.question.errand.topic._replace(focus=(past.chosen,)))
    answer = answers.narrowed(past.question._replace(errand=errand), others, situation)
    return answer._replace(lessons=(Undo(), *answer.lessons)) if past.taught else answer
