"""Replays a step of training as a CUDA graph. Python would take longer to launch its kernels than they run."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from .shards import Batch, Draw, decode, turn


class _Graph(NamedTuple):
    """A recorded step, with the tensors that it reads and writes."""

    graph: torch.cuda.CUDAGraph
    records: Tensor
    order: Tensor
    result: Tensor


class Graphs:
    """One graph for each size of board. They share their memory, since one runs at a time."""

    def __init__(self, learn: Callable[[Batch], Tensor], device: torch.device) -> None:
        self.learn, self.device = learn, device
        self.graphs: dict[int, _Graph] = {}
        self.orders: dict[int, Tensor] = {}
        self.pool = torch.cuda.graph_pool_handle()
        self.stream = torch.cuda.Stream(device)  # type: ignore[no-untyped-call]

    def step(self, draw: Draw) -> Tensor:
        """Does what `learn(draw.decode(device))` does."""
        with torch.cuda.device(self.device):
            if draw.size not in self.graphs:
                return self._record(draw)
            graph, records, order, result = self.graphs[draw.size]
            records.copy_(draw.records, non_blocking=True)
            order.copy_(self.orders[draw.size][draw.symmetry])
            graph.replay()
            return result.clone()

    def _record(self, draw: Draw) -> Tensor:
        orders = torch.stack([turn(draw.size, symmetry) for symmetry in range(8)]).to(self.device)
        records, order = draw.records.to(self.device), orders[draw.symmetry].clone()
        # A recording runs nothing. So this is the real step, in which libraries also set themselves up.
        torch.cuda.synchronize()
        with torch.cuda.stream(self.stream):
            first = self.learn(decode(records, draw.size, order))
        graph = torch.cuda.CUDAGraph()
        # The loader's thread goes on pinning memory meanwhile.
        with torch.cuda.graph(graph, self.pool, self.stream, capture_error_mode="thread_local"):
            result = self.learn(decode(records, draw.size, order))
        self.graphs[draw.size], self.orders[draw.size] = _Graph(graph, records, order, result), orders
        return first
