"""Writes a network as a `.bin.gz` file of KataGo's model version 8."""

import gzip

import torch
from torch import Tensor

from .model import Block, Conv, Network, PoolingBias
from .shards import GLOBAL, SPATIAL

MODEL_VERSION = 8
EPSILON = 2.0**-20


def to_bytes(network: Network, name: str) -> bytes:
    writer = _Writer()
    with torch.no_grad():
        writer.network(network, name)
    return gzip.compress(bytes(writer.file), mtime=0)


class _Writer:
    """The format has no bias in a convolution, so each goes into the norm that follows it."""

    def __init__(self) -> None:
        self.file = bytearray()
        self.layers = 0

    def network(self, network: Network, name: str) -> None:
        width = network.channels
        blocks = [block for block in network.blocks if isinstance(block, Block)]
        pooling = [block.first.pooled.outputs for block in blocks if isinstance(block.first, PoolingBias)]
        pooled = pooling[0] if pooling else width // 2
        self.words(name, MODEL_VERSION, SPATIAL, GLOBAL)
        self.words("trunk", len(blocks), width, width, width - pooled, pooled, pooled)
        self.weights(network.spatial)
        self.weights(network.globals)
        # What the blocks so far have added to every point of the trunk.
        offset = torch.zeros(width)
        for block in blocks:
            self.words("gpool_block" if isinstance(block.first, PoolingBias) else "ordinary_block")
            self.layer("block")
            self.norm(offset)
            self.first(block.first)
            self.weights(block.last)
            offset = offset + _bias(block.last)
        self.norm(offset)

        self.words("policy")
        self.first(network.policy)
        self.weights(network.points)
        self.weights(network.passing)

        self.words("value")
        self.first(network.value)
        self.biased(network.hidden.weight, _bias(network.hidden))
        self.layer("relu")
        self.biased(network.outcomes.weight, _bias(network.outcomes))
        # The fourth output, the time until the result is clear, is not trained.
        scores = network.scores
        self.biased(_padded(scores.weight), _padded(_bias(scores)))
        self.weights(network.ownership)

    def first(self, layer: Conv | PoolingBias) -> None:
        """A layer, and the ReLU after it."""
        if isinstance(layer, Conv):
            self.weights(layer)
            self.norm(_bias(layer))
            return
        self.weights(layer.regular)
        self.first(layer.pooled)
        self.weights(layer.to_bias)
        self.norm(_bias(layer.regular))

    def weights(self, layer: Conv) -> None:
        if layer.side == 0:
            self.layer("dense", layer.inputs, layer.outputs)
        else:
            self.layer("conv", layer.side, layer.side, layer.inputs, layer.outputs, 1, 1)
        self.array(layer.weight.T)

    def biased(self, weight: Tensor, bias: Tensor) -> None:
        self.layer("dense", weight.shape[1], len(bias))
        self.array(weight.T)
        self.layer("bias", len(bias))
        self.array(bias)

    def norm(self, bias: Tensor) -> None:
        """`relu(x + bias)`, as a batch norm of mean 0 and variance 1 without a scale."""
        self.layer("norm", len(bias), f"{EPSILON:.20f}", 0, 1)
        for array in [torch.zeros(len(bias)), torch.full([len(bias)], 1 - EPSILON), bias]:
            self.array(array)
        self.layer("relu")

    def layer(self, kind: str, *numbers: int | str) -> None:
        self.layers += 1
        self.words(f"{kind}{self.layers}", *numbers)

    def words(self, *words: int | str) -> None:
        self.file += "".join(f"{word}\n" for word in words).encode()

    def array(self, numbers: Tensor) -> None:
        self.file += b"@BIN@" + numbers.detach().cpu().numpy().astype("<f4").tobytes() + b"\n"


def _bias(layer: Conv) -> Tensor:
    return torch.zeros(layer.outputs) if layer.bias is None else layer.bias.cpu()


def _padded(rows: Tensor) -> Tensor:
    return torch.cat([rows, torch.zeros_like(rows[:1])])
