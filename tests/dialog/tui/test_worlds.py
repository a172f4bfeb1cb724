from tests.dialog.tui.desk import chatting


async def test_a_world_is_switched_to_only_if_it_can_be_opened(tmp_path):
    (tmp_path / "floor.yaml").write_text("image: missing.png")
    (tmp_path / "world.yaml").write_text("map: floor.yaml")
    async with chatting() as user:
        for name, complaint in ("", "playground"), ("ofice", '"office"'), (tmp_path / "world.yaml", "floor.yaml"):
            user.app.chat.say(f"/world {name}")
            await user.until(lambda complaint=complaint: complaint in user.chat[-1])
        assert user.app.next_world is None
        user.app.chat.say("/world Office")
    assert user.app.next_world.name == "office"


async def test_the_palette_resets_the_world():
    async with chatting() as user:
        next(command for command in user.app.chat.palette() if command.title == "World: reset").callback()
    assert user.app.next_world.name == "yard"
