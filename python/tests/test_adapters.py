"""Gymnasium's and PettingZoo's own checks."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from pettingzoo.test import api_test, render_test, seed_test

import playout.gymnasium
import playout.pettingzoo

ID = "playout/2048-v0"


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_one_game():
    check_env(gymnasium.make(ID, render_mode="ansi").unwrapped)


def test_the_vector_equals_gymnasiums_own_vector_of_single_games():
    ours, plain = (
        gymnasium.make_vec(ID, 8, mode, render_mode="ansi") for mode in ("vector_entry_point", "sync")
    )
    assert isinstance(ours, playout.gymnasium.Game2048Vector)
    for name in (
        "observation_space",
        "action_space",
        "single_observation_space",
        "single_action_space",
        "metadata",
    ):
        assert getattr(ours, name) == getattr(plain, name)
    np.testing.assert_equal(ours.reset(seed=5), plain.reset(seed=5))
    ours.action_space.seed(0)
    ended = 0
    for _ in range(500):
        actions = ours.action_space.sample()
        outputs = ours.step(actions)
        np.testing.assert_equal(outputs, plain.step(actions))
        assert outputs[0] in ours.observation_space
        ended += outputs[2].sum()
    assert ended > 8
    assert ours.render() == plain.render()


def test_a_wrapper_counts_the_vectors_episodes():
    envs = RecordEpisodeStatistics(gymnasium.make_vec(ID, 4, ignore_illegal=False))
    _, infos = envs.reset(seed=0)
    while "episode" not in infos:
        *_, infos = envs.step(envs.action_space.sample(tuple(infos["action_mask"])))
    assert infos["episode"]["r"].max() > 100


def test_unseeded_vectors_differ():
    first, second = (gymnasium.make_vec(ID, 32).reset()[0] for _ in range(2))
    assert not np.array_equal(first, second)


# It gives these hints for its own Go too, which it exempts by name.
@pytest.mark.filterwarnings(
    "ignore:Observation (is not|space for|numpy array is all)", "ignore:Action mask numpy array is all"
)
@pytest.mark.parametrize("size", [5, 9])
def test_pettingzoo_accepts_go(size):
    api_test(playout.pettingzoo.env(size=size), num_cycles=1000)
    seed_test(lambda: playout.pettingzoo.env(size=size))
    render_test(lambda **options: playout.pettingzoo.env(size=size, **options))


def test_pettingzoo_shows_each_side_its_own_view_and_the_result():
    env = playout.pettingzoo.env(size=5, render_mode="ansi")
    env.reset()
    env.step(12)
    black, white = (env.observe(agent) for agent in env.agents)
    assert np.flatnonzero(black["observation"][2, 2]).tolist() == [0]
    assert np.flatnonzero(white["observation"][2, 2]).tolist() == [1, 16]
    assert (black["action_mask"].sum(), white["action_mask"].sum()) == (0, 25)
    with pytest.raises(playout.IllegalActionError, match="C3"):
        env.step(12)
    env.step(25)
    env.step(25)
    assert env.rewards == {"black_0": 1, "white_0": -1}
    assert all(env.terminations.values()) and env.render().count("X") == 1
