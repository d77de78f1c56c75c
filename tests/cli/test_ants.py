import json
import re

import numpy as np
import pytest

SMALL = ("ant", "evolve", "--population", 300, "--generations", 4)


def test_the_default_run_eats_at_least_79(evopulse):
    run = evopulse.json("ant", "evolve")
    assert run["best_score"] >= 79
    assert [row["generation"] for row in run["history"]] == list(range(1, 21))
    assert {"best", "mean", "nonzero", "nonzero_mean"} <= run["history"][0].keys()
    assert run["backend"] in ("cpu", "cuda") and run["seconds"] > 0


def test_saved_ants_score_as_they_did(evopulse, tmp_path):
    trails = ("--trail", "santa-fe", "--trail", "john-muir", "--steps", 150)
    run = evopulse.json(*SMALL, *trails, "--hidden", 2, "--out", "run", "--save-population", "run/last.npy")
    assert np.load(tmp_path / "run/last.npy").shape == (300, 4, 5)
    assert np.mean(evopulse.json("ant", "score", "run/last.npy", *trails)["scores"]) == run["history"][-1]["mean"]
    assert evopulse("ant", "score", "run/best.json", *trails) == f"{run['best_score']}\n"


def test_a_finished_run_gives_its_population_on_resuming(evopulse, tmp_path):
    evopulse(*SMALL, "--out", "run", "--save-population", "first.npy")
    evopulse(*SMALL, "--out", "run", "--resume", "--breed-on", "host", "--save-population", "again.npy")
    assert (tmp_path / "first.npy").read_bytes() == (tmp_path / "again.npy").read_bytes()


def test_any_layout_of_an_array_scores_alike(evopulse, tmp_path):
    weights = np.random.default_rng(1).integers(-1024, 1025, (2000, 4, 5)) / 1024
    layouts = [weights, weights.astype(">f4"), weights.astype("f2"), np.asfortranarray(weights), weights[0]]
    scores = []
    for layout in layouts:
        np.save(tmp_path / "ants.npy", layout)
        scores.append(evopulse.json("ant", "score", "ants.npy")["scores"])
    assert scores[1:] == [scores[0]] * 3 + [scores[0][:1]]
    assert max(scores[0]) > 10


def test_a_run_stops_at_its_target(evopulse):
    best = [row["best"] for row in evopulse.json(*SMALL[:4], "--stop-at", 60)["history"]]
    assert len(best) > 1 and max(best[:-1]) < 60 <= best[-1]


def test_a_changed_trail_is_not_resumed(evopulse, tmp_path):
    (tmp_path / "trail.txt").write_text("S##.\n..#.\n")
    evopulse(*SMALL, "--trail", "trail.txt", "--out", "run")
    (tmp_path / "trail.txt").write_text("S##.\n.##.\n")
    assert "changed" in evopulse.error(*SMALL, "--trail", "trail.txt", "--out", "run", "--resume", "--quiet")
    evopulse("verify", "run")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("evolve", "--hidden", 65), "64"),
        (("evolve", "--trail", "muir"), "john-muir"),
        (("evolve", "--population", 2_000_000_000, "--hidden", 64), "memory"),
        (("evolve", "--repeats", 2, "--save-population", "a.npy"), "single run"),
        (("evolve", "--save-population", "absent/a.npy"), "absent"),
        (("score", "absent.npy"), "absent.npy"),
        (("score", "absent.npy", "--steps", -1), "steps"),
    ],
)
def test_bad_input_gets_one_line(evopulse, words, cause):
    assert cause in evopulse.error("ant", *words)


def test_the_reproduction_judges_every_claim(evopulse, tmp_path):
    found = evopulse.json("reproduce", "ants", "--population", 100, "--repeats", 1, "--out", "huland")
    assert list(found["experiments"]) == ["cycles", "hidden", "mutation", "one-unit"]
    assert len(found["claims"]) == 9
    (eating,) = (claim for claim in found["claims"] if "1%" in claim["published"])
    first = found["experiments"]["cycles"]["runs"][0]["history"][0]
    assert int(re.match(r"\d+", eating["measured"])[0]) == first["nonzero"] and not eating["holds"]
    assert json.loads((tmp_path / "huland/one-unit/best.json").read_text())["hidden"] == 1


def test_a_run_folder_stands_for_its_best_ant(evopulse):
    best = evopulse.json(*SMALL, "--out", "run")["best_score"]
    assert evopulse.json("ant", "score", "run")["scores"] == [best]
    assert evopulse.json("ant", "show", "run")["walks"][0]["score"] == best
    evopulse(*SMALL, "--repeats", 2, "--out", "sweep")
    assert "name one of the files in sweep/runs" in evopulse.error("ant", "score", "sweep")


def test_a_runs_ant_walks_that_runs_trails(evopulse, tmp_path):
    (tmp_path / "trail.txt").write_text("S###\n.###\n")
    sweep = evopulse.json(*SMALL, "--trail", "trail.txt", "--trail", "santa-fe", "--steps", "5,50", "--out", "sweep")
    (tmp_path / "trail.txt").unlink()
    for point, run in enumerate(sweep["runs"]):
        ant = f"sweep/runs/point-{point}-seed-{run['seed']}.json"
        assert evopulse.json("ant", "score", ant)["scores"] == [run["best_score"]]
        assert sum(walk["score"] for walk in evopulse.json("ant", "show", ant)["walks"]) == run["best_score"]

    (tmp_path / "moved.json").write_text((tmp_path / ant).read_text())
    assert evopulse("ant", "score", "moved.json") == evopulse("ant", "score", ant, "--trail", "john-muir")
    (tmp_path / "sweep/run.json").write_text("{")
    assert "give --trail" in evopulse.error("ant", "score", ant)
