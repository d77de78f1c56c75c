"""Times the same ants in JAX beside evopulse, on the same cores or the same GPU.

    pip install jax numpy        # jax[cuda12] for a GPU
    python bench/peers/jax_ants.py build/release/evopulse

JAX gets the best of several forms, with its weights already on the device. Each must give evopulse's scores.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

TRAIL = Path(__file__).resolve().parents[2] / "data/trails/john-muir.txt"
ONE, THRESHOLD, STEPS = 1024, 717, 200
EVOLVED_GENERATIONS = 10
REPEATS = 5
PIECE = 2000  # ants

Walker = Callable[[jax.Array], jax.Array]


def forward_table() -> NDArray[np.uint32]:
    """For each pose (4 * cell + heading): the number of the food ahead << 16 | the pose after a move forward."""
    food = np.array([[cell == "#" for cell in row] for row in TRAIL.read_text().split()])
    cells = np.arange(food.size).reshape(food.shape)
    numbers = np.where(food, food.cumsum().reshape(food.shape), 0)
    entries = numbers << 16 | cells * 4
    east_south_west_north = ((-1, 1), (-1, 0), (1, 1), (1, 0))
    ahead = [np.roll(entries, *shift) + heading for heading, shift in enumerate(east_south_west_north)]
    return np.stack(ahead, axis=-1).ravel().astype(np.uint32)


TABLE = forward_table()
FOOD_WORDS = int(TABLE.max() >> 16) // 32 + 1


def walk(weights: jax.Array, unroll: int = 1) -> jax.Array:
    """Scores weights[source, unit, ...], in 1024ths. Any further axes are the population."""
    hidden = weights.shape[0] - 2
    ants = weights.shape[2:]
    to_hidden, to_outputs = weights[:, :hidden], weights[:, hidden:]

    # XLA repeats elementwise work in each of its users, but not a reduction: `sum` and `any` beat chains of adds.
    def updated(states: jax.Array, links: jax.Array, food: jax.Array, sources: jax.Array) -> jax.Array:
        drive = jnp.where(sources[:, None] >= THRESHOLD, links[2:], 0).sum(0, dtype=jnp.int16)
        return jnp.clip(states + jnp.where(food, links[0], links[1]) + drive, -ONE, ONE)

    def step(_: int, carry: Any) -> Any:
        inner, outputs, pose, uneaten = carry
        ahead = jnp.asarray(TABLE).at[pose].get(mode="promise_in_bounds")
        bits = [jnp.where(ahead >> 21 == word, jnp.uint32(1) << (ahead >> 16 & 31), 0) for word in range(FOOD_WORDS)]
        food = (jnp.stack(uneaten) & jnp.stack(bits) != 0).any(0)
        inner = updated(inner, to_hidden, food, inner)
        outputs = updated(outputs, to_outputs, food, inner)
        right, left, forward = outputs >= THRESHOLD
        turns = right | left
        moves = forward & ~turns
        turned = pose >> 2 << 2 | (pose + jnp.where(right, 1, 3).astype(jnp.uint32)) & 3
        pose = jnp.where(moves, ahead & 0xFFFF, jnp.where(turns, turned, pose))
        uneaten = [jnp.where(moves, word & ~bit, word) for word, bit in zip(uneaten, bits, strict=True)]
        return inner, jnp.where(turns | forward, 0, outputs), pose, uneaten

    full = [jnp.full(ants, 0xFFFFFFFF - (word == 0), jnp.uint32) for word in range(FOOD_WORDS)]  # 0 is no food
    start = (jnp.zeros((hidden, *ants), jnp.int16), jnp.zeros((3, *ants), jnp.int16), jnp.zeros(ants, jnp.uint32), full)
    uneaten = jax.lax.fori_loop(0, STEPS, step, start, unroll=unroll)[3]
    return 32 * FOOD_WORDS - 1 - jax.lax.population_count(jnp.stack(uneaten)).sum(0)


def forms(weights: NDArray[np.int16]) -> list[tuple[str, Walker, NDArray[np.int16]]]:
    """Each with the layout that it wants. On a CPU, vmap and unrolling are several times slower, and are left out."""
    last = np.moveaxis(weights, 0, -1)
    if jax.default_backend() != "cpu":
        unrolled = [(f"population last, unroll {n}", jax.jit(partial(walk, unroll=n)), last) for n in (1, 4, 10)]
        return [*unrolled, ("vmap", jax.jit(jax.vmap(walk)), weights)]
    cores = jax.device_count()
    pieces = np.resize(weights, (cores, -(-len(weights) // (cores * PIECE)), PIECE, *weights.shape[1:]))
    in_pieces = jax.pmap(partial(jax.lax.map, walk))
    return [
        ("population last", jax.jit(walk), last),
        ("a device for each core, in pieces that fit the cache", in_pieces, np.moveaxis(pieces, 2, -1)),
    ]


def jax_seconds(walker: Walker, weights: NDArray[np.int16], expected: list[int]) -> float:
    on_device = jnp.asarray(weights)
    if np.ravel(walker(on_device))[: len(expected)].tolist() != expected:
        raise SystemExit("JAX's scores differ from evopulse's")
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        walker(on_device).block_until_ready()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("evopulse", help="the command to time")
    parser.add_argument("--population", type=int, help="default: 1,000,000 on a GPU, or else 100,000")
    arguments = parser.parse_args()
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # or JAX leaves evopulse little of the GPU
    jax.config.update("jax_num_cpu_devices", len(os.sched_getaffinity(0)))  # type: ignore[no-untyped-call,unused-ignore]
    backend = "cpu" if jax.default_backend() == "cpu" else "cuda"
    population = arguments.population or (100_000 if backend == "cpu" else 1_000_000)

    def evopulse(*words: object) -> Any:
        line = [arguments.evopulse, *map(str, words), "--backend", backend, "--json", "--quiet"]
        return json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)

    ours = {row["name"]: row["rate"] for row in evopulse("bench", "ants", "--population", population)["rows"]}
    print(f"JAX {jax.__version__} on {jax.devices()[0].device_kind}, {population} ants, in G ant-steps/s")
    for kind, generations in (("random", 1), ("evolved", EVOLVED_GENERATIONS)):
        with tempfile.TemporaryDirectory() as folder:
            ants = Path(folder) / "ants.npy"
            evopulse(
                "ant", "evolve", "--population", population, "--generations", generations, "--save-population", ants
            )
            expected = evopulse("ant", "score", ants)["scores"]
            weights = (np.load(ants) * ONE).astype(np.int16)
        rates = {
            name: population * STEPS / jax_seconds(walker, laid_out, expected)
            for name, walker, laid_out in forms(weights)
        }
        our_rate = ours[f"score {kind} ants"]
        print(f"\n{kind} ants\n{our_rate / 1e9:9.3f}  evopulse")
        for name, rate in rates.items():
            print(f"{rate / 1e9:9.3f}  JAX, {name} (evopulse is {our_rate / rate:.1f} times as fast)")


if __name__ == "__main__":
    main()
