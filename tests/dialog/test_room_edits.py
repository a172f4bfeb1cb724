"""Rooms are named, merged and split, and facts about a site go wherever its words do."""

import sqlite3
from contextlib import closing

import pytest

from grounder.lexicon import erasing
from grounder.lexicon.facts import Fact
from grounder.lexicon.store import Lexicon
from tests.buildings import FURNITURE, OFFICE, drawn, moved, remapped, saved
from tests.dialog.commands import records, run
from tests.dialog.tui.desk import chatting
from tests.worlds import talking
from world.geometry import Pose
from world.scene import Scene
from world.worldfile import World, parse_world

BOXES = [(0, 4), (4, 8), (8, 14)]
ROW = {
    "name": "row",
    "robot": {"x": 10, "y": 1},
    "objects": [{"id": "cone", "type": "cone", "x": 1, "y": 1}],
    "rooms": [{"polygon": [[west, 0], [east, 0], [east, 4], [west, 4]]} for west, east in BOXES],
}
FACTS = (
    Fact("lab", "room", "snug", ((1.0, 2.0),), (("edit", "name"),)),
    Fact("lab", "object", "printer", ((3.0, 4.0),), (("kind", "printer"),)),
    Fact("lab", "rule", "stairs", ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0))),
)


def names(conversation):
    conversation.suggestions().result(60)
    return [room.names for room in conversation.view.building.rooms]


def test_edits_in_the_chat_outlast_it_and_can_be_undone(tmp_path):
    with talking(parse_world(ROW), lexicon_path=tmp_path / "words.db") as say:
        say("room 1 is the kitchen")
        assert "next to each other" in say("merge room 3 with the kitchen").reply
        for idle in "don't merge room 2 with the kitchen", "should I split room 3?", "merge the cone with room 2":
            say(idle)
        assert "another room" in say("rename room 2 to the kitchen").reply
        assert len(say.lexicon.history()) == 1
        say("merge room 2 with the kitchen")
        say("split this room here")
        assert [round(door.x) for door in say.conversation.view.scene.doors] in ([8], [8, 10], [10, 8])
        say("rename the kitchen to the galley")
        say("undo")
    with talking(parse_world(ROW), lexicon_path=tmp_path / "words.db") as say:
        assert names(say.conversation) == [("kitchen",), (), ()]
        assert say.conversation.view.building.plan.rooms_at([(1, 1), (7, 1), (13, 1), (9, 1)]).tolist() == [0, 0, 1, 2]
        say("forget the kitchen")
        assert names(say.conversation) == [(), (), ()]


def test_a_room_that_is_named_after_a_place_takes_it_along():
    with talking(parse_world(ROW)) as say:
        assert "names this room too" in say("this is the kitchen").reply
        say("rename the kitchen to the galley")
        assert [entry.word for entry in say.lexicon.entries()] == ["galley"]
        say("undo")
        say("call room 2 the pantry")
        assert "pantry" in say("where is it?").reply
        say("merge the pantry with the kitchen")
        assert names(say.conversation) == [(), ("kitchen", "pantry")]


def test_a_rooms_name_may_have_an_owner_or_end_in_room():
    with talking(parse_world(ROW)) as say:
        assert "cone in room 2" in say("is there a cone in room 2?").reply
        say("room 1 is the boiler room")
        say("room 2 is Tariq's office")
        assert names(say.conversation) == [("boiler room",), ("tariq's office",), ()]
        assert say("go to tariqs office").reply.startswith("I'll go to Tariq's office.")


def test_rooms_are_edited_from_the_command_line():
    def rooms(*args, **options):
        return run("lexicon", "rooms", *args, "--world", "twins" if options.pop("bare", 0) else "office", **options)

    rooms("merge", "workshop", "meeting room")
    rooms("rename", "2", "galley")
    rooms("split", "--at", "10,1", "--to", "15,5")
    assert "no room" in rooms("rename", "99", "x", code=2)
    assert "no rooms" in rooms("list", bare=True, code=2)
    assert "X,Y" in rooms("split", "--at", "nan,1", code=2)
    listed = records("lexicon", "rooms", "list", "--world", "office")
    assert [one["names"] for one in listed[1:3]] == [["galley"], ["meeting room", "workshop"]]
    assert len(listed) == 7


@pytest.mark.parametrize("subject", ["room", "rule"])
def test_a_site_with_only_facts_is_carried_over(tmp_path, subject):
    def on(floor_map, robot):
        return talking(World(Scene((), robot), saved(floor_map, tmp_path)), lexicon_path=tmp_path / "words.db")

    with on(drawn(*OFFICE), Pose(6, 3.5)) as say:
        say("call room 1 the snug")
        [snug] = say.lexicon.facts()
        if subject == "rule":
            say.lexicon.tell("a rule", [FACTS[2]._replace(site=snug.site, points=snug.points * 3)], [snug])
        erasing.purge(say.lexicon)
    with on(remapped(drawn(*OFFICE, *FURNITURE)), moved(6, 3.5)) as say:
        assert "same building" in say("where is the snug?" if subject == "room" else "go forward 10 cm").reply
        assert "carried" in (reply := say("yes").reply)
        assert subject == "rule" or "The snug is" in reply
        assert say.lexicon.facts()[-1].points[0] == pytest.approx(moved(*snug.points[0])[:2], abs=0.15)
        say("undo")
        assert len(say.lexicon.facts()) == 1


@pytest.fixture
def told(tmp_path):
    with Lexicon(path := tmp_path / "told.db") as lexicon:
        lexicon.tell("three facts", FACTS, utterance="a secret", teacher="ada")
    return path


def test_facts_are_exported_imported_retracted_and_undone(told, tmp_path):
    (file := tmp_path / "out.jsonl").write_text(text := run("lexicon", "export", "--lexicon", told))
    assert "3 facts" in run("lexicon", "import", file)
    assert run("lexicon", "export") == text
    assert "nothing to add" in run("lexicon", "import", file)
    file.write_text(text.replace("[3.0, 4.0]", "[5.0, 4.0]"))
    assert "1 conflict" in run("lexicon", "import", file, code=1)
    run("lexicon", "import", file, "--on-conflict", "replace")
    run("lexicon", "retract", "printer")
    assert "printer" not in run("lexicon", "facts")
    run("lexicon", "undo")
    [printer] = records("lexicon", "facts", "--about", "object")
    assert (printer["points"], printer["teacher"]) == ([[5, 4]], "ada")
    file.write_text(text.replace("[[1.0, 2.0]]", "[]"))
    assert "line 3" in run("lexicon", "import", file, code=2)


def test_a_facts_sentence_can_be_erased(told):
    with Lexicon(told) as lexicon:
        erasing.erase_sentences(lexicon, {"a secret"})
    assert b"a secret" not in told.read_bytes()


@pytest.mark.parametrize("damage", ["points = '{'", "points = '[[1]]'", "points = '[]'", "details = '[]'"])
def test_a_damaged_fact_is_named_and_can_be_removed(told, damage):
    with closing(sqlite3.connect(told)) as connection, connection:
        connection.execute(f"update facts set {damage} where word = 'snug'")
    assert '"snug" in the lexicon is damaged' in run("lexicon", "facts", "--lexicon", told, code=2)
    run("lexicon", "retract", "snug", "--lexicon", told)
    assert len(records("lexicon", "facts", "--lexicon", told)) == 2


async def test_a_room_is_edited_on_the_screen():
    async with chatting(ROW) as user:
        assert not {"⚑", "◆"} & {*user.text}
        await user.press("f9", "enter")
        await user.type("snug", "enter")
        await user.until(lambda: "snug" in "".join(part.text for line in user.app.chat.map._lines for part in line))
        await user.press("f9", "end", "enter")
        await user.click_map(10, 3)
        await user.until(lambda: len(names(user.conversation)) == 4)
