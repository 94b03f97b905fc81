"""Reads the files that `go-label` writes, and draws batches from them."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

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


def layout(size: int) -> dict[str, tuple[torch.dtype, int]]:
    """A record's fields in order, each with its type and count. PyTorch computes only with signed integers."""
    area = size * size
    return {
        "globals": (torch.float32, GLOBAL),
        "outcomes": (torch.float32, 3),
        "scores": (torch.float32, 3),
        "spatial": (torch.int32, area),
        "policy": (torch.int16, area + 1),
        "ownership": (torch.int8, area),
    }


def record_bytes(size: int) -> int:
    return sum(kind.itemsize * count for kind, count in layout(size).values())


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
    if path.stat().st_size != HEADER.size + count * record_bytes(size):
        raise InputError(f"{path} is cut short or corrupt: delete it, and run go-label again")
    return size, count


class Draw(NamedTuple):
    """A batch that is still packed, and so is quick to send to a GPU."""

    records: torch.Tensor  # [position, byte]
    size: int
    symmetry: int = 0

    def decode(self, device: torch.device | None = None) -> Batch:
        return decode(self.records.to(device), self.size, turn(self.size, self.symmetry).to(device))


def turn(size: int, symmetry: int) -> torch.Tensor:
    """For one of the eight symmetries: the move that comes to each place. The pass stays last."""
    board = torch.arange(size * size).view(size, size).rot90(symmetry % 4)
    return torch.cat([(board.T if symmetry >= 4 else board).flatten(), torch.tensor([size * size])])


def decode(records: torch.Tensor, size: int, order: torch.Tensor) -> Batch:
    """Unpacks `records` on their own device, with the moves in the `order` that `turn` gives."""
    fields, start = {}, 0
    for name, (kind, count) in layout(size).items():
        end = start + kind.itemsize * count
        fields[name], start = records[:, start:end].flatten().clone().view(kind).view(-1, count), end
    features = torch.arange(SPATIAL, dtype=torch.int32, device=records.device)
    bits = fields["spatial"].index_select(1, order[:-1]).view(-1, size, size, 1) >> features & 1
    policy = (fields["policy"].index_select(1, order).int() & 0xFFFF).float()
    return Batch(
        spatial=bits.float().permute(0, 3, 1, 2),
        globals=fields["globals"],
        policy=policy / policy.sum(dim=1, keepdim=True),
        outcomes=fields["outcomes"],
        scores=fields["scores"],
        ownership=fields["ownership"].index_select(1, order[:-1]).float() / 127,
    )


class Shards:
    """The shards in a folder. They stay on disk, so there may be more than fit in memory."""

    # A shard has only a few dozen games, so a batch mixes at least this many, and takes at most so many
    # points from each.
    SHARDS_IN_BATCH = 8
    POINTS_FROM_SHARD = 6000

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

    def draw(self, rng: np.random.Generator, points: int) -> Draw:
        """About `points / area` positions of one size. Every point on disk is as likely as another."""
        shares = np.array([self.positions(size) * size * size for size in self.sizes])
        size = int(rng.choice(self.sizes, p=shares / shares.sum()))
        counts = np.array([count for _, count in self.by_size[size]])
        mixed = max(self.SHARDS_IN_BATCH, points // self.POINTS_FROM_SHARD)
        each = max(1, round(points / size**2 / mixed))
        parts = []
        for index in rng.choice(len(counts), mixed, p=counts / counts.sum()):
            path, count = self.by_size[size][index]
            parts.append(read_records(path, size)[rng.integers(count, size=each)])
        return Draw(torch.from_numpy(np.concatenate(parts)), size, int(rng.integers(8)))

    def each(self, size: int, points: int) -> Iterator[Draw]:
        """All the positions of one size, in order."""
        step = max(1, points // size**2)
        for path, count in self.by_size[size]:
            for start in range(0, count, step):
                yield Draw(torch.tensor(read_records(path, size)[start : start + step]), size)


def read_records(path: Path, size: int) -> NDArray[np.uint8]:
    # Mapped anew for each use, since a map holds a file open and there may be thousands.
    return np.memmap(path, dtype=np.uint8, mode="r", offset=HEADER.size).reshape(-1, record_bytes(size))
