"""The act-or-ask policy: settles which thing a description means, or asks."""

from collections.abc import Sequence
from typing import NoReturn

from dialog.attempt import Attempt
from dialog.errand import Question
from dialog.steps import GoTo
from dialog.teaching import lesson_from
from grounder import phrasebook
from grounder.belief import Belief
from grounder.catalogue import PLACE
from grounder.meaning import GATES, Description, Trait
from grounder.parsing.anaphora import NOUNS
from grounder.parsing.composition import MOTIONS
from nlg.describing import name
from nlg.questions import Option, choose
from nlg.wording import echo, listed, quoted, said
from world.geometry import distance
from world.scene import Thing

WRONG_DRIVE = 6.0  # what driving to the wrong thing costs, in questions
SURE_ENOUGH = 1 - 1 / WRONG_DRIVE
FITS = 0.3  # beside the best fit, to count as one of "the cones on the left"


def one(attempt: Attempt, description: Description) -> Thing:
    """The one thing that is meant. Anything short of that interrupts the attempt with a question."""
    belief = _believed(attempt, description)
    thing, chance = belief.top
    if description.quantifier == "any" or (description.number != 1 and _are_together(fitting(belief))):
        robot = attempt.situation.scene.robot
        thing = min(fitting(belief) if not description.shape else [thing], key=lambda one: distance(robot, one))
    elif (
        chance < SURE_ENOUGH and attempt.abilities.may_ask and belief.grounding.candidates.total > _settled(description)
    ):
        ask_which(attempt, belief.description, rivals_of(belief))
    _note_unchecked(attempt, belief, thing)
    attempt.focus = [thing]
    return thing


def every(attempt: Attempt, description: Description) -> list[Thing]:
    """All the things that a plural or a set means."""
    belief = _believed(attempt, description)
    if description.shape and belief.top[1] < SURE_ENOUGH and attempt.abilities.may_ask:
        attempt.ask(f"I can see more than one {echo(description)}. Please say it again, with which one.")
    attempt.focus = things = fitting(belief)
    _note_unchecked(attempt, belief, things[0])
    return things


def rivals_of(belief: Belief) -> list[tuple[Thing, float]]:
    """The candidates that are worth asking about."""
    return [pair for pair in belief.ranked if pair[1] >= 0.04 * belief.top[1]]


def fitting(belief: Belief) -> list[Thing]:
    grounding = belief.grounding
    if not grounding.is_seen:
        return []
    if grounding.members:
        return list(grounding.members[int(grounding.scores.argmax())].things)
    return list(grounding.candidates.things[grounding.fit >= FITS])


def ask_which(
    attempt: Attempt, description: Description, ranked: Sequence[tuple[Thing, float]], lead: str = "", word: str = ""
) -> NoReturn:
    pool, errand = tuple(thing for thing, _ in ranked), attempt.errand
    options = choose(attempt.situation, ranked)
    moving = attempt.task.clause.act in (*MOTIONS, "mention", "remark")
    verb = "Is it" if word else "Do you mean"
    if errand.doubts:
        lead = f"{not_understood(errand.doubts)} {lead}"
        if attempt.task.clause.act in ("go", "mention") and len(errand.tasks) == 1 and options and not word:
            verb, errand = "Shall I go to", errand._replace(doubts=())  # then an answer confirms the whole
    question = Question("meaning" if word else "which", errand, attempt.index, description, pool, options, word)
    if not options and moving and not (errand.doubts or errand.unsure or lead) and attempt.index == 0:
        robot = attempt.situation.scene.robot
        nearest = min(pool, key=lambda thing: distance(robot, thing))
        label = f"the nearest {phrasebook.noun_for(nearest).text}"
        reply = "I can't tell them apart in words, so I'll drive to one. Is it this one?"
        attempt.ask(reply, question._replace(options=(Option("this one", (nearest,)),)), [GoTo(nearest, label)])
    if not options:
        attempt.ask(f"{lead} Which one do you mean? Tell me what it is next to.".strip(), question)
    others = len(pool) > len({thing for option in options for thing in option.things})
    texts = [option.text for option in options] + ["another one"] * (others and len(options) > 1)
    attempt.ask(f"{lead} {verb} {listed(texts, 'or')}?".strip(), question)


def not_understood(doubts: Sequence[tuple[str, str, bool]]) -> str:
    unread = [word for word, taken_as, _ in doubts if not taken_as]
    guesses = [f'I read "{word}" as "{taken_as}".' for word, taken_as, _ in doubts if taken_as]
    return " ".join([f"I didn't understand {quoted(unread)}."] * bool(unread) + guesses)


def _believed(attempt: Attempt, description: Description) -> Belief:
    """The belief, if something known fits and every word of the description has a meaning."""
    belief = attempt.believe(description)
    for part in belief.description.parts():
        if part.having("pronoun"):
            question = Question("which", attempt.errand, attempt.index, part, attempt.situation.scene.things)
            attempt.ask("Which one do you mean? We haven't spoken of any yet.", question)
        for trait in part.having("novel"):
            if not _is_only_a_setting(part, belief.description):
                _learn_word(attempt, part, trait.symbol)
    if not belief.is_seen:
        _contradicted(attempt, belief)
    return belief


def _learn_word(attempt: Attempt, phrase: Description, word: str) -> None:
    situation = attempt.situation
    if elsewhere := [entry for entry in situation.entries if entry.word == word]:
        what = "place" if elsewhere[0].category == "place" else "object"
        attempt.ask(f'I learned "{word}" on another map, so I won\'t drive by it here. Show me the {what} again.')
    belief = situation.believe(phrase)
    ranked = [pair for pair in rivals_of(belief) if pair[0].kind != PLACE]
    lead = f'I don\'t know the word "{word}".'
    if not belief.is_seen or not ranked:
        question = Question("meaning", attempt.errand, attempt.index, phrase, situation.scene.things, (), word)
        attempt.ask(f"{lead} Which thing do you mean?", question)
    if attempt.abilities.may_ask or (len(ranked) > 1 and ranked[0][1] < 1.5 * ranked[1][1]):
        ask_which(attempt, phrase, ranked, lead, word)
    attempt.lessons.append(lesson_from(situation, word, ranked[0][0], phrase, confirmed=False)[0])
    attempt.say(f'I am guessing that "{word}" means {name(situation, ranked[0][0])}.')


def _contradicted(attempt: Attempt, belief: Belief) -> NoReturn:
    situation, description = attempt.situation, belief.description
    missing = next((part for part in reversed([*description.parts()]) if not _exists(attempt, part)), description)
    lead = f"I don't know of any {echo(missing)}."
    if people := missing.having("person"):
        attempt.ask(
            f"I don't know where {'you are' if people[0].symbol == 'speaker' else 'that is'}. Where shall I go?"
        )
    if places := [trait.symbol for trait in missing.having("name") if not situation.thing(trait.symbol)]:
        lead = f'I don\'t know where "{places[0]}" is. Take me there and say "this is the {places[0]}".'
    for looser in (description.only(*GATES), description.only(*NOUNS), description.only("colour")):
        if looser.traits and (near := situation.believe(looser)).is_seen and attempt.abilities.may_ask:
            ask_which(attempt, description, [(thing, 1.0) for thing in fitting(near)], lead)
    question = Question("which", attempt.errand, attempt.index, description, situation.scene.things)
    attempt.ask(lead if places else f"{lead} What else might I call it?", question)


def _exists(attempt: Attempt, part: Description) -> bool:
    return attempt.situation.graph.ground(part).is_seen


def _is_only_a_setting(part: Description, whole: Description) -> bool:
    """ "In the pantry" can go unchecked, so an unknown pantry needs no lesson."""
    return any(trait.landmarks == (part,) and trait.symbol in ("in", "on") for trait in whole.having("relation"))


def _settled(description: Description) -> int:
    """1 if the user has already picked out the one candidate, which leaves nothing to ask."""
    return int(len(description.traits) == 1 and any(len(trait.ids) == 1 for trait in description.having("among")))


def _are_together(things: list[Thing]) -> bool:
    return all(distance(things[0], other) <= 3 for other in things)


def _note_unchecked(attempt: Attempt, belief: Belief, thing: Thing) -> None:
    """What is not known contradicts nothing, but may only be taken on trust where it could not change the choice."""
    description = belief.description
    inner = [trait for part in [*description.parts()][1:] for trait in part.having("quality")]
    unchecked: list[Trait] = [*belief.unchecked(thing), *inner]
    if not unchecked:
        return
    words = quoted(map(said, unchecked), "or")
    alone = len(fitting(attempt.situation.believe(description.only(*NOUNS)))) == 1
    if (alone and description.having(*NOUNS)) or all(trait.family in ("colour", "attribute") for trait in unchecked):
        attempt.caveats.append(f"I couldn't check {words}.")
    else:
        attempt.worries.append(f"I can't check {words}.")
