"""The `go-train` program, and the files that it writes."""

import json
import subprocess

import pytest
import torch
from conftest import B6, KATAGO, train, train_command

from go_train import export, start
from go_train.model import Network
from go_train.shards import GLOBAL, SPATIAL, Shards

STEPS = ["--steps", "120", "--save-every", "20", "--learning-rate", "0.02"]


@pytest.fixture(scope="module")
def finished(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    run = train(data, folder, *STEPS, "--test", data)
    assert run.returncode == 0, run.stderr
    return folder, [json.loads(line) for line in run.stdout.splitlines()]


def test_it_learns_and_compares_with_the_teacher(finished):
    *progress, seven, nine = finished[1]
    assert [line["step"] for line in progress] == [20, 40, 60, 80, 100, 120]
    assert progress[-1]["policy"] < 0.9 * progress[0]["policy"]
    assert progress[-1]["ownership"] < 0.8 * progress[0]["ownership"]
    assert (seven["size"], nine["size"]) == (7, 9)
    assert nine["same_first_choice"] > 3 / 82


def test_a_killed_run_goes_on_to_the_same_network(data, finished, tmp_path):
    with subprocess.Popen(train_command(data, tmp_path, *STEPS), stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    steps = [json.loads(line)["step"] for line in train(data, tmp_path, *STEPS).stdout.splitlines()]
    assert steps[0] > 20
    assert (tmp_path / "network.bin.gz").read_bytes() == (finished[0] / "network.bin.gz").read_bytes()


def test_a_refusal_names_its_cause_and_changes_nothing(data, finished, tmp_path):
    folder = finished[0]
    checkpoint = (folder / "checkpoint.pt").read_bytes()
    (tmp_path / "checkpoint.pt").write_bytes(checkpoint[:5000])
    for run, cause in [
        (train(data, folder, *STEPS, "--channels", "32"), "--channels 16, not 32"),
        (train(tmp_path, folder), "has no shards"),
        (train(data, tmp_path), "is corrupt"),
        (train(data, tmp_path / "new", "--from", B6), "not a network that go-train made"),
        (train(data, tmp_path / "new", "--from", folder / "checkpoint.pt"), "not a network that"),
        (train(data, tmp_path / "new", "--from", folder / "network.bin.gz", "--blocks", "4"), "even number"),
        (train(data, folder, "--device", "abacus"), "cannot use the device abacus"),
    ]:
        assert run.returncode == 1 and cause in run.stderr and "Traceback" not in run.stderr
    assert (folder / "checkpoint.pt").read_bytes() == checkpoint
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(("blocks", "channels"), [(3, 16), (5, 16), (3, 40)])
def test_a_network_that_is_read_and_grown_gives_the_same_answers(data, tmp_path, blocks, channels):
    torch.manual_seed(2)
    network, grown, file = Network(3, 16), Network(blocks, channels), tmp_path / "network.bin.gz"
    for parameter in network.parameters():
        parameter.data += 0.05 * torch.randn_like(parameter)
    file.write_bytes(export.to_bytes(network, "test"))
    start.copy(start.read(file), grown)
    batch = next(Shards(data).each(9, 2000)).decode()
    torch.testing.assert_close(
        *(one(batch.spatial, batch.globals) for one in (grown, network)), atol=1e-3, rtol=0
    )


def test_a_run_starts_from_an_earlier_network(data, finished, tmp_path):
    folder, (first, *_) = finished
    run = train(data, tmp_path, "--steps", "20", "--blocks", "1", "--from", folder / "network.bin.gz")
    assert json.loads(run.stdout)["policy"] < 0.95 * first["policy"]


def test_go_net_and_katago_give_the_answers_of_pytorch(tmp_path):
    torch.manual_seed(1)
    network = Network(4, 32)
    for parameter in network.parameters():
        parameter.data += 0.03 * torch.randn_like(parameter)
    file, record = tmp_path / "network.bin.gz", tmp_path / "game.sgf"
    file.write_bytes(export.to_bytes(network, "test"))
    record.write_text("(;SZ[9]KM[6.5]RU[Japanese];B[dc])")
    # The board, an enemy stone, and the last move. White's komi, with Black's stone. Territory, without seki.
    spatial, whole = torch.zeros(1, SPATIAL, 9, 9), torch.zeros(1, GLOBAL)
    spatial[0, 0], spatial[0, [2, 9], 2, 3] = 1, 1
    whole[0, 5], whole[0, [9, 10]] = 7.5 / 20, 1
    with torch.no_grad():
        output = network(spatial, whole)
    output.policy[0, 2 * 9 + 3] = -torch.inf
    win, loss, no_result = output.outcomes.softmax(1)[0].tolist()
    policy, ownership = output.policy.softmax(1)[0].tolist(), output.ownership.tanh()[0].tolist()
    lead = output.scores[0, 2].item() * (1 - no_result)

    ours = json.loads(subprocess.check_output(["go-engine", "evaluate", record, "--network", file, "--json"]))
    assert [share or 0 for share in ours["policy"]] == pytest.approx(policy, abs=1e-4)
    assert [-owner for owner in ours["ownership"]] == pytest.approx(ownership, abs=1e-3)
    assert [ours["winrate"], -ours["score"]] == pytest.approx([loss + no_result / 2, lead], abs=2e-3)

    config = (
        "rules=japanese,numSearchThreads=1,logToStderr=false,logAllGTPCommunication=false,logSearchInfo=false"
    )
    command = [
        KATAGO / "bin/katago",
        "gtp",
        "-config",
        "/dev/null",
        "-override-config",
        config,
        "-model",
        file,
    ]
    script = "boardsize 9\nkomi 6.5\nplay b D7\nkata-raw-nn 0\n"
    words = subprocess.check_output(command, input=script, text=True).replace("NAN", "0").split()

    def after(name, count=1):
        return [float(word) for word in words[words.index(name) + 1 :][:count]]

    assert after("policy", 81) + after("policyPass") == pytest.approx(policy, abs=1e-4)
    assert after("whiteOwnership", 81) == pytest.approx(ownership, abs=1e-3)
    assert after("whiteWin") + after("whiteLead") == pytest.approx([win, lead], abs=2e-3)
