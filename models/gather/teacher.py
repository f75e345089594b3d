"""Model-labels what a set leaves out, with PP-OCR: the Chinese of MSRA-TD500, and the small letters of SROIE."""

from functools import cache

from rapidfuzz.distance import Levenshtein
from rapidocr import RapidOCR

from streamtext.geometry import Image

SURE = 0.95


@cache
def engine() -> RapidOCR:
    return RapidOCR(params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1})


def reading(crop: Image) -> tuple[str, float]:
    result = engine()(crop, use_det=False, use_cls=False)
    return result.txts[0], result.scores[0]


def transcribed(crop: Image, _: str) -> str | None:
    """Chinese only: PP-OCR loses the spaces between Latin capitals."""
    text, confidence = reading(crop)
    return text if confidence >= SURE and not text.isascii() else None


def recased(crop: Image, capitals: str) -> str | None:
    """The labellers' letters, in the case that PP-OCR sees. None where the two disagree much."""
    if capitals == capitals.lower():
        return capitals
    said, letters = reading(crop)[0], list(capitals)
    if Levenshtein.distance(said.upper().replace(" ", ""), capitals.replace(" ", "")) > 1 + len(capitals) // 8:
        return None
    for tag, start, end, said_start, said_end in Levenshtein.opcodes(capitals, said.upper()):
        if tag == "equal":
            letters[start:end] = said[said_start:said_end]
        elif said[max(said_start - 1, 0) : said_end + 1].islower():
            letters[start:end] = capitals[start:end].lower()
    return "".join(letters)


TEACHERS = {"msra": transcribed, "receipts": recased}
