from tests.dialog.tui.desk import CRAWL, chatting


async def test_a_long_plan_is_a_checklist_with_its_whole_route_on_the_smallest_screen():
    async with chatting(speed=CRAWL) as user:
        user.app.chat.say("go to the cone, then the box, then the gate, and do that 4 times")
        for text in ("Plan · step 1 of 12", "▶  1 go to the orange cone", "·  3 go to the gate", "… 7 more"):
            await user.sees(text)
        await user.until(lambda: len(user.conversation.view.route) == 12)
        user.app.chat.say("skip this one")
        await user.sees("↷  1 go to the orange cone")
        user.app.chat.say("pause")
        await user.sees("‖  2 go to the red box")
