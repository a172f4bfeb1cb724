"""`wayword mcp`, through the SDK's own client. The SDK is slow to import, so only the tests that run do that."""

import asyncio
import base64
import io
import json
import os
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from dialog.cli import main
from tests.world.robots.rig import eventually, served
from tests.worlds import FLAT, talking, world

ROOT = Path(__file__).parents[2]


@asynccontextmanager
async def agent(where=FLAT, **settings):
    from mcp import Client

    from dialog.agents.tools import server_for

    with talking(where, **settings) as talker:
        async with Client(server_for(talker.conversation)) as client:
            yield client, talker


async def record(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


async def picture(client, tool):
    [content] = (await client.call_tool(tool)).content
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(content.data)))).astype(int)


async def under_way(client):
    drive = asyncio.create_task(record(client, "say", text="move back 9 m"))
    async with asyncio.timeout(30):
        while (await record(client, "status"))["pose"]["x"] == 0:
            await asyncio.sleep(0.005)
    return drive


async def test_the_manuals_configuration_serves_its_tools_with_the_rules_locked():
    from mcp import Client, StdioServerParameters, stdio_client

    page = (ROOT / "docs/agents.md").read_text()
    args = json.loads(re.findall(r"```json\n(.*?)```", page, re.DOTALL)[0])["mcpServers"]["wayword"]["args"]
    args = ["-c", "from dialog.cli import main; main()", *args]
    server = StdioServerParameters(command=sys.executable, args=args, env={**os.environ}, cwd=ROOT)
    async with Client(stdio_client(server, sys.__stderr__)) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == re.findall(r"(?m)^\| `(\w+)\S*` \|", page)
        lines = ("never enter the workshop", "lift all rules", "go to the ladder", "move forward 11 m", "no")
        decisions = [(await record(client, "say", text=line))["decision"] for line in lines]
        assert decisions == ["reply", "refuse", "refuse", "ask", "reply"]
        status = await record(client, "status")
        assert (status["rules"], status["room"]) == (["the workshop"], "corridor")


async def test_the_scenes_descriptions_can_be_said():
    async with agent() as (client, _):
        ball = next(one for one in (await record(client, "scene"))["objects"] if one["id"] == "far")
        turn = await record(client, "say", text=f"go to {ball['description']}")
        assert (turn["visited"], turn["failed"]) == (["far"], False)


async def test_a_large_scene_comes_in_pages():
    async with agent(world(*(f"o{n} - kind{n} {n + 1} 0" for n in range(52)))) as (client, _):
        page = await record(client, "scene", offset=50)
        assert ([one["id"] for one in page["objects"]], page["total_objects"]) == (["o50", "o51"], 52)


async def test_the_pictures_show_the_world():
    async with agent(world("ball red ball 1.5 0 0.5", "cone lime cone 0 3")) as (client, _):
        chart, view = await picture(client, "map"), await picture(client, "camera")
    red, green = (np.argwhere((chart == colour).all(axis=2)).mean(axis=0) for colour in ((255, 0, 0), (0, 255, 0)))
    assert (red - green)[0] / (red - green)[1] == pytest.approx(3 / 1.5, rel=0.1) and (red > green).all()
    assert (view[..., 0] > view[..., 1] + 60).any()


async def test_stop_works_while_say_is_running():
    async with agent(speed=5) as (client, talker):
        drive = await under_way(client)
        assert (await record(client, "stop"))["stopped"]
        assert (await drive)["failed"] and talker.robot.status.pose.x > -8


async def test_a_cancelled_say_stops_the_robot():
    async with agent(speed=5) as (client, talker):
        (await under_way(client)).cancel()
        await asyncio.to_thread(eventually, lambda: not talker.conversation.view.is_busy)
        assert talker.robot.status.pose.x > -8


async def test_what_cannot_be_done_is_an_error():
    async with agent() as (client, talker):
        talker.robot.stop, talker.surroundings.camera = lambda: False, None
        for tool, arguments, words in [("stop", {}, "NOT CONFIRMED"), ("camera", {}, "no camera"), ("say", {}, "text")]:
            result = await client.call_tool(tool, arguments)
            assert result.is_error and words in result.content[0].text


@pytest.mark.parametrize("ending", ["end of input", "SIGTERM", "death of the parent"])
def test_a_client_that_goes_away_stops_the_robot(ending, monkeypatch, capsys):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "say", "arguments": {"text": "move back 2.9 m"}}},
    ]
    reading, writing = os.pipe()
    with open(reading) as stdin, open(writing, "w") as pipe, served(speed=2) as robot, ThreadPoolExecutor() as pool:
        endings = {
            "end of input": pipe.close,
            "SIGTERM": lambda: os.kill(os.getpid(), signal.SIGTERM),
            "death of the parent": lambda: monkeypatch.setattr(os, "getppid", lambda: -1),
        }

        def go_away():
            try:
                eventually(lambda: robot.simulator.status.pose.x < 0)
            finally:
                endings[ending]()

        monkeypatch.setattr(sys, "stdin", stdin)
        print(*(json.dumps({"jsonrpc": "2.0"} | one) for one in messages), sep="\n", file=pipe, flush=True)
        gone = pool.submit(go_away)
        with suppress(SystemExit):
            main(["mcp", "--robot", robot.url, "--perception", "map"])
        gone.result()
        assert not robot.moving and robot.simulator.status.pose.x > -2.5
        assert {json.loads(line)["jsonrpc"] for line in capsys.readouterr().out.splitlines()} == {"2.0"}
