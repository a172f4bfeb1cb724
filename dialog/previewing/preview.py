"""What a half-typed sentence refers to so far."""

import re
from collections.abc import Sequence

from dialog.deciding import answers
from dialog.deciding.interpreting import errand_of
from dialog.deciding.rehearsing import rehearse
from dialog.previewing.completion import completions
from dialog.previewing.outline import gist, outline, referents
from dialog.state.discourse import Discourse
from dialog.state.errand import Errand, Question
from dialog.state.moment import Moment
from dialog.state.plan import Task
from dialog.state.turn import Decision
from dialog.state.view import Branch, Preview, Ranked
from grounder.belief import believe
from grounder.meaning import Family
from grounder.parsing.parser import Reading
from grounder.parsing.settling import settled
from grounder.situation import Situation
from nlg.replies import Sentence
from world.errors import BadInput
from world.scene import Thing


def preview(typed: str, discourse: Discourse, moment: Moment, phrases: Sequence[str], *, with_tree: bool) -> Preview:
    """The last word may be unfinished, so it is read as its likeliest completion, and never held against the user."""
    situation, things = moment.situation, moment.situation.graph.catalogue.things
    if not typed.strip() or typed.startswith("/"):
        return Preview(typed, things)
    try:
        readings = situation.parser.read(_finished(typed, situation, discourse.question, phrases))
        said = errand_of(readings, discourse, moment)
    except BadInput as error:
        return Preview(typed, things, summary=str(error))
    lit, landmarks = _meant(said, discourse, moment)
    doubted = _doubted(readings[0], situation)
    marked = {span: why for phrase, why in doubted.items() for span in _spans(phrase, typed) if span[1] < len(typed)}
    summary = "; ".join(filter(None, [gist(lit, situation), *dict.fromkeys(marked.values())]))
    branches = _tree(readings[0], said, discourse, moment) if with_tree else ()
    return Preview(typed, things, lit, landmarks, tuple(marked), summary, branches)


def afterview(decision: Decision, before: Discourse, then: Moment, now: Situation) -> Preview:
    """What stays in view while nothing is typed: the things that the last line was about, and its tree."""
    readings, after = decision.readings, decision.discourse
    branches = _tree(readings[0], errand_of(readings, before, then), before, then) if readings else ()
    is_about_one = decision.belief and decision.belief.is_seen and not (after.question or decision.sequel)
    about = after.topic.focus if is_about_one else ()  # a plan's first stop would stay lit long after it was left
    return Preview("", now.graph.catalogue.things, tuple((thing, 1.0) for thing in about), branches=branches)


def _tree(reading: Reading, errand: Errand, discourse: Discourse, moment: Moment) -> tuple[Branch, ...]:
    """A later step is shown from where the earlier ones would leave the robot."""
    later = list(rehearse(errand, discourse, moment))[1:] if errand.tasks[1:] else []
    stages = {one.leaf.clause.target: (one.attempt.situation, one.attempt.discourse) for one in reversed(later)}
    branches: list[Branch] = []
    for tree in (one for one in reading.trees if one.label != one.word):
        target = tree.meaning and tree.meaning.target
        branches += outline(tree, *((target and stages.get(settled(target))) or (moment.situation, discourse)))
    return tuple(branches)


def _finished(typed: str, situation: Situation, question: Question | None, phrases: Sequence[str]) -> str:
    last = re.search(r"[^\W\d_]+$", typed[-50:])
    if not last:
        return typed
    word, vocabulary = last[0].casefold(), situation.parser.vocabulary
    if (is_known := vocabulary.knows(word)) and not _stands_for_a_noun(word, typed, situation):
        return typed
    for completion in completions(typed, situation, question.options if question else (), phrases)[:1]:
        return typed + completion.applied_to(typed)[len(typed) :].partition(" ")[0]
    begins_a_word = not is_known and any(other.startswith(word) for other in vocabulary.likely_words)
    return typed.removesuffix(last[0]) if begins_a_word else typed


def _stands_for_a_noun(word: str, typed: str, situation: Situation) -> bool:
    """The start of a noun may be a word of its own that makes no sense there, as in "the red co" or "the lad"."""
    before = typed.casefold().removesuffix(word).split()[-1:]
    if not any(one == "the" or one in situation.parser.vocabulary.labels.colours for one in before):
        return False
    reading = situation.parser.read(typed)[0]
    return word in reading.unread or word in _new_words(reading)


def _meant(said: Errand, discourse: Discourse, moment: Moment) -> tuple[Ranked, tuple[Thing, ...]]:
    """Each task is seen from where the ones before it would leave the robot, as far as that can be foreseen."""
    answer = discourse.question and answers.answer(discourse.question, said, moment.situation)
    if isinstance(answer, Sentence):
        return (), ()
    errand = answer.sequel if answer else said
    if isinstance(errand, Question):
        return tuple((thing, 1 / len(errand.pool)) for thing in errand.pool), ()
    tasks = errand.tasks
    staged = (
        [(one.attempt.task, one.attempt.situation) for one in rehearse(errand, discourse, moment)] if tasks[1:] else []
    )
    staged += [(task, moment.situation) for task in tasks[len(staged) :]]
    if not (staged := [pair for pair in staged if pair[0].clause.target]):
        return (), ()
    marks = [mark for pair in staged[-3:-1] for mark, _ in _target(*pair)]
    worded = next((task.clause.target for task in reversed(said.tasks) if task.clause.target), None)
    for trait in (one for one in (worded.traits if worded else ()) if one.family is not Family.HINT):
        marks += [mark for one in trait.landmarks for mark, _ in referents(staged[-1][1].believe(one), staged[-1][1])]
    return _target(*staged[-1]), tuple(marks)


def _target(task: Task, situation: Situation) -> Ranked:
    target = task.clause.target
    if not target or not (
        target.traits - set(target.having(Family.ELLIPSIS, Family.PRONOUN, Family.PERSON)) or target.is_plural
    ):
        return ()  # "the" fits everything, which shows nothing
    found = referents(believe(situation.graph, [(0.0, target), *task.rivals]), situation)
    return tuple(pair for pair in found if pair[0].kind is None) if target == target.only(Family.NOVEL) else found


def _doubted(reading: Reading, situation: Situation) -> dict[str, str]:
    """Each doubtful word or phrase, with what is wrong. Known words at the end may just be waiting for the rest."""
    knows = situation.parser.vocabulary.knows
    doubts = {phrase: f'"{phrase}" is new to me' for phrase in _new_words(reading)}
    last_read = [leaf.word for tree in reading.trees if tree.meaning for leaf in tree.leaves()][-1:]
    words = [leaf.word for tree in reading.trees for leaf in tree.leaves()]
    left_over = words[len(words) - words[::-1].index(last_read[0]) :] if last_read else words
    for note in reading.notes:
        if note.taken_as:
            doubts[note.word] = f'"{note.word}" read as "{note.taken_as}"'
        elif not note.safe and not (note.word in left_over and knows(note.word)):
            doubts[note.word] = f'"{note.word}" not understood'
    return doubts


def _new_words(reading: Reading) -> list[str]:
    return [leaf.word for tree in reading.trees for leaf in tree.leaves() if leaf.label in ("NOVEL", "QUALITY")]


def _spans(phrase: str, typed: str) -> list[tuple[int, int]]:
    """The parser gives words in lower case, and without their apostrophes."""
    pattern = r"\W*".join("['\u2019]?".join(map(re.escape, word)) for word in phrase.split())
    found = re.finditer(rf"(?<!\w){pattern}(?!\w)", typed, re.IGNORECASE)
    return [match.span() for match in found if match[0]]
