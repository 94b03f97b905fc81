"""Takes a run's first weights from a network that an earlier run exported, which may have another size."""

import gzip
import zlib
from io import BytesIO
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from .export import EPSILON
from .model import Block, Conv, Network, PoolingBias
from .shards import InputError


def read(path: Path) -> Network:
    try:
        with torch.no_grad():
            return _Reader(gzip.decompress(path.read_bytes())).network()
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path} is corrupt, or not a network that go-train made") from error


def copy(source: Network, target: Network) -> None:
    """Fills a new `target` with what fits of `source`. If all fits, it gives the same answers."""
    if (len(source.blocks) - len(target.blocks)) % 2:
        raise InputError(
            f"--from has {len(source.blocks)} blocks, and --blocks must differ from that by an even number"
        )
    layers = dict(source.named_modules())
    for name, new in target.named_modules():
        old = layers.get(name)
        if isinstance(new, Conv) and isinstance(old, Conv):
            # A pooling's three numbers lie as a filter's taps do.
            taps = 3 if name.endswith("to_bias") else max(new.side, 1) ** 2
            kept = old.weight.data.view(old.outputs, taps, -1)[: new.outputs]
            rows = new.weight.data.view(new.outputs, taps, -1)[: old.outputs]
            # The old channels start out deaf to the new ones.
            rows.zero_()[..., : kept.shape[2]] = kept[..., : rows.shape[2]]
            if new.bias is not None and old.bias is not None:
                new.bias.data[: old.outputs] = old.bias.data[: new.outputs]


class _Reader:
    """Undoes `export`, layer by layer."""

    def __init__(self, contents: bytes) -> None:
        self.file = BytesIO(contents)

    def network(self) -> Network:
        header = [self.file.readline() for _ in range(7)]
        blocks, channels = map(int, header[5:])
        # A corrupt header must not take all memory. A block has more weights than this.
        if blocks < 1 or channels < 8 or 9 * blocks * channels**2 > len(self.file.getvalue()):
            raise ValueError
        network = Network(blocks, channels)
        self.weights(network.spatial)
        self.weights(network.globals)
        offset = self.norm(channels)
        for block in network.blocks:
            assert isinstance(block, Block)
            self.first(block.first)
            self.weights(block.last)
            before, offset = offset, self.norm(channels)
            _set(block.last.bias, offset - before)
        self.first(network.policy)
        self.weights(network.points)
        self.weights(network.passing)
        self.first(network.value)
        self.biased(network.hidden, network.hidden.outputs)
        self.biased(network.outcomes, network.outcomes.outputs)
        self.biased(network.scores, network.scores.outputs + 1)
        self.weights(network.ownership)
        return network

    def first(self, layer: Conv | PoolingBias) -> None:
        if isinstance(layer, Conv):
            self.weights(layer)
            _set(layer.bias, self.norm(layer.outputs))
            return
        self.weights(layer.regular)
        self.first(layer.pooled)
        self.weights(layer.to_bias)
        _set(layer.regular.bias, self.norm(layer.regular.outputs))

    def weights(self, layer: Conv) -> None:
        _set(layer.weight, self.array(layer.weight.numel()).view(-1, layer.outputs).T)

    def biased(self, layer: Conv, stored: int) -> None:
        _set(layer.weight, self.array(layer.inputs * stored).view(-1, stored).T[: layer.outputs])
        _set(layer.bias, self.array(stored)[: layer.outputs])

    def norm(self, channels: int) -> Tensor:
        mean, variance, bias = (self.array(channels) for _ in range(3))
        if mean.any() or (variance != 1 - EPSILON).any():
            raise ValueError
        return bias

    def array(self, count: int) -> Tensor:
        self.file.seek(self.file.getvalue().index(b"@BIN@", self.file.tell()) + len(b"@BIN@"))
        numbers = np.frombuffer(self.file.read(4 * count), "<f4", count)
        if self.file.read(1) != b"\n" or not np.isfinite(numbers).all():
            raise ValueError
        return torch.from_numpy(numbers.astype(np.float32))


def _set(parameter: Tensor | None, numbers: Tensor) -> None:
    assert parameter is not None
    parameter.copy_(numbers)
