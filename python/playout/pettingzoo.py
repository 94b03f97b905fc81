"""Go for PettingZoo, as an agent-environment cycle of one game.

>>> import playout.pettingzoo
>>> env = playout.pettingzoo.env(size=9)
>>> env.reset()
>>> env.step(40)
>>> env.agent_selection, int(env.last()[0]["action_mask"].sum())
('white_0', 81)

Rules, actions, planes and rewards are those of `playout.GoEnv`, and an illegal action raises its exception.
"""

from typing import Any, Literal

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, Space
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from playout import GoEnv, GoGame

__all__ = ["Go", "env"]

# The planes as the side that is not to move sees them, but for the last.
_OTHER_SIDE = [plane ^ 1 for plane in range(16)] + [16]


def env(**options: Any) -> Any:
    """A `Go` with these options, in PettingZoo's usual wrapper that checks the order of calls."""
    return OrderEnforcingWrapper(Go(**options))


class Go(AECEnv):  # type: ignore[misc]
    """One game between "black_0" and "white_0". An observation has `observation` and `action_mask`."""

    metadata = {
        "name": "playout_go_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
        "render_fps": 2,
    }

    def __init__(
        self,
        size: int = 9,
        komi: float = 7.5,
        *,
        ko: Literal["simple", "positional", "situational"] = "simple",
        max_moves: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'render_mode is None, "ansi" or "human", and not {render_mode!r}')
        self.render_mode = render_mode
        self._env = GoEnv(size, games=1, komi=komi, ko=ko, max_moves=max_moves, autoreset="next_step")
        self.possible_agents = ["black_0", "white_0"]
        # Each agent has spaces of its own, since a space keeps a random generator.
        self.action_spaces = {agent: Discrete(self._env.action_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: Dict(
                observation=Box(0, 1, self._env.observation_shape, np.bool_),
                action_mask=Box(0, 1, (self._env.action_count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Space[Any]:
        """The planes and the mask."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        """The points and the pass."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Empties the board. Go has no chance, so the seed changes nothing."""
        self._observations, self._legal = self._env.reset()
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def step(self, action: int | None) -> None:
        """Plays for the agent in turn. A game that reaches `max_moves` is scored, and so is terminated too."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._observations, self._legal, rewards, done = self._env.step(np.array([action]))
        self.rewards = dict(zip(self.agents, rewards[0].tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, bool(done[0]))
        self._accumulate_rewards()
        self.agent_selection = self._to_move()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """What `agent` sees. Its mask is empty unless it is to move."""
        planes, is_to_move = self._observations[0], agent == self._to_move()
        if not is_to_move:
            planes = planes[..., _OTHER_SIDE]
            planes[..., 16] ^= True
        may_move = is_to_move and not self.terminations.get(agent, True)
        return {"observation": planes.copy(), "action_mask": (self._legal[0] & may_move).view(np.int8)}

    def render(self) -> str | None:
        """The board as text, which "ansi" returns, and "human" prints after every move."""
        if not self.render_mode:
            return None
        planes = self.observe("black_0")["observation"].astype(np.int8)
        text = str(GoGame.from_board(planes[..., 0] - planes[..., 1]))
        if self.render_mode == "human":
            print(text)
            return None
        return text

    def close(self) -> None:
        """There is nothing to release."""

    def _to_move(self) -> str:
        return self.possible_agents[int(self._observations[0, 0, 0, 16])]
