"""Reads signs to a device of your own, such as a braille display. Here the device is `print`.

python demos/reader.py camera:0 [WORD TO LOOK OUT FOR]...
"""

import asyncio
import sys

import streamtext
from streamtext.jobs.speech.narrator import Narrator


async def read(source: str, sought: list[str]) -> None:
    narrator = Narrator(find=sought)
    async for result in streamtext.watch(source):
        narrator.observe(result)
        # A slow device asks only when it is ready, and so is never given a text that has left the view.
        while utterance := narrator.next():
            print(f"{utterance.kind}: {utterance.text}", flush=True)


asyncio.run(read(sys.argv[1], sys.argv[2:]))
