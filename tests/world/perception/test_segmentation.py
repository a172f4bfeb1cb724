from dataclasses import replace

import numpy as np
import pytest

from world.geometry import Pose
from world.perception.rendering import SimulatedCamera
from world.perception.sighting import sight
from world.scene import Thing

PAIR = [Thing("a", "cube", 1.5, 0.3, "red", 0.3), Thing("b", "sphere", 1.5, -0.3, "blue", 0.3)]


def frame_of(things, **options):
    return SimulatedCamera(things, Pose, **options).capture()


@pytest.mark.parametrize(("pitch", "height"), [(0.25, 0.6), (0.37, 0.55), (0.3, 0.66)])
def test_finds_the_floor_when_the_camera_is_not_quite_where_it_says(pitch, height):
    found = sight(replace(frame_of(PAIR), pitch=pitch, height=height))
    assert sorted((round(seen.y, 1), round(seen.top, 1)) for seen in found) == [(-0.3, 0.3), (0.3, 0.3)]


def test_frames_without_depth_or_calibration_show_nothing():
    frame = frame_of(PAIR)
    blanks = [replace(frame, depth=np.full_like(frame.depth, value)) for value in (np.nan, 0, np.inf)]
    for poor in (replace(frame, depth=None), replace(frame, intrinsics=None), *blanks):
        assert sight(poor) == []


def test_parts_objects_that_touch_low_down():
    cones = [Thing("a", "cone", 1.2, 0.1, "red", 0.3), Thing("b", "cone", 1.2, -0.1, "green", 0.3)]
    assert sorted(seen.colour for seen in sight(frame_of(cones))) == ["green", "red"]


def test_the_camera_draws_synonyms_alike_and_other_labels_each_their_own_way():
    ball, sphere, zorb, zorb_again, quib = (
        frame_of([Thing("a", kind, 1, 0)], noise=0).depth.tobytes()
        for kind in ("ball", "sphere", "zorb", "zorb", "quib")
    )
    assert ball == sphere != zorb == zorb_again != quib


def test_only_a_labelled_camera_tells_the_true_kinds():
    assert frame_of(PAIR).identities is None
    assert len(np.unique(frame_of(PAIR, labelled=True).identities)) == 3
