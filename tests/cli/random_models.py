"""Model files and signals made at random, which reach corners that training seldom does."""

import json
import math
import random

# name: (arity, operands)
FUNCTIONS = {
    **{"CONSTANT": (0, 1), "CLOCK": (0, 0), "IF_THEN_ELSE": (3, 3), "NEURON": (4, 4)},
    **dict.fromkeys(["READ", "POINT", "OUTPUT"], (1, 1)),
    **dict.fromkeys(["ADD", "SUBTRACT", "MULTIPLY", "WRITE"], (2, 2)),
    **dict.fromkeys(["AVERAGE", "VARIANCE", "MIN", "MAX", "SLOPE", "ARGMAX"], (2, 2)),
    **dict.fromkeys(["SHARE", "CROSSINGS", "RUN", "CENTROID"], (2, 3)),
}


def model_file(folder, name="model.json", *, classes, sources=1, length=0, longest=0, **parts):
    columns = {"count": 0}
    schema = {"channels": sources, "length": length, "longest": longest or length, "classes": classes}
    schema |= {"file_format": "", "row_per_sample": False, "window": 0, "stride": 0, "keep_columns": False}
    model = {"format": "evopulse-model", "version": 1, "recipe": "boosted", "schema": schema | {"columns": columns}}
    model |= {"pulses": 6, "unit": 1, "biases": [0] * len(classes), "channels": [], "programs": [], "taps": []}
    model |= {"preparation": [{"centre": 128, "gain": 1}] * sources}
    (folder / name).write_text(json.dumps(model | parts))
    return folder / name


def random_node(draw, size, channels, arcs):
    name = draw.choice(list(FUNCTIONS))
    arity, operands = FUNCTIONS[name]
    largest = 4 if name == "MULTIPLY" else 256
    return {
        "function": name,
        "channel": draw.randrange(channels),
        "inputs": [draw.randrange(size) if draw.random() < arcs else None for _ in range(arity)],
        "numbers": [draw.choice([0, 256] + [draw.uniform(0, largest)] * 8) for _ in range(operands)],
    }


def random_channel(draw, sources):
    channel = {"source": draw.randrange(sources), "difference": draw.random() < 0.5}
    if draw.random() < 0.8:
        channel |= {
            "dilation": draw.choice([1, 2, 3, 7, 30, 65535]),
            "weights": [draw.randint(-8, 8) for _ in range(9)],
        }
    return channel | {"offset": draw.randint(-3000, 3000), "scale": draw.choice([1, 2**27, *range(900, 9000, 900)])}


def random_model(folder, seed, *, classes, sources=1, programs=24, channels=12, **shape):
    draw = random.Random(seed)
    sizes = [draw.randint(1, 16) for _ in range(programs)]
    arcs = [draw.choice([0, 0.3, 0.8]) for _ in sizes]
    nodes = [
        [random_node(draw, size, channels, share) for _ in range(size)] for size, share in zip(sizes, arcs, strict=True)
    ]
    taps = [
        (program, node) for program, size in enumerate(sizes) for node in [None, *range(size)] if draw.random() < 0.7
    ]
    draw.shuffle(taps)
    return model_file(
        folder,
        classes=classes,
        sources=sources,
        preparation=[{"centre": draw.gauss(0, 1), "gain": draw.uniform(20, 50)} for _ in range(sources)],
        channels=[random_channel(draw, sources) for _ in range(channels)],
        programs=[{"class": draw.randrange(len(classes)), "nodes": own} for own in nodes],
        taps=[[*tap, draw.randint(0, 3), [draw.randint(-32768, 32767) for _ in classes]] for tap in taps],
        **shape,
    )


def random_signals(seed, lengths, sources):
    """Signals as [signal][channel][position], some with gaps and extreme values. The last sample is never a gap."""
    draw = random.Random(seed)

    def channel(length):
        level, gaps = draw.gauss(0, 1), draw.choice([0, 0, 0.1, 0.9])
        samples = [round(level + draw.gauss(0, 1), 3) if draw.random() > 0.01 else -1e23 for _ in range(length)]
        return [math.nan if draw.random() < gaps else sample for sample in samples[:-1]] + samples[-1:]

    return [[channel(length) for _ in range(sources)] for length in lengths]


def ts_file(path, signals):
    rows = [":".join(",".join(map(str, channel)) for channel in signal) for signal in signals]
    path.write_text("@classLabel false\n@data\n" + "\n".join(rows).replace("nan", "?") + "\n")
    return path
