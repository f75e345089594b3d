"""Whether a detection and its reading, together, are text."""

from streamtext.recognition.consensus import Reading


def is_text(reading: Reading, score: float) -> bool:
    """For a still picture. `score` is the detector's."""
    return credence(reading, score) >= 0.5


def credence(reading: Reading, score: float) -> float:
    """From 0 to 1. Any blot reads as some one or two characters, so short readings need more from the detector."""
    if reading.text is None:
        return 1.0 if reading.unread is None else score - 0.3
    letters = sum(character.isalnum() for character in reading.text)
    if not letters:
        return 0.0
    return (score + min(2 * reading.confidence, 1, 0.5 + reading.confidence / 2)) / 2 - {1: 0.3, 2: 0.18}.get(
        letters, 0.08
    )
