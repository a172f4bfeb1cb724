import json

import pytest
from click.testing import CliRunner

from dialog.cli import main
from dialog.cli.options import default_lexicon
from dialog.session import Settings, open_session
from grounder.lexicon.entry import Entry
from grounder.lexicon.exporting import export
from grounder.lexicon.store import Lexicon


def run(*args):
    result = CliRunner().invoke(main, args, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def replayed(*options):
    return [json.loads(line) for line in run("log", "replay", "--json", *options).splitlines()]


@pytest.fixture
def lexicon():
    """After a logged conversation that used a learned word, pointed, taught a place and took a photo."""
    with Lexicon(default_lexicon()) as lexicon:
        lexicon.learn([Entry("dax", "kind", "table")])
        with open_session(Settings(lexicon_path=default_lexicon())) as (chat, _):
            for text in "go to the dax", "go to the blue ball":
                chat.say(text).result()
            chat.point_at("blue-ball-2").result()
            for text in "call this place base camp", "turn left, take a photo, then tell me where you are":
                chat.say(text).result()
        yield lexicon


def test_a_replay_with_the_old_words_matches_and_leaves_no_trace(lexicon, home):
    lexicon.forget("dax")
    before = export(lexicon), run("log", "export"), sorted(home.rglob("*.png"))
    turns = replayed()
    assert [turn["differs"] for turn in turns] == [[]] * 5
    assert turns[2]["now"]["actions"] == [{"action": "go_to", "target": "blue-ball-2"}]
    assert (export(lexicon), run("log", "export"), sorted(home.rglob("*.png"))) == before


def test_a_replay_with_todays_words_shows_what_an_edit_changed(lexicon):
    lexicon.learn([Entry("dax", "kind", "cube")])
    before = export(lexicon)
    first, second, *_ = replayed("--current-words")
    assert [first[time]["actions"][0]["target"] for time in ("then", "now")] == ["table", "box"]
    assert second["differs"] == []
    assert "then: act" in run("log", "replay", "1", "--current-words")
    assert export(lexicon) == before
