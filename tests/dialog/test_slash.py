import pytest

from dialog.frontend.slash import SlashCommands
from dialog.frontend.typing_history import TypingHistory
from dialog.paths import history_file
from dialog.state.view import Remark
from tests.dialog.tui.desk import CRAWL, YARD
from tests.worlds import talking
from world.worldfile import parse_world


@pytest.fixture
def say():
    with talking(parse_world(YARD)) as say:
        yield say


def enter(say, line, history=None):
    SlashCommands(say.conversation, history or TypingHistory(), say.news.append, [], participant=False).enter(line)
    say.catch_up()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("/objects CONE", "cone: orange cone at (4.0, 2.0)"),
        ("/status", "Link: simulator. Battery: 100%."),
        ("/parse go to the cone", "→ orange cone"),
        ("/parse " + "far " * 500, "too long"),
        ("/stauts", 'Did you mean "/status"?'),
        ("/spot nan 2 nook", "x and y in metres"),
        ("/spot nook", "x and y in metres"),
        ("/spot", "x and y in metres"),
    ],
    ids=lambda text: text[:12],
)
def test_slash_commands_answer_without_a_turn(say, line, expected):
    enter(say, line)
    assert isinstance(say.news[0], Remark) and expected in say.news[0].text


@pytest.mark.parametrize("line", ["/halt", "/srop", "/sotp", "/", "/ stop", "/spot", "/stop", "/objects", "/status"])
def test_a_command_that_may_be_a_stop_halts_a_drive_and_says_so(line):
    with talking(parse_world(YARD), speed=CRAWL) as say:
        drive = say.conversation.say("go to the cone")
        say.catch_up()
        enter(say, line)
        if line in ("/objects", "/status"):
            assert say.conversation.view.is_busy and not drive.done()
        else:
            assert drive.result(20).failed
            assert any("Stopped." in (news.text if isinstance(news, Remark) else news.reply) for news in say.news)


def test_a_mistyped_command_leaves_a_question_open(say):
    say("go to the ball")
    enter(say, "/hlep")
    assert say("the far one").visited == ("far",)


def test_pointing_and_naming_need_no_picture(say):
    enter(say, "/point nothing")
    assert 'No object has the id "nothing"' in say.news[0].reply
    enter(say, "/point far")
    assert say("go to it").visited == ("far",)
    enter(say, "/spot 3, -0.5 Reading Corner")
    assert [(one.word, one.pose[:2]) for one in say.lexicon.entries()] == [("reading corner", (3, -0.5))]


def test_history_is_private_free_of_repeats_and_erasable(say):
    history = TypingHistory.of(is_logged=True, participant=False)
    for line in ("a", "b\x1b", "a"):
        history.add(line)
    assert TypingHistory(history_file()).lines == history.lines == ["b\\x1b", "a"]
    assert history_file().stat().st_mode & 0o077 == 0
    enter(say, "/history clear", history)
    assert not history_file().exists()


def test_what_is_kept_out_of_the_log_is_kept_out_of_the_history(say):
    TypingHistory.of(say.conversation.view.is_logged, participant=False).add("a secret")
    assert not history_file().exists()
