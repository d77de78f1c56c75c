"""Checkpoints, signals and run folders, through the command."""

import os
import random
import resource
import signal
import time

import pytest

ANTS = ["ant", "evolve", "--population", 3000, "--generations", 60]
NP = ["np", "train", "--generations", 40]
ANT_SWEEP = [
    "ant",
    "evolve",
    "--population",
    700,
    "--generations",
    30,
    "--hidden",
    "1,4",
    "--islands",
    2,
    "--repeats",
    2,
]
NP_SWEEP = ["np", "train", "--generations", 12, "--operators", "irnp,random", "--repeats", 2]
ENDLESS = ["ant", "evolve", "--population", 2000, "--generations", 10**7, "--out", "run", "--resume"]


def results(folder):
    """The files that must not depend on how a run got there."""
    files = [*folder.glob("*.csv"), *folder.glob("best.json"), *folder.glob("model.json"), *folder.glob("runs/*")]
    assert len(files) >= 2
    return {file.relative_to(folder): file.read_bytes() for file in files}


def wait_for(path, process):
    while not path.exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


@pytest.fixture
def training_file(tmp_path):
    draws = random.Random(1)
    rows = [[label] + [draws.gauss(label * (at > 20), 1) for at in range(40)] for label in (0, 1, 2) * 15]
    (tmp_path / "train.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return "train.tsv"


@pytest.mark.parametrize(
    "job", [ANTS, NP, ANT_SWEEP, NP_SWEEP, ["np", "train", "train.tsv", "--programs-per-class", 3]]
)
def test_ten_kills_at_random_moments_each_resume_to_the_same_result(evopulse, tmp_path, training_file, job):
    job = [*job, "--backend", "cpu", "--threads", 1, "--resume", "--checkpoint-seconds"]
    began = time.monotonic()
    evopulse(*job, 0, "--out", "unbroken")
    span = time.monotonic() - began
    moments = random.Random(2)
    kills = attempts = 0
    while kills < 10:
        attempts += 1
        with evopulse.start(*job, 0, "--out", attempts) as process:
            time.sleep(moments.uniform(0, span))
            process.kill()
        if process.returncode != -signal.SIGKILL:
            span *= 0.8
            continue
        kills += 1
        evopulse(*job, 60, "--out", attempts)
        assert results(tmp_path / str(attempts)) == results(tmp_path / "unbroken")


@pytest.mark.parametrize("job", [ANTS, NP, ANT_SWEEP])
def test_a_run_goes_on_for_more_generations_on_every_other_backend(evopulse, tmp_path, job):
    def run(generations, *more):
        at = job.index("--generations") + 1
        evopulse(*job[:at], generations, *job[at + 1 :], *more)

    backends = evopulse.json("devices")["backends"] * 2
    for leg, backend in enumerate(backends, 1):
        run(3 * leg, "--backend", backend, "--out", "legs", "--resume")
    run(3 * len(backends), "--out", "unbroken")
    assert results(tmp_path / "legs") == results(tmp_path / "unbroken")
    assert evopulse.json("verify", "legs", "--backend", "reference")["identical"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_a_checkpoint_and_the_best_so_far(evopulse, tmp_path, stop):
    with evopulse.start(*ENDLESS) as process:
        assert " on " in process.stderr.readline()
        process.send_signal(stop)
        assert "--resume" in process.stderr.read()
    assert process.returncode == 128 + stop
    generations = len((tmp_path / "run/history.csv").read_text().splitlines()) - 1
    evopulse(*ENDLESS[:4], "--generations", generations, "--out", "unbroken")
    assert results(tmp_path / "run") == results(tmp_path / "unbroken")
    assert (tmp_path / "run/checkpoint.bin").exists()


def test_two_processes_cannot_share_a_folder(evopulse, tmp_path):
    with evopulse.start(*ENDLESS, "--checkpoint-seconds", 0) as first:
        wait_for(tmp_path / "run/checkpoint.bin", first)
        message = evopulse.error(*ENDLESS)
        still_running = first.poll() is None
        first.kill()
    assert "another process" in message
    assert still_running


def test_a_full_disk_loses_nothing(evopulse, tmp_path):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    evopulse(*ANTS, "--out", "run")
    before = {file: file.read_bytes() for file in (tmp_path / "run").iterdir()}
    for change in (["--generations", 70, "--resume"], ["--seed", 2, "--force"]):
        message = evopulse.error(*ANTS[:4], *change, "--out", "run", "--quiet", status=1, preexec_fn=little_room)
        assert "checkpoint.bin: cannot write it" in message
        assert {file: file.read_bytes() for file in (tmp_path / "run").iterdir()} == before


def test_a_bad_folder_fails_before_the_work(evopulse, tmp_path):
    (tmp_path / "file").write_text("mine")
    (tmp_path / "sealed").mkdir(mode=0o555)
    # Permissions do not bind root, but nobody can write in /proc.
    for folder in ["file", "file/below", "/proc/self" if os.getuid() == 0 else "sealed"]:
        assert "cannot use it as a run folder" in evopulse.error(*ENDLESS[:6], "--out", folder)
    assert (tmp_path / "file").read_text() == "mine"


def test_a_changed_training_file_is_refused(evopulse, tmp_path, training_file):
    job = ["np", "train", training_file, "--recipe", "paper", "--generations", 2, "--out", "run", "--resume"]
    evopulse(*job)
    with (tmp_path / training_file).open("a") as file:
        file.write("\t".join(["1"] * 41) + "\n")
    assert "changed" in evopulse.error(*job)
    assert "changed" in evopulse.error("verify", "run", "--quiet")


def test_verify_names_the_line_that_differs(evopulse, tmp_path):
    evopulse(*ANTS, "--out", "run")
    history = tmp_path / "run/history.csv"
    lines = history.read_text().splitlines(keepends=True)
    history.write_text("".join([*lines[:4], "9" + lines[4], *lines[5:]]))
    assert "history.csv:5" in evopulse.error("verify", "run", "--quiet", status=1)


def test_a_stopped_reproduction_resumes_both_arms(evopulse, tmp_path):
    words = ["reproduce", "irnp", "--repeats", 2, "--generations", 40, "--resume", "--out"]
    evopulse(*words, "whole")
    with evopulse.start(*words, "stopped", "--checkpoint-seconds", 0) as process:
        wait_for(tmp_path / "stopped/random/checkpoint.bin", process)
        process.send_signal(signal.SIGTERM)
        assert process.wait() in (128 + signal.SIGTERM, 0)  # on a busy machine it may have finished
    evopulse(*words, "stopped")
    for arm in ("irnp", "random"):
        assert results(tmp_path / "stopped" / arm) == results(tmp_path / "whole" / arm)


def test_a_stored_run_vouches_for_a_file_that_looks_doubtful(evopulse, tmp_path):
    (tmp_path / "short.csv").write_text(
        "".join(f"c{row // 60},{row * 7 % 11}.5,{row * 5 % 13}.5\n" for row in range(120))
    )
    words = ["np", "train", "short.csv", "--recipe", "paper", "--generations", 1, "--out", "run", "--resume"]
    assert "--keep-columns" in evopulse.error(*words)
    evopulse(*words, "--keep-columns")
    evopulse(*words)
