"""A scikit-learn pipeline and grid search that tell a bump, a dip and a ripple apart, wherever they fall."""

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from evopulse import NeuralProgramClassifier

rng = np.random.default_rng(1)
kinds = rng.integers(3, size=150)
time = np.arange(64) - rng.uniform(12, 52, (150, 1))
shapes = np.exp(-((time / 5) ** 2)) * np.choose(kinds[:, None], [1, -1, np.sin(time)])
signals = shapes + rng.normal(0, 0.1, shapes.shape) + rng.normal(0, 5, (150, 1))
labels = np.array(["bump", "dip", "ripple"])[kinds]
train, test, train_labels, test_labels = train_test_split(signals, labels, random_state=1)


def remove_offset(batch: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(batch - np.median(batch, axis=1, keepdims=True))


pipeline = Pipeline([("centre", FunctionTransformer(remove_offset)), ("programs", NeuralProgramClassifier())])
search = GridSearchCV(pipeline, {"programs__programs_per_class": [1, 2]}, cv=2).fit(train, train_labels)

print(search.best_params_, search.best_estimator_["programs"].model_)
print(f"test accuracy {search.score(test, test_labels):.2f}")
