import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

import evopulse as ep
from evopulse import NeuralProgramClassifier


@parametrize_with_checks([NeuralProgramClassifier(threads=1)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "names",
    [
        np.array([10, 9, -1]),
        np.array(["10", "9", "b"]),
        np.array(["1.1", "1.10", "1.2"]),
        np.array([2.0, 1.0, 3.0]),
        np.array([2**62, 2**62 + 1, 0]),
        np.array([True, False, True]),
        np.array(['</script>"', "é */", "=1+1"], object),
    ],
)
def test_labels_keep_their_type_and_their_columns(waves, tiny, names):
    signals, kinds = waves
    labels = names[kinds]
    classifier = pickle.loads(pickle.dumps(NeuralProgramClassifier(**tiny).fit(signals, labels)))
    predicted = classifier.predict(signals)
    assert predicted.dtype == labels.dtype and np.mean(predicted == labels) > 0.9
    assert np.array_equal(classifier.classes_[classifier.predict_proba(signals).argmax(axis=1)], predicted)


def test_a_loaded_model_keeps_its_columns(waves, tiny, tmp_path):
    signals, kinds = waves
    fitted = NeuralProgramClassifier(**tiny).fit(signals, np.array(["10", "9", "b"])[kinds])
    fitted.save(tmp_path / "model.json")
    loaded = NeuralProgramClassifier.load(tmp_path / "model.json")
    assert np.array_equal(loaded.classes_, fitted.classes_)
    assert np.array_equal(loaded.predict_proba(signals), fitted.predict_proba(signals))


def test_every_form_of_signals_gives_one_model(waves, tiny):
    signals, kinds = waves
    forms = [signals, signals[:, None], list(signals), list(signals[:, None]), pd.Series(list(signals))]
    forms += [pd.DataFrame(signals), np.asfortranarray(signals, float), ep.Dataset(signals)]
    expected = NeuralProgramClassifier(**tiny).fit(signals, kinds).predict_proba(signals)
    for fitted_on, asked_with in zip(forms, reversed(forms), strict=True):
        classifier = NeuralProgramClassifier(**tiny).fit(fitted_on, kinds)
        assert np.array_equal(classifier.predict_proba(asked_with), expected)


def test_a_search_over_unequal_lengths_channels_and_gaps(waves, tiny):
    signals, kinds = waves
    ragged = [np.stack([np.ones(32), signal])[:, : 24 + index % 8] for index, signal in enumerate(signals)]
    ragged[0][1, 5] = np.nan
    search = GridSearchCV(NeuralProgramClassifier(**tiny), {"programs_per_class": [1, 2]}, cv=2, error_score="raise")
    assert search.fit(ragged, kinds).best_score_ > 0.8


def test_bad_input_names_its_argument(waves, tiny):
    signals, kinds = waves
    classifier = NeuralProgramClassifier(**tiny)
    with pytest.raises(ValueError, match=r"^y: .*59 labels"):
        classifier.fit(signals, kinds[1:])
    with pytest.raises(ValueError, match=r"^X: .*channels"):
        classifier.fit(signals, kinds).predict(np.zeros((1, 2, 32)))
    with pytest.raises(ValueError, match="pulses takes one value"):
        classifier.set_params(pulses=[4, 5]).fit(signals, kinds)


def test_a_test_set_is_matched_by_label_not_by_index(waves, tiny):
    signals, kinds = waves
    study = ep.train(ep.Dataset(signals, kinds), ep.Dataset(signals[kinds == 2], kinds[kinds == 2]), **tiny)
    accuracy = np.mean(study.best.predict(signals[kinds == 2]) == 2)
    assert study.runs[0].results["test_accuracy"] == accuracy > 0.8
    with pytest.raises(ep.InputError, match=r"^test: .*length"):
        ep.train(ep.Dataset(signals, kinds), ep.Dataset(signals[:, 1:], kinds))


def test_masked_samples_are_gaps(waves, tiny):
    signals, kinds = waves
    masked = np.ma.masked_greater(signals, 170)
    classifier = NeuralProgramClassifier(**tiny).fit(signals, kinds)
    assert np.array_equal(classifier.predict_proba(masked), classifier.predict_proba(masked.filled(np.nan)))


def test_reading_a_spreadsheet(tmp_path):
    (tmp_path / "a.csv").write_text("note;kind;t1;t2\nx;b;1,5;2\ny;a;3;\n")
    data = ep.read_dataset(tmp_path / "a.csv", label_column="kind", ignore_columns="note")
    assert data.labels.tolist() == ["b", "a"]
    assert data.signals[0].tolist() == [1.5, 2]
    (tmp_path / "b.csv").write_text("kind;t2\nb;1\n")
    with pytest.raises(ep.InputError, match=r"b\.csv"):
        ep.read_dataset(tmp_path / "b.csv", like=data)
