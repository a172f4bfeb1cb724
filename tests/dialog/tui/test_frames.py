from threading import Event

from textual._compositor import ChopsUpdate

from dialog.previewing.preview import preview
from tests.dialog.tui.desk import CRAWL, chatting


async def test_keys_and_what_they_light_are_painted_in_one_frame(monkeypatch):
    monkeypatch.setattr("dialog.tui.lookout.PATIENCE", 20)
    monkeypatch.setattr("textual.screen.UPDATE_PERIOD", 0.001)
    async with chatting() as user:
        await user.type("go to the ")
        await user.catch_up()
        frames = []

        def display(screen, update):
            if isinstance(update, ChopsUpdate):
                frames.append(
                    "".join(strip.text for y, *_ in update.spans for strip in update.chops[y].values() if strip)
                )

        monkeypatch.setattr(user.app, "_display", display)
        user.burst(*"con")
        await user.until(lambda: any("go to the c" in frame for frame in frames))
        first = next(frame for frame in frames if "go to the c" in frame)
        assert all(part in first for part in ("go to the con", "▐▲▌", "orange cone, 4.5 m away"))


async def test_typing_and_stopping_go_on_while_a_preview_hangs(monkeypatch):
    let_go = Event()
    async with chatting(speed=CRAWL) as user:
        await user.say("go to the gate")
        monkeypatch.setattr(
            "dialog.turn_taking.preview", lambda *args, **more: let_go.wait() and preview(*args, **more)
        )
        try:
            await user.press(*"go to the cone")
            await user.sees("go to the cone")
            await user.press("escape")
            await user.until(lambda: not user.conversation.view.activity)
        finally:
            let_go.set()
        await user.until(lambda: user.lit == {"cone"})
