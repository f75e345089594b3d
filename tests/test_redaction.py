"""Wherever a secret stands in an address, and wherever the address is put, it is not shown."""

import random
import string
import traceback
import urllib.error
import urllib.request

import pytest

import streamtext
from streamtext import Settings
from streamtext.redaction import without_secrets
from streamtext.sources.cameras import choose_cameras
from tests.mediamtx import free_port

SECRET = "zq7xk2wv9"
PLACES = [
    "rtsp://admin:{}@HOST/live",
    "rtsp://{}:x@HOST/live",
    "http://{}@HOST/video",
    "http://HOST/video?user=a&pw={}",
    "https://HOST/a.m3u8?jwt={}&size=2",
    "http://HOST/video?{}",
    "http://HOST/video#{}",
    "rtmp://HOST/live/{}",
    "rtmps://HOST/{}",
    "rtsps://HOST/{}?enableSrtp",
    "http://HOST/hls/{}.m3u8",
    "rtsp://HOST/user=admin_password={}_channel=1.sdp",
    "rtsp:/admin:{}@HOST/live",
    "rtsp//admin:{}@HOST/live",
    "rstp://admin:{}@HOST/live",
    "admin:{}@HOST/live",
    "u:{}@HOST",
    "{}@HOST/video",
    "HOST/video?pw={}",
    "HOST/live/{}",
]


@pytest.mark.parametrize(
    ("spec", "shown"),
    [
        ("rtsp://admin:p@ss/w#rd@cam:554/live", "rtsp://admin:***@cam:554/live"),
        ("rtsp://[::1]/Streaming/Channels/101", "rtsp://[::1]/Streaming/Channels/101"),
        ("rtsp://cam/cam/realmonitor?channel=1&subtype=0", "rtsp://cam/cam/realmonitor?channel=1&subtype=0"),
        ("http://cam/axis-cgi/mjpg/video.cgi?pw=b&fps=5", "http://cam/axis-cgi/mjpg/video.cgi?pw=***&fps=5"),
        ("https://cdn/8f3a9c1e/index.m3u8", "https://cdn/***/index.m3u8"),
        ("rtmp://host/live/123", "rtmp://host/live/***"),
        ("http://cam/video?pw=p@ss", "http://***"),
        ("rtsp://admin:password/live", "rtsp://***"),
        *((name, name) for name in ("film.mp4", "a b/photo@2x.png", r"C:\me@home\a.mp4", "camera:0", "../x/y.bag#/a")),
    ],
)
def test_only_what_is_known_to_be_safe_is_shown(spec, shown):
    assert without_secrets(spec) == shown


def test_a_file_that_only_looks_like_an_address_keeps_its_name(in_an_empty_folder, tmp_path):
    (tmp_path / "me:you@home.mp4").touch()
    (tmp_path / "season.1").mkdir()
    assert [without_secrets(name) for name in ("me:you@home.mp4", "season.1/a.mp4")] == [
        "me:you@home.mp4",
        "season.1/a.mp4",
    ]


@pytest.mark.parametrize("place", PLACES)
def test_no_part_of_a_random_secret_is_shown(place):
    chance = random.Random(place)
    signs = "@:/#?!$% '" if "admin:{}" in place else "-_."
    for _ in range(200):
        halves = ["".join(chance.choices(string.ascii_letters + string.digits, k=8)) for _ in range(2)]
        shown = without_secrets(place.replace("HOST", "cam.lan:554").format(chance.choice(signs).join(halves)))
        assert not any(half in shown for half in halves)


@pytest.mark.parametrize("place", PLACES)
def test_no_error_in_python_shows_it(place, in_an_empty_folder, tmp_path):
    spec = place.replace("HOST", f"127.0.0.1:{free_port()}").format(SECRET)
    (tmp_path / "c.toml").write_text(f'[cameras.dock]\nsource = "{spec}"')
    for call in (
        lambda: streamtext.read_image(spec, reader="builtin"),
        lambda: next(streamtext.events(spec, reconnect=False)),
        lambda: choose_cameras([], "c.toml", Settings())[0].source().__enter__(),
    ):
        with pytest.raises(streamtext.StreamtextError) as caught:
            call()
        assert SECRET not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "call",
    [
        "{}",
        "image {}",
        "subtitles a.mp4 {}",
        "run a.mp4 --stride {}",
        "run a.mp4 --detector={}",
        "run a.mp4 --config {}",
        "scoreboard a.mp4 --layout {}",
    ],
)
def test_no_complaint_of_the_command_shows_it(command, call, in_an_empty_folder, builtin_reader):
    done = command(*(word.format(f"rtsp://admin:a '\\{SECRET}@127.0.0.1:{free_port()}/live") for word in call.split()))
    assert done.returncode and "rtsp://admin:***@127.0.0.1" in done.stderr and SECRET not in done.stdout + done.stderr


def test_health_and_metrics_tell_two_streams_apart_without_their_keys(start):
    address = f"rtmp://127.0.0.1:{free_port()}/live"
    process = start(
        "run", f"{address}/{SECRET}1", f"{address}/{SECRET}2", "--serve", "--port", 0, "--reader", "builtin"
    )
    said = ""
    while "watch at" not in said:
        said += process.stderr.readline()
        assert process.poll() is None, said
    url = said.split()[-1]
    with pytest.raises(urllib.error.HTTPError) as health:
        urllib.request.urlopen(f"{url}health")
    for text in (health.value.read().decode(), urllib.request.urlopen(f"{url}metrics").read().decode()):
        assert f"{address}/*** #1" in text and f"{address}/*** #2" in text and SECRET not in text
    process.terminate()
    assert SECRET not in said + process.communicate()[1]
