import base64
import math
import struct

import cv2
import numpy as np
import pytest

from tests.world.robots.definitions import check_traffic
from tests.world.robots.rig import HASTY, THINGS, connected, eventually
from world.geometry import Pose
from world.perception.frame import Intrinsics
from world.perception.rendering import SimulatedCamera
from world.robots.robot import Drive
from world.robots.rosbridge import images
from world.robots.rosbridge.detections import MOST_MISSES, Detector
from world.robots.rosbridge.messages import write_pose, xyz
from world.robots.rosbridge.profiles import Profile
from world.robots.rosbridge.senses import Senses
from world.robots.server.feed import Feed
from world.robots.server.models import MODELS

STAMP = {"sec": 5, "nanosec": 0}


@pytest.mark.parametrize("name", ["tb2", "tb4"])
@pytest.mark.parametrize("raw", [False, True])
def test_a_frame_over_the_wire_is_what_the_camera_saw(name, raw):
    model, pose = MODELS[name], Pose(0.5, -0.5, 0.3)
    missing = frozenset({f"{model.colour}/compressed", f"{model.depth}/compressedDepth"} if raw else ())
    with connected(name, missing=missing, odometry_origin=Pose(1, 2, 1), fragment_size=100_000) as it:
        it.do(Drive(pose))
        frame, truth = it.robot.camera.capture(), SimulatedCamera(THINGS, lambda: pose).capture()
        assert (*frame.pose, frame.height, frame.pitch) == pytest.approx((*pose, truth.height, truth.pitch), abs=1e-4)
        assert (frame.intrinsics, frame.simulated) == (truth.intrinsics, True)
        assert np.abs(frame.colour.astype(int) - truth.colour).mean() < 3
        assert np.array_equal(np.isnan(frame.depth), np.isnan(truth.depth))
        assert np.nanmax(np.abs(frame.depth - truth.depth)) < 0.01
        assert f"sensor_msgs/{'Image' if raw else 'CompressedImage'}" in check_traffic(list(it.frames), model.ros)
        eventually(
            lambda: [f["op"] for f, by_us in it.frames if by_us and "image" in f.get("topic", "")][-1] != "subscribe"
        )


@pytest.mark.parametrize("message", [None, {"header": {"stamp": STAMP, "frame_id": "x"}, "format": "16UC1; rvl"}])
def test_a_silent_or_unreadable_compressed_topic_gives_way_to_the_raw_one(message):
    with connected("tb4", HASTY) as it:
        it.bridge.node.offered["oakd/stereo/image_raw/compressedDepth"] = Feed(
            "sensor_msgs/CompressedImage", lambda: message
        )
        assert it.robot.camera.capture().depth is not None


def test_an_image_that_tf_cannot_place_is_only_a_photo():
    with connected("tb4", missing=frozenset({"tf_static"})) as it:
        assert it.robot.camera.capture().depth is None
        assert "tf" in it.robot.camera.problems["depth"]


def raw(encoding, data, width, **more):
    return {
        "encoding": encoding,
        "height": 1,
        "width": width,
        "is_bigendian": 0,
        "data": base64.b64encode(data).decode(),
    } | more


def test_raw_images_with_padding_and_either_byte_order():
    assert images.read_colour(raw("bgr8", bytes([1, 2, 3, 0]), 1)).tolist() == [[[3, 2, 1]]]
    millimetres = images.read_depth(raw("16UC1", struct.pack(">2H", 1500, 0), 2, is_bigendian=1))
    metres = images.read_depth(raw("32FC1", struct.pack("<2f", 1.5, math.inf), 2))
    assert np.array_equal([millimetres, metres], [[[1.5, math.nan]]] * 2, equal_nan=True)


def test_compressed_float_depth_is_inverse_depth():
    png = cv2.imencode(".png", np.array([[30, 0]], np.uint16))[1].tobytes()
    data = base64.b64encode(struct.pack("<iff", 0, 100, -10) + png).decode()
    depth = images.read_depth({"format": "32FC1; compressedDepth", "data": data})
    assert np.array_equal(depth, [[2.5, math.nan]], equal_nan=True)


def test_depth_from_a_camera_beside_the_colour_one_is_shifted_into_place():
    depth = np.full((20, 20), 4, np.float32)
    depth[10, 10] = 1
    offset = np.eye(4)
    offset[0, 3] = 0.1
    seen = images.register(depth, Intrinsics(20, 20, 9.5, 9.5), offset, Intrinsics(40, 40, 19.5, 19.5), (40, 40))
    assert np.argwhere(seen == 1).tolist() == [[20, 24], [20, 25], [21, 24], [21, 25]]


@pytest.mark.parametrize("model", ["tb2", "tb4"])
def test_the_detectors_objects_are_there_from_the_start(model):
    with connected(model) as it:
        assert {(t.kind, t.x, t.y) for t in it.robot.detections} == {(t.kind, t.x, t.y) for t in THINGS}


def detector(labels=()):
    """Its frame `eye` is at (1, 2) on the map, looking north."""
    senses, pose = Senses(Profile(url="ws://127.0.0.1")), write_pose(Pose(1, 2, math.pi / 2))
    transform = {"translation": pose["position"], "rotation": pose["orientation"]}
    edge = {"header": {"stamp": STAMP, "frame_id": "/map"}, "child_frame_id": "eye", "transform": transform}
    senses.transforms.hear({"transforms": [edge]})
    return Detector(senses, list(labels))


def show(to, *detections):
    to.hear({"header": {"stamp": STAMP, "frame_id": "eye"}, "detections": list(detections)})
    return to.things


def at(x, *results, **more):
    box = {"center": {"position": {"x": x, "y": 0, "z": 0.1}}, "size": xyz((0.1, 0.2, 0.4))}
    return {"results": list(results or [{"id": "cup", "score": 0.9}]), "bbox": box} | more


@pytest.mark.parametrize(
    "results",
    [
        [{"id": 0, "score": 0.4}, {"id": 1, "score": 0.8}],
        [{"id": "Trash_Can", "score": 0.8}],
        [{"hypothesis": {"class_id": "trash can", "score": None}}],
        [{"hypothesis": {"class_id": "1", "score": 0.8}}],
    ],
)
def test_every_version_of_vision_msgs_lands_on_the_map(results):
    (thing,) = show(detector(["cup", "trash can"]), at(3, *results))
    assert (thing.kind, thing.size, (thing.x, thing.y, thing.z)) == ("trash can", 0.4, pytest.approx((1, 5, 0.1)))


def test_a_bare_number_is_an_unknown_kind_and_junk_is_skipped():
    things = show(detector(), at(1, {"id": 7, "score": 1}), at(None), at(2, {"id": "cat", "score": 0.1}), {})
    assert [(thing.kind, thing.lookalikes) for thing in things] == [(None, "class 7")]


def test_things_keep_their_ids_until_they_are_gone():
    seeing = detector()
    first = show(seeing, at(1), at(1.4), at(5, id="t9"))
    assert show(seeing, at(5.01, id="t9"), at(1.41), at(1.01)) is first
    assert [thing.id for thing in show(seeing, at(8, id="t9"))] == [thing.id for thing in first]
    for _ in range(MOST_MISSES):
        last = show(seeing, at(1))
    assert last == first[:1]
