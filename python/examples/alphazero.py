"""Trains a small AlphaZero for 5x5 Go. The search is Playout's, and the network is PyTorch's.

Usage: python alphazero.py [--minutes 3] [--size 5] [--out network.pt]

Each round plays a batch of games against itself, trains on the newest positions, and then plays the network's first
choice, without a search, against a random player. It prints a line of JSON for each round.
"""

import argparse
import json
import time
from collections import deque

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

import playout

Bools = NDArray[np.bool_]
Floats = NDArray[np.float32]
# An observation, the share of the search's visits that each action got, and the result for the
# side to move. The result grows with the margin, which teaches more from each game than a win or a loss.
Sample = tuple[Bools, Floats, float]

KOMI = 0.5
CHANNELS = 32


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(17, CHANNELS, 3, padding=1)
        self.blocks = nn.ModuleList(nn.Sequential(self.layer(), self.layer()) for _ in range(2))
        self.point_logits = nn.Conv2d(CHANNELS, 1, 1)
        self.pass_and_value = nn.Sequential(nn.Linear(CHANNELS, 32), nn.ReLU(), nn.Linear(32, 2))

    @staticmethod
    def layer() -> nn.Module:
        return nn.Sequential(nn.BatchNorm2d(CHANNELS), nn.ReLU(), nn.Conv2d(CHANNELS, CHANNELS, 3, padding=1))

    def forward(self, observations: Bools) -> tuple[Tensor, Tensor]:
        """Returns the policy's logits, and the value for the side to move."""
        planes = torch.from_numpy(observations).permute(0, 3, 1, 2).float()
        trunk = self.stem(planes)
        for block in self.blocks:
            trunk = trunk + block(trunk)
        trunk = trunk.relu()
        pass_logit, value = self.pass_and_value(trunk.mean((2, 3))).unbind(1)
        # Self-play would first learn that komi wins on an empty board, and take long to unlearn it. So
        # a pass starts out unlikely, and more so while half of the board is empty.
        pass_logit = pass_logit - 2 - 10 * (planes[:, :2].sum(1).mean((1, 2)) < 0.5)
        return torch.cat([self.point_logits(trunk).flatten(1), pass_logit[:, None]], 1), value.tanh()

    @torch.no_grad()
    def evaluate(self, observations: Bools) -> tuple[Floats, Floats]:
        """This is all that the engine needs."""
        logits, values = self(observations)
        return logits.softmax(1).numpy(), values.numpy()


def self_play(engine: playout.GoEngine, size: int, count: int, random: np.random.Generator) -> list[Sample]:
    games = [playout.GoGame(size, KOMI) for _ in range(count)]
    # Random openings keep the positions varied, and give each colour some wins.
    for game in games:
        for _ in range(random.integers(size * size)):
            points = np.flatnonzero(game.legal()[:-1])
            game.play(random.choice(points) if len(points) else "pass")
    histories: list[list[tuple[Bools, Floats]]] = [[] for _ in games]
    for move in range(size * size + size):
        going = [place for place, game in enumerate(games) if not game.is_over]
        # The searches run side by side, so the network gets a leaf from each in one batch.
        for place, analysis in zip(
            going, engine.analyze_many([games[place] for place in going]), strict=True
        ):
            shares = analysis.visits / analysis.visits.sum()
            histories[place].append((games[place].observation(), shares.astype(np.float32)))
            games[place].play(random.choice(len(shares), p=shares) if move < 2 else analysis.action)
    return [
        (observation, shares, float(np.tanh(game.score() / 10)) * (-1 if observation[0, 0, 16] else 1))
        for game, history in zip(games, histories, strict=True)
        for observation, shares in history
    ]


def turned(observations: Bools, policies: Floats, symmetry: int) -> tuple[Bools, Floats]:
    """The same positions under one of the board's eight symmetries."""
    size = observations.shape[1]
    grid = np.rot90(np.arange(size * size).reshape(size, size), symmetry)
    points = (grid.T if symmetry >= 4 else grid).ravel()
    planes = observations.reshape(len(observations), size * size, -1)[:, points]
    return planes.reshape(observations.shape), policies[:, np.append(points, size * size)]


def train(
    network: Network, optimizer: torch.optim.Optimizer, samples: list[Sample], random: np.random.Generator
) -> float:
    observations, policies, results = (np.array(column) for column in zip(*samples, strict=True))
    network.train()
    losses = []
    for step in range(96):
        batch = random.integers(len(samples), size=128)
        inputs, targets = turned(observations[batch], policies[batch], step % 8)
        logits, values = network(inputs)
        loss = nn.functional.cross_entropy(logits, torch.from_numpy(targets))
        loss = loss + nn.functional.mse_loss(values, torch.from_numpy(results[batch]).float())
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        losses.append(loss.item())
    network.eval()
    return float(np.mean(losses))


def against_random(network: Network, size: int, games: int = 400) -> int:
    """How many games the network wins, with each colour in half of them."""
    env = playout.GoEnv(size, games, KOMI)
    colors = np.arange(games) % 2
    results, is_going = np.zeros(games), np.ones(games, bool)
    observations, legal = env.reset()
    while is_going.any():
        best = np.where(legal, network.evaluate(observations)[0], -1).argmax(1)
        is_ours = observations[:, 0, 0, 16] == colors
        observations, legal, rewards, done = env.step(np.where(is_ours, best, env.sample()))
        results += is_going * rewards[np.arange(games), colors]
        is_going &= ~done
    return int((results > 0).sum())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--minutes", type=float, default=3, help="the last round starts within this time")
    parser.add_argument("--size", type=int, default=5)
    parser.add_argument("--games", type=int, default=64, help="games in a round")
    parser.add_argument("--visits", type=int, default=24, help="visits for a move")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", help="saves the weights there after each round")
    options = parser.parse_args()

    torch.manual_seed(options.seed)
    random = np.random.default_rng(options.seed)
    network = Network().eval()
    optimizer = torch.optim.AdamW(network.parameters(), lr=2e-3, weight_decay=0.01)
    engine = playout.GoEngine(
        network.evaluate,
        visits=options.visits,
        seed=options.seed,
        puct={"root_noise": 0.25, "root_fpu_reduction": 0, "exploration": 0.7},
    )
    samples: deque[Sample] = deque(maxlen=20_000)

    started, games, loss = time.monotonic(), 0, None
    while True:
        seconds = time.monotonic() - started
        wins = against_random(network, options.size)
        print(
            json.dumps({"seconds": round(seconds), "games": games, "loss": loss, "wins_of_400": wins}),
            flush=True,
        )
        if seconds >= 60 * options.minutes:
            break
        samples.extend(self_play(engine, options.size, options.games, random))
        games, loss = games + options.games, round(train(network, optimizer, list(samples), random), 3)
        if options.out:
            torch.save(network.state_dict(), options.out)


if __name__ == "__main__":
    main()
