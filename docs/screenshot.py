"""Regenerates screenshot.svg by typing into the real app: python docs/screenshot.py [FILE]"""

import asyncio
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from dialog.session import Settings, open_session
from dialog.tui.app import ChatApp
from world.worldfile import demo_world

SIZE = (132, 36)
SAID = [
    "never go into the workshop",
    "where is the red chair?",
    "go to the kitchen, then the meeting room, then go to the lab and take a photo, and come back",
]
STEPS_DONE = 1
SETTLE = 6  # seconds, for the robot to get going and the route to be drawn


async def screenshot() -> str:
    with open_session(Settings(demo_world("office"), speed=1, logging=False)) as (conversation, _):
        app = ChatApp(conversation)
        async with app.run_test(size=SIZE) as pilot:
            for sentence in SAID:
                app.chat.prompt.put(sentence)
                await pilot.press("enter")
                await asyncio.wrap_future(conversation.suggestions())  # which waits behind the sentence
            await pilot.press("f3")  # the map needs the camera's space
            async with asyncio.timeout(120):
                while len(app.chat.checklist.checklist.behind) < STEPS_DONE:
                    await asyncio.sleep(0.1)
            await pilot.pause(SETTLE)
            return app.export_screenshot(title="wayword", simplify=True)


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["WAYWORD_HOME"] = home  # so that nobody's theme or words are in it
        os.environ.pop("NO_COLOR", None)
        path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".svg")
        path.write_text(asyncio.run(screenshot()), "utf-8")
