"""Reads a task in the light of the rooms: "count the chairs" after going to the lab, and "the kitchen table"."""

from dialog.state.moment import Moment
from dialog.state.plan import Task
from dialog.state.steps import Face, GoTo, LookAround
from dialog.state.topic import Topic
from grounder.acts import Act, Role
from grounder.building import PLACE, ROOM
from grounder.cues import Cue
from grounder.lexicon import builtin
from grounder.meaning import GATES, NOUNS, SEVERAL, Clause, Description, Family, Trait, among, just
from grounder.situation import Situation
from world.geometry import distance
from world.scene import Thing

_OF_A_ROOM = frozenset({Act.COUNT, Act.EXISTS, Act.WHAT})
_PLACING = (Family.RELATION, Family.BETWEEN, Family.AMONG, Family.NAME, Family.PERSON, Family.PRONOUN)
_ON_TOP = Trait(Family.SIDE, "top")
_CUPBOARDS = frozenset({"cupboard", "wardrobe", "drawer", "dresser", "trash can", "bag", "backpack", "sink", "bathtub"})


def in_its_room(task: Task, topic: Topic, moment: Moment) -> Task:
    if not moment.situation.building.rooms or task.clause.act.is_a(Role.LESSON) or task.clause.negated:
        return task
    task = task.rewritten(lambda part: _by_its_room(part, moment.situation))
    clause = scoped(task.clause, topic, moment)
    return task if clause == task.clause else task._replace(clause=clause, rivals=())


def scoped(clause: Clause, topic: Topic, moment: Moment) -> Clause:
    """A question that names no place is about the room just reached. So is "the desk", if that room has one."""
    if Cue.EVERYWHERE in clause.cues:
        return clause
    if about_it := _of_the_thing_reached(clause, topic, moment.situation):
        return about_it
    if not (room := room_reached(topic, moment)):
        return clause
    inside, target = _inside(room), clause.target
    if clause.act is Act.SEE:
        return Clause(Act.WHAT, Description(frozenset({inside}), SEVERAL))
    if clause.act is Act.CHECK and clause.other == Description():  # "is Anna there?"
        return clause._replace(other=just(inside))
    if not target or target.having(*_PLACING) or target.shape or target.within or _is_of_rooms(target, moment):
        return clause
    if clause.act in _OF_A_ROOM and not any(one.symbol in ("near", "far") for one in target.having(Family.RANK)):
        return clause._replace(target=target.plus(inside))
    is_plain = target == target.only(*GATES)._replace(quantifier=target.quantifier) and target.quantifier != "all"
    is_local = clause.act.is_a(Role.MOTION, Role.DESCRIPTION, Role.SIGHTED) or clause.act is Act.PHOTO
    if is_plain and is_local and room_reached(topic, moment, for_its_own_sake=True):
        believe = moment.situation.believe
        is_there = believe(target.plus(inside)).is_seen
        if clause.act is Act.FIND and moment.situation.scene.complete and not is_there:
            return Clause(Act.EXISTS, target.plus(inside))  # it was to be looked for there, and nowhere else
        if is_there and len(believe(target).fitting()) > 1:
            return clause._replace(target=target.plus(inside))
    return clause


def _of_the_thing_reached(clause: Clause, topic: Topic, situation: Situation) -> Clause | None:
    """ "Go to the shelf and count the books" is about those on it, if it has any."""
    drive, target = topic.steps_so_far[-1] if topic.steps_so_far else None, clause.target or Description()
    if not (isinstance(drive, GoTo | Face) and isinstance(drive.target, Thing)) or target.having(*_PLACING):
        return None
    if clause.act in (*_OF_A_ROOM, Act.FIND) and drive.target.kind != "person":
        contents, holder = target._replace(traits=target.traits - {_ON_TOP}), just(among([drive.target]))
        for held in (contents.plus(Trait(Family.RELATION, way, (holder,))) for way in ("on", "in")):
            belief = situation.believe(held)
            if belief.is_seen and distance(belief.top[0], drive.target) <= drive.target.radius:
                return clause._replace(target=held)
    return None


def room_reached(topic: Topic, moment: Moment, *, for_its_own_sake: bool = False) -> Thing | None:
    """Where this command's latest drive ended. `for_its_own_sake`, only if the goal was that room."""
    drive = next((step for step in reversed(topic.steps_so_far) if step.travels), None)
    drive, building = drive.room if isinstance(drive, LookAround) else drive, moment.situation.building
    if not isinstance(drive, GoTo):
        return building.room_of(moment.pose) if drive and not for_its_own_sake else None
    room = building.room_of(drive.target)
    is_the_goal = room and not isinstance(drive.target, Thing) and drive.target.name == room.id
    return room if is_the_goal or not for_its_own_sake else None


def _inside(room: Thing) -> Trait:
    return Trait(Family.RELATION, "in", (just(Trait(Family.NAME, room.id)),))


def _is_of_rooms(description: Description, moment: Moment) -> bool:
    return any(noun.symbol in moment.situation.building.nouns for noun in description.having(Family.KIND))


def _by_its_room(phrase: Description, situation: Situation) -> Description:
    building = situation.building
    for word in phrase.having(Family.QUALITY):  # "the kitchen table"
        for room in (one for one in building.markers if word.symbol in one.names[:-1]):
            placed = phrase._replace(traits=phrase.traits - {word} | {_inside(room)})
            if situation.believe(placed).is_seen:
                return placed
        if theirs := _someones_room(phrase, word.symbol.removesuffix("s"), situation):
            return theirs
    for trait in (one for one in phrase.having(Family.RELATION) if one.symbol == "in" and not one.negated):
        place = trait.landmarks[0]
        is_a_room = any(noun.symbol in one.names for noun in place.having(*NOUNS) for one in building.markers)
        if is_a_room and (states := place.having(Family.ATTRIBUTE)):  # "people in the lab who are sitting"
            bare = trait._replace(landmarks=(place.without(Family.ATTRIBUTE),))
            return phrase._replace(traits=phrase.traits - {trait} | {bare, *states})
        things = [situation.thing(one) for mark in trait.landmarks[0].having(Family.AMONG) for one in mark.ids]
        thing = things[0] if len(things) == 1 else None  # "in there", of whatever was last spoken of
        if thing and (around := building.room_of(thing)) and (trait.view or not _may_hold(thing, phrase, situation)):
            return phrase._replace(traits=phrase.traits - {trait} | {_inside(around)})
    return phrase


def _someones_room(phrase: Description, name: str, situation: Situation) -> Description | None:
    """ "Anna's room" is the one that she is in. So is her office, if it could be one."""
    nouns = [noun.symbol for noun in phrase.having(Family.KIND, Family.NAME)]
    people = [one for one in situation.scene.things if one.kind == "person" and name in one.names]
    room = situation.building.room_of(people[0]) if len(people) == 1 and nouns in ([ROOM], ["office"]) else None
    is_private = room and (nouns == [ROOM] or "office" in room.id.split() or room.id.split()[-1][0].isdigit())
    return just(Trait(Family.NAME, room.id)) if room and is_private else None


def _may_hold(thing: Thing, contents: Description, situation: Situation) -> bool:
    kinds = builtin.kinds()
    holders = _CUPBOARDS | kinds.sorts["container"] | kinds.sorts["appliance"]
    return thing.kind != PLACE and (kinds.symbol(thing.kind or "") in holders or situation.believe(contents).is_seen)
