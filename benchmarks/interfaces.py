"""Times Python, MCP, corpora, training, studies and the log, each through its interface.

    python benchmarks/interfaces.py [MAP.yaml] [--rows 10000]

Scenes have 20 and 1,000 objects, and 1,000 on the map. Times are the median and the 95th percentile of CPU time, in
which MCP's client and server both count. Commands run in this process, so start-up does not.
"""

import argparse
import asyncio
import json
import os
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from click.testing import CliRunner
from mcp import Client

import wayword
from benchmarks.buildings import furnished
from benchmarks.clutter import clutter
from benchmarks.understanding import summary
from dialog.agents.tools import server_for
from dialog.cli import main
from dialog.session import Settings, open_session
from world.tables import csv_table
from world.worldfile import World, world_data

CALLS = 20
TURNS = 10  # of each trial


def phrase(thing):
    return f"the nearest {thing.colour} {thing.kind}"


def from_python(world):
    Path("weights.json").write_text("{}")
    wayword.connect(lexicon="words.db").close()
    files = {"lexicon": "words.db", "weights": "weights.json"}
    with wayword.connect(world) as chat:
        for name, call in {
            "ground": lambda thing: wayword.ground(f"where is {phrase(thing)}", world),
            "ground, with files": lambda thing: wayword.ground(f"where is {phrase(thing)}", world, **files),
            "describe": lambda thing: wayword.describe(thing.id, world),
            "say, with its drive": lambda thing: chat.say(f"go to {phrase(thing)}"),
        }.items():
            times = []
            for thing in world.scene.things[:CALLS]:
                began = time.process_time()
                call(thing)
                times.append(1000 * (time.process_time() - began))
            print(f"  Python {name:22}{summary(times)} ms")


async def from_an_agent(world):
    """The robot turns between calls, so that no answer is a cached one."""
    times = {tool: [] for tool in ("say", "stop", "status", "scene", "map", "camera")}
    with open_session(Settings(world, logging=False)) as session:
        async with Client(server_for(session.conversation)) as client:
            for tool in [*times] * CALLS:
                began = time.process_time()
                assert not (
                    await client.call_tool(tool, {"text": "turn left 17 degrees"} if tool == "say" else {})
                ).is_error
                times[tool].append(1000 * (time.process_time() - began))
    for tool, taken in times.items():
        print(f"  MCP {tool:25}{summary(taken)} ms")


def command(line, rows, stdin=""):
    began = time.process_time()
    result = CliRunner().invoke(main, line.split(), input=stdin, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    print(f"  {line:60}{rows:7,} rows {time.process_time() - began:6.2f} s")


def corpora(world, count, rng):
    """JSON Lines hold the world on each line, as public corpora do, and the table names its file."""
    Path("world.json").write_text(json.dumps(data := world_data(world)))
    pairs = [rng.sample(world.scene.things, 2) for _ in range(count)]
    rows = [{"text": f"the {one.colour} {one.kind} closest to {phrase(mark)}", "target": one.id} for one, mark in pairs]
    Path("corpus.csv").write_text(
        csv_table(("text", "target", "world"), (row | {"world": "world.json"} for row in rows))
    )
    whole = rows[: 200_000 // len(world.scene.things) // 2]  # a corpus has at most 32 MB
    Path("corpus.jsonl").write_text("".join(json.dumps(row | {"world": data}) + "\n" for row in whole))
    for name in "ground", "eval":
        command(f"{name} corpus.csv", len(rows))
        command(f"{name} corpus.jsonl", len(whole))
    command("train corpus.csv --force", len(rows))


def study(count):
    Path("trials.csv").write_text("target\n" + "red-ball\n" * (count // TURNS))
    said = "where is the box?\n" * (TURNS - 1) + "go to the red ball\n"
    command("study run trials.csv --participant p1", count, said * (count // TURNS))
    for line in "study summary", "log export", "log export --format csv":
        command(line, count)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("map", nargs="?", type=lambda name: Path(name).resolve())
    parser.add_argument("--rows", type=int, default=10_000, help="among 20 objects; larger scenes get a tenth")
    args, rng = parser.parse_args(), Random(0)
    worlds = {f"{count:,} objects": World(clutter(rng, count, twins=3)) for count in (20, 1000)}
    if args.map:
        data = world_data(World(furnished(args.map, rng), args.map))
        worlds[args.map.name] = wayword.load_world(data | {"rooms": []})
    with TemporaryDirectory() as folder:
        os.environ["WAYWORD_HOME"] = folder
        os.chdir(folder)
        for name, world in worlds.items():
            print(name)
            from_python(world)
            asyncio.run(from_an_agent(world))
            corpora(world, args.rows if len(world.scene.things) < 100 else args.rows // 10, rng)
        print("a study")
        study(args.rows)
