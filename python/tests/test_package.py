"""The docstrings and the example."""

import doctest
import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest

import playout.gymnasium
import playout.pettingzoo

FOLDER = Path(__file__).parent.parent


@pytest.mark.parametrize("module", [playout, playout.gymnasium, playout.pettingzoo])
def test_docstrings_are_there_and_their_examples_hold(module):
    failed, attempted = doctest.testmod(module)
    assert failed == 0 < attempted
    for item in (getattr(module, name) for name in module.__all__ if not name.startswith("_")):
        members = (
            [member for name, member in vars(item).items() if name[0] != "_"] if inspect.isclass(item) else []
        )
        assert all(one.__doc__ for one in [item, *members]), item


def test_the_readmes_examples_hold():
    failed, attempted = doctest.testfile(str(FOLDER / "README.md"), module_relative=False)
    assert failed == 0 < attempted


def test_alphazero_plays_and_trains_a_round(tmp_path):
    command = [
        sys.executable,
        FOLDER / "examples/alphazero.py",
        "--minutes",
        "0.001",
        "--games",
        "8",
        "--out",
        tmp_path / "w",
    ]
    first, last = map(json.loads, subprocess.check_output(command).splitlines())
    # Equal priors would have a loss of ln 26 = 3.26, and an even value 1 more.
    assert (first["games"], last["games"]) == (0, 8) and last["loss"] < 4
    assert (tmp_path / "w").exists()
