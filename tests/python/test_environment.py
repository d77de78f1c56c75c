"""The package among threads, processes, signals and notebooks."""

import html
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import joblib
import numpy as np
import pytest

import evopulse as ep


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60, check=True).stdout


def test_importing_loads_only_numpy_and_the_bundled_libraries():
    loaded = python("import evopulse, sys; print(*sys.modules); print(open('/proc/self/maps').read())")
    assert not {"sklearn", "pandas"} & set(loaded.split())
    assert "evopulse/lib/libevopulse-tbb" in loaded
    for library in ("libmpi", "libtbb.", "libfmt", "libhwy", "libgvc", "libcgraph", "libcudart"):
        assert f"/{library}" not in loaded


def test_a_missing_extra_is_named():
    code = "import sys, evopulse\nsys.modules['sklearn'] = None\ntry: evopulse.NeuralProgramClassifier\n"
    assert "evopulse[sklearn]" in python(code + "except ImportError as error: print(error)")


def test_the_interpreter_exits_cleanly_while_daemon_threads_work():
    code = """
import threading, time, numpy, evopulse
def score():
    while True: evopulse.AntEvaluator(threads=1).score(numpy.zeros((1000, 7, 8)))
def evolve():
    evopulse.evolve_ants(population=100, generations=10**6, callback=len, mutation=lambda children, rng: -children)
for work in (score, evolve): threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)
print("done")
"""
    assert python(code) == "done\n"


def endless_calls():
    """Each would take hours."""
    slow = {"backend": "reference", "threads": 1}
    ants = ep.AntEvaluator(steps=1_000_000, **slow)
    programs = ep.ProgramEvaluator(np.zeros((2000, 8)), **slow)
    many = ep.random_programs(1) * 100_000
    return {
        "ants": lambda: ants.score(np.zeros((100_000, 3, 4), np.float32)),
        "credit": lambda: programs.credit(many, np.arange(2000), pulses=256),
        "evolve": lambda: ep.evolve_ants(population=1000, generations=10**6, **slow),
        "train": lambda: ep.train(generations=10**6),
    }


@pytest.mark.parametrize("name", ["ants", "credit", "evolve", "train"])
def test_another_thread_runs_meanwhile_and_its_ctrl_c_is_heard(name):
    call = endless_calls()[name]
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    timer = threading.Timer(0.15, signal.raise_signal, [signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            call()
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, earlier)


def test_threads_share_evaluators_and_models(weights, waves, tiny):
    signals, kinds = waves
    ants, graphs = ep.AntEvaluator(), ep.ProgramEvaluator(signals)
    model = ep.train(ep.Dataset(signals, kinds), **tiny).best
    programs = ep.random_programs(60)

    def work(count):
        return [
            ants.score(weights[: 5 * count]).tolist(),
            graphs.responses(programs[:count]).tolist(),
            graphs.credit(programs[:count], np.roll(kinds, count))[-1].tolist(),
            model.predict_proba(signals[:count]).tolist(),
            ep.evolve_ants(population=50, generations=3, seed=count, callback=lambda row: None).best,
            programs[count].to_svg(),
        ]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(1, 60, 3))) == list(map(work, range(1, 60, 3)))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_processes_work_after_the_parent_has_used_its_threads(weights):
    evaluator = ep.AntEvaluator(backend="cpu", threads=2)
    batches = [np.tile(weights, (20, 1, 1)), -np.tile(weights, (20, 1, 1))]
    # Often, since a fork is at risk only while the parent's threads are still winding down.
    for _ in range(10):
        expected = list(map(evaluator.score, batches))
        with multiprocessing.get_context("fork").Pool(2) as pool:
            assert np.array_equal(pool.map_async(evaluator.score, batches).get(60), expected)


def test_joblib_carries_operators_there_and_studies_back():
    options = {
        "population": 100,
        "generations": 3,
        "mutation": lambda children, rng: -children,
        "keep_population": True,
    }
    studies = joblib.Parallel(2)(joblib.delayed(ep.evolve_ants)(seed=seed, **options) for seed in (1, 2))
    for study, run in zip(studies, ep.evolve_ants(repeats=2, **options).runs, strict=True):
        assert study.best == run.best and study.runs[0].settings == run.settings
        assert np.array_equal(ep.last_population(study.runs[0]), ep.last_population(run))


def test_copies_by_pickle_behave_alike(waves, tiny):
    signals, kinds = waves
    ragged = [signal[: 20 + index % 9] for index, signal in enumerate(signals)]
    study = ep.train(ep.Dataset(ragged, kinds, groups=np.arange(60) // 6), validation=0.3, repeats=2, **tiny)
    evaluator, programs = ep.ProgramEvaluator(ragged), ep.random_programs(5)
    copies = pickle.loads(pickle.dumps((study, evaluator, programs, ep.InputError("why"))))
    assert copies[0].report() == study.report()
    assert copies[0].to_pandas().equals(study.to_pandas())
    assert np.array_equal(copies[1].responses(copies[2]), evaluator.responses(programs))


def test_everything_draws_itself(waves, tiny):
    signals, kinds = waves
    labels = np.array(['"></iframe><script>', "b", "c"])[kinds]
    for study in (
        ep.evolve_ants(population=100, hidden=[1, 2], generations=2),
        ep.train(ep.Dataset(signals, labels), **tiny),
        ep.evolve_programs(signals, lambda responses: responses.std(axis=1), generations=1),
    ):
        assert ElementTree.fromstring(study.best._repr_svg_()).tag.endswith("svg")
        for shown in (study, study.runs[-1]):
            frame = shown._repr_html_()
            assert frame.count("<") == 2 and shown.report() in html.unescape(frame)
