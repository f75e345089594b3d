import json
import sys
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from streamtext import SourceError, UsageError
from streamtext.sources import open_source
from streamtext.sources.ros_images import from_raw
from tests.bags import raw, write_bag
from tests.clips import blank, captions

COLOUR = blank(8, 6, (40, 120, 200))
BLUE, GREEN, RED = COLOUR[0, 0]


def jpeg(picture):
    return {"format": "bgr8; jpeg compressed bgr8", "data": cv2.imencode(".jpg", picture)[1]}


def frames_of(spec, **span):
    with open_source(spec, **span) as source:
        return list(source)


@pytest.mark.parametrize(("name", "storage"), [("run.bag", "SQLITE3"), ("run", "SQLITE3"), ("run", "MCAP")])
def test_both_kinds_of_topic_in_every_kind_of_bag(tmp_path, name, storage):
    topics = {"/front": [raw(COLOUR, "bgr8")] * 4, "/rear/compressed": [jpeg(COLOUR)] * 4}
    bag = write_bag(tmp_path / name, topics, storage=storage)
    for path in [bag, *bag.glob("run*")]:  # a ROS 2 bag may also be named by the file inside it
        for topic in topics:
            frames = frames_of(f"{path}#{topic}", start=0.1, end=0.3)
            assert [frame.time for frame in frames] == [0.1, 0.2]
            assert np.allclose(frames[0].bgr, COLOUR, atol=2)
    for spec in (bag, f"{bag}#/side"):
        with pytest.raises(UsageError, match="it has /front, /rear/compressed"):
            frames_of(spec)


@pytest.mark.parametrize(
    ("encoding", "pixels"),
    [
        ("rgb8", COLOUR[..., ::-1].copy()),
        ("rgba8", cv2.cvtColor(COLOUR, cv2.COLOR_BGR2RGBA)),
        ("bgr16", (COLOUR.astype(int) << 4).astype(">u2")),
        ("yuv422", cv2.cvtColor(COLOUR, cv2.COLOR_BGR2YUV_UYVY)),
        ("yuyv", cv2.cvtColor(COLOUR, cv2.COLOR_BGR2YUV_YUY2)),
        ("bayer_rggb8", np.tile([[RED, GREEN], [GREEN, BLUE]], (3, 4))),
        ("bayer_gbrg8", np.tile([[GREEN, BLUE], [RED, GREEN]], (3, 4))),
    ],
)
def test_encodings_with_padded_rows(encoding, pixels):
    assert np.allclose(from_raw(SimpleNamespace(**raw(pixels, encoding, padding=3))), COLOUR, atol=2)


def test_run_reads_the_only_topic(tmp_path, command):
    pictures = [raw(picture[..., 1].copy(), "mono8") for picture in captions(("Gate 12", 10), ("Gate 13", 10))]
    done = command("run", write_bag(tmp_path / "run", {"/camera": pictures}), "--reader", "builtin")
    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(e["text"], e["time"]) for e in events if e["type"] == "appeared"] == [("Gate 12", 0), ("Gate 13", 1)]


def stamped_bag(path, stamps, **options):
    """Pictures recorded a second apart, with `stamps` in milliseconds."""
    return write_bag(path, {"/camera": [raw(COLOUR, "bgr8") | {"stamp": ms * 10**6} for ms in stamps]}, 1, **options)


@pytest.mark.parametrize(
    ("stamps", "times"),
    [
        pytest.param([5000, 5900, 7100, 8000, 8950], [0, 0.9, 2.1, 3, 3.95], id="recorded with jitter"),
        pytest.param([100, 200, 300, 400, 500], [0, 0.1, 0.2, 0.3, 0.4], id="a slow simulation"),
        pytest.param([1000, 5000, 9000, 13000, 17000], [0, 4, 8, 12, 16], id="a fast simulation"),
        pytest.param([7000] * 5, [0, 1, 2, 3, 4], id="a stamp that stands still"),
        pytest.param([5000, 5900, 0, 8000, 8950], [0, 0.9, 1.9, 2.9, 3.85], id="one is missing"),
        pytest.param([5000, 5900, 10**12, 10**12 + 900, 1000], [0, 0.9, 1.9, 2.8, 3.8], id="the clock is set, twice"),
    ],
)
def test_header_stamps_give_the_times(tmp_path, stamps, times):
    assert [frame.time for frame in frames_of(stamped_bag(tmp_path / "run", stamps))] == times


@pytest.mark.parametrize(("name", "storage"), [("run.bag", "SQLITE3"), ("run", "SQLITE3"), ("run", "MCAP")])
@pytest.mark.parametrize("period", [500, 1010, 4000])
def test_an_excerpt_has_the_times_of_the_whole_however_fast_the_stamps_run(tmp_path, name, storage, period, caplog):
    bag = stamped_bag(tmp_path / name, [7000 + period * index for index in range(12)], storage=storage)
    whole = [period * index / 1000 for index in range(12)]
    with caplog.at_level("INFO", "streamtext"):
        assert [frame.time for frame in frames_of(bag, start=whole[5], end=whole[8])] == whole[5:8]
    assert "time 0 is the header stamp 7.000" in caplog.text


def test_each_fault_gets_one_line(tmp_path, monkeypatch):
    good = raw(COLOUR, "bgr8")
    topics = {
        "/depth": [raw(np.ones((6, 8), np.float32), "32FC1")],
        "/short": [good, good | {"height": 7}],
        "/torn": [{"format": "jpeg", "data": np.arange(9, dtype=np.uint8)}],
    }
    bag = write_bag(tmp_path / "run.bag", topics)
    (tmp_path / "cut.bag").write_bytes(bag.read_bytes()[:5000])
    (tmp_path / "empty.mcap").touch()
    for spec, message in {
        f"{bag}#depth": "encoded as 32FC1 are not supported",
        f"{bag}#short": "broke off at 0.1 s: 144 bytes do not hold a 8x7 picture",
        f"{bag}#torn": "'jpeg' cannot be decoded",
        write_bag(tmp_path / "none.bag", {}): "holds no Image",
        tmp_path / "missing.bag": "No such file",
        tmp_path / "cut.bag": "cannot open [^\n]+$",
        tmp_path / "empty.mcap": "cannot open [^\n]+$",
    }.items():
        with pytest.raises(SourceError, match=message):
            frames_of(spec)
    monkeypatch.setitem(sys.modules, "rosbags.highlevel", None)
    with pytest.raises(SourceError, match=r"need the extra streamtext\[ros\]"):
        frames_of(bag)
