"""Tells a video file by its name, where it is not to be opened yet."""

import os

VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".asf", ".flv", ".ogv", ".3gp", ".rm", ".rmvb"),
    *(".ts", ".mts", ".m2ts", ".mpg", ".mpeg", ".vob", ".mxf", ".dv", ".y4m", ".h264", ".hevc", ".mjpeg"),
)


def is_video_name(name: str | os.PathLike[str]) -> bool:
    return os.fspath(name).lower().endswith(VIDEO_SUFFIXES)
