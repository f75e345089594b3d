"""What the recognizers minimise: CTC, and distillation from an earlier recognizer."""

from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.reader.batches import Batch, Labels, at_height
from models.reader.network import StripReader
from models.synthesis.camera import chance
from streamtext.inference import Network
from streamtext.recognition.readers import characters_of

JITTERED_SHARE = 0.5  # of the batches
LETTER_PIXELS = 24  # about the width of a letter; a loss is given for this much strip


class Teacher:
    """An exported recognizer that keeps a fine-tuned student from forgetting (Li and Hoiem, 2016).

    The student has the same design, and knows all of its characters.
    """

    def __init__(self, path: Path, student: StripReader) -> None:
        self._network = Network(path)
        self._classes = np.array([0, *(student.characters.index(c) + 1 for c in characters_of(self._network)[1:])])

    def loss(self, strips: Tensor, columns: Tensor, labels: Labels) -> Tensor:
        """The KL divergence of the student's `columns` from the teacher's, on the strips that it reads right."""
        answers = np.concatenate([self._network(strip[None]) for strip in strips.cpu().contiguous().numpy()])
        spelt = [[number for number, _ in groupby(path) if number] for path in self._classes[answers.argmax(2)]]
        truths = [classes.tolist() for classes in labels[0].split(labels[1])]
        right = np.array([said == truth for said, truth in zip(spelt, truths, strict=True)])
        targets = torch.from_numpy(answers[right]).to(columns.device)
        return functional.kl_div(columns[right][..., self._classes], targets, reduction="sum")


def ctc_loss(columns: Tensor, labels: Labels) -> Tensor:
    """The sum over a batch, from `(strips, columns, classes)` log probabilities."""
    classes, text_lengths = labels
    lengths = [columns.shape[1]] * len(columns)
    time_first = columns.transpose(0, 1)
    return functional.ctc_loss(time_first, classes, lengths, text_lengths, reduction="sum", zero_infinity=True)


def loss(readers: list[StripReader], teachers: list[Teacher | None], batch: Batch) -> Tensor:
    """One for each reader."""
    strips, losses = batch[0].float(), []
    for reader, teacher, labels in zip(readers, teachers, batch[1], strict=True):
        scaled = at_height(strips, reader.height)
        columns = reader(scaled).log_softmax(2)
        total = ctc_loss(columns, labels) + (teacher.loss(scaled, columns, labels) if teacher else 0)
        losses.append(total * LETTER_PIXELS / strips[:, 0, 0].numel())
    return torch.stack(losses)


def jittered(strips: Tensor) -> Tensor:
    """Slightly bent and in another light, so that a repeated batch is not the same."""
    count, _, height, width = strips.shape
    same = torch.eye(2, 3, device=strips.device).expand(count, 2, 3)
    grid = functional.affine_grid(same, strips.shape, align_corners=False)
    reach, light = torch.rand(2, count, 1, 1, 1, device=strips.device)
    bend = torch.randn(count, 2, 2, width // 60 + 2, device=strips.device) * reach
    bend = functional.interpolate(bend, (height, width), mode="bilinear", align_corners=True)
    grid = grid + torch.stack([bend[:, 0] * 2.5 / width, bend[:, 1] * 2.2 / height], 3)
    strips = functional.grid_sample(strips, grid, padding_mode="border", align_corners=False)
    return 255 * (strips / 255).clamp(1e-4) ** (1.35 ** (2 * light - 1))


def jittered_loss(readers: list[StripReader], teachers: list[Teacher | None], batch: Batch) -> Tensor:
    strips, labels = batch
    return loss(readers, teachers, (jittered(strips.float()) if chance(JITTERED_SHARE) else strips, labels))
