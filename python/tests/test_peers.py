"""Along random games, the masks, observations and rewards equal pgx's."""

import jax
import numpy as np
import pgx
import pytest
from pgx.go import Go

import playout


@pytest.mark.parametrize(("size", "games"), [(3, 64), (5, 64), (9, 16), (19, 2)])
def test_go_equals_pgx(size, games):
    ours, theirs = playout.GoEnv(size, games, autoreset="next_step"), Go(size=size)
    step = jax.jit(jax.vmap(theirs.step))
    state = jax.jit(jax.vmap(theirs.init))(jax.random.split(jax.random.key(0), games))
    black = np.array(state.current_player)
    state = jax.device_get(state)
    observations, legal = ours.reset()
    going, finished = np.ones(games, bool), 0
    while going.any():
        np.testing.assert_array_equal(observations[going], state.observation[going])
        np.testing.assert_array_equal(legal[going], state.legal_action_mask[going])
        actions = ours.sample()
        observations, legal, rewards, done = ours.step(actions)
        state = jax.device_get(step(state, actions))
        # The one difference in play: pgx lets a move repeat a board, and then ends the game against the mover.
        going &= ~np.array(state._x.is_psk)
        np.testing.assert_array_equal(done[going], state.terminated[going])
        np.testing.assert_array_equal(observations[going], state.observation[going])
        by_color = np.take_along_axis(np.array(state.rewards), np.stack([black, 1 - black], 1), 1)
        np.testing.assert_array_equal(rewards[going], by_color[going])
        finished += (going & done).sum()
        going &= ~done
    assert finished > games / 3


def test_2048_equals_pgx_but_for_the_new_tile():
    ours, theirs = playout.Game2048Env(64, autoreset="next_step"), pgx.make("2048")
    keys = jax.random.split(jax.random.key(0), 64)
    start, step = jax.jit(jax.vmap(theirs.init))(keys), jax.jit(jax.vmap(theirs.step))
    observe = jax.jit(jax.vmap(theirs.observe))
    observations, legal = ours.reset()
    for _ in range(20):
        state = start.replace(_board=observations.argmax(-1).reshape(64, 16), legal_action_mask=legal)
        np.testing.assert_array_equal(observations, observe(state))
        actions = ours.sample()
        observations, legal, rewards, _ = ours.step(actions)
        state = step(state, actions, keys)
        np.testing.assert_array_equal(rewards, state.rewards[:, 0])
        differences = (observations != state.observation).any(-1).sum((1, 2))
        assert differences.max() <= 2
        np.testing.assert_array_equal(legal[differences == 0], state.legal_action_mask[differences == 0])
