from types import SimpleNamespace

import numpy as np
import pytest

from streamtext import Box, Frame, UsageError
from streamtext.detection import create_detector
from tests.clips import blank

BOX = Box(10, 20, 110, 50)


def detected(*found):
    detector = create_detector(SimpleNamespace(detect=lambda frame: found))
    return [line.quad for line in detector.detect(Frame.from_array(blank()))]


@pytest.mark.parametrize("found", [BOX, BOX.quad, list(BOX), np.int32(BOX.quad), np.float32(BOX.quad)[:, None]])
def test_corners_and_boxes_are_taken_in_any_usual_form(found):
    assert detected(found) == [BOX.quad]


def test_what_holds_no_pixels_is_passed_over():
    assert detected((5, 5, 5, 30), BOX.moved(1000, 0), BOX) == [BOX.quad]


@pytest.mark.parametrize("found", [(1, 2, 3), "text", None, [(0, 0)] * 5, (0, 0, np.nan, 9)])
def test_anything_else_is_named(found):
    with pytest.raises(UsageError, match="corners or a box"):
        detected(found)


def test_an_object_that_cannot_detect_is_refused():
    with pytest.raises(UsageError, match="got dict"):
        create_detector({})
