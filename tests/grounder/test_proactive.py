from dataclasses import replace
from itertools import islice
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.clutter import clutter
from corpora.scenes import COLOURS, room
from dialog.deciding.responding import hear
from dialog.previewing.anticipation import foresee
from dialog.state.discourse import Discourse
from dialog.state.moment import Moment
from grounder import phrasebook
from grounder.cache import Cache
from grounder.lexicon.entry import Entry
from grounder.proactive import Habits, grounded_phrases
from grounder.situation import Grounder
from tests.worlds import FLAT, talking, until
from world.geometry import Pose
from world.scene import Thing

SENTENCES = (
    "go to the {colour} {kind}",
    "go to the {kind}",
    "where is the leftmost {kind}",
    "where is the {kind} on the right",
    "where is the {kind} next to the {colour} {other}",
    "where is the {kind} behind the nearest {other}",
    "where is the {kind} in the middle",
    "where is the {kind} by itself",
    "where is the nearest {kind} in the row",
    "where is the {kind} closest to me",
    "where is the dax",
    "none",
    "2",
)


class Counting(Cache):
    asked = misses = 0

    def get(self, key, work, *more):
        def counted():
            self.misses += 1
            return work()

        self.asked += 1
        return super().get(key, counted, *more)


def changed(rng, scene, entries):
    things, one = list(scene.things), rng.randrange(len(scene.things))
    match rng.choice(["move", "nudge", "add", "remove", "recolour", "rename", "drive", "speaker", "word", "name"]):
        case "move":
            things[one] = things[one]._replace(x=rng.uniform(1, 8), y=rng.uniform(-4, 4))
        case "nudge":
            things[one] = things[one]._replace(size=rng.uniform(0.2, 0.6))
        case "add":
            things.insert(
                one, things[one]._replace(id=f"new{rng.random()}", x=rng.uniform(1, 12), y=rng.uniform(-6, 6))
            )
        case "remove" if len(things) > 2:
            del things[one]
        case "recolour":
            things[one] = things[one]._replace(colour=rng.choice(COLOURS))
        case "rename":
            things[one] = things[one]._replace(kind=rng.choice(things).kind)
        case "drive":
            return replace(scene, robot=Pose(rng.uniform(-1, 1), rng.uniform(-1, 1), rng.uniform(-1, 1))), entries
        case "speaker":
            return replace(scene, speaker=rng.choice([None, Pose(9, rng.uniform(-3, 3), 3)])), entries
        case "word":
            return scene, (Entry("dax", "kind", things[one].kind),)
        case "name":
            return scene, (Entry("dax", "name", things[one].id),)
    return replace(scene, things=tuple(things)), entries


@settings(max_examples=25)
@given(st.integers(0, 100_000))
def test_the_cache_never_changes_an_answer(seed):
    rng = Random(seed)
    scene, entries = room(rng), ()
    cached, said, discourses = Grounder(cache=Counting()), [], [Discourse(scene.robot)] * 2
    for _ in range(20):
        if rng.random() < 0.5:
            scene, entries = changed(rng, scene, entries)
        list(islice(foresee(cached.situation(scene, entries), Habits()), rng.choice([0, 0, 12])))
        thing, other = rng.choice(scene.things), rng.choice(scene.things)
        fresh = rng.choice(SENTENCES).format(colour=thing.colour, kind=thing.kind, other=other.kind)
        said.append(text := rng.choice([fresh, *said[-4:]]))
        cold = Grounder(cache=Cache(0)).situation(scene, entries)
        situations = cached.situation(scene, entries), cold
        warm, afresh = (hear(text, *pair) for pair in zip(discourses, map(Moment, situations), strict=True))
        assert warm.turn(text, scene.robot).record() == afresh.turn(text, scene.robot).record()
        discourses = [warm.discourse, afresh.discourse]
    assert cached.cache.misses < cached.cache.asked


def warmed(scene):
    grounder = Grounder(cache=Counting())
    list(foresee(grounder.situation(scene), Habits()))
    return grounder


def test_understanding_and_questions_reuse_what_was_grounded_while_idle():
    grounder = warmed(FLAT.scene)
    misses = grounder.cache.misses
    decision = hear("go to the blue ball", Discourse(Pose()), Moment(grounder.situation(FLAT.scene)))
    assert len(decision.question.options) == 2
    assert grounder.cache.misses == misses


def test_most_of_the_cache_survives_one_thing_moving_and_the_robot_keeps_what_is_not_about_it():
    scene = clutter(Random(3), 300)
    first, *rest = scene.things

    def work_left(changed):
        grounder = warmed(scene)
        before = grounder.cache.misses
        list(foresee(grounder.situation(changed), Habits()))
        return (grounder.cache.misses - before) / before

    assert 0 < work_left(replace(scene, things=(first._replace(x=first.x + 0.4), *rest))) <= 0.2
    assert 0 < work_left(replace(scene, robot=Pose(1, 0, 0.3))) < 1


def test_the_cache_is_bounded():
    grounder = Grounder(cache=Cache(3000))
    list(foresee(grounder.situation(clutter(Random(0), 100)), Habits()))
    assert 0 < grounder.cache.weight <= 3000


def test_what_was_said_lately_and_what_is_being_typed_come_first():
    situation = Grounder().situation(FLAT.scene)

    def first(habits, typed=""):
        return next(grounded_phrases(situation, habits, typed)).text

    habits = Habits()
    assert "ball" in first(habits) or "table" in first(habits)
    assert "door" in first(habits, "go to the white do")
    habits.note(situation.parser.read("the couch")[0].clauses[0].target)
    assert "couch" in first(habits)


def test_what_is_in_view_comes_first():
    things = (Thing("a", "lamp", -1.5, 0), Thing("b", "desk", 2.5, 0))
    assert next(grounded_phrases(Grounder().situation(replace(FLAT.scene, things=things)), Habits())).text == "the desk"


def test_every_generated_phrase_is_read_back_as_it_was_meant():
    situation = Grounder().situation(clutter(Random(1), 30, twins=4))
    for noun_phrase in grounded_phrases(situation, Habits()):
        assert situation.parser.read(noun_phrase.text)[0].clauses[0].target == phrasebook.meaning(noun_phrase)


def test_the_conversation_fills_the_cache_while_the_user_is_idle_and_then_rests(monkeypatch):
    rested = []
    monkeypatch.setattr("dialog.previewing.anticipation.frequencies", lambda: rested.append(True))
    with talking() as say:
        until(lambda: rested)
        assert "the nearest blue ball" in [one.text for one in say.conversation.complete("go to the nea")]
    assert rested == [True]
