import math

import cv2
import numpy as np
import pytest

from world.errors import BadInput
from world.geometry import Pose
from world.maps import FREE, OCCUPIED, UNKNOWN, FloorMap, load_map

PGM = b"P5\n# made by a mapper\n3 2\n255\n" + bytes([0, 205, 254, 254, 254, 0])
CLEAN = "image: floor.pgm\nresolution: 0.5\norigin: [-1, 2, 0]\n"


def write_map(folder, settings="", image=PGM, encoding="utf-8"):
    (folder / "floor.pgm").write_bytes(image)
    usual = [line for line in CLEAN.splitlines(keepends=True) if line.split()[0] not in settings]
    (folder / "floor.yaml").write_text("".join(usual) + settings, encoding)
    return folder / "floor.yaml"


def retyped(folder, old, new):
    write_map(folder).write_text(CLEAN.replace(old, new))
    return folder / "floor.yaml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_images_bottom_row_lies_at_the_origin(tmp_path, encoding):
    floor = load_map(write_map(tmp_path, encoding=encoding))
    assert floor.cells.tolist() == [[FREE, FREE, OCCUPIED], [OCCUPIED, UNKNOWN, FREE]]
    assert floor.at([(0.4, 2.1), (-0.9, 2.1), (9, 9)]).tolist() == [OCCUPIED, FREE, UNKNOWN]
    assert floor.bounds == (-1, 2, 0.5, 3)


@pytest.mark.parametrize(
    ("settings", "top_row"),
    [
        ("negate: 1", [FREE, OCCUPIED, OCCUPIED]),
        ("mode: scale", [OCCUPIED, FREE, FREE]),
        ("mode: raw", [FREE, UNKNOWN, UNKNOWN]),
        ("free_thresh: 0.25", [OCCUPIED, FREE, FREE]),
    ],
)
def test_settings_decide_what_a_shade_means(tmp_path, settings, top_row):
    assert load_map(write_map(tmp_path, settings)).cells[1].tolist() == top_row


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("origin", "Origin"),
        ("origin", "mode: Trinary\nnegate: false\nFree Thresh: '0.196'\norigin"),
        ("origin", "frame_id: map\nmodel: waffle\norigin_gps: [47, 8]\nzones: {a: 1}\norigin"),
        ("0]", "-nan]"),
        ("0.5", "5e-1"),
        ("floor", "/home/robot/maps/floor"),
        ("floor", "C:\\maps\\floor"),
        ("\n", "\r\n"),
    ],
)
def test_a_map_as_people_save_it_reads_like_a_clean_one(tmp_path, old, new):
    clean = load_map(write_map(tmp_path))
    floor = load_map(retyped(tmp_path, old, new))
    assert (floor.digest, floor.cells.tolist()) == (clean.digest, clean.cells.tolist())


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("origin", "orgin", 'Did you mean "origin"'),
        ("origin", "offset", "origin: it is missing"),
        ("origin", "negated: 1\norigin", 'Did you mean "negate"'),
        ("origin", "free_threshold: 0.25\norigin", 'Did you mean "free_thresh"'),
        ("origin", "mod: raw\norigin", 'Did you mean "mode"'),
        ("origin", "origin: [0, 0, 0]\norigin", '"origin" is given twice'),
        ("origin", "Origin: [0, 0, 0]\norigin", '"origin" is given twice'),
        ("origin", "free_thresh: 0.65\noccupied_thresh: 0.2\norigin", "is over occupied_thresh"),
        ("[-1, 2, 0]", "", "origin: it should be a list"),
        ("0]", "90]", "radians"),
    ],
)
def test_a_doubtful_map_is_refused_with_the_cause(tmp_path, old, new, complaint):
    with pytest.raises(BadInput, match=complaint):
        load_map(retyped(tmp_path, old, new))


@pytest.mark.parametrize(
    "image",
    [
        b"P5\n# 255 shades\n3 1\n15\n" + bytes([0, 12, 15]),
        b"P2 3 1 15 0 12 15\n",
        b"P5 3 1 1000\n" + np.array([0, 800, 1000], ">u2").tobytes(),
        b"P2 3 1 1000 0 800 1000\n",
        b"P5 3 1 65535\n" + np.array([0, 52428, 65535], ">u2").tobytes(),
        b"P6 3 1 15\n" + bytes([0, 0, 0, 12, 12, 12, 15, 15, 15]),
    ],
)
def test_white_is_whatever_level_the_image_says(tmp_path, image):
    assert load_map(write_map(tmp_path, image=image)).cells.tolist() == [[OCCUPIED, UNKNOWN, FREE]]


def test_transparent_pixels_are_unknown(tmp_path):
    image = cv2.imencode(".png", np.array([[[255, 255, 255, 255], [255, 255, 255, 0]]], np.uint8))[1].tobytes()
    assert load_map(write_map(tmp_path, image=image)).cells.tolist() == [[FREE, UNKNOWN]]


@pytest.mark.parametrize(
    ("settings", "image", "complaint"),
    [
        ("resolution: 0", PGM, "resolution"),
        ("origin: [.nan, 0, 0]", PGM, "origin"),
        ("image: gone.pgm", PGM, "gone.pgm"),
        ("mode: [", PGM, "not valid YAML"),
        ("", PGM[:-3], "not a whole"),
        ("", b"", "not a whole"),
        pytest.param("#" * 200_000, PGM, "larger than the limit", id="huge"),
    ],
)
def test_a_broken_map_gets_one_line(tmp_path, capfd, settings, image, complaint):
    with pytest.raises(BadInput, match=complaint) as raised:
        load_map(write_map(tmp_path, settings, image))
    assert "\n" not in str(raised.value)
    assert capfd.readouterr().err == ""


def test_cells_and_metres_agree_on_a_rotated_map():
    floor = FloorMap(np.zeros((4, 6), np.int8), 0.5, Pose(1, 1, math.pi / 2))
    assert floor.to_metres(0, 2) == pytest.approx([0.75, 2.25])
    rows, columns = np.indices((4, 6))
    assert np.array_equal(floor.to_cells(floor.to_metres(rows, columns)), (rows, columns))


def test_navigation_ignores_the_origins_yaw_but_the_site_keeps_its_released_name(tmp_path):
    floor = load_map(retyped(tmp_path, "0]", "1.57]"))
    navigated = floor.as_navigated().as_navigated()
    assert navigated.bounds == (-1, 2, 0.5, 3)
    assert navigated.digest == floor.digest == "ee7d00b2d328"


def test_the_digest_survives_the_wire_but_not_a_moved_wall():
    def digest(cells, resolution=0.05, x=0.0):
        return FloorMap.from_occupancy(cells, resolution, Pose(x)).digest

    assert digest([[0, 100]]) == digest([[0, 100]], float(np.float32(0.05)))
    assert len({digest([[0, 100]]), digest([[100, 0]]), digest([[0, 100]], x=1), digest([[0], [100]])}) == 4
