import csv
import json
import math
import os
import subprocess

import pytest
from random_models import model_file, random_model, random_signals, ts_file


@pytest.fixture
def level_model(tmp_path):
    """Signals of 4 samples are "=high" if their mean is above 100, and "01A" otherwise."""
    return model_file(
        tmp_path,
        classes=["01A", "=high"],
        length=4,
        programs=[{"nodes": [{"function": "AVERAGE", "numbers": [0, 256]}]}],
        taps=[[0, 0, 0, [0, 1]]],
        biases=[0, -100 * 256],
        unit=1 / 256,
    )


def test_labels_scores_and_probabilities(evopulse, tmp_path, level_model):
    (tmp_path / "new.csv").write_text("98,99,97,98\n100,104,100,100\n")
    assert evopulse("np", "predict", level_model, "new.csv") == "01A\n=high\n"
    rows = list(csv.reader(evopulse("np", "predict", level_model, "new.csv", "--scores").splitlines()))
    assert rows == [["label", "01A", "'=high"], ["01A", "0", "-2"], ["'=high", "0", "1"]]
    result = evopulse.json("np", "predict", level_model, "new.csv", "--probabilities")
    assert (result["labels"], result["classes"], result["backend"]) == (["01A", "=high"], ["01A", "=high"], "cpu")
    assert result["probabilities"][1] == pytest.approx([1 / (1 + math.e), 1 / (1 + 1 / math.e)])
    assert "accuracy" not in result


def test_a_class_that_training_never_saw_is_wrong_and_said(evopulse, tmp_path, level_model):
    (tmp_path / "test.csv").write_text("01A,1,2,4,3\n01A,9,2,4,3\n=high,200,180,190,170\nnew,1,3,2,4\n")
    done = evopulse.run("np", "predict", level_model, "test.csv", "--json")
    result = json.loads(done.stdout)
    assert (result["accuracy"], result["unseen"]) == (0.75, 1)
    assert result["balanced_accuracy"] == pytest.approx(2 / 3)
    assert result["confusion"] == {"01A": [2, 0], "=high": [0, 1], "new": [1, 0]}
    assert "never saw the class new" in done.stderr
    assert evopulse.run("np", "predict", level_model, "test.csv", "--quiet").stderr == ""


@pytest.mark.parametrize("row", ["5.5,2.5,3.5", "5.5,2.5,3.5,1.5,4.5", "5.5,2.5,3.5,1.5,4.5,6.5", "01A,2.5,3.5,1.5"])
def test_columns_never_shift(evopulse, tmp_path, level_model, row):
    (tmp_path / "new.csv").write_text(f"{row}\n{row}\n")
    assert "new.csv" in evopulse.error("np", "predict", level_model, "new.csv")


def test_backends_and_threads_agree(evopulse, tmp_path):
    model = random_model(tmp_path, 1, classes=["a", "b", "c"], sources=2, longest=40)
    signals = ts_file(tmp_path / "signals.ts", random_signals(2, [*range(1, 41)] * 3, sources=2))
    ways = [["--backend", "reference"], ["--threads", 1], ["--threads", 3]]
    assert len({evopulse("np", "predict", model, signals, "--scores", *way) for way in ways}) == 1


def test_labels_come_before_the_input_ends(evopulse, tmp_path, level_model):
    os.mkfifo(tmp_path / "live.csv")
    words = evopulse.words("np", "predict", level_model, "live.csv", "--threads", 1, "--quiet")
    with (tmp_path / "labels").open("w") as labels, subprocess.Popen(words, cwd=tmp_path, stdout=labels) as process:
        with (tmp_path / "live.csv").open("w") as live:
            live.write("98.25,99.25,97.25,98.25\n101.5,104.5,100.5,100.5\n" * 200_000)
            assert (tmp_path / "labels").stat().st_size > 0
        assert process.wait() == 0
    assert (tmp_path / "labels").read_text() == "01A\n=high\n" * 200_000


def test_chunks_keep_their_order_and_a_late_fault_follows_them(evopulse, tmp_path, level_model):
    highs = [row % 7 == 0 or row % 100_000 > 60_000 for row in range(300_000)]
    rows = "".join("101.5,104.5,100.5,100.5\n" if high else "98.25,99.25,97.25,98.25\n" for high in highs)
    labels = "".join("=high\n" if high else "01A\n" for high in highs)
    words = ("np", "predict", level_model, "new.csv", "--threads", 2, "--quiet")
    (tmp_path / "new.csv").write_text(rows)
    assert evopulse(*words) == labels
    (tmp_path / "new.csv").write_text(rows + "1.5,2.5,x,4.5\n")
    done = evopulse.run(*words, status=2)
    assert "new.csv:300001" in done.stderr
    assert done.stdout and labels.startswith(done.stdout)


def test_a_bad_model_is_named(evopulse, tmp_path, level_model):
    (tmp_path / "new.csv").write_text("1,2,4,3\n")
    text = level_model.read_text()
    for damaged, cause in [
        (text[: len(text) // 2], "not a whole"),
        (text.replace('"version": 1', '"version": 2'), "newer"),
        (text.replace("AVERAGE", "MY_OWN"), "no function"),
    ]:
        level_model.write_text(damaged)
        message = evopulse.error("np", "predict", "model.json", "new.csv")
        assert "model.json" in message
        assert cause in message
