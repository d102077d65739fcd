"""Times each kind of call on tensors far larger than the caches, and on ten times the elements."""

import functools
import importlib
import statistics
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np

rw = importlib.import_module("rankwise")

ELEMENTS, ROUNDS = 3 << 24, 5


def list_calls(x: Any, out: Any) -> dict[str, Callable[[], Any]]:
    wide, narrow, into = x.reshape(-1, 4096), x.reshape(-1, 3), out.reshape(-1, 4096)
    return {
        "add a row": functools.partial(rw.add, wide, wide[0], out=into),
        "add, transposed": functools.partial(rw.add, wide, x.reshape(4096, -1).T, out=into),
        "sum all": functools.partial(rw.sum, x),
        "sum rows of 3": functools.partial(rw.sum, narrow, 1, out=out[: len(narrow)]),
        "sum 3 columns": functools.partial(rw.sum, narrow, 0),
        "argmax columns": functools.partial(rw.argmax, wide, 0),
        "softmax rows": functools.partial(rw.softmax, wide, axis=1, out=into),
        "softmax all": functools.partial(rw.softmax, x, axis=0, out=out),
        "scan all": functools.partial(rw.cumulative_sum, x, axis=0, out=out),
    }


def main() -> None:
    x = np.random.default_rng(0).random(10 * ELEMENTS, np.float32)
    out = x.copy()
    small, large = list_calls(x[:ELEMENTS], out[:ELEMENTS]), list_calls(x, out)
    print("| Call | Times as long |\n|---|--:|")
    for name in small:
        ratios = [
            timeit.timeit(large[name], number=1) / (timeit.timeit(small[name], number=10) / 10)
            for _ in range(ROUNDS)
        ]
        print(f"| {name} | {statistics.median(ratios):.1f} |")


if __name__ == "__main__":
    main()
