"""Draws the plots of docs/reproduce-irnp.md and prints its tables: python docs/plots/irnp.py build/release/evopulse"""

import json
import subprocess
import sys
from itertools import accumulate
from pathlib import Path
from statistics import fmean

import matplotlib.pyplot as plt

IMAGES = Path(__file__).resolve().parents[1] / "images"
REPEATS = 100
LEVELS = (95, 98, 99)
OPERATORS = ("delete_node", "delete_arc", "change_function", "add_arc", "swap_arcs", "add_node", "crossover")
BLUE, ORANGE = "#1f6fb2", "#d9730d"

History = list[dict[str, float]]


def train(*options: str) -> list[History]:
    command = [sys.argv[1], "np", "train", "--repeats", str(REPEATS), "--json", "--quiet", *options]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    return [run["history"] for run in json.loads(output)["runs"]]


def curve_of(runs: list[History]) -> list[float]:
    return [100 * fmean(row["test_accuracy"] for row in rows) for rows in zip(*runs, strict=True)]


def best_so_far(history: History) -> History:
    """The classifier that a run would yield if it stopped at each generation."""
    return list(accumulate(history, lambda *rows: max(rows, key=lambda row: (row["train_accuracy"], -row["error"]))))


def crossing(curve: list[float], level: float) -> float | None:
    for generation in range(1, len(curve)):
        if curve[generation] >= level:
            return generation - (curve[generation] - level) / (curve[generation] - curve[generation - 1])
    return None


def print_row(name: str, curve: list[float]) -> None:
    crossings = [crossing(curve, level) for level in LEVELS]
    cells = [f"over {len(curve) - 1}" if found is None else f"{found:.1f}" for found in crossings]
    print("|", " | ".join([name, *cells, f"{curve[-1]:.2f}"]), "|", flush=True)


def save(name: str) -> None:
    plt.savefig(IMAGES / name, bbox_inches="tight", metadata={"Date": None, "Creator": None})


def plot_curves(irnp: list[float], uniform: list[float]) -> None:
    _, axes = plt.subplots(figsize=(6, 3))
    axes.plot(irnp, color=BLUE, label="IRNP")
    axes.plot(uniform, color=ORANGE, label="random operators")
    axes.set(xlabel="generation", ylabel="mean test accuracy, %", xlim=(0, len(irnp) - 1))
    axes.legend(loc="lower right", frameon=False)
    save("irnp-curves.svg")


def plot_ablation(
    alone: list[list[float]], without: list[list[float]], irnp: list[float], uniform: list[float]
) -> None:
    _, panels = plt.subplots(1, 2, figsize=(7, 2.6), sharex=True, sharey=True)
    for axes, title, curves in zip(panels, ("guided alone", "all guided but"), (alone, without), strict=True):
        axes.barh(OPERATORS, [crossing(curve, 98) or len(curve) - 1 for curve in curves], color="#9aa5b1")
        for label, curve, colour in (("all guided", irnp, BLUE), ("none guided", uniform, ORANGE)):
            axes.axvline(crossing(curve, 98) or len(curve) - 1, color=colour, label=label)
        axes.set(title=title, xlabel="generations to 98%")
    panels[0].invert_yaxis()
    panels[1].legend(loc="center", bbox_to_anchor=(1.3, 0.5), frameon=False)
    save("irnp-ablation.svg")


def main() -> None:
    plt.rcParams.update(
        {"svg.fonttype": "none", "svg.hashsalt": "irnp", "axes.spines.top": False, "axes.spines.right": False}
    )
    curves = {}
    for operators in ("irnp", "random"):
        runs = train("--operators", operators)
        curves[operators] = curve_of(runs)
        print_row(operators, curves[operators])
        print_row(f"{operators}, best so far", curve_of([best_so_far(run) for run in runs]))
        print_row(f"{operators}, no noise penalty", curve_of(train("--operators", operators, "--noise-penalty", "0")))
    plot_curves(curves["irnp"], curves["random"])

    alone = [curve_of(train("--guided", name, "--generations", "20")) for name in OPERATORS]
    without = [curve_of(train("--unguided", name, "--generations", "10")) for name in OPERATORS]
    for name, only, rest in zip(OPERATORS, alone, without, strict=True):
        print_row(f"only {name}", only)
        print_row(f"all but {name}", rest)
    plot_ablation(alone, without, curves["irnp"], curves["random"])


if __name__ == "__main__":
    main()
