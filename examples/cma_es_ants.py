"""CMA-ES, from the `cma` package, searches for an ant while evopulse scores each of its populations in one call."""

import cma
import numpy as np

import evopulse

HIDDEN = 2
SHAPE = (HIDDEN + 2, HIDDEN + 3)

evaluator = evopulse.AntEvaluator("john-muir")
search = cma.CMAEvolutionStrategy(np.zeros(SHAPE).ravel(), 1.0, {"popsize": 300, "seed": 1, "verbose": -9})

for _ in range(40):
    candidates = search.ask()
    scores = evaluator.score(np.tanh(candidates).reshape(-1, *SHAPE))  # tanh keeps the weights in [-1, 1]
    search.tell(candidates, (-scores).tolist())

best = evopulse.Ant(np.tanh(search.best.x).reshape(SHAPE))
print(f"the best ant eats {best.score} of 89")
