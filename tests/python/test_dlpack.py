"""Arrays on other devices: stand-ins everywhere, and real ones where there is a GPU and a framework for it."""

import ctypes
import sys
import types
from unittest import mock

import numpy as np
import pytest

import evopulse as ep


class Elsewhere:
    """Says that it is on another device."""

    def __init__(self, array, device):
        self.array, self.shape, self.device, self.streams = array, array.shape, device, []

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, stream=None):
        self.streams.append(stream)
        capsule = self.array.__dlpack__()
        read = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        tensor = read(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        (ctypes.c_int32 * 2).from_address(tensor + 8)[:] = self.device  # it follows the pointer to the data
        return capsule


def as_if_on_gpu(evaluator):
    evaluator._backend = types.SimpleNamespace(name="cuda", device=0)
    return evaluator


@pytest.mark.parametrize(("device", "cause"), [((2, 0), "GPU 0, but the backend is cpu"), ((10, 0), "DLPack type 10")])
def test_an_array_on_the_wrong_device_is_refused(weights, device, cause):
    with pytest.raises(ep.InputError, match=f"^weights: .*{cause}"):
        ep.AntEvaluator(backend="cpu").score(Elsewhere(weights, device))
    with pytest.raises(ep.InputError, match=f"^signals: .*{cause}"):
        ep.ProgramEvaluator(Elsewhere(weights, device), backend="cpu")
    with pytest.raises(ep.InputError, match=r"^signals: must be in host memory"):
        ep.Dataset(Elsewhere(weights, device))


def test_an_array_on_another_gpu_is_refused(weights):
    with pytest.raises(ep.InputError, match=r"^weights: is on GPU 1, but the evaluator is on GPU 0"):
        as_if_on_gpu(ep.AntEvaluator()).score(Elsewhere(weights, (2, 1)))


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        (np.asfortranarray, "contiguous"),
        (lambda array: array.astype(np.int16), "float32 or float64"),
        (lambda array: array[0], "shape"),
        (lambda array: array[:, 1:].copy(), "6 x 8"),
        (lambda array: array, "cuda backend"),  # all is well, so it gets as far as the library
    ],
)
def test_an_array_on_the_gpu_is_checked_before_it_is_read(weights, form, cause):
    with pytest.raises(ep.InputError, match=f"^weights.*{cause}"):
        as_if_on_gpu(ep.AntEvaluator(backend="cpu")).score(Elsewhere(form(weights), (2, 0)))


def test_the_producer_is_asked_to_synchronise_and_gets_the_result(weights, monkeypatch):
    evaluator = as_if_on_gpu(ep.AntEvaluator())
    evaluator._native = mock.Mock(**{"score_on_gpu.return_value": "scores"})
    monkeypatch.setattr(sys.modules[__name__], "from_dlpack", lambda result: f"own {result}", raising=False)
    array = Elsewhere(weights, (2, 0))
    assert evaluator.score(array) == "own scores"
    assert array.streams == [1]


@pytest.mark.skipif(not ep.devices().gpus, reason="there is no GPU")
@pytest.mark.parametrize("framework", ["torch", "cupy", "jax.numpy"])
def test_arrays_stay_on_the_gpu(weights, waves, framework):
    module = pytest.importorskip(framework)
    place = {"device": "cuda"} if framework == "torch" else {}
    weights, programs = weights.astype(np.float32), ep.random_programs(50)
    scores = ep.AntEvaluator(backend="cuda").score(module.asarray(weights, **place))
    responses = ep.ProgramEvaluator(module.asarray(waves[0], **place), backend="cuda").responses(programs)
    assert scores.__dlpack_device__()[0] == responses.__dlpack_device__()[0] == 2
    assert scores.tolist() == ep.AntEvaluator(backend="reference").score(weights).tolist()
    assert responses.tolist() == ep.ProgramEvaluator(waves[0], backend="reference").responses(programs).tolist()
