"""Batches from worker processes, which a GPU outruns."""

import random
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import cv2
import torch
from torch.utils.data import DataLoader, IterableDataset

T = TypeVar("T")
REMEMBERED = 1000  # batches


class Drawn(IterableDataset):
    def __init__(self, batches: Callable[[], Iterator[Any]]) -> None:
        self._batches = batches

    def __iter__(self) -> Iterator[Any]:
        return self._batches()


def on_device(batch: Any, device: torch.device) -> Any:
    """A copy, which lets go of a worker's shared memory."""
    if isinstance(batch, list | tuple):
        return [on_device(part, device) for part in batch]
    return batch.to(device, copy=True) if isinstance(batch, torch.Tensor) else batch


def fed(batches: Callable[[], Iterator[Any]], workers: int, device: torch.device) -> Iterator[Any]:
    """The workers take turns, and each seeds `random` from PyTorch's seed, so the order is repeatable."""
    ahead = {"prefetch_factor": 8, "multiprocessing_context": "fork"} if workers else {}
    loader = DataLoader(Drawn(batches), batch_size=None, collate_fn=lambda batch: batch, num_workers=workers, **ahead)
    return (on_device(batch, device) for batch in loader)


def echoed(batches: Iterable[T], uses: float) -> Iterator[T]:
    """Each batch `uses` times on average, at random among the recent ones (Choi et al., 2019, data echoing)."""
    recent, owed = deque[T](maxlen=REMEMBERED if uses > 1 else 0), 0.0
    for batch in batches:
        yield batch
        recent.append(batch)
        repeats, owed = divmod(owed + uses - 1, 1)
        for _ in range(int(repeats)):
            yield random.choice(recent)


def persistently(draw: Callable[[], T]) -> Iterator[T]:
    """One odd font in a thousand must not end a run. Each kind of failure is shown once."""
    shown = set()
    while True:
        try:
            yield draw()
        except (ValueError, IndexError, ZeroDivisionError, OSError, cv2.error) as error:
            if (place := traceback.extract_tb(error.__traceback__)[-1].line) not in shown:
                shown.add(place)
                print(f"a sample failed: {error!r:.90} in {place}", flush=True)
