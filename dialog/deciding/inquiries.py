"""Answers questions about the world and the robot, from what is known and nothing else."""

from dialog.deciding import choosing
from dialog.deciding.attempt import Attempt
from dialog.deciding.unknowns import presumed
from dialog.state.narration import plan
from dialog.state.steps import Photo
from grounder.catalogue import UNFAMILIAR
from grounder.lexicon.rules import describe as describe_entry
from grounder.meaning import Clause, Description, Trait, among, just
from grounder.parsing.semantics import both
from nlg import explaining
from nlg.describing import name
from nlg.wording import a, echo, heading, inventory, listed, metres, quoted, sentence, whereabouts
from world.geometry import distance
from world.scene import Thing

MOST_NAMED = 3


def see(attempt: Attempt, clause: Clause) -> None:
    scene = attempt.situation.scene
    if not scene.things:
        return _nothing_known(attempt)
    return attempt.say(f"{'I see' if scene.complete else 'So far I have seen'} {inventory(scene.things)}.")


def exists(attempt: Attempt, clause: Clause) -> None:
    if not attempt.situation.scene.things:
        return _nothing_known(attempt)
    found = _found(attempt, clause)
    if len(found) == 1:
        return attempt.say(f"Yes: {name(attempt.situation, found[0])}, {whereabouts(attempt.status.pose, found[0])}.")
    return attempt.say(f"Yes: {inventory(found)}.") if found else _none(attempt, clause, "No. ")


def where(attempt: Attempt, clause: Clause) -> None:
    found, robot = _found(attempt, clause), attempt.status.pose
    if len(found) == 1:
        attempt.say(sentence(f"{name(attempt.situation, found[0])} is {whereabouts(robot, found[0])}"))
    elif found:
        nearest = sorted(found, key=lambda thing: distance(robot, thing))[:MOST_NAMED]
        lead = "" if len(found) <= MOST_NAMED else f" The nearest {MOST_NAMED}:"
        attempt.say(f"That fits {inventory(found)}.{lead} {'; '.join(whereabouts(robot, one) for one in nearest)}.")
    else:
        _none(attempt, clause)


def count(attempt: Attempt, clause: Clause) -> None:
    found = _found(attempt, clause)
    lead = "I count" if attempt.situation.scene.complete else "So far I count"
    if len({(thing.kind, thing.colour) for thing in found}) == 1 and len(found) > 1:
        attempt.say(f"{lead} {inventory(found)}.")
    else:
        attempt.say(f"{lead} {len(found)}: {inventory(found) or 'none'}.")


def what(attempt: Attempt, clause: Clause) -> None:
    if not attempt.situation.scene.things:
        return _nothing_known(attempt)
    found = _found(attempt, clause)
    if not found:
        return _none(attempt, clause)
    names = [name(attempt.situation, thing) for thing in found] if len(found) <= MOST_NAMED else [inventory(found)]
    return attempt.say(sentence(listed(names)))


def how_far(attempt: Attempt, clause: Clause) -> None:
    thing, robot, situation = _one(attempt, clause.target), attempt.status.pose, attempt.situation
    if clause.other and not any(person.symbol == "robot" for person in clause.other.having("person")):
        other = _one(attempt, clause.other)
        source = "you" if clause.other.having("person") else name(situation, other)
        attempt.say(sentence(f"{name(situation, thing)} is {distance(thing, other):.1f} m from {source}"))
    else:
        attempt.say(sentence(f"{name(situation, thing)} is {whereabouts(robot, thing)}"))


def colour(attempt: Attempt, clause: Clause) -> None:
    things = choosing.every(attempt, clause.target) if clause.target and clause.target.is_plural else None
    colours = list(dict.fromkeys(thing.colour for thing in things or [_one(attempt, clause.target)] if thing.colour))
    attempt.say(f"{'They are' if things else 'It is'} {listed(colours)}." if colours else "I don't know its colour.")


def size(attempt: Attempt, clause: Clause) -> None:
    across = _one(attempt, clause.target).size
    attempt.say(f"It is {metres(across)} across at its widest." if across else "I don't know its size.")


def check(attempt: Attempt, clause: Clause) -> None:
    thing, claim = _one(attempt, clause.target), clause.other or Description()
    # "Nearest" and "big" compare it with its like. Anything else is true or false of it alone.
    field = (
        (clause.target or claim).only("kind") if claim.having("rank", "size") else just(among(frozenset({thing.id})))
    )
    belief = attempt.situation.believe(both(field, claim.without("ellipsis")) or claim)
    itself = f"{name(attempt.situation, thing)}, {whereabouts(attempt.status.pose, thing)}"
    holds = thing in belief.fitting() and sum(chance for _, chance in belief.ranked) >= choosing.SURE_ENOUGH
    if belief.unchecked(thing) or claim.having("novel"):
        attempt.say(f"I can't tell. It is {itself}.")
    else:
        attempt.say(f"{'Yes' if holds else 'No'}. It is {itself}.")


def compare(attempt: Attempt, clause: Clause) -> None:
    pair = among(frozenset(_one(attempt, one).id for one in (clause.target, clause.other)))
    belief = attempt.believe(just(pair, pair._replace(family="rank", symbol=clause.text or "near", ids=frozenset())))
    attempt.focus = [belief.top[0]]
    attempt.say(sentence(name(attempt.situation, belief.top[0])) if belief.top[1] > 0.7 else "They are about the same.")


def pose(attempt: Attempt, clause: Clause) -> None:
    robot, situation = attempt.status.pose, attempt.situation
    nearest = min(situation.graph.catalogue.things, key=lambda thing: distance(robot, thing), default=None)
    attempt.say(f"I'm at x = {robot.x:.1f} m, y = {robot.y:.1f} m, facing {heading(robot.yaw)}.")
    if nearest:
        attempt.say(sentence(f"{name(situation, nearest)} is {whereabouts(robot, nearest)}"))


def doing(attempt: Attempt, clause: Clause) -> None:
    attempt.say(f"My plan is to {plan(attempt.discourse.steps)}." if attempt.busy else "I'm standing still.")


def battery(attempt: Attempt, clause: Clause) -> None:
    level = attempt.status.battery
    attempt.say("This robot doesn't tell me its battery level." if level is None else f"My battery is at {level:.0%}.")


def learned(attempt: Attempt, clause: Clause) -> None:
    words = list(dict.fromkeys(entry.word for entry in attempt.situation.entries))
    latest = f"{len(words)} words, most lately " if len(words) > 10 else ""
    attempt.say(f"I have learned {latest}{quoted(words[-10:])}." if words else "I haven't been taught any words yet.")


def places(attempt: Attempt, clause: Clause) -> None:
    names = list(attempt.situation.places)
    attempt.say(f"I know {quoted(names[:20])}." if names else 'None yet. Say "this is the kitchen" to name where I am.')


def define(attempt: Attempt, clause: Clause) -> None:
    situation, word = attempt.situation, clause.word
    entry = next((one for one in situation.entries if one.word == word and one.site in ("", situation.site)), None)
    named = situation.thing(entry.meaning) if entry and entry.category == "name" else None
    if entry:
        attempt.say(f'"{word}" is {name(situation, named) if named else describe_entry(entry)}.')
    elif situation.parser.vocabulary.senses(word):
        attempt.say(f'"{word}" is a word that I knew from the start.')
    else:
        attempt.say(f'I don\'t know "{word}". You can tell me: "{a(word)} is a box", or "call the ... {word}".')


def why(attempt: Attempt, clause: Clause) -> None:
    if not attempt.discourse.choice:
        return attempt.say("I haven't had to choose anything yet.")
    belief, chosen, said_from = attempt.discourse.choice
    then = attempt.situation.seen_from(said_from)  # "the farthest one" is the nearest once the robot is there
    if attempt.discourse.passed_over:
        return attempt.say("I couldn't tell which one you meant, so I asked, and went by your answer.")
    if clause.act == "why":
        return attempt.say(explaining.why(then, belief, chosen))
    runner_up = next((thing for thing, _ in belief.grounding.ranked() if thing.id != chosen.id), None)
    other = then.believe(clause.target) if clause.target else None
    rival = other.top[0] if other and other.is_seen else runner_up
    return attempt.say(explaining.why_not(then, belief, chosen, rival) if rival else "Nothing else fitted.")


def _one(attempt: Attempt, description: Description | None) -> Thing:
    return choosing.one(attempt, description or Description())


def _found(attempt: Attempt, clause: Clause) -> list[Thing]:
    """All that fit, with no question asked."""
    description = presumed(attempt.situation, clause.target or Description())
    if any(part.having("pronoun") for part in description.parts()):
        return [choosing.one(attempt, description)]
    belief = attempt.believe(description)
    unknown = [trait.symbol for part in belief.description.parts() for trait in part.having("novel", "quality")]
    if unknown:
        attempt.say(f"I don't know the word {quoted(unknown)}.")
    if any(part.having("novel") for part in belief.description.parts()):
        return []
    if (
        belief.is_seen
        and belief.top[0].kind is None
        and description.having("kind")[:1] not in ([], [Trait("kind", UNFAMILIAR)])
    ):
        attempt.say(f"I'm not sure what {a(description.having('kind')[0].symbol)} looks like.")
        return []
    sure = belief.is_seen and belief.top[1] >= choosing.SURE_ENOUGH and not description.is_plural
    attempt.focus = found = [belief.top[0]] if sure else belief.fitting()
    return found


def _none(attempt: Attempt, clause: Clause, lead: str = "") -> None:
    missing = echo(clause.target or Description())
    known = "I don't know of any" if attempt.situation.scene.complete else "So far I have seen no"
    attempt.say(f"{lead}{known} {missing}.")


def _nothing_known(attempt: Attempt) -> None:
    attempt.say("I don't know of any objects here" + (", so I'll show you." if attempt.abilities.has_camera else "."))
    attempt.steps += [Photo()] * attempt.abilities.has_camera
