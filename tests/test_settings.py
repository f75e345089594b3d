from pathlib import Path

import pytest

from streamtext.errors import UsageError
from streamtext.settings import Settings


def test_a_flag_beats_a_variable_which_beats_the_file(tmp_path, monkeypatch):
    config = tmp_path / "réglages.toml"
    config.write_bytes('\ufeffstride = 3\r\nreader = "None"\r\ndetector = "mgd"\r\nmodels = "ocr"\r\n'.encode())
    monkeypatch.delenv("STREAMTEXT_MODELS", raising=False)
    monkeypatch.delenv("STREAMTEXT_READER", raising=False)
    monkeypatch.setenv("STREAMTEXT_STRIDE", "5")
    monkeypatch.setenv("STREAMTEXT_DETECTOR", "mser")
    monkeypatch.setenv("STREAMTEXT_REGION", "1, 2, 30, 40")
    settings = Settings.load(config, stride=7)
    assert (settings.stride, settings.detector, settings.reader) == (7, "mser", "none")
    assert (settings.region, settings.models) == ((1, 2, 30, 40), tmp_path / "ocr")


@pytest.mark.parametrize(("text", "value"), [("1", True), ("true", True), ("0", False)])
def test_a_switch_from_a_variable(monkeypatch, text, value):
    monkeypatch.setenv("STREAMTEXT_OFFLINE", text)
    assert Settings.load().offline is value


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"strid": 2}, "did you mean 'stride'"),
        ({"stride": 0}, "'stride'.*>= 1"),
        ({"region": "5,5,1,1"}, "x0 < x1"),
        ({"reader": "tesseract"}, "'reader'.*tesseract.*known: auto, builtin"),
        ({"models": 3}, "'models'"),
        ({"config": Path("missing.toml")}, "cannot read missing.toml"),
    ],
)
def test_a_mistake_is_named(given, message):
    with pytest.raises(UsageError, match=message):
        Settings.load(**given)


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ('words = ["Entrée"]', "utf-16", "save it as UTF-8"),
        ('words = ["Entrée"]', "cp1252", "save it as UTF-8"),
        (r'models = "C:\Users\ocr"', "utf-8", "line 1.*in single quotes"),
        (r'models = "C:\ocr"', "utf-8", "line 1.*in single quotes"),
        ('Reader = "builtin"', "utf-8", "did you mean 'reader'"),
    ],
)
def test_a_file_saved_or_typed_otherwise_is_refused_with_the_remedy(tmp_path, text, encoding, message):
    (tmp_path / "settings.toml").write_text(text, encoding)
    with pytest.raises(UsageError, match=message):
        Settings.load(tmp_path / "settings.toml")
