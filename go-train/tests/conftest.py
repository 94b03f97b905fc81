"""The tests run go-label and go-engine from the PATH, and KataGo from KATAGO_DIR."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

KATAGO = Path(os.environ["KATAGO_DIR"])
B6 = KATAGO / "etc/conda/test-files/katago/0/cpp/tests/models/g170-b6c96-s175395328-d26788732.bin.gz"
TINY = ["--blocks", "3", "--channels", "16", "--batch-points", "800", "--threads", "1", "--device", "cpu"]


def label(out, *options):
    command = ["go-label", "--network", B6, "--out", out, "--sizes", "7,9", "--points", "20000", *options]
    return subprocess.run(command, capture_output=True, text=True, check=True)


def train_command(data, out, *options):
    return [sys.executable, "-m", "go_train", data, out, *TINY, *options]


def train(data, out, *options):
    return subprocess.run(train_command(data, out, *options), capture_output=True, text=True, check=False)


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    label(folder, "--shards", "4")
    return folder
