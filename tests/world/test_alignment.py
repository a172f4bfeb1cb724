from dataclasses import replace

import numpy as np
import pytest

from tests.buildings import ELSEWHERE, FURNITURE, OFFICE, SCHOOL, SYMMETRIC, drawn, explored, remapped
from world.alignment import align
from world.alignment_walls import Sketch, is_edited
from world.geometry import Pose
from world.maps import FREE, UNKNOWN, FloorMap

FIRST = drawn(*OFFICE)


@pytest.mark.parametrize("new", [drawn(*OFFICE, *FURNITURE), explored(FIRST, 8)], ids=["furnished", "in part"])
def test_a_turned_map_is_aligned(new):
    frame = align(Sketch.of(FIRST), Sketch.of(remapped(new)))
    assert frame[:2] == pytest.approx(ELSEWHERE[:2], abs=0.1) and frame.yaw == pytest.approx(ELSEWHERE.yaw, abs=0.01)


@pytest.mark.parametrize(
    ("old", "new"),
    [(OFFICE, SCHOOL), (SYMMETRIC, SYMMETRIC + FURNITURE), ([], [])],
    ids=["another in the same shell", "symmetric", "bare"],
)
def test_no_alignment_is_guessed(old, new):
    assert align(Sketch.of(drawn(*old)), Sketch.of(remapped(drawn(*new)))) is None


def test_a_map_is_an_edit_only_if_its_coordinates_still_hold():
    def is_an_edit(old, new):
        return is_edited(Sketch.of(old), Sketch.of(new))

    furnished, cropped = drawn(*OFFICE, *FURNITURE), FloorMap(FIRST.cells[:, 21:], 0.05, Pose(1.05, 0))
    assert is_an_edit(FIRST, furnished) and is_an_edit(furnished, FIRST)
    assert is_an_edit(FIRST, cropped) and is_an_edit(explored(FIRST, 5), FIRST)
    assert not is_an_edit(FIRST, drawn(*SCHOOL))
    assert not is_an_edit(FIRST, replace(FIRST, origin=Pose(0.4, 0)))
    nearly_symmetric = drawn(*SYMMETRIC, (6, 0, 6, 1))
    assert not is_an_edit(nearly_symmetric, replace(nearly_symmetric, cells=nearly_symmetric.cells[::-1, ::-1]))


def test_walls_may_be_drawn_in_the_grey_of_the_unknown():
    def grey(floor_map):
        return Sketch.of(replace(floor_map, cells=np.where(floor_map.cells == FREE, FREE, UNKNOWN).astype(np.int8)))

    assert is_edited(grey(FIRST), grey(drawn(*OFFICE, *FURNITURE))) and not is_edited(grey(FIRST), grey(drawn(*SCHOOL)))
    assert align(grey(FIRST), Sketch.of(remapped(FIRST))) == pytest.approx(ELSEWHERE, abs=0.1)


@pytest.mark.parametrize("cell", [0, 100, UNKNOWN])
def test_a_blank_map_has_no_walls(cell):
    assert Sketch.of(FloorMap(np.full((90, 90), cell, np.int8), 0.05)) is None
