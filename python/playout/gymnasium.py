"""2048 for Gymnasium. Importing this module registers "playout/2048-v0".

>>> import gymnasium, playout.gymnasium
>>> envs = gymnasium.make_vec("playout/2048-v0", num_envs=256)
>>> observations, infos = envs.reset(seed=0)
>>> infos["action_mask"].shape
(256, 4)

Actions, observations and rewards are those of `playout.Game2048Env`. Gymnasium lets an agent take any action
in the space, so a slide that moves nothing leaves the game as it is, unless `ignore_illegal` is False.
"""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete, Space
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from playout import Game2048Env

__all__ = ["Game2048", "Game2048Vector"]

_Bools = NDArray[np.bool_]
_Info = dict[str, Any]


def _check_render_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "ansi"):
        raise ValueError(f'render_mode is None or "ansi", and not {render_mode!r}')
    return render_mode


def _draw(observation: _Bools) -> str:
    rows = observation.argmax(axis=-1).tolist()
    return "\n".join("".join(f"{2**rank if rank else '.':>6}" for rank in row) for row in rows)


def _planes(env: Game2048Env) -> Space[Any]:
    return Box(0, 1, env.observation_shape, np.bool_)


def _fresh_seeds(random: np.random.Generator, games: int) -> NDArray[np.int64]:
    return random.integers(2**63, size=games)


class Game2048(gymnasium.Env[_Bools, np.int64]):
    """One game. `Game2048Vector` is far faster than many of these."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(self, *, ignore_illegal: bool = True, render_mode: str | None = None) -> None:
        self.render_mode = _check_render_mode(render_mode)
        self._env = Game2048Env(games=1, ignore_illegal=ignore_illegal, autoreset="next_step")
        self.observation_space = _planes(self._env)
        self.action_space = Discrete(4)
        self._observations, _ = self._env.reset(_fresh_seeds(self.np_random, 1))

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> tuple[_Bools, _Info]:
        """Starts a game. The info has `action_mask`."""
        super().reset(seed=seed)
        self._observations, legal = self._env.reset(None if seed is None else [seed])
        return self._observations[0], {"action_mask": legal[0].view(np.int8)}

    def step(self, action: np.int64 | int) -> tuple[_Bools, float, bool, bool, _Info]:
        """Slides the tiles. A game is never truncated."""
        self._observations, legal, rewards, done = self._env.step(np.array([action]))
        info = {"action_mask": legal[0].view(np.int8)}
        return self._observations[0], float(rewards[0]), bool(done[0]), False, info

    def render(self) -> Any:
        """The board as text, if `render_mode` is "ansi"."""
        return _draw(self._observations[0]) if self.render_mode else None


class Game2048Vector(VectorEnv[_Bools, NDArray[np.int64], Any]):
    """A batch of games, which equals a `SyncVectorEnv` of `Game2048`. A game restarts in the step after its end."""

    metadata = {**Game2048.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1024,
        *,
        threads: int = 1,
        ignore_illegal: bool = True,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = _check_render_mode(render_mode)
        self._env = Game2048Env(
            num_envs, threads=threads, ignore_illegal=ignore_illegal, autoreset="next_step"
        )
        self.num_envs = num_envs
        self.single_observation_space = _planes(self._env)
        self.single_action_space = Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._observations, _ = self._env.reset(_fresh_seeds(self.np_random, num_envs))

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: _Info | None = None
    ) -> tuple[_Bools, _Info]:
        """Starts every game. As elsewhere in Gymnasium, game `i` gets the seed `seed + i`."""
        if options and "reset_mask" in options:
            raise ValueError("Game2048Vector resets every game or none, and takes no reset_mask")
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        self._observations, legal = self._env.reset(seed)
        return self._observations, self._infos(legal)

    def step(self, actions: ArrayLike) -> tuple[_Bools, Any, Any, Any, _Info]:
        """Slides the tiles of every game."""
        self._observations, legal, rewards, done = self._env.step(actions)
        return self._observations, rewards, done, np.zeros_like(done), self._infos(legal)

    def render(self) -> Any:
        """Each board as text, if `render_mode` is "ansi"."""
        return tuple(map(_draw, self._observations)) if self.render_mode else None

    def _infos(self, legal: _Bools) -> _Info:
        # `Space.sample` takes a mask only as int8.
        return {"action_mask": legal.view(np.int8), "_action_mask": np.ones(self.num_envs, np.bool_)}


gymnasium.register(
    "playout/2048-v0", entry_point=f"{__name__}:Game2048", vector_entry_point=f"{__name__}:Game2048Vector"
)
