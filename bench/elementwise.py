"""Times the elementwise ops beside NumPy on one thread, and prints the worst ratios first."""

import functools
import statistics
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
import rankwise as rw

ELEMENTS, ROUNDS, CALLS = 100_000, 11, 5


def speed_up(name: str, dtype: Any) -> float | None:
    """None if NumPy's op does not take floats."""
    theirs = getattr(np, name)
    random = np.random.default_rng(1)
    low, high = (1, 9) if name == "acosh" else (0.01, 0.99)
    inputs = [random.uniform(low, high, ELEMENTS).astype(dtype) for _ in range(theirs.nin)]
    try:
        out = theirs(*inputs)
    except TypeError:
        return None
    calls: list[Callable[[], Any]] = [
        functools.partial(each, *inputs, out=out) for each in (theirs, getattr(rw, name))
    ]
    rounds = [[timeit.timeit(call, number=CALLS) for call in calls] for _ in range(ROUNDS)]
    return statistics.median(numpy / ours for numpy, ours in rounds)


def main() -> None:
    rw.set_threads(1)
    ufuncs = {name: getattr(np, name, None) for name in rw.__all__}
    names = [
        name for name, each in ufuncs.items() if isinstance(each, np.ufunc) and not each.signature
    ]
    rows = [(speed_up(name, np.float32), speed_up(name, np.float64), name) for name in names]
    timed = [(single, double, name) for single, double, name in rows if single and double]
    print(f"Times the speed of NumPy {np.__version__}\n\n| Op | f32 | f64 |\n|---|--:|--:|")
    for single, double, name in sorted(timed, key=lambda row: min(row[:2])):
        print(f"| `{name}` | {single:.2f} | {double:.2f} |")


if __name__ == "__main__":
    main()
