"""Everything that FFmpeg decodes: files, streams, cameras and the screen."""

import logging
import time
from collections.abc import Generator, Iterator
from itertools import groupby
from pathlib import Path
from typing import Self, cast

import av
import av.container

from streamtext.errors import SourceError
from streamtext.frame import Frame
from streamtext.redaction import without_secrets
from streamtext.settings import Settings
from streamtext.sources.address import address_of
from streamtext.sources.backlog import Backlog
from streamtext.sources.clock import LONGEST_GAP, Clock
from streamtext.sources.connection import DECODING, LISTS, Connection
from streamtext.sources.damage import Damage
from streamtext.sources.demuxing import Demuxer
from streamtext.sources.failures import OutageError
from streamtext.sources.playback import paced
from streamtext.sources.selection import main_stream, moving_streams, stated_duration
from streamtext.sources.source import Source
from streamtext.sources.upright import Timed, Upright, deinterlaced, layout

log = logging.getLogger(__name__)

# The pictures that a draft leaves blocky: those that no other is predicted from, so nothing drifts. In H.264 the drift
# is too slight to cost a letter, so all are spared, unless they are live and a keyframe may never come.
DRAFT, DRAFT_BY_CODEC = "noref", {"h264": "all"}
ONE_THREAD = 1_000_000  # pixels up to which one decoding thread keeps up with the pipeline; more only cost CPU
MIN_RATE_FOR_SKIPPING = 20  # frames a second; below it, one frame may be all that a slide has
FIRST_PREROLL_SECONDS = 2.0
GUESSED_TIMESTAMPS = cast(int, av.container.Flags.gen_pts.value)  # PyAV's default, which puts AVI a frame late


class Video(Source):
    """One connection each time it is entered. The times of a live source run on from one to the next."""

    threads = 0
    """For decoding large pictures; 0 is as many as there are cores."""
    impatient = False
    """Whether a short silence ends the next connection."""
    skips_frames = False
    """Whether the frames that no other is predicted from stay undecoded, where there are enough frames without them."""

    def __init__(
        self, spec: str, start: float, end: float, *, draft: bool = False, settings: Settings | None = None
    ) -> None:
        self.name, self.settings = without_secrets(spec), settings
        self._start, self._end, self._draft = start, end, draft
        self._address = address = address_of(spec)
        self._backlog = Backlog()
        self._skipped_in_playlist = 0
        self._clock: Clock | None = None
        self.reached_end = False
        """Whether the frames stopped because `end` had come."""
        self.is_remote = address.kind == "stream"
        self.live = address.kind != "file" and not address.is_web

    @property
    def skipped(self) -> int:
        return self._backlog.skipped + self._skipped_in_playlist

    @property
    def span(self) -> tuple[float, float]:
        """The seconds between which frames are given."""
        return self._start, self._end

    def files(self) -> list[Path]:
        return [self._address.file] if self._address.file else []

    def __enter__(self) -> Self:
        address, is_file = self._address, self._address.kind == "file"
        self._connection = Connection(self.name, address, self.settings or Settings(), impatient=self.impatient)
        self._container, self._watchdog = self._connection.container, self._connection.watchdog
        try:
            self._stream = main_stream(self._container, self.name, self.live)
        except SourceError:
            self._container.close()
            if cause := self._connection.distrust():
                raise SourceError(f"cannot open {self.name}: {cause}") from None
            raise
        if len(moving_streams(self._container)) > 1 and self._container.format.name not in LISTS and not self._clock:
            log.warning("%s has several video tracks; only stream %d is read", self.name, self._stream.index)
        self._container.flags &= ~GUESSED_TIMESTAMPS
        length = stated_duration(self._container, self._stream)
        self._is_playlist = self._container.format.name == "hls"
        is_download = address.is_web and bool(length or (self._container.size and not self._is_playlist))
        self.live = not (is_file or is_download)
        self.duration = None if self.live else length
        # Without a length there is nothing to average over, and FFmpeg's average is only a default.
        rate = (length and self._stream.average_rate) or self._stream.guessed_rate
        self.rate = float(rate) if rate and rate <= 1000 else Video.rate
        # Frame threads hold pictures back, which only a file can afford.
        self._stream.thread_type = "SLICE" if self.live else "AUTO"
        decoder = self._stream.codec_context
        decoder.options |= DECODING
        if self._draft:
            decoder.options["skip_loop_filter"] = DRAFT if self.live else DRAFT_BY_CODEC.get(decoder.name, DRAFT)
        if self.skips_frames and self.rate >= MIN_RATE_FOR_SKIPPING:
            decoder.options["skip_frame"] = "noref"
        self._stream.thread_count = self.threads if self._stream.width * self._stream.height > ONE_THREAD else 1
        return self

    def __exit__(self, *exception: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        # A live playlist delivers seconds of video at a time.
        return paced(self._frames()) if self.live and self._is_playlist else self._frames()

    def _frames(self) -> Iterator[Frame]:
        stream, frame = self._stream, None
        declared = stream.width, stream.height
        try:
            for _, alike in groupby(self._pictures(), lambda timed: layout(timed[1])):
                upright = None
                for moment, picture in deinterlaced(alike):
                    # The container's word on the aspect ratio outranks the codec's, but only for the size it knew.
                    if upright is None:
                        authority = stream if (picture.width, picture.height) == declared else stream.codec_context
                        upright = Upright(picture, authority.sample_aspect_ratio)
                    yield (frame := upright.frame(picture, moment, time.time() if self.live else None))
        except av.FFmpegError as error:
            raise self._broke_off(frame.time if frame else 0, self._connection.cause(error)) from None
        if frame is None and not (self.live and self.reached_end):
            cause = f"it ends before {self._start:g} s" if self._start else "it holds no picture that can be decoded"
            raise (OutageError if self.live else SourceError)(f"cannot read {self.name}: {cause}")

    def _pictures(self) -> Iterator[Timed]:
        """Seeks further and further back, until the decoder gives a picture in time for the start.

        One seek is not always enough. With intra refresh, the first whole picture comes seconds after a keyframe.
        """
        preroll = 0.0
        while not (yield from self._pictures_after_seek(preroll)):
            preroll = max(2 * preroll, FIRST_PREROLL_SECONDS)

    def _seek(self, target: float) -> bool:
        """Goes to the keyframe before `target` seconds. A pipe cannot, and a bare stream has no times to aim at."""
        if self.live or self._container.start_time is None:
            return False
        try:
            self._container.seek(self._container.start_time + round(target * av.time_base))
        except av.FFmpegError:
            return False
        return True

    def _pictures_after_seek(self, preroll: float) -> Generator[Timed, None, bool]:
        """Decodes from `preroll` seconds before the start. Gives nothing and returns False if that is too late."""
        first = None if self.live else self._container.start_time
        damage = None if self.live else Damage(self._stream, self.rate, self._connection, self._start)
        packets = Demuxer(self._connection, self._stream, damage)
        fresh = Clock(None if first is None else first / av.time_base, self.rate, packets.spliced)
        self._clock = clock = self._clock.resume() if self.live and self._clock else fresh
        # A broadcast has no index, so a seek lands between keyframes: aim early.
        margin = LONGEST_GAP * packets.spliced
        target = self._start - margin - preroll
        has_sought = (target > 0 or preroll > 0) and self._seek(target if target > 0 else -margin)
        may_be_late = has_sought and target > 0
        playlist, skipped_before = self._connection.playlist, self._skipped_in_playlist
        self._watchdog.expect_picture()
        for packet in self._backlog.thinned(packets, self.rate) if self.live and not self._is_playlist else packets:
            if playlist and self.live:
                rate = self._stream.codec_context.framerate or self.rate  # FFmpeg's guess may count fields
                self._skipped_in_playlist = skipped_before + round(playlist.skipped_seconds * rate)
            try:
                pictures = self._stream.decode(packet)
            except av.FFmpegError:  # damage, or no keyframe yet: play on, as players do
                if damage:
                    damage.fault()
                continue
            for picture in pictures:
                moment = clock.time(picture, trusted=bool(damage and damage.near_hole))
                if may_be_late and moment > self._start + 1e-3:
                    return False
                may_be_late = False
                if damage and not damage.admits(picture, moment, clock.next):
                    continue
                if moment >= self._end - 1e-6:
                    self.reached_end = True
                    self._report(damage, clock)
                    return True
                if clock.next > self._start + 1e-3 or not self._start:
                    yield moment, picture
                self._watchdog.expect_picture()
        if may_be_late:
            return False
        packets.finish(self._start, clock.next, self.duration, 1 / self.rate)
        self._report(damage, clock)
        if packets.cause:
            raise self._broke_off(packets.reached, packets.cause)
        return True

    def _report(self, damage: Damage | None, clock: Clock) -> None:
        """Raises if a part of a recording was lost, and warns of lesser trouble."""
        if not damage:
            return
        if complaint := damage.complaint(self._end):
            raise SourceError(f"{self.name} is damaged: {complaint}")
        if damage.first_glitch is not None:
            log.warning(
                "%s has damaged frames, the first near %.1f s; text may be missed", self.name, damage.first_glitch
            )
        if clock.first_jump is not None:
            log.warning(
                "the timestamps of %s jump at %.1f s; reported times continue without a gap",
                self.name,
                clock.first_jump,
            )

    def _broke_off(self, moment: float, cause: str) -> SourceError:
        where = f" at {moment:.1f} s of {self.duration:.1f} s" if self.duration else ""
        return (OutageError if self.live else SourceError)(f"{self.name} broke off{where}: {cause}")
