"""Fixtures for the tests that run the command. EVOPULSE_BUILD names the build folder (default: build/release)."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("EVOPULSE_BUILD", ROOT / "build/release")).resolve()


class Command:
    def __init__(self, program, cwd):
        self.program = program
        self.cwd = cwd

    def words(self, *arguments):
        return [str(word) for word in (*self.program, *arguments)]

    def run(self, *arguments, status=0, **options):
        done = subprocess.run(
            self.words(*arguments), cwd=self.cwd, capture_output=True, text=True, timeout=300, check=False, **options
        )
        assert done.returncode == status, done.stderr
        return done

    def start(self, *arguments, **options):
        return subprocess.Popen(
            self.words(*arguments),
            cwd=self.cwd,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def __call__(self, *arguments, **options):
        """Standard output of a command that succeeds."""
        return self.run(*arguments, **options).stdout

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options))

    def error(self, *arguments, status=2, **options):
        """The one line of a command that fails."""
        (line,) = self.run(*arguments, status=status, **options).stderr.splitlines()
        return line


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture
def evopulse(tmp_path):
    """The command, run in tmp_path."""
    return Command([BUILD / "evopulse"], tmp_path)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder
