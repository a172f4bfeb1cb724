"""Adding and removing objects on the map."""

from tests.dialog.tui.desk import chatting


async def test_an_object_is_added_and_another_marked_as_gone():
    async with chatting() as user:
        await user.click_map(3, 0, button=3)
        await user.sees("Add an object")
        await user.type("a red mop", "enter")
        await user.sees("Noted: there is a red mop")
        await user.click_map(4, 2, button=3)
        await user.sees("Is this gone")
        await user.press("y")
        await user.until(lambda: len(user.conversation.lexicon.facts()) == 2)
        await user.catch_up()
        assert sorted(one.kind for one in user.conversation.view.scene.things) == ["ball", "ball", "box", "mop"]
