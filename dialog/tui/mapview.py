"""The map pane: what it shows, and how it is moved and pointed at."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from dialog.conversation import Conversation
from dialog.state.view import View
from dialog.tui import fencing, floor
from dialog.tui.building import DrawnBuilding
from dialog.tui.canvas import Canvas
from dialog.tui.marks import Emphasis, Marks, Things, spot_of
from dialog.tui.panes import CameraPane
from dialog.tui.themes import inks
from dialog.tui.viewport import MARGIN, WALL_MARGIN, Viewport
from nlg.wording import label
from world.geometry import Pose
from world.scene import Thing
from world.text import printable

ZOOM = 1.5
LEAST_TURN = math.radians(2.5)  # of the robot, that is worth drawing
FOLLOWING_SCALE = 0.15  # metres a column, at most


class MapView(Widget, can_focus=True):
    """Letters are left unbound, so that "stop" can be typed wherever the focus is."""

    FOCUS_ON_CLICK = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "pick", "Pick"),
        Binding("delete,insert", "pick(True)", "Add/remove", key_display="Del"),
        Binding("right_square_bracket", "hop(1)", "Next"),
        Binding("left_square_bracket", "hop(-1)", "Previous object", show=False),
        Binding("plus,equals_sign", "zoom(1)", "Zoom", key_display="+/-"),
        Binding("minus", "zoom(-1)", "Zoom out", show=False),
        Binding("home", "fit", "Fit"),
        Binding("left", "move(-1, 0)", show=False),
        Binding("right", "move(1, 0)", show=False),
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("shift+left", "move(-8, 0)", show=False),
        Binding("shift+right", "move(8, 0)", show=False),
        Binding("shift+up", "move(0, -4)", show=False),
        Binding("shift+down", "move(0, 4)", show=False),
    ]

    @dataclass
    class Picked(Message):
        thing: Thing | None
        spot: complex
        edits_object: bool = False  # by the right button, or its key

    @dataclass
    class RoomPicked(Message):
        spot: complex

    def __init__(self, conversation: Conversation, camera: CameraPane) -> None:
        super().__init__()
        self._conversation, shown = conversation, conversation.view
        self.known, self.emphasis = Things(), Emphasis()
        self._camera = camera
        self.mode: Literal["fit", "follow", "free"] = "fit"
        self._building = DrawnBuilding(Viewport(), shown.floor_map)
        self.view = Viewport(up=self._upright(shown))
        self.under: dict[tuple[int, int], Thing] = {}
        self._cursor: complex | None = None  # the keyboard's
        self._hover: tuple[int, int] | None = None
        self._pressed: tuple[int, int] | None = None
        self._dragged = False
        self._fence: fencing.Drag | None = None
        self._lines: list[list[Segment]] = []
        self._drawn: object = None
        self._fitted: object = None
        self._captions = ("", "")

    def _upright(self, shown: View) -> complex:
        """Walls are square to the screen. With none, the robot starts off facing up, so its left is the screen's."""
        if tracing := self._building.tracing:
            return tracing.upright
        return 1j if shown.scene.rooms else 1j ** round(shown.status.pose.yaw / (math.pi / 2))

    def redraw(self) -> None:
        """Cheap if nothing has changed, and repaints only the rows that have."""
        columns, rows = self.size
        if not (columns and rows):
            return
        shown, ink = self._conversation.view, inks(self.app)
        scene, status, floor_map = shown.scene, shown.status, shown.floor_map
        self._aim(replace(self.view, columns=columns, rows=rows), shown)
        view, paper, half_angle = self.view, self.rich_style, self._camera.half_angle
        building = DrawnBuilding(view, floor_map, shown.building.rooms, shown.building.plan.doors)
        if building != self._building:
            self._building = building
        building = self._building
        robot = _as_it_shows(status.pose, view), status.path
        state = (building, robot, scene.speaker, self.known, self.emphasis, ink, paper, self._cursor, half_angle)
        areas = (*shown.keep_out, *([self._fence.area(view)] if self._fence else []))
        if (state, areas, legs := shown.route) != self._drawn:
            self._drawn = state, areas, legs
            canvas = Canvas(columns, rows)
            if floor_map or scene.rooms:
                building.draw_floor(canvas, ink)
            else:
                floor.draw_grid(canvas, view, ink)
            if shown.has_camera:
                floor.draw_sight(canvas, view, status, half_angle, floor_map, ink)
            fencing.draw_areas(canvas, view, areas, ink)
            building.draw_walls(canvas, ink)
            floor.draw_route(canvas, view, legs[1:] if status.path else legs, ink)
            floor.draw_path(canvas, view, status, ink)
            floor.draw_stops(canvas, view, legs, ink)
            marks = Marks(canvas, view, ink, building, shown.building.hearts)
            marks.draw(self.known, scene, self.emphasis)
            self.under = marks.under
            if self._cursor is not None:
                canvas.highlight(*view.cell(self._cursor), ink.badge + Style(underline=True))
            self._repaint(canvas.lines(paper, ink.grounds))
        self._caption()

    def render_line(self, y: int) -> Strip:
        if y < len(self._lines):
            return Strip(self._lines[y], self.view.columns)
        return Strip.blank(self.size.width, self.rich_style)

    def _repaint(self, lines: list[list[Segment]]) -> None:
        old, self._lines = self._lines, lines
        if changed := [y for y, line in enumerate(lines) if y >= len(old) or line != old[y]]:
            self.refresh(*(Region(0, y, self.view.columns, 1) for y in changed))

    def _aim(self, view: Viewport, shown: View) -> None:
        floor_map, robot = shown.floor_map, spot_of(shown.status.pose)
        subject = (view.columns, view.rows, view.up, bool(self.known.things), floor_map, shown.scene.rooms)
        if self.mode == "fit" and (subject != self._fitted or not view.shows(np.append(self.known.spots, robot)).all()):
            speaker, self._fitted = shown.scene.speaker, subject
            people = [robot, *([spot_of(speaker)] if speaker else [])]
            corners = DrawnBuilding(view, floor_map, shown.scene.rooms).corners()
            view = view.fitted(
                np.concatenate([self.known.spots, people, corners]), WALL_MARGIN if len(corners) else MARGIN
            )
        elif self.mode == "follow" and not view.shows(robot, 0.35):  # a map that never rests is hard to read
            view = replace(view, centre=robot)
        self.view = view

    def _caption(self) -> None:
        title = {"fit": "Map", "follow": "Map · following", "free": "Map · zoomed"}[self.mode]
        cell = self.view.cell(self._cursor) if self._cursor is not None else self._hover
        subtitle = ""
        if cell:
            thing, spot = self._at(*cell)
            room = self._building.room_at(*cell)
            what = label(thing) if thing else self._building.name_of(room) if room else "floor"
            subtitle = f"{printable(what)} ({spot.real:.1f}, {spot.imag:.1f})"
            subtitle += fencing.caption(self._conversation.view.keep_out, spot)
        if (title, subtitle) != self._captions:
            self._captions = title, subtitle
            self.border_title, self.border_subtitle = title, Content(subtitle)

    def _at(self, column: int, row: int) -> tuple[Thing | None, complex]:
        thing = next(filter(None, (self.under.get((column + side, row)) for side in (0, -1, 1))), None)
        return thing, spot_of(thing) if thing else self.view.spot(column, row)

    def _look(self, view: Viewport, mode: Literal["fit", "follow", "free"]) -> None:
        self.view, self.mode, self._fitted = view, mode, None
        self.redraw()

    def action_zoom(self, steps: int, about: complex | None = None) -> None:
        robot = spot_of(self._conversation.view.status.pose)
        if self.mode == "follow":
            self._look(self.view.zoomed(ZOOM**steps, robot), "follow")
        else:
            about = next(spot for spot in (about, self._cursor, self.view.centre) if spot is not None)
            self._look(self.view.zoomed(ZOOM**steps, about), "free")

    def action_fit(self) -> None:
        self._look(self.view, "fit")

    def action_follow(self) -> None:
        robot = spot_of(self._conversation.view.status.pose)
        close = replace(self.view, centre=robot, scale=min(self.view.scale, FOLLOWING_SCALE))
        self._look(close, "fit" if self.mode == "follow" else "follow")

    def action_rotate(self) -> None:
        self._look(replace(self.view, up=self.view.up * 1j), self.mode)

    def action_move(self, columns: int, rows: int) -> None:
        column, row = self.view.cell(self._cursor or 0j)
        self._put_cursor(self.view.spot(column + columns, row + rows), self.view.panned(columns, rows))

    def action_hop(self, step: int) -> None:
        """From object to object, in order of their distance from the robot."""
        if len(spots := self.known.spots):
            order = spots[np.argsort(abs(spots - spot_of(self._conversation.view.status.pose)), kind="stable")]
            here = np.flatnonzero(order == self._cursor)
            spot = complex(order[(here[-1 if step > 0 else 0] + step if len(here) else min(step, 0)) % len(order)])
            self._put_cursor(spot, replace(self.view, centre=spot))

    def _put_cursor(self, spot: complex, if_out_of_view: Viewport) -> None:
        self._cursor = spot
        if not self.view.shows(spot):
            self._look(if_out_of_view, "free")
        self.redraw()

    def action_pick(self, edits_object: bool = False) -> None:
        if self._cursor is not None:
            exact = [self.known.things[row] for row in np.flatnonzero(self.known.spots == self._cursor)]
            thing, spot = self._at(*self.view.cell(self._cursor))
            self.post_message(self.Picked(exact[0] if exact else thing, spot, edits_object))

    def action_room(self) -> None:
        """The one under the cursor or the mouse, or else the robot's."""
        pointed = None if self._hover is None else self.view.spot(*self._hover)
        spots = self._cursor, pointed, spot_of(self._conversation.view.status.pose)
        self.post_message(self.RoomPicked(next(spot for spot in spots if spot is not None)))

    def on_focus(self) -> None:
        robot = spot_of(self._conversation.view.status.pose)
        if self._cursor is None:
            self._put_cursor(robot if self.view.shows(robot) else self.view.centre, self.view)

    def on_blur(self) -> None:
        self._cursor = None
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed, self._dragged = (event.x, event.y), False
        if fencing.begins_a_drag(event) and (cell := event.get_content_offset(self)) is not None:
            self._fence, self._pressed = fencing.Drag(cell, cell), None

    def on_mouse_up(self) -> None:
        fence, self._fence = self._fence, None
        if fence and fence.first != fence.last:
            self._dragged = True
            self._conversation.keep_out_of(fence.area(self.view).outline)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._hover = event.get_content_offset(self)
        if self._fence and self._hover is not None:
            self._fence = self._fence._replace(last=self._hover)
            self.redraw()
        if event.button and self._pressed and (event.x, event.y) != self._pressed:
            view = self.view.panned(self._pressed[0] - event.x, self._pressed[1] - event.y)
            self._pressed, self._dragged = (event.x, event.y), True
            self._look(view, "free")
        self._caption()

    def on_leave(self) -> None:
        self._hover = self._pressed = self._fence = None
        self._caption()

    def on_click(self, event: events.Click) -> None:
        if event.ctrl and not self._dragged and (at := event.get_content_offset(self)) is not None:
            self.post_message(self.RoomPicked(self.view.spot(*at)))
            return
        if (cell := event.get_content_offset(self)) is not None and not self._dragged and event.chain == 1:
            self.post_message(self.Picked(*self._at(*cell), edits_object=event.button == 3))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.action_zoom(1, self.view.spot(*event.get_content_offset_capture(self)))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.action_zoom(-1, self.view.spot(*event.get_content_offset_capture(self)))


def _as_it_shows(pose: Pose, view: Viewport) -> tuple[float, ...]:
    """To a Braille dot, since a key may have to wait for each redrawing."""
    place = view.to_grid(spot_of(pose))
    return 2 * place.real // 1, 4 * place.imag // 1, pose.yaw // LEAST_TURN
