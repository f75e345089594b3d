"""What the video file and the live stream share: annotated frames, made ready for an H.264 encoder."""

from fractions import Fraction

import av
import cv2
from av.video.reformatter import ColorRange

from streamtext.event import Result
from streamtext.frame import Frame
from streamtext.outputs.annotation import annotated

TICK = Fraction(1, 90000)
BT601 = 6  # AVCOL_SPC_SMPTE170M, the matrix that OpenCV converts with


def even_size(frame: Frame, scale: float = 1) -> tuple[int, int]:
    """Width and height, rounded up to the even numbers that 4:2:0 needs."""
    width, height = (max(round(side * scale), 1) for side in frame.box[2:])
    return width + width % 2, height + height % 2


def configure(encoder: av.VideoCodecContext, size: tuple[int, int]) -> None:
    encoder.width, encoder.height = size
    encoder.pix_fmt, encoder.time_base = "yuv420p", TICK
    encoder.colorspace, encoder.color_range = BT601, ColorRange.MPEG


def picture_for(encoder: av.VideoCodecContext, result: Result, ticks: int) -> av.VideoFrame:
    planes = cv2.cvtColor(annotated(result, (encoder.width, encoder.height)), cv2.COLOR_BGR2YUV_I420)
    picture = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
    picture.pts, picture.time_base = ticks, TICK
    return picture
