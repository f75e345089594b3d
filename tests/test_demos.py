import subprocess
import sys
from pathlib import Path

from tests.clips import blank, captions, text_box, with_text, write_clip


def demo(name, *arguments):
    program = Path(__file__).parents[1] / "demos" / f"{name}.py"
    done = subprocess.run([sys.executable, program, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_subtitles(tmp_path):
    def cue(text):
        return [with_text(blank(640, 360), text, (320 - text_box(text, (0, 0), 26)[2] // 2, 300), 26)] * 15

    pictures = cue("") + cue("Where are we going?") + cue("") + cue("Down to the harbour.") + cue("")
    assert demo("subtitles", write_clip(tmp_path / "a.mp4", pictures, 10), "Harbour") == ["4.5 s: Down to the harbour."]


def test_scoreboard(tmp_path):
    (tmp_path / "layout.toml").write_text('[fields.home]\nkind = "score"\nbox = [12, 60, 66, 100]\n')
    clip = write_clip(tmp_path / "a.mp4", captions(("24", 25), ("26", 75)))
    (line,) = demo("scoreboard", clip, tmp_path / "layout.toml")
    assert line.endswith("home goes from 24 to 26")


def test_reader(gate_clip):
    assert demo("reader", gate_clip, "gate 13") == ["text: Gate 12", "found: Found Gate 13, left."]


def test_robot(tmp_path):
    clip = write_clip(tmp_path / "a.mp4", captions(("Dock 3", 3), ("Dock 4", 500)), 5)
    (line,) = demo("robot", clip, "Dock 4")
    assert line.startswith("Dock 4: turn left by 2")


def test_tesseract(tmp_path):
    clip = write_clip(tmp_path / "a.mp4", captions(("Gate 12", 15), ("Gate 13", 15)), 10)
    assert demo("tesseract", clip, "eng") == ["0.0 s: Gate 12", "1.5 s: Gate 13"]
