"""Joins the readings of a line that is never in view all at once, such as a ticker."""

from difflib import SequenceMatcher

RAGGED = 3  # characters at a cut end that may be misread; a shorter match may be chance
MIN_AGREEMENT = 0.7  # share of the characters where the two overlap


def stitched(known: str, view: str) -> str | None:
    """`known`, extended at either end by what `view` adds; None if they are not parts of one line.

    They are spliced in the middle of their longest common run, well away from both cut ends.
    """
    offset = max(len(known) - 2 * len(view), 0)  # a ticker repeats itself, and its latest part is the one in view
    runs = SequenceMatcher(None, known[offset:], view, autojunk=False).get_matching_blocks()
    longest = max(runs, key=lambda run: run.size)
    in_known, in_view = offset + longest.a + longest.size // 2, longest.b + longest.size // 2
    overlap = min(in_known, in_view) + min(len(known) - in_known, len(view) - in_view)
    if longest.size < RAGGED or sum(run.size for run in runs) < MIN_AGREEMENT * overlap:
        return None
    return max(view[:in_view], known[:in_known], key=len) + max(view[in_view:], known[in_known:], key=len)
