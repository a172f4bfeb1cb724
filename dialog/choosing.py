"""The act-or-ask policy: settles which thing a description means, or asks."""

from collections.abc import Sequence
from typing import NoReturn

from dialog.attempt import Attempt, Postponed
from dialog.errand import Question, rewritten
from dialog.guessing import guess
from dialog.steps import GoTo, Search
from dialog.unknowns import Suspects, Unknown, pinned, suspects, unknowns
from grounder import phrasebook
from grounder.belief import Belief
from grounder.meaning import GATES, Description, Trait
from grounder.parsing.anaphora import NOUNS
from grounder.parsing.composition import MOTIONS
from nlg.describing import name
from nlg.questions import Option, choose
from nlg.wording import a, echo, listed, quoted, said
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
    verb = "Is it" if word else "Do you mean"
    if errand.doubts:
        lead = f"{not_understood(errand.doubts)} {lead}".strip()
        if attempt.task.clause.act in ("go", "mention") and len(errand.tasks) == 1 and options and not word:
            verb, errand = "Shall I go to", errand._replace(doubts=())  # then an answer confirms the whole
    question = Question("meaning" if word else "which", errand, attempt.index, description, pool, options, word)
    if (
        not options
        and _moves(attempt)
        and not (errand.doubts or errand.unsure or (lead and not word))
        and attempt.index == 0
    ):
        robot = attempt.situation.scene.robot
        nearest = min(pool, key=lambda thing: distance(robot, thing))
        label = f"the nearest {phrasebook.noun_for(nearest).text}"
        reply = f"{lead} I can't tell them apart in words, so I'll drive to one. Is it this one?".strip()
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
    belief, sight = attempt.believe(description), attempt.abilities.sight
    whole = belief.description
    for part in whole.parts():
        if part.having("pronoun"):
            question = Question("which", attempt.errand, attempt.index, part, attempt.situation.scene.things)
            attempt.ask("Which one do you mean? We haven't spoken of any yet.", question)
    open_words = unknowns(attempt.as_said, sight, whole)
    for noun in (noun for part in whole.parts() for noun in part.having(*NOUNS) if open_words or not belief.is_seen):
        _refuse_if_elsewhere(attempt, noun.symbol)
    may_look = sight and _moves(attempt) and not whole.having("name") and _may_be_unseen(whole)
    in_doubt = open_words or not belief.is_seen or (sight and sight.is_doubtful(belief.top[0]))
    robot = attempt.situation.scene.robot
    may_be_more = sight and whole.quantifier == "all" and not sight.has_surveyed(robot)
    if may_look and (in_doubt or may_be_more) and not attempt.has_searched:
        attempt.steps.append(Search(whole, f"the {echo(whole)}", robot, attempt.abilities.may_ask))
        raise Postponed
    for lenient in (False, True) if attempt.abilities.may_ask else (False,):
        for unknown in open_words if (sight and may_look) or not lenient else ():
            if found := suspects(attempt.as_said, sight, unknown, whole, lenient=lenient):
                return _believed(attempt, _learned(attempt, unknown, found, whole))
    if may_look and (open_words or not belief.is_seen):
        attempt.refuse(f"I have looked everywhere that I can, and found no {echo(whole)}.")
    for phrase, word, _ in (unknown for unknown in open_words if unknown.is_new):
        question = Question("meaning", attempt.errand, attempt.index, phrase, attempt.situation.scene.things, (), word)
        attempt.ask(f'I don\'t know the word "{word}". Which thing do you mean?', question)
    if not belief.is_seen:
        _contradicted(attempt, belief)
    return belief


def _learned(attempt: Attempt, unknown: Unknown, found: Suspects, whole: Description) -> Description:
    """Ask what the word names. Where questions are barred, guess, and go on with the description that leaves."""
    situation, (phrase, word, is_new) = attempt.situation, unknown
    if attempt.abilities.may_ask:
        lead = f'I don\'t know the word "{word}".' if is_new else f"I'm not sure what {a(word)} looks like."
        ask_which(attempt, phrase, found, lead, word)
    thing, lesson = guess(situation, attempt.abilities.sight, word, found)
    attempt.lessons.append(lesson)
    attempt.say(f'I am guessing that "{word}" means {name(situation, thing)}.')
    return rewritten(whole, lambda part: pinned(situation, part, thing) if part == phrase else part)


def _refuse_if_elsewhere(attempt: Attempt, word: str) -> None:
    situation = attempt.situation
    entries = [entry for entry in situation.entries if entry.word == word]
    if entries and all(entry.site not in ("", situation.site) for entry in entries) and not situation.thing(word):
        how = f"this is the {word}" if entries[0].category == "place" else f"call the ... {word}"
        attempt.ask(f'I learned "{word}" on another map, so I won\'t drive by it here. Teach me again: "{how}".')


def _moves(attempt: Attempt) -> bool:
    return attempt.task.clause.act in (*MOTIONS, "mention", "remark")


def _may_be_unseen(description: Description) -> bool:
    return all(trait.negated for trait in description.having("among"))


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
