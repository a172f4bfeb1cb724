"""The log and the profiles of version 0.1. That release wrote the fixtures, so never regenerate them.

Its `doctor --save` wrote the profiles' URLs, and the other keys are all that its manual lists.
"""

import json
import re
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

from dialog.log.schema import default_log
from dialog.paths import profiles_file
from tests.dialog.commands import records, run
from tests.world.robots.rig import served
from world.robots.rosbridge.profiles import find_profile


def released(name):
    return Path(__file__).with_name(name).read_text("utf-8")


def test_its_log_is_exported_whole_replayed_and_added_to(home):
    home.mkdir()
    with closing(sqlite3.connect(default_log())) as connection:
        connection.executescript(released("log-0.1.sql"))
    run("say", "hello", "--condition", "A")
    *old, new = map(json.loads, run("log", "export").splitlines())
    then = [*map(json.loads, released("log-0.1.jsonl").splitlines())]
    assert [{key: turn[key] for key in then[0]} for turn in old] == then
    assert [turn["strategy"] for turn in old] == ["wayword"] * 3 + ["none"]
    assert (old[0]["condition"], old[0]["options"], new["condition"]) == ("", None, "A")
    assert [thing["type"] for thing in old[0]["world_data"]["objects"]] == ["cone", "cone", "box"]
    assert [row["turns"] for row in records("log", "list", "--participant", "Zoë")] == [3]
    assert [turn["differs"] for turn in records("log", "replay", 1)] == [[]] * 3


def test_its_profile_keeps_every_setting_and_drives(home):
    home.mkdir()
    with served("tb4") as robot:
        profiles_file().write_text(text := re.sub(r"ws://[\d.:]+", robot.url, released("robots-0.1.toml")))
        assert find_profile("lab", profiles_file()).model_dump(exclude_unset=True) == tomllib.loads(text)["lab"]
        asked, moved = records("chat", "--robot", "lab", stdin="move back 60 cm\nyes\n")
    assert asked["decision"] == "ask" and moved["pose"]["x"] < -0.5
