"""Draws the plots of docs/reproduce-ants.md.

evopulse reproduce ants --out huland
python docs/plots/ants.py huland
"""

import argparse
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from numpy.typing import NDArray

IMAGES = Path(__file__).resolve().parents[1] / "images"
COLOURS = {"best": "#0072b2", "nonzero_mean": "#009e73", "mean": "#d55e00", "nonzero": "#555555"}
LABELS = {"best": "best", "nonzero_mean": "mean of those that eat", "mean": "mean", "nonzero": "ants that eat"}
SCORES = ("best", "nonzero_mean", "mean")


def read_table(path: Path) -> NDArray[Any]:
    return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")


def plot_means(axes: Axes, table: NDArray[Any], across: str, columns: tuple[str, ...]) -> None:
    """Means over the repeats: solid with direct links, and dashed without."""
    for links, style in (("on", "-"), ("off", "--")):
        rows = table[table["direct_links"] == links]
        places = np.unique(rows[across])
        for column in columns:
            means = [rows[column][rows[across] == place].mean() for place in places]
            axes.plot(places, means, style, color=COLOURS[column], label=LABELS[column] if links == "on" else None)
    axes.set_ylim(bottom=0)


def draw_cycles(folder: Path) -> Figure:
    figure, (scores, eaters, spread) = plt.subplots(1, 3, figsize=(10, 3))
    history = read_table(folder / "cycles/history.csv")
    plot_means(scores, history, "generation", SCORES)
    plot_means(eaters, history, "generation", ("nonzero",))
    scores.legend(frameon=False, loc=(0.15, 0.57))

    table = read_table(folder / "cycles/histogram.csv")
    table = table[table["direct_links"] == "on"]
    bins = [name for name in table.dtype.names or () if name.startswith("score_")]
    generations = np.unique(table["generation"])
    counts = [[table[name][table["generation"] == at].mean() for at in generations] for name in bins]
    extent = (0.5, len(generations) + 0.5, -0.5, len(bins) - 0.5)
    image = spread.imshow(
        counts, "Blues", LogNorm(), aspect="auto", origin="lower", extent=extent, interpolation="none"
    )
    figure.colorbar(image, label="ants")
    for axes, label in ((scores, "food eaten"), (eaters, "ants that eat"), (spread, "food eaten")):
        axes.set(xlabel="generation", ylabel=label, xticks=[1, 5, 10, 15, 20])
    return figure


def draw_sweeps(folder: Path) -> Figure:
    figure, (sizes, factors) = plt.subplots(1, 2, figsize=(10, 3), sharey=True)
    for axes, experiment, setting, label, ticks in (
        (sizes, "hidden", "hidden", "hidden units", [1, 2, 3, 5, 10, 16, 32]),
        (factors, "mutation", "mutation_factor", "mutation factor", [0.1, 0.2, 0.4, 1, 2, 5]),
    ):
        history = read_table(folder / experiment / "history.csv")
        plot_means(axes, history[history["generation"] == history["generation"].max()], setting, SCORES)
        axes.set(xscale="log", xlabel=label, ylim=(0, 89))
        axes.set_xticks(ticks, [str(tick) for tick in ticks])
        axes.minorticks_off()
    sizes.set_ylabel("food eaten in generation 10")
    factors.legend(frameon=False, loc="center right")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="the --out of `evopulse reproduce ants`")
    folder = parser.parse_args().folder
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "ants", "figure.constrained_layout.use": True})
    draw_cycles(folder).savefig(IMAGES / "ants-cycles.svg", metadata={"Date": None})
    draw_sweeps(folder).savefig(IMAGES / "ants-sweeps.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
