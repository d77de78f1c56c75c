"""The scikit-learn estimator."""

import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import assert_all_finite, check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data
except ImportError as error:
    raise ImportError("NeuralProgramClassifier needs scikit-learn 1.6 or later: install evopulse[sklearn]") from error

from . import _core
from ._convert import Path, host_array, is_on_host
from ._request import sweep_values
from .datasets import Dataset, Signals, is_ragged, native_signals
from .errors import InputError, naming
from .models import Model
from .training import train

_SETTINGS = ("recipe", "programs_per_class", "population", "generations", "pulses", "functions", "operators")


class NeuralProgramClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc, unused-ignore]
    """Classifies signals with evolved programs, as `evopulse np train` does.

    X is (signals, length), (signals, channels, length), or a list of signals of any lengths. NaN marks a gap.

    Parameters
    ----------
    programs_per_class : int or None
        The model's size. The default is the most accurate; 4 gives a model small enough to read.
    recipe, population, generations, pulses, functions, operators
        As for `evopulse.train`. None is the recipe's default.
    options : dict or None
        Further arguments of `evopulse.train`, such as `mutation_rate`, `selection`, `callback` or `out`.
    random_state : int, RandomState or None
        An int is the command's `--seed`.
    backend, device, threads
        Where the work is done. They change no result.

    Attributes
    ----------
    classes_ : ndarray
    model_ : Model
        Draws itself, and exports itself as C.
    history_ : dict
        Columns with a row for each step of training.
    """

    def __init__(
        self,
        programs_per_class: int | None = None,
        *,
        recipe: str | None = None,
        population: int | None = None,
        generations: int | None = None,
        pulses: int | None = None,
        functions: str | Sequence[str] | None = None,
        operators: str = "irnp",
        options: dict[str, Any] | None = None,
        random_state: int | np.random.RandomState | None = 1,
        backend: str = "auto",
        device: int = 0,
        threads: int = 0,
    ) -> None:
        self.programs_per_class = programs_per_class
        self.recipe = recipe
        self.population = population
        self.generations = generations
        self.pulses = pulses
        self.functions = functions
        self.operators = operators
        self.options = options
        self.random_state = random_state
        self.backend = backend
        self.device = device
        self.threads = threads

    def fit(self, X: Signals, y: Any) -> "NeuralProgramClassifier":
        """Trains on signals with labels of any type."""
        options = self._training_options()
        for learnt in ("model_", "n_features_in_", "feature_names_in_"):
            self.__dict__.pop(learnt, None)
        data = self._signals(X, reset=True)
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        labels = column_or_1d(y, warn=True)
        assert_all_finite(labels, input_name="y")
        check_classification_targets(labels)
        classes, indices = np.unique(labels, return_inverse=True)
        with naming("y"):
            spellings = [str(label) for label in classes]
            data.set_labels([spellings[index] for index in indices])
            if len(data.classes) < len(classes):  # to a model, "1.1" and "1.10" are one number unless they are quoted
                spellings = list(map(repr, spellings))
                data.set_labels([spellings[index] for index in indices])

        run = train(Dataset._wrap(data), **options).best_run
        self.classes_ = classes
        # A model orders its classes in its own way.
        self._model_class = np.array([data.classes.index(spelling) for spelling in spellings])
        self.model_ = run.best
        self.history_ = run.history
        return self

    def predict(self, X: Signals) -> NDArray[Any]:
        """A label for each signal."""
        indices, _ = self._predict(X)
        return np.asarray(self.classes_[np.argsort(self._model_class)[indices]])

    def predict_proba(self, X: Signals) -> NDArray[np.float64]:
        """For each signal, the probability of each of `classes_`."""
        _, probabilities = self._predict(X)
        return probabilities[:, self._model_class]

    def save(self, path: Path) -> None:
        """Writes a model file for `evopulse np predict` and `evopulse np export`."""
        check_is_fitted(self)
        self.model_.save(path)

    @classmethod
    def load(cls, path: Path, **parameters: Any) -> "NeuralProgramClassifier":
        """A fitted classifier from a model file. Its labels are numbers if every one is, and otherwise text."""
        classifier = cls(**parameters)
        classifier.model_ = Model.load(path)
        classifier.classes_, classifier._model_class = np.unique(classifier.model_.classes, return_index=True)
        return classifier

    def _training_options(self) -> dict[str, Any]:
        seed = self.random_state
        if not isinstance(seed, numbers.Integral):
            seed = check_random_state(seed).randint(2**31)
        options = {name: getattr(self, name) for name in (*_SETTINGS, "backend", "device", "threads")}
        options |= {"seed": seed, **(self.options or {})}
        for name, _, _, is_list in _core.np_options():
            if len(sweep_values(name, options.get(name), is_list)) > 1:
                raise InputError(f"{name} takes one value here; GridSearchCV and evopulse.train take lists")
        return options

    def _signals(self, X: Any, reset: bool) -> _core.Dataset:
        if isinstance(X, Dataset):
            X = X.signals
        if isinstance(X, np.ma.MaskedArray):
            X = host_array(X)  # scikit-learn would drop the mask
        # Only a table has features in scikit-learn's sense. The model checks the other forms itself.
        is_table = (
            is_on_host(X) and not is_ragged(X) and len(X.shape if hasattr(X, "shape") else np.asarray(X).shape) < 3
        )
        if is_table:
            X = validate_data(self, X, reset=reset, dtype=np.float32, ensure_all_finite="allow-nan")
        return native_signals(X, "X")

    def _predict(self, X: Signals) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
        check_is_fitted(self)
        data = Dataset._wrap(self._signals(X, reset=False))
        return self.model_._predict(data, "X", (self.backend, self.device, self.threads))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.three_d_array = True
        return tags
