"""`streamtext run --scheduler`: the cameras are read on a cluster, and their events come back to outputs here."""

import logging
import threading
from collections.abc import Sequence

import numpy as np

from streamtext.cli.session import on_signal
from streamtext.cli.terminal import about
from streamtext.cluster.client import connect
from streamtext.cluster.supervisor import Supervisor
from streamtext.errors import StreamtextError
from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.pipeline.runner import Output
from streamtext.sources import Source
from streamtext.sources.cameras import Camera

log = logging.getLogger(__name__)


def watch_on_cluster(
    address: str,
    cameras: Sequence[Camera],
    find: Sequence[str],
    sources: Sequence[Source],
    outputs: Sequence[Sequence[Output]],
) -> None:
    """Each camera has a list of `outputs`, which must need nothing of a result but its events.

    Its one of the `sources` is never opened, and only learns whether it is live.
    """
    stop, no_picture = threading.Event(), Frame.from_array(np.zeros((2, 2), np.uint8))
    with connect(address) as client, on_signal(stop.set):
        supervisor = Supervisor(client, [camera.portable() for camera in cameras], find)
        for task, events in supervisor.watch(stop):
            if failure := task.latest.failure:
                log.error(about(str(task.camera.name), failure))
            number = supervisor.tasks.index(task)
            sources[number].live |= task.latest.live
            # As on one machine, no output is touched before there has been a frame.
            for output in outputs[number] if events or task.latest.frames else ():
                output(Result(no_picture, (), events))
    if any(task.latest.failure or not (task.latest.ended or task.latest.live) for task in supervisor.tasks):
        raise StreamtextError("not every source was read to its end")
