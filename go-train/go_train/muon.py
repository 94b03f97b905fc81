"""PyTorch's Muon, in a form that a CUDA graph can hold."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor


class BatchedMuon(torch.optim.Muon):
    """Updates all matrices of one shape together, and reads its rate from a tensor without waiting for it.

    It has Nesterov's momentum, and scales its steps as `match_rms_adamw` does.
    """

    def __init__(self, matrices: list[torch.nn.Parameter], weight_decay: float) -> None:
        super().__init__(matrices, weight_decay=weight_decay, adjust_lr_fn="match_rms_adamw")

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        by_shape = defaultdict(list)
        for matrix in group["params"]:
            by_shape[matrix.shape].append(matrix)
            if "momentum_buffer" not in self.state[matrix]:
                self.state[matrix]["momentum_buffer"] = torch.zeros_like(matrix)
        for shape, matrices in by_shape.items():
            gradients = [matrix.grad for matrix in matrices]
            momenta = [self.state[matrix]["momentum_buffer"] for matrix in matrices]
            torch._foreach_lerp_(momenta, gradients, 1 - group["momentum"])
            ahead = torch.stack(torch._foreach_lerp(gradients, momenta, group["momentum"]))
            direction = 0.2 * max(shape) ** 0.5 * orthogonalised(ahead, group).float()
            change = group["lr"] * direction.add(torch.stack(matrices), alpha=group["weight_decay"])
            torch._foreach_sub_(matrices, change.contiguous().unbind())


def orthogonalised(matrices: Tensor, group: dict[str, Any]) -> Tensor:
    """Newton-Schulz iteration: `X = a X + (b G + c G^2) X`, where `G = X X^T`."""
    a, b, c = group["ns_coefficients"]
    is_tall = matrices.shape[1] > matrices.shape[2]
    x = (matrices.mT if is_tall else matrices).bfloat16()
    x = x / torch.linalg.matrix_norm(x, keepdim=True).clamp(min=group["eps"])
    for _ in range(group["ns_steps"]):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.mT if is_tall else x
