"""go-label's shards, and how they are read."""

import json
import shutil
import subprocess

import pytest
import torch
from conftest import B6, label

from go_train.shards import InputError, Shards


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_run_that_goes_on_gives_the_same_shards(data, tmp_path):
    label(tmp_path, "--shards", "2", "--threads", "1")
    first = min(tmp_path.iterdir())
    # What a kill leaves.
    first.rename(f"{first}.part")
    assert "in 3 shards, and kept 1" in label(tmp_path, "--shards", "4").stderr
    assert contents(tmp_path) == contents(data)


def test_another_seed_gives_other_games(data, tmp_path):
    label(tmp_path, "--shards", "1", "--seed", "1")
    assert set(contents(tmp_path).values()).isdisjoint(contents(data).values())


def test_labels_are_for_the_side_to_move_and_fit_the_inputs(data):
    batch = next(Shards(data).each(9, 10**6)).decode()
    own, theirs = (batch.spatial[:, feature].flatten(1) for feature in (1, 2))
    assert batch.spatial[:, 0].min() == 1
    assert (batch.policy[:, :-1] * (own + theirs)).max() == 0
    assert (batch.ownership * own).sum() > 0 > (batch.ownership * theirs).sum()
    leads = batch.scores[:, 2]
    assert torch.corrcoef(torch.stack([leads.sign(), batch.outcomes[:, 0]]))[0, 1] > 0.8
    assert torch.allclose(batch.outcomes.sum(1), torch.tensor(1.0), atol=1e-4)


def test_the_first_label_is_the_teachers_answer(data, tmp_path):
    batch = next(Shards(data).each(9, 81)).decode()
    rules = "Japanese" if batch.globals[0, 9] else "Chinese"
    record = tmp_path / "empty.sgf"
    record.write_text(f"(;SZ[9]RU[{rules}]KM[{round(-20 * batch.globals[0, 5].item(), 1)}])")
    answer = json.loads(subprocess.check_output(["go-engine", "evaluate", record, "--network", B6, "--json"]))
    # The label is for another symmetry, and perhaps another ko rule.
    assert batch.outcomes[0, 0].item() == pytest.approx(answer["winrate"], abs=0.05)
    assert batch.scores[0, 2].item() == pytest.approx(answer["score"], abs=0.5)
    assert batch.policy[0].max().item() == pytest.approx(max(answer["policy"]), abs=0.05)


def test_each_symmetry_turns_inputs_and_labels_together(data):
    draw = next(Shards(data).each(7, 10**6))
    plain, boards = draw.decode(), set()
    for symmetry in range(8):
        batch = draw._replace(symmetry=symmetry).decode()
        boards.add(batch.spatial.numpy().tobytes())
        stones = [one.spatial[:, 1].flatten(1) for one in (plain, batch)]
        assert torch.allclose(
            (plain.ownership * stones[0]).sum(1), (batch.ownership * stones[1]).sum(1), atol=1e-4
        )
        assert (batch.policy[:, :-1] * stones[1]).max() == 0
        assert torch.allclose(batch.policy[:, -1], plain.policy[:, -1])
    assert len(boards) == 8


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: whole[:-1], "cut short"),
        (lambda whole: b"", "not a shard"),
        (lambda whole: whole[:8] + b"\2" + whole[9:], "has version 2"),
        (lambda whole: whole[:12] + b"\x63" + whole[13:], "size 99"),
    ],
)
def test_a_bad_shard_is_named(data, tmp_path, damage, cause):
    shutil.copytree(data, tmp_path, dirs_exist_ok=True)
    (tmp_path / "bad.shard").write_bytes(damage(min(data.iterdir()).read_bytes()))
    with pytest.raises(InputError, match=f"bad.shard.*{cause}"):
        Shards(tmp_path)
