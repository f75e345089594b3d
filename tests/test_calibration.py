import math
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from streamtext import Calibration, Pipeline, UsageError, read_image
from tests.clips import blank, with_text
from tests.ros.moving_sign import DISTORTION, calibration_file, camera_info, camera_matrix, film

SIZE = 1280, 720
MATRIX = camera_matrix(*SIZE)


def ray(bearing, elevation):
    bearing, elevation = np.radians([bearing, elevation])
    return np.array([-math.sin(bearing), -math.tan(elevation), math.cos(bearing)])


def seen_at(direction, distortion=DISTORTION, project=cv2.projectPoints):
    """The point, counted from the picture's corner, at which OpenCV's forward model puts a direction."""
    return project(ray(*direction).reshape(1, 1, 3), np.zeros(3), np.zeros(3), MATRIX, distortion)[0].ravel() + 0.5


def info(x=0, y=0, width=0, height=0, **fields):
    region = SimpleNamespace(x_offset=x, y_offset=y, width=width, height=height)
    return SimpleNamespace(**camera_info(*SIZE) | {"roi": region, "binning_x": 0, "binning_y": 0} | fields)


def degrees(calibration, point):
    return pytest.approx(np.degrees(calibration.direction_at(point)), abs=0.02)


def test_left_and_up_are_positive():
    pinhole = Calibration([100, 0, 99.5, 0, 100, 99.5, 0, 0, 1], (200, 200))
    assert degrees(pinhole, (0, 100)) == (45, 0)
    assert degrees(pinhole, (100, 0)) == (0, 45)


@pytest.mark.parametrize("direction", [(0, 0), (20, -10), (-45, 21)])
@pytest.mark.parametrize(
    ("model", "distortion", "project"),
    [
        ("plumb_bob", DISTORTION, cv2.projectPoints),
        ("rational_polynomial", np.array([0.5, -0.1, 0, 0, 0.01, 0.85, 0.02, 0.01]), cv2.projectPoints),
        ("equidistant", np.array([-0.02, 0.01, -0.003, 0.0002]), cv2.fisheye.projectPoints),
        ("equidistant", np.zeros(4), cv2.fisheye.projectPoints),
    ],
)
def test_the_distortion_of_each_model_is_undone(model, distortion, project, direction):
    assert degrees(Calibration(MATRIX, SIZE, distortion, model), seen_at(direction, distortion, project)) == direction


def test_a_fisheye_lens_sees_behind_itself():
    fisheye = Calibration([200, 0, 399.5, 0, 200, 399.5, 0, 0, 1], (800, 800), [0] * 4, "equidistant")
    assert degrees(fisheye, (400 - 200 * math.radians(100), 400)) == (100, 0)


def test_camera_info_of_a_binned_region_and_of_a_rectified_picture():
    point = seen_at((20, -10))
    part = Calibration.from_camera_info(info(200, 100, 800, 600, binning_x=2, binning_y=1))
    assert part.size == (400, 600)
    assert np.degrees(part.direction_at((point - (200, 100)) / (2, 1))) == pytest.approx((20, -10), abs=0.05)
    assert degrees(Calibration.from_camera_info(info(), rectified=True), seen_at((20, -10), np.zeros(5))) == (20, -10)


def test_texts_have_their_direction_in_a_smaller_picture_than_the_calibrated_one(tmp_path):
    (path := tmp_path / "camera.yaml").write_text(calibration_file(*SIZE))
    calibration, pipeline, errors = Calibration.load(path), Pipeline(reader="builtin"), []
    for shot in film(["Dock 12"] * 40, 640, 360):
        tracks = pipeline.process(shot.picture).tracks
        errors += [np.subtract(calibration.direction(track), (shot.bearing, shot.elevation)) for track in tracks]
    assert len(errors) > 30 and np.degrees(np.abs(errors).max()) < 1
    (line,) = read_image(shot.picture, reader="builtin")
    assert calibration.resized((640, 360)).direction(line).bearing == pytest.approx(shot.bearing, abs=math.radians(1))


def test_an_event_has_the_size_of_its_own_picture():
    pipeline, events = Pipeline(reader="builtin"), []
    for size in [(320, 180)] * 8 + [(400, 300)] * 8:
        events += pipeline.process(with_text(blank(*size), "Gate 12")).events
    events += pipeline.finish()
    assert [event.to_dict()["size"] for event in events] == [[320, 180]] * 2 + [[400, 300]] * 2
    with pytest.raises(UsageError, match="for 1280x720 does not fit a picture of 400x300"):
        Calibration(MATRIX, SIZE).direction(events[-1])


def test_what_describes_no_camera_is_refused(tmp_path):
    for fields, message in (
        ({"k": np.zeros(9)}, "not calibrated"),
        ({"d": [math.nan] * 5}, "finite"),
        ({"distortion_model": "omni"}, "'omni' has 5 coefficients; known: plumb_bob"),
    ):
        with pytest.raises(UsageError, match=message):
            Calibration.from_camera_info(info(**fields))
    for text in ("", "[", "image_width: 3", calibration_file(*SIZE).replace("1280", "wide")):
        (path := tmp_path / "camera.yaml").write_text(text)
        with pytest.raises(UsageError, match="is not a ROS calibration file"):
            Calibration.load(path)
