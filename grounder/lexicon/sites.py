"""Keeping what was learned in a world file with no ids through edits of that file."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from grounder.lexicon.anchors import Anchors
from grounder.lexicon.database import Row
from grounder.lexicon.store import Lexicon
from world.errors import WaywordError
from world.scene import Thing
from world.worldfile import World

LAYOUT = "layout of "  # before a site, in the table of objects: those that its world file listed
_MADE_UP_ID = re.compile(r"o\d+")

WorldThen = Callable[[str, str], World | None]  # the one in which a sentence was said at a time


def recognised(lexicon: Lexicon, world: World) -> World:
    """A world that is known only by its layout keeps its site if most of the objects stand as they did."""
    if world.name or world.map_file or any(entry.site == world.site for entry in lexicon.entries()):
        return world
    listed, likeness = set(_layout(world.scene.things)), {}
    for row in lexicon.database.select("select distinct site from objects where site glob ?", f"{LAYOUT}*"):
        before = set(_layout(lexicon.remembered(row["site"])))
        likeness[row["site"].removeprefix(LAYOUT)] = len(listed & before) / max(len(listed), len(before))
    site = max(likeness, key=likeness.__getitem__, default=None)
    return replace(world, known_as=site) if site and likeness[site] > 0.5 else world


def settle(lexicon: Lexicon, world: World, site: str, world_then: WorldThen = lambda *_: None) -> None:
    """Anchor the site's names to their objects as they stand now, and note the layout if that is all it is known by."""
    if not world.made_up_ids:
        return
    with suppress(WaywordError):  # the lessons are saved as they are, and the next chat tries again
        _anchor_names(lexicon, world, site, world_then)
        things, is_by_layout = world.scene.things, site == world.site and not (world.name or world.map_file)
        has_lessons = any(entry.site == site for entry in lexicon.entries())
        if is_by_layout and has_lessons and _layout(lexicon.remembered(LAYOUT + site)) != _layout(things):
            lexicon.remember(LAYOUT + site, things)


def _anchor_names(lexicon: Lexicon, world: World, site: str, world_then: WorldThen) -> None:
    anchors, given = Anchors(world.scene.things), {one.id for one in world.scene.things} - world.made_up_ids

    def anchor(name: Row) -> str | None:
        if thing := anchors.find(name["meaning"]):
            return anchors.of(thing)
        if name["meaning"] in given or not _MADE_UP_ID.fullmatch(name["meaning"]):
            return None
        things = (world_then(name["utterance"], name["at"]) or world).scene.things
        return next((Anchors(things).of(one) for one in things if one.id == name["meaning"]), None)

    names = lexicon.database.select("select * from words where category = 'name' and site = ?", site)
    moved = [(name, new) for name in names if (new := anchor(name)) not in (None, name["meaning"])]
    by_row = {(name["id"], name["meaning"]): new for name, new in moved}
    by_word = {(name["word"], name["meaning"]): new for name, new in moved}

    def revised(row: Row) -> Row:
        if "verdict" in row:
            return row | {"meaning": by_word.get((row["word"], row["meaning"]), row["meaning"])}
        if "category" in row:
            return row | {"meaning": by_row.get((row["id"], row["meaning"]), row["meaning"])}
        return row

    if moved:
        lexicon.rewrite(revised)


def _layout(things: tuple[Thing, ...]) -> list[tuple[str | None, str | None, float, float]]:
    return [(thing.kind, thing.colour, thing.x, thing.y) for thing in things]
