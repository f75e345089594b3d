"""The record of decisions that `--trace` writes: one JSON object for each, sent to the `streamtext.trace` logger."""

import json
import logging

from streamtext.geometry import Box

logger = logging.getLogger(__name__)
logger.setLevel(logging.INFO)  # only those who ask for it get the trace, whatever the level of the root
logger.propagate = False


def trace(decision: str, time: float, text: str | None, box: Box, **reasons: object) -> None:
    """Records what was decided about a text at a `time` in the video, and why."""
    if not logger.isEnabledFor(logging.DEBUG):
        return
    record = {"decision": decision, "time": time, "text": text, "box": [round(side) for side in box], **reasons}
    rounded = {key: round(value, 3) if isinstance(value, float) else value for key, value in record.items()}
    logger.debug(json.dumps(rounded))
