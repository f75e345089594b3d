"""Keeps a live stream from piling up in the network's buffers when there is too little CPU even to decode it."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

import av

MOST_BEHIND = 1.0
"""Seconds."""
DECODING_SHARE = 0.8
"""Of real time. The rest is left for receiving, whose cost cannot be told from waiting for the sender."""


class Backlog:
    """Reckons how far behind the decoder is by Lindley's recursion: each packet adds its work and takes its duration.

    Comparing timestamps with the wall clock instead would take a camera's slow clock for delay.
    """

    def __init__(self) -> None:
        self.skipped = 0

    def thinned(self, packets: Iterable["av.Packet[Any]"], rate: float) -> Iterator["av.Packet[Any]"]:
        """`packets`, less those up to the keyframe at which a decoder that fell behind has caught up."""
        behind, skipping, last = 0.0, False, None
        for packet in packets:
            stamp = None if packet.dts is None else packet.dts * float(packet.time_base)
            step = stamp - last if stamp is not None and last is not None and stamp > last else 1 / rate
            last, behind = stamp, max(behind - DECODING_SHARE * step, 0)
            skipping = behind > MOST_BEHIND or (skipping and not (packet.is_keyframe and behind < MOST_BEHIND / 2))
            if skipping and packet.size:
                self.skipped += 1
                continue
            began = time.monotonic()
            yield packet
            behind += min(time.monotonic() - began, 2 * MOST_BEHIND)  # a laptop's sleep is not work
