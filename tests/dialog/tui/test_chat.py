import numpy as np
import pytest
from PIL import Image

from dialog.paths import history_file
from dialog.state.turn import Stance, Turn
from dialog.state.view import Remark, Tone
from nlg.questions import Option
from tests.dialog.tui.desk import CRAWL, YARD, chatting
from tests.world.robots.rig import served
from world.geometry import distance


def thing(user, identity):
    return next(one for one in user.conversation.view.scene.things if one.id == identity)


def is_at(user, identity):
    view = user.conversation.view
    return not view.is_busy and distance(view.status.pose, thing(user, identity)) < 1.2


def option_for(user, identity):
    options = user.conversation.view.asked.options
    return next((number, one.text) for number, one in enumerate(options, 1) if one.things[0].id == identity)


async def test_first_screen_and_a_question_look_right(monkeypatch):
    monkeypatch.setattr("dialog.conversation.suggestions", lambda _: ["go to the cone", "turn left"])
    async with chatting() as user:
        await user.matches("first_screen")
        await user.say("go to the blue ball")
        await user.matches("question")
        await user.press("f1")
        await user.matches("help")


async def test_walls_are_drawn_north_up(tmp_path, monkeypatch):
    monkeypatch.setattr("dialog.conversation.suggestions", lambda _: [])
    shades = np.zeros((160, 160), np.uint8)
    shades[1:-1, 1:-1], shades[:60, 100] = 254, 0
    Image.fromarray(shades).save(tmp_path / "room.pgm")
    settings = "image: room.pgm\nresolution: 0.05\norigin: [-2, -4, 0]\nnegate: 0\n"
    (tmp_path / "room.yaml").write_text(f"{settings}occupied_thresh: 0.65\nfree_thresh: 0.19\n")
    async with chatting(YARD | {"map": str(tmp_path / "room.yaml")}, size=(100, 30)) as user:
        await user.matches("walls")


async def test_a_question_is_answered_by_words_keys_and_clicks():
    async def by_number(user, identity):
        await user.press(str(option_for(user, identity)[0]), "enter")

    async def by_key(user, identity):
        await user.press(f"f{4 + option_for(user, identity)[0]}")

    async def by_words(user, identity):
        await user.type(option_for(user, identity)[1])
        await user.until(lambda: user.lit == {identity})
        await user.press("enter")

    async def in_the_chat(user, identity):
        await user.click_on(" {}  {}".format(*option_for(user, identity))[:20])

    async def on_the_map(user, identity):
        await user.click_map(*thing(user, identity)[2:4])

    for number, answer in enumerate([by_number, by_key, by_words, in_the_chat, on_the_map]):
        async with chatting() as user:
            await user.say("go to the blue ball")
            await answer(user, identity := ("far", "near")[number % 2])
            await user.until(lambda identity=identity: is_at(user, identity))


async def test_each_option_is_printed_once_and_the_rest_of_the_reply_is_kept():
    options = (Option("the red ball"), Option("the cone"))
    async with chatting() as user:
        for reply in (
            'Hm. Is it the red ball or the cone? Say "none".',
            "Is it the red ball, the cone or another one?",
        ):
            user.app.show(Turn(Stance.ASK, reply, options=options))
        assert user.chat[-8:-4] == ["Hm. Is it:", "the red ball", "the cone", 'Say "none".']
        assert user.chat[-4:] == ["Is it:", "the red ball", "the cone", "or another one?"]


async def test_a_line_longer_than_the_screen_scrolls_to_its_end_and_back():
    async with chatting(size=(40, 12)) as user:
        await user.type("x" * 40 + "end")
        await user.sees("xxend")
        await user.press("ctrl+u")
        await user.type("start")
        await user.sees("start")


async def test_an_old_questions_options_are_dead():
    async with chatting() as user:
        await user.say("go to the blue ball")
        old = " {}  {}".format(*option_for(user, "far"))[:20]
        await user.say("turn left")
        before = len([line for line in user.chat if line.isdecimal()])
        await user.click_on(old)
        await user.press("f5")
        assert len([line for line in user.chat if line.isdecimal()]) == before == 0


async def test_a_stop_takes_the_question_off_the_line_and_the_map():
    async with chatting() as user:
        await user.say("go to the blue ball")
        await user.sees("Answer in words")
        await user.press("escape")
        await user.sees("Say something")
        await user.press("f5")
        assert "1" not in user.chat
        assert not user.app.chat.map.emphasis.options


async def test_typing_lights_the_map_and_completes():
    async with chatting(size=(130, 40)) as user:
        assert "─ Parse" not in user.text
        await user.press("f4", "tab")
        assert user.app.focused is user.app.chat.map
        await user.press("tab")
        await user.type("go to the blue ba")
        await user.until(lambda: user.lit == {"near", "far"})
        await user.sees("one of 2 blue balls")
        await user.sees("NP the blue ball")
        await user.press("ctrl+u")
        await user.type("go to the ga", "tab")
        assert user.app.chat.prompt.value == "go to the gate"
        await user.until(lambda: user.lit == {"gate"})
        await user.press("ctrl+u")
        await user.type("go to the ga", "enter")
        await user.until(lambda: "go to the ga" in user.chat)  # Enter never completes


async def test_the_map_is_worked_from_the_keyboard():
    async with chatting() as user:
        view = user.app.chat.map
        await user.press("tab", "right_square_bracket", "enter")
        await user.until(lambda: user.lit == {"near"})
        fitted = view.view
        await user.press("tab", "plus")
        assert view.view.scale < fitted.scale
        await user.press("home", "ctrl+t")
        assert view.view.up == fitted.up * 1j
        await user.press("ctrl+f")
        await user.sees("following")
        user.burst(*"go to it", "enter")  # with the map focused
        await user.until(lambda: is_at(user, "near"))
        await user.press("tab")
        user.burst(*"!!!", "enter")
        await user.until(lambda: "!!!" in user.chat)


async def test_clicks_name_a_place_add_an_object_and_remove_one():
    async with chatting() as user:
        await user.click_map(3, 0)
        await user.sees("Name this place")
        await user.type("nook", "enter")
        await user.sees("⚑ nook")
        (entry,) = user.conversation.lexicon.entries()
        assert (entry.word, entry.category) == ("nook", "place")
        assert entry.pose[:2] == pytest.approx((3, 0), abs=0.3)
        await user.click_map(1, -0.5, button=3)
        await user.sees("Add an object")
        await user.type("a red mop", "enter")
        await user.click_map(4, 2, button=3)
        await user.sees("Is this gone")
        await user.press("y")
        await user.catch_up()
        assert sorted(one.kind for one in user.conversation.view.scene.things) == ["ball", "ball", "box", "mop"]


async def test_keys_on_the_map_add_an_object_and_remove_one():
    async with chatting() as user:
        await user.press("tab", "right_square_bracket", "delete")
        await user.sees("Is this gone: blue ball?")
        await user.press("y")
        await user.until(lambda: len(user.conversation.view.scene.things) == 3)
        await user.press("tab", "insert")
        await user.sees("Add an object")


async def test_a_click_tells_a_lost_robot_where_it_is():
    with served(things=(), unlocalised=True) as it:
        async with chatting(robot=it.url, perception=("map",)) as user:
            await user.sees("NOT LOCALISED")
            assert "/reset" not in user.app.chat.slash.commands
            await user.click_map(3, 0)
            await user.sees("The robot is here")
            await user.type("north", "enter")
            await user.until(lambda: "NOT LOCALISED" not in user.text)
            assert it.simulator.status.pose == pytest.approx((3, 0, 1.57), abs=0.5)


async def test_the_robot_is_stopped_from_every_screen():
    async with chatting(speed=CRAWL) as user:
        ways_in = [[], ["tab"], ["f1"], ["ctrl+p"], ["ctrl+r"], ["f2"], ["f2", "a"]]
        for number, keys in enumerate(ways_in):
            user.app.chat.say("go to the cone")
            await user.until(lambda: user.conversation.view.is_busy)
            await user.press(*keys)
            assert user.conversation.view.is_busy
            await user.press(("ctrl+c", "escape")[number % 2])
            await user.until(lambda: not user.conversation.view.is_busy)
            while user.app.screen is not user.app.chat:
                await user.press("escape")


async def test_keys_that_arrive_together_keep_their_order():
    async with chatting(speed=CRAWL) as user:
        user.burst(*"hellp", "backspace", "o", "enter", *"thanks", "enter")
        await user.until(lambda: {"hello", "thanks"} <= set(user.chat))
        user.burst(*"go to the cone", "enter", "escape")
        await user.until(lambda: any("go to the cone" in line for line in user.chat[-3:]))
        await user.catch_up()
        await user.until(lambda: not user.conversation.view.is_busy)


async def test_a_drive_shows_its_progress_and_an_alarm_shows_on_any_screen():
    async with chatting(speed=1) as user:
        await user.say("go to the cone")
        await user.until(lambda: "▶" in (top := user.text.split("\n")[0]) and " m " in top)
        await user.press("f2")
        user.app.call_later(user.app.show, Remark("[b]The link is down.", Tone.ALARM))
        await user.sees("[b]The link is down.")


async def test_history_outlasts_the_chat_and_is_searched():
    async with chatting() as user:
        await user.say("where is the cone")
        await user.say("hello")
    async with chatting() as user:
        await user.type("dr", "up")
        assert user.app.chat.prompt.value == "hello"
        await user.press("down")
        assert user.app.chat.prompt.value == "dr"
        await user.press("ctrl+u", "ctrl+r")
        await user.type("CONE", "enter")
        await user.until(lambda: user.app.chat.prompt.value == "where is the cone")


async def test_a_participant_gets_no_hints_and_leaves_no_history():
    history_file().parent.mkdir(parents=True)
    history_file().write_text("an earlier sentence\n")
    async with chatting(participant="p1", size=(130, 40)) as user:
        await user.press("up", "down", "f2", "f4")
        await user.type("go to the blue ")
        await user.pilot.pause()
        assert user.app.screen is user.app.chat and not user.lit and not user.app.chat.dropdown.items
        assert not any(hint in user.text for hint in ("Parse", "Lexicon", "For example", "earlier"))
        assert not {"/world", "/reset"} & set(user.app.chat.slash.commands)
        await user.press("ctrl+u")
        await user.say("/parse the cone")
        await user.sees("There is no command /parse")
    assert history_file().read_text() == "an earlier sentence\n"


async def test_users_text_stays_text():
    world = {"name": "[/]\x1b[2J", "objects": [{"type": "[red]box", "x": 2, "y": 0}, {"type": "椅子", "x": 3, "y": 2}]}
    async with chatting(world, size=(130, 40)) as user:
        await user.sees("[red]box")
        user.app.chat.prompt.put("go to [bold]x[/] \x1b[2J the [red]box now")
        await user.until(lambda: not user.app.chat.lookout.is_working)
        await user.press("enter")
        await user.catch_up()
        await user.sees("go to [bold]x[/]")
        assert "\x1b" not in user.text


async def test_the_camera_is_read_only_while_its_pane_shows():
    async with chatting() as user:
        looks, picture = [], user.surroundings.picture
        user.surroundings.picture = lambda: looks.append(1) or picture()
        await user.say("turn left")
        assert not looks
        await user.press("f3")
        await user.sees("▀▀▀▀▀▀▀▀")


async def test_the_map_shows_only_what_the_camera_has_seen():
    hidden = {"type": "sphere", "color": "purple", "x": -3, "y": 0}
    world = {"objects": [{"type": "cube", "color": "red", "x": 2, "y": 0}, hidden]}
    async with chatting(world, perception=("camera",)) as user:
        await user.until(lambda: user.app.chat.map.under)
        assert {thing.colour for thing in user.app.chat.map.known.things} == {"red"}


async def test_a_theme_is_remembered_and_no_color_has_none(monkeypatch):
    async with chatting() as user:
        await user.press("ctrl+p")
        await user.type("zzz", "pageup", "ctrl+u")
        await user.type("light or")
        await user.sees("Light or dark")
        await user.press("enter")
        await user.until(lambda: user.app.theme == "wayword-light")
    async with chatting() as user:
        assert user.app.theme == "wayword-light"
    monkeypatch.setenv("NO_COLOR", "1")
    async with chatting() as user:
        await user.sees("red box")
        styles = {segment.style for strip in user.app.screen._compositor.render_strips() for segment in strip}
        assert all(colour.is_default for style in styles if style for colour in (style.color, style.bgcolor) if colour)


async def test_any_size_of_terminal_will_do():
    async with chatting(size=(130, 40)) as user:
        await user.say("go to the blue ball")
        await user.type("the ")
        for size in ((20, 8), (3, 3), (200, 6), (80, 24)):
            await user.pilot.resize_terminal(*size)
            await user.pilot.pause()
        await user.sees("cone")
