"""A control loop that looks for a label and says which way to turn. It never waits for the reading.

python demos/robot.py camera:0 "Dock 4"
"""

import sys

import streamtext
from streamtext.sources import open_source
from streamtext.sources.playback import paced

camera, label = sys.argv[1:]
with open_source(camera) as frames, streamtext.NonBlockingPipeline() as pipeline:
    for frame in paced(frames):  # stands in for the robot's own driver: any BGR or grey array will do
        result = pipeline.process(frame.bgr, time=frame.time)
        for track in result.tracks if result else ():
            if track.text == label:
                offset = track.box.centre[0] / result.frame.box.width - 0.5
                print(f"{label}: turn {'left' if offset < 0 else 'right'} by {abs(offset):.0%} of the view")
                sys.exit()
sys.exit(f"{label} was not seen")
