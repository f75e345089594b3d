"""The rest of a robot: an rclpy node that publishes a camera's topics, and listens to `streamtext ros`."""

import json
import time
from array import array
from contextlib import contextmanager

import cv2
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header, String

from tests.ros.moving_sign import camera_info


def header(nanoseconds):
    return Header(stamp=Time(nanoseconds=nanoseconds).to_msg(), frame_id="optical")


def raw_image(picture, nanoseconds=0):
    height, width = picture.shape[:2]
    fields = {"height": height, "width": width, "encoding": "bgr8", "step": 3 * width}
    return Image(header=header(nanoseconds), data=array("B", picture.tobytes()), **fields)


def jpeg_image(picture, nanoseconds=0):
    data = array("B", cv2.imencode(".jpg", picture)[1].tobytes())
    return CompressedImage(header=header(nanoseconds), format="jpeg", data=data)


def info_message(width, height):
    return CameraInfo(**camera_info(width, height) | {"d": camera_info(width, height)["d"].tolist()})


def stamp_in(record):
    """Of a JSON message, in nanoseconds."""
    return record["header"]["stamp"]["sec"] * 10**9 + record["header"]["stamp"]["nanosec"]


class Robot:
    """Keeps what comes on the `events` and `texts` of the node `name`. Each has the monotonic time it was `heard`."""

    def __init__(self, name):
        self.node, self._executor = rclpy.create_node("robot"), SingleThreadedExecutor()
        self._executor.add_node(self.node)
        self._ends = []
        self.events = self.listen(String, f"{name}/events", parsed)
        self.views = self.listen(String, f"{name}/texts", parsed)

    def listen(self, kind, topic, convert=lambda message: message):
        heard = []
        subscription = self.node.create_subscription(kind, topic, lambda message: heard.append(convert(message)), 1000)
        self._ends.append(lambda: self.node.count_publishers(subscription.topic_name))
        return heard

    def publisher(self, kind, topic, qos=qos_profile_sensor_data):
        publisher = self.node.create_publisher(kind, topic, qos)
        self._ends.append(publisher.get_subscription_count)
        return publisher

    def connect(self):
        """Waits until every topic has its other end."""
        self.wait_until(lambda: all(count() for count in self._ends))

    def spin(self, seconds):
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._executor.spin_once(left)

    def wait_until(self, condition, each=lambda: None, seconds=90):
        """Calls `each` now and then, since a best-effort message may be lost."""
        deadline, due = time.monotonic() + seconds, 0
        while not condition():
            now = time.monotonic()
            assert now < deadline, f"still waiting after {seconds} s"
            if now >= due:
                each()
                due = now + 0.2
            self._executor.spin_once(0.02)


def parsed(message):
    return {"heard": time.monotonic()} | json.loads(message.data)


@contextmanager
def robot(name="/streamtext"):
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        yield Robot(name)
    finally:
        rclpy.shutdown()
