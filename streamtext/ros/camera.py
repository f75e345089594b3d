"""The node's inputs: a topic of images, raw or compressed, and its camera_info."""

import logging
from collections.abc import Callable
from copy import copy
from functools import cache
from typing import Any

import cv2
from rclpy.exceptions import ParameterException
from rclpy.qos import QoSPolicyKind, qos_profile_sensor_data
from rclpy.qos_overriding_options import QoSOverridingOptions
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from streamtext.calibration import Calibration
from streamtext.errors import UsageError
from streamtext.frame import Frame
from streamtext.ros.parameters import declare_rectified
from streamtext.sources.ros_images import DECODERS, stamp_of

RAW, COMPRESSED = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
MESSAGE_TYPES = {RAW: Image, COMPRESSED: CompressedImage}
OVERRIDABLE = QoSOverridingOptions([QoSPolicyKind.RELIABILITY, QoSPolicyKind.DURABILITY])
WARNING_INTERVAL_SECONDS = 10.0

logger = logging.getLogger(__name__)


class CameraFrame(Frame):
    """A frame with the header of its message, and the calibration that held when it came."""

    header: Any
    calibration: Calibration | None


class Camera:
    """Subscribes to `image` and `camera_info`, and calls `on_frame` with each image that can be decoded."""

    def __init__(self, node: Any, topic: str, on_frame: Callable[[CameraFrame], object]) -> None:
        self._node, self._topic, self._on_frame = node, topic, on_frame
        self._rectified = declare_rectified(node, topic)
        self._calibration: Calibration | None = None
        self._warn_once = cache(logger.warning)
        self._subscribe(COMPRESSED if topic.endswith("/compressed") else RAW)
        info = self._subscription(CameraInfo, self._info_topic(), self._take_info)
        logger.info("reading %s, with the calibration in %s", topic, info.topic_name)

    def match_publisher(self) -> None:
        """Subscribes anew if the topic turns out to have the other type of image."""
        offered = {publisher.topic_type for publisher in self._node.get_publishers_info_by_topic(self._topic)}
        if self._kind not in offered and (usable := offered & MESSAGE_TYPES.keys()):
            self._node.destroy_subscription(self._images)
            self._subscribe(usable.pop())

    def _subscribe(self, kind: str) -> None:
        self._kind = kind
        self._images = self._subscription(MESSAGE_TYPES[kind], "image", self._take_image)

    def _subscription(self, kind: type, topic: str, callback: Callable[[Any], None]) -> Any:
        qos = copy(qos_profile_sensor_data)  # overrides are written into it
        qos.depth = 1
        try:
            return self._node.create_subscription(kind, topic, callback, qos, qos_overriding_options=OVERRIDABLE)
        except (RuntimeError, ParameterException) as error:  # a wrong override
            raise UsageError(f"cannot subscribe to {topic}: {error}") from None

    def _info_topic(self) -> str:
        """Unless it is remapped, it lies beside the images, as image_transport has it."""
        if self._node.resolve_topic_name("camera_info") != self._node.resolve_topic_name(
            "camera_info", only_expand=True
        ):
            return "camera_info"
        camera = self._topic.removesuffix("/compressed").rpartition("/")[0]
        return f"{camera}/camera_info"

    def _take_info(self, info: Any) -> None:
        try:
            self._calibration = Calibration.from_camera_info(info, rectified=self._rectified)
        except UsageError as error:
            self._calibration = None
            self._warn_once(f"no bearings: {error}")

    def _take_image(self, message: Any) -> None:
        nanoseconds = stamp_of(message) or self._node.get_clock().now().nanoseconds
        try:
            frame = CameraFrame.from_array(DECODERS[self._kind](message), nanoseconds / 1e9)
        except (ValueError, cv2.error) as error:
            warning = f"skipping images of {self._topic}: {' '.join(str(error).split())}"
            self._node.get_logger().warning(warning, throttle_duration_sec=WARNING_INTERVAL_SECONDS)
            return
        frame.header, frame.calibration = message.header, self._calibration_for(frame)
        self._on_frame(frame)

    def _calibration_for(self, frame: Frame) -> Calibration | None:
        try:
            return self._calibration and self._calibration.resized(frame.box.size)
        except UsageError as error:
            self._warn_once(f"no bearings: {error}")
            return None
