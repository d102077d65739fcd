"""Random shapes, values and layouts. RANKWISE_TEST_SEED chooses others."""

import os
from typing import Any

import numpy as np

SEED = int(os.environ.get("RANKWISE_TEST_SEED", "1"))
DTYPES = [np.dtype(letter) for letter in "?bBhHiIlLefd"]

Array = Any
Random = np.random.Generator


def as_lines(x: Array, axis: Any) -> Array:
    """Merges the reduced axes into one last axis."""
    every = range(x.ndim) if axis is None else axis
    axes = sorted(np.lib.array_utils.normalize_axis_tuple(every, x.ndim))
    kept = [size for a, size in enumerate(x.shape) if a not in axes]
    lines = np.moveaxis(x, axes, range(-len(axes), 0))
    return lines.reshape(*kept, int(np.prod([x.shape[a] for a in axes])))


def edgy_values(random: Random, dtype: Any, shape: list[int]) -> Array:
    if dtype.kind == "f":
        edges = [0.0, -0.0, np.inf, -np.inf, np.nan, np.finfo(dtype).max, np.finfo(dtype).tiny / 4]
        usual = random.normal(0, 9, shape)
    else:
        edges = [0, 1] if dtype.kind == "b" else [np.iinfo(dtype).min, np.iinfo(dtype).max, 0]
        usual = (
            random.integers(-1, 1, shape) if dtype.kind == "b" else random.integers(-9, 70, shape)
        )
    is_edge = random.random(shape) < random.choice([0, 0.2])
    return np.where(
        is_edge, random.choice(np.array(edges, dtype), shape), np.array(usual).astype(dtype)
    )


def in_random_layout(random: Random, values: Array) -> Array:
    if random.random() < 0.4:
        return values
    order = random.permutation(values.ndim)
    steps = random.choice([1, 1, -1, 2, -3] if values.size < 2000 else [1, -1], values.ndim)
    room = np.zeros([values.shape[a] * abs(steps[a]) for a in order], values.dtype)
    view = room.transpose(np.argsort(order))[(*(slice(None, None, s) for s in steps), ...)]
    view[...] = values
    return view


def random_domain(random: Random) -> list[int]:
    sizes = [1, 2, 3, 4, 5, 7] * 4 + [0, 16, 17, 33, 67, 130, 1000]
    while np.prod(domain := random.choice(sizes, random.integers(7))) > 100_000:
        pass
    return [int(size) for size in domain]


def ragged_domain(random: Random) -> list[int]:
    """Large enough for several tiles, of which the last may be one element thick."""
    sizes = [2, 3, 7, 9, 15, 26] * 2 + [2**power + 1 for power in range(5, 13)]
    while not 4000 < np.prod(domain := random.choice(sizes, random.integers(2, 5))) < 60_000:
        pass
    return [int(size) for size in domain]
