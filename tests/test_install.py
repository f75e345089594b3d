"""What gets installed on machines other than this one."""

import re
import tomllib
from pathlib import Path

import cv2
import pytest
from packaging.markers import Marker
from packaging.specifiers import SpecifierSet
from packaging.tags import compatible_tags, cpython_tags, mac_platforms
from packaging.utils import parse_wheel_filename

ROOT = Path(__file__).parents[1]
LOCKED = tomllib.loads((ROOT / "uv.lock").read_text())["package"]


def installed(environment):
    """The packages that streamtext and its extras need there."""
    (project,) = (package for package in LOCKED if package["name"] == "streamtext")
    waiting = project["dependencies"] + [need for extra in project["optional-dependencies"].values() for need in extra]
    found = []
    while waiting:
        need = waiting.pop()
        if "marker" not in need or Marker(need["marker"]).evaluate(environment):
            (package,) = (
                p for p in LOCKED if p["name"] == need["name"] and p["version"] == need.get("version", p["version"])
            )
            if package not in found:
                found.append(package)
                waiting += package.get("dependencies", [])
    return found


@pytest.mark.parametrize("minor", [11, 12, 13, 14])
def test_every_locked_package_has_a_wheel_for_macos_14(minor):
    python = {"python_version": f"3.{minor}", "python_full_version": f"3.{minor}.0"}
    packages = installed({"sys_platform": "darwin", "platform_system": "Darwin", "platform_machine": "arm64", **python})
    platforms = list(mac_platforms((14, 0), "arm64"))
    tags = {*cpython_tags((3, minor), [f"cp3{minor}"], platforms), *compatible_tags((3, minor), None, platforms)}

    def fits(wheel):
        return tags & parse_wheel_filename(wheel["url"].rpartition("/")[2])[3]

    assert "opencv-python-headless" in [package["name"] for package in packages]
    assert [package["name"] for package in packages if not any(map(fits, package.get("wheels", [])))] == []


def test_the_installed_opencv_has_every_name_that_is_used():
    """It tells most under tests/run-opencv4."""
    sources = (path.read_text("utf-8") for path in (ROOT / "streamtext").rglob("*.py"))
    used = {name for source in sources for name in re.findall(r"\bcv2\.(\w+)", source)}
    assert used and not {name for name in used if not hasattr(cv2, name)}


def test_every_python_that_is_admitted_has_a_wheel_of_onnxruntime():
    admitted = SpecifierSet(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"])
    wheels = " ".join(wheel["url"] for p in LOCKED if p["name"] == "onnxruntime" for wheel in p["wheels"])
    assert [minor for minor in range(30) if f"3.{minor}" in admitted and f"-cp3{minor}-" not in wheels] == []
