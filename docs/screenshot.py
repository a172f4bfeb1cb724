"""Regenerates screenshot.svg by typing into the real app: python docs/screenshot.py [FILE]"""

import asyncio
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from dialog.session import Settings, open_session
from dialog.tui.app import ChatApp

SIZE = (124, 38)
SAID = ["go to the blue ball"]
BEING_TYPED = "the one behind the red ball"
SETTLE = 1.5  # seconds, for the camera's frame


async def screenshot() -> str:
    with open_session(Settings(logging=False)) as (conversation, _):
        app = ChatApp(conversation)
        async with app.run_test(size=SIZE) as pilot:
            for sentence in SAID:
                await pilot.press(*sentence, "enter")
                await pilot.pause(SETTLE)
            await pilot.press(*BEING_TYPED)
            await pilot.pause(SETTLE)
            return app.export_screenshot(title="wayword", simplify=True)


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["WAYWORD_HOME"] = home  # so that nobody's theme or words are in it
        os.environ.pop("NO_COLOR", None)
        path = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".svg")
        path.write_text(asyncio.run(screenshot()), "utf-8")
