"""Compares the items that were said with the moves of the highlight."""

from collections import Counter
from itertools import pairwise

from streamtext.jobs.speech.wording import PROBABLY, keys

GRACE_SECONDS = 0.25  # after the next move, in which an item is late but not wrong


def names(said: str, label: str, layout: str) -> bool:
    """Whether it is that item and no other. The value of a setting may follow, and an icon may be read as a letter."""
    heard, wanted = ("".join(keys(text.replace(PROBABLY, ""))) for text in (said, label))
    return any(each == wanted or (layout == "settings" and each.startswith(wanted)) for each in (heard, heard[1:]))


class Score:
    """`said` has the time and the words of each highlight."""

    def __init__(self, labels: dict, said: list[tuple[float, str]]) -> None:
        self.counts, self.delays, self.faults = Counter[str](), list[float](), list[str]()
        left = list(said)
        for move, following in pairwise([*labels["moves"], {"time": float("inf")}]):
            in_time = (each for each in left if move["time"] <= each[0] < following["time"] + GRACE_SECONDS)
            right = next((each for each in in_time if names(each[1], move["text"], labels["layout"])), None)
            kind = "covered moves" if move["covered"] else "moves"
            self.counts.update({kind: 1, f"{kind} said right": bool(right)})
            if right:
                left.remove(right)
                self.delays.append(right[0] - move["time"])
            elif not move["covered"]:
                self.faults.append(f"missed at {move['time']:.2f}: {move['text']}")
        self.counts["other items said" if labels["moves"] else "items said while nothing moved"] = len(left)
        self.counts["clips in which nothing moved"] = int(not labels["moves"])
        self.faults += [f"said at {time:.2f}: {text}" for time, text in left]
