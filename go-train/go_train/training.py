"""A run of training: its optimisers, its schedule and its checkpoint."""

import os
import pickle
from collections.abc import Callable
from dataclasses import asdict, dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from . import losses
from .graphs import Graphs
from .model import Network
from .muon import BatchedMuon
from .shards import Batch, Draw, InputError, Shards

CHECKPOINT_VERSION = 1
WARM_UP_STEPS = 200
# The rate stays level until this last share of the steps, so a run can be made longer until then.
DECAY_SHARE = 0.5
WEIGHT_DECAY = 0.06
MOST_GRADIENT = 2.0
# The processes that read shards while a GPU learns.
GPU_LOADERS = 4


@dataclass(frozen=True)
class Recipe:
    """What must stay the same for a run to go on."""

    blocks: int
    channels: int
    batch_points: int
    learning_rate: float
    seed: int


@dataclass
class _Draws(Dataset[Draw]):
    """Each step's batch, which depends on the seed and the step alone."""

    shards: Shards
    recipe: Recipe

    def __getitem__(self, step: int) -> Draw:
        return self.shards.draw(np.random.default_rng([self.recipe.seed, step]), self.recipe.batch_points)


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
            BatchedMuon(matrices, WEIGHT_DECAY),
            torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.0, fused=True),
        ]
        self.rate = torch.zeros((), device=device)
        self.graphs = Graphs(self.learn, device) if device.type == "cuda" else None

    def advance(
        self, shards: Shards, until: int, steps: int, on_step: Callable[[], object]
    ) -> dict[str, float]:
        """Goes on `until` that one of so many `steps`, and returns the mean losses."""
        is_on_gpu = self.device.type == "cuda"
        for optimiser in self.optimisers:
            optimiser.param_groups[0].update(lr=self.rate, capturable=is_on_gpu)
        numbers, results = range(self.step, until), []
        workers = GPU_LOADERS if is_on_gpu else 0
        draws = _Draws(shards, self.recipe)
        for draw in DataLoader(draws, None, sampler=numbers, num_workers=workers, pin_memory=is_on_gpu):
            share = min((self.step + 1) / WARM_UP_STEPS, 1.0, (steps - self.step) / (DECAY_SHARE * steps))
            self.rate.fill_(share * self.recipe.learning_rate)
            results.append(self.graphs.step(draw) if self.graphs else self.learn(draw.decode(self.device)))
            self.step += 1
            on_step()
        # They are read only now, since each reading waits for the device.
        table = torch.stack(results).cpu()
        for step, is_finite in zip(numbers, table.isfinite().all(dim=1), strict=True):
            if not is_finite:
                raise InputError(f"step {step} is not finite: the rate is too high, or a shard is corrupt")
        return dict(zip(losses.WEIGHTS, table[:, :-1].mean(dim=0).tolist(), strict=True))

    def learn(self, batch: Batch) -> torch.Tensor:
        """Takes one step. Returns each loss, and then the gradient's norm."""
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16, cache_enabled=False):
            output = self.network(batch.spatial, batch.globals)
        parts = losses.losses(output, batch)
        self.network.zero_grad()
        torch.autograd.backward(losses.total(parts))
        norm = torch.nn.utils.clip_grad_norm_(self.network.parameters(), MOST_GRADIENT)
        for optimiser in self.optimisers:
            optimiser.step()
        return torch.stack([*(parts[name].detach() for name in losses.WEIGHTS), norm])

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
