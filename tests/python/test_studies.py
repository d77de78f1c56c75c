import functools

import numpy as np
import pandas as pd
import pytest

import evopulse as ep

SMALL = {"population": 200, "generations": 5}


def tournament(fitness, count, rng, size=4):
    rivals = rng.integers(len(fitness), size=(count, size))
    return rivals[np.arange(count), fitness[rivals].argmax(axis=1)]


def same_tables(first, second):
    return pd.DataFrame(first).equals(pd.DataFrame(second))


def highest(responses):
    return responses.mean(axis=1)


@pytest.fixture(params=["ants", "classifier", "fitness"])
def evolve(request, waves):
    return {
        "ants": functools.partial(ep.evolve_ants, **SMALL),
        "classifier": functools.partial(ep.train, ep.Dataset(*waves), recipe="paper", population=30, generations=5),
        "fitness": functools.partial(ep.evolve_programs, waves[0], highest, population=30, generations=5),
    }[request.param]


@pytest.mark.parametrize("values", [[1, 2], (1, 2), range(1, 3), np.array([1, 2]), [np.int8(1), np.float32(2)]])
def test_any_list_makes_a_sweep(values):
    results = ep.evolve_ants(hidden=values, repeats=2, seed=np.int64(4), **SMALL).results
    assert list(zip(results["hidden"], results["seed"], strict=True)) == [(1, 4), (1, 5), (2, 4), (2, 5)]


def test_a_list_of_functions_is_one_value_and_lists_of_them_are_a_sweep():
    few, more = ["POINT", "OUTPUT"], ["POINT", "ADD", "OUTPUT"]
    assert len(ep.train(functions=few, generations=0).runs) == 1
    assert ep.train(functions=[few, more], generations=0).swept == ["functions"]


def test_a_callback_sees_every_generation_and_ends_only_its_run(evolve):
    rows = []
    study = evolve(repeats=2, callback=lambda row: rows.append(row) or (row["seed"], row["generation"]) == (1, 2))
    assert [run.history["generation"][-1] for run in study.runs] == [2, 5]
    assert sorted(row["generation"] for row in rows) == sorted(study.history["generation"])


def test_only_true_ends_a_run():
    assert len(ep.evolve_ants(callback=len, **SMALL).history["generation"]) == 5
    assert len(ep.evolve_ants(callback=lambda row: np.int64(1) > 0, **SMALL).history["generation"]) == 1


def test_own_selection_sweeps_and_each_run_is_as_it_would_be_alone(evolve):
    mild = functools.partial(tournament, size=1)
    study = evolve(selection=[None, tournament, mild], repeats=2)
    assert list(study.results["selection"][2:]) == ["tournament"] * 2 + ["tournament size=1"] * 2
    assert same_tables(study.runs[1].history, evolve(seed=2).runs[0].history)
    assert same_tables(study.runs[3].history, evolve(seed=2, selection=tournament, threads=1).runs[0].history)
    assert not same_tables(study.runs[3].history, study.runs[5].history)
    assert "tournament size=1" in study.report()


def test_own_ant_operators_make_the_children():
    champion = ep.evolve_ants(**SMALL).best
    seen = []

    def crossover(children, mates, rng, generation, settings):
        seen.append((generation, settings["population"], mates.shape))
        return np.broadcast_to(champion.weights / 2, children.shape)

    def double(children, rng):
        children *= 2
        return children

    exact = ep.Ant(2 * ep.Ant(champion.weights / 2).weights)
    (run,) = ep.evolve_ants(crossover=crossover, mutation=double, keep_population=True, **SMALL).runs
    assert seen == [(generation, 200, (200, 7, 8)) for generation in range(2, 6)]
    assert (ep.last_population(run) == exact.weights).all()
    assert run.history["mean"][-1] == exact.score
    assert [column[-1] for column in run.histogram.values()] == [5, exact.score, 200]


def test_own_program_operators_make_the_children(waves):
    signals, _ = waves
    ideal = ep.Program([ep.Node("POINT", numbers=(100,)), ep.Node("OUTPUT", inputs=(0,))])
    (wanted,) = ep.ProgramEvaluator(signals).responses([ideal])
    parents = []

    def error(responses, programs):
        assert len(programs) == len(responses)
        return -np.abs(responses - wanted).mean(axis=1)

    def mutation(parent, rng):
        parents.append(parent)
        return parent.program

    study = ep.evolve_programs(
        signals, error, targets=wanted, crossover=lambda first, second, rng: ideal, mutation=mutation, generations=1
    )
    assert study.best == ideal and study.best_run.results["best_fitness"] == 0
    assert parents and all(len(parent.credit) == len(parent.program) for parent in parents)


class Mine(Exception):
    pass


def fail(*arguments):
    raise Mine("as it was")


@pytest.mark.parametrize("role", ["callback", "selection", "crossover", "mutation"])
def test_an_exception_comes_out_as_itself(evolve, role):
    with pytest.raises(Mine, match="as it was") as raised:
        evolve(**{role: fail})
    assert raised.traceback[-1].name == "fail"


@pytest.mark.parametrize(
    ("role", "result"),
    [("selection", result) for result in (None, [0], np.full(200, -1), np.full(200, 200), np.full(200, 0.5))]
    + [("mutation", result) for result in (None, np.zeros((200, 56)), np.full((200, 7, 8), np.nan))],
)
def test_an_operators_result_is_checked(role, result):
    with pytest.raises(ep.InputError, match=f"^the result of {role}: "):
        ep.evolve_ants(**{role: lambda *arguments: result}, **SMALL)


def test_a_fitness_is_checked(waves):
    with pytest.raises(Mine):
        ep.evolve_programs(waves[0], fail)
    with pytest.raises(ep.InputError, match=r"^the result of fitness: "):
        ep.evolve_programs(waves[0], lambda responses: responses.mean(axis=0))
    with pytest.raises(TypeError, match="mutation must return a Program"):
        ep.evolve_programs(waves[0], highest, mutation=lambda parent, rng: parent)


def test_an_interrupted_run_resumes_to_the_same_result(evolve, tmp_path):
    def interrupt(row):
        if row["generation"] == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evolve(selection=tournament, out=tmp_path, callback=interrupt)
    with pytest.raises(ep.InputError, match="force"):
        evolve(selection=tournament, out=tmp_path)
    rows = []
    resumed = evolve(selection=tournament, out=tmp_path, resume=True, callback=rows.append)
    assert [row["generation"] for row in rows] == [4, 5]
    assert same_tables(resumed.history, evolve(selection=tournament).history)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"hiden": 1}, TypeError, "did you mean 'hidden'"),
        ({"hidden": 65}, ValueError, "hidden must be"),
        ({"hidden": 1.5}, ValueError, "hidden must be"),
        ({"hidden": 10**30}, ValueError, "hidden must be"),
        ({"hidden": []}, ValueError, "hidden must be"),
        ({"hidden": [[1]]}, ValueError, "hidden must be"),
        ({"repeats": 0}, ValueError, "repeats must be"),
        ({"selection": [lambda *_: 0, lambda *_: 1]}, ValueError, "different names"),
        ({"selection": "tournament"}, TypeError, "selection must be a function"),
        ({"population": 10**9, "islands": 1000}, MemoryError, "memory"),
        ({"backend": "cuda", "device": 99}, ep.BackendError, "cuda"),
    ],
)
def test_a_bad_request_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        ep.evolve_ants(**options)


def test_the_docstrings_list_the_librarys_settings():
    assert "selective_strength=0.2: " in ep.evolve_ants.__doc__
    assert "migrate_every=5: " in ep.train.__doc__


def test_a_users_programs_file_is_replaced_only_by_force(tmp_path):
    def evolve(**options):
        ep.evolve_programs(
            np.full((4, 8), 100.0), lambda rows: rows.sum(axis=1), generations=1, out=tmp_path, **options
        )

    (tmp_path / "programs.json").write_text("mine")
    with pytest.raises(ep.InputError, match="already holds"):
        evolve()
    assert (tmp_path / "programs.json").read_text() == "mine"
    evolve(force=True)
    assert len(ep.load_programs(tmp_path / "programs.json")[0]) == 1
