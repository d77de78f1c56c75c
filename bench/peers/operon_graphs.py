"""Times Operon's tree interpreter beside evopulse's arithmetic graphs, on the same cores.

    pip install pyoperon numpy
    python bench/peers/operon_graphs.py build/release/evopulse

Trees are not recurrent graphs, so this compares interpreters, not tasks. Both count function nodes only, and Operon
gets the best of several ways to call it.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable

import numpy as np
import pyoperon as operon  # type: ignore[import-not-found,import-untyped,unused-ignore]

FUNCTION_NODES = 32
INPUTS = 8
TREES = 200
REPEATS = 7


def random_tree(random: np.random.Generator, inputs: list[int], constant_share: float) -> operon.Tree:
    def postfix(functions: int) -> list[operon.Node]:
        if functions > 0:
            left = int(random.integers(functions))
            function = (operon.Node.Add, operon.Node.Sub, operon.Node.Mul)[random.integers(3)]()
            return [*postfix(left), *postfix(functions - 1 - left), function]
        if random.random() < constant_share:
            return [operon.Node.Constant(random.uniform(0.5, 1.5))]
        variable = operon.Node.Variable(1.0)
        variable.HashValue = inputs[random.integers(len(inputs))]
        return [variable]

    return operon.Tree(postfix(FUNCTION_NODES)).UpdateNodes()


def median_seconds(work: Callable[[], object]) -> float:
    work()
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def operon_rate(rows: int, constant_share: float, threads: int) -> float:
    random = np.random.default_rng(1)
    # Values near 1 keep the products clear of infinities and denormals, which would slow Operon down.
    values = np.asfortranarray(random.uniform(0.5, 1.5, (rows, INPUTS)), dtype=np.float32)
    data = operon.Dataset(values)
    trees = [random_tree(random, list(data.VariableHashes), constant_share) for _ in range(TREES)]
    all_rows = operon.Range(0, rows)
    results = np.empty(TREES * rows, dtype=np.float32)
    table = operon.DispatchTable()

    def together() -> None:
        operon.EvaluateTrees(trees, data, all_rows, results, threads)

    def one_by_one() -> None:
        for tree in trees:
            operon.Evaluate(table, tree, data, all_rows)

    return TREES * FUNCTION_NODES * rows / min(median_seconds(together), median_seconds(one_by_one))


def evopulse_rate(command: str, threads: int) -> float:
    words = [command, "bench", "graphs", "--backend", "cpu", "--threads", str(threads), "--json", "--quiet"]
    rows = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)["rows"]
    return next(float(row["rate"]) for row in rows if row["name"] == "graphs: arithmetic")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("evopulse", help="the command to time")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()

    ours = evopulse_rate(arguments.evopulse, arguments.threads)
    peer = max(operon_rate(rows, share, arguments.threads) for rows in (4096, 32768) for share in (0, 0.5))
    print(f"evopulse  {ours / 1e9:6.2f} G node-pulses/s")
    print(f"Operon    {peer / 1e9:6.2f} G function nodes/s")
    print(f"ratio     {ours / peer:6.2f}")


if __name__ == "__main__":
    main()
