"""Wayword's two themes, the user's choice among all of them, and the styles that drawn panes take from a theme."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

from dialog.paths import config_folder
from world.perception.colours import PAINTS, paint

DARK = Theme(
    "wayword-dark",
    primary="#5fb8c9",
    secondary="#8c9bd6",
    accent="#f2b85b",
    success="#7fcf8e",
    warning="#f2a05b",
    error="#f2707a",
    foreground="#e2e4e8",
    background="#13161a",
    surface="#1c2026",
    panel="#2b2f33",
    variables={"footer-key-foreground": "#5fb8c9", "footer-background": "#13161a"},
)
LIGHT = Theme(
    "wayword-light",
    primary="#14707f",
    secondary="#4b59a6",
    accent="#a85d00",
    success="#24773a",
    warning="#a84a00",
    error="#bb2233",
    foreground="#20262e",
    background="#fbfaf6",
    surface="#f1efe8",
    panel="#e3e1d8",
    dark=False,
    variables={"footer-key-foreground": "#14707f", "footer-background": "#fbfaf6"},
)
_REVERSED = {"block-cursor-text-style": "reverse", "input-cursor-text-style": "reverse"}
COLOURLESS = replace(
    BUILTIN_THEMES["ansi-dark"], name="no-color", variables=BUILTIN_THEMES["ansi-dark"].variables | _REVERSED
)
LEAST_CONTRAST = 0.32  # of brightness, between an object's paint and the floor
_HUES = ["#4f9dde", "#e0a040", "#58b878", "#b07ce0", "#40bcbc", "#e07890", "#a8b848"]
# A cell's ground is 0 outside the building, or bare floor, or one of the rooms' tints, or one of the paints.
BARE_FLOOR = 1
TINTS = range(2, 2 + len(_HUES))


def dress(app: App[Any]) -> None:
    app.register_theme(DARK)
    app.register_theme(LIGHT)
    if app.no_color:
        app.register_theme(COLOURLESS)
        app.theme = COLOURLESS.name
        return
    chosen = ""
    with suppress(OSError):  # there is no file until a theme is chosen
        chosen = _choice_file().read_text("utf-8-sig", "replace").strip()
    app.theme = chosen if chosen in app.available_themes else DARK.name


def remember(theme: str) -> None:
    with suppress(OSError):  # it still holds for this run
        _choice_file().parent.mkdir(parents=True, exist_ok=True)
        _choice_file().write_text(f"{theme}\n", "utf-8")


def _choice_file() -> Path:
    return config_folder() / "theme.txt"


def ground_painted(colour: str) -> int:
    return TINTS.stop + list(PAINTS.values()).index(paint(colour))


class Inks:
    """Every distinction also shows in shape, weight or reversal, so none is lost without colour."""

    def __init__(self, variables: dict[str, str]) -> None:
        self._floor, self._text = Color.parse(variables["background"]), Color.parse(variables["foreground"])
        self.blends = self._floor.ansi is None  # the terminal's own colours are not known, so they can't be mixed
        primary = Color.parse(variables["primary"])
        self.plain = Style(color=self._text.rich_color)
        self.strong = self.plain + Style(bold=True)
        self.muted, self.faint = self._faded(self._text, 0.62), self._faded(self._text, 0.2)
        self.wall = self._faded(self._text, 0.85) if self.blends else self.strong
        self.edge = self._faded(self._text, 0.6) if self.blends else self.plain
        self.guide, self.beam = self._faded(self._text, 0.45), self._faded(primary, 0.4)
        self.primary, self.secondary, self.accent, self.success, self.warning, self.error = (
            Style(color=Color.parse(variables[name]).rich_color)
            for name in ("primary", "secondary", "accent", "success", "warning", "error")
        )
        self.badge, self.lit, self.alarm = map(self._reversed, (self.accent, self.primary, self.error))
        self.grounds = self._grounds(primary)
        self.chosen = Style(bgcolor=self._floor.blend(primary, 0.25).rich_color) if self.blends else Style(reverse=True)
        self.painted = lru_cache(maxsize=512)(self._painted)

    def _grounds(self, beam: Color) -> list[tuple[Style, Style]]:
        """Each as it is, and in the camera's view."""
        washes = [(self._floor, 0.0), (self._text, 0.11), *((Color.parse(hue), 0.17) for hue in _HUES)]
        washes += [(Color(*colour), 0.3) for colour in PAINTS.values()]
        if not self.blends:
            return [(Style(), Style())] * len(washes)
        grounds = [self._floor.blend(colour, share) for colour, share in washes]
        return [(Style(bgcolor=one.rich_color), Style(bgcolor=one.blend(beam, 0.07).rich_color)) for one in grounds]

    def _faded(self, colour: Color, share: float) -> Style:
        return Style(color=self._floor.blend(colour, share).rich_color) if self.blends else Style(dim=True)

    def _reversed(self, style: Style) -> Style:
        if self.blends:
            return Style(color=self._floor.rich_color, bgcolor=style.color, bold=True)
        return style + Style(reverse=True, bold=True)

    def _painted(self, name: str | None) -> Style:
        colour = Color(*paint(name))
        for _ in range(10):
            if self.blends and abs(colour.brightness - self._floor.brightness) < LEAST_CONTRAST:
                colour = colour.blend(self._text, 0.1)
        return Style(color=colour.rich_color)


_inks: dict[str, Inks] = {}


def inks(app: App[Any]) -> Inks:
    if app.theme not in _inks:
        _inks[app.theme] = Inks(app.current_theme.to_color_system().generate())
    return _inks[app.theme]
