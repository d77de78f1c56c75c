import json
import random

import pytest

SMALL = ("--recipe", "paper", "--population", 40, "--generations", 4)


def write_signals(path, seed, labels=("calm", "loud"), rows=24):
    """Each class has its own level. A patient has four rows of one class."""
    draw = random.Random(seed)
    lines = ["label,patient," + ",".join(f"s{i}" for i in range(10))]
    for row in range(rows):
        label = row // 4 % len(labels)
        samples = ",".join(f"{draw.gauss(3 * label, 1):.3f}" for _ in range(10))
        lines.append(f"{labels[label]},p{row // 4},{samples}")
    path.write_text("\n".join(lines) + "\n")
    return path, "--group-column", "patient"


def test_with_no_file_it_runs_the_papers_experiment(evopulse):
    run = evopulse.json("np", "train")
    assert {"backend", "train_accuracy", "test_accuracy", "nodes", "history", "seconds"} <= run.keys()
    assert [row["generation"] for row in run["history"]] == list(range(51))
    assert run["test_accuracy"] > 0.95


def test_it_names_its_recipe_and_prints_accuracy_and_confusion(evopulse, tmp_path):
    write_signals(tmp_path / "test.csv", 2, ("calm", "loud", "new"))
    done = evopulse.run("np", "train", *write_signals(tmp_path / "train.csv", 1), "--test", "test.csv", *SMALL)
    assert "Recipe paper" in done.stderr
    assert "new" in done.stderr
    assert "test_balanced_accuracy" in done.stdout
    assert "loud" in done.stdout.split("On the test signals:")[1]


def test_validation_holds_out_whole_groups(evopulse, tmp_path):
    run = evopulse.json("np", "train", *write_signals(tmp_path / "train.csv", 1), "--validation", 0.3, *SMALL)
    assert [sum(row) for row in run["test_confusion"]["counts"]] == [4, 4]
    assert [sum(row) for row in run["train_confusion"]["counts"]] == [8, 8]


def test_a_stored_run_verifies_and_refuses_a_changed_training_file(evopulse, tmp_path):
    command = ("np", "train", *write_signals(tmp_path / "train.csv", 1), "--validation", 0.3, *SMALL, "--out", "run")
    evopulse(*command)
    evopulse("verify", "run", "--backend", "reference")
    model = (tmp_path / "run/model.json").read_text()
    write_signals(tmp_path / "train.csv", 2)
    assert "changed" in evopulse.error(*command, "--resume")
    assert (tmp_path / "run/model.json").read_text() == model


def test_a_sweep_pairs_its_seeds(evopulse):
    runs = evopulse.json("np", "train", *SMALL, "--operators", "irnp,random", "--repeats", 2, "--seed", 5)["runs"]
    assert [(run["settings"]["operators"], run["seed"]) for run in runs] == [
        ("irnp", 5),
        ("irnp", 6),
        ("random", 5),
        ("random", 6),
    ]
    assert runs[3]["history"] == evopulse.json("np", "train", *SMALL, "--operators", "random", "--seed", 6)["history"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--test", "train.csv"), "need a training file"),
        (("absent.tsv",), "absent.tsv"),
        (("",), "empty"),
        (("train.csv", "--validation", 25), "from 0 to below 1"),
        (("train.csv", "--validation", 0.2, "--test", "train.csv"), "not both"),
        (("--operators", "best"), "irnp, random"),
        (("--functions", "add,sine"), "no function 'sine'"),
        (("--population", 100_000_000, "--max-nodes", 256), "memory"),
    ],
)
def test_bad_input_gets_one_line(evopulse, tmp_path, arguments, cause):
    write_signals(tmp_path / "train.csv", 1)
    assert cause in evopulse.error("np", "train", *arguments)


def test_the_papers_recipe_beats_the_majority_class_on_gunpoint(evopulse, shared_data):
    stem = shared_data / "ucr/GunPoint/GunPoint"
    run = evopulse.json("np", "train", f"{stem}_TRAIN.tsv", "--test", f"{stem}_TEST.tsv", "--recipe", "paper")
    assert run["test_accuracy"] > 0.65  # the majority class has 0.507


def test_reproduce_irnp_sets_claims_beside_measurements(evopulse, tmp_path):
    found = evopulse.json("reproduce", "irnp", "--repeats", 10, "--generations", 6, "--out", "irnp")
    irnp, uniform = found["curves"]["irnp"], found["curves"]["random"]
    assert len(irnp) == len(uniform) == 7
    assert irnp[0] == uniform[0]
    assert sum(irnp) > sum(uniform)
    assert 0 < found["generation_ratio"] < 1
    assert isinstance(found["overhead"], float)
    assert len(json.loads((tmp_path / "irnp/claims.json").read_text())["claims"]) == 4


def test_one_rate_makes_room_for_itself(evopulse):
    def rates(*flags):
        runs = evopulse.json("np", "train", "--population", 12, "--generations", 1, *flags)["runs"]
        return [(run["settings"]["mutation_rate"], run["settings"]["crossover_rate"]) for run in runs]

    assert rates("--mutation-rate", "0.5,0.9,1") == [(0.5, 0.25), (0.9, 0.1), (1, 0)]
    assert rates("--crossover-rate", "0,0.5") == [(0.7, 0), (0.5, 0.5)]


REPRODUCE = ("reproduce", "irnp", "--repeats", 1, "--generations", 1, "--out", "run")


def test_resuming_a_finished_reproduction_keeps_its_timings(evopulse, tmp_path):
    evopulse(*REPRODUCE)
    stored = (tmp_path / "run/claims.json").read_text()
    assert evopulse.json(*REPRODUCE, "--resume")["claims"][2]["holds"] is None
    assert (tmp_path / "run/claims.json").read_text() == stored


def test_a_reproduction_replaces_another_run_only_by_force(evopulse, tmp_path):
    evopulse("ant", "evolve", "--population", 10, "--out", "run")
    assert "already holds another run" in evopulse.error(*REPRODUCE)
    assert "already holds another run" in evopulse.error(*REPRODUCE, "--resume")
    evopulse(*REPRODUCE, "--force")
    assert not (tmp_path / "run/best.json").exists()
    evopulse(*REPRODUCE, "--resume")
    assert "already holds another run" in evopulse.error("reproduce", "ants", "--out", "run")
