"""These tests run against the installed package, and the command that came with it."""

import sysconfig
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def command(evopulse):
    evopulse.program = [Path(sysconfig.get_path("scripts")) / "evopulse"]
    return evopulse


@pytest.fixture
def weights():
    return np.random.default_rng(1).uniform(-1, 1, (300, 7, 8))


@pytest.fixture(scope="session")
def waves():
    """Sixty signals from 0 to 256, of three frequencies, and which each is."""
    rng = np.random.default_rng(2)
    kinds = np.arange(60) % 3
    phases = (0.2 + 0.6 * kinds[:, None]) * np.arange(32) + rng.uniform(0, 6, (60, 1))
    return (128 + 50 * np.sin(phases) + rng.normal(0, 4, phases.shape)).astype(np.float32), kinds


@pytest.fixture
def waves_file(waves, tmp_path):
    signals, kinds = waves
    np.savetxt(tmp_path / "waves.tsv", np.column_stack([kinds, signals]), fmt="%.9g", delimiter="\t")
    return tmp_path / "waves.tsv"


@pytest.fixture(scope="session")
def tiny():
    """Settings that train a classifier quickly."""
    return {"programs_per_class": 2, "population": 2, "generations": 1}
