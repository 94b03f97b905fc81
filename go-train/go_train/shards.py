"""Reads the files that `go-label` writes, and draws batches from them."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

SPATIAL = 22
GLOBAL = 19
HEADER = struct.Struct("<8sIII")
MAGIC = b"GO-SHARD"
VERSION = 1


class InputError(Exception):
    """Something that the user gave cannot be used. The text says why."""


@dataclass
class Batch:
    """Positions on one size of board, with the teacher's answers for the side to move."""

    spatial: torch.Tensor  # [position, feature, y, x]
    globals: torch.Tensor
    policy: torch.Tensor  # The pass is last.
    outcomes: torch.Tensor  # A win, a loss, no result.
    scores: torch.Tensor  # The mean, its deviation, the lead.
    ownership: torch.Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(getattr(self, field.name).to(device) for field in fields(self)))


def record_type(size: int) -> np.dtype[np.void]:
    area = size * size
    return np.dtype(
        [
            ("globals", "<f4", GLOBAL),
            ("outcomes", "<f4", 3),
            ("scores", "<f4", 3),
            ("spatial", "<u4", area),
            ("policy", "<u2", area + 1),
            ("ownership", "i1", area),
        ]
    )


def read_header(path: Path) -> tuple[int, int]:
    """The size of the board, and the count of positions."""
    with path.open("rb") as file:
        header = file.read(HEADER.size)
    if len(header) < HEADER.size or not header.startswith(MAGIC):
        raise InputError(f"{path} is not a shard of go-label's")
    _, version, size, count = HEADER.unpack(header)
    if version != VERSION:
        raise InputError(f"{path} has version {version}, and this program reads version {VERSION}")
    if not 2 <= size <= 19 or count == 0:
        raise InputError(f"{path} is corrupt: it claims {count} positions on a board of size {size}")
    if path.stat().st_size != HEADER.size + count * record_type(size).itemsize:
        raise InputError(f"{path} is cut short or corrupt: delete it, and run go-label again")
    return size, count


def decode(records: NDArray[np.void], size: int, symmetry: int = 0) -> Batch:
    """Unpacks `records`, all turned by one of the eight symmetries."""
    board = np.rot90(np.arange(size * size).reshape(size, size), symmetry % 4)
    order = (board.T if symmetry >= 4 else board).ravel()

    def floats(array: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(array.astype(np.float32, order="C"))

    packed = np.ascontiguousarray(records["spatial"][:, order]).view(np.uint8).reshape(-1, size, size, 4)
    bits = np.unpackbits(packed, axis=-1, count=SPATIAL, bitorder="little")
    policy = floats(records["policy"][:, np.append(order, size * size)])
    return Batch(
        spatial=floats(bits).permute(0, 3, 1, 2),
        globals=floats(records["globals"]),
        policy=policy / policy.sum(dim=1, keepdim=True),
        outcomes=floats(records["outcomes"]),
        scores=floats(records["scores"]),
        ownership=floats(records["ownership"][:, order]) / 127,
    )


class Shards:
    """The shards in a folder. They stay on disk, so there may be more than fit in memory."""

    # A batch mixes this many shards. Each has only a few dozen games.
    SHARDS_IN_BATCH = 8

    def __init__(self, folder: Path) -> None:
        self.by_size: dict[int, list[tuple[Path, int]]] = defaultdict(list)
        for path in sorted(path for path in folder.iterdir() if path.suffix == ".shard"):
            size, count = read_header(path)
            self.by_size[size].append((path, count))
        if not self.by_size:
            raise InputError(f"{folder} has no shards: make some with go-label")
        self.sizes = sorted(self.by_size)

    def positions(self, size: int) -> int:
        return sum(count for _, count in self.by_size[size])

    def draw(self, rng: np.random.Generator, points: int) -> Batch:
        """About `points / area` positions of one size. Every point on disk is as likely as another."""
        shares = np.array([self.positions(size) * size * size for size in self.sizes])
        size = int(rng.choice(self.sizes, p=shares / shares.sum()))
        counts = np.array([count for _, count in self.by_size[size]])
        each = max(1, round(points / size**2 / self.SHARDS_IN_BATCH))
        parts = []
        for index in rng.choice(len(counts), self.SHARDS_IN_BATCH, p=counts / counts.sum()):
            path, count = self.by_size[size][index]
            parts.append(read_records(path, size)[rng.integers(count, size=each)])
        return decode(np.concatenate(parts), size, int(rng.integers(8)))

    def each(self, size: int, points: int) -> Iterator[Batch]:
        """All the positions of one size, in order."""
        step = max(1, points // size**2)
        for path, count in self.by_size[size]:
            for start in range(0, count, step):
                yield decode(read_records(path, size)[start : start + step], size)


def read_records(path: Path, size: int) -> NDArray[np.void]:
    # Mapped anew for each use, since a map holds a file open and there may be thousands.
    return np.memmap(path, dtype=record_type(size), mode="r", offset=HEADER.size)
