import time
from threading import Event

import pytest

from dialog.conversation import UNCONFIRMED
from dialog.frontend.relay import Relay, Remark
from dialog.frontend.slash import SlashCommands
from dialog.frontend.typing_history import TypingHistory
from dialog.paths import history_file
from dialog.session import Settings, open_conversation
from dialog.state.turn import Turn
from tests.dialog.tui.desk import CRAWL, YARD
from world.worldfile import parse_world


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.fixture
def news():
    return []


@pytest.fixture
def relay(news, request):
    with open_conversation(Settings(parse_world(YARD), speed=getattr(request, "param", CRAWL))) as conversation:
        relay = Relay(conversation, news.append)
        yield relay
        relay.close()


@pytest.mark.parametrize("stop", [Relay.halt, lambda one: one.say("STOP!"), lambda one: one.say("cancel")])
def test_a_stop_overtakes_a_slow_turn_and_drops_what_waits(relay, news, stop):
    executive, stuck = relay.conversation.executive, Event()
    relay.say("go to the cone")
    until(lambda: executive.busy)
    relay.ask("", lambda: stuck.wait(20) and None)
    relay.say("go to the box")
    stop(relay)
    until(lambda: not executive.busy)
    stuck.set()
    until(lambda: relay.idle)
    assert not executive.busy
    assert "go to the box" not in [one.text for one in news if isinstance(one, Turn)]
    assert any('Dropped "go to the box"' in one.text for one in news)


def test_a_command_after_a_halt_is_not_cancelled_by_it(relay):
    relay.halt()
    relay.say("go to the cone")
    until(lambda: relay.idle and relay.doing)
    assert relay.conversation.executive.busy


def test_an_unconfirmed_stop_is_an_alarm(relay, news, monkeypatch):
    monkeypatch.setattr(relay.conversation.executive, "stop", lambda: False)
    relay.halt()
    until(lambda: news)
    assert news == [Remark(UNCONFIRMED, "alarm")]


def test_a_bug_stops_the_robot_and_not_the_chat(relay, news):
    relay.say("go to the cone")
    relay.ask("", lambda: 1 / 0)
    relay.say("hello")
    until(lambda: relay.idle and not relay.conversation.executive.busy)
    assert any("ZeroDivisionError" in one.text for one in news)
    assert any(one.text == "hello" for one in news)


@pytest.mark.parametrize("relay", [None], indirect=True)
def test_an_ending_follows_the_reply_that_announced_it(relay, news):
    for _ in range(10):
        news.clear()
        relay.say("turn left")
        until(lambda: len(news) == 2)
        assert [type(one) for one in news] == [Turn, Remark]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("/objects CONE", "cone: orange cone at (4.0, 2.0)"),
        ("/status", "Link: simulator. Battery: 100%."),
        ("/parse go to the cone", "→ orange cone"),
        ("/parse " + "far " * 500, "too long"),
        ("/stauts", 'Did you mean "/status"?'),
        ("/point nothing", 'No object has the id "nothing"'),
        ("/spot nan 2 nook", "x and y in metres"),
        ("/spot nook", "x and y in metres"),
    ],
    ids=lambda text: text[:12],
)
def test_slash_commands_answer_without_a_turn(relay, news, line, expected):
    SlashCommands(relay, TypingHistory(), [], participant=False).enter(line)
    until(lambda: news)
    assert isinstance(news[0], Remark) and expected in news[0].text


def test_pointing_and_naming_need_no_picture(relay):
    meta = SlashCommands(relay, TypingHistory(), [], participant=False)
    meta.enter("/point far")
    until(lambda: [thing.id for thing in relay.conversation.dialogue.discourse.focus] == ["far"])
    meta.enter("/spot 3, -0.5 Reading Corner")
    until(lambda: relay.idle)
    assert [(one.word, one.pose[:2]) for one in relay.conversation.lexicon.entries()] == [("reading corner", (3, -0.5))]


def test_history_is_private_free_of_repeats_and_erasable(relay):
    history = TypingHistory.of(relay.conversation.log, participant=False)
    for line in ("a", "b\x1b", "a"):
        history.add(line)
    assert TypingHistory(history_file()).lines == history.lines == ["b\\x1b", "a"]
    assert history_file().stat().st_mode & 0o077 == 0
    SlashCommands(relay, history, [], participant=False).enter("/history clear")
    until(lambda: not history_file().exists())


def test_what_is_kept_out_of_the_log_is_kept_out_of_the_history():
    with open_conversation(Settings(parse_world(YARD), logging=False)) as conversation:
        TypingHistory.of(conversation.log, participant=False).add("a secret")
    assert not history_file().exists()
