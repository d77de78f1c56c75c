"""evopulse-mpi on local ranks."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from test_resume import results, wait_for

ISLANDS = ["--islands", 5, "--migrate-every", 2, "--migrants", 3]
JOBS = {
    "ant sweep": ["ant", "evolve", "--population", 500, "--generations", 6, "--hidden", "1,3,20", "--repeats", 3],
    "ant islands": [
        "ant",
        "evolve",
        "--population",
        500,
        "--generations",
        30,
        "--stop-at",
        78,
        "--repeats",
        2,
        *ISLANDS,
    ],
    "np sweep": ["np", "train", "--generations", 4, "--islands", "1,5", *ISLANDS[2:]],
}


@pytest.fixture
def ranks(evopulse, build, monkeypatch):
    if not (build / "evopulse-mpi").exists() or not shutil.which("mpirun"):
        pytest.skip("this build has no MPI")
    # Shared memory only: the ranks are all on this machine.
    for name, value in {"btl": "self,vader", "pml": "ob1", "odls_base_sigkill_timeout": "0"}.items():
        monkeypatch.setenv(f"OMPI_MCA_{name}", value)

    def command(count, program="evopulse-mpi"):
        return type(evopulse)(
            ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", count, build / program], evopulse.cwd
        )

    return command


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_any_number_of_ranks_gives_the_result_of_one_process(evopulse, ranks, tmp_path, job):
    alone = evopulse.json(*job, "--out", "alone")
    for count in (1, 2, 3):
        shared = ranks(count).json(*job, "--out", count)
        assert [run["history"] for run in shared["runs"]] == [run["history"] for run in alone["runs"]]
        assert results(tmp_path / str(count)) == results(tmp_path / "alone")


@pytest.mark.parametrize("victim", [0, 1])
def test_a_killed_rank_ends_the_job_and_it_resumes_on_other_ranks(evopulse, ranks, tmp_path, victim):
    job = ["ant", "evolve", "--population", 2000, "--generations", 400, *ISLANDS, "--resume"]
    with ranks(2).start(*job, "--out", "run", "--checkpoint-seconds", 0) as launcher:
        wait_for(tmp_path / "run/checkpoint.bin", launcher)
        children = sorted(
            int(pid)
            for file in Path(f"/proc/{launcher.pid}/task").glob("*/children")
            for pid in file.read_text().split()
        )
        os.kill(children[victim], signal.SIGKILL)
        launcher.communicate(timeout=60)
    assert launcher.returncode != 0
    ranks(3 - 2 * victim)(*job, "--out", "run")
    evopulse(*job, "--out", "unbroken")
    assert results(tmp_path / "run") == results(tmp_path / "unbroken")


def test_bad_usage_is_told_once(ranks):
    assert ranks(2).run("ant", "evolve", "--hidden", 99, status=2).stderr.count("evopulse: --hidden") == 1


def test_the_ordinary_command_refuses_to_be_several_ranks(ranks):
    assert "use evopulse-mpi" in ranks(2, "evopulse").run("ant", "evolve", status=2).stderr
    assert ranks(1, "evopulse").json("ant", "evolve", "--population", 100)["history"]


def test_under_slurm_only_a_step_of_several_tasks_is_refused(evopulse):
    job = ["ant", "evolve", "--population", 100]
    assert "evopulse-mpi" in evopulse.error(*job, env={**os.environ, "SLURM_STEP_NUM_TASKS": "4"})
    assert evopulse(*job, env={**os.environ, "SLURM_NTASKS": "4", "SLURM_ARRAY_TASK_ID": "3"})


def test_the_ordinary_command_does_not_load_mpi(build):
    assert (
        "libmpi" not in subprocess.run(["ldd", build / "evopulse"], capture_output=True, text=True, check=True).stdout
    )
