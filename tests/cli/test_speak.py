"""`streamtext speak`, with the real eSpeak NG playing into a file."""

import os
import pty
import signal
import subprocess

import cv2
import numpy as np
import pytest

from streamtext.jobs.speech.language import Linguist, Passage
from streamtext.jobs.speech.utterance import Utterance
from streamtext.outputs.voice import SystemVoice, command_for, marked_up
from tests.clips import blank, captions, with_text, write_clip
from tests.letters import PARAGRAPHS, on_a_desk
from tests.mediamtx import wait_until


@pytest.fixture
def sound_card(tmp_path, monkeypatch):
    """Gives the file that takes the place of the loudspeaker. The machine's own is out of reach."""
    (tmp_path / "alsa.conf").write_text(
        f'pcm.default {{ type file file "|cat >> {tmp_path}/sound" slave.pcm {{ type null }} }}'
    )
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/no-pulse")
    return tmp_path / "sound"


def loud_samples(file):
    return int((np.abs(np.fromfile(file, np.int16).astype(int)) > 1000).sum())


def test_a_recording_is_printed_and_heard(command, gate_clip, sound_card):
    done = command("speak", gate_clip, "--reader", "builtin")
    assert (done.returncode, done.stdout, done.stderr) == (0, "Gate 12\nGate 13\n", "")
    assert loud_samples(sound_card) > 5000


def test_a_photograph_is_read_column_by_column(command, tmp_path):
    picture = blank(640, 200)
    for text, at in {"Bread": (30, 40), "and milk": (30, 80), "Fire exit": (400, 40), "Keep clear": (400, 80)}.items():
        picture = with_text(picture, text, at)
    cv2.imwrite(tmp_path / "shop.png", picture)
    done = command("speak", tmp_path / "shop.png", "--voice", "none", "--reader", "builtin")
    assert done.stdout == "Bread and milk\nFire exit Keep clear\n"


def test_a_picture_of_a_page_is_read_paragraph_by_paragraph(command, tmp_path):
    for name in "1.png", "2.png":  # nothing on a page is left out for having been on the one before
        cv2.imwrite(tmp_path / name, on_a_desk())
    done = command("speak", tmp_path, "--voice", "none", "--reader", "builtin")
    assert done.stdout.splitlines() == 2 * [*PARAGRAPHS]


def test_commands_are_typed_at_a_terminal(start, tmp_path):
    clip = write_clip(tmp_path / "a.mp4", captions(("Gate 12", 900)), rate=5)
    keyboard, terminal = pty.openpty()
    process = start("speak", clip, "--voice", "none", "--serve", "--port", 0, "--reader", "builtin", stdin=terminal)
    assert process.stdout.readline() == "Gate 12\n"
    for typed, reply in {"spell": "G, A, T, E, space, 1, 2", "find gate": "Looking for gate."}.items():
        os.write(keyboard, f"{typed}\n".encode())
        assert process.stdout.readline() == f"{reply}\n"
    assert process.stdout.readline() == "Found Gate 12, left.\n"
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    os.close(keyboard)
    os.close(terminal)


def test_the_voice_changes_speed_and_takes_no_orders_from_the_text(sound_card):
    def length(text, rate=1):
        sound_card.write_bytes(b"")
        voice.say(Utterance("reply", text), rate)
        wait_until(lambda: not voice.busy)
        return loud_samples(sound_card)

    with SystemVoice("en-gb", Linguist()) as voice:
        assert length("Platform twelve") > 1.4 * length("Platform twelve", 2.5) > 0
        assert length("--version") > 0
        assert length("\x010A Platform [[twelve]]") > 0.9 * length("Platform twelve")  # that would set the volume to 0
        assert length('<prosody volume="silent">Platform twelve') > length("Platform twelve")


def test_espeak_says_each_passage_in_its_language_and_keeps_the_chosen_accent():
    def phonemes(*options, text):
        return subprocess.check_output(["espeak-ng", "-qx", *options], input=text, encoding="utf-8").split()

    passages = [Passage("Bath 12.", "en"), Passage("Выход 12.", "ru"), Passage("Sortie 12.", "fr"), Passage("12", "zh")]
    voices = zip(("en-us", "ru", "fr", "cmn"), passages, strict=True)
    alone = [phoneme for name, passage in voices for phoneme in phonemes("-v", name, text=passage.text)]
    spoken = phonemes(*command_for("en-us", 1)[1:], text=marked_up(passages, "en-us"))
    assert [phoneme.strip("_:|") for phoneme in spoken] == [phoneme.strip("_:|") for phoneme in alone]


def test_other_systems_are_asked_for_their_own_voices():
    assert command_for("Anna", 2, "darwin") == ["say", "-r", "350", "-v", "Anna"]
    assert "$voice.Rate = 10;" in (script := command_for("Zira", 3, "win32")[-1]) and "Zira" not in script


@pytest.mark.parametrize(
    ("arguments", "variables", "status", "cause"),
    [
        (["--voice", "nobody"], {}, 1, "voice does not exist"),
        ([], {"PATH": ""}, 1, "install espeak-ng, or use --voice none"),
        ([], {"ALSA_CONFIG_PATH": os.devnull}, 1, "there is no sound device"),
        (["--reader", "none"], {}, 2, "speak needs a reader"),
        (["--rate", "nan"], {}, 2, "from 0.5 to 3"),
        (["--find", "?"], {}, 2, "--find needs a word"),
    ],
)
def test_what_cannot_be_spoken_gets_one_line(command, gate_clip, sound_card, arguments, variables, status, cause):
    done = command("speak", gate_clip, *arguments, env=os.environ | variables)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1) and cause in done.stderr
