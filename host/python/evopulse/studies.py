"""The results of evolution."""

import html
import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from .errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Table: TypeAlias = dict[str, NDArray[Any]]
Best = TypeVar("Best", covariant=True)


class Workload(Protocol[Best]):
    """What a study needs to know of the problem that it was run on."""

    @property
    def merit(self) -> str: ...
    def best(self, run: _core.Run) -> Best: ...
    def page(self, study: _core.Study) -> str: ...


def _table(rows: Sequence[Mapping[str, Any]]) -> Table:
    table = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [row.get(name) for row in rows]
        is_text = any(isinstance(value, str) for value in values)
        table[name] = np.array(values, object) if is_text else np.array([np.nan if v is None else v for v in values])
    return table


def _framed(page: str) -> str:
    """A page in a frame, so that its styles and scripts leave the notebook alone."""
    page = '<base href="about:srcdoc">' + page  # or its links to its own sections would load the notebook
    style = "width:100%;height:720px;border:0;background:white"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class Run(Generic[Best]):
    """The outcome of one setting with one seed."""

    def __init__(self, study: _core.Study, index: int, workload: Workload[Best]) -> None:
        self._study, self._index, self._workload = study, index, workload

    @property
    def _native(self) -> _core.Run:
        return self._study.run(self._index)

    @property
    def settings(self) -> dict[str, Any]:
        """Everything that decided the result, the seed included."""
        return self._native.settings

    @property
    def results(self) -> dict[str, Any]:
        """Single values, such as best_score or test_accuracy."""
        evaluations = self._native.evaluations_to_target
        return self._native.results | ({} if evaluations is None else {"evaluations_to_target": evaluations})

    @property
    def details(self) -> dict[str, Any]:
        """Further results, such as confusion matrices."""
        return dict(json.loads(self._native.details or "{}"))

    @property
    def history(self) -> Table:
        """Columns with a row for each generation."""
        table: Table = dict(zip(self._native.columns, self._native.history().T, strict=True))
        return table | {"generation": table["generation"].astype(np.int64)}

    @property
    def histogram(self) -> Table:
        """For ants: the columns generation, score and count."""
        return dict(zip(("generation", "score", "count"), self._native.histogram().T, strict=True))

    @cached_property
    def best(self) -> Best:
        """The best ant, the model, or the fittest program."""
        return self._workload.best(self._native)

    def report(self) -> str:
        """The text of an HTML page with the run's curves and pictures."""
        return self._workload.page(self._study.only(self._native))

    def _repr_html_(self) -> str:
        return _framed(self.report())

    def __repr__(self) -> str:
        return f"<Run of seed {self.settings['seed']}: {self.results}>"


class Study(Generic[Best]):
    """A run, or a sweep of them. Its tables are dicts of columns, which `pandas.DataFrame` takes as they are."""

    def __init__(self, native: _core.Study, workload: Workload[Best]) -> None:
        self._native, self._workload = native, workload
        self.runs = [Run(native, index, workload) for index in range(len(native))]  #: by setting, then by seed
        self.swept = native.swept  #: the settings that differ between runs
        self.backend = native.backend
        self.hardware = native.hardware
        self.seconds = native.seconds

    def _keys(self, run: Run[Best]) -> dict[str, Any]:
        settings = run.settings
        return {name: settings.get(name) for name in [*self.swept, "seed"]}

    @property
    def history(self) -> Table:
        """A row for each run and generation, after the swept settings and the seed."""
        histories = [run.history for run in self.runs]
        rows = [len(history["generation"]) for history in histories]
        table = {name: np.repeat(column, rows) for name, column in _table(list(map(self._keys, self.runs))).items()}
        for name in dict.fromkeys(name for history in histories for name in history):
            parts = [history.get(name, np.full(size, np.nan)) for history, size in zip(histories, rows, strict=True)]
            table[name] = np.concatenate(parts)
        return table

    @property
    def results(self) -> Table:
        """A row for each run."""
        return _table([self._keys(run) | run.results for run in self.runs])

    @property
    def summary(self) -> Table:
        """A row for each setting and result, with its mean over the repeats and a 95% interval."""
        columns = ("runs", "result", "mean", "low_95", "high_95")
        return _table([settings | dict(zip(columns, row, strict=True)) for settings, *row in self._native.summary()])

    def to_pandas(self, table: Literal["history", "results", "summary"] = "history") -> "pd.DataFrame":
        """One of the three tables as a data frame."""
        import pandas as pd

        if table not in ("history", "results", "summary"):
            raise InputError(f"table must be history, results or summary, not {table!r}")
        return pd.DataFrame(getattr(self, table))

    @property
    def best_run(self) -> Run[Best]:
        """The first run with the highest score, fitness or training accuracy. Test signals have no say."""
        return max(self.runs, key=lambda run: np.nan_to_num(run.results[self._workload.merit], nan=-np.inf))

    @property
    def best(self) -> Best:
        """What the best run found."""
        return self.best_run.best

    def report(self) -> str:
        """The text of an HTML page with the study's curves and pictures."""
        return self._workload.page(self._native)

    def _repr_html_(self) -> str:
        return _framed(self.report())

    def __repr__(self) -> str:
        runs = "1 run" if len(self.runs) == 1 else f"{len(self.runs)} runs"
        return f"<Study of {runs} on {self.backend}, the best with {self.best_run.results}>"
