"""Puts together the readers that the settings ask for."""

import logging
import threading

from streamtext.errors import ModelError
from streamtext.hub import load_ppocr
from streamtext.recognition.cascade import Cascade
from streamtext.recognition.displays import DisplayReader, is_numeric
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.readers import BuiltinReader
from streamtext.settings import Settings

logger = logging.getLogger(__name__)


def create_cascade(settings: Settings, *, wait: bool = True) -> Cascade:
    """Unless told to `wait`, `auto` starts with the built-in reader and gains the accurate one when that has loaded."""
    grammar = Grammar(settings)
    if settings.reader == "none":
        return Cascade(grammar, None)
    if settings.reader == "ppocr":
        return Cascade(grammar, load_ppocr(settings.models, offline=settings.offline))
    cascade = Cascade(grammar, BuiltinReader(), DisplayReader() if is_numeric(settings.charset) else None)

    def add_accurate_reader() -> None:
        try:
            cascade.accurate = load_ppocr(settings.models, offline=settings.offline)
        except ModelError as error:
            if settings.models:  # the user named the folder, so going on without it would hide a mistake
                raise
            logger.warning("%s; going on with the built-in reader", error)

    if settings.reader == "auto" and (wait or settings.models):
        add_accurate_reader()
    elif settings.reader == "auto":
        threading.Thread(target=add_accurate_reader, name="ppocr", daemon=True).start()
    return cascade
