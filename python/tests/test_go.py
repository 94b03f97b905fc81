"""Games, records and playouts."""

import copy

import numpy as np
import pytest

import playout


def test_a_game_equals_the_environment():
    game, env = (
        playout.GoGame(5, komi=0.5),
        playout.GoEnv(5, 1, 0.5, ko="positional", max_moves=999, autoreset="next_step"),
    )
    observations, legal = env.reset()
    while not game.is_over:
        np.testing.assert_equal((game.observation(), game.legal()), (observations[0], legal[0]))
        actions = env.sample()
        game.play(actions[0])
        observations, legal, rewards, _ = env.step(actions)
    assert rewards[0, 0] == np.sign(game.score())


def test_moves_copies_and_undo():
    game = playout.GoGame(9)
    game.play("a9")
    kept = copy.deepcopy(game)
    game.play(80)
    assert (game.moves, game.vertex(80), game.action("pass")) == ([("black", 0), ("white", 80)], "J1", 81)
    assert game.board()[[0, 8], [0, 8]].tolist() == [1, -1]
    for move, cause in [
        ("A9", "cannot play A9"),
        ("T19", "off the 9x9 board"),
        ("D", '"D"'),
        (82, "0 to 81"),
        (-1, "-1"),
    ]:
        with pytest.raises(playout.IllegalActionError, match=cause):
            game.play(move)
    with pytest.raises(TypeError):
        game.play(1.5)
    game.undo()
    assert (game.moves, game.to_move) == (kept.moves, "white")
    with pytest.raises(ValueError, match="no move"):
        playout.GoGame().undo()


def test_a_game_from_a_board():
    board = np.array([[0, 1, 0], [0, 1, -1], [0, 1, 0]])
    game = playout.GoGame.from_board(board.T, "white", komi=0)
    assert np.array_equal(game.board(), board.T) and (game.to_move, game.score()) == ("white", 5)
    for bad, cause in [(board[:2], "square"), (2 * board, "not 2"), (np.ones((3, 3), int), "libert")]:
        with pytest.raises(ValueError, match=cause):
            playout.GoGame.from_board(bad)


def test_records(tmp_path):
    path = tmp_path / "game.sgf"
    path.write_bytes("(;SZ[9]HA[2]RU[jp]PB[Zoé]AB[cc][gg];W[ee]C[hi];B[])(;SZ[5]KM[6,5])".encode("latin-1"))
    record = playout.GoRecord.read(path)
    assert (len(record), record.properties()["PB"], record.game(index=1).komi) == (2, ["Zoé"], 6.5)
    assert str(playout.GoRecord(str(record))) == str(record) and "C[hi]" in str(record)
    game = record.game()
    assert (game.moves, game.komi, game.rules.lower()) == ([("white", 40), ("black", 81)], 0.5, "japanese")
    assert record.game(1).to_move == "black"
    for game in (record.game(), record.game(rules="chinese")):
        again = playout.GoRecord(game.to_sgf()).game()
        assert (again.moves, again.score(), again.rules) == (game.moves, game.score(), game.rules)
    for options, cause in [
        ({"moves": 3}, "moves is from 0 to 2"),
        ({"moves": -1}, "not -1"),
        ({"index": 2}, "index"),
    ]:
        with pytest.raises(ValueError, match=cause):
            record.game(**options)


def test_bad_records(tmp_path):
    with pytest.raises(FileNotFoundError):
        playout.GoRecord.read(tmp_path / "none.sgf")
    with pytest.raises(ValueError, match="GoRecord: "):
        playout.GoRecord("no game")
    with pytest.raises(ValueError, match="move 2"):
        playout.GoRecord("(;SZ[9];B[aa];W[aa])").game()
    with pytest.raises(ValueError, match="komi"):
        playout.GoRecord("(;KM[lots])").game()
    with pytest.warns(UserWarning, match="house"):
        playout.GoRecord("(;RU[house])").game()


def test_playouts_count_each_game_with_its_own_komi():
    walls = np.tile([0, 1, 1, -1, -1], (5, 1))
    walls[[1, 3], 0], walls[[1, 3], 4] = 1, 0
    games = [playout.GoGame.from_board(walls, komi=komi) for komi in (0.5, 0.5, 5, 7.5)]
    found = playout.playouts(games, 10, ownership=True)
    assert (found.black_wins.tolist(), found.white_wins.tolist()) == ([10, 10, 0, 0], [0, 0, 0, 10])
    assert found.score.tolist() == [4.5, 4.5, 0, -2.5]
    assert (found.ownership == [1, 1, 1, -1, -1]).all()


@pytest.mark.parametrize("count", [100, 3000, 10_000])
def test_playouts_depend_on_the_seed_and_not_on_the_threads(count):
    games = [playout.GoGame(5)] * 5
    one, three, other = (
        playout.playouts(games, count, seed=seed, threads=threads)
        for seed, threads in [(1, 1), (1, 3), (2, 1)]
    )
    assert one.score.tolist() == three.score.tolist() != other.score.tolist()
    assert (
        (one.black_wins + one.white_wins == count).all() and len(set(one.score)) > 1 and one.ownership is None
    )


def test_playouts_refuse_mixed_sizes():
    with pytest.raises(ValueError, match="game 1 has another size"):
        playout.playouts([playout.GoGame(5), playout.GoGame(7)], 1)
