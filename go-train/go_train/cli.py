"""Train a small Go network on go-label's shards. Run it again to go on where it stopped."""

import argparse
import json
import sys
from collections import defaultdict
from pathlib import Path

import torch
from tqdm import tqdm

from . import export, losses, start
from .shards import InputError, Shards
from .training import Recipe, Run, write_whole


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "go-train", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("data", type=Path, help="the folder of shards, which may grow meanwhile")
    add("out", type=Path, help="the folder for checkpoint.pt and network.bin.gz")
    add("--test", type=Path, metavar="DIR", help="shards of other games, to compare with the teacher on")
    add("--from", type=Path, dest="start", metavar="FILE", help="an earlier run's network, to start from")
    add("--steps", type=count, default=40_000, help="how many batches to learn from")
    add("--blocks", type=count, default=5, help="the trunk's residual blocks")
    add("--channels", type=count, default=48, help="the trunk's width, at best a multiple of 16")
    add("--batch-points", type=count, default=12_000, help="a batch's positions, times their board's area")
    add("--learning-rate", type=float, default=0.0025, help="the highest rate")
    add("--seed", type=int, default=0, help="chooses the first weights, and the batches")
    add("--device", default="cuda" if torch.cuda.is_available() else "cpu", help="as PyTorch names it")
    add("--bfloat16", action="store_true", help="faster on a GPU, or on a CPU with AVX-512 BF16 or AMX")
    add("--threads", type=count, default=torch.get_num_threads(), help="for a CPU")
    add("--save-every", type=count, default=500, metavar="STEPS", help="also prints the mean losses")
    options = parser.parse_args()
    if options.channels < 8 or options.seed < 0 or not 0 < options.learning_rate < 1:
        parser.error("--channels is at least 8, --seed at least 0, and --learning-rate between 0 and 1")
    return options


def open_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"cannot use the device {name}: {str(error).splitlines()[0]}") from error


def train(options: argparse.Namespace) -> None:
    torch.set_num_threads(options.threads)
    shards = Shards(options.data)
    test = Shards(options.test) if options.test else None
    recipe = Recipe(
        options.blocks, options.channels, options.batch_points, options.learning_rate, options.seed
    )
    run = Run(recipe, open_device(options.device), options.bfloat16)
    checkpoint = options.out / "checkpoint.pt"
    if checkpoint.exists():
        run.load(checkpoint)
        # A kill may have come between the two files.
        save_network(run, options.out)
    elif options.start:
        start.copy(start.read(options.start), run.network)
    options.out.mkdir(parents=True, exist_ok=True)

    with tqdm(initial=run.step, total=options.steps, unit="step", disable=None, leave=False) as bar:
        while run.step < options.steps:
            until = min((run.step // options.save_every + 1) * options.save_every, options.steps)
            means = run.advance(shards, until, options.steps, bar.update)
            run.save(checkpoint)
            save_network(run, options.out)
            bar.write(json.dumps({"step": run.step} | {name: round(mean, 4) for name, mean in means.items()}))
            sys.stdout.flush()
            shards = Shards(options.data)
    if test:
        compare(run, test)


def save_network(run: Run, folder: Path) -> None:
    name = f"playout-b{run.recipe.blocks}c{run.recipe.channels}-s{run.step}"
    write_whole(folder / "network.bin.gz", export.to_bytes(run.network, name))


def compare(run: Run, test: Shards) -> None:
    for size in test.sizes:
        sums: dict[str, float] = defaultdict(float)
        for draw in test.each(size, run.recipe.batch_points):
            batch = draw.decode(run.device)
            with torch.no_grad():
                for name, each in losses.agreement(run.network(batch.spatial, batch.globals), batch).items():
                    sums[name] += each.sum().item()
        means = {name: round(total / test.positions(size), 4) for name, total in sums.items()}
        print(json.dumps({"size": size, "positions": test.positions(size), **means}))


def main() -> None:
    try:
        train(parse())
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped: the same command goes on from the last checkpoint")
