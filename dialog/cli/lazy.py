"""A group of commands that imports each one only to run it."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple

import click


class Lazy(NamedTuple):
    location: str  # "module:name"
    summary: str


class LazyGroup(click.Group):
    def __init__(self, *args: Any, lazy: Mapping[str, Lazy], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._lazy = lazy
        for name, command in lazy.items():
            self.add_command(click.Command(name, short_help=command.summary))  # enough for help and suggestions

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if name and name in self._lazy:
            command = resolve_name(self._lazy[name].location)
        return name, command, rest
