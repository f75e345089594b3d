"""Joins a camera's topics, the non-blocking pipeline and the publishers."""

import logging
from collections.abc import Mapping
from time import monotonic
from typing import Any, Self

from rclpy.clock import Clock, ClockType

from streamtext.event import Result
from streamtext.pipeline.nonblocking import NonBlockingPipeline
from streamtext.ros.camera import Camera, CameraFrame
from streamtext.ros.parameters import declare_settings, declare_timeout
from streamtext.ros.publishers import Publishers

CHECK_INTERVAL_SECONDS = 0.25

logger = logging.getLogger(__name__)


class TextNode:
    """Makes an rclpy `node` read text while it spins. Leaving the `with` block ends the open texts."""

    def __init__(self, node: Any, options: Mapping[str, Any]) -> None:
        settings, self._timeout = declare_settings(node, options), declare_timeout(node)
        self._topic = node.resolve_topic_name("image")
        self._publishers = Publishers(node)
        self._pipeline = NonBlockingPipeline(settings, source=self._topic, on_result=self._publishers.publish)
        self._camera = Camera(node, self._topic, self._take)
        self._last: CameraFrame | None = None
        self._frames, self._arrived_at, self._is_silent = 0, monotonic(), False
        # The node's own clock stands still under use_sim_time until something publishes /clock.
        node.create_timer(CHECK_INTERVAL_SECONDS, self._check, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._pipeline:
            self._end_texts()
            self._publishers.flush()
        logger.info("took %d images, and had no time for %d of them", self._frames, self._pipeline.dropped)

    def _take(self, frame: CameraFrame) -> None:
        if self._is_silent:
            logger.info("images are coming on %s", self._topic)
        self._frames += 1
        self._last, self._arrived_at, self._is_silent = frame, monotonic(), False
        self._pipeline.process(frame)

    def _check(self) -> None:
        self._pipeline.poll()  # raises what went wrong on the pipeline's threads
        silence = monotonic() - self._arrived_at
        if silence > CHECK_INTERVAL_SECONDS:
            self._camera.match_publisher()
        if silence > self._timeout and not self._is_silent:
            logger.warning("no image has come on %s for %g s", self._topic, self._timeout)
            self._is_silent = True
            self._end_texts()

    def _end_texts(self) -> None:
        """Publishes the last frame once more, with nothing in view."""
        last, self._last = self._last, None
        if last:
            self._publishers.publish(Result(last, (), self._pipeline.finish()))
