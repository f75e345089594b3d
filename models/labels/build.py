"""Cut the labels' fonts from Debian's fonts-noto-core and fonts-wqy-microhei."""

from pathlib import Path

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

from models.synthesis.scripts import ALPHABET, span

INSTALLED, OUTPUT = Path("/usr/share/fonts/truetype"), Path("streamtext/outputs/fonts")
SOURCES = {
    "european": "noto/NotoSans-Regular.ttf",
    "arabic": "noto/NotoSansArabic-Regular.ttf",
    "hebrew": "noto/NotoSansHebrew-Regular.ttf",
    "devanagari": "noto/NotoSansDevanagari-Regular.ttf",
    "thai": "noto/NotoSansThai-Regular.ttf",
    "notes": "noto/NotoMusic-Regular.ttf",
    "ideographs": "wqy/wqy-microhei.ttc",
}
PPOCR_ADDS = [(0xA0, 0x17F), (0x2010, 0x2030), (0x3000, 0x30FF), (0x4E00, 0x9FA5), (0xFF01, 0xFF5E)]


def main() -> None:
    for name, source in SOURCES.items():
        font = TTFont(INSTALLED / source, fontNumber=0, recalcTimestamp=False)
        subsetter = Subsetter(Options(hinting=False, name_IDs=["*"]))
        subsetter.populate(text=ALPHABET + "".join(span(*ends) for ends in PPOCR_ADDS))
        subsetter.subset(font)
        font.save(OUTPUT / f"{name}.ttf")


if __name__ == "__main__":
    main()
