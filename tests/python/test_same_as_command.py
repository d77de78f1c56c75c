import numpy as np
import pandas as pd
import pytest

import evopulse as ep


def flags(settings):
    for name, value in settings.items():
        yield from ("--" + name.replace("_", "-"), ",".join(map(str, value)) if isinstance(value, list) else value)


def assert_same_files(tmp_path, *names):
    for name in names:
        assert (tmp_path / "python" / name).read_bytes() == (tmp_path / "command" / name).read_bytes(), name


def test_the_versions_agree(command):
    assert ep.__version__ in command("--version")


def test_an_ant_run(command, tmp_path):
    settings = {"population": 500, "generations": 6, "islands": 3, "migrate_every": 2, "steps": 150, "seed": 7}
    study = ep.evolve_ants("santa-fe", **settings, out=tmp_path / "python", backend="reference")
    printed = command.json("ant", "evolve", "--trail", "santa-fe", *flags(settings), "--out", "command")
    assert study.to_pandas().drop(columns="seed").to_dict("records") == printed["history"]
    assert study.best == ep.Ant.load(tmp_path / "command/best.json")
    assert study.best.score == printed["best_score"]
    assert_same_files(tmp_path, "best.json", "history.csv")
    command("verify", "python")


def test_a_sweep_gives_the_commands_tables(command, tmp_path):
    settings = {"mutation_factor": [0.1, 0.4], "hidden": [1, 3], "population": 200, "generations": 3, "repeats": 3}
    study = ep.evolve_ants(**settings)
    command("ant", "evolve", *flags(settings), "--out", "command")
    for table, file in (("history", "history"), ("summary", "summary"), ("results", "runs")):
        ours = study.to_pandas(table)
        theirs = pd.read_csv(tmp_path / f"command/{file}.csv", float_precision="round_trip")
        pd.testing.assert_frame_equal(ours, theirs[ours.columns], check_dtype=False, check_exact=True)


def test_scores(command, tmp_path, weights, waves, waves_file):
    np.save(tmp_path / "ants.npy", weights)
    assert ep.AntEvaluator().score(weights).tolist() == command.json("ant", "score", "ants.npy")["scores"]

    programs = ep.random_programs(20)
    ep.save_programs(tmp_path / "programs.json", programs, pulses=9)
    assert ep.load_programs(tmp_path / "programs.json") == (programs, 9)
    printed = command.json("np", "score", "programs.json", waves_file)["responses"]
    assert ep.ProgramEvaluator(waves[0]).responses(programs, pulses=9).tolist() == printed


def test_the_papers_recipe(command, tmp_path):
    settings = {"generations": 3, "functions": ["add", "average", "constant", "output"], "seed": 3}
    study = ep.train(**settings, out=tmp_path / "python")
    printed = command.json("np", "train", *flags(settings), "--out", "command")
    assert study.runs[0].results["test_accuracy"] == printed["test_accuracy"]
    assert_same_files(tmp_path, "model.json", "history.csv")


@pytest.mark.parametrize("read", [str, ep.read_dataset])
def test_training_on_a_file(command, tmp_path, waves_file, tiny, read):
    ep.train(read(waves_file), validation=0.3, **tiny, out=tmp_path / "python")
    command("np", "train", waves_file, "--validation", 0.3, *flags(tiny), "--out", "command")
    assert_same_files(tmp_path, "model.json", "history.csv")


def test_the_classifier_shares_its_models(command, tmp_path, waves, waves_file, tiny):
    signals, kinds = waves
    ours = ep.NeuralProgramClassifier(**tiny, random_state=5).fit(signals, kinds)
    command("np", "train", waves_file, *flags(tiny), "--seed", 5, "--out", "command")
    theirs = ep.NeuralProgramClassifier.load(tmp_path / "command/model.json")
    assert np.array_equal(ours.predict_proba(signals), theirs.predict_proba(signals))
    assert np.array_equal(ours.predict(signals), theirs.predict(signals))

    ours.save(tmp_path / "model.json")
    assert command("np", "predict", "model.json", waves_file).split() == list(map(str, ours.predict(signals)))
    assert command("np", "export", "model.json", "--to", "c") == ours.model_.to_c()
