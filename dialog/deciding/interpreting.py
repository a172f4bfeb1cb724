"""Makes an errand of a line's readings: picks one, weighs how far to trust it, and builds its plan."""

from collections.abc import Sequence
from itertools import islice

from dialog.deciding.assembling import assembled
from dialog.deciding.delivering import with_the_same_message
from dialog.deciding.locating import as_a_pose
from dialog.deciding.naming import with_mission_named
from dialog.deciding.referring import tied
from dialog.deciding.ruling import is_barred
from dialog.deciding.touring import at_each_of_several
from dialog.deciding.trusting import extends_a_rule, mood_here, needs_a_yes
from dialog.state.discourse import Discourse
from dialog.state.errand import About, Errand, Question
from dialog.state.moment import Moment
from dialog.state.plan import MOST_STEPS, Plan, Task, tasks_of
from grounder.actions import Manoeuvre, likeliest
from grounder.acts import Act, Role
from grounder.cues import DIRECTIONS, LATERAL, Cue
from grounder.meaning import IN_THIS_ROOM, Amount, Clause, Description, Family, Trait, just
from grounder.parsing.errands import as_an_errand, is_go_and_see, unfolded
from grounder.parsing.marks import Mark
from grounder.parsing.mood import Mood
from grounder.parsing.parser import MOST_CHARACTERS, Reading
from grounder.parsing.spelling import differ_in_vowels
from grounder.situation import Situation
from nlg.replies import Say
from world.errors import BadInput

CLOSE_CALL = 0.6  # a rival reading that costs no more than this extra, and commands otherwise, calls for a question
UNCLEAR = 2.5  # the extra cost of a reading, for each motion that comes to no clear manoeuvre
HARMLESS = 0.8  # the chance that a word which was not understood has no bearing on what is meant
PIECED_TOGETHER = 0.92  # the trust in a description that was spread over several clauses
ROBOTS_SIDE = 0.88  # how often a speaker who faces the robot does mean its left by "left"
DEEPEST_ROUTE = 8

Outline = list[tuple[object, ...]]  # what a reading would have done, leaving aside to which things


def errand_of(readings: Sequence[Reading], discourse: Discourse, moment: Moment) -> Errand:
    situation, topic = moment.situation, discourse.topic.between_commands()
    best, tasks, is_contested = _best(readings, situation)
    if discourse.question and (answer := _plain_answer(best, discourse.question, situation)):
        return Errand(Task(answer), topic, mood=Mood.HEDGED if Mark.WONDERING in best.marks else Mood.PLAIN)
    if topic.last and extends_a_rule(best, discourse):
        ruling = topic.last.clause._replace(other=None, amount=None).uncued(Cue.HERE)
        tasks = [task._replace(clause=ruling._replace(target=task.clause.target)) for task in tasks]
    if tasks and topic.last and topic.last.clause.act.is_a(Role.SIGHTED) and is_go_and_see(tasks[0].clause):
        later = [task.clause for task in tasks[1:] if task.clause.act.is_a(Role.ORDER)]
        tasks = [*map(Task, unfolded([as_an_errand(topic.last.clause), *later]))]
    if Mark.PERMITTING in best.marks and len(tasks) == 1 and is_barred(tasks[0].clause, moment):
        return Errand(Task(Clause(Act.LIFT, tasks[0].clause.target)), topic, mood=Mood.HEDGED)
    tasks = [with_the_same_message(task, discourse) for task in tasks]
    tasks = with_mission_named(at_each_of_several(tasks, moment), best, discourse)
    acts, is_addition = [task.clause.act for task in tasks], moment.is_busy and _can_wait(best)
    # In an addition, "it" is wherever the robot will have got to, unless something else has just been asked about.
    if tasks and not (is_addition and topic.last and not topic.last.clause.act.is_a(Role.INQUIRY)):
        first = as_a_pose(tasks[0].clause, moment) if best.mood is Mood.PLAIN else tasks[0].clause
        if Mark.ELLIPTICAL in best.marks and first.act.is_a(Role.DESCRIPTION):
            first = first.cued(Cue.LIKEWISE)
        if first.act is Act.PLACE and Cue.PERHAPS in first.cues and best.mood is Mood.HEDGED:
            first = Clause(Act.POSE)  # "you're in the kitchen?"
        first = _as_a_room(first, discourse, situation)
        if first.act is Act.CHOICE and len(tasks) > 1 and not discourse.question:  # "180, then forward"
            first = first._replace(act=Act.VERBLESS)
        tasks[0] = tied(tasks[0]._replace(clause=first), discourse, situation.parser.vocabulary)._replace(is_tied=True)
    unfinished = discourse.unfinished if acts[:1] == [Act.RESUME] else None
    return Errand(
        _planned(tasks, discourse, situation),
        unfinished.topic if unfinished else topic,
        doubts=tuple(note for note in best.notes if not note.safe),
        passed_over=tuple(note.word for note in best.notes if note.safe and not note.taken_as),
        mood=mood_here(best, discourse),
        marks=best.marks,
        is_unsure=is_contested or needs_a_yes(best, discourse, moment),
        is_addition=is_addition,
        wording=discourse.wording if {Act.AGAIN, Act.RESUME} & {*acts[:2]} and discourse.wording else best.text,
        skips=(unfinished.skips if unfinished else frozenset()) | _left_out(tasks, situation),
        addition=unfinished and unfinished.addition,
    )


def _left_out(tasks: list[Task], situation: Situation) -> frozenset[str]:
    """ "Do the night round, but skip the lab"."""
    is_recalled = any(task.clause.act in (Act.ROUTE, Act.AGAIN) and not task.clause.negated for task in tasks)
    skipped = (task.clause.target for task in tasks if task.clause.negated and task.clause.target and is_recalled)
    return frozenset(thing.id for target in skipped for thing in situation.believe(target).fitting())


def _as_a_room(clause: Clause, discourse: Discourse, situation: Situation) -> Clause:
    """ "101" is room 101, unless an amount was asked for."""
    is_free = not discourse.question or discourse.question.about is not About.DETAIL
    number = f"{clause.amount.value:g}" if clause.act is Act.CHOICE and clause.amount and is_free else ""
    markers, focus = situation.building.markers, discourse.topic.focus
    is_touring = any(room in focus and room.id[-1].isdigit() for room in markers)  # "ward 8", "and now 7"
    pool = discourse.question.pool if discourse.question else markers if is_touring else ()
    offered = (name for thing in pool for name in thing.names)
    if number and len(named := {name for name in offered if name.endswith(f" {number}")}) == 1:
        return Clause(Act.MENTION, just(Trait(Family.NAME, named.pop())))  # "8", for "ward 7 or ward 8?"
    is_a_room = number and any(number in room.names for room in markers)
    return Clause(Act.MENTION, just(Trait(Family.NAME, number))) if is_a_room else clause


def _can_wait(reading: Reading) -> bool:
    """ "Then" puts anything after what is under way. "Also" puts an order there, but has a question answered now."""
    clauses, marks = reading.clauses, reading.marks
    if reading.mood not in (Mood.PLAIN, Mood.BARE):
        return False
    if not clauses or any(one.negated or one.act.is_a(Role.HALT, Role.IMPOSSIBLE, Role.ANSWER) for one in clauses):
        return False
    return Mark.THEN in marks or (Mark.ALSO in marks and any(one.act.is_a(Role.ORDER) for one in clauses))


def _plain_answer(reading: Reading, question: Question, situation: Situation) -> Clause | None:
    """ "OK" is a yes, and what means the same as an option is that option's number."""
    if Mark.ASSENT in reading.marks:
        return Clause(Act.YES)
    is_meant = reading.is_safe and reading.mood in (Mood.PLAIN, Mood.BARE)
    if is_meant and reading.clauses and not reading.clauses[0].act.is_a(Role.ANSWER, Role.HALT):
        for number, option in enumerate(question.options, 1):
            if situation.parser.read(option.text[:MOST_CHARACTERS])[0].clauses == reading.clauses:
                return Clause(Act.CHOICE, amount=Amount(number, ""))
    return None


def _best(readings: Sequence[Reading], situation: Situation) -> tuple[Reading, list[Task], bool]:
    """The scene may choose among readings only where they differ in a description, never in what is to be done."""
    if not situation.scene.complete:
        readings = [one for one in readings if not _respells_a_new_noun(one, situation)] or readings
    (best, outline), *others = _outlined(readings, situation)
    alike = [
        reading
        for reading, its in others
        if its == outline and sum(a.target != b.target for a, b in zip(reading.clauses, best.clauses, strict=True)) == 1
    ]
    tasks = []
    for index, clause in enumerate(best.clauses):
        costs: dict[Description, float] = {}
        for reading in alike if clause.target and IN_THIS_ROOM not in clause.target.traits else ():
            target = reading.clauses[index].target
            if target and target != clause.target and not (target.having(Family.PERSON) or _strays(target, clause)):
                costs.setdefault(target, reading.cost - best.cost)
        tasks.append(Task(clause, tuple((cost, one) for one, cost in costs.items()), _trust(best, clause, situation)))
    return (
        best,
        tasks,
        any(one.cost <= best.cost + CLOSE_CALL and _doings(its) != _doings(outline) and its for one, its in others),
    )


def _strays(rival: Description, question: Clause) -> bool:
    """That there is none in the room asked about is the answer, and no reason to take it as about anywhere."""
    is_a_question = question.act is Act.FIND_OUT or question.act.is_a(Role.SIGHTED)
    is_placed = question.target and question.target.having(Family.RELATION)
    return bool(is_a_question and is_placed) and not rival.mentions(Family.RELATION)


def _doings(outline: Outline) -> Outline:
    """Readings that drive alike, and differ only in the question that they then answer, are no reason to stay."""
    moving = [
        one
        for one in outline
        if not (isinstance(act := one[0], Act) and (act.is_a(Role.INQUIRY) or act is Act.INSPECT))
    ]
    return [*moving, ("asks",)] if moving != outline else outline


def _respells_a_new_noun(reading: Reading, situation: Situation) -> bool:
    """Where there are things still to discover, a "blick" may well be one of them, and no block."""
    has_kind = situation.parser.vocabulary.has_kind
    return any(differ_in_vowels(note.word, note.taken_as) and has_kind(note.taken_as) for note in reading.notes)


def _trust(reading: Reading, clause: Clause, situation: Situation) -> float:
    """The robot is never surer of a thing than it is of having read the words rightly."""
    described = sum(tree.label == "CLAUSE" and bool(tree.meaning.target) for tree in reading.trees)
    traits = [trait for part in (clause.target or Description()).parts() for trait in part.traits]
    is_mirrored = situation.scene.is_face_to_face and any(one.symbol in LATERAL and not one.view for one in traits)
    return min(
        HARMLESS ** sum(not note.safe for note in reading.notes),
        PIECED_TOGETHER if described > len(reading.clauses) else 1.0,
        ROBOTS_SIDE if is_mirrored else 1.0,
    )


def _outlined(readings: Sequence[Reading], situation: Situation) -> list[tuple[Reading, Outline]]:
    """Each reading with its outline, best first."""
    found = []
    for reading in readings:
        outline: Outline = []
        for clause in reading.clauses:
            action: Act | Manoeuvre = Manoeuvre.GO_TO if clause.act.is_a(Role.DESCRIPTION) else clause.act
            if clause.act.is_a(Role.MOTION):
                action, _ = likeliest(clause, situation.graph.weights)
            is_half_turn = Cue.AROUND in clause.cues and not clause.amount  # which ends the same either way
            ways = (frozenset() if is_half_turn else clause.cues & DIRECTIONS, clause.word)
            is_aimed = clause.target or action is Act.PHOTO
            amount = clause.amount and clause.amount[:2]  # 3 min is 180 s
            outline.append((action, clause.negated, amount, bool(clause.other), () if is_aimed else ways))
            outline[-1] += (clause.control and clause.control._replace(tests=()),)
        unclear = sum(action is Manoeuvre.UNCLEAR for action, *_ in outline)
        found.append((reading._replace(cost=reading.cost + UNCLEAR * unclear), outline))
    found.sort(key=lambda pair: pair[0].cost)
    return [pair for pair in found if pair[0].is_safe == found[0][0].is_safe]


def _planned(tasks: list[Task], discourse: Discourse, situation: Situation, depth: int = 0) -> Plan:
    """With named routes, "again" and "carry on" replaced by what they stand for."""

    def unfolded(task: Task) -> Plan:
        clause, act = task.clause, None if task.clause.negated else task.clause.act
        if act is not Act.ROUTE:
            return discourse.unfinished.plan if act is Act.RESUME and discourse.unfinished else task
        if depth == DEEPEST_ROUTE:
            raise BadInput(Say.ENDLESS_ROUTE())
        reading, steps, _ = _best(situation.parser.read(clause.text), situation)
        if not reading.is_safe:
            raise BadInput(Say.STALE_ROUTE(clause.text))
        return _planned(steps, discourse, situation, depth + 1)

    plan = assembled(tasks, unfolded, discourse.command)
    if len(list(islice(tasks_of(plan), MOST_STEPS + 1))) > MOST_STEPS:
        raise BadInput(Say.TOO_MANY(MOST_STEPS))
    return plan
