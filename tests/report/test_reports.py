"""Reports as the command writes them, in a browser."""

import csv
import json
import math

import pytest

LABELS = ["</script><script>window.hacked=1</script>", "<!-- <img src=x>", '*/ "quoted" \\N &lt; \\', "=1+1"]
SMALL = ("--population", 300, "--generations", 4, "--threads", 1)


def charts(page):
    """The datasets of each chart, by its name."""
    return page.evaluate(
        """() => Object.fromEntries([...document.querySelectorAll('.plot')].map(({chart}) =>
            [chart.canvas.ariaLabel, chart.data.datasets.map(({label, data}) => ({label, data}))]))"""
    )


def values(dataset, key="y"):
    return [point[key] for point in dataset["data"]]


def test_an_ant_run_shows_its_history_and_settings(evopulse, open_report):
    history = evopulse.json("ant", "evolve", *SMALL, "--backend", "reference", "--out", "run")["history"]
    page = open_report("run")
    drawn = charts(page)
    best, mean, _ = drawn["Score by generation"]
    assert values(best) == [row["best"] for row in history]
    assert values(mean) == pytest.approx([row["mean"] for row in history], rel=1e-5)
    assert values(drawn["Non-zero ants by generation"][0]) == [row["nonzero"] for row in history]

    page.get_by_role("slider", name="generation").fill("0")
    counts = charts(page)["Scores in one generation"][0]["data"]
    assert (sum(counts), sum(counts[1:])) == (300, history[0]["nonzero"])
    assert "population\n300" in page.inner_text(".tiles.small")
    assert "reference backend" in page.inner_text("header")

    page.emulate_media(color_scheme="dark")
    page.wait_for_function("() => document.querySelector('.plot').chart?.data.datasets[0].borderColor === '#56b4e9'")


def test_the_replay_plays_pauses_and_steps(evopulse, open_report):
    trails = ("--trail", "john-muir", "--trail", "los-altos", "--steps", 150)
    evopulse("ant", "evolve", *SMALL, *trails, "--out", "run")
    walks = evopulse.json("ant", "show", "run/best.json", *trails)["walks"]
    page = open_report("run")
    step, status, ant = page.get_by_label("step", exact=True), page.locator(".replay output"), page.locator(".ant")
    assert f"step 150 of 150 · {walks[0]['score']} eaten" in status.inner_text()

    page.get_by_role("button", name="Play").click()
    page.wait_for_function(
        "() => /step [3-9] of|step [1-9][0-9] of/.test(document.querySelector('.replay output').value)"
    )
    page.get_by_role("button", name="Pause").click()
    paused = step.input_value()
    page.wait_for_timeout(250)
    assert step.input_value() == paused

    step.fill("0")
    assert ant.get_attribute("transform") == "translate(0.5 0.5) rotate(0)"
    assert page.locator(".cell.firing").count() == 0
    moved = walks[0]["actions"].index("F") + 1
    step.fill(str(moved))
    assert not ant.get_attribute("transform").startswith("translate(0.5 0.5)")
    assert "forward" in page.locator(".cell.firing").all_text_contents()

    page.get_by_label("trail", exact=True).select_option("los-altos")
    assert f"{walks[1]['score']} eaten" in status.inner_text()
    page.get_by_label("follow the ant").check()
    assert page.locator("svg:has(.ant)").get_attribute("viewBox").endswith("48 48")


def test_a_sweep_has_a_curve_for_each_setting_and_results_by_option(evopulse, open_report):
    sweep = ("--hidden", "4,0,2", "--direct-links", "on,off", "--repeats", 3, "--stop-at", 60)
    runs = evopulse.json("ant", "evolve", *SMALL, *sweep, "--out", "run")["runs"]
    drawn = charts(open_report("run"))
    curves = drawn["Mean score by generation"]
    assert len({curve["label"] for curve in curves}) == 6
    assert all(point["low"] < point["y"] < point["high"] for point in curves[0]["data"])

    linked = drawn["Best score by hidden"][0]
    assert values(linked, "x") == [0, 2, 4]
    assert values(linked)[2] == pytest.approx(sum(run["best_score"] for run in runs[:3]) / 3, rel=1e-5)
    assert len(drawn["Success rate by direct links"]) == 3


def test_the_papers_classifier_shows_its_programs_and_what_they_read(evopulse, open_report, tmp_path):
    result = evopulse.json("np", "train", "--generations", 3, "--threads", 1, "--out", "run")
    page = open_report("run")
    drawn = charts(page)
    assert values(drawn["Accuracy by generation"][1]) == pytest.approx(
        [row["test_accuracy"] for row in result["history"]], rel=1e-5
    )
    assert f"{round(900 * result['test_accuracy'])} of 900 right" in page.inner_text("main")
    assert page.locator(".drawing").count() == len(json.loads((tmp_path / "run/model.json").read_text())["programs"])
    assert page.locator(".drawing .node").count() == result["nodes"]
    assert len([name for name in drawn if name.startswith("Class ")]) == 3
    page.get_by_label("program", exact=True).select_option(index=1)


def test_a_large_classifier_draws_its_programs_on_demand(evopulse, open_report, tmp_path):
    rows = ([row % 2, *(math.sin(row + at * (1 + row % 2) / 5) for at in range(24))] for row in range(20))
    (tmp_path / "signals.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    evopulse("np", "train", "signals.tsv", "--threads", 1, "--out", "run")
    page = open_report("run")
    assert page.locator(".drawing").count() == 12
    page.get_by_role("button", name="Show more").click()
    assert page.locator(".drawing").count() == 36


def test_a_reproduction_shows_claims_beside_measurements(evopulse, open_report):
    claims = evopulse.json("reproduce", "irnp", "--repeats", 2, "--threads", 1, "--out", "run")["claims"]
    page = open_report("run")
    expected = [
        [claim["published"], claim["measured"], "holds" if claim["holds"] else "does not hold"] for claim in claims
    ]
    assert page.locator(".verdicts td").all_text_contents() == [cell for row in expected for cell in row]
    assert len(charts(page)["Test accuracy by generation"]) == 2


def test_labels_stay_text(evopulse, open_report, tmp_path):
    with (tmp_path / "signals.csv").open("w", newline="") as file:
        rows = [[LABELS[row % 4], *(math.sin(row + at * (1 + row % 4) / 5) for at in range(24))] for row in range(24)]
        csv.writer(file).writerows(rows)
    evopulse("np", "train", "signals.csv", "--recipe", "paper", "--generations", 1, "--threads", 1, "--out", "run")
    page = open_report("run")
    captions = page.locator("figcaption").all_text_contents()
    assert all(f"Class {label}" in captions for label in LABELS)
    assert all(any(f"for class {label}" in caption for caption in captions) for label in LABELS)
    assert (page.evaluate("window.hacked"), page.locator("script").count(), page.locator("img").count()) == (None, 3, 0)


def test_a_trails_name_stays_text(evopulse, open_report, tmp_path):
    name = '</script><img src=x> */ "{title}" \\ &lt; <!--.txt'
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_text("S##.\n...#\n")
    evopulse("ant", "evolve", *SMALL, "--trail", name, "--out", "run")
    page = open_report("run")
    assert page.inner_text("h1") == f"Ants on {name}"
    assert page.inner_text(".replay .note").startswith(name)
    assert (page.locator("svg .ant").count(), page.locator("script").count(), page.locator("img").count()) == (1, 3, 0)
