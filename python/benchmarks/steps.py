"""Steps for each CPU-second from Python, with masks and observations, beside OpenSpiel and pgx.

Usage: python steps.py [--rounds 5] [--seconds 1] [--only peers|threads|games]

Each library replays random legal actions that it has recorded before, so that choosing them is not timed. The libraries
take turns, and a figure is the median of the rounds. Each peer runs in the fastest way that we found.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

# OpenBLAS would start threads that spin for a while, and their time would count.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

import playout

# Plays some recorded steps, and returns how many.
Replay = Callable[[], int]

GAMES = {"9x9": 9, "19x19": 19, "2048": 0}
BATCH = 1024


def make_env(size: int, games: int, threads: int = 1, **options: Any) -> playout.Env:
    return (
        playout.GoEnv(size, games, threads=threads, **options)
        if size
        else playout.Game2048Env(games, threads=threads)
    )


def length(size: int) -> int:
    """Enough steps for a whole game."""
    return 2 * size * size or 200


def ours(size: int, games: int = BATCH, threads: int = 1, **options: Any) -> Replay:
    env, recorded = make_env(size, games, threads, **options), []
    env.reset(seed=0)
    for _ in range(length(size)):
        recorded.append(env.sample())
        env.step(recorded[-1])

    def replay() -> int:
        _outputs: object = env.reset(seed=0)
        for actions in recorded:
            # As in a real loop, the last step's arrays are alive during the next.
            _outputs = env.step(actions)
        return games * len(recorded)

    return replay


def open_spiel(size: int, wants_array: bool) -> Replay:
    """It has no batches. Its observer writes into a NumPy array, but its mask is a list."""
    import pyspiel
    from open_spiel.python.observation import make_observation

    game = pyspiel.load_game("go", {"board_size": size}) if size else pyspiel.load_game("2048")
    observer, random = make_observation(game), np.random.default_rng(0)
    recorded: list[list[tuple[int, bool]]] = []
    while sum(map(len, recorded)) < 5000:
        state = game.new_initial_state()
        recorded.append([])
        while not state.is_terminal():
            action = int(random.choice(state.legal_actions()))
            recorded[-1].append((action, state.is_chance_node()))
            state.apply_action(action)
    steps = sum(not is_chance for actions in recorded for _, is_chance in actions)

    def replay() -> int:
        for actions in recorded:
            state = game.new_initial_state()
            for action, is_chance in actions:
                if not is_chance:
                    observer.set_from(state, 0)
                    mask = state.legal_actions_mask()
                    if wants_array:
                        np.frombuffer(bytes(mask), np.bool_)
                state.apply_action(action)
        return steps

    return replay


def pgx_batch(size: int) -> Replay:
    """Compiled and batched. It does not restart its games, which would cost it more, so it stops at a typical length."""
    import jax
    import pgx

    env, games = pgx.make(f"go_{size}x{size}" if size else "2048"), {0: BATCH, 9: 128, 19: 8}[size]
    step, keys = jax.jit(jax.vmap(env.step)), jax.random.split(jax.random.key(0), games)
    start = state = jax.jit(jax.vmap(env.init))(keys)
    random, recorded = np.random.default_rng(0), []
    for number in range(size * size or 100):
        actions = np.where(state.legal_action_mask, random.random(state.legal_action_mask.shape), -1).argmax(
            1
        )
        recorded.append(
            (jax.numpy.asarray(actions, np.int32), jax.random.split(jax.random.key(number + 1), games))
        )
        state = step(state, *recorded[-1])

    def replay() -> int:
        state = start
        for actions, keys in recorded:
            state = step(state, actions, keys)
        state.observation.block_until_ready()
        return games * len(recorded)

    return replay


def rates(replays: Sequence[Replay], options: argparse.Namespace, clock: Callable[[], float]) -> list[float]:
    def rate(replay: Replay) -> float:
        steps, started = 0, clock()
        while steps == 0 or clock() - started < options.seconds:
            steps += replay()
        return steps / (clock() - started)

    rounds = [[rate(replay) for replay in replays] for _ in range(options.rounds)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def row(*cells: str | float) -> None:
    texts = [cell if isinstance(cell, str) else f"{float(f'{cell:.3g}'):,.10g}" for cell in cells]
    print("|", " | ".join(texts), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row("---", *["---:"] * (len(names) - 1))


def peers(options: argparse.Namespace) -> None:
    # JAX would otherwise spend CPU time on waking its threads.
    if sys.platform == "linux":
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    header(
        "Steps for each CPU-second",
        "Playout",
        "OpenSpiel",
        "pgx",
        "Times the faster",
        "OpenSpiel, its mask left as a list",
        "Times that",
    )
    for name, size in GAMES.items():
        replays = [open_spiel(size, True), open_spiel(size, False), pgx_batch(size), ours(size)]
        if size:
            replays.append(ours(size, ko="positional"))
        spiel, with_list, pgx, *own = rates(replays, options, time.process_time)
        for label, rate in zip((name, f"{name}, superko in ours"), own, strict=False):
            row(label, rate, spiel, pgx, rate / max(spiel, pgx), with_list, rate / with_list)


def threads(options: argparse.Namespace) -> None:
    header("Steps a second", "1 thread", "2 threads", "Ratio")
    for name, size in GAMES.items():
        for games in (BATCH, 10 * BATCH):
            one, two = rates([ours(size, games, count) for count in (1, 2)], options, time.perf_counter)
            row(f"{name}, {games:,} games", one, two, two / one)


def peak_bytes(size: int, games: int) -> int:
    """The resident memory that an environment and its arrays add to a new process."""
    script = f"""
import steps
def peak():
    return 1024 * int(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
before, env = peak(), steps.make_env({size}, {games})
for _ in range(5):
    outputs = env.step(env.sample())
print(peak() - before)"""
    return int(
        subprocess.check_output([sys.executable, "-B", "-c", script], cwd=os.path.dirname(__file__) or ".")
    )


def games(options: argparse.Namespace) -> None:
    counts = (BATCH // 10, BATCH, 10 * BATCH, 100 * BATCH)[: 1 if options.quick else 4]
    header("Nanoseconds, and bytes, for each game", *(f"{count:,} games" for count in counts))
    for name, size in GAMES.items():
        found = rates(
            [ours(size, count) for count in counts[: 3 if size == 19 else 4]], options, time.process_time
        )
        row(
            name,
            *(
                f"{1e9 / rate:.0f} ns, {peak_bytes(size, count) // count:,} B"
                for rate, count in zip(found, counts, strict=False)
            ),
        )


def main() -> None:
    parts = {"threads": threads, "games": games, "peers": peers}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1, help="the least time for each turn")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--quick", action="store_true", help="only shows that it runs")
    options = parser.parse_args()
    if options.quick:
        options.rounds, options.seconds = 1, 0
        del GAMES["19x19"]
    for name, part in parts.items():
        if options.only in (None, name):
            part(options)


if __name__ == "__main__":
    main()
