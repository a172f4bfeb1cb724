from tests.dialog.tui.desk import chatting


async def test_an_area_is_drawn_by_dragging_with_ctrl_held():
    async with chatting() as user:
        pane = user.app.chat.map
        first, last = (pane.content_region.offset + pane.view.cell(spot) for spot in (1 - 1j, 3 - 2.5j))
        await user.pilot.mouse_down(offset=first, control=True)
        await user.pilot.hover(offset=last)
        await user.pilot.mouse_up(offset=last)
        await user.until(lambda: any("area 1" in text for text in user.chat))
        await user.sees("\N{BOX DRAWINGS LIGHT DIAGONAL UPPER RIGHT TO LOWER LEFT}")
        assert user.conversation.say("go to the box").result(60).decision == "refuse"
