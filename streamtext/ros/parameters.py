"""The node's parameters."""

from collections.abc import Mapping
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor

from streamtext.errors import UsageError
from streamtext.settings import Settings

TEXTS = ("charset", "pattern", "words", "language")


def declare(node: Any, name: str, default: Any, description: str) -> Any:
    """Declares a read-only parameter of any type, and gives its value."""
    descriptor = ParameterDescriptor(description=description, read_only=True, dynamic_typing=True)
    return node.declare_parameter(name, default, descriptor).value


def declare_settings(node: Any, options: Mapping[str, Any]) -> Settings:
    """Declares each shared option, with its value in `options` as the default."""
    values = {}
    for name in ("config", *Settings.__struct_fields__):
        value = declare(node, name, options.get(name), f"As --{name.replace('_', '-')} in `streamtext ros --help`.")
        if name == "config" and not isinstance(value, str | None):
            raise UsageError(f"wrong value for 'config': expected the name of a TOML file, got {value!r}")
        if name in TEXTS and isinstance(value, int | float):  # str() would not bring back the 0 of 0123456789
            raise UsageError(f"ROS took {name!r} for {value}; quote it, as in -p \"{name}:='...'\"")
        values[name] = value
    return Settings.load(**values)


def declare_timeout(node: Any) -> float:
    timeout = declare(node, "timeout", 5.0, "Seconds without an image after which the texts end; 0 is never.")
    if type(timeout) not in (int, float) or not timeout >= 0:
        raise UsageError(f"wrong value for 'timeout': expected seconds from 0, got {timeout!r}")
    return timeout or float("inf")


def declare_rectified(node: Any, topic: str) -> bool:
    """By default it follows image_proc's names, such as image_rect_color."""
    rectified = declare(node, "rectified", "_rect" in topic, "Whether the lens's distortion has been taken out.")
    if not isinstance(rectified, bool):
        raise UsageError(f"wrong value for 'rectified': expected true or false, got {rectified!r}")
    return rectified
