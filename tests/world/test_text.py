import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from world.text import normalise, printable

ANY_TEXT = st.text(st.characters(exclude_categories=()))


def test_spellings_of_one_label_meet():
    assert normalise("  CAFE\u0301_\u00a0Table ") == "café table"


def test_only_what_a_terminal_acts_on_is_escaped():
    assert printable("[red]猫\x1b[2J\n\u202e") == "[red]猫\\x1b[2J\\n\\u202e"


@given(ANY_TEXT)
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)


@given(ANY_TEXT)
def test_printable_text_has_no_control_characters(text):
    assert not {unicodedata.category(mark) for mark in printable(text)} & {"Cc", "Cs", "Zl", "Zp"}
