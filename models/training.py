"""The training loop that all networks share: scheduled by steps, seeded, resumable, and on a GPU if there is one."""

import argparse
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2
import torch
from torch import Tensor, nn

from models.feed import echoed, fed
from models.muon import Muon
from models.restore import freeze_statistics, restore

WARM_UP = 150  # steps
DECAY = 0.75  # the last share of the steps, over which the rate falls


def arguments(description: str | None, batch: int) -> argparse.Namespace:
    return parse(parser_of(description, batch))


def parser_of(description: str | None, batch: int) -> argparse.ArgumentParser:
    """With the options that every network's training takes."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--steps", type=int, required=True, help="of the whole run, resumed or not; 0 only exports")
    parser.add_argument("--batch", type=int, default=batch, help="samples in a step")
    parser.add_argument("--rate", type=float, default=2e-3, help="the highest learning rate")
    parser.add_argument("--seed", type=int, default=0, help="of the first weights and of the samples")
    parser.add_argument("--workers", type=int, default=0, help="processes that draw samples")
    parser.add_argument("--echo", type=float, default=1, help="uses of each batch, where the workers cannot keep up")
    parser.add_argument("--every", type=int, default=2000, help="steps between checkpoints and reports")
    parser.add_argument("--start-from", type=Path, help="a folder of checkpoints or .onnx files, to refine them")
    parser.add_argument("--checkpoints", type=Path, default=Path("build"), help="the run resumes from what is there")
    parser.add_argument("--output", type=Path, default=Path("streamtext/weights"), help="the folder for .onnx files")
    return parser


def parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """The options, with the process seeded and set up for training."""
    options = parser.parse_args()
    seed(options.seed)
    cv2.setNumThreads(1)  # its threads would not survive the workers' fork
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    return options


def seed(number: int) -> None:
    random.seed(number)
    torch.manual_seed(number)


def save(state: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, partial := path.with_suffix(".part"))
    partial.replace(path)


class Run:
    """Networks that learn from the same batches. `NAME.pt` holds the weights of each, and `NAME.run` all state."""

    def __init__(self, networks: nn.ModuleDict, options: argparse.Namespace) -> None:
        self.networks, self.options, self.step = networks, options, 0
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._state = options.checkpoints / f"{next(iter(networks))}.run"
        networks.to(self.device, memory_format=torch.channels_last)
        hidden, others = [], []
        for name, weight in networks.named_parameters():
            (hidden if weight.ndim > 1 and name.split(".")[1] not in ("stem", "head") else others).append(weight)
        self._optimisers = [Muon(hidden), torch.optim.AdamW(others, weight_decay=0.01, fused=True)]
        if self._state.exists():
            self._resume()
        elif options.start_from:
            self._start_from(options.start_from)
        elif not options.steps:
            raise SystemExit(f"nothing to export: there is no {self._state}, and no --start-from")

    @property
    def finished(self) -> bool:
        return self.step >= self.options.steps

    def train(
        self, batches: Callable[[], Iterator[Any]], loss: Callable[[Any], Tensor], report: Callable[[], str]
    ) -> None:
        """`loss` gives one for each network. `report` is called at every checkpoint."""
        seed((self.options.seed << 24) + self.step)  # a resumed run must not see its first samples again
        self._set_training()
        started, recent = time.monotonic(), []
        for batch in echoed(fed(batches, self.options.workers, self.device), self.options.echo):
            recent.append(self._descend(loss(batch)))
            if self.finished or self.step % self.options.every == 0:
                means, recent = torch.stack(recent).mean(0).reshape(-1), []
                if not means.isfinite().all():
                    raise SystemExit(f"the loss is not finite by step {self.step}: resume with a lower --rate")
                self._save()
                self.networks.eval()
                with torch.no_grad():
                    losses = "/".join(f"{mean:.3f}" for mean in means)
                    print(
                        f"step {self.step}, {time.monotonic() - started:.0f} s, loss {losses}, {report()}", flush=True
                    )
                self._set_training()
            if self.finished:
                return

    def _start_from(self, folder: Path) -> None:
        for name, network in self.networks.items():
            checkpoint, exported = folder / f"{name}.pt", folder / f"{name}.onnx"
            if checkpoint.exists():
                network.load_state_dict(torch.load(checkpoint, "cpu"))
            elif exported.exists():
                restore(network, exported)
            else:
                raise SystemExit(f"cannot start from {folder}: it holds neither {checkpoint.name} nor {exported.name}")

    def _set_training(self) -> None:
        self.networks.train()
        freeze_statistics(self.networks)

    def _descend(self, losses: Tensor) -> Tensor:
        self.networks.zero_grad()
        losses.sum().backward()
        for network in self.networks.values():
            nn.utils.clip_grad_norm_(network.parameters(), 5)
        share = min((self.step + 1) / WARM_UP, 1, (1 - self.step / self.options.steps) / DECAY)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = self.options.rate * share
            optimiser.step()
        self.step += 1
        return losses.detach()

    def _save(self) -> None:
        optimisers = [optimiser.state_dict() for optimiser in self._optimisers]
        save({"networks": self.networks.state_dict(), "optimisers": optimisers, "step": self.step}, self._state)
        for name, network in self.networks.items():
            save(network.state_dict(), self.options.checkpoints / f"{name}.pt")

    def _resume(self) -> None:
        state = torch.load(self._state, "cpu")
        self.networks.load_state_dict(state["networks"])
        for optimiser, saved in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        self.step = state["step"]
