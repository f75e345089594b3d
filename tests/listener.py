"""Drawn scenes through the real pipeline, to a voice that notes what it is given."""

import numpy as np

from streamtext import Box, Event, Frame, Pipeline, Result, Settings, Track
from streamtext.geometry import straightened
from streamtext.jobs.speech.narrator import Narrator
from streamtext.jobs.speech.speaker import Speaker
from streamtext.recognition.view import MARGINS
from tests.clips import blank, text_box, with_text
from tests.scenes import foliage, moved

RATE = 15
WALL = blank(480, 270, (90, 50, 20))
AWAY = foliage(480, 270)


def sign(*rows, x=120, size=36):
    picture = WALL
    for number, row in enumerate(rows):
        picture = with_text(picture, row, (x, 70 + 44 * number), size)
    return picture


class Listener:
    """A voice. One that `lingers` stays busy until the test says that it has finished."""

    def __init__(self, lingers=False, **options):
        self.heard, self.busy, self.lingers, self.time, self.id = [], False, lingers, 0, None
        self.pipeline, self.speaker = (
            Pipeline(reader="builtin"),
            Speaker(Narrator(Settings(reader="builtin"), **options), self),
        )

    def say(self, utterance, rate):
        self.heard.append(utterance.text)
        self.busy, self.rate = self.lingers, rate

    def stop(self):
        self.busy = False

    def sees(self, picture, seconds=0.8, shake=0):
        """Gives what is said meanwhile."""
        before = len(self.heard)
        for _ in range(round(seconds * RATE)):
            self.time += 1 / RATE
            x, y = shake * np.sin(9 * self.time), shake * np.sin(13 * self.time) / 2
            self.speaker(self.pipeline.process(moved(picture, x, y, y / 4), self.time))
        return self.heard[before:]

    def is_told(self, text, confidence, shows=None, id=1):
        """Just over a second of a reading that the test chooses, of a sign that `shows` it unless told otherwise."""
        picture, quad = sign(shows or text), Box(*text_box(shows or text, (120, 70), 36)).quad
        crop, before = straightened(picture, quad.padded(*MARGINS)), len(self.heard)
        fields = {"id": id, "start": self.time, "quad": quad, "text": text, "confidence": confidence}
        fields |= {"crop": crop, "mask": crop}
        events = () if id == self.id else (Event(type="appeared", source="", time=0, **fields),)
        for _ in range(RATE + 5):
            self.time, self.id = self.time + 1 / RATE, id
            self.speaker(Result(Frame.from_array(picture, self.time), (Track(**fields),), events))
            events = ()
        return self.heard[before:]

    def asks(self, command):
        before = len(self.heard)
        self.speaker.command(command)
        return self.heard[before:]
