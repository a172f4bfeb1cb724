import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dialog.previewing.completion import Completer
from dialog.previewing.preview import preview
from dialog.session import Settings, open_conversation
from tests.dialog.tui.desk import YARD
from world.worldfile import parse_world

WORDS = (
    "go to the a blue ball balls cone gate it other one not near behind between left of row second from and then dax"
    " 2 m me you all that is call means why how many , . ? İ ß '"
)


@pytest.fixture
def conversation():
    with open_conversation(Settings(parse_world(YARD))) as conversation:
        yield conversation


def seen(conversation, text):
    return preview(conversation, text, Completer(conversation), with_tree=True)


def lit(conversation, text):
    return {thing.id for thing, _ in seen(conversation, text).lit}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("go to the", set()),
        ("go to the blue", {"near", "far"}),
        ("go to the blue bal", {"near", "far"}),
        ("go to the ball on the right", {"far"}),
        ("go to the cone and then the red box", {"box"}),
        ("where are the balls", {"near", "far"}),
        ("go to the fendle", set()),
        ("go to the purple chair", set()),
    ],
)
def test_the_words_so_far_are_grounded(conversation, text, expected):
    assert lit(conversation, text) == expected


def test_landmarks_pronouns_and_answers_are_followed(conversation):
    assert [thing.id for thing in seen(conversation, "the ball nearest to the cone").landmarks] == ["cone"]
    conversation.say("where is the box?")
    assert lit(conversation, "go to it") == {"box"}
    turn = conversation.say("go to the blue ball")
    assert lit(conversation, "the far one") == {"far"}
    assert lit(conversation, "2") == {thing.id for thing in turn.options[1].things}
    assert conversation.dialogue.discourse.question is turn.question


@pytest.mark.parametrize(
    ("text", "doubted"),
    [
        ("Go to the Fendle ", ["Fendle"]),
        ("go to the fendle", []),
        ("go to the ornage cone ", ["ornage"]),
        ("go to the ball next to the ", []),
    ],
)
def test_only_finished_words_are_doubted(conversation, text, doubted):
    assert [text[start:end] for start, end in seen(conversation, text).doubts] == doubted


def test_completions_come_from_grounded_phrases_and_learned_words(conversation):
    conversation.say("call the cone Zebedee")
    deadline = time.monotonic() + 20
    while "the red box" not in conversation.anticipation.phrases and time.monotonic() < deadline:
        time.sleep(0.01)
    completer = Completer(conversation)
    completer.follow(conversation.situation())
    for typed, expected in [("Go to the re", "Go to the red box"), ("face zeb", "face zebedee"), ("wh", "where is")]:
        assert expected in [one.applied_to(typed) for one in completer.complete(typed)]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(WORDS.split()), max_size=9), st.integers(0, 3))
def test_a_preview_of_anything_changes_nothing(conversation, words, unfinished):
    text = " ".join(words)[: -unfinished or None]
    assert all(0 <= start < end <= len(text) for start, end in seen(conversation, text).doubts)
    assert not (conversation.executive.busy or conversation.lexicon.entries() or conversation.dialogue.discourse.focus)
