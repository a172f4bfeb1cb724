"""A name stays with its object through edits of a world file that has no ids."""

import json
from contextlib import closing

import pytest

from dialog.cli.options import default_lexicon
from dialog.log.writer import TurnLog
from dialog.state.turn import Stance, Turn
from grounder.lexicon.entry import Entry
from grounder.lexicon.store import Lexicon
from tests.dialog.commands import records, run, words
from world.worldfile import load_world

BOB, TWIN = ({"type": "cone", "color": "red", "x": 2, "y": y} for y in (0.3, -0.3))
REST = [{"type": kind, "x": 5, "y": y} for y, kind in enumerate(["box", "chair", "table"])]
LESSON = "call the left cone Bob"


@pytest.fixture(params=["lab", None])
def edit(request, tmp_path):
    """Writes the file, with a name or without, and gives the options that open it."""

    def write(*cones):
        (tmp_path / "lab.json").write_text(json.dumps({"name": request.param, "objects": [*cones, *REST]}))
        return "--world", tmp_path / "lab.json"

    return write


def bob(world):
    return records("chat", *world, stdin="go to Bob")[0]["visited"]


def test_a_name_follows_its_object_and_never_passes_to_another(edit):
    run("say", *edit(BOB, TWIN), LESSON)
    assert bob(edit(TWIN, BOB)) == ["o2"]
    assert records("log", "replay")[0]["differs"] == []
    assert bob(edit(TWIN)) == []
    assert bob(edit(TWIN | {"y": -3}, TWIN, BOB | {"x": 2.2})) == ["o3"]
    assert bob(edit(BOB | {"x": 2.2, "color": "blue"}, TWIN)) == []
    assert bob(edit(TWIN | {"id": "a"}, BOB | {"x": 2.4, "id": "b"})) == ["b"]
    run("lexicon", "undo")
    assert words() == []


def test_a_look_alike_that_comes_later_does_not_inherit_the_name(edit):
    run("lexicon", "add", "bob", "o1", *edit(BOB))
    newcomer = BOB | {"y": 0.7}
    world = edit(newcomer, BOB)
    assert bob(world) == ["o2"]
    line = json.dumps({"text": "go to Bob", "world": json.loads(world[1].read_text())})
    assert json.loads(run("ground", "--lexicon", default_lexicon(), stdin=line))["actions"][0]["target"] == "o2"
    assert bob(edit(newcomer)) == []


def teach_as_the_first_release_did(path, *, logged):
    world = load_world(path)
    with Lexicon(default_lexicon()) as lexicon, closing(TurnLog(world, enabled=logged)) as log:
        lexicon.learn([Entry("bob", "name", "o1", world.site)], utterance=LESSON, teacher="chat")
        log.decided(Turn(Stance.REPLY, "All right.", LESSON))


def test_a_name_from_the_first_release_is_anchored_when_its_world_is_opened(edit):
    teach_as_the_first_release_did(edit(BOB, TWIN)[1], logged=False)
    assert bob(edit(BOB, TWIN)) == ["o1"]
    assert bob(edit(TWIN, BOB)) == ["o2"]
    run("lexicon", "undo")
    assert words() == []


def test_an_export_from_before_the_anchoring_holds_nothing_new(edit, tmp_path):
    teach_as_the_first_release_did(edit(BOB, TWIN)[1], logged=False)
    run("lexicon", "export", tmp_path / "backup.jsonl")
    assert bob(edit(BOB, TWIN)) == ["o1"]
    run("lexicon", "import", tmp_path / "backup.jsonl")
    assert bob(edit(TWIN, BOB)) == ["o2"]


@pytest.mark.parametrize("edit", ["lab"], indirect=True)
def test_the_log_says_which_object_it_was_if_the_file_was_edited_first(edit):
    teach_as_the_first_release_did(edit(BOB, TWIN)[1], logged=True)
    assert bob(edit(TWIN, BOB)) == ["o2"]


@pytest.mark.parametrize("edit", [None], indirect=True)
def test_another_world_with_the_same_object_is_another_site(edit, tmp_path):
    run("say", *edit(BOB, TWIN), LESSON)
    (tmp_path / "other.json").write_text(json.dumps({"objects": [BOB, TWIN]}))
    assert bob(("--world", tmp_path / "other.json")) == []
