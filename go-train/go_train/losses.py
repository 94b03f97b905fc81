"""How far a network's answers are from its teacher's."""

import torch
from torch import Tensor
from torch.nn import functional

from .model import Output
from .shards import Batch

WEIGHTS = {"policy": 1.0, "value": 1.5, "score": 1.0, "ownership": 3.0}


def losses(output: Output, batch: Batch) -> dict[str, Tensor]:
    """Each is 0 for the teacher's own answer."""
    # A point matters less on a larger board, whose scores are wider.
    unit = batch.spatial.shape[-1]
    owned = (1 + batch.ownership) / 2
    entropy = (torch.special.entr(owned) + torch.special.entr(1 - owned)).mean()
    return {
        "policy": functional.kl_div(output.policy.log_softmax(1), batch.policy, reduction="batchmean"),
        "value": functional.kl_div(output.outcomes.log_softmax(1), batch.outcomes, reduction="batchmean"),
        "score": functional.huber_loss(output.scores / unit, batch.scores / unit, delta=0.5),
        "ownership": functional.binary_cross_entropy_with_logits(2 * output.ownership, owned) - entropy,
    }


def total(parts: dict[str, Tensor]) -> Tensor:
    return torch.stack([WEIGHTS[name] * loss for name, loss in parts.items()]).sum()


def agreement(output: Output, batch: Batch) -> dict[str, Tensor]:
    """For each position: whether the first choice is the teacher's, and the errors in win rate and lead."""
    edge = torch.tensor([0.5, -0.5, 0.0], device=batch.outcomes.device)
    return {
        "same_first_choice": (output.policy.argmax(1) == batch.policy.argmax(1)).float(),
        "win_rate_error": ((output.outcomes.softmax(1) - batch.outcomes) @ edge).abs(),
        "lead_error": (output.scores[:, 2] - batch.scores[:, 2]).abs(),
    }
