import numpy as np
import pytest

import evopulse as ep
from evopulse import Node, Program

MEAN = Program([Node("AVERAGE", numbers=(0, 256)), Node("OUTPUT", inputs=(0,)), Node("CONSTANT", numbers=(7,))])


def unaligned(array):
    memory = np.frombuffer(bytearray(array.nbytes + 1), array.dtype, offset=1).reshape(array.shape)
    memory[...] = array
    return memory


class OnlyDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


@pytest.mark.parametrize(
    "form",
    [
        *(lambda array, dtype=dtype: array.astype(dtype) for dtype in ("f2", "f4", ">f8", np.longdouble, object)),
        np.asfortranarray,
        lambda array: np.repeat(array, 2, axis=2)[:, :, ::2],
        lambda array: array[::-1].copy()[::-1],
        lambda array: np.broadcast_to(array, array.shape),
        unaligned,
        np.ndarray.tolist,
        OnlyDLPack,
        lambda array: list(map(ep.Ant, array)),
    ],
)
def test_every_form_of_weights_scores_alike(weights, form):
    exact = np.round(weights * 1024) / 1024
    assert np.array_equal(ep.AntEvaluator().score(form(exact)), ep.AntEvaluator(backend="reference").score(exact))


@pytest.mark.parametrize("dtype", [np.int8, np.int16, np.int64, np.uint8, bool])
def test_integers_are_whole_weights(weights, dtype):
    whole = np.round(weights if np.dtype(dtype).kind == "i" else np.abs(weights))
    scores = ep.AntEvaluator().score(whole)
    assert scores.any() and np.array_equal(ep.AntEvaluator().score(whole.astype(dtype)), scores)


def test_scores_keep_the_leading_axes(weights):
    evaluator = ep.AntEvaluator()
    scores = evaluator.score(weights)
    assert np.array_equal(evaluator.score(weights.reshape(3, 100, 7, 8)), scores.reshape(3, 100))
    assert evaluator.score(weights[scores.argmax()]) == scores.max()
    assert evaluator.score(weights[:0]).shape == (0,)


def test_trails_add_up_and_an_ant_walks_as_it_scores(weights):
    line = ep.Trail.from_grid([[0, 0, 0, 0], [1, 0, 1, 1]], start=(1, 1), steps=9)
    alone = [ep.AntEvaluator(trail).score(weights) for trail in (line, "santa-fe")]
    assert alone[0].max() == 3
    assert np.array_equal(ep.AntEvaluator([line, "santa-fe"]).score(weights), sum(alone))
    walk = ep.Ant(weights[alone[1].argmax()], "santa-fe").walk()
    assert walk["score"][-1] == np.sum(walk["food_ahead"] & (walk["action"] == "forward")) == alone[1].max()


@pytest.mark.parametrize("value", [np.nan, np.inf, 1.01, -2])
def test_a_bad_weight_is_named_with_its_place_in_the_whole_array(value):
    weights = np.zeros((5000, 7, 8), np.float32)
    weights[4321, 2, 3] = value
    with pytest.raises(ValueError, match=r"^weights\[4321\]\[2\]\[3\]"):
        ep.AntEvaluator(backend="reference", threads=1).score(weights)


@pytest.mark.parametrize(
    "bad",
    [
        np.zeros(56),
        np.zeros((9, 56)),
        np.zeros((9, 8, 7)),
        np.zeros((9, 0, 1)),
        np.zeros((1, 7, 8), complex),
        "ants",
        None,
    ],
)
def test_what_is_not_ants_is_refused(bad):
    with pytest.raises(ep.InputError, match=r"^weights"):
        ep.AntEvaluator().score(bad)


def test_a_response_is_the_weighted_mean_of_the_output(waves):
    signals, _ = waves
    ragged = [signal[: 10 + index % 20] for index, signal in enumerate(signals)]
    # The average reaches the output at the second of 20 pulses, and the first weighs 1 of 210.
    expected = np.array([signal.mean() for signal in ragged]) * 209 / 210
    assert ep.ProgramEvaluator(ragged).responses([MEAN])[0] == pytest.approx(expected, abs=0.01)


def test_backends_agree_on_many_programs_and_channels(waves):
    signals = waves[0].reshape(30, 2, 32)
    programs = ep.random_programs(2000, channels=2)
    responses = ep.ProgramEvaluator(np.asfortranarray(signals)).responses(programs)
    assert responses.std() > 10
    assert np.array_equal(responses, ep.ProgramEvaluator(signals, backend="reference", threads=1).responses(programs))


def test_credit_is_correlation_and_passes_back(waves):
    signals, _ = waves
    targets = np.random.default_rng(1).normal(0, 1e-3, 60) - signals.mean(axis=1) / 1e3
    correlation = abs(np.corrcoef(targets, signals.mean(axis=1))[0, 1])
    chain = Program([Node("CONSTANT"), Node("AVERAGE", inputs=(0,), numbers=(0, 256))])
    evaluator = ep.ProgramEvaluator(signals)
    first, second = evaluator.credit([MEAN, chain], targets)
    assert [*first, *second] == pytest.approx([correlation, correlation, 0, 0, correlation], abs=0.01)
    assert evaluator.credit([chain], targets, pass_back=True)[0] == pytest.approx([correlation] * 2, abs=0.01)
    assert evaluator.credit([], targets) == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ep.ProgramEvaluator(np.full((2, 9), -1)), "signals: .*from 0 to 256"),
        (lambda: ep.ProgramEvaluator(np.full((2, 9), np.inf)), "signals: .*infinite"),
        (lambda: ep.ProgramEvaluator(np.zeros(9)), "signals: must be"),
        (lambda: ep.ProgramEvaluator([]), "signals: must be"),
        (lambda: ep.ProgramEvaluator([np.zeros((2, 5)), np.zeros((3, 5))]), "signals: .*channels"),
        (lambda: ep.ProgramEvaluator([[1]]).responses([MEAN], pulses=0), "pulses"),
        (lambda: ep.ProgramEvaluator([[1]]).responses([MEAN, Program([Node("POINT", channel=1)])]), r"programs\[1\]"),
        (lambda: ep.ProgramEvaluator([[1]]).credit([MEAN], [1, 2]), "targets: "),
        (lambda: ep.ProgramEvaluator([[1]]).credit([MEAN], [np.nan]), "targets: "),
        (lambda: Program([Node("SINE")]), "nodes: .*SINE"),
        (lambda: Program([Node("OUTPUT", inputs=(65536,))]), "nodes: .*65536"),
        (lambda: Program([Node("OUTPUT", inputs=(1,))]), "nodes: .*arc"),
        (lambda: Program([Node("CONSTANT", numbers=(np.nan,))]), "nodes: "),
        (lambda: ep.AntEvaluator("nowhere"), "nowhere"),
        (lambda: ep.AntEvaluator(steps=-1), "steps"),
        (lambda: ep.AntEvaluator(backend="gpu"), "backend"),
        (lambda: ep.Trail.from_grid([[0, 2]]), "food: "),
    ],
)
def test_bad_input_names_its_argument(call, message):
    with pytest.raises(ep.InputError, match=message):
        call()
