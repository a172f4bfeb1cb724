"""What was learned in a building outlasts its map."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from grounder.lexicon import erasing, importing
from grounder.lexicon.entry import Entry
from grounder.lexicon.exportfile import read_export
from grounder.lexicon.exporting import export
from grounder.lexicon.store import Lexicon
from tests.buildings import FURNITURE, OFFICE, SCHOOL, drawn, explored, moved, remapped, saved
from tests.world.robots.rig import eventually, served
from tests.worlds import talking
from world.errors import BadInput
from world.geometry import Pose, distance
from world.scene import Scene, Thing
from world.worldfile import World

FIRST, EDITED = drawn(*OFFICE), drawn(*OFFICE, *FURNITURE)
SECOND = remapped(EDITED)
DESK, START = Pose(2, 4, 1), Pose(6, 3.5)


@pytest.fixture
def on(tmp_path):
    def chat(floor_map, robot=START, *things, name=None, lexicon="words.db", **settings):
        made_up = frozenset(thing.id for thing in things)
        world = World(Scene(things, robot), saved(floor_map, tmp_path), name=name, made_up_ids=made_up)
        return talking(world, lexicon_path=tmp_path / lexicon, **settings)

    return chat


@pytest.fixture
def taught(on):
    with on(FIRST, DESK) as say:
        say("call this spot my desk")


def is_at(turn, pose):
    return distance(turn.pose, pose) < 0.15 and abs(turn.pose.yaw - pose.yaw) < 0.05


def test_an_edited_map_is_the_same_site_and_another_building_is_not(on, taught):
    with on(EDITED) as say:
        assert is_at(say("go to my desk"), DESK)
    with on(drawn(*SCHOOL), Pose(4, 3)) as say:
        assert "carry" not in say("go to my desk").reply
        assert not say("yes").steps


def test_one_yes_carries_everything_over_and_one_undo_takes_it_back(on):
    with on(FIRST, DESK, Thing("o1", "cone", 3, 6, "red")) as say:
        say("call this spot my desk")
        say("call the cone Bob")
        before = say.lexicon.entries()
    with on(SECOND, moved(*START), Thing("o7", "cone", *moved(3, 6)[:2], "red")) as say:
        assert say("turn left").steps
        assert "same building" in say("go to my desk").reply
        turn = say("yes")
        assert is_at(turn, moved(*DESK)) and turn.reply.startswith("I've carried them over. I'll go")
        assert say("go to Bob").visited == ("o7",)
        say("undo")
        assert say.lexicon.entries() == before


def test_a_no_is_final_and_a_word_taught_here_keeps_its_meaning(on, taught):
    with on(FIRST) as say:
        say("call this spot the pantry")
    with on(SECOND, moved(8, 3)) as say:
        assert "same building" not in say("call this spot the pantry").reply
        say("go to my desk")
        assert not say("no").steps
        assert "same building" not in say("go to my desk").reply
    with on(SECOND, moved(*START)) as say:
        say("go to my desk")
        say("yes")
        assert is_at(say("go to the pantry"), moved(8, 3))


def test_a_named_world_with_a_new_map_does_not_drive_by_the_old_coordinates(on):
    with on(FIRST, DESK, name="lab") as say:
        say("call this spot the pantry")
    with on(SECOND, moved(*START), name="lab") as say:
        assert not say("go to the pantry").steps
        assert is_at(say("yes"), moved(*DESK))


def test_remembered_objects_come_too_and_go_with_an_undo(on, tmp_path):
    with on(FIRST) as say:
        site = say.surroundings.site
        say.lexicon.remember(site, [Thing("seen1", "cone", 2, 6, "red"), Thing("seen2", "cube", 8, 3.5, "blue", 0.3)])
        say.lexicon.learn([Entry("bob", "name", "seen1", site), Entry("ann", "name", "seen2", site)])
    cube = Thing("o1", "cube", *moved(8, 3.5)[:2], "blue", 0.3)
    with on(SECOND, moved(*START), cube, perception=("ideal",)) as say:
        (seen,) = say.surroundings.scene().things
        say("where is Bob?")
        ((bob, _), *_) = say("yes").referents
        assert distance(bob, moved(2, 6)) < 0.1 and len(say.surroundings.scene().things) == 2
        assert say("where is Ann?").referents[0][0].id == seen.id
        say("undo")
        assert [one.id for one in say.surroundings.scene().things] == [seen.id]
        assert len(say.lexicon.remembered(say.surroundings.site)) == 1
        say.lexicon.undo(say.lexicon.history()[0].id)
        assert len(say.lexicon.remembered(say.surroundings.site)) == 2


def test_a_file_with_ids_and_no_map_keeps_its_site_when_furniture_moves(tmp_path):
    things = [Thing(kind, kind, 5, y) for y, kind in enumerate(["box", "chair", "table"])]
    with talking(World(Scene(tuple(things), DESK)), lexicon_path=tmp_path / "words.db") as say:
        say("call this spot the pantry")
    with talking(World(Scene((things[0]._replace(x=7), *things[1:]))), lexicon_path=tmp_path / "words.db") as say:
        assert is_at(say("go to the pantry"), DESK)


def test_what_a_robot_learns_under_slam_holds_on_the_saved_map(on, tmp_path):
    def publish(floor_map):
        it.simulator.floor_map = floor_map
        it.bridge.broadcast("/map", it.bridge.node.publishers.grid())
        eventually(lambda: say.surroundings.floor_map().digest == floor_map.digest)

    slam = frozenset({"amcl_pose", "initialpose"})
    with (
        served(things=(), floor_map=explored(FIRST, 3), missing=slam) as it,
        talking(None, robot=it.url, lexicon_path=tmp_path / "words.db") as say,
    ):
        say.conversation.name_spot("pantry", *DESK[:2]).result()
        publish(FIRST)
    with on(EDITED) as say:
        assert distance(say("go to the pantry").pose, DESK) < 0.15
    with (
        served(things=(), floor_map=SECOND) as it,
        talking(None, robot=it.url, lexicon_path=tmp_path / "words.db") as say,
    ):
        assert "same building" in say("you are at the pantry").reply


def test_an_export_takes_the_maps_along_and_a_purge_erases_those_of_no_use(on, taught, tmp_path):
    file = tmp_path / "words.jsonl"
    with Lexicon(tmp_path / "words.db") as old, Lexicon(tmp_path / "new.db") as new:
        file.write_text(text := export(old))
        importing.apply(new, read_export(file))
        assert export(new) == text and importing.apply(new, read_export(file)) is None
        old.forget(old.entries()[0].word)
        erasing.purge(old)
        assert not old.maps()
    with on(EDITED, lexicon="new.db") as say:
        assert is_at(say("go to my desk"), DESK)
    file.write_text(text.replace('"cells": "', '"cells": "AAAA'))
    with pytest.raises(BadInput, match="line 3: the map is damaged"):
        read_export(file)


@pytest.mark.parametrize("form", ["file", "read-only file", "export"])
def test_the_first_releases_places_work_and_last_once_their_map_has_been_opened(on, tmp_path, monkeypatch, form):
    release, path = Path(__file__).parents[1] / "grounder" / "lexicon", tmp_path / "words.db"
    if form == "export":
        text = (release / "lexicon-0.1.jsonl").read_text("utf-8").replace('"lab"', f'"{FIRST.digest}"')
        (tmp_path / "old.jsonl").write_text(text.replace('"y": -2.0', '"y": 3.75'), "utf-8")
        with Lexicon(path) as lexicon:
            importing.apply(lexicon, read_export(tmp_path / "old.jsonl"))
    else:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript((release / "lexicon-0.1.sql").read_text("utf-8"))
            connection.executescript(f"update words set site = '{FIRST.digest}', y = 3.75 where category = 'place'")
    before, is_read_only = path.read_bytes(), form == "read-only file"
    if is_read_only:
        monkeypatch.setattr(os, "access", lambda file, _: Path(file) != path)
    for floor_map in [FIRST] if is_read_only else [FIRST, EDITED]:
        with on(floor_map) as say:
            assert is_at(say("go to my desk"), Pose(4, 3.75, 1.5))
    assert (path.read_bytes() == before) == is_read_only
