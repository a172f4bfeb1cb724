"""Ties a task to what came before it, when its time comes: "it", "the other one", "no, left", "and the table?"."""

from dialog.state.discourse import Discourse
from dialog.state.errand import About
from dialog.state.plan import Task
from dialog.state.steps import GoTo, Step
from dialog.state.topic import Topic
from grounder.acts import Act, Role
from grounder.cues import DIRECTIONS, LATERAL, NUDGES, Cue
from grounder.meaning import NOUNS, Clause, Description, Family, Trait, among, just
from grounder.parsing.anaphora import corrected, hinted, nested, pronoun_of
from grounder.parsing.vocabulary import Vocabulary
from world.scene import Thing

MOST_RECALLED = 8  # goals that "the previous cone" is looked for among
_FIRST, _LAST = just(Trait(Family.RANK, "first")), just(Trait(Family.RANK, "last"))
_LOOKS = (Family.KIND, Family.COLOUR)
_FAMILIES = {"KIND": Family.KIND, "NAME": Family.NAME, "COLOUR": Family.COLOUR}


def tied(task: Task, discourse: Discourse, vocabulary: Vocabulary) -> Task:
    if task.is_tied:
        return task
    task = _asked_elsewhere(task, discourse, vocabulary) or _following_on(task, discourse)
    task = task.rewritten(lambda part: _with_new_words(part, vocabulary))
    return task.each(lambda part: resolved(part, discourse))


def resolved(description: Description, discourse: Discourse) -> Description:
    """With its pronouns and "one"s tied to things. A pronoun with nothing to stand for stays as it is."""
    if not description.mentions(Family.PRONOUN, Family.ELLIPSIS) and description != _FIRST:
        return description
    description, topic = nested(description, lambda part: resolved(part, discourse)), discourse.topic
    pronoun, plain = pronoun_of(description), description.without(Family.PRONOUN, Family.ELLIPSIS)
    focus, goals = {thing.id: thing for thing in topic.focus}, _goals(topic.steps)
    if pronoun == "them" and len(focus) == 1:  # after a sequence, its goals
        focus |= {goal.id: goal for goal in _goals(topic.command_steps)}
    # After "the second cone", or a choice among cones, "the first one" is a cone, and not the first goal.
    was_counted = (
        discourse.question or topic.passed_over or (topic.described or just()).having(Family.RANK, Family.SIDE)
    )
    if plain == _FIRST and len(focus) == 1 < len({goal.id for goal in goals}) and not was_counted:
        pronoun, plain = "original", Description()
    if pronoun in ("it", "them") and focus:
        return plain.plus(among(focus.values()))
    if pronoun in ("it", "them"):
        return topic.described.plus(*plain.traits) if topic.described else description
    if pronoun == "that":
        return plain.plus(_hint(among(topic.focus))) if focus else plain
    if pronoun in ("previous", "original"):
        earlier = [goal for goal in goals if goal.id not in focus]
        earlier = earlier or (goals if plain.having(*NOUNS) else [])  # "the cone from before" may be this one
        earlier = list(dict.fromkeys(reversed(earlier) if pronoun == "previous" else earlier))[:MOST_RECALLED]
        in_turn = [_hint(among([goal]), order) for order, goal in enumerate(earlier)]
        return plain.plus(among(earlier), *in_turn) if earlier else description
    if pronoun == "next" and focus:
        unvisited = among([*topic.focus, *goals], negated=True)
        return _like_before(plain, topic).plus(unvisited, Trait(Family.RANK, "near"))
    if pronoun == "other" and focus:
        rest, kind = _like_before(plain, topic).plus(among(topic.focus, negated=True)), topic.focus[0].kind
        if kind and not plain.traits and (topic.described or plain).having(Family.KIND):
            rest = rest.plus(Trait(Family.KIND, kind))  # with no other of its kind, ask
        return rest.plus(_hint(among(topic.passed_over))) if topic.passed_over else rest
    if not description.having(Family.ELLIPSIS):
        return plain
    return plain.plus(_hint(among(topic.focus))) if len(focus) > 1 else _like_before(plain, topic)


def _asked_elsewhere(task: Task, discourse: Discourse, vocabulary: Vocabulary) -> Task | None:
    """After "how many chairs are in the lab?", "and in the hall?" and "what about the hall?" are about chairs too."""
    said, last = task.clause.target, _what_to_vary(discourse)
    if not (said and last and last.clause.act.is_a(Role.SIGHTED) and Cue.LIKEWISE in task.clause.cues):
        return None
    inside = [one.landmarks[0] for one in said.having(Family.RELATION) if one.symbol == "in"]
    place = inside[0] if inside and len(said.traits) == 1 else said
    if place != place.only(Family.NAME) or not any(
        (one.symbol, "") in vocabulary.labels.titles for one in place.traits
    ):
        return None
    for slot in ("other", "target"):
        about: Description = getattr(last.clause, slot) or Description()
        if old := {one for one in about.having(Family.RELATION) if one.symbol == "in"}:
            moved = about._replace(traits=about.traits - old | {Trait(Family.RELATION, "in", (place,))})
            return Task(last.clause._replace(**{slot: moved}))  # type: ignore[arg-type]
    if last.clause.act is Act.VACANT:
        return Task(last.clause._replace(target=place))
    return None


def _following_on(task: Task, discourse: Discourse) -> Task:
    """A fragment varies the last order or question."""
    clause, last, focus = task.clause, _what_to_vary(discourse), discourse.topic.focus
    if clause.act is Act.BEYOND and Cue.CHOOSE in clause.cues and _is_a_choice(clause, discourse.topic):
        clause = Clause(Act.MENTION, clause.target, cues=clause.cues)
    elif clause.act is Act.CHOICE and Cue.CORRECTION in clause.cues and last and last.clause.act is Act.TURN:
        clause = clause._replace(act=Act.VERBLESS)  # "no, 45"
    elif Cue.ABRUPT in clause.cues and not (last or discourse.question):
        clause = clause._replace(negated=True)  # with nothing to correct, "no go" is "don't go"
    elif clause == Clause(Act.GO) and last and not last.clause.act.is_a(Role.MOTION) and len(focus) == 1:
        clause = Clause(Act.GO, just(Trait(Family.PRONOUN, "it")))  # "OK, go", after asking where it is
    elif clause.target and Cue.BACK in clause.cues:  # "back to the first one"
        order, looks = clause.target.without(Family.ELLIPSIS, *_LOOKS), clause.target.only(*_LOOKS)
        if pronoun := {_FIRST: "original", _LAST: "previous"}.get(order):
            return Task(clause._replace(target=looks.plus(Trait(Family.PRONOUN, pronoun))), trust=task.trust)
    task = task._replace(clause=clause)
    return _varied(task, last) if last and (clause.act is Act.VERBLESS or clause.act.is_a(Role.DESCRIPTION)) else task


def _varied(task: Task, last: Task) -> Task:
    clause, before = task.clause, last.clause
    correcting = Cue.CORRECTION in clause.cues or (clause.act is Act.REMARK and _only_rules_out(clause))
    if clause.act is Act.VERBLESS:
        if correcting and Cue.AROUND in clause.cues and before.act is Act.TURN and before.cues & LATERAL:
            return Task(before._replace(cues=before.cues ^ LATERAL).cued(Cue.INSTEAD))  # "no, the other way"
        if correcting and before.act.is_a(Role.MOTION) and not (clause.target or before.target):
            return Task(corrected(before, clause).cued(Cue.INSTEAD))
        is_closing_in = Cue.TOWARD in clause.cues or (Cue.TOWARD in before.cues and before.cues & NUDGES)
        if before.target and is_closing_in and clause.cues & NUDGES and not (clause.target or clause.cues & DIRECTIONS):
            return Task(clause._replace(act=Act.GO, target=just(Trait(Family.PRONOUN, "it"))).cued(Cue.TOWARD))
        if Cue.MORE in clause.cues and not (before.target or clause.cues & DIRECTIONS):
            return Task(corrected(before.uncued(Cue.INSTEAD), clause))
    elif clause.target and before.act.is_a(Role.VARIABLE) and (correcting or Cue.LIKEWISE in clause.cues):
        number = before.target.number if before.target else 1
        return task._replace(clause=before._replace(target=clause.target._replace(number=number)))
    elif clause.target and before.target and correcting and (before.act.is_a(Role.ORDER) or before.act is Act.NAME):
        earlier = last.said or before.target
        if _only_rules_out(clause):
            return Task(before._replace(target=earlier.only(*NOUNS).plus(*clause.target.traits)), trust=task.trust)
        task = task._replace(clause=before._replace(target=clause.target, other=None))
        return task.each(lambda part: hinted(part, earlier))
    return task


def _what_to_vary(discourse: Discourse) -> Task | None:
    """While a question is open, a fragment answers it or amends what was offered, and never what came before."""
    question, last = discourse.question, discourse.topic.last
    if not question or question.about is not About.CONFIRM:
        return None if question else last
    first, *more = question.errand.tasks
    return first if not more and (first.clause.act.is_a(Role.MOTION) or first.clause.act is Act.MENTION) else last


def _is_a_choice(clause: Clause, topic: Topic) -> bool:
    """ "Take the left one" and "no, I wanted the chair" pick a destination, and ask for no arm."""
    said, last = clause.target or Description(), topic.last and topic.last.clause.act
    touring = last is not None and (last.is_a(Role.MOTION) or last is Act.MENTION)
    in_mind = Cue.ONE_OF_THEM in clause.cues or len(topic.focus) > 1 or touring
    elliptical = not said.having(*NOUNS) and pronoun_of(said) in ("", "other", "next")
    counted = Cue.PICKED in clause.cues and any(rank.rank > 1 for rank in said.having(Family.RANK))
    return counted or (in_mind and elliptical) or (touring and clause.cues >= {Cue.CORRECTION, Cue.WISHED})


def _only_rules_out(clause: Clause) -> bool:
    return clause.target is not None and all(one.negated or one.family is Family.EXCEPT for one in clause.target.traits)


def _with_new_words(phrase: Description, vocabulary: Vocabulary) -> Description:
    """An earlier step may have taught a word that was unknown when the line was read."""
    for word in phrase.having(Family.NOVEL, Family.QUALITY):
        for sense in vocabulary.senses(word.symbol) if vocabulary.is_taught(word.symbol) else ():
            if (family := _FAMILIES.get(sense.label)) and (family is Family.COLOUR) == (word.family is Family.QUALITY):
                return phrase._replace(traits=phrase.traits - {word} | {Trait(family, sense.symbol)})
    return phrase


def _like_before(description: Description, topic: Topic) -> Description:
    if description.having(*NOUNS):  # "the other box" may be of any colour
        return description
    before = topic.described or Description()
    if topic.focus and topic.focus[0].kind and not before.having(*NOUNS, Family.COLOUR):
        before = before.without(Family.HINT).plus(Trait(Family.KIND, topic.focus[0].kind))
    return hinted(description, before)


def _goals(steps: tuple[Step, ...]) -> list[Thing]:
    return [step.target for step in steps if isinstance(step, GoTo) and isinstance(step.target, Thing)]


def _hint(trait: Trait, order: int = 0) -> Trait:
    return Trait(Family.HINT, landmarks=(just(trait),), rank=order)
