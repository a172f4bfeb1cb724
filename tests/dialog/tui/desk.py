"""A user at the screen, for the tests of it."""

import asyncio
import os
import re
import time
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events

from dialog.session import Settings, open_session
from dialog.tui.app import ChatApp
from world.worldfile import parse_world

SNAPSHOTS = Path(__file__).parent / "snapshots"
YARD = {
    "name": "yard",
    "objects": [
        {"id": "near", "type": "ball", "color": "blue", "x": 1.5, "y": 1.5},
        {"id": "far", "type": "ball", "color": "blue", "x": 5, "y": -1.5},
        {"id": "cone", "type": "cone", "color": "orange", "x": 4, "y": 2},
        {"id": "box", "type": "box", "color": "red", "x": 2, "y": -2},
    ],
    "places": [{"name": "gate", "x": 0, "y": 3}],
}
GLANCE = 0.03  # seconds between readings of the screen, each of which renders all of it
CRAWL = 0.01  # a speed at which no drive ends during a test


class User:
    def __init__(self, pilot, surroundings=None):
        self.pilot, self.app, self.surroundings = pilot, pilot.app, surroundings

    @property
    def conversation(self):
        return self.app.conversation

    @property
    def text(self):
        return "\n".join(strip.text.rstrip() for strip in self.app.screen._compositor.render_strips())

    @property
    def lit(self):
        return {thing.id for thing, _ in self.app.chat.map.emphasis.lit}

    @property
    def chat(self):
        return [entry.text for entry in self.app.chat.transcript.entries]

    def burst(self, *keys):
        """All at once, as over a slow link."""
        for key in keys:
            self.app.post_message(events.Key("space" if key == " " else key, key if len(key) == 1 else None))

    async def press(self, *keys):
        for key in keys:
            self.burst(key)  # the pilot's own press sleeps for 40 ms at least
            await self.settle()

    async def settle(self):
        """Textual's pilot takes a process that is getting no CPU time to have dealt with all its messages."""
        await self.pilot.pause(0)
        while any(node.message_queue_size for node in (self.app, *self.app.screen.walk_children(with_self=True))):
            await self.pilot.pause(0)

    async def type(self, text, *then):
        self.burst(*text)
        await self.until(lambda: getattr(self.app.focused, "value", "").endswith(text))
        await self.press(*then)

    async def say(self, text):
        await self.type(text, "enter")
        await self.until(lambda: text in self.chat)
        await self.catch_up()

    async def catch_up(self):
        await asyncio.wrap_future(self.conversation.suggestions())
        await self.settle()

    async def until(self, condition, gap=0.005):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline, self.text
            await asyncio.sleep(gap)

    async def sees(self, text):
        await self.until(lambda: text in self.text, GLANCE)

    async def click_on(self, text):
        await self.sees(text)
        y, line = [(y, line) for y, line in enumerate(self.text.split("\n")) if text in line][-1]
        await self.pilot.click(offset=(line.index(text), y))

    async def click_map(self, x, y, button=1):
        view = self.app.chat.map
        column, row = view.view.cell(complex(x, y))
        await self.pilot.click(offset=view.content_region.offset + (column, row), button=button)  # noqa: RUF005

    async def matches(self, name):
        """WAYWORD_UPDATE_SNAPSHOTS=1 rewrites the file."""

        def undated():
            return re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "YYYY-MM-DD hh:mm", self.text) + "\n"

        path = SNAPSHOTS / f"{name}.txt"
        if os.environ.get("WAYWORD_UPDATE_SNAPSHOTS"):
            await asyncio.sleep(1)
            path.write_text(undated(), "utf-8")
        await self.until(lambda: undated() == path.read_text("utf-8"), GLANCE)


@asynccontextmanager
async def chatting(world=YARD, size=(80, 24), **settings):
    with open_session(Settings(parse_world(world), **settings)) as (conversation, surroundings):
        simulated = None if "robot" in settings else surroundings.world
        app = ChatApp(conversation, bool(settings.get("participant")), simulated)
        async with app.run_test(size=size, notifications=True) as pilot:
            user = User(pilot, surroundings)
            await user.until(lambda: not app.chat.lookout.is_working and app.chat.map.under)
            yield user
