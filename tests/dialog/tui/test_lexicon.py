import io
from contextlib import asynccontextmanager

import pytest
from PIL import Image

from dialog.tui.lexicon import LexiconApp
from grounder.lexicon.entry import Entry
from grounder.lexicon.facts import Fact
from grounder.lexicon.snapshot import StoredSnapshot
from grounder.lexicon.store import Lexicon
from tests.dialog.tui.desk import User, chatting


def picture(colour):
    file = io.BytesIO()
    Image.new("RGB", (32, 32), colour).save(file, "PNG")
    return StoredSnapshot(file.getvalue(), "photo")


@pytest.fixture
def lexicon(tmp_path):
    with Lexicon(tmp_path / "words.db") as lexicon:
        snapshots = {"dax": [picture("red"), picture("blue")]}
        lexicon.learn([Entry("dax", "kind", "dax")], utterance="that is a dax", teacher="chat", snapshots=snapshots)
        lexicon.learn([Entry("daxy", "colour", "red")], teacher="command line")
        lexicon.confirm("dax", "dax", utterance="yes")
        yield lexicon


@asynccontextmanager
async def browsing(lexicon, search="", size=(80, 24)):
    async with LexiconApp(lexicon, "lab", search=search).run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        await user.sees(" learned ")
        yield user


def meanings(lexicon):
    return {entry.word: entry.meaning or tuple(entry.pose) for entry in lexicon.entries()}


async def test_a_word_shows_with_its_evidence(lexicon):
    async with browsing(lexicon, "dax", (110, 32)) as user:
        await user.matches("lexicon")
        await user.press("right", "right")
        await user.sees('daxy is the colour "red"')


async def test_facts_and_rules_are_listed_and_built_in_words_keep_out_of_the_way(lexicon):
    rule = Fact("lab", "rule", "workshop", ((0, 0), (1, 0), (1, 1)))
    lexicon.confirm("apple", "apple", utterance="yes")
    lexicon.tell("told", [rule, printer := Fact("lab", "object", "[b]printer", ((4, 2),))])
    async with browsing(lexicon) as user:
        assert [row.word for row in user.app.screen.table.rows] == ["dax", "daxy", "workshop", "[b]printer"]
        await user.press("left")
        await user.sees(" apple ")
        await user.press("left")
        await user.sees("keep out of workshop")
        await user.sees("0 learned · 2 facts ")
        await user.press("r")
        await user.sees("A fact is changed in the chat")
        await user.press("d", "y")
        await user.until(lambda: len(user.app.screen.table.rows) == 1)
        assert [fact.key for fact in lexicon.facts()] == [printer.key]


async def test_words_are_added_repointed_renamed_and_merged(lexicon):
    async with browsing(lexicon) as user:

        async def fill(key, *texts):
            await user.press(key)
            for text in texts:
                await user.press("ctrl+u")
                await user.type(text, "enter")

        async def becomes(word, meaning):
            await user.until(lambda: meanings(lexicon).get(word) == meaning and len(user.app.screen_stack) == 1)
            await user.until(lambda: user.app.screen.table.current.word == word)

        await fill("a", "[b]rojo", "redd")
        await user.sees("not a known kind")
        await user.press("backspace", "enter")
        await becomes("[b]rojo", "red")
        await fill("e", "blue")
        await becomes("[b]rojo", "blue")
        await fill("r", "azul")
        await becomes("azul", "blue")
        await fill("m", "daxy")
        await becomes("azul", "red")
        await fill("a", "desk 2", "4, -2")
        await becomes("desk 2", (4, -2, 0))
        await fill("a", "dax", "cube")
        await user.sees("has a meaning already")
        assert meanings(lexicon)["dax"] == "dax"


async def test_an_edited_word_is_shown_although_another_reload_overtakes_it(lexicon):
    async with browsing(lexicon) as user:
        user.app.screen.reload("daxy")
        user.app.screen.reload()
        await user.until(lambda: user.app.screen.table.current.word == "daxy")


async def test_forgetting_is_asked_about_and_undone(lexicon):
    async with browsing(lexicon) as user:
        await user.press("d", "a", "x", "enter")  # meant for the search box
        assert "dax" in meanings(lexicon)
        await user.press("d", "y")
        await user.sees("2 snapshots went")
        assert "dax" not in meanings(lexicon)
        await user.press("u")
        await user.sees("Undo change")
        await user.press("y")
        await user.until(lambda: len(lexicon.snapshots()) == 2)
        await user.press("h")
        await user.sees("(undone)")
        await user.press("down", "down", "u")
        await user.until(lambda: "daxy" not in meanings(lexicon))


async def test_a_wrong_snapshot_is_split_off(lexicon):
    async with browsing(lexicon) as user:
        await user.press("s")
        await user.sees("▀" * 20)
        await user.press("down", "m")
        await user.type("wug", "enter")
        await user.until(lambda: [one.kind for one in lexicon.snapshots()] == ["dax", "wug"])
        await user.until(lambda: hasattr(user.app.screen, "table") and len(user.app.screen.table.rows) == 1)
        await user.press("d")
        await user.until(lambda: [one.kind for one in lexicon.snapshots()] == ["wug"])


async def test_ten_thousand_words_are_filtered_and_an_outside_edit_shows(lexicon):
    lexicon.learn(Entry(f"word{number:05}", "kind", "cube") for number in range(10_000))
    async with browsing(lexicon) as user:
        await user.sees("10,002 learned")
        await user.press("slash")
        await user.type("WORD0999")
        await user.sees(" 10 learned")
        with Lexicon(lexicon.database.path) as elsewhere:
            elsewhere.forget("word09990")
        await user.sees(" 9 learned")
        await user.press("ctrl+u")
        await user.type("apple")
        await user.sees(" built in ")


async def test_a_word_added_on_the_screen_works_in_the_chat():
    async with chatting() as user:
        await user.press("f2", "a")
        await user.type("wug", "enter")
        await user.type("cone", "enter")
        await user.sees("wug is the kind")
        await user.press("f2")
        await user.type("go to the wug")
        await user.until(lambda: user.lit == {"cone"})


async def test_an_edit_keeps_to_the_chosen_rows_site(lexicon):
    lexicon.learn([Entry("den", "kind", "tent"), *(Entry("den", "name", "a", site) for site in ("hall", "lab"))])
    async with browsing(lexicon, "den") as user:
        await user.press("d", "y")
        await user.until(lambda: [one.site for one in lexicon.entries() if one.word == "den"] == ["hall", "lab"])
