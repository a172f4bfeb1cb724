from textual_image.widget import TGPImage

from dialog.tui.app import ChatApp
from dialog.tui.gallery import Thumbnail
from tests.dialog.tui.desk import chatting

THINGS = [("cone", "red", 0.7), ("hydrant", "blue", -0.7), ("cube", "green", 0)]
YARD = {"objects": [{"type": kind, "color": colour, "x": 1.8, "y": y} for kind, colour, y in THINGS]}


async def test_a_question_shows_its_things_and_the_camera_names_what_it_made_out():
    async with chatting(YARD, (120, 36), perception=("camera",)) as user:
        await user.sees("▀cube▀")
        await user.say("face the unfamiliar object")
        await user.until(lambda: [one.border_title for one in user.app.chat.query(Thumbnail)] == [" 1 ", " 2 "])
        second = user.conversation.view.asked.options[1].text
        await user.settle()
        await user.pilot.click(user.app.chat.query(Thumbnail).last())
        await user.sees(f"face {second}.")
        assert not user.app.chat.gallery.display


async def test_a_terminal_with_graphics_gets_a_picture(monkeypatch):
    monkeypatch.setattr("tests.dialog.tui.desk.ChatApp", lambda *args: ChatApp(*args, TGPImage))
    async with chatting(YARD, (120, 36), perception=("camera",)) as user:
        await user.until(lambda: user.app.chat.camera.query(TGPImage))
        assert user.app.chat.camera.query_one(TGPImage).image.size == (480, 360)
