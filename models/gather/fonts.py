"""Copies of fonts, cut down to the characters that are drawn."""

import io
import re
from pathlib import Path

import uharfbuzz as hb
from fontTools.ttLib import TTFont

from models.packed import DATA
from models.synthesis import scripts

JOINED_FORMS = scripts.span(0xFB50, 0xFBFF) + scripts.span(0xFE70, 0xFEFC)  # old Arabic fonts are shaped with these
DRAWN = scripts.ALPHABET + scripts.UNREAD_LETTERS + JOINED_FORMS + scripts.TATWEEL + "’‘–"
HAN_OR_KANA = re.compile("[\u3005\u3040-\u30ff\u3400-\u9fff]")

# Those that keep their thousands of ideographs, each with the number of a face in its file.
IDEOGRAPH_FONTS = [
    *((f"NotoSansCJK-{weight}\\.", 2) for weight in ("Light", "Regular", "Medium", "Bold", "Black")),
    ("NotoSansCJK-Regular", 0), ("NotoSansCJK-Bold", 0), ("NotoSansCJK-Medium", 3),
    ("NotoSerifCJK-Regular", 2), ("NotoSerifCJK-Bold", 2), ("wqy-microhei", 0), ("wqy-zenhei", 0), ("ukai", 0),
    ("LXGWWenKai-Bold", 0), ("SmileySans.*ttf", 0), ("(zcool|ma-shan).*chinese-simplified", 0),
    ("ipaexg", 0), ("MTLmr3m", 0), ("BIZUDPGothic-Bold", 0), ("Mplus1-(Medium|Black)", 0), ("DotGothic16", 0),
    ("ZenMaruGothic_700", 0), ("Reggae", 0),
]  # fmt: skip
UNWANTED_FONTS = re.compile(
    r"Math|Symbol|D050000L|Initials|_K\.|_I\.|Keyb|Hairline|Thin|ocrb[a-z]|OCRB[A-Z]|NoLoop|LargeLine|Icons|Arrow|Emoji"
    r"|DSEG(14|Weather)|ExtraLight|UltraLight|_(300|500|800)|_[69]00\w*Italic"
    r"|Haramain|wingding|webding|marlett|Dingbat|uming|Euljiro[1o]|KIRANG|Jua_"
    r"|Noto(?!(Sans|Serif|Naskh|Kufi)(Display|Mono|CJK|Arabic|Hebrew|Thai|Devanagari)?-"
    r"|Sans(Bengali|Tamil|Telugu|Georgian|Armenian|Khmer|Ethiopic)-Regular)"
    r"|CJK-(DemiLight|SemiBold)|SerifCJK-(Light|Medium|Black)|LXGW(?!WenKai-Bold)|ipaexm|SmileySans.*otf"
    r"|(zcool|ma-shan|black-han)[^/]*(-\d+-400|latin|vietnamese|ext)[^/]*woff"
    r"|Nanum(?!(Gothic|Myeongjo|BarunGothic|SquareRound|Square|Pen)(Bold|ExtraBold|[BR])?\.)"
)


def font_data(path: Path) -> bytes:
    """HarfBuzz does not open WOFF."""
    if path.suffix != ".woff":
        return path.read_bytes()
    font, plain = TTFont(path), io.BytesIO()
    font.flavor = None
    font.save(plain)
    return plain.getvalue()


def subset(characters: str, *, shaped: bool) -> hb.SubsetInput:
    wanted = hb.SubsetInput()
    wanted.flags |= hb.SubsetFlags.NO_HINTING
    wanted.unicode_set.update(set(map(ord, characters)))
    if not shaped:
        wanted.layout_feature_tag_set.clear()
    return wanted


def gather(folders: list[Path]) -> None:
    (DATA / "fonts").mkdir(exist_ok=True)
    with_ideographs, without = subset(DRAWN, shaped=False), subset(HAN_OR_KANA.sub("", DRAWN), shaped=True)
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        if path.suffix not in (".ttf", ".otf", ".ttc", ".woff") or UNWANTED_FONTS.search(str(path)):
            continue
        faces = [face for name, face in IDEOGRAPH_FONTS if re.search(name, path.name)]
        for face in faces or [0]:
            if cut := hb.subset(hb.Face(hb.Blob(font_data(path)), face), with_ideographs if faces else without):
                (DATA / "fonts" / f"{path.stem}.{face}.ttf").write_bytes(cut.blob.data)
