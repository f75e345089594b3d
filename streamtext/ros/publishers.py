"""The node's outputs."""

import json
import logging
import math
from array import array
from typing import Any

from rclpy.duration import Duration
from sensor_msgs.msg import Image
from std_msgs.msg import String

from streamtext.event import FORMAT_VERSION, Result, Track
from streamtext.outputs.annotation import annotated
from streamtext.ros.camera import CameraFrame

MAX_WAITING_EVENTS = 1000
MAX_FLUSH_SECONDS = 2

logger = logging.getLogger(__name__)


class Publishers:
    """Publishes each result. All topics are reliable, which suits any subscriber; only events keep a backlog."""

    def __init__(self, node: Any) -> None:
        self._events = node.create_publisher(String, "~/events", MAX_WAITING_EVENTS)
        self._texts = node.create_publisher(String, "~/texts", 1)
        self._annotated = node.create_publisher(Image, "~/annotated", 1)
        self._detections = None
        try:
            from vision_msgs.msg import Detection2DArray
        except ImportError:
            logger.info("vision_msgs is not installed, so texts are published as JSON only")
        else:
            self._detections = node.create_publisher(Detection2DArray, "~/detections", 1)

    def publish(self, result: Result) -> None:
        frame = result.frame
        assert isinstance(frame, CameraFrame)
        stamp = {"sec": frame.header.stamp.sec, "nanosec": frame.header.stamp.nanosec}
        header = {"stamp": stamp, "frame_id": frame.header.frame_id}
        for event in result.events:
            self._events.publish(as_json(event.to_dict() | direction_of(event, frame) | {"header": header}))
        texts = [{"id": track.id} | track.to_dict() | direction_of(track, frame) for track in result.tracks]
        view = {"version": FORMAT_VERSION, "header": header, "size": frame.box.size, "texts": texts}
        self._texts.publish(as_json(view))
        if self._detections and self._detections.get_subscription_count():
            self._detections.publish(as_detections(result.tracks, frame.header))
        if self._annotated.get_subscription_count():
            self._annotated.publish(as_image(result, frame.header))

    def flush(self) -> None:
        """Waits until the subscribers have the last events."""
        self._events.wait_for_all_acked(Duration(seconds=MAX_FLUSH_SECONDS))


def direction_of(track: Track, frame: CameraFrame) -> dict[str, float]:
    """Nothing without a calibration, and nothing for the end of a text from before the picture changed its size."""
    if not frame.calibration or track.size != frame.calibration.size:
        return {}
    return {name: round(angle, 5) for name, angle in frame.calibration.direction(track)._asdict().items()}


def as_json(record: dict[str, Any]) -> Any:
    return String(data=json.dumps(record, ensure_ascii=False))


def as_detections(tracks: tuple[Track, ...], header: Any) -> Any:
    """A vision_msgs/Detection2DArray, whose classes are the texts."""
    from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

    message = Detection2DArray(header=header)
    for track in tracks:
        detection = Detection2D(header=header, id=str(track.id))
        box, (left, right, *_) = detection.bbox, track.quad
        box.center.position.x, box.center.position.y = map(float, track.box.centre)
        box.center.theta = math.atan2(right[1] - left[1], right[0] - left[0])
        box.size_x, box.size_y = track.quad.length, track.quad.height
        reading = ObjectHypothesisWithPose()
        reading.hypothesis.class_id, reading.hypothesis.score = track.text or "", float(track.confidence)
        detection.results.append(reading)
        message.detections.append(detection)
    return message


def as_image(result: Result, header: Any) -> Any:
    picture = annotated(result)
    height, width = picture.shape[:2]
    data = array("B", picture.tobytes())  # rclpy would check any other sequence byte by byte
    return Image(header=header, height=height, width=width, encoding="bgr8", step=3 * width, data=data)
