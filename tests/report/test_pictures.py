"""ant show, and np export --to dot."""

import csv
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

LABELS = ['a "b" \\N \\', "</script> &lt; */ <!--", "=1+1"]


@pytest.fixture
def ant(evopulse):
    return evopulse.json("ant", "evolve", "--population", 300, "--generations", 3, "--hidden", 2, "--out", "run")


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_ant_show_draws_the_walk_that_was_scored(evopulse, ant, tmp_path):
    lines = evopulse("ant", "show", "run/best.json", "--svg", "ant.svg").splitlines()
    caption = f"john-muir: {ant['best_score']} of 89 eaten in 200 steps"
    assert lines[0] == caption
    assert [len(line.split()) for line in lines[1:33]] == [32] * 32
    assert "".join(lines[1:33]).count("#") == 89 - ant["best_score"]
    assert lines[-5].split()[-3:] == ["right", "left", "forward"]
    assert {caption, "food", "no food", "1", "2", "forward"} <= set(texts((tmp_path / "ant.svg").read_text()))


@pytest.mark.usefixtures("ant")
def test_ant_show_takes_trails_and_steps(evopulse, tmp_path):
    name = '<!-- "&amp;" \\.txt'
    (tmp_path / name).write_text("S##.\n...#\n")
    trails = ("--trail", name, "--trail", "santa-fe", "--steps", 37)
    walks = evopulse.json("ant", "show", "run/best.json", *trails, "--svg", "ant.svg")["walks"]
    assert [(walk["trail"], len(walk["actions"])) for walk in walks] == [(name, 37), ("santa-fe", 37)]
    assert [sum(walk["score"] for walk in walks)] == evopulse.json("ant", "score", "run/best.json", *trails)["scores"]
    assert any(text.startswith(name) for text in texts((tmp_path / "ant.svg").read_text()))


@pytest.mark.usefixtures("ant")
def test_ant_show_refuses_bad_input(evopulse):
    assert "missing.json" in evopulse.error("ant", "show", "missing.json")
    assert "steps" in evopulse.error("ant", "show", "run/best.json", "--steps", -1)
    assert "overwrite" in evopulse.error("ant", "show", "run/best.json", "--svg", "run/best.json")
    assert "nowhere" in evopulse.error("ant", "show", "run/best.json", "--svg", "nowhere/ant.svg")


@pytest.mark.skipif(shutil.which("dot") is None, reason="Graphviz's dot is not installed")
def test_dot_export_keeps_labels_as_text_and_shows_credit(evopulse, tmp_path):
    with (tmp_path / "signals.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [LABELS[row % 3], *(row * at % 7 + row % 3 for at in range(16))] for row in range(18)
        )
    nodes = evopulse.json("np", "train", "signals.csv", "--recipe", "paper", "--generations", 1, "--out", "run")[
        "nodes"
    ]
    dot = evopulse("np", "export", "run/model.json", "--to", "dot")
    done = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, text=True, check=True)
    drawn = texts(done.stdout)
    assert done.stderr == ""
    assert {text.split("for class ")[1] for text in drawn if "for class " in text} == set(LABELS)
    assert len([text for text in drawn if text.startswith("credit ")]) == nodes
