"""Understands an utterance as the answer to the open question, where it is one."""

from collections.abc import Sequence
from typing import NamedTuple

from dialog.deciding.teaching import lesson_from, new_kind
from dialog.deciding.unknowns import pinned
from dialog.state.errand import Errand, Question, Task
from dialog.state.lessons import Feedback, Learn, Lesson
from grounder.belief import believe
from grounder.lexicon import builtin
from grounder.lexicon.entry import Entry
from grounder.meaning import GATES, Clause, Description, Trait, among, just
from grounder.parsing.anaphora import NOUNS, corrected, hinted, pronoun_of
from grounder.parsing.composition import MOTIONS
from grounder.parsing.tokens import tokenise
from grounder.situation import Situation
from nlg.wording import a
from world.scene import Thing

_ASSENT = ("ok", "okay", "that one", "this one", "please")
_SIDES = {"left": "left", "right": "right", "forward": "front", "back": "back"}


class Answered(NamedTuple):
    """The errand to go on with. With `pool`, it is known only that the thing is one of these."""

    errand: Errand
    pool: tuple[Thing, ...] = ()
    lessons: tuple[Lesson, ...] = ()
    announcement: str = ""
    spare: tuple[Thing, ...] = ()
    offer: Question | None = None
    chosen: Thing | None = None


def answer(question: Question, said: Errand, situation: Situation) -> Answered | str | None:
    """None if the utterance is no answer, and a reply if it ends the errand."""
    if " ".join(tokenise(said.text)) in _ASSENT:
        said = said._replace(tasks=(Task(Clause("yes")),), doubts=())
    if not said.tasks:
        return None
    first, later = said.tasks[0].clause, said.tasks[1:]
    chosen = _numbered(question, said)
    if chosen is not None and not 0 <= chosen < max(len(question.options), 1):
        return None
    # "Yes, and then go to the door"
    extra = tuple(task for task in later if not (task.clause.act in ("name", "identify") and question.word))
    errand = question.errand._replace(tasks=question.errand.tasks + extra, doubts=question.errand.doubts + said.doubts)
    question = question._replace(errand=errand)
    if question.about == "confirm":
        if chosen == 0 and not said.doubts:
            return Answered(errand._replace(confirmed=not extra))
        return "All right, I won't. What would you like?" if first.act in ("no", "none") else None
    if question.about == "detail":
        return _detail(question, first, chosen, situation)
    if chosen is not None:
        return narrowed(question, question.options[chosen].things, situation)
    offered = {thing for option in question.options for thing in option.things}
    other = first.target and pronoun_of(first.target) == "other"
    if question.is_about_one and (first.act == "no" or other):
        offered = set(question.options[0].things)
    if first.act in ("no", "none") or (other and question.is_about_one):
        return _ruled_out(question, offered, situation)
    if first.act == "identify" and len(offered) == 1 and _is_something_else(question, first, *offered):
        return _renamed(question, offered.pop(), first.word, situation)
    if first.act == "identify" and len(offered) == 1 and first.word == question.word:
        return narrowed(question, [*offered], situation)
    if first.act == "whichever" and question.about == "which":
        return Answered(_settling(question, _among(question.pool)._replace(quantifier="any")))
    return _described(question, said.tasks[0], situation)


def _numbered(question: Question, said: Errand) -> int | None:
    """Which option was picked by its number, its own words or "yes"."""
    clause, words = said.tasks[0].clause, tokenise(said.text)
    for number, option in enumerate(question.options):
        if tokenise(option.text) == words:
            return number
    if clause.act == "yes":
        return 0 if question.is_about_one or question.about == "confirm" else None
    if clause.act == "choice" and clause.amount and question.options:
        picked = clause.amount.value
        is_option = picked == int(picked) and (question.about != "detail" or picked <= len(question.options))
        return int(picked) - 1 if is_option else None
    target = (clause.target or Description()).without("hint", "ellipsis")
    if clause.act in ("mention", "remark") and len(target.traits) == 1 and len(question.options) > 1:
        for rank in target.having("rank"):
            return {"first": rank.rank - 1, "last": len(question.options) - rank.rank}.get(rank.symbol)
    return None


def _detail(question: Question, clause: Clause, chosen: int | None, situation: Situation) -> Answered | str | None:
    if chosen is not None:
        clause = situation.parser.read(question.options[chosen].text)[0].clauses[0]
    lacking = question.errand.tasks[question.step].clause
    if clause.act in ("no", "none"):
        return "All right. Please say the whole command again."
    if clause.act not in ("motion", "mention", "choice"):
        return None
    filled = corrected(lacking, clause._replace(act="motion"))
    if lacking.act == "wait" and filled.amount:
        filled = filled._replace(amount=filled.amount._replace(unit=filled.amount.unit or "seconds"))
    return Answered(question.errand.with_task(question.step, Task(filled._replace(cues=filled.cues - {"correction"}))))


def _ruled_out(question: Question, offered: set[Thing], situation: Situation) -> Answered | str:
    rest = tuple(thing for thing in question.pool if thing not in offered) if offered else ()
    asked = question.description
    if not situation.scene.complete and offered:  # it may be something that hasn't been seen yet
        denied = frozenset(thing.id for thing in offered).union(
            *(trait.ids for trait in asked.having("among") if trait.negated)
        )
        if all(trait.negated for trait in asked.having("among")):
            errand = _settling(question, asked.without("among").plus(among(denied, negated=True)))
            return Answered(errand if rest else errand._replace(searched_from=None))
    if not (rest or question.spare):
        return "Then I don't know which you mean. Please describe it another way."
    return Answered(question.errand, rest or question.spare, spare=question.spare if rest else ())


def _is_something_else(question: Question, said: Clause, offered: Thing) -> bool:
    """Asked about a hydrant, "that's a mailbox" is a no. Asked about a new word, it may give a synonym."""
    symbol, is_known = builtin.kinds().symbol, question.word in builtin.kinds().symbols and offered.kind is None
    return (
        bool(question.word) and symbol(said.word) != symbol(question.word) and ("correction" in said.cues or is_known)
    )


def _renamed(question: Question, thing: Thing, word: str, situation: Situation) -> Answered | str:
    rest = _ruled_out(question, {thing}, situation)
    if isinstance(rest, str) or thing.kind:
        return rest
    lesson, announcement = new_kind(word, thing)
    return rest._replace(lessons=(lesson,), announcement=announcement)


def _described(question: Question, task: Task, situation: Situation) -> Answered | None:
    clause, asked = task.clause, question.errand.tasks[question.step].clause
    target = clause.target
    if clause.act == "motion" and not (target or clause.amount) and (ways := clause.cues & _SIDES.keys()):
        target = just(Trait("side", _SIDES[min(ways)]))
    elif clause.act in ("name", "synonym", "identify", "definition") and clause.word == question.word:
        if clause.act == "definition":
            target = next((one.target for one in situation.parser.read(clause.text)[0].clauses), None)
        if target and (clause.act == "synonym" or (clause.act == "definition" and not clause.text.startswith("the "))):
            target = target._replace(quantifier="any")
    elif clause.act == "identify" and question.word:  # "that's a box"
        target = Description(frozenset({Trait("kind", clause.word)}), quantifier="any")
    elif clause.act not in ("mention", "remark", "motion") and not _restates(clause, asked):
        return None
    if not target or clause.negated or target.having("novel"):
        return None
    target = target.without("hint", "ellipsis")
    if target.within and not target.within.having(*NOUNS) and not target.within.shape:  # "the nearer of the two"
        target, task = target._replace(within=None), task._replace(rivals=())
    if target.having("pronoun"):
        return None
    if "correction" in clause.cues and not (question.options or question.word or target.having(*GATES)):
        # "No, the farthest one" is still about the cone that could not be found.
        return Answered(_settling(question, target.plus(*question.description.having(*NOUNS))))
    if question.word and (target.quantifier or target.is_plural) and len(target.traits) == 1 and target.having("kind"):
        return _a_kind(question, target.having("kind")[0])
    within_pool = [
        (cost, one.without("hint", "ellipsis", "among").plus(*_among(question.pool).traits))
        for cost, one in ((0.0, target), *task.rivals)
    ]
    belief = believe(situation.graph, within_pool)
    if not belief.is_seen or target.having("among"):  # then it corrects the command instead of narrowing it
        belief = situation.believe(hinted(target, question.description))
    if not belief.is_seen or belief.description.having("quality"):
        return Answered(_settling(question, belief.description)) if question.about == "which" else None
    if target.quantifier == "all":
        return Answered(_settling(question, _among(belief.fitting())._replace(quantifier="all", number=0)))
    thing, chance = belief.top
    return narrowed(question, [thing] if chance >= 0.75 else [one for one, _ in belief.rivals(0.1)], situation)


def _restates(clause: Clause, asked: Clause) -> bool:
    """ "Go to the left one" and "take the left one" answer the question; "go to the door" is a new command."""
    same = (
        clause.act == asked.act
        or "choose" in clause.cues
        or {clause.act, asked.act} <= MOTIONS - {"face", "turn"} | {"mention"}
    )
    return (
        same
        and clause.target is not None
        and (bool(clause.cues & {"choose", "stated"}) or not clause.target.having(*NOUNS))
    )


def narrowed(question: Question, things: Sequence[Thing], situation: Situation) -> Answered:
    if len(things) > 1:
        spare = tuple(thing for thing in question.pool if thing not in things)
        return Answered(question.errand, tuple(things), spare=spare if len(things) > 4 else ())
    errand, used = _settling(question, _among(things)), question.description.having("colour", "kind", "name")
    if question.word:
        lesson, announcement = lesson_from(situation, question.word, things[0], question.description)
        errand = _settling(question, pinned(situation, question.description, things[0]))
        errand = errand.rewritten(
            lambda part: pinned(situation, part, things[0]) if _names(part, question.word) else part
        )
        return Answered(
            errand,
            lessons=(lesson, Feedback(question.word, lesson.entries[0].meaning)),
            announcement=announcement,
            chosen=things[0],
        )
    meant = {"colour": things[0].colour, "kind": things[0].kind, "name": things[0].id}
    fits = things[0] in situation.believe(question.description.only("colour", "kind", "name")).fitting()
    lessons = [
        Feedback(trait.symbol, meant[trait.family] or trait.symbol) for trait in used if fits and not trait.negated
    ]
    return Answered(errand, lessons=tuple(lessons), offer=_colour_lesson(question, things[0]), chosen=things[0])


def _colour_lesson(question: Question, chosen: Thing) -> Question | None:
    """An unknown adjective may be a colour, if colour is what sets the chosen thing apart."""
    words = question.description.having("quality")
    if len(words) != 1 or not chosen.colour or all(thing.colour == chosen.colour for thing in question.pool):
        return None
    lesson = Clause("synonym", just(Trait("colour", chosen.colour)), word=words[0].symbol)
    return Question("confirm", Errand(f'Does "{lesson.word}" mean {chosen.colour}?', (Task(lesson),)))


def _a_kind(question: Question, kind: Trait) -> Answered:
    errand = question.errand.rewritten(
        lambda part: part.without("novel", "kind").plus(kind) if _names(part, question.word) else part
    )
    lessons = (Learn((Entry(question.word, "kind", kind.symbol),)), Feedback(question.word, kind.symbol))
    return Answered(errand, lessons=lessons, announcement=f'Now I know that "{question.word}" is {a(kind.symbol)}.')


def _names(phrase: Description, word: str) -> bool:
    return any(noun.symbol == word for noun in phrase.having("novel", "kind"))


def _settling(question: Question, meant: Description) -> Errand:
    return question.errand.settling(question.step, question.description, meant)


def _among(things: Sequence[Thing]) -> Description:
    return just(among(frozenset(thing.id for thing in things)))
