"""Understands a line as the answer to the open question, where it is one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dialog.deciding.teaching import lesson_from, new_kind
from dialog.deciding.unknowns import pinned
from dialog.state.errand import About, Errand, Question
from dialog.state.lessons import Feedback, Learn, Lesson
from dialog.state.plan import Series, Task, mapped
from grounder.acts import Act, Role
from grounder.belief import believe
from grounder.cues import Cue
from grounder.lexicon import builtin
from grounder.lexicon.entry import Entry
from grounder.meaning import GATES, NOUNS, Clause, Description, Family, Trait, among, just
from grounder.parsing.anaphora import corrected, hinted, pronoun_of
from grounder.parsing.marks import Mark
from grounder.parsing.mood import Mood
from grounder.situation import Situation
from nlg.replies import Say, Sentence
from nlg.showing import lying_that_way
from world.scene import Thing

CLEAR_ANSWER = 0.75  # the belief, among those on offer, at which an answer picks one
_SIDES = {Cue.LEFT: "left", Cue.RIGHT: "right", Cue.FORWARD: "front", Cue.BACK: "back"}


class Answered(NamedTuple):
    sequel: Errand | Question  # the errand to go on with, or a narrower question
    lessons: tuple[Lesson, ...] = ()
    says: tuple[Sentence, ...] = ()
    offer: Question | None = None  # of a further lesson
    chosen: Thing | None = None


def answer(question: Question, said: Errand, situation: Situation) -> Answered | Sentence | None:
    """None if the line is no answer, and a reply if it ends the errand."""
    if not (tasks := said.tasks) or not (said.mood.may_be_meant or said.mood is Mood.ECHO):
        return None
    first, chosen = tasks[0].clause, _numbered(question, tasks[0].clause)
    if chosen is not None and not 0 <= chosen < max(len(question.options), 1):
        return None
    is_doubtful = said.mood is Mood.HEDGED
    if chosen is not None and (is_doubtful or (first.act is Act.YES and question.asides)):
        return None
    if question.word and not _explains_the_word(question, said, first):
        question = question._replace(about=About.WHICH, word="")
    # "Yes, and then go to the door"
    extra = [task for task in tasks[1:] if not (task.clause.act in (Act.NAME, Act.IDENTIFY) and question.word)]
    errand = question.errand._replace(plan=Series((question.errand.plan, *extra)))
    if extra or said.doubts:
        errand = errand._replace(doubts=errand.doubts + said.doubts, is_confirmed=False)
    if is_doubtful or (said.mood is Mood.ECHO and not _names_one_on_offer(question, first, situation)):
        errand = errand._replace(is_unsure=True, is_confirmed=False)
    question = question._replace(errand=errand)
    if question.about is About.CONFIRM:
        if chosen == 0 and not said.doubts:
            return Answered(errand._replace(is_confirmed=False) if extra else errand.confirmed())
        return Say.DECLINED() if first.act in (Act.NO, Act.NONE) else None
    if question.about is About.DETAIL:
        return _detail(question, first, chosen, situation)
    if chosen is not None:
        return narrowed(question, question.options[chosen].things, situation)
    offered = {thing for option in question.options for thing in option.things}
    if question.is_about_one and (first.act is Act.NO or (first.target and pronoun_of(first.target) == "other")):
        return _ruled_out(question, set(question.options[0].things), situation)
    if first.act in (Act.NO, Act.NONE):
        return _ruled_out(question, offered, situation)
    if first.act is Act.IDENTIFY and len(offered) == 1 and _is_something_else(question, first, *offered):
        return _renamed(question, offered.pop(), first.word, situation)
    if first.act is Act.IDENTIFY and len(offered) == 1 and first.word == question.word:
        return narrowed(question, [*offered], situation)
    if first.act is Act.WHICHEVER and question.about is About.WHICH:
        return Answered(_settling(question, just(among(question.pool))._replace(quantifier="any")))
    return _described(question, tasks[0], situation)


def narrowed(question: Question, things: Sequence[Thing], situation: Situation) -> Answered:
    if len(things) > 1:
        spare = tuple(thing for thing in question.pool if thing not in things) if len(things) > 4 else ()
        return _among(question, tuple(things), spare)
    (thing,), word, asked = things, question.word, question.description
    if word:
        lesson, sentence = lesson_from(situation, word, thing, asked)
        errand = _settling(question, pinned(situation, asked, thing))
        errand = _rewritten(errand, word, lambda part: pinned(situation, part, thing))
        return Answered(errand, (lesson, Feedback(word, lesson.entries[0].meaning)), (sentence,), chosen=thing)
    meant = {Family.COLOUR: thing.colour, Family.KIND: thing.kind, Family.NAME: thing.id}
    used = asked.having(*meant) if thing in situation.believe(asked.only(*meant)).fitting() else []
    lessons = tuple(Feedback(trait.symbol, meant[trait.family] or trait.symbol) for trait in used if not trait.negated)
    return Answered(_settling(question, just(among(things))), lessons, (), _colour_lesson(question, thing), thing)


def _explains_the_word(question: Question, said: Errand, first: Clause) -> bool:
    """Only a direct answer teaches a word. "Sorry, I meant the table" and "go to the red one" just say where to go."""
    if first.act.is_a(Role.LESSON, Role.ANSWER) or (Cue.STATED in first.cues and Mark.REVISING not in said.marks):
        return True
    picks_another = question.is_about_one and not (first.target and first.target.having(*NOUNS))  # "no, the left one"
    is_direct = not (
        question.asides
        or said.doubts
        or said.mood is Mood.HEDGED
        or first.act in (Act.GO, Act.FIND)
        or Cue.TO in first.cues
    )
    return is_direct and (picks_another or Mark.REVISING not in said.marks)


def _names_one_on_offer(question: Question, clause: Clause, situation: Situation) -> bool:
    if not (clause.target and clause.target.having(*NOUNS)):
        return True
    return not set(question.pool).isdisjoint(situation.believe(clause.target.only(*GATES)).fitting())


def _numbered(question: Question, clause: Clause) -> int | None:
    """Which option was picked by its number, or by "yes"."""
    if clause.act is Act.YES:
        return 0 if question.is_about_one or question.about is About.CONFIRM else None
    if clause.act is Act.CHOICE and clause.amount and question.options:
        picked = clause.amount.value
        is_option = picked % 1 == 0 and (question.about is not About.DETAIL or picked <= len(question.options))
        return int(picked) - 1 if is_option else None
    target = (clause.target or Description()).without(Family.HINT, Family.ELLIPSIS)
    if clause.act.is_a(Role.DESCRIPTION) and len(target.traits) == 1 < len(question.options) and not target.quantifier:
        for rank in target.having(Family.RANK):
            return {"first": rank.rank - 1, "last": len(question.options) - rank.rank}.get(rank.symbol)
    return None


def _detail(question: Question, clause: Clause, chosen: int | None, situation: Situation) -> Answered | Sentence | None:
    if chosen is not None:
        clause = situation.parser.read(question.options[chosen].text)[0].clauses[0]
    if clause.act in (Act.NO, Act.NONE):
        return Say.START_OVER()
    if clause.negated or clause.act not in (Act.VERBLESS, Act.MENTION, Act.CHOICE):
        return None
    filled = corrected(question.task.clause, clause._replace(act=Act.VERBLESS)).uncued(Cue.CORRECTION)
    if filled.act is Act.WAIT and filled.amount:
        filled = filled._replace(amount=filled.amount._replace(unit=filled.amount.unit or "seconds"))
    return Answered(question.errand.with_task(question.task, Task(filled, is_tied=True)))


def _among(question: Question, pool: tuple[Thing, ...], spare: tuple[Thing, ...]) -> Answered:
    fewer = question._replace(says=(), pool=pool, chances=(1.0,) * len(pool), is_shown=False, spare=spare)
    return Answered(fewer)


def _ruled_out(question: Question, offered: set[Thing], situation: Situation) -> Answered | Sentence:
    rest = tuple(thing for thing in question.pool if thing not in offered) if offered else ()
    asked = question.description
    if offered and not situation.scene.complete and all(trait.negated for trait in asked.having(Family.AMONG)):
        denied = among(offered).ids.union(*(trait.ids for trait in asked.having(Family.AMONG)))
        another = asked.without(Family.AMONG).plus(Trait(Family.AMONG, ids=denied, negated=True))
        return Answered(_settling(question, another, search_again=not rest))  # it may be one that hasn't been seen
    if not (rest or question.spare):
        return Say.NONE_LEFT()
    return _among(question, rest, question.spare) if rest else _among(question, question.spare, ())


def _is_something_else(question: Question, said: Clause, offered: Thing) -> bool:
    """Asked about a hydrant, "that's a mailbox" is a no. Asked about a new word, it may give a synonym."""
    kinds = builtin.kinds()
    differs = bool(question.word) and kinds.symbol(said.word) != kinds.symbol(question.word)
    return differs and (Cue.CORRECTION in said.cues or (question.word in kinds.symbols and offered.kind is None))


def _renamed(question: Question, thing: Thing, word: str, situation: Situation) -> Answered | Sentence:
    rest = _ruled_out(question, {thing}, situation)
    if isinstance(rest, Sentence) or thing.kind:
        return rest
    return rest._replace(lessons=(new_kind(word, thing),), says=(Say.LOOK_LEARNED(word),))


def _described(question: Question, task: Task, situation: Situation) -> Answered | None:
    clause, target = task.clause, _description_in(task.clause, question, situation)
    if not target or clause.negated or target.having(Family.NOVEL, Family.PRONOUN):
        return None
    target, rivals = target.without(Family.HINT, Family.ELLIPSIS), task.rivals
    if target.within and not target.within.having(*NOUNS) and not target.within.shape:  # "the nearer of the two"
        target, rivals = target._replace(within=None), ()
    if Cue.CORRECTION in clause.cues and not (question.options or question.word or target.having(*GATES)):
        # "No, the farthest one" is still about the cone that could not be found.
        return Answered(_settling(question, target.plus(*question.description.having(*NOUNS))))
    if that_way := lying_that_way(question.options, target):
        return narrowed(question, that_way, situation)
    if words := {one.symbol for one in target.having(Family.QUALITY)}:  # "the robotics one", of two labs
        called = [thing for thing in question.pool if any(words <= {*name.split()} for name in thing.names)]
        if called and target == target.only(Family.QUALITY):
            return narrowed(question, called, situation)
    kinds = target.having(Family.KIND)
    if question.word and (target.quantifier or target.is_plural) and len(target.traits) == 1 and kinds:
        return _a_kind(question, kinds[0])
    within_pool = [
        (cost, one.without(Family.HINT, Family.ELLIPSIS, Family.AMONG).plus(among(question.pool)))
        for cost, one in ((0.0, target), *rivals)
    ]
    belief = believe(situation.graph, within_pool)
    if not belief.is_seen or target.having(Family.AMONG):  # then it corrects the command instead of narrowing it
        belief = situation.believe(hinted(target, question.description))
    if not belief.is_seen or belief.description.having(Family.QUALITY):
        return Answered(_settling(question, belief.description)) if question.about is About.WHICH else None
    if target.quantifier == "all":
        return Answered(_settling(question, just(among(belief.fitting()))._replace(quantifier="all", number=0)))
    thing, chance = belief.top
    return narrowed(question, [thing] if chance >= CLEAR_ANSWER else [one for one, _ in belief.rivals(0.1)], situation)


def _description_in(clause: Clause, question: Question, situation: Situation) -> Description | None:
    target, act = clause.target, clause.act
    if act is Act.VERBLESS and not (target or clause.amount) and (ways := clause.cues & _SIDES.keys()):
        return just(Trait(Family.SIDE, _SIDES[min(ways)]))
    if act in (Act.NAME, Act.SYNONYM, Act.IDENTIFY, Act.DEFINITION) and clause.word == question.word:
        if act is Act.DEFINITION:
            target = next((one.target for one in situation.parser.read(clause.text)[0].clauses), None)
        is_a_kind = act is Act.SYNONYM or (act is Act.DEFINITION and Cue.THE not in clause.cues)
        return target._replace(quantifier="any") if target and is_a_kind else target
    if act is Act.IDENTIFY and question.word and situation.parser.vocabulary.has_kind(clause.word):  # "that's a box"
        return just(Trait(Family.KIND, clause.word))._replace(quantifier="any")
    is_fragment = act is Act.VERBLESS or act.is_a(Role.DESCRIPTION)
    return target if is_fragment or _restates(clause, question.task.clause) else None


def _restates(clause: Clause, asked: Clause) -> bool:
    """ "Go to the left one" and "take the left one" answer the question; "go to the door" is a new command."""
    both_go = {clause.act, asked.act} <= {Act.GO, Act.FIND, Act.VERBLESS, Act.MENTION}
    if not clause.target or not (clause.act is asked.act or both_go or Cue.CHOOSE in clause.cues):
        return False
    return bool(clause.cues & {Cue.CHOOSE, Cue.STATED}) or not clause.target.having(*NOUNS)


def _colour_lesson(question: Question, chosen: Thing) -> Question | None:
    """An unknown adjective may be a colour, if colour is what sets the chosen thing apart."""
    words = [trait.symbol for trait in question.description.having(Family.QUALITY)]
    if len(words) != 1 or not chosen.colour or all(thing.colour == chosen.colour for thing in question.pool):
        return None
    lesson = Task(Clause(Act.SYNONYM, just(Trait(Family.COLOUR, chosen.colour)), word=words[0]))
    return Question(About.CONFIRM, (Say.IS_IT_A_COLOUR(words[0], chosen.colour),), errand=Errand(lesson))


def _a_kind(question: Question, kind: Trait) -> Answered:
    word = question.word
    errand = _rewritten(question.errand, word, lambda part: part.without(Family.NOVEL, Family.KIND).plus(kind))
    lessons = (Learn((Entry(word, "kind", kind.symbol),)), Feedback(word, kind.symbol))
    return Answered(errand, lessons, (Say.IS_KIND(word, kind.symbol),))


def _rewritten(errand: Errand, word: str, change: Callable[[Description], Description]) -> Errand:
    """Wherever the word is a noun."""

    def changed(part: Description) -> Description:
        return change(part) if any(noun.symbol == word for noun in part.having(Family.NOVEL, Family.KIND)) else part

    return errand._replace(plan=mapped(errand.plan, lambda task: task.rewritten(changed)))


def _settling(question: Question, meant: Description, *, search_again: bool = False) -> Errand:
    """With the answer in place of the description that was asked about, wherever that stands in the task."""
    task, asked = question.task, question.description
    if asked == task.clause.target or any(asked == rival for _, rival in task.rivals):
        clause, said = task.clause._replace(target=meant), task.said or asked
        settled = task._replace(clause=clause, rivals=(), trust=1.0, said=said, passed_over=question.pool)
    else:
        settled = task.rewritten(lambda part: meant if part == asked else part)
    return question.errand.with_task(task, settled._replace(searched_from=None) if search_again else settled)
