"""A GPU batch evaluator for evolution: ants on a trail, and Neural Programming.

One seed gives one run, bit for bit, on every backend, and the same run as the `evopulse` command gives.
"""

from typing import TYPE_CHECKING

from . import _core
from .ants import Ant, AntEvaluator, Trail, evolve_ants, last_population
from .backend import Devices, devices
from .datasets import Dataset, read_dataset
from .errors import BackendError, CapacityError, Error, InputError, StorageError
from .evaluation import ProgramEvaluator
from .models import Model
from .programs import Node, Parent, Program, functions, load_programs, random_programs, save_programs
from .studies import Run, Study
from .training import evolve_programs, train

__version__ = _core.version

__all__ = [
    "Ant",
    "AntEvaluator",
    "BackendError",
    "CapacityError",
    "Dataset",
    "Devices",
    "Error",
    "InputError",
    "Model",
    "Node",
    "Parent",
    "Program",
    "ProgramEvaluator",
    "Run",
    "StorageError",
    "Study",
    "Trail",
    "devices",
    "evolve_ants",
    "evolve_programs",
    "functions",
    "last_population",
    "load_programs",
    "random_programs",
    "read_dataset",
    "save_programs",
    "train",
]

# scikit-learn is optional and slow to import, so it is loaded when the classifier is first named.
if TYPE_CHECKING:
    from .classifier import NeuralProgramClassifier as NeuralProgramClassifier
else:

    def __getattr__(name: str) -> object:
        if name != "NeuralProgramClassifier":
            raise AttributeError(f"module 'evopulse' has no attribute {name!r}")
        from .classifier import NeuralProgramClassifier

        return NeuralProgramClassifier
