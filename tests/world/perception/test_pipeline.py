import math
import random
import threading

import pytest

from world.errors import BadInput
from world.geometry import Pose, distance
from world.perception.colours import PAINTS
from world.perception.snapshot import Snapshot
from world.scene import Thing

PLAIN = ["cube", "sphere", "cylinder"]
NEW = ["cone", "hydrant", "handle", "mailbox", "drill"]


def placed(kind, degrees=0, metres=1.5, colour="red", size=0.3):
    x, y, _ = Pose(yaw=math.radians(degrees)).advanced(metres)
    return Thing(f"{kind} at {degrees}", kind, x, y, colour, size)


def ring(rng, kinds):
    start, colours = rng.uniform(0, 360), ["green", "blue"]
    return [placed(kind, start + 45 * n, rng.uniform(1.1, 2.8), rng.choice(colours)) for n, kind in enumerate(kinds)]


def approach(rig, kind, degrees, ideal=False):
    """The snapshots of one approach, as they come back after a restart."""
    robot = rig(placed(kind, degrees, 2), ideal=ideal)
    for metres in (0, 1.3):
        (thing,) = robot.look(*Pose(yaw=math.radians(degrees)).advanced(metres))
    return [Snapshot.from_bytes(view.to_bytes()) for view in robot.perception.percepts.snapshots(thing.id)]


@pytest.mark.parametrize("noise", [0, 0.5, 2])
def test_at_first_it_names_the_plain_solids_only_and_places_everything(rig, noise):
    things = ring(random.Random(noise), PLAIN + NEW)
    robot = rig(*things, noise=noise)
    assert len(robot.look_around()) == len(things)
    assert robot.perception.recognised == set(PLAIN)
    for thing in things:
        seen = robot.at(thing)
        assert (seen.kind, seen.colour) == (thing.kind if thing.kind in PLAIN else None, thing.colour)
        assert distance(seen, thing) < 0.1
        assert seen.size == pytest.approx(0.3, abs=0.07)


@pytest.mark.parametrize("ideal", [False, True])
@pytest.mark.parametrize(("kind", "degrees"), [(kind, degrees) for kind in NEW for degrees in (0, 90, 215)])
def test_one_approach_teaches_a_kind_in_any_colour_from_any_side_and_no_other(rig, kind, degrees, ideal):
    things = ring(random.Random(f"{kind}{degrees}"), [*NEW, kind, kind, "cylinder"])
    robot = rig(*things, ideal=ideal)
    robot.look_around()
    robot.perception.learn({"koba": approach(rig, kind, degrees, ideal)})
    wanted = [{kind: "koba", "cylinder": "cylinder"}.get(thing.kind) for thing in things]
    assert [robot.at(thing).kind for thing in things] == wanted


def test_forgetting_a_kind_unnames_seen_and_remembered_things(rig):
    robot = rig(placed("cone"), remembered=[Thing("old", "koba", -2, 0)])
    robot.perception.learn({"koba": approach(rig, "cone", 0)})
    assert [thing.kind for thing in robot.look()] == ["koba", "koba"]
    robot.perception.learn({})
    assert [thing.kind for thing in robot.perception.things] == [None, None]


@pytest.mark.parametrize("ideal", [False, True])
def test_a_wrong_lesson_does_not_rename_cubes(rig, ideal):
    robot = rig(placed("box"), ideal=ideal)
    robot.perception.learn({"koba": approach(rig, "cube", 0, ideal)})
    assert robot.look()[0].kind == "cube"


@pytest.mark.parametrize("colour", PAINTS)
def test_names_the_basic_colours(rig, colour):
    things = rig(placed("ball", 15, colour=colour), placed("cube", -15, colour=colour)).look()
    assert [thing.colour for thing in things] == [colour, colour]


def test_lookalikes_share_a_shape_whatever_their_colour(rig):
    things = [placed("drill", 0), placed("drill", 100, colour="blue"), placed("mailbox", 200)]
    robot = rig(*things)
    robot.look_around()
    first, second, other = (robot.at(thing) for thing in things)
    assert first.lookalikes == second.lookalikes != other.lookalikes
    views = robot.perception.percepts.snapshots(first.id)
    assert (
        robot.perception.percepts.likeness(second.id, views)
        > 0.9
        > 0.1
        > robot.perception.percepts.likeness(other.id, views)
    )
    assert robot.perception.percepts.likeness("nothing", views) is None


def test_an_unchanged_world_gives_the_very_same_tuple(rig):
    robot = rig(*ring(random.Random(1), PLAIN + NEW))
    assert robot.look_around() is robot.look_around()


def test_notices_a_thing_move_vanish_and_be_swapped(rig):
    robot = rig(placed("cube", 20))
    (before,) = robot.look()
    robot.camera.things = [placed("cube", -20)]
    (after,) = robot.look()
    assert after.id == before.id
    assert distance(after, placed("cube", -20)) < 0.1
    robot.camera.things = [placed("sphere", -20)]
    assert [thing.kind for thing in robot.look()] == ["sphere"]
    robot.camera.things = []
    assert len(robot.look(0, 0, math.pi)) == 1
    assert robot.look() == ()


def test_a_hidden_thing_has_not_vanished(rig):
    robot = rig(placed("sphere", metres=3))
    robot.look()
    robot.camera.things = [placed("sphere", metres=3), placed("cube", size=0.8)]
    assert "sphere" in [thing.kind for thing in robot.look()]


def test_remembered_things_keep_their_ids_and_names_until_seen_to_be_gone(rig):
    remembered = [Thing("seen1", "cube", 1.5, 0, "red", 0.3, 0.15, ("bertha",)), Thing("seen2", "cube", 2, 1)]
    robot = rig(placed("cube"), placed("sphere", -25), remembered=remembered, taken_ids=["seen3"])
    assert robot.perception.things == tuple(remembered)
    assert [(thing.id, thing.names) for thing in robot.look()] == [("seen1", ("bertha",)), ("seen4", ())]


@pytest.mark.parametrize(
    "things", [[placed("sphere", 39)], [placed("sphere", 8, 1.9, "blue"), placed("cube", 0, 1.05)]]
)
def test_a_thing_partly_seen_is_doubtful_until_a_closer_look(rig, things):
    robot = rig(*things)
    robot.look()
    (doubtful,) = robot.perception.percepts.doubtful
    assert doubtful.kind in (None, "sphere")
    assert len(robot.look(*robot.perception.closer_look(doubtful.id, robot.pose))) == len(things)
    assert (robot.at(things[0]).id, robot.at(things[0]).kind) == (doubtful.id, "sphere")
    assert robot.perception.percepts.doubtful == ()


def test_closer_looks_run_out(rig):
    robot = rig(placed("sphere", 39))
    (thing,) = robot.look()
    looks = [robot.perception.closer_look(thing.id, robot.pose) for _ in range(4)]
    assert (len(set(looks[:3]) - {None}), looks[3], robot.perception.percepts.doubtful) == (3, None, ())


def test_parts_a_thing_from_the_table_that_it_stands_on(rig):
    things = rig(Thing("t", "table", 1.6, 0, "brown", 0.7), Thing("b", "ball", 1.6, 0, "red", 0.16, 0.5)).look()
    table, ball = sorted(things, key=lambda thing: thing.z)
    assert (table.colour, ball.colour, ball.kind) == ("brown", "red", "sphere")
    assert ball.z == pytest.approx(0.5, abs=0.03)


def test_answers_while_a_worker_is_stuck_in_a_frame(rig):
    robot, stop, capturing = rig(placed("cone")), threading.Event(), threading.Event()
    (thing,) = robot.look()
    robot.camera.capture = lambda: (capturing.set(), stop.wait(), None)[-1]
    worker = threading.Thread(target=robot.perception.look, daemon=True)
    worker.start()
    assert capturing.wait(30)
    robot.perception.learn({})
    assert robot.perception.percepts.snapshots(thing.id)
    assert robot.perception.search(Pose()).next_look(Pose(), robot.perception.things)
    stop.set()
    worker.join()


def test_a_damaged_snapshot_is_refused(rig):
    packed = approach(rig, "cone", 0)[0].to_bytes()
    for damaged in (b"", packed[:200], packed[:90] + bytes(40) + packed[130:]):
        with pytest.raises(BadInput):
            Snapshot.from_bytes(damaged)


def test_small_things_close_together_are_tracked_apart(rig):
    things = [
        Thing(colour, "cylinder", 0.8 + 0.09 * n, 0.04 * n, colour, 0.1) for n, colour in enumerate(list(PAINTS)[:3])
    ]
    robot = rig(*things)
    assert sorted(thing.colour for thing in robot.look()) == ["orange", "red", "yellow"]
    assert len(robot.look()) == 3


@pytest.mark.parametrize(
    ("taught", "other"), [("plant", "trash can"), ("hydrant", "plant"), ("cone", "chair"), ("chair", "trash can")]
)
def test_one_slim_kind_is_not_taken_for_another(rig, taught, other):
    first, second = Thing("a", taught, 2, 0, "red", 0.5), Thing("b", other, -2, 0, "red", 0.5)
    robot = rig(first, second)
    robot.look(0, 0, 0)
    robot.look(0.8, 0, 0)
    robot.perception.learn({taught: robot.perception.percepts.snapshots(robot.at(first).id)})
    robot.look_around()
    assert (robot.at(first).kind, robot.at(second).kind) == (taught, None)
