"""Plugs in another reader: streamtext finds and follows the lines, and Tesseract reads each of them.

python demos/tesseract.py talk.mp4 eng
"""

import csv
import subprocess
import sys

import cv2
import numpy as np

import streamtext


class Tesseract:
    def __init__(self, language: str) -> None:
        self.command = ["tesseract", "-", "-", "-l", language, "--psm", "7", "tsv"]  # 7: the picture is one line

    def read(self, strip: np.ndarray) -> tuple[str, float]:
        picture = cv2.copyMakeBorder(strip, 8, 8, 8, 8, cv2.BORDER_REPLICATE)  # it wants a wider margin
        done = subprocess.run(self.command, input=cv2.imencode(".png", picture)[1].tobytes(), capture_output=True)
        if done.returncode:
            sys.exit(done.stderr.decode(errors="replace"))
        rows = csv.DictReader(done.stdout.decode().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        words = [row for row in rows if row["text"].strip()]
        return " ".join(row["text"] for row in words), min((float(row["conf"]) for row in words), default=0) / 100


video, language = sys.argv[1:]
for event in streamtext.events(video, reader=Tesseract(language)):
    if event.type == "appeared":
        print(f"{event.time:.1f} s: {event.text}")
