"""What every command has in common: help, errors and sweeps."""

import csv
import os
import pty
import subprocess

import pytest

COMMANDS = [
    *(f"ant {name}" for name in ("evolve", "score", "show")),
    *(f"np {name}" for name in ("train", "score", "predict", "inspect", "export")),
    *("reproduce ants", "reproduce irnp", "verify", "bench", "devices"),
]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(evopulse, command):
    assert f"evopulse {command}" in evopulse(*command.split(), "--help").split("Examples:")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "a command is needed"),
        ("ant evolve --bogus", "--bogus"),
        ("ant evolve --hidden 65", "--hidden must be a whole number from 0 to 64"),
        ("ant evolve --population 10,000", "commas make a sweep"),
        ("ant evolve --hidden 1,,2", "--hidden"),
        ("ant evolve --repeats 0", "repeats"),
        ("ant evolve --repeats 2000000000", "a sweep holds"),
        ("ant evolve --threads -1", "threads"),
        ("ant evolve --backend gpu", "backend must be"),
        ("ant evolve --backend cuda --device 99", "cuda backend cannot run"),
        ("ant evolve --population 1000000000 --hidden 64", "memory"),
        ("np train --resume", "--out"),
        ("verify nowhere", "run.json"),
    ],
)
def test_bad_usage_is_one_line(evopulse, line, cause):
    assert cause in evopulse.error(*line.split())


def test_a_sweep_pairs_its_seeds_and_summarises_them(evopulse, tmp_path):
    job = ["ant", "evolve", "--population", 400, "--stop-at", 60]
    sweep = evopulse.json(*job, "--hidden", "1,5", "--repeats", 3, "--seed", 7, "--out", "run")
    assert [(run["settings"]["hidden"], run["seed"]) for run in sweep["runs"]] == [
        (h, s) for h in (1, 5) for s in (7, 8, 9)
    ]
    assert sweep["runs"][4]["history"] == evopulse.json(*job, "--seed", 8)["history"]

    with (tmp_path / "run/history.csv").open() as file:
        assert len(list(csv.DictReader(file))) == sum(len(run["history"]) for run in sweep["runs"])
    with (tmp_path / "run/summary.csv").open() as file:
        summary = {(row["hidden"], row["result"]): float(row["mean"] or "nan") for row in csv.DictReader(file)}
    scores = [run["best_score"] for run in sweep["runs"][3:]]
    assert summary["5", "best_score"] == pytest.approx(sum(scores) / 3)
    assert summary["5", "success_rate"] == pytest.approx(sum(score >= 60 for score in scores) / 3)


def test_the_progress_bar_is_only_for_terminals(evopulse):
    job = ["ant", "evolve", "--backend", "reference", "--population", 2000, "--generations", 10**6]
    screen, terminal = pty.openpty()
    with subprocess.Popen(evopulse.words(*job), stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"left" not in shown:
            shown += os.read(screen, 1000)
        process.kill()
    os.close(screen)
    assert b"\r[" in shown
    assert "%" not in evopulse.run(*job[:-1], 40).stderr


def test_the_default_threads_respect_affinity(evopulse):
    core = min(os.sched_getaffinity(0))
    assert evopulse.json("devices", preexec_fn=lambda: os.sched_setaffinity(0, {core}))["threads"] == 1


def test_deeply_nested_json_is_refused(evopulse, tmp_path):
    (tmp_path / "deep.json").write_text('{"a\\"":' + "[" * 300_000 + "]" * 300_000 + ',"b":1}')
    assert "nested too deeply" in evopulse.error("ant", "show", "deep.json")
