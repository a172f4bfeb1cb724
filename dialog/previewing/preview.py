"""What a half-typed sentence refers to so far. Nothing here moves the robot, learns or is logged."""

import re
from typing import NamedTuple

from dialog.conversation import Conversation
from dialog.deciding import answers
from dialog.deciding.interpreting import errand_of
from dialog.previewing.completion import Completer
from dialog.previewing.outline import Branch, Ranked, gist, outline, referents
from dialog.state.discourse import Discourse
from dialog.state.errand import Errand, Task
from dialog.state.turn import Turn
from grounder.belief import believe
from grounder.parsing.parser import Reading
from grounder.situation import Situation
from world.errors import BadInput
from world.scene import Thing


class Preview(NamedTuple):
    typed: str = ""
    lit: Ranked = ()  # what the latest description may mean, likeliest first
    landmarks: tuple[Thing, ...] = ()  # what else the sentence mentions
    doubts: tuple[tuple[int, int], ...] = ()  # where in the text the doubtful words are
    summary: str = ""
    branches: tuple[Branch, ...] = ()


def preview(conversation: Conversation, typed: str, completer: Completer, *, with_tree: bool = False) -> Preview:
    """The last word may be unfinished, so it is read as its likeliest completion, and never held against the user."""
    with conversation.anticipation.paused():
        situation, discourse = conversation.situation(), conversation.dialogue.discourse
        completer.follow(situation)
        if not typed.strip() or typed.startswith("/"):
            return Preview(typed)
        text = _finished(typed, situation, completer)
        try:
            readings = situation.parser.read(text)
            said = errand_of(text, readings, situation, discourse)
        except BadInput as error:
            return Preview(typed, summary=str(error))
        lit, landmarks = _meant(said, situation, discourse)
        branches = outline(readings[0], situation, discourse) if with_tree else ()
    doubted = _doubted(readings[0], situation)
    marked = {span: why for phrase, why in doubted.items() for span in _spans(phrase, typed) if span[1] < len(typed)}
    summary = "; ".join(filter(None, [gist(lit, situation), *dict.fromkeys(marked.values())]))
    return Preview(typed, lit, landmarks, tuple(marked), summary, branches)


def afterview(turn: Turn, situation: Situation, discourse: Discourse) -> Preview:
    """What stays in view while nothing is typed: the things that the last turn was about, and its tree."""
    branches = outline(turn.readings[0], situation.seen_from(turn.pose), discourse) if turn.readings else ()
    believed = {thing.id for thing, _ in turn.referents} if turn.belief and turn.belief.is_seen else set()
    about = discourse.focus if turn.decision != "ask" and any(one.id in believed for one in discourse.focus) else ()
    return Preview(lit=tuple((thing, 1.0) for thing in about), branches=branches)


def _finished(typed: str, situation: Situation, completer: Completer) -> str:
    last = re.search(r"[^\W\d_]+$", typed[-50:])
    if not last or situation.parser.vocabulary.knows(last[0].casefold()):
        return typed
    for completion in completer.complete(typed)[:1]:
        return typed + completion.applied_to(typed)[len(typed) :].partition(" ")[0]
    begins_a_word = any(word.startswith(last[0].casefold()) for word in situation.parser.vocabulary.likely_words)
    return typed.removesuffix(last[0]) if begins_a_word else typed


def _meant(said: Errand, situation: Situation, discourse: Discourse) -> tuple[Ranked, tuple[Thing, ...]]:
    question = discourse.question
    answer = question and answers.answer(question, said, situation)
    if isinstance(answer, str):
        return (), ()
    if answer and answer.pool:
        return tuple((thing, 1 / len(answer.pool)) for thing in answer.pool), ()
    tasks = [task for task in (answer.errand if answer else said).tasks if task.clause.target]
    if not tasks:
        return (), ()
    marks = [mark for task in tasks[-3:-1] for mark, _ in _target(task, situation)]
    worded = next((task.clause.target for task in reversed(said.tasks) if task.clause.target), None)
    for trait in worded.traits if worded else ():
        for landmark in trait.landmarks if trait.family != "hint" else ():
            marks += [mark for mark, _ in referents(situation.believe(landmark), situation)]
    return _target(tasks[-1], situation), tuple(marks)


def _target(task: Task, situation: Situation) -> Ranked:
    target = task.clause.target
    if not target or not (target.traits - set(target.having("ellipsis", "pronoun", "person")) or target.is_plural):
        return ()  # "the" fits everything, which shows nothing
    found = referents(believe(situation.graph, [(0.0, target), *task.rivals]), situation)
    return tuple(pair for pair in found if pair[0].kind is None) if target == target.only("novel") else found


def _doubted(reading: Reading, situation: Situation) -> dict[str, str]:
    """Each doubtful word or phrase, with what is wrong. Known words at the end may just be waiting for the rest."""
    knows = situation.parser.vocabulary.knows
    new = [leaf.word for tree in reading.trees for leaf in tree.leaves() if leaf.label in ("NOVEL", "QUALITY")]
    doubts = {phrase: f'"{phrase}" is new to me' for phrase in new}
    last_read = [leaf.word for tree in reading.trees if tree.meaning for leaf in tree.leaves()][-1:]
    words = [leaf.word for tree in reading.trees for leaf in tree.leaves()]
    left_over = words[len(words) - words[::-1].index(last_read[0]) :] if last_read else words
    for note in reading.notes:
        if note.taken_as:
            doubts[note.word] = f'"{note.word}" read as "{note.taken_as}"'
        elif not note.safe and not (note.word in left_over and knows(note.word)):
            doubts[note.word] = f'"{note.word}" not understood'
    return doubts


def _spans(phrase: str, typed: str) -> list[tuple[int, int]]:
    """The parser gives words in lower case, and without their apostrophes."""
    pattern = r"\W*".join("['\u2019]?".join(map(re.escape, word)) for word in phrase.split())
    found = re.finditer(rf"(?<!\w){pattern}(?!\w)", typed, re.IGNORECASE)
    return [match.span() for match in found if match[0]]
