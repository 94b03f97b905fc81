from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, Literal, Self, SupportsIndex, TypeAlias, final, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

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
__version__: str

_Bools: TypeAlias = NDArray[np.bool_]
_Path: TypeAlias = str | PathLike[str]
_Autoreset: TypeAlias = Literal["same_step", "next_step"]
_Color: TypeAlias = Literal["black", "white"]

class IllegalActionError(ValueError): ...

@disjoint_base
class Env:
    def reset(
        self, seed: int | Sequence[int] | NDArray[np.integer[Any]] | None = None
    ) -> tuple[_Bools, _Bools]: ...
    def step(self, actions: ArrayLike) -> tuple[_Bools, _Bools, NDArray[np.float32], _Bools]: ...
    def sample(self) -> NDArray[np.int64]: ...
    @property
    def games(self) -> int: ...
    @property
    def action_count(self) -> int: ...
    @property
    def observation_shape(self) -> tuple[int, ...]: ...

@final
class GoEnv(Env):
    def __new__(
        cls,
        size: int = 9,
        games: int = 1024,
        komi: float = 7.5,
        seed: int = 0,
        threads: int = 1,
        *,
        ko: Literal["simple", "positional", "situational"] = "simple",
        max_moves: int | None = None,
        autoreset: _Autoreset = "same_step",
    ) -> Self: ...
    @property
    def size(self) -> int: ...
    @property
    def komi(self) -> float: ...

@final
class Game2048Env(Env):
    def __new__(
        cls,
        games: int = 1024,
        seed: int = 0,
        threads: int = 1,
        *,
        ignore_illegal: bool = False,
        autoreset: _Autoreset = "same_step",
    ) -> Self: ...

@final
class GdlEnv(Env):
    def __new__(
        cls,
        rules: _Path | bytes,
        games: int = 1024,
        seed: int = 0,
        threads: int = 1,
        *,
        memory: int = 512,
        autoreset: _Autoreset = "same_step",
    ) -> Self: ...
    @property
    def roles(self) -> list[str]: ...
    @property
    def facts(self) -> list[str]: ...
    @property
    def moves(self) -> list[list[str]]: ...

@final
class GoGame:
    def __new__(cls, size: int = 9, komi: float = 7.5, rules: str = "chinese") -> Self: ...
    @staticmethod
    def from_board(
        board: ArrayLike, to_move: _Color = "black", komi: float = 7.5, rules: str = "chinese"
    ) -> GoGame: ...
    def play(self, action: SupportsIndex | str, /) -> None: ...
    def undo(self) -> None: ...
    def action(self, vertex: str, /) -> int: ...
    def vertex(self, action: SupportsIndex, /) -> str: ...
    @property
    def size(self) -> int: ...
    @property
    def komi(self) -> float: ...
    @property
    def rules(self) -> str: ...
    @property
    def to_move(self) -> _Color: ...
    @property
    def moves(self) -> list[tuple[_Color, int]]: ...
    @property
    def is_over(self) -> bool: ...
    def board(self) -> NDArray[np.int8]: ...
    def legal(self) -> _Bools: ...
    def observation(self) -> _Bools: ...
    def score(self) -> float: ...
    def to_sgf(self) -> str: ...
    def copy(self) -> GoGame: ...
    def __copy__(self) -> GoGame: ...
    def __deepcopy__(self, _memo: object, /) -> GoGame: ...

@final
class GoRecord:
    def __new__(cls, data: str | bytes) -> Self: ...
    @staticmethod
    def read(path: _Path) -> GoRecord: ...
    def properties(self, index: int = 0) -> dict[str, list[str]]: ...
    def game(
        self, moves: int | None = None, *, index: int = 0, komi: float | None = None, rules: str | None = None
    ) -> GoGame: ...
    def __len__(self) -> int: ...

@final
class GoPlayouts:
    @property
    def black_wins(self) -> NDArray[np.int64]: ...
    @property
    def white_wins(self) -> NDArray[np.int64]: ...
    @property
    def score(self) -> NDArray[np.float64]: ...
    @property
    def ownership(self) -> NDArray[np.float32] | None: ...

def playouts(
    games: Sequence[GoGame],
    count: int,
    *,
    policy: Literal["uniform", "liberty", "pattern"] = "uniform",
    ownership: bool = False,
    seed: int = 0,
    threads: int = 1,
) -> GoPlayouts: ...

@final
class GoAnalysis:
    @property
    def action(self) -> int: ...
    @property
    def win_rate(self) -> float: ...
    @property
    def score(self) -> float: ...
    @property
    def variation(self) -> list[int]: ...
    @property
    def visits(self) -> NDArray[np.int64]: ...
    @property
    def win_rates(self) -> NDArray[np.float32]: ...
    @property
    def ownership(self) -> NDArray[np.float32] | None: ...

@final
class GoCount:
    @property
    def score(self) -> float: ...
    @property
    def result(self) -> str: ...
    @property
    def dead(self) -> list[int]: ...
    @property
    def ownership(self) -> NDArray[np.int8]: ...

@final
class GoEngine:
    def __new__(
        cls,
        evaluator: Literal["network", "playouts"]
        | Callable[[_Bools], tuple[ArrayLike, ArrayLike]] = "network",
        *,
        network: _Path | None = None,
        visits: int | None = None,
        seconds: float | None = None,
        level: int = 10,
        threads: int = 1,
        seed: int = 0,
        batch: int | None = None,
        puct: dict[str, float] | None = None,
    ) -> Self: ...
    @overload
    def choose(self, game: GoGame, *, resign: Literal[False] = False) -> int: ...
    @overload
    def choose(self, game: GoGame, *, resign: bool) -> int | None: ...
    def analyze(self, game: GoGame) -> GoAnalysis: ...
    def analyze_many(self, games: Sequence[GoGame]) -> list[GoAnalysis]: ...
    def count(self, game: GoGame) -> GoCount: ...

@final
class Game2048Solver:
    def __new__(
        cls,
        *,
        depth: int | None = None,
        seconds: float | None = None,
        threads: int = 1,
        evaluator: Literal["learned", "heuristic"] = "learned",
        weights: _Path | None = None,
    ) -> Self: ...
    def choose(self, board: ArrayLike | str) -> int | None: ...
    def values(self, board: ArrayLike | str) -> NDArray[np.float64]: ...
