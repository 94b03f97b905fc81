"""The engine, with each kind of evaluator, and the 2048 solver."""

import gc
import signal
import threading
import weakref

import numpy as np
import pytest

import playout


def stone_counter(observations):
    lead = observations[..., 0].sum((1, 2)) - observations[..., 1].sum((1, 2))
    return np.ones((len(observations), observations.shape[1] ** 2 + 1)), np.tanh(lead / 8)


def capture_at_centre(to_move):
    """Both sides can capture four stones on E5, which decides the game."""
    board = np.zeros((9, 9), int)
    board[[3, 5], :4], board[4, :4], board[[3, 5], 5:], board[4, 5:] = 1, -1, -1, 1
    return playout.GoGame.from_board(board, to_move, komi=0)


@pytest.mark.parametrize(
    ("evaluator", "visits"), [("network", 100), ("playouts", 5000), (stone_counter, 3000)]
)
@pytest.mark.parametrize("to_move", ["black", "white"])
def test_each_evaluator_finds_a_capture(evaluator, visits, to_move):
    engine, game = playout.GoEngine(evaluator, visits=visits), capture_at_centre(to_move)
    analysis = engine.analyze(game)
    assert analysis.action == analysis.variation[0] == analysis.visits.argmax() == engine.choose(game) == 40
    assert analysis.win_rate > 0.6 and np.array_equal(np.isnan(analysis.win_rates), analysis.visits == 0)
    assert (analysis.ownership is not None) == (evaluator == "network")


def test_the_count_takes_dead_stones_off():
    board = np.tile([0, 0, 1, 1, -1, -1, 0], (7, 1))
    board[3, 0] = -1
    count = playout.GoEngine().count(playout.GoGame.from_board(board, komi=0.5))
    assert (count.result, count.score, count.dead, count.ownership.sum()) == ("B+6.5", 6.5, [21], 7)


def test_searches_share_calls_on_the_callers_thread_and_equal_lone_ones():
    calls, games = [], [playout.GoGame(5) for _ in range(300)]

    def evaluator(observations):
        calls.append((len(observations), threading.get_ident()))
        return stone_counter(observations)

    for number, game in enumerate(games):
        game.play(number % 26)
    options = {"visits": 12, "puct": {"root_noise": 0.25}}
    together = playout.GoEngine(evaluator, **options).analyze_many(games)
    assert calls[0] == (256, threading.get_ident()) and len(calls) <= 24
    engine = playout.GoEngine(stone_counter, **options)
    np.testing.assert_equal([one.visits for one in together], [engine.analyze(game).visits for game in games])


def test_the_evaluator_sees_the_games_observation_and_may_change():
    seen, favourite, game = [], 3, playout.GoGame(5)
    game.play("B2")

    def evaluator(observations):
        seen.append(observations)
        return np.eye(26)[[favourite] * len(observations)], np.zeros((len(observations), 1))

    engine = playout.GoEngine(evaluator, visits=8)
    assert engine.analyze(game).action == 3 and np.array_equal(seen[0][0], game.observation())
    favourite = 9
    assert engine.analyze(game).action == 9


@pytest.mark.parametrize(
    ("spoil", "error", "message"),
    [
        (lambda priors, values: 1 / 0, ZeroDivisionError, "division"),
        (lambda priors, values: None, TypeError, r"must return a tuple, \(priors, values\)"),
        (
            lambda priors, values: (priors[:, 1:], values),
            ValueError,
            r"priors must have the shape \[\d+, 26\]",
        ),
        (lambda priors, values: (-priors, values), ValueError, "priors must be finite and 0 or more"),
        (
            lambda priors, values: (priors, values + np.nan),
            ValueError,
            "values must be from -1 to 1, and one is NaN",
        ),
        (lambda priors, values: (priors, "even"), TypeError, "values must be real numbers"),
    ],
)
def test_an_evaluators_fault_reaches_the_caller_and_the_engine_goes_on(spoil, error, message):
    calls = iter(range(10**6))
    engine = playout.GoEngine(
        lambda batch: spoil(*stone_counter(batch)) if next(calls) == 5 else stone_counter(batch), visits=20
    )
    games = [playout.GoGame(5)] * 3
    with pytest.raises(error, match=message):
        engine.analyze_many(games)
    assert [analysis.visits.sum() for analysis in engine.analyze_many(games)] == [19] * 3


def test_an_evaluator_that_calls_its_own_engine_gets_an_exception():
    engine = playout.GoEngine(lambda _: engine.choose(playout.GoGame(5)))
    with pytest.raises(RuntimeError, match="borrowed"):
        engine.choose(playout.GoGame(5))


def test_a_model_that_holds_its_engine_is_collected():
    class Model:
        def __call__(self, observations):
            return stone_counter(observations)

    model = Model()
    model.engine, alive = playout.GoEngine(model), weakref.ref(model)
    del model
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize(
    "options",
    [
        {"evaluator": "best"},
        {"visits": 0},
        {"seconds": -1},
        {"level": 11},
        {"batch": 0},
        {"network": __file__},
        {"level": 3, "evaluator": "playouts"},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        playout.GoEngine(**options)


def interrupt(work):
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    # A shell starts its background jobs with this signal ignored.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        work()
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.parametrize("evaluator", ["network", "playouts", stone_counter])
def test_ctrl_c_stops_a_search_of_an_hour(evaluator):
    engine = playout.GoEngine(evaluator, seconds=3600, threads=2)
    interrupt(lambda: engine.choose(playout.GoGame(19)))
    interrupt(lambda: engine.analyze_many([playout.GoGame(19)] * 3))
    assert engine.count(playout.GoGame(9)).result.startswith("W+")


def test_ctrl_c_stops_playouts_and_the_solver():
    interrupt(lambda: playout.playouts([playout.GoGame(19)], 10**12))
    solver = playout.Game2048Solver(depth=30, threads=2)
    interrupt(lambda: solver.choose("2 . . . / . . . . / . . . . / . . . 2"))
    assert solver.choose([[2, 4, 2, 4], [4, 2, 4, 2]] * 2) is None


def test_the_solver_takes_a_network_or_the_heuristic(tmp_path):
    board = "1000000000221346"
    learned = playout.Game2048Solver(depth=1).values(board)
    assert (
        0.5 < learned.max() <= 1 < playout.Game2048Solver(depth=1, evaluator="heuristic").values(board).min()
    )
    with pytest.raises(FileNotFoundError):
        playout.Game2048Solver(weights=tmp_path / "weights")
    (tmp_path / "weights").write_bytes(b"2048NTUP")
    with pytest.raises(ValueError, match="cut short"):
        playout.Game2048Solver(weights=tmp_path / "weights")


def test_the_solver_plays_the_environment():
    env, solver = playout.Game2048Env(games=1), playout.Game2048Solver(depth=2)
    observations, legal = env.reset()
    for _ in range(600):
        assert np.array_equal(~np.isnan(solver.values(observations[0])), legal[0])
        observations, legal, _, done = env.step([solver.choose(observations[0])])
        assert not done[0]
    tiles = np.where(observations[0, ..., 0], 0, 2 ** observations[0].argmax(-1))
    assert tiles.max() >= 512
    np.testing.assert_equal(solver.values(tiles), solver.values(observations[0]))
    np.testing.assert_equal(solver.values(" ".join(map(str, tiles.flat))), solver.values(tiles))


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        (np.full((4, 4), 3), "not 3"),
        (np.full((4, 4), 1), "not 1"),
        (np.full(16, 65536), "not 65536"),
        (np.zeros((3, 3), int), "shape"),
        (np.zeros((4, 4, 31), bool), "one plane"),
        ("2 2", "16"),
    ],
)
def test_a_bad_board_is_refused(board, cause):
    with pytest.raises(ValueError, match=f"Game2048Solver: .*{cause}"):
        playout.Game2048Solver().choose(board)
