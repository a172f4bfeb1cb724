import os
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path as Outline
from rich.style import Style
from textual.strip import Strip
from textual.theme import BUILTIN_THEMES

from dialog.tui.building import DrawnBuilding
from dialog.tui.canvas import Canvas
from dialog.tui.marks import Emphasis, Marks, Things
from dialog.tui.raster import inside, sides
from dialog.tui.themes import COLOURLESS, DARK, LIGHT, Inks
from dialog.tui.tracing import traced
from dialog.tui.viewport import CLOSEST, FARTHEST, WALL_MARGIN, Viewport
from nlg.questions import Option
from tests.dialog.tui.desk import SNAPSHOTS
from world.geometry import Pose
from world.maps import FREE, OCCUPIED, UNKNOWN, FloorMap, load_map
from world.rooms.doors import find_doors
from world.scene import Room, Scene, Thing
from world.worldfile import demo_world

OFFICE = demo_world("office")
OFFICE_MAP = load_map(OFFICE.map_file)
FURNISHED = replace(OFFICE.scene, doors=find_doors(OFFICE.scene.rooms, OFFICE_MAP))
SMALL = Viewport(40, 17)  # the map's pane in a terminal of 80 by 24


def drawn(scene, floor_map, view=SMALL, theme=DARK, options=(), **changes):
    building = DrawnBuilding(view, floor_map, scene.rooms, scene.doors)
    view = replace(view.fitted(np.append(building.corners(), 5 + 5j), WALL_MARGIN), **changes)
    building, canvas = replace(building, view=view), Canvas(view.columns, view.rows)
    inks = Inks(theme.to_color_system().generate())
    building.draw_floor(canvas, inks)
    building.draw_walls(canvas, inks)
    Marks(canvas, view, inks, building).draw(Things(scene.things), scene, Emphasis(options=options))
    return "\n".join(Strip(line).text.rstrip() for line in canvas.lines(Style(), inks.grounds)) + "\n"


def test_the_office_looks_right_in_a_small_terminal():
    text, snapshot = drawn(FURNISHED, OFFICE_MAP), SNAPSHOTS / "office.txt"
    if os.environ.get("WAYWORD_UPDATE_SNAPSHOTS"):
        snapshot.write_text(text, "utf-8")
    assert text == snapshot.read_text("utf-8")


@pytest.mark.parametrize("theme", [COLOURLESS, LIGHT, BUILTIN_THEMES["ansi-light"]], ids=lambda theme: theme.name)
def test_every_room_is_named_when_turned_and_in_other_themes(theme):
    text = drawn(FURNISHED, OFFICE_MAP, Viewport(80, 40, up=-1), theme)
    assert all(word in text for room in FURNISHED.rooms for word in room.names[0].split())


def test_speckle_and_stray_rays_change_nothing():
    clean = np.pad(OFFICE_MAP.cells, 100, constant_values=UNKNOWN)
    noisy = clean.copy()
    noisy[130:220:20, 130:190:20] = OCCUPIED
    noisy[250:252, :105] = noisy[10:20, 10:20] = FREE
    assert drawn(Scene(), FloorMap(noisy, 0.05)) == drawn(Scene(), FloorMap(clean, 0.05))


@pytest.mark.parametrize(("turn", "up"), [(0, 90), (20, 110), (70, 70)])
def test_walls_are_squared_to_the_screen(turn, up):
    turned = replace(OFFICE_MAP, origin=Pose(3, 4, np.radians(turn)))
    assert np.angle(traced(turned).upright, deg=True) == pytest.approx(up)


@pytest.mark.parametrize("scale", [CLOSEST, 0.3, FARTHEST])
def test_any_map_is_drawn_at_any_zoom(scale):
    blank = [
        FloorMap(np.full((side, side), cell, np.int8), 0.05) for cell in (FREE, OCCUPIED, UNKNOWN) for side in (1, 60)
    ]
    vast = Room(((-1e5, -1e5), (1e5, -1e5), (0, 1e5)), ("[b]椅子\x1b " * 9,), "red")
    for floor_map in (*blank, OFFICE_MAP, None):
        assert "\x1b" not in drawn(replace(FURNISHED, rooms=(*FURNISHED.rooms, vast)), floor_map, scale=scale)


def test_a_label_stays_on_its_own_side_of_a_wall():
    scene = Scene((Thing("a", "printer", 4.2, 3),), Pose(1, 7))
    (line,) = (line for line in drawn(scene, OFFICE_MAP, Viewport(60, 30)).split("\n") if "◆" in line)
    assert "printer ◆" in line


def test_an_options_number_stays_on_its_own_side_of_a_wall():
    things = Thing("a", "printer", 5, 3), Thing("b", "ball", 10, 3)
    options = tuple(Option(thing.id, (thing,)) for thing in things)
    text = drawn(Scene(things, Pose(1, 7)), OFFICE_MAP, Viewport(60, 30), options=options)
    assert "◆  1 " in text


def test_polygons_are_filled_as_matplotlib_fills_them():
    corners = np.random.default_rng(0).uniform(-5, 35, (9, 2))
    middles = np.stack(np.meshgrid(np.arange(30), np.arange(20)), axis=-1).reshape(-1, 2) + 0.5
    assert (inside(*sides([corners @ [1, 1j]]), 30, 20).ravel() == Outline(corners).contains_points(middles)).all()
