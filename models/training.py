"""The training loop that both networks share: bounded by the clock, resumable, on one core."""

import argparse
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

CHECKPOINT_SECONDS = 240


def arguments(description: str | None, name: str, minutes: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds the training sets")
    parser.add_argument("--minutes", type=float, default=minutes, help="length of the whole run, resumed or not")
    parser.add_argument("--rate", type=float, default=2e-3, help="the highest learning rate")
    parser.add_argument("--start-from", type=Path, help="an earlier checkpoint whose weights to refine")
    parser.add_argument("--checkpoint", type=Path, default=Path(f"build/{name}.pt"))
    parser.add_argument("--output", type=Path, default=Path(f"streamtext/weights/{name}.onnx"))
    return parser.parse_args()


def convolution(inputs: int, outputs: int, stride: int | tuple[int, int] = 1, size: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised updates (Jordan et al., 2024).

    PyTorch's own takes no convolutions, and computes in bfloat16, which most CPUs only emulate.
    """

    def __init__(self, parameters: list[nn.Parameter]) -> None:
        super().__init__(parameters, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.05)
            matrix = weight.grad.lerp(momentum, 0.95).flatten(1)
            tall = matrix.shape[0] > matrix.shape[1]
            update = (matrix.T if tall else matrix) / (matrix.norm() + 1e-7)
            for _ in range(4):  # Newton-Schulz
                gram = update @ update.T
                update = torch.addmm(
                    update, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), update, beta=3.4445
                )
            update = (update.T if tall else update).reshape(weight.shape)
            weight.mul_(1 - group["lr"] * 0.05).add_(update, alpha=-group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


def train(network: nn.Module, losses: Iterator[Tensor], report: Callable[[], str], options: argparse.Namespace) -> None:
    """Descend `losses` for `options.minutes`, saving and calling `report` every few minutes."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    hidden = {n: p for n, p in network.named_parameters() if p.ndim > 1 and not n.startswith(("stem", "head"))}
    others = [p for name, p in network.named_parameters() if name not in hidden]
    optimisers = [Muon(list(hidden.values())), torch.optim.AdamW(others, weight_decay=0)]
    seconds = 0.0
    if options.checkpoint.exists():
        saved = torch.load(options.checkpoint)
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        seconds = saved["seconds"]
    elif options.start_from:
        network.load_state_dict(torch.load(options.start_from)["network"])
    random.seed(seconds + options.minutes)
    started, saved_at, recent = time.monotonic() - seconds, seconds, []
    for step, loss in enumerate(losses, 1):
        progress = (seconds := time.monotonic() - started) / (60 * options.minutes)
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = options.rate * min(step / 100, 1, max(1 - progress, 0.01) / 0.7)
            optimiser.step()
        recent.append(loss.item())
        if seconds - saved_at > CHECKPOINT_SECONDS or progress >= 1:
            states = [optimiser.state_dict() for optimiser in optimisers]
            options.checkpoint.parent.mkdir(exist_ok=True)
            partial = options.checkpoint.with_suffix(".part")
            torch.save({"network": network.state_dict(), "optimisers": states, "seconds": seconds}, partial)
            partial.replace(options.checkpoint)
            network.eval()
            with torch.no_grad():
                print(f"{seconds / 60:.0f} min, step {step}, loss {np.mean(recent):.3f}, {report()}", flush=True)
            network.train()
            saved_at, recent = seconds, []
        if progress >= 1:
            return


def export(network: nn.Module, example: Tensor, free: dict[int, str], output: Path, **metadata: str) -> None:
    """Write `network` as ONNX, with the input axes in `free` left open."""
    partial = output.with_suffix(".part")
    names = {"input_names": ["picture"], "output_names": ["scores"], "dynamic_axes": {"picture": free}}
    torch.onnx.export(network.eval(), (example,), partial, dynamo=False, opset_version=17, **names)
    model = onnx.load(partial)
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, partial)
    partial.replace(output)
