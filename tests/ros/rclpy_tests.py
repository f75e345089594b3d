"""The node, with real rclpy. Run them with tests/run-ros, which installs it and isolates it."""

import json
import math
import signal
import sys
import threading
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import numpy as np
import psutil
import pytest
import rclpy
from rclpy.serialization import deserialize_message
from rosbags.highlevel import AnyReader
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

import streamtext
from streamtext import Box, NonBlockingPipeline, Pipeline, Quad, Track, UsageError
from streamtext.ros import publishers
from streamtext.ros.node import TextNode
from streamtext.sources.ros_images import from_raw, stamp_of
from tests.bags import raw, write_bag
from tests.clips import blank, with_text
from tests.ros import robot as robots
from tests.ros.moving_sign import film
from tests.ros.robot import header, info_message, jpeg_image, raw_image, stamp_in

assert [name for name, link in psutil.net_if_stats().items() if link.isup] == ["lo"], "use tests/run-ros"

SCHEMA = json.loads(Path(streamtext.__file__).with_name("event.schema.json").read_text())
EPOCH, PERIOD = 1_700_000_000_123_456_789, 10**9 // 30
SIGN = with_text(blank(), "Gate 12")

pytestmark = pytest.mark.usefixtures("builtin_reader")


@pytest.fixture
def robot():
    with robots.robot() as robot:
        yield robot


def show(robot, camera, image, node=None):
    """Publishes until the image has its texts, and the `node` has read them: so that no test depends on its speed."""
    stamp = stamp_of(image)
    robot.wait_until(lambda: robot.views and stamp_in(robot.views[-1]) == stamp, lambda: camera.publish(image))
    if node:
        robot.wait_until(lambda: is_asleep(node) and is_asleep(node))


def is_asleep(process):
    with suppress(psutil.NoSuchProcess):  # a thread has just ended
        return all(psutil.Process(each.id).status() == "sleeping" for each in psutil.Process(process.pid).threads())


def story(robot):
    return [(event["type"], event["text"]) for event in robot.events]


def test_a_bag_of_a_moving_sign_gives_its_events_stamps_and_directions(robot, start, tmp_path):
    shots = {
        EPOCH + index * PERIOD: shot for index, shot in enumerate(film(["Dock 12"] * 30 + ["Dock 13"] * 30, 640, 360))
    }
    pictures = [raw(shot.picture, "bgr8") | {"stamp": stamp} for stamp, shot in shots.items()]
    bag = write_bag(tmp_path / "drive", {"/front/image_raw": pictures}, rate=30)
    node = start("ros", "--ros-args", "-r", "image:=/front/image_raw")
    camera, info = robot.publisher(Image, "/front/image_raw"), robot.publisher(CameraInfo, "/front/camera_info")
    robot.connect()
    with AnyReader([bag]) as reader:
        for _, _, data in reader.messages():
            info.publish(info_message(640, 360))
            show(robot, camera, deserialize_message(bytes(data), Image), node)
    node.send_signal(signal.SIGTERM)
    robot.wait_until(lambda: len(robot.events) >= 4 and not robot.views[-1]["texts"])
    assert node.wait() == 0

    assert story(robot) == [(kind, text) for text in ("Dock 12", "Dock 13") for kind in ("appeared", "ended")]
    times = [event["time"] - EPOCH / 1e9 for event in robot.events]
    assert times == pytest.approx([0, 1, 1, 2], abs=0.04)
    for event in robot.events:
        jsonschema.validate(event, SCHEMA)
        assert (event["source"], event["size"]) == ("/front/image_raw", [640, 360])
    assert {stamp_in(view) for view in robot.views} == shots.keys()
    assert {record["header"]["frame_id"] for record in robot.views + robot.events} == {"camera"}
    seen = [(text, shots[stamp_in(view)]) for view in robot.views for text in view["texts"]]
    assert sum(text["text"] == shot.text for text, shot in seen) >= 50
    seen += [(event, shots[stamp_in(event)]) for event in robot.events if event["type"] == "appeared"]
    errors = [(text["bearing"] - shot.bearing, text["elevation"] - shot.elevation) for text, shot in seen]
    assert np.degrees(np.abs(errors).max()) < 1


def test_a_compressed_camera_with_parameters_bad_images_and_a_silence(start, tmp_path):
    (tmp_path / "node.yaml").write_text("/arm/ocr:\n  ros__parameters:\n    words: [Gate 12, Exit]\n    timeout: 1\n")
    names = ["-r", "__ns:=/arm", "-r", "__node:=ocr", "-r", "image:=jpeg", "-r", "camera_info:=/lens"]
    with (log := tmp_path / "log").open("w") as errors:
        node = start(
            "ros", "--words", "Dock", "--ros-args", *names, "--params-file", tmp_path / "node.yaml", stderr=errors
        )
    with robots.robot("/arm/ocr") as robot:
        camera, info = robot.publisher(CompressedImage, "/arm/jpeg"), robot.publisher(CameraInfo, "/lens")
        drawn = robot.listen(Image, "/arm/ocr/annotated")
        robot.connect()
        torn = CompressedImage(format="h264", data=b"\0\0\1")
        robot.wait_until(lambda: "'h264' cannot be decoded" in log.read_text(), lambda: camera.publish(torn))
        robot.wait_until(lambda: "not calibrated" in log.read_text(), lambda: info.publish(CameraInfo()))
        picture = with_text(SIGN, "Staff only", (20, 120))
        for index in range(12):
            info.publish(info_message(320, 240))
            show(robot, camera, jpeg_image(picture, EPOCH + index * PERIOD), node)
        robot.wait_until(lambda: drawn and not robot.views[-1]["texts"] and ("ended", "Gate 12") in story(robot))
        node.send_signal(signal.SIGINT)
        node.wait()
    said = log.read_text()
    assert node.returncode == 0
    assert {text for _, text in story(robot)} == {"Gate 12"}
    assert not any("bearing" in event for event in robot.events)
    assert drawn[0].header.frame_id == "optical" and from_raw(drawn[0]).shape == SIGN.shape
    assert any((from_raw(image) == (160, 226, 62)).all(axis=2).any() for image in drawn)  # an outline
    assert said.count("not calibrated") == said.count("320x240 does not fit a picture of 320x180") == 1
    assert "no image has come on /arm/jpeg for 1 s" in said


@contextmanager
def node_beside(robot, **parameters):
    """A node in this process, which the robot spins, so that a test can look into it."""
    overrides = [rclpy.Parameter(name, value=value) for name, value in parameters.items()]
    node = rclpy.create_node("streamtext", parameter_overrides=overrides)
    robot.node.executor.add_node(node)
    with TextNode(node, {}):
        yield node


def test_a_slow_machine_skips_to_the_newest_image_and_draws_only_for_a_subscriber(robot, monkeypatch):
    release, process, annotated, drawings = threading.Event(), Pipeline.process, publishers.annotated, []
    busy = threading.Event()

    def held_up(pipeline, frame):
        busy.set()
        assert release.wait(60)
        return process(pipeline, frame)

    monkeypatch.setattr(Pipeline, "process", held_up)
    monkeypatch.setattr(publishers, "annotated", lambda result: drawings.append(result) or annotated(result))
    taken, take = [], NonBlockingPipeline.process
    monkeypatch.setattr(NonBlockingPipeline, "process", lambda self, frame: taken.append(frame) or take(self, frame))
    with node_beside(robot, timeout=0):
        camera = robot.publisher(Image, "image")
        robot.connect()
        robot.wait_until(busy.is_set, lambda: camera.publish(raw_image(SIGN, EPOCH)))
        for index in range(1, 21):
            image = raw_image(SIGN, EPOCH + index * PERIOD)
            robot.wait_until(lambda image=image: taken[-1].header == image.header, partial(camera.publish, image))
        release.set()
        robot.wait_until(lambda: robot.views and stamp_in(robot.views[-1]) == EPOCH + 20 * PERIOD)
        assert {stamp_in(view) for view in robot.views} <= {EPOCH, EPOCH + 20 * PERIOD}
        assert not drawings
        drawn = robot.listen(Image, "/streamtext/annotated")
        robot.wait_until(lambda: drawn, lambda: camera.publish(raw_image(SIGN)))
    assert drawings[0].frame.time > EPOCH / 1e9 + 10**6  # an image without a stamp is dated by the node's clock
    assert stamp_of(drawn[0]) == 0


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"reader": "quick"}, "wrong value for 'reader'.*known: auto"),
        ({"charset": 123}, "ROS took 'charset' for 123; quote it"),
        ({"config": ["a"]}, "wrong value for 'config'"),
        ({"qos_overrides./image.subscription.reliability": "sure"}, "cannot subscribe to image: .*sure"),
        ({"qos_overrides./camera_info.subscription.durability": 1}, "cannot subscribe to /camera_info"),
        ({"timeout": "soon"}, "wrong value for 'timeout'"),
        ({"rectified": 1}, "wrong value for 'rectified'"),
    ],
)
def test_a_wrong_parameter_is_named(robot, parameters, message):
    with pytest.raises(UsageError, match=message), node_beside(robot, **parameters):
        pass


def test_a_mistake_that_only_an_image_reveals_stops_the_node(robot):
    with pytest.raises(UsageError, match="lies outside"), node_beside(robot, region=[500, 500, 600, 600]):
        camera = robot.publisher(Image, "image")
        robot.wait_until(lambda: False, lambda: camera.publish(raw_image(SIGN)))


def test_wrong_ros_arguments_get_no_traceback(command):
    done = command("ros", "--ros-args", "-r", "image")
    assert done.returncode == 2 and "ROS cannot start" in done.stderr and "Traceback" not in done.stderr


def test_a_leaning_text_as_a_detection(monkeypatch):
    """These builds of ROS have no vision_msgs, so plain objects of the same shape stand in for its messages."""
    shape = SimpleNamespace
    messages = shape(
        Detection2DArray=lambda header: shape(header=header, detections=[]),
        Detection2D=lambda **fields: shape(**fields, results=[], bbox=shape(center=shape(position=shape()))),
        ObjectHypothesisWithPose=lambda: shape(hypothesis=shape()),
    )
    monkeypatch.setitem(sys.modules, "vision_msgs.msg", messages)
    common = {"start": 0, "crop": SIGN, "mask": SIGN}
    leaning = Track(id=7, text="Exit", confidence=0.9, quad=Quad((6, 0), (46, 30), (40, 38), (0, 8)), **common)
    unread = Track(id=8, text=None, confidence=0, quad=Box(0, 0, 9, 9).quad, **common)
    first, second = publishers.as_detections((leaning, unread), header(EPOCH)).detections
    assert (first.id, first.header, first.bbox.size_x, first.bbox.size_y) == ("7", header(EPOCH), 50, 10)
    assert first.bbox.center == shape(position=shape(x=23, y=19), theta=math.atan2(3, 4))
    assert first.results[0].hypothesis == shape(class_id="Exit", score=0.9)
    assert second.results[0].hypothesis.class_id == ""
