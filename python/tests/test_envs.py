"""The environments' arrays, seeds, threads and refusals."""

import gc
import os
import threading
import time

import numpy as np
import pytest

import playout

COIN = """(role caller) (role tosser) (init start) (side heads) (side tails)
(<= (legal ?role (pick ?side)) (role ?role) (side ?side))
(<= (next (picked ?role ?side)) (does ?role (pick ?side)))
(<= same (true (picked caller ?side)) (true (picked tosser ?side)))
(<= terminal (not (true start)))
(<= (goal caller 100) same) (<= (goal caller 0) (not same)) (goal tosser 50)"""

MAKERS = {
    "GoEnv": lambda **options: playout.GoEnv(5, **options),
    "Game2048Env": playout.Game2048Env,
    "GdlEnv": lambda **options: playout.GdlEnv(COIN, **options),
}
each_env = pytest.mark.parametrize("name", MAKERS)


def play(env, steps):
    return [env.step(env.sample()) for _ in range(steps)]


@pytest.mark.parametrize(
    ("name", "shapes"),
    [
        ("GoEnv", [(3, 5, 5, 17), (3, 26), (3, 2), (3,)]),
        ("Game2048Env", [(3, 4, 4, 31), (3, 4), (3,), (3,)]),
        ("GdlEnv", [(3, 5), (3, 2, 2), (3, 2), (3,)]),
    ],
)
def test_shapes_and_types(name, shapes):
    env = MAKERS[name](games=3)
    assert [array.shape for array in env.reset()] == shapes[:2]
    outputs = env.step(env.sample())
    assert [array.shape for array in outputs] == shapes
    assert [array.dtype for array in outputs] == [bool, bool, np.float32, bool]
    assert (env.games, env.observation_shape, env.action_count) == (3, shapes[0][1:], shapes[1][-1])


@each_env
def test_threads_change_nothing(name):
    np.testing.assert_equal(*(play(MAKERS[name](games=1100, threads=threads), 60) for threads in (1, 3)))


def test_seeds():
    env = playout.Game2048Env(games=50, seed=1)
    first = env.reset(seed=2)[0]
    assert not np.array_equal(env.reset()[0], first)
    assert not np.array_equal(env.reset(seed=3)[0], first)
    assert np.array_equal(env.reset(seed=np.int64(2))[0], first)
    assert np.array_equal(env.reset(seed=np.arange(50))[0][7], playout.Game2048Env(games=1).reset([7])[0][0])
    with pytest.raises(ValueError, match=r"Game2048Env: the seeds must have the shape \[50\]"):
        env.reset(seed=[1, 2])


def test_a_later_step_changes_no_array_that_is_still_held():
    env = playout.GoEnv(5, games=4)
    holders = [lambda array: array, lambda array: array[1:, 2], memoryview, np.from_dlpack]
    held = []
    for step in range(40):
        observations = env.step(env.sample())[0]
        if step % 5 == 0:
            view = holders[step % 4](observations)
            held.append((view, np.array(view)))
        # What is done to an array must not reach the one that takes its memory.
        elif step % 5 == 1:
            observations.flags.writeable = False
        else:
            assert observations.flags.writeable
        del observations
        gc.collect(0)
    assert all(np.array_equal(view, copy) for view, copy in held)


def test_memory_is_used_again():
    env = playout.GoEnv(5, games=4)
    arrays = set()
    for _ in range(20):
        observations = env.step(env.sample())[0]
        arrays.add(observations.ctypes.data)
    assert len(arrays) == 2


@pytest.mark.parametrize(
    "actions",
    [
        [0, 7, 25],
        (0, 7, 25),
        np.array([0, 7, 25], np.uint8),
        np.array([0, 7, 25], ">i4"),
        np.array([25, 7, 0])[::-1],
        np.array([[0], [7], [25]]),
        np.frombuffer(b"\0" + np.array([0, 7, 25]).tobytes(), np.int64, offset=1),
    ],
)
def test_any_array_of_integers_is_taken(actions):
    observations = playout.GoEnv(5, games=3).step(actions)[0]
    assert np.argwhere(observations[..., 1]).tolist() == [[0, 0, 0], [1, 1, 2]]


def test_actions_in_fortran_order():
    rewards = playout.GdlEnv(COIN, games=2).step(np.asfortranarray([[0, 0], [1, 0]]))[2]
    assert rewards.tolist() == [[1, 0.5], [0, 0.5]]


@each_env
@pytest.mark.parametrize(
    ("spoil", "error", "message"),
    [
        (lambda actions: actions[:-1], ValueError, "must have the shape"),
        (lambda actions: actions[None], ValueError, "must have the shape"),
        (lambda actions: 0, ValueError, "must have the shape"),
        (lambda actions: actions.astype(float), TypeError, "must be integers, and not float64"),
        (lambda actions: actions.astype(bool), TypeError, "must be integers, and not bool"),
        (lambda actions: None, TypeError, "must be integers"),
        (lambda actions: "pass", TypeError, "must be integers"),
        (lambda actions: [[0], [0, 1], []], TypeError, "must be an array of integers"),
        (
            lambda actions: (actions.T + [0, 0, 99]).T,
            playout.IllegalActionError,
            "game 2: .* actions go from 0",
        ),
        (lambda actions: (actions.T - [0, 99, 0]).T, playout.IllegalActionError, "game 1: action -"),
        (lambda actions: actions + 2**32, playout.IllegalActionError, "game 0: action 42949"),
    ],
)
def test_bad_actions_are_named_and_step_nothing(name, spoil, error, message):
    env, undisturbed = MAKERS[name](games=3), MAKERS[name](games=3)
    actions = env.sample()
    with pytest.raises(error, match=f"{name}: .*{message}"):
        env.step(spoil(actions))
    np.testing.assert_equal(env.step(actions), undisturbed.step(actions))


def test_an_illegal_move_is_named_with_its_rule():
    env = playout.GoEnv(9, games=2)
    env.step([0, 40])
    with pytest.raises(
        playout.IllegalActionError, match=r"GoEnv: game 1: action 40 .* cannot play E5: .*(occupied|stone)"
    ):
        env.step([40, 40])


@pytest.mark.parametrize(
    "options",
    [
        {"size": 20},
        {"size": -1},
        {"games": 0},
        {"games": 2**70},
        {"komi": np.nan},
        {"seed": -1},
        {"threads": 0},
        {"ko": "super"},
        {"max_moves": 0},
        {"autoreset": "never"},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=f"^{next(iter(options))} is"):
        playout.GoEnv(**options)


def test_gdl_names_its_facts_and_moves():
    env = playout.GdlEnv(COIN, games=1, autoreset="next_step")
    assert (env.roles, env.moves) == (["caller", "tosser"], [["(pick heads)", "(pick tails)"]] * 2)
    observations = env.step([[0, 1]])[0]
    assert np.array(env.facts)[observations[0]].tolist() == ["(picked caller heads)", "(picked tosser tails)"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_gdl_reads_files_as_they_are_saved(tmp_path, encoding):
    path = tmp_path / "coin (1).kif"
    path.write_text("; Zoé\n" + COIN, encoding=encoding, newline="\r\n")
    for rules in (path, str(path), path.read_bytes()):
        assert playout.GdlEnv(rules, games=1).facts == playout.GdlEnv(COIN, games=1).facts


def test_gdl_refusals():
    with pytest.raises(FileNotFoundError, match="missing.kif"):
        playout.GdlEnv("missing.kif")
    with pytest.raises(ValueError, match="GdlEnv: line 2"):
        playout.GdlEnv("(role r)\n(<= (legal r ?x) (not (true ?x))) terminal")
    vast = "".join(f"(n {n}) " for n in range(99)) + "(<= (legal caller (m ?a ?b ?c)) (n ?a) (n ?b) (n ?c))"
    with pytest.raises(ValueError, match="cannot list the game's facts and moves: .*1 MiB"):
        playout.GdlEnv(COIN + vast, memory=1)
    with pytest.warns(UserWarning, match="missing"):
        playout.GdlEnv(COIN + "(<= terminal missing)")


def test_a_step_lets_go_of_the_gil():
    env = playout.GoEnv(19, games=4096)
    # The other thread can find the environment in use only if it runs during a step.
    passes, seen, is_over = np.full(4096, 361), threading.Event(), threading.Event()

    def watch():
        while not is_over.wait(0.001):
            try:
                assert env.games == 4096
            except RuntimeError:
                seen.set()

    watcher = threading.Thread(target=watch)
    watcher.start()
    deadline = time.monotonic() + 30
    while not seen.is_set() and time.monotonic() < deadline:
        env.step(passes)
    is_over.set()
    watcher.join()
    assert seen.is_set()


@pytest.mark.filterwarnings("ignore:.*fork")
def test_an_environment_with_threads_works_after_a_fork():
    env = playout.GoEnv(5, games=200, threads=2)
    play(env, 3)
    if (child := os.fork()) == 0:
        os._exit(0 if any(done.any() for *_, done in play(env, 50)) else 1)
    assert os.waitpid(child, 0)[1] == 0
