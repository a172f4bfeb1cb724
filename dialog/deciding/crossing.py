"""A line names something that was learned on another map. If that is this building, offer to carry it all over."""

from collections.abc import Iterator
from functools import lru_cache

from dialog.deciding.answers import Answered
from dialog.deciding.interpreting import errand_of
from dialog.deciding.remembering import with_lessons
from dialog.state.discourse import Discourse
from dialog.state.errand import About, Errand, Question
from dialog.state.lessons import CarryOver
from dialog.state.moment import Moment
from dialog.state.turn import Decision, Stance
from grounder.acts import Role
from grounder.lexicon.atlas import KeptMap, sketch_of
from grounder.lexicon.carrying import Crossing
from grounder.lexicon.entry import Entry
from grounder.lexicon.facts import Fact
from grounder.meaning import Family
from grounder.parsing.tokens import tokenise
from nlg.questions import Option
from nlg.replies import Say, Sentence
from world.alignment_walls import Sketch
from world.geometry import Pose
from world.maps import FloorMap


def offer(text: str, otherwise: Decision, discourse: Discourse, moment: Moment) -> Decision | None:
    """The line is read again as if the other map's words were known, since "my desk" is then one name."""
    situation, floor_map = moment.situation, moment.floor_map
    maps = [kept for kept in moment.other_maps if kept.site not in discourse.other_buildings]
    if not (maps and floor_map and moment.may_ask) or any(isinstance(one, CarryOver) for one in otherwise.lessons):
        return None
    missed = (one.slots[0] for one in otherwise.says if one.say in (Say.PLACE_ELSEWHERE, Say.NAME_ELSEWHERE))
    heard = {*tokenise(" ".join([text, *missed]))}  # a route may have named it
    sites = {kept.site for kept in maps}
    hinted = {e.site for e in situation.entries if e.site in sites and _may_be_said(e.word, heard)}
    hinted |= {f.site for f in moment.all_facts if f.site in sites and _bears_on(f, heard, otherwise, moment)}
    for kept in (one for one in maps if one.site in hinted):
        as_they_are = Crossing(kept.site, situation.site, Pose())
        facts = as_they_are.facts(moment.all_facts)
        rooms = (Entry(fact.word, "place", site=fact.site, pose=Pose()) for fact in facts if fact.edit == "name")
        unmoved = (*as_they_are.entries(situation.entries), *rooms)
        theirs = {entry.word for entry in unmoved} - situation.parser.vocabulary.labels.names
        after = moment._replace(situation=situation.knowing((*situation.entries, *unmoved))) if theirs else moment
        said = errand_of(after.situation.parser.read(text), discourse._replace(question=None), after)
        word = next((name for name in _names(said) if name in theirs), None)
        if not word and _is_meant(said) and _is_new_here(moment):
            others = (fact for fact in facts if fact.edit != "name")
            word = next((fact.word for fact in others if _bears_on(fact, heard, otherwise, moment)), None)
        if word and (frame := _frame(kept, floor_map)):
            says, lesson = (
                (Say.SAME_BUILDING(word), Say.CARRY_OVER()),
                CarryOver(Crossing(kept.site, situation.site, frame)),
            )
            question = Question(About.CONFIRM, says, options=(Option("yes"),), errand=said, carry_over=lesson)
            asking = discourse._replace(question=question)
            return Decision(Stance.ASK, says, asking, halts=True, question=question, readings=otherwise.readings)
    return None


def answered(question: Question, lesson: CarryOver, answer: Answered | Sentence, discourse: Discourse) -> Decision:
    """The errand waits for a snapshot with the lesson in it. The "yes" settles no doubt about the errand."""
    if isinstance(answer, Sentence) or not isinstance(answer.sequel, Errand):
        declined = discourse._replace(other_buildings=discourse.other_buildings | {lesson.crossing.source})
        return Decision(Stance.REPLY, (Say.NOT_CARRIED(),), declined)
    errand = question.errand if answer.sequel.is_confirmed else answer.sequel
    discourse = with_lessons(discourse._replace(is_wary=False), [lesson], "")
    return Decision(Stance.REPLY, (Say.CARRIED_OVER(),), discourse, sequel=errand, lessons=(lesson,))


def _bears_on(fact: Fact, heard: set[str], otherwise: Decision, moment: Moment) -> bool:
    """Nobody names a rule in an order, or the edit of a room, so those are offered before the first drive."""
    if fact.subject == "object" or fact.edit == "name":
        labels = (value for key, value in fact.details if key in ("kind", "names"))
        return any(_may_be_said(word, heard) for word in (fact.word, *labels))
    return any(step.travels for step in otherwise.forecast) and _is_new_here(moment)


def _is_new_here(moment: Moment) -> bool:
    return not (moment.facts or any(entry.site == moment.situation.site for entry in moment.situation.entries))


def _may_be_said(name: str, heard: set[str]) -> bool:
    return not heard.isdisjoint(_telling_word(name))


@lru_cache(maxsize=65_536)
def _telling_word(name: str) -> tuple[str, ...]:
    """The longest, since "station 1" may be said as "station one"."""
    return tuple(sorted(tokenise(name), key=len)[-1:])


def _is_meant(said: Errand) -> bool:
    is_held = any(task.clause.negated or task.clause.act.is_a(Role.HALT) for task in said.tasks)
    return bool(said.tasks) and (said.mood.may_be_meant or said.only_asks) and not is_held


def _names(said: Errand) -> Iterator[str]:
    clauses = [task.clause for task in said.tasks]
    if _is_meant(said):
        parts = (part for one in clauses for whole in (one.target, one.other) if whole for part in whole.parts())
        yield from (trait.symbol for part in parts for trait in part.having(Family.NAME))


@lru_cache(maxsize=8)
def _frame(kept: KeptMap, floor_map: FloorMap) -> Pose | None:
    from world.alignment import align  # slow to import

    old, new = sketch_of(kept), Sketch.of(floor_map)
    return align(old, new) if old and new else None
