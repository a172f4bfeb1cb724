"""Knowing a site again, after edits of its map or its world file."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from grounder.lexicon.anchors import MADE_UP_ID, Anchors
from grounder.lexicon.atlas import KeptMap, sketch_of
from grounder.lexicon.database import Row
from grounder.lexicon.store import Lexicon
from world.alignment_walls import Sketch, is_edited, shares_a_frame
from world.errors import WaywordError
from world.maps import FloorMap, load_map
from world.scene import Thing
from world.worldfile import World

LAYOUT = "layout of "  # before a site, in the table of objects: those that its world file listed

WorldThen = Callable[[str, str], World | None]  # the one in which a sentence was said at a time


def recognised(lexicon: Lexicon, world: World, floor_map: FloorMap | None = None) -> World:
    """A world that is known only by its layout keeps its site if most of the objects stand as they did."""
    if world.map_file:
        site = site_of(lexicon, floor_map or load_map(world.map_file), world.name)
        return world if site == world.name else replace(world, known_as=site)
    if world.name or _has_lessons(lexicon, world.site):
        return world
    listed, likeness = set(_layout(world.scene.things)), {}
    for row in lexicon.database.select("select distinct site from objects where site glob ?", f"{LAYOUT}*"):
        before = set(_layout(lexicon.remembered(row["site"])))
        likeness[row["site"].removeprefix(LAYOUT)] = len(listed & before) / max(len(listed), len(before))
    likeliest = max(likeness, key=likeness.__getitem__, default=None)
    return replace(world, known_as=likeliest) if likeliest and likeness[likeliest] > 0.5 else world


def site_of(lexicon: Lexicon, floor_map: FloorMap, name: str | None = None) -> str:
    """That of a known map with the same coordinates. A new site takes the name, or else the map's digest."""
    maps, digest = lexicon.maps(), floor_map.digest
    named = [kept for kept in maps if kept.site == name]
    if name and (not named or any(kept.digest == digest for kept in named)):
        return name
    if name and (not Sketch.of(floor_map) or _first(named, floor_map, shares_a_frame)):
        return name
    if not maps or lexicon.has_learned_at(digest):
        return digest
    found = next((kept for kept in maps if kept.digest == digest), None) or _first(maps, floor_map, is_edited)
    return found.site if found else digest


def keep_map(lexicon: Lexicon, site: str, floor_map: FloorMap | None) -> None:
    """If anything has been learned at the site."""
    with suppress(WaywordError):  # the next lesson or chat tries again
        if not (floor_map and lexicon.has_learned_at(site)):
            return
        is_kept = any((kept.site, kept.digest) == (site, floor_map.digest) for kept in lexicon.maps())
        if not is_kept and (sketch := Sketch.of(floor_map)):
            lexicon.keep_map(KeptMap.of(site, floor_map.digest, sketch))


def settle(lexicon: Lexicon, world: World, site: str, world_then: WorldThen = lambda *_: None) -> None:
    """Anchor the site's names to their objects as they stand now, and note the layout if that is all it is known by."""
    with suppress(WaywordError):  # the lessons are saved as they are, and the next chat tries again
        if world.made_up_ids:
            _anchor_names(lexicon, world, site, world_then)
        things, is_by_layout = world.scene.things, site == world.site and not (world.name or world.map_file)
        has_lessons = is_by_layout and _has_lessons(lexicon, site)
        if has_lessons and _layout(lexicon.remembered(LAYOUT + site)) != _layout(things):
            lexicon.remember(LAYOUT + site, things)


def _first(maps: Sequence[KeptMap], floor_map: FloorMap, fits: Callable[[Sketch, Sketch], bool]) -> KeptMap | None:
    new = Sketch.of(floor_map)
    return next((kept for kept in maps if new and (old := sketch_of(kept)) and fits(old, new)), None)


def _has_lessons(lexicon: Lexicon, site: str) -> bool:
    has_facts = bool(lexicon.database.select("select 1 from facts where site = ? limit 1", site))
    return has_facts or any(entry.site == site for entry in lexicon.entries())


def _anchor_names(lexicon: Lexicon, world: World, site: str, world_then: WorldThen) -> None:
    anchors, given = Anchors(world.scene.things), {one.id for one in world.scene.things} - world.made_up_ids

    def anchor(name: Row) -> str | None:
        if thing := anchors.find(name["meaning"]):
            return anchors.of(thing)
        if name["meaning"] in given or not MADE_UP_ID.fullmatch(name["meaning"]):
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
