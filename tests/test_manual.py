"""The manual's examples are true."""

import re
from operator import mul
from pathlib import Path

import pytest
import yaml

from grounder.weights import shipped
from tests.worlds import talking
from world.worldfile import demo_world, parse_world

ROOT = Path(__file__).parent.parent
PAGES = {page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
CHATS = [chat for text in PAGES.values() for chat in re.findall(r"```chat ?(\w*)\n(.*?)```", text, re.DOTALL)]
EXAMPLES = re.findall(r"`([^`\n]+)`", re.sub(r"(?s)```.*?```", "", PAGES[ROOT / "docs/language.md"]))


@pytest.mark.parametrize(("demo", "chat"), CHATS, ids=[chat.split("\n")[0] for _, chat in CHATS])
def test_a_conversation_goes_as_printed(demo, chat):
    with talking(demo_world(demo or "playground")) as say:
        assert "".join(f"> {line}\n{say(line).reply}\n" for line in re.findall(r"(?m)^> (.*)", chat)) == chat


@pytest.mark.parametrize("sentence", [one for one in EXAMPLES if one not in ("playground", "photos", "--no-questions")])
def test_an_example_sentence_needs_no_question(sentence):
    with talking(demo_world()) as say:
        turn = say(sentence)
    assert turn.decision in ("act", "reply")
    assert not (turn.failed or turn.not_understood)


def test_the_example_world_can_be_talked_about():
    [text] = re.findall(r"```yaml\n(.*?)```", PAGES[ROOT / "docs/commands.md"], re.DOTALL)
    with talking(parse_world(yaml.safe_load(text))) as say:
        assert say("go to Oscar, then the wooden chair, then the kitchen").visited == ("bin-1", "o1", "kitchen")


def test_the_worked_description_comes_to_the_printed_beliefs():
    page = PAGES[ROOT / "docs/architecture.md"]
    weights = {name: float(weight) for name, weight in re.findall(r"(?m)^\| `(near\.\w+)` \|.*\| (\S+) \|$", page)}
    assert weights == pytest.approx({name: shipped()[name] for name in weights}, abs=0.006)
    rows = re.findall(r"(?m)^\| `([\w-]+)` \| [\d.]+ \| (.*) \|$", page)
    with talking(demo_world()) as say:
        referents = say("go to the ball near the box").referents
    for (name, cells), (thing, belief) in zip(rows, referents, strict=True):
        *features, score, printed = map(float, cells.split("|"))
        assert sum(map(mul, features, weights.values())) == pytest.approx(score, abs=0.05)
        assert (thing.id, round(belief, 3)) == (name, printed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_modules_exist(page):
    links = [page.parent / link for link in re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[page])]
    modules = [ROOT / name for name in re.findall(r"`((?:\w+/)+\w+\.(?:py|json|txt|sql))`", PAGES[page])]
    assert [path for path in links + modules if not path.exists()] == []
