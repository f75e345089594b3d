"""The optimiser of the hidden layers."""

import torch
from torch import nn


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalised updates (Jordan et al., 2024).

    PyTorch's own takes no convolutions.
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
