"""The network, in the layers of KataGo's model version 8.

It has no batch norm, whose statistics would differ between sizes of board. Instead each block starts as the
identity, and the format's norms hold only a bias.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .shards import GLOBAL, SPATIAL

# The raw scores are in units of this many points.
SCORE_UNIT = 20.0
HEAD_CHANNELS = 16
VALUE_CHANNELS = 32
VALUE_HIDDEN = 64


class Output(NamedTuple):
    policy: Tensor  # Logits, with the pass last.
    outcomes: Tensor  # The logits of a win, a loss and no result.
    scores: Tensor  # The mean, its deviation and the lead, in points.
    ownership: Tensor  # Before tanh.


class Conv(nn.Module):
    """A convolution or, with a side of 0, a dense layer. Its weights are a matrix, as Muon needs."""

    def __init__(self, inputs: int, outputs: int, side: int, gain: float = 2.0, bias: bool = True) -> None:
        super().__init__()
        self.inputs, self.outputs, self.side = inputs, outputs, side
        terms = inputs * max(side, 1) ** 2
        self.weight = nn.Parameter(torch.randn(outputs, terms) * (gain / terms) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(outputs)) if bias else None

    def forward(self, x: Tensor) -> Tensor:
        if self.side == 0:
            return functional.linear(x, self.weight, self.bias)
        filters = self.weight.view(self.outputs, self.side, self.side, self.inputs).permute(0, 3, 1, 2)
        return functional.conv2d(x, filters, self.bias, padding=self.side // 2)


def pool(x: Tensor, for_value: bool) -> Tensor:
    """Three numbers for each channel. Their factors tell the network the size of the board."""
    mean, offset = x.mean(dim=(2, 3)), x.shape[-1] - 14
    third = mean * (offset**2 / 100 - 0.1) if for_value else x.amax(dim=(2, 3))
    return torch.cat([mean, mean * offset / 10, third], dim=1)


class PoolingBias(nn.Module):
    """A convolution to which the whole board adds a bias."""

    def __init__(self, inputs: int, outputs: int, pooled: int, side: int) -> None:
        super().__init__()
        self.regular = Conv(inputs, outputs, side)
        self.pooled = Conv(inputs, pooled, side)
        self.to_bias = Conv(3 * pooled, outputs, 0, gain=0.1, bias=False)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        pooled = pool(self.pooled(x).relu_(), for_value=False)
        return self.regular(x) + self.to_bias(pooled)[:, :, None, None], pooled


class Block(nn.Module):
    def __init__(self, channels: int, pools: bool) -> None:
        super().__init__()
        # go-net's kernels take channels in sixteens.
        pooled = min(16 * max(1, channels // 48), channels // 2)
        inner = channels - pooled if pools else channels
        self.first = PoolingBias(channels, inner, pooled, 3) if pools else Conv(channels, inner, 3)
        self.last = Conv(inner, channels, 3, gain=0.0)

    def forward(self, x: Tensor) -> Tensor:
        middle = self.first(x.relu())
        change: Tensor = self.last((middle[0] if isinstance(middle, tuple) else middle).relu_())
        return change.add_(x)


class Network(nn.Module):
    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
        self.channels = channels
        self.spatial = Conv(SPATIAL, channels, 3, gain=4.0, bias=False)
        self.globals = Conv(GLOBAL, channels, 0, gain=1.0, bias=False)
        # Every other block pools, counted from the last but one.
        pools = [index > 0 and (blocks - index) % 2 == 0 for index in range(blocks)]
        self.blocks = nn.ModuleList(Block(channels, one) for one in pools)
        self.policy = PoolingBias(channels, HEAD_CHANNELS, HEAD_CHANNELS, 1)
        self.points = Conv(HEAD_CHANNELS, 1, 1, gain=0.1, bias=False)
        self.passing = Conv(3 * HEAD_CHANNELS, 1, 0, gain=0.1, bias=False)
        self.value = Conv(channels, VALUE_CHANNELS, 1)
        self.hidden = Conv(3 * VALUE_CHANNELS, VALUE_HIDDEN, 0)
        self.outcomes = Conv(VALUE_HIDDEN, 3, 0, gain=0.1)
        self.scores = Conv(VALUE_HIDDEN, 3, 0, gain=0.1)
        self.ownership = Conv(VALUE_CHANNELS, 1, 1, gain=0.1, bias=False)

    def forward(self, spatial: Tensor, globals: Tensor) -> Output:
        x = self.spatial(spatial) + self.globals(globals)[:, :, None, None]
        for block in self.blocks:
            x = block(x)
        x = x.relu()
        policy, pooled = self.policy(x)
        value = self.value(x).relu_()
        points, ownership = self.points(policy.relu_()).flatten(1), self.ownership(value).flatten(1)
        # A point of score is too fine for bfloat16.
        with torch.autocast(x.device.type, enabled=False):
            hidden = self.hidden(pool(value.float(), for_value=True)).relu()
            mean, deviation, lead = self.scores(hidden).unbind(dim=1)
            scores = SCORE_UNIT * torch.stack([mean, functional.softplus(deviation), lead], dim=1)
            logits = torch.cat([points.float(), self.passing(pooled.float())], dim=1)
            return Output(logits, self.outcomes(hidden), scores, ownership.float())
