"""Makes an errand of an utterance's readings, in the light of the conversation so far."""

import math
import re
from itertools import takewhile

from dialog.state.discourse import Discourse
from dialog.state.errand import Errand, Task
from grounder import actions
from grounder.meaning import Amount, Clause, Description, Trait, just
from grounder.parsing.anaphora import NOUNS, corrected, hinted, pronoun_of
from grounder.parsing.composition import MOTIONS
from grounder.parsing.parser import Reading
from grounder.parsing.semantics import DIRECTIONS, LATERAL
from grounder.parsing.spelling import differ_in_vowels
from grounder.parsing.tree import GAP
from grounder.situation import Situation
from world.errors import BadInput
from world.geometry import wrap

CLOSE_CALL = 0.6  # a rival reading that costs no more than this extra, and commands otherwise, calls for a question
HARMLESS = 0.8  # the chance that a word which was not understood has no bearing on what is meant
PIECED_TOGETHER = 0.92  # the trust in a description that was spread over several clauses
ROBOTS_SIDE = 0.9  # how often a speaker who faces the robot does mean its left by "left"
UNCLEAR = 2.5
MOST_TASKS = 200
DEEPEST_ROUTE = 8
_WONDERING = re.compile(r"(?!.*\b(?:can|could|would|will|please)\b).*\?\s*", re.IGNORECASE)
_FRAGMENTS = ("mention", "remark", "motion")
_VARIABLE = ("where", "count", "distance", "colour", "size", "exists")  # "and the table?" asks these again

Outline = list[tuple[object, ...]]


def errand_of(text: str, readings: tuple[Reading, ...], situation: Situation, discourse: Discourse) -> Errand:
    if not situation.scene.complete:
        readings = tuple(one for one in readings if not _respells_a_new_noun(one, situation)) or readings
    (best, outline), *others = _outlined(readings, situation)
    tasks = _tasks(best, outline, others)
    if tasks:
        tasks[0] = _following_on(tasks[0], text, discourse, alone=len(tasks) == 1)
    tasks = _expanded([_resolved(task, discourse) for task in tasks], situation, discourse, 0)
    contested = any(one.cost <= best.cost + CLOSE_CALL and its != outline and its for one, its in others)
    wondering = (
        bool(_WONDERING.fullmatch(text))
        and len(tasks) == 1
        and all(task.clause.act in ("mention", "remark") for task in tasks)
    )
    unsure = contested or wondering or any(_is_barely_a_command(task.clause) for task in tasks)
    doubts = tuple(note for note in best.notes if not note.safe)
    chat = tuple(note.word for note in best.notes if note.safe and not note.taken_as)
    return Errand(text, tuple(tasks), doubts, chat, unsure, _trust(best, situation), is_addition=_is_addition(best))


def _is_addition(reading: Reading) -> bool:
    opening = takewhile(
        lambda leaf: leaf.label in ("LINK", GAP), (leaf for tree in reading.trees for leaf in tree.leaves())
    )
    links = [leaf for leaf in opening if leaf.label == "LINK" and leaf.word != "now" and "first" not in leaf.word]
    return any(link.meaning in ("then", "later") or link.word == "also" for link in links)


def _respells_a_new_noun(reading: Reading, situation: Situation) -> bool:
    """Where there are things still to discover, a "blick" may well be one of them, and no block."""
    return any(
        differ_in_vowels(note.word, note.taken_as) and situation.parser.vocabulary.has_kind(note.taken_as)
        for note in reading.notes
    )


def _trust(reading: Reading, situation: Situation) -> float:
    said = sum(tree.label == "CLAUSE" and bool(tree.meaning.target) for tree in reading.trees)
    parts = [part for clause in reading.clauses if clause.target for part in clause.target.parts()]
    sided = any(trait.symbol in LATERAL and not trait.view for part in parts for trait in part.traits)
    robot, speaker = situation.scene.robot, situation.scene.speaker
    mirrored = sided and speaker is not None and abs(wrap(speaker.yaw - robot.yaw)) > math.pi / 2
    unread = sum(not note.safe for note in reading.notes)
    return HARMLESS**unread * PIECED_TOGETHER ** (said > len(reading.clauses)) * (ROBOTS_SIDE if mirrored else 1.0)


def _outlined(readings: tuple[Reading, ...], situation: Situation) -> list[tuple[Reading, Outline]]:
    """Each reading with what it would have done, best first. One that comes to no clear action costs more."""
    found = []
    for reading in readings:
        outline: Outline = []
        for clause in reading.clauses:
            action = "go_to" if clause.act in ("mention", "remark") else clause.act
            if clause.act in MOTIONS:
                action, _ = actions.likeliest(clause, situation.graph.weights)
            ways = () if clause.target else (_directions(clause), clause.word)
            outline.append(
                (action, clause.negated, clause.amount, bool(clause.other), ways if action != "photo" else ())
            )
        unclear = sum(action == "unclear" for action, *_ in outline)
        found.append((reading._replace(cost=reading.cost + UNCLEAR * unclear), outline))
    found.sort(key=lambda pair: pair[0].cost)
    return [pair for pair in found if pair[0].is_safe == found[0][0].is_safe]


def _directions(clause: Clause) -> frozenset[str]:
    """A half turn ends the same either way."""
    return clause.cues & DIRECTIONS if clause.amount or "around" not in clause.cues else frozenset()


def _tasks(best: Reading, outline: Outline, others: list[tuple[Reading, Outline]]) -> list[Task]:
    """The scene may choose among readings only where they differ in a description, never in what is to be done."""
    tasks = []
    for index, clause in enumerate(best.clauses):
        costs: dict[Description, float] = {}
        for reading in (reading for reading, its in others if its == outline and clause.target):
            if sum(one.target != other.target for one, other in zip(reading.clauses, best.clauses, strict=True)) > 1:
                continue
            if (target := reading.clauses[index].target) and target != clause.target and not target.having("person"):
                costs.setdefault(target, reading.cost - best.cost)
        tasks.append(Task(clause, tuple((cost, target) for target, cost in costs.items())))
    return tasks


def _following_on(task: Task, text: str, discourse: Discourse, *, alone: bool) -> Task:
    """A fragment varies the last command or question: "no, the blue one", "and the table?"."""
    clause, last = task.clause, _what_to_vary(discourse)
    if clause.act == "beyond" and "choose" in clause.cues and _is_a_choice(clause, discourse):
        clause = Clause("mention", clause.target, cues=clause.cues)
        task = task._replace(clause=clause)
    if clause.act == "choice" and not (discourse.question or alone):  # "180, then forward"
        return task._replace(clause=clause._replace(act="motion"))
    if clause.act == "choice" and "correction" in clause.cues and last and last.clause.act == "turn":  # "no, 45"
        clause = clause._replace(act="motion")
    if "abrupt" in clause.cues and not (last or discourse.question):  # with nothing to correct, "no go" is "don't go"
        return task._replace(clause=clause._replace(negated=True))
    order = clause.target.without("ellipsis", "kind", "colour") if clause.target and "back" in clause.cues else None
    if clause.target and order in (
        just(Trait("rank", "last")),
        just(Trait("rank", "first")),
    ):  # "back to the first one"
        pronoun = Trait("pronoun", "previous" if order == just(Trait("rank", "last")) else "original")
        return Task(clause._replace(target=clause.target.only("kind", "colour").plus(pronoun)))
    if clause == Clause("go") and last and last.clause.act not in MOTIONS and len(discourse.focus) == 1:
        return Task(Clause("go", just(Trait("pronoun", "it"))))  # "OK, go", after asking where it is
    if not last or clause.act not in _FRAGMENTS:
        return task
    correcting = "correction" in clause.cues or (clause.act == "remark" and _only_rules_out(clause))
    if clause.act == "motion":
        if correcting and last.clause.act in MOTIONS and not (clause.target or last.clause.target):
            amended = corrected(last.clause, clause)
            return Task(amended._replace(cues=amended.cues | {"instead"}))
        if "more" in clause.cues and not (last.clause.target or clause.cues & DIRECTIONS):
            return Task(corrected(last.clause._replace(cues=last.clause.cues - {"instead"}), clause))
        return task
    elliptical = "likewise" in clause.cues or text.rstrip().endswith("?") or text.lower().startswith("and ")
    if last.clause.act in _VARIABLE and (elliptical or correcting) and clause.target:
        number = last.clause.target.number if last.clause.target else 1
        return task._replace(clause=last.clause._replace(target=clause.target._replace(number=number)))
    if (
        correcting
        and clause.target
        and last.clause.target
        and last.clause.act in (*MOTIONS, "photo", "name", "mention")
    ):
        earlier = last.said or last.clause.target
        if _only_rules_out(clause):
            return Task(last.clause._replace(target=earlier.only(*NOUNS).plus(*clause.target.traits)))
        rivals = tuple((cost, hinted(rival, earlier)) for cost, rival in task.rivals)
        return Task(last.clause._replace(target=hinted(clause.target, earlier)), rivals)
    return task


def _what_to_vary(discourse: Discourse) -> Task | None:
    """While a question is open, a fragment answers it or amends what was offered, and never what came before."""
    if (question := discourse.question) is None:
        return discourse.last
    if question.about != "confirm":
        return None
    offered = question.errand.tasks
    return offered[0] if len(offered) == 1 and offered[0].clause.act in (*MOTIONS, "mention") else discourse.last


def _is_a_choice(clause: Clause, discourse: Discourse) -> bool:
    """ "Take the left one" and "no, I wanted the chair" pick a destination, and ask for no arm."""
    said = clause.target or Description()
    touring = discourse.last is not None and discourse.last.clause.act in (*MOTIONS, "mention")
    in_mind = "one of them" in clause.cues or len(discourse.focus) > 1 or touring
    elliptical = not said.having(*NOUNS) and pronoun_of(said) in ("", "other", "next")
    counted = clause.word in ("take", "pick") and any(rank.rank > 1 for rank in said.having("rank"))
    return counted or (in_mind and elliptical) or (touring and "correction" in clause.cues and clause.word == "fetch")


def _only_rules_out(clause: Clause) -> bool:
    return bool(clause.target) and all(t.negated or t.family == "except" for t in (clause.target or just()).traits)


def _is_barely_a_command(clause: Clause) -> bool:
    """ "Next to the door" names no thing, and in "nice ball" the unknown word may be the whole point."""
    if not clause.target or clause.act not in ("mention", "remark"):
        return False
    named = any(
        not trait.negated for trait in clause.target.having(*NOUNS, "colour", "rank", "size", "attribute", "among")
    )
    return bool(clause.target.having("quality")) or (clause.act == "remark" and ("stated" in clause.cues or not named))


def _resolved(task: Task, discourse: Discourse) -> Task:
    target, other = (part and discourse.resolved(part) for part in (task.clause.target, task.clause.other))
    rivals = tuple((cost, discourse.resolved(rival)) for cost, rival in task.rivals)
    return Task(task.clause._replace(target=target, other=other), rivals, task.said)


def _expanded(tasks: list[Task], situation: Situation, discourse: Discourse, depth: int) -> list[Task]:
    """With named routes and "again" spelled out."""
    whole: list[Task] = []
    latest = 0  # how many tasks the last clause came to
    for task in tasks:
        clause = task.clause
        if clause.act == "route" and not clause.negated:
            if depth == DEEPEST_ROUTE:
                raise BadInput("That route is defined by way of itself, so it would never end.")
            (reading, outline), *others = _outlined(situation.parser.read(clause.text), situation)
            if not reading.is_safe:
                raise BadInput(f'That route is "{clause.text}", and I no longer understand all of it.')
            steps = [_resolved(one, discourse) for one in _tasks(reading, outline, others)]
            whole += (steps := _expanded(steps, situation, discourse, depth + 1))
            latest = len(steps)
        elif clause.act == "again" and not clause.negated:
            in_all = "in all" in clause.cues  # "turn left twice" is about that one step
            earlier = whole[-latest:] if in_all else whole or list(discourse.command.tasks if discourse.command else ())
            if not earlier:
                raise BadInput("I haven't done anything yet that I could do again. Where shall I go?")
            times = min((clause.amount or Amount(1, "")).value - in_all, MOST_TASKS + 1)
            whole += [
                one._replace(clause=one.clause._replace(cues=one.clause.cues - {"instead"})) for one in earlier
            ] * int(times)
        else:
            whole.append(task)
            latest = 1
        if len(whole) > MOST_TASKS:
            raise BadInput(f"That is more than {MOST_TASKS} steps. Please give me fewer at a time.")
    return whole
