"""A run of training: its optimisers, its schedule and its checkpoint."""

import os
import pickle
from dataclasses import asdict, dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
import torch

from . import losses
from .model import Network
from .shards import InputError, Shards

CHECKPOINT_VERSION = 1
WARM_UP_STEPS = 200
# The rate stays level until this last share of the steps, so a run can be made longer until then.
DECAY_SHARE = 0.5
WEIGHT_DECAY = 0.06
MOST_GRADIENT = 2.0


@dataclass(frozen=True)
class Recipe:
    """What must stay the same for a run to go on."""

    blocks: int
    channels: int
    batch_points: int
    learning_rate: float
    seed: int


class Run:
    def __init__(self, recipe: Recipe, device: torch.device, bfloat16: bool) -> None:
        self.recipe, self.device, self.bfloat16 = recipe, device, bfloat16
        self.step = 0
        torch.manual_seed(recipe.seed)
        self.network = Network(recipe.blocks, recipe.channels).to(device)
        # Muon learns the hidden matrices from far fewer positions than Adam does.
        matrices = [one for one in self.network.parameters() if one.dim() == 2 and len(one) > 3]
        others = [one for one in self.network.parameters() if not any(one is other for other in matrices)]
        self.optimisers: list[torch.optim.Optimizer] = [
            torch.optim.Muon(matrices, weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.0, fused=True),
        ]

    def advance(self, shards: Shards, steps: int) -> dict[str, float]:
        """Takes the next of so many `steps`. Its batch depends on the seed and the step alone."""
        rng = np.random.default_rng([self.recipe.seed, self.step])
        batch = shards.draw(rng, self.recipe.batch_points).to(self.device)
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16):
            output = self.network(batch.spatial, batch.globals)
        parts = losses.losses(output, batch)
        self.network.zero_grad()
        torch.autograd.backward(losses.total(parts))
        if not torch.nn.utils.clip_grad_norm_(self.network.parameters(), MOST_GRADIENT).isfinite():
            raise InputError(f"step {self.step} is not finite: the rate is too high, or a shard is corrupt")
        share = min((self.step + 1) / WARM_UP_STEPS, 1.0, (steps - self.step) / (DECAY_SHARE * steps))
        for optimiser in self.optimisers:
            for group in optimiser.param_groups:
                group["lr"] = share * self.recipe.learning_rate
            optimiser.step()
        self.step += 1
        return {name: loss.item() for name, loss in parts.items()}

    def save(self, path: Path) -> None:
        state = {
            "version": CHECKPOINT_VERSION,
            "recipe": asdict(self.recipe),
            "step": self.step,
            "network": self.network.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self.optimisers],
        }
        contents = BytesIO()
        torch.save(state, contents)
        write_whole(path, contents.getvalue())

    def load(self, path: Path) -> None:
        try:
            state = torch.load(BytesIO(path.read_bytes()), map_location=self.device, weights_only=True)
        except (RuntimeError, EOFError, ValueError, LookupError, pickle.UnpicklingError) as error:
            raise InputError(f"{path} is corrupt, or not a checkpoint") from error
        if not isinstance(state, dict) or state.get("version") != CHECKPOINT_VERSION:
            raise InputError(f"{path} is not a checkpoint of version {CHECKPOINT_VERSION}")
        for name, value in asdict(self.recipe).items():
            if state["recipe"][name] != value:
                option = "--" + name.replace("_", "-")
                raise InputError(f"{path} is from a run with {option} {state['recipe'][name]}, not {value}")
        self.step = state["step"]
        self.network.load_state_dict(state["network"])
        for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)


def write_whole(path: Path, contents: bytes) -> None:
    """A kill leaves the old file or the new one."""
    draft = path.with_name(path.name + ".part")
    with draft.open("wb") as file:
        file.write(contents)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
