"""The fast ways to take a step, beside the plain ones."""

import pytest
import torch

from go_train.muon import BatchedMuon
from go_train.shards import InputError, Shards
from go_train.training import Recipe, Run


def test_batched_muon_takes_the_steps_of_pytorchs():
    torch.manual_seed(1)
    starts = [torch.randn(shape) for shape in [(16, 48), (16, 48), (40, 8), (8, 8)]]
    ours, plain = ([torch.nn.Parameter(start.clone()) for start in starts] for _ in range(2))
    batched = BatchedMuon(ours, 0.5)
    batched.param_groups[0]["lr"] = torch.tensor(0.1)
    reference = torch.optim.Muon(plain, 0.1, 0.5, adjust_lr_fn="match_rms_adamw")
    for _ in range(4):
        for one, other in zip(ours, plain, strict=True):
            one.grad = torch.randn_like(one)
            other.grad = one.grad.clone()
        batched.step()
        reference.step()
    # Both round to bfloat16, though not in the same order.
    for start, one, other in zip(starts, ours, plain, strict=True):
        assert (one - other).norm() < 0.02 * (other - start).norm()


def test_a_step_that_is_not_finite_is_named(data):
    run = Run(Recipe(1, 8, 800, 0.01, 0), torch.device("cpu"), False)
    run.advance(Shards(data), 3, 10, lambda: None)
    run.network.hidden.bias.data[0] = torch.nan
    with pytest.raises(InputError, match="step 3 is not finite"):
        run.advance(Shards(data), 6, 10, lambda: None)


@pytest.mark.gpu
def test_graphs_learn_as_plain_steps_do(data):
    runs = [Run(Recipe(3, 16, 2000, 0.02, 0), torch.device("cuda"), False) for _ in range(2)]
    runs[1].graphs = None
    first = [run.advance(Shards(data), 40, 120, lambda: None) for run in runs]
    last = [run.advance(Shards(data), 120, 120, lambda: None) for run in runs]
    assert first[0] == pytest.approx(first[1], rel=0.01)
    assert last[0] == pytest.approx(last[1], rel=0.05)
    assert last[0]["policy"] < 0.9 * first[0]["policy"]
