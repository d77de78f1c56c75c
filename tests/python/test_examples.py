import re
import runpy

import pytest


@pytest.mark.parametrize(
    ("name", "pattern", "least"),
    [
        ("cma_es_ants", r"eats (\S+) of 89", 40),
        ("sklearn_pipeline", r"test accuracy (\S+)", 0.9),
        ("custom_fitness", r"test r\^2 (\S+)", 0.9),
        ("compare_selection", r"over 30 pairs.* gains (\S+)", 0),
    ],
)
def test_an_example_does_what_it_says(root, tmp_path, monkeypatch, capsys, name, pattern, least):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(root / f"examples/{name}.py", run_name="__main__")
    assert float(re.search(pattern, capsys.readouterr().out)[1]) > least


def test_the_manuals_code_runs(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    names = {}
    for block in blocks:
        exec(block, names)
    assert len(names["predicted"]) == 100
