import subprocess
import sys

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageDraw

from streamtext.errors import SourceError
from streamtext.sources import open_source
from streamtext.sources.stills import load_picture
from tests.clips import blank, font, with_text

SIGN = with_text(blank(160, 64, (200, 60, 20)), "Exit", (10, 10))


def sign():
    return Image.fromarray(SIGN[..., ::-1])


def difference(a, b):
    return np.abs(a.astype(int) - b).mean()


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.png", "RGB"),
        ("ñandú 标志.jpg", "RGB"),
        ("a.jpg", "CMYK"),
        ("a.gif", "P"),
        ("a.png", "P"),
        ("a.webp", "RGBA"),
    ],
)
def test_colour_models_load_as_bgr(tmp_path, name, mode):
    (sign().quantize() if mode == "P" else sign().convert(mode)).save(tmp_path / name, quality=95)
    assert difference(load_picture(tmp_path / name), SIGN) < 4


def test_exif_rotation_is_applied(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    sign().rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif, quality=95)
    assert difference(load_picture(tmp_path / "a.jpg"), SIGN) < 4


@pytest.mark.parametrize("white", [65535, 4095])
def test_deep_grey_keeps_its_contrast(tmp_path, white):
    grey = np.asarray(sign().convert("L"))
    Image.fromarray((grey / 255 * white).astype(np.uint16)).save(tmp_path / "a.png")
    assert difference(load_picture(tmp_path / "a.png")[..., 0], grey) < 1


@pytest.mark.parametrize("inks", [(0,), (255,), (170,), (0, 255)])
def test_text_on_transparency_stays_visible(tmp_path, inks):
    picture = Image.new("RGBA", (200, 50))
    for place, ink in enumerate(inks):
        ImageDraw.Draw(picture).text((100 * place, 5), "Exit", (ink, ink, ink, 255), font(32))
    picture.save(tmp_path / "a.png")
    loaded = load_picture(tmp_path / "a.png")
    for place in range(len(inks)):
        assert np.ptp(loaded[:, 100 * place : 100 * place + 100]) > 120


@pytest.mark.parametrize(("keep", "cause"), [(0, "empty"), (3, "not a picture"), (700, "damaged"), (None, "No such")])
def test_a_bad_file_is_named_with_its_cause(tmp_path, keep, cause):
    sign().save(tmp_path / "whole.png")
    if keep is not None:
        (tmp_path / "bad.png").write_bytes((tmp_path / "whole.png").read_bytes()[:keep])
    with pytest.raises(SourceError, match=rf"bad\.png: .*{cause}"):
        load_picture(tmp_path / "bad.png")


def test_stills_do_not_pay_for_importing_ffmpeg():
    code = "import sys, streamtext.sources.stills; sys.exit('av' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_folder_plays_in_natural_order_and_past_a_bad_picture(tmp_path):
    for number in (10, 2, 1):
        Image.new("L", (8, 8), number).save(tmp_path / f"frame{number}.png")
    for name in ("frame3.png", "notes.txt", "._frame1.png"):
        (tmp_path / name).write_text("not a picture")
    seen = []
    with pytest.raises(SourceError, match=r"frame3\.png: it is not a picture"), open_source(tmp_path) as source:
        seen.extend((frame.time, frame.luma[0, 0]) for frame in source)
    assert seen == [(0, 1), (1, 2), (3, 10)]


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(SourceError, match="holds no pictures"), open_source(tmp_path):
        pass


def frames_of(path, **span):
    with open_source(path, **span) as source:
        return [(frame.time, int(frame.luma[0, 0])) for frame in source]


def save_shades(path, *shades, **options):
    first, *others = (Image.new("L", (16, 16), shade) for shade in shades)
    first.save(path, save_all=True, append_images=others, **options)


def test_a_page_takes_a_second_and_an_animation_its_own_time(tmp_path):
    save_shades(tmp_path / "1.tif", 10, 20)
    save_shades(tmp_path / "2.webp", 30, 40, duration=[250, 500], lossless=True)
    save_shades(tmp_path / "3.gif", 50, 60, duration=500)
    assert frames_of(tmp_path) == [(0, 10), (1, 20), (2, 30), (2.25, 40), (3, 50), (3.5, 60)]
    assert frames_of(tmp_path, start=1, end=2.2) == [(1, 20), (2, 30)]
    with pytest.raises(SourceError, match="several pages"):
        load_picture(tmp_path / "1.tif")


def test_previews_are_no_pages(tmp_path):
    save_shades(tmp_path / "a.jpg", 10, 200, format="MPO")
    thumbnail = Image.new("L", (4, 4), 200)
    thumbnail.encoderinfo = {"tiffinfo": {254: 1}}
    Image.new("L", (16, 16), 20).save(tmp_path / "b.tif", save_all=True, append_images=[thumbnail])
    assert frames_of(tmp_path) == [(0, 10), (1, 20)]


def test_a_phones_heic_is_read_upright_alone_and_in_a_folder(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = pillow_heif.from_pillow(sign().rotate(90, expand=True))
    sideways.save(tmp_path / "IMG_1.HEIC", exif=exif.tobytes(), quality=95, tile_size=64)
    assert difference(load_picture(tmp_path / "IMG_1.HEIC"), SIGN) < 4
    assert len(frames_of(tmp_path)) == len(frames_of(tmp_path / "IMG_1.HEIC")) == 1


def test_a_pdf_is_named_with_the_remedy_and_a_folder_names_what_it_skips(tmp_path, caplog):
    sign().save(tmp_path / "letter.pdf")
    sign().save(tmp_path / "sign.png")
    for read in (load_picture, frames_of):
        with pytest.raises(SourceError, match=r"it is a PDF; .*pdftoppm"):
            read(tmp_path / "letter.pdf")
    assert len(frames_of(tmp_path)) == 1 and "letter.pdf" in caplog.text
