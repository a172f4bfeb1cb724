import base64
import math
import struct
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.world.robots.definitions import check_traffic
from tests.world.robots.rig import HASTY, PATIENT, THINGS, connected, eventually, room
from world.geometry import Pose
from world.maps import OCCUPIED
from world.perception.frame import Intrinsics
from world.perception.rendering import SimulatedCamera
from world.robots.robot import Drive
from world.robots.rosbridge import images
from world.robots.rosbridge.checkup_vision import check_vision
from world.robots.rosbridge.detections import MOST_MISSES, Detector
from world.robots.rosbridge.messages import write_pose, xyz
from world.robots.rosbridge.profiles import Profile
from world.robots.rosbridge.senses import Senses
from world.robots.rosbridge.streams import find_streams
from world.robots.server.feed import Feed
from world.robots.server.models import MODELS
from world.scene import Thing

STAMP = {"sec": 5, "nanosec": 0}
WAFFLE = "intel_realsense_r200_depth"


def test_a_frame_with_no_depth_or_calibration_is_still_placed_and_has_the_lidars_echoes():
    missing = frozenset({f"{MODELS['tb4'].colour.rpartition('/')[0]}/camera_info"})
    with connected("tb4", floor_map=room(), stock_camera=True, missing=missing) as it:
        eventually(lambda: it.robot.senses.scan)
        frame = it.robot.camera.capture()
    assert (frame.depth, frame.is_placed) == (None, True)
    assert np.hypot(*(frame.echoes - (2.0, 0.0)).T).min() < 0.2  # off the ball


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


@pytest.mark.parametrize(
    ("model", "fault", "colour", "depth"),
    [
        ("tb2", "silent_depth", "/camera/rgb/image_raw", "/camera/depth/image_raw"),
        ("tb3-jazzy", "waffle_camera", f"/{WAFFLE}/image_raw", f"/{WAFFLE}/depth/image_raw"),
    ],
)
def test_the_camera_finds_the_topics_that_work_and_keeps_to_them(model, fault, colour, depth):
    with connected(model, **{fault: True}) as it:
        assert it.robot.camera.capture().depth is not None
        topics = it.robot.camera.topics
        assert [topic.partition("/compressed")[0] for topic in topics.values()] == [colour, depth]
        eventually(lambda: any(f["op"] == "unsubscribe" and "image" in f["topic"] for f, _ in list(it.frames)))
        it.frames.clear()
        assert it.robot.camera.capture().depth is not None
        asked = {frame["topic"] for frame, _ in list(it.frames) if frame["op"] == "subscribe"}
        assert {topic for topic in asked if "image" in topic} == set(topics.values())


def streams(names, namespace="", **settings):
    types = {f"{namespace}/{name}": "sensor_msgs/Image" for name in names.split()}
    profile = Profile(url="ws://127.0.0.1", **settings)
    found = find_streams(profile, namespace, types, lambda name: [topic for topic in types if types[topic] == name])
    return [" ".join(topic.removeprefix(f"{namespace}/") for topic in stream.topics) for stream in found]


@pytest.mark.parametrize("namespace", ["", "/wright", "/left", "/depth", "/stereo_lab/rgb"])
@pytest.mark.parametrize(
    ("colour", "depth", "others"),
    [
        (f"{WAFFLE}/image_raw", f"{WAFFLE}/depth/image_raw", ""),
        (f"{WAFFLE}/image_raw", "", ""),
        ("depth_camera/image", "depth_camera/depth_image", ""),
        ("upright/image_raw", "depth_camera/image_raw", ""),
        ("camera/image raspicam_node/image", "", "camera/debug_image"),
        ("oakd/rgb/preview/image_raw", "oakd/stereo/image_raw", "oakd/left/image_raw oakd/right/image_rect"),
        ("oakd/rgb/preview/image_raw", "oakd/rgb/preview/depth", ""),
        ("d4/color/image_raw", "d4/aligned_depth_to_color/image_raw d4/depth/image_rect_raw", "d4/infra1/image_raw"),
    ],
)
def test_images_are_told_apart_by_name_whatever_the_robot_is_called(namespace, colour, depth, others):
    assert streams(f"{others} {depth} {colour}", namespace) == [colour, depth]


def test_a_dead_folder_of_topics_does_not_crowd_out_another_and_a_profile_is_obeyed():
    names = " ".join(f"depth_registered/image{n}" for n in range(9)) + " depth/image rgb/image"
    assert streams(names)[1].split()[:2] == ["depth_registered/image0", "depth/image"]
    assert streams(names, "/tb", colour="", depth="depth/image") == ["", "depth/image"]


@pytest.mark.parametrize(
    ("model", "why", "fix"), [("tb4", "a stock TurtleBot 4", "RGBD"), ("tb2", "no topic", "`depth`")]
)
def test_doctor_says_how_to_get_depth(model, why, fix):
    with connected(model, stock_camera=True) as it:
        camera, depth, detector = check_vision(it.robot)
    assert (camera.verdict, depth.verdict, detector.text) == ("ok", "note", "none")
    assert (why in depth.text, fix in depth.fix) == (True, True)


def test_a_turned_map_lies_as_navigation_lays_it_and_keeps_its_places():
    turned = replace(room(split=80), origin=Pose(-5, -5, 1.57))
    with connected(floor_map=turned.as_navigated(), expected_map=turned) as it:
        assert it.robot.floor_map.at([(3.05, 0)]).tolist() == [OCCUPIED]
        assert (it.robot.site, it.notices) == (turned.digest, [])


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


@pytest.mark.parametrize("model", ["tb2", "tb4"])
def test_depthais_objects_are_placed_measured_and_named_from_the_start(model):
    things = [Thing("a", "chair", 2, 0.3, size=0.5, z=0.25), Thing("b", "diningtable", 3, -0.4, size=0.7, z=0.2)]
    with connected(model, things=things, depthai=True) as it:
        assert [thing.kind for thing in it.robot.detections] == ["chair", "dining table"]
        for seen, true in zip(it.robot.detections, things, strict=True):
            assert (seen.x, seen.y, seen.z) == pytest.approx((true.x, true.y, true.z), abs=0.02)
            assert seen.size == pytest.approx(true.size, rel=0.1)
        assert "vision_msgs/Detection3DArray" in check_traffic(list(it.frames), MODELS[model].ros)


def test_doctor_notices_a_detector_that_has_no_depth():
    with connected("tb4", things=[Thing("a", "cup", 0.3, 0, z=0.5)], depthai=True) as it:
        assert it.robot.detections == ()
        assert "no plausible position" in list(check_vision(it.robot))[-1].text


def detector(labels=(), turn=0):
    """Its frame `eye` is at (1, 2) on the map, looking north, and a moment later has turned by `turn`."""
    senses = Senses(Profile(url="ws://127.0.0.1"), replace(PATIENT, stale=math.inf), lambda: None)
    for nanoseconds, yaw in ((0, math.pi / 2), (100_000_000, math.pi / 2 + turn)):
        pose, header = write_pose(Pose(1, 2, yaw)), {"stamp": STAMP | {"nanosec": nanoseconds}, "frame_id": "/map"}
        transform = {"translation": pose["position"], "rotation": pose["orientation"]}
        senses.transforms.hear({"transforms": [{"header": header, "child_frame_id": "eye", "transform": transform}]})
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


def boxed(centre, size, position, **more):
    result = {"hypothesis": {"class_id": "chair", "score": 0.9}, "pose": {"pose": {"position": xyz(position)}}}
    return {"results": [result], "bbox": {"center": {"position": xyz(centre)}, "size": xyz(size)}} | more


@pytest.mark.parametrize("side", [300, 416, 640])
def test_a_box_in_pixels_has_one_size_whatever_the_network_and_its_id_tracks_nothing(side):
    seeing = detector()
    for right in (-0.37, 0.37):
        pixel = ((0.5 + right / 1.48) * side, side / 2, 0)
        things = show(seeing, boxed(pixel, (side / 5, side / 2, 0.01), (right, 0, 2), id="9"))
    assert [thing.size for thing in things] == pytest.approx([0.74, 0.74])


def test_a_thing_seen_in_part_grows_but_never_shrinks():
    seeing, sizes = detector(), []
    for pixels, ahead in ((300, 0.7), (200, 2), (300, 0.7)):
        (thing,) = show(seeing, boxed((150, 150, 0), (pixels, pixels, 0.01), (0, 0, ahead)))
        sizes.append(round(thing.size, 1))
    assert sizes == [0.5, 1, 1]


def test_what_is_seen_in_a_swift_turn_is_passed_over():
    assert [len(show(detector(turn=turn), at(3))) for turn in (0.02, 0.2)] == [1, 0]


def test_a_position_may_be_given_in_the_result_alone():
    (thing,) = show(detector(), boxed((0, 0, 0), (0, 0, 0), (3, 0, 0.1)))
    assert (thing.x, thing.y, thing.size) == (pytest.approx(1), pytest.approx(5), None)


@pytest.mark.parametrize(
    ("centre", "size", "position"),
    [
        pytest.param((8, 6, 0), (9, 9, 0.01), (0, 0, 0), id="pixels without depth"),
        pytest.param((0, 0, 0), (0, 0, 0), (0, 0, 0), id="blank"),
        pytest.param((2000, 0, 1), (0.4, 0.4, 0.4), (0, 0, 0), id="millimetres"),
        pytest.param((2, 0, 1), (80, 120, 1), (0, 0, 0), id="huge"),
        pytest.param((2, 0, -3), (1, 1, 1), (0, 0, 0), id="underground"),
        pytest.param((2, 0, 9), (1, 1, 1), (0, 0, 0), id="overhead"),
    ],
)
def test_an_implausible_detection_is_no_object(centre, size, position):
    seeing = detector()
    assert (show(seeing, boxed(centre, size, position)), seeing.implausible) == ((), 1)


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
