"""The cameras that are plugged into this machine."""

import sys

from streamtext.errors import SourceError, UsageError
from streamtext.redaction import without_secrets
from streamtext.settings import Settings
from streamtext.sources.address import Address
from streamtext.sources.devices.driver import Device, Driver
from streamtext.sources.devices.mode import USUAL_RATE, Mode, best_mode

SEE_THE_LIST = "`streamtext devices` lists what there is"


def system_driver() -> Driver:
    from streamtext.sources.devices.avfoundation import AVFoundation
    from streamtext.sources.devices.dshow import DirectShow

    if (system := sys.platform) in ("darwin", "win32"):
        return AVFoundation() if system == "darwin" else DirectShow()

    from streamtext.sources.devices.v4l2 import Video4Linux

    return Video4Linux()


def camera_addresses(name: str, settings: Settings) -> list[Address]:
    """The ways to open `camera:name`, best first. A camera that was unplugged may come back under another number."""
    driver, size, rate = system_driver(), settings.camera_size, settings.camera_rate
    device = Device(0, name, name) if name.startswith("/dev/") else device_named(name, driver.devices())
    modes = driver.modes(device)
    if size and not modes:  # it does not say what it has, so it can only be tried
        return driver.addresses(device, Mode(*size, rate or USUAL_RATE))
    mode = best_mode(modes, size, rate)
    if size or rate:
        if not mode:
            wanted = " at ".join(filter(None, [size and f"{size[0]}x{size[1]}", f"{rate:g} fps" if rate else ""]))
            raise SourceError(f"cannot open camera:{name}: it does not offer {wanted}; {SEE_THE_LIST}")
        return driver.addresses(device, mode)
    # The bus may have no room left for the best mode.
    return (driver.addresses(device, mode) if mode else []) + driver.addresses(device, None)


def device_named(name: str, devices: list[Device]) -> Device:
    """By its number, or else its name, or else a part of its name, in any case."""
    if name.isdecimal():
        found = [device for device in devices if device.number == int(name)]
    else:
        found = [device for device in devices if name.casefold() == device.name.casefold()]
        found = found or [device for device in devices if name.casefold() in device.name.casefold()]
    shown = without_secrets(f"camera:{name}")
    if not found:
        raise SourceError(f"cannot open {shown}: there is no such camera; {SEE_THE_LIST}")
    if found[1:]:
        raise UsageError(f"{shown} could be " + " or ".join(f"camera:{it.number} ({it.name})" for it in found))
    return found[0]
