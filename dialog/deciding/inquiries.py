"""Answers questions about the world and the robot, from what is known and nothing else."""

from collections.abc import Sequence

from dialog.deciding import choosing, directing, talk
from dialog.deciding.attempt import Attempt, Hitch, ask, handles
from dialog.deciding.discovering import unknown_room
from dialog.deciding.unknowns import presumed
from dialog.state.steps import Photo
from grounder.acts import Act
from grounder.building import PLACE
from grounder.catalogue import UNFAMILIAR
from grounder.lexicon.rules import describe as describe_entry
from grounder.meaning import Clause, Description, Family, Trait, among, just
from grounder.parsing.people import is_a_given_name
from grounder.parsing.semantics.descriptions import both
from nlg import explaining
from nlg.proposing import is_someone
from nlg.replies import Say, Sentence
from nlg.wording import echo, inventory, said, whereabouts
from world.geometry import distance
from world.rooms.polygons import area
from world.scene import Thing

MOST_NAMED = 3
MOST_WORDS = 10
MOST_PLACES = 20
DETOUR = 1.2  # times the straight line
CLEARLY = 0.7  # the belief that one of two is the nearer, or the bigger


@handles(Act.SEE, Act.EXISTS, Act.WHAT, Act.WHERE, Act.COUNT)
def list_things(attempt: Attempt, clause: Clause) -> Hitch | None:
    scene, act = attempt.situation.scene, clause.act
    target = clause.target or Description()
    is_about_rooms = any(noun.symbol in attempt.situation.building.nouns for noun in target.having(Family.KIND))
    if not (scene.things or is_about_rooms or target.having(Family.NAME)) and act not in (Act.WHERE, Act.COUNT):
        can_show = attempt.moment.has_camera and not (attempt.moment.is_busy or target.mentions(Family.NAME))
        attempt.say(Say.WILL_PHOTOGRAPH() if can_show else Say.NO_OBJECTS())
        return attempt.take(Photo()) if can_show else None
    if act is Act.SEE:
        known = Say.KNOWN_OF if attempt.situation.building.rooms[1:] else Say.IN_SIGHT
        return attempt.say((known if scene.complete else Say.SEEN_SO_FAR)(scene.things))
    if target.having(Family.NOVEL) and is_a_given_name(name := echo(target)):
        return attempt.say(Say.STRANGER(name.title()))
    if act is Act.WHERE and (name := unknown_room(attempt, target)):
        return attempt.say(Say.UNKNOWN_PLACE(name))
    if unread := _unread_things(attempt):
        return ask(Say.NOT_UNDERSTOOD(unread), Say.CANT_TELL())
    if act is Act.COUNT and (rooms := _each_room(attempt, target)):
        return _count_by_room(attempt, target._replace(within=None), rooms)
    if isinstance(found := _found(attempt, clause), Hitch):
        return found
    if found and act is not Act.WHERE and (doubt := _unverifiable(attempt, found)):
        return attempt.say(doubt)
    if act is Act.COUNT or (act is Act.EXISTS and found and 1 < target.number != len(found)):  # "are there three?"
        return attempt.say((Say.COUNT if scene.complete else Say.COUNT_SO_FAR)(found))
    if not found and target.mentions(Family.NOVEL) and not target.having(Family.NOVEL) and act is Act.EXISTS:
        return attempt.say(Say.CANT_TELL())  # it is where they are to be that is unknown
    if not found:
        attempt.says += [] if act in (Act.WHAT, Act.WHERE) else [Say.NO()]
        if target.having(Family.NAME) and (named := attempt.situation.believe(target.only(Family.NAME)).fitting()):
            return attempt.say(Say.IS_AT(name := attempt.name(named[0]), _where(attempt, named[0], name)))
        return attempt.say((Say.NONE_KNOWN if scene.complete else Say.NONE_SEEN)(target))
    if act is Act.WHAT:
        return attempt.say(Say.THESE(_listing(attempt, found)))
    nearest = sorted(found, key=lambda thing: distance(attempt.pose, thing))[:MOST_NAMED]
    if len(found) == 1:
        name = attempt.name(found[0]).removesuffix(f" {found[0].roughly}")
        return attempt.say((Say.IS_AT if act is Act.WHERE else Say.YES_ONE)(name, _where(attempt, found[0], name)))
    spots = [_where(attempt, thing) for thing in nearest]
    several = Say.YES_SEVERAL if act is not Act.WHERE else Say.FITS if len(found) <= MOST_NAMED else Say.FITS_MANY
    return attempt.say(several(found, spots, MOST_NAMED))


@handles(Act.DISTANCE)
@choosing.about_one
def how_far(attempt: Attempt, clause: Clause, thing: Thing) -> Hitch | None:
    if not clause.other or Trait(Family.PERSON, "robot") in clause.other.traits:
        attempt.say(Say.IS_AT(attempt.name(thing), whereabouts(attempt.pose, thing)))
        metres = directing.metres_to(attempt, thing)
        is_a_detour = metres and metres > DETOUR * distance(attempt.pose, thing)
        return attempt.say(Say.BY_THE_DOORS(metres)) if is_a_detour else None
    if isinstance(other := choosing.one(attempt, clause.other), Hitch):
        return other
    source = "you" if clause.other.having(Family.PERSON) else attempt.name(other)
    return attempt.say(Say.APART(attempt.name(thing), distance(thing, other), source))


@handles(Act.COLOUR)
def colour(attempt: Attempt, clause: Clause) -> Hitch | None:
    target = clause.target or Description()
    if isinstance(found := (choosing.every if target.is_plural else choosing.one)(attempt, target), Hitch):
        return found
    colours = list(dict.fromkeys(thing.colour for thing in attempt.focus if thing.colour))
    return attempt.say(
        (Say.NO_COLOUR if not colours else Say.HAVE_COLOURS if target.is_plural else Say.HAS_COLOUR)(colours)
    )


@handles(Act.SIZE)
@choosing.about_one
def size(attempt: Attempt, clause: Clause, thing: Thing) -> None:
    building = attempt.situation.building
    if thing.id in building.numbers:
        attempt.say(Say.HAS_AREA(area(building.rooms[building.numbers[thing.id]].polygon)))
    else:
        attempt.say(Say.HAS_SIZE(thing.size) if thing.size else Say.NO_SIZE())


@handles(Act.CHECK)
@choosing.about_one
def check(attempt: Attempt, clause: Clause, thing: Thing) -> None:
    claim = clause.other or Description()
    # "Nearest" and "big" compare it with its like. Anything else is true or false of it alone.
    is_relative = claim.having(Family.RANK, Family.SIZE)
    field = (clause.target or claim).only(Family.KIND) if is_relative else just(among([thing]))
    belief = attempt.situation.believe(both(field, claim.without(Family.ELLIPSIS)) or claim)
    holds = thing in belief.fitting() and sum(chance for _, chance in belief.ranked) >= choosing.SURE_ENOUGH
    is_unknown = belief.unchecked(thing) or claim.having(Family.NOVEL) or _mere_spot(attempt, claim)
    attempt.say(Say.CANT_TELL() if is_unknown else Say.YES() if holds else Say.NO())
    if Trait(Family.PERSON, "robot") in (clause.target or claim).traits:
        pose(attempt, clause)
    else:
        say = Say.IS_AT if thing.kind == "person" and thing.names else Say.IT_IS
        attempt.say(say(name := attempt.name(thing), _where(attempt, thing, name)))


@handles(Act.COMPARE)
@choosing.about_one
def compare(attempt: Attempt, clause: Clause, thing: Thing) -> Hitch | None:
    if isinstance(other := choosing.one(attempt, clause.other or Description()), Hitch):
        return other
    winner, chance = attempt.believe(just(among([thing, other]), Trait(Family.RANK, clause.text or "near"))).top
    attempt.focus = (winner,)
    return attempt.say(Say.THESE([attempt.name(winner)]) if chance > CLEARLY else Say.ALIKE())


@handles(Act.POSE)
def pose(attempt: Attempt, clause: Clause) -> None:
    robot, building = attempt.pose, attempt.situation.building
    if room := building.room_of(robot):
        attempt.say(Say.IN_ROOM(attempt.name(room)))
    attempt.say(Say.POSE(robot))
    marks = (
        one for one in attempt.situation.graph.catalogue.things if one.id not in building.hearts and not one.roughly
    )
    if nearest := min(marks, key=lambda one: distance(robot, one), default=None):
        attempt.say(Say.IS_AT(attempt.name(nearest), whereabouts(robot, nearest)))


@handles(Act.DOING)
def doing(attempt: Attempt, clause: Clause) -> None:
    plan = [step.told() for step in attempt.discourse.intended]
    attempt.say(Say.PLAN(plan) if attempt.moment.is_busy else Say.AT_REST())


@handles(Act.BATTERY)
def battery(attempt: Attempt, clause: Clause) -> None:
    attempt.say(Say.NO_BATTERY() if attempt.moment.battery is None else Say.BATTERY(attempt.moment.battery))


@handles(Act.CLOCK)
def clock(attempt: Attempt, clause: Clause) -> None:
    attempt.say(Say.TIME_IS(attempt.moment.time.local))


@handles(Act.LEARNED)
def learned(attempt: Attempt, clause: Clause) -> None:
    words = list(dict.fromkeys(entry.word for entry in attempt.situation.entries))
    some = Say.MANY_WORDS if len(words) > MOST_WORDS else Say.WORDS
    attempt.say(some(words[-MOST_WORDS:], len(words)) if words else Say.NO_WORDS())


@handles(Act.PLACES)
def places(attempt: Attempt, clause: Clause) -> None:
    building = attempt.situation.building
    names = [*dict.fromkeys([*building.places, *(room.names[0] for room in building.rooms if room.names)])]
    attempt.say(Say.PLACES(names[:MOST_PLACES]) if names else Say.NO_PLACES())


@handles(Act.DEFINE)
def define(attempt: Attempt, clause: Clause) -> None:
    situation, word = attempt.situation, clause.word
    entry = next((one for one in situation.entries if one.word == word and one.site in ("", situation.site)), None)
    named = situation.thing(entry.meaning) if entry and entry.category == "name" else None
    if entry:
        attempt.say(Say.MEANING(word, attempt.name(named) if named else describe_entry(entry)))
    else:
        attempt.say(Say.BUILT_IN(word) if situation.parser.vocabulary.senses(word) else Say.UNDEFINED(word))


@handles(Act.WHY, Act.WHY_NOT)
def why(attempt: Attempt, clause: Clause) -> Hitch | None:
    if not clause.target and attempt.discourse.has_refused:
        return talk.say_again(attempt, clause)
    if not attempt.topic.choice:
        return attempt.say(Say.NO_CHOICE_YET())
    if attempt.topic.passed_over:
        return attempt.say(Say.AS_ANSWERED())
    belief, chosen, made_from = attempt.topic.choice
    then = attempt.situation.seen_from(made_from)  # "the farthest one" is the nearest once the robot is there
    if clause.act is Act.WHY:
        return attempt.say(Say.VERBATIM(explaining.why(then, belief, chosen)))
    runner_up = next((thing for thing, _ in belief.grounding.ranked() if thing.id != chosen.id), None)
    other = then.believe(clause.target) if clause.target else None
    rival = other.top[0] if other and other.is_seen else runner_up
    return attempt.say(Say.VERBATIM(explaining.why_not(then, belief, chosen, rival)) if rival else Say.NO_RIVAL())


def _unread_things(attempt: Attempt) -> list[str]:
    """Whether "anyone is using the printer" is not answered by whether there is anyone."""
    senses = attempt.situation.parser.vocabulary.senses
    unread = [doubt.word for doubt in attempt.errand.doubts if not doubt.taken_as]
    labels = {sense.label for words in unread for word in words.split() for sense in senses(word)}
    return unread if labels & {"KIND", "NAME"} and len(attempt.errand.tasks) == 1 else []


def _each_room(attempt: Attempt, target: Description) -> list[Thing]:
    rooms = attempt.situation.believe(target.within).fitting() if target.within else []
    return rooms if all(one.id in attempt.situation.building.numbers for one in rooms) else []


def _count_by_room(attempt: Attempt, counted: Description, rooms: list[Thing]) -> Hitch | None:
    room_of, things = attempt.situation.building.room_of, attempt.believe(counted).fitting()
    held = {attempt.name(room): [one for one in things if room_of(one) == room] for room in rooms}
    attempt.says += [Say.KNOWN_IN(room, inside) for room, inside in held.items() if inside][:MOST_PLACES]
    found = [one for inside in held.values() for one in inside]
    return attempt.say((Say.COUNT if attempt.situation.scene.complete else Say.COUNT_SO_FAR)(found))


def _listing(attempt: Attempt, found: Sequence[Thing]) -> list[str]:
    building = attempt.situation.building
    have_names = all(one.kind == PLACE or is_someone(one) for one in found)
    if len(found) <= (MOST_PLACES if have_names else MOST_NAMED):
        return [*map(attempt.name, found)]
    named = [one for one in found if one.id in building.numbers and building.rooms[building.numbers[one.id]].names]
    rest = [one for one in found if one not in named[:MOST_PLACES]]
    return [*map(attempt.name, named[:MOST_PLACES]), inventory(rest).replace(" ", " other " if named else " ", 1)]


def _where(attempt: Attempt, thing: Thing, name: str = "") -> str:
    """Its room is left out if the `name` that it is given already tells it."""
    building, spot = attempt.situation.building, whereabouts(attempt.pose, thing)
    room = None if thing.id in building.numbers or thing.id in building.doors else building.room_of(thing)
    if attempt.task.clause.act is Act.FIND_OUT:  # it will be told from somewhere else
        return (
            f"in {attempt.name(room)}" if room and not name.endswith(room.id) else f"at ({thing.x:.1f}, {thing.y:.1f})"
        )
    is_news = room and len(building.rooms) > 1 and not (name.endswith(room.id) or thing.roughly)
    return f"in {attempt.name(room)}, {spot}" if room and is_news else spot


def _mere_spot(attempt: Attempt, description: Description) -> Thing | None:
    """The place that something is said to be in, if it has no outline to be inside of."""
    situation = attempt.situation
    holders = (one.landmarks[0] for one in description.having(Family.RELATION) if one.symbol == "in")
    marks = (mark for holder in holders for mark in situation.believe(holder).fitting())
    return next((mark for mark in marks if mark.kind == PLACE and mark.id not in situation.building.numbers), None)


def _unverifiable(attempt: Attempt, found: tuple[Thing, ...]) -> Sentence | None:
    """What is not known contradicts nothing, but that is no ground for a "yes"."""
    if not (belief := attempt.belief):
        return None
    if spot := _mere_spot(attempt, belief.description):
        return Say.ONLY_A_SPOT(attempt.name(spot))
    unchecked = [belief.unchecked(thing) for thing in found[:MOST_NAMED]]
    return Say.UNCHECKABLE([*map(said, unchecked[0])]) if all(unchecked) else None


def _found(attempt: Attempt, clause: Clause) -> tuple[Thing, ...] | Hitch:
    """All that fit. Only a pronoun that stands for nothing draws a question."""
    description = presumed(attempt.situation, clause.target or Description())
    if description.mentions(Family.PRONOUN):
        return thing if isinstance(thing := choosing.one(attempt, description), Hitch) else (thing,)
    belief, kinds = attempt.believe(description), [trait.symbol for trait in description.having(Family.KIND)]
    if new := [one.symbol for part in belief.description.parts() for one in part.having(Family.NOVEL, Family.QUALITY)]:
        attempt.say(Say.UNKNOWN_WORD(new))
    if belief.description.mentions(Family.NOVEL):
        return ()
    if belief.is_seen and belief.top[0].kind is None and kinds[:1] not in ([], [UNFAMILIAR]):
        attempt.say(Say.UNKNOWN_LOOK(kinds[0]))
        return ()
    is_sure = (
        belief.is_seen and belief.top[1] >= min(choosing.SURE_ENOUGH, attempt.task.trust) and not description.is_plural
    )
    attempt.focus = (belief.top[0],) if is_sure else tuple(belief.fitting())
    return attempt.focus
