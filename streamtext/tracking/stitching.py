"""Joins the readings of a line that is never in view all at once, such as a ticker."""

from difflib import SequenceMatcher

RAGGED = 3  # characters at a cut end that may be misread; a shorter match may be chance


def stitched(known: str, view: str) -> str | None:
    """`known`, extended at either end by what `view` adds; None if they are not parts of one line."""
    # From the end, since a ticker repeats itself and its latest part is the one in view.
    offset = max(len(known) - 2 * len(view) - 40, 0)
    blocks = [b for b in SequenceMatcher(None, known[offset:], view, False).get_matching_blocks() if b.size >= RAGGED]
    if not blocks:
        return None
    first, last = blocks[0], blocks[-1]
    before, new_before = known[: offset + first.a], view[: first.b]
    after, new_after = known[offset + last.a + last.size :], view[last.b + last.size :]
    shared = known[len(before) : len(known) - len(after)]
    if min(len(before), len(new_before)) > RAGGED or min(len(after), len(new_after)) > RAGGED:
        return None
    if sum(block.size for block in blocks) < 0.8 * max(len(shared), last.b + last.size - first.b):
        return None
    return max(before, new_before, key=len) + shared + max(after, new_after, key=len)
