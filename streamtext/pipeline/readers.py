"""Puts together the readers that the settings ask for."""

import logging
import threading

from streamtext.errors import ModelError
from streamtext.hub import load_ppocr, model_in
from streamtext.recognition.displays import DisplayReader, is_numeric
from streamtext.recognition.grammar import Grammar
from streamtext.recognition.readers import AdaptedReader, BuiltinReader, CustomReader, Reader, WideReader
from streamtext.recognition.recognizer import Recognizer
from streamtext.settings import Settings

logger = logging.getLogger(__name__)


class OnDemand:
    """PP-OCR, which is fetched and loaded when a line first needs it. Unless told to `wait`, lines go on meanwhile."""

    def __init__(self, settings: Settings, *, wait: bool) -> None:
        if settings.models:  # the user named the folder, so going on without it would hide a mistake
            model_in(settings.models)
        self._settings, self._wait = settings, wait
        self._lock, self._asked = threading.Lock(), False
        self._reader: Reader | None = None

    def __call__(self) -> Reader | None:
        if self._settings.models:
            return load_ppocr(self._settings.models, offline=True)
        with self._lock:
            if not self._asked:
                self._asked = True
                self._fetch() if self._wait else threading.Thread(target=self._fetch, name="ppocr", daemon=True).start()
        return self._reader

    def _fetch(self) -> None:
        try:
            self._reader = load_ppocr(None, offline=self._settings.offline)
        except ModelError as error:
            logger.warning("%s; going on with the built-in readers", error)


def create_recognizer(settings: Settings, *, reader: CustomReader | None = None, wait: bool = True) -> Recognizer:
    """A user's `reader` stands in for all of ours. Live sources do not `wait` for a download."""
    grammar = Grammar(settings)
    if reader is not None:
        return Recognizer(grammar, AdaptedReader(reader))
    if settings.reader == "none":
        return Recognizer(grammar, None)
    if settings.reader == "ppocr":
        return Recognizer(grammar, load_ppocr(settings.models, offline=settings.offline))
    accurate = OnDemand(settings, wait=wait) if settings.reader == "auto" else lambda: None
    displays = DisplayReader() if is_numeric(settings.charset) else None
    return Recognizer(grammar, BuiltinReader(), WideReader(), accurate, displays)
