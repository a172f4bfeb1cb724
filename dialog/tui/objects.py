"""Pointing at the map to say that there is an object on this floor, or that this one is gone."""

from typing import Any

from textual.app import App

from dialog.conversation import Conversation
from dialog.tui.dialogs import Confirm, Field, Form
from dialog.tui.transcript import Transcript
from grounder.building import PLACE
from nlg.wording import label
from world.scene import Thing


def edit_object(
    app: App[Any], conversation: Conversation, transcript: Transcript, thing: Thing | None, x: float, y: float
) -> None:
    def add(form: Form, words: list[str]) -> None:
        form.dismiss()
        if words[0]:
            transcript.said(f"at that spot: {words[0]}")
            conversation.add_object(words[0], x, y)

    if not thing or thing.kind == PLACE:
        app.push_screen(Form("Add an object", [Field(f"At ({x:g}, {y:g}) there is", hint="a red chair")], add))
        return

    def remove() -> None:
        transcript.said(f"that one is gone ({label(thing)})")
        conversation.remove_object(thing.id)

    app.push_screen(Confirm(f"Is this gone: {label(thing)}?", remove))
