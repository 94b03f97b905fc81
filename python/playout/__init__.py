"""Fast batched environments for Go, 2048 and GDL games, with a Go engine and a 2048 solver.

>>> import playout
>>> env = playout.GoEnv(size=9, games=1024)
>>> observations, legal = env.reset()
>>> observations, legal, rewards, done = env.step(env.sample())
>>> observations.shape, legal.shape
((1024, 9, 9, 17), (1024, 82))

`playout.gymnasium` has 2048 for Gymnasium, and `playout.pettingzoo` has Go for PettingZoo.
"""

from playout._native import (
    Env,
    Game2048Env,
    Game2048Solver,
    GdlEnv,
    GoAnalysis,
    GoCount,
    GoEngine,
    GoEnv,
    GoGame,
    GoPlayouts,
    GoRecord,
    IllegalActionError,
    __version__,
    playouts,
)

__all__ = [
    "Env",
    "Game2048Env",
    "Game2048Solver",
    "GdlEnv",
    "GoAnalysis",
    "GoCount",
    "GoEngine",
    "GoEnv",
    "GoGame",
    "GoPlayouts",
    "GoRecord",
    "IllegalActionError",
    "__version__",
    "playouts",
]
