"""Files that released versions wrote must keep opening. Add samples here; never change one."""

import json
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent
RUNS = {
    "ant-1": "ant evolve --population 20 --islands 2 --migrate-every 3 --migrants 1",
    "paper-1": "np train --population 9",
}


@pytest.mark.parametrize("name", RUNS)
def test_a_run_verifies_and_its_checkpoint_continues(evopulse, tmp_path, name):
    shutil.copytree(STORED / name, tmp_path / name)
    assert evopulse.json("verify", name)["identical"]
    job = [*RUNS[name].split(), "--generations", 6]
    assert evopulse.json(*job, "--out", name, "--resume")["history"] == evopulse.json(*job)["history"]


def test_a_boosted_checkpoint_gives_back_its_model(evopulse, tmp_path):
    (tmp_path / "run").mkdir()
    shutil.copy(STORED / "boosted-1/checkpoint.bin", tmp_path / "run")
    evopulse(
        "np", "train", STORED / "signals.csv", "--programs-per-class", 1, "--max-nodes", 3, "--out", "run", "--resume"
    )
    for file in ("model.json", "history.csv"):
        assert (tmp_path / "run" / file).read_bytes() == (STORED / "boosted-1" / file).read_bytes()


def test_an_ant_scores_as_it_did(evopulse):
    (results,) = json.loads((STORED / "ant-1/run.json").read_text())["results"]
    assert evopulse.json("ant", "score", STORED / "ant-1/best.json")["scores"] == [results["best_score"]]


def test_a_model_labels_its_signals(evopulse):
    assert (
        evopulse("np", "predict", STORED / "boosted-1/model.json", STORED / "signals.csv").split()
        == ["flat", "step"] * 6
    )


def test_programs_respond(evopulse, tmp_path):
    (tmp_path / "signal.csv").write_text("a,20,40,30\nb,90,90,90\n")
    assert evopulse.json("np", "score", STORED / "programs-1.json", "signal.csv")["responses"] == [[20, 60]]


def test_claims_keep_their_keys(evopulse, tmp_path):
    evopulse("reproduce", "irnp", "--repeats", 1, "--out", "now")
    now, stored = (json.loads(file.read_text()) for file in (tmp_path / "now/claims.json", STORED / "claims-1.json"))
    assert stored.keys() <= now.keys()
    assert stored["claims"][0].keys() <= now["claims"][0].keys()
