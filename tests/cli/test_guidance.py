"""What the command line tells someone who is new to it."""

import logging
import os
import shutil
from pathlib import Path

import av
import pytest
from click.testing import CliRunner

from streamtext import UsageError, cli
from streamtext.batch.inputs import with_folders_expanded
from streamtext.cli.subtitles import mention_text_track
from streamtext.recognition.languages import ALPHABETS, NAMES, WHOLE_SCRIPTS, Languages
from tests.apps import eventually, running_app

pytestmark = pytest.mark.usefixtures("in_an_empty_folder", "builtin_reader")


@pytest.mark.parametrize("name", cli.streamtext.commands)
def test_help_lists_each_option_once(name):
    words = [line.split()[0] for line in CliRunner().invoke(cli.streamtext, [name, "-h"]).output.split("\n  -")[1:]]
    options = [option for option in cli.streamtext.commands[name].params if option.param_type_name == "option"]
    assert len(set(words)) == len(words) == len(options) + 1


def test_help_starts_with_the_everyday_options():
    everyday, _, rest = CliRunner().invoke(cli.streamtext, ["subtitles", "-h"]).output.partition("What to report:")
    assert all(flag in everyday for flag in ("--output", "--language", "--region"))
    assert all(flag in rest and flag not in everyday for flag in ("--host", "--certificate", "--detector"))


@pytest.mark.parametrize(
    ("word", "advice"),
    [
        ("a film.mkv", "streamtext subtitles 'a film.mkv'"),
        ("a.JPG", "streamtext image a.JPG"),
        ("rn", "No such command"),
    ],
)
def test_a_file_in_place_of_a_command_gets_the_right_one(word, advice):
    done = CliRunner().invoke(cli.streamtext, [word])
    assert done.exit_code == 2 and advice in done.output


def test_a_video_given_to_image_gets_the_right_command(command, gate_clip):
    done = command("image", shutil.copy(gate_clip, "gate.mp4"))
    assert done.returncode == 1 and "streamtext run gate.mp4" in done.stderr


def test_every_language_has_a_name():
    assert NAMES.keys() == (ALPHABETS | WHOLE_SCRIPTS).keys()
    assert Languages(["english", "zh", "russian"]).codes == ("en", "zh", "ru")
    with pytest.raises(UsageError, match="did you mean 'english'"):
        Languages(["englsh"])


def test_a_film_with_a_text_track_is_told_so(gate_clip, caplog):
    Path("track.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHello\n")
    with av.open("both.mkv", "w") as both, av.open(gate_clip) as video, av.open("track.srt") as text:
        tracks = {source: both.add_stream_from_template(source.streams[0]) for source in (video, text)}
        tracks[text].metadata["language"] = "eng"
        for source, track in tracks.items():
            for packet in filter(lambda packet: packet.size, source.demux()):
                packet.stream = track
                both.mux(packet)
    with caplog.at_level(logging.INFO, "streamtext"):
        for file in (gate_clip, "track.srt.missing", "both.mkv"):
            mention_text_track(Path(file))
    (message,) = caplog.messages
    assert "has a text subtitle track (eng)" in message and "ffmpeg -i both.mkv -map 0:s:0" in message


def test_a_folder_stands_for_its_videos_or_its_pictures():
    for name in ("10.mp4", "2.MKV", "deep/a.ts", "poster.png", ".hidden.mp4", "out/old.mp4", "../stills/1.png"):
        (path := Path(os.path.normpath(f"in/{name}"))).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    Path("in/loop").symlink_to(".")
    names, out = ["in", "stills", "in/10.mp4"], Path("in/out")
    videos = with_folders_expanded(names, pictures=False, output_folder=out)
    assert videos == ["in/2.MKV", "in/10.mp4", "in/deep/a.ts", "stills"]
    assert with_folders_expanded(names[:2], pictures=True, output_folder=out) == ["in/poster.png", "stills/1.png"]


def test_the_app_opens_the_browser(tmp_path, monkeypatch):
    (browser := tmp_path / "browser").write_text('#!/bin/sh\necho "$1" > opened.part && mv opened.part opened\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    with running_app(tmp_path / "results", "--open") as app:
        eventually(Path("opened").exists)
    assert Path("opened").read_text() == f"{app.url}\n"
