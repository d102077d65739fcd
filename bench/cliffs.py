"""Looks for cliffs: times many kinds of call beside NumPy and PyTorch, worst ratios first."""

import argparse
import ctypes
import functools
import importlib
import itertools
import math
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

# PyTorch comes first, so that both libraries share its OpenMP threads.
torch = importlib.import_module("torch")
rw = importlib.import_module("rankwise")

ELEMENTS = 1 << 18
ROUNDS, SECONDS_PER_TURN = 5, 0.002
PEER = "the faster peer"
LAYOUTS = ("dense", "transposed", "stepped")
DTYPES = ("float32", "float64", "float16", "uint8", "int16", "int32", "int64")

Shape = tuple[int, ...]


class Case(NamedTuple):
    kind: str
    op: str
    shapes: list[Shape]
    axes: Shape = ()
    dtype: str = "float32"
    layout: str = "dense"  # of the first input

    def __str__(self) -> str:
        axes = f" over {self.axes}" if self.axes else ""
        return f"{self.kind}: {self.op} {self.dtype} {self.layout} {self.shapes}{axes}"


def matrix_cases(kind: str, rows: int, columns: int, **rest: str) -> Iterator[Case]:
    shape = (rows, columns)
    for other in (shape, (columns,), (rows, 1)):
        yield Case(kind, "add", [shape, other], (), **rest)
    fused = ["softmax", "var"] if "float" in rest.get("dtype", "float") else []
    for op, axis in itertools.product(["sum", "max", "argmax", "cumulative_sum", *fused], (0, 1)):
        yield Case(kind, op, [shape], (axis,), **rest)


def rank_cases(rank: int) -> Iterator[Case]:
    """Every pattern and choice of axes up to rank 4, and a sample of them above that."""
    random = np.random.default_rng(rank)
    side = ELEMENTS ** (1 / rank)
    shape = tuple(round(side * random.uniform(0.75, 1.3)) for _ in range(rank))

    def some(choices: list[Any]) -> list[Any]:
        return [choices[i] for i in random.permutation(len(choices))[: 81 if rank <= 4 else 30]]

    for owners in some(list(itertools.product(("a", "b", "ab"), repeat=rank))):
        shapes = [
            tuple(n if x in o else 1 for n, o in zip(shape, owners, strict=True)) for x in "ab"
        ]
        yield Case("ranks", "add", shapes)
    for count in some(list(range(1, 1 << rank))):
        axes = tuple(axis for axis in range(rank) if count >> axis & 1)
        yield Case("axes", "sum", [shape], axes)


def batch_cases() -> Iterator[Case]:
    """Of rank 3, in main memory."""
    for middle, inner in itertools.product((3, 28, 300), (2, 5, 14, 49, 784)):
        shape = ((1 << 23) // (middle * inner), middle, inner)
        yield Case("batches", "add", [shape, shape], layout="transposed")
        for op, axes in itertools.product(("sum", "var"), ((1,), (0, 2))):
            yield Case("batches", op, [shape], axes)


def list_cases() -> Iterator[Case]:
    for length in range(1, 68):
        yield from matrix_cases("lengths", ELEMENTS // length, length)
    for rank in range(1, 9):
        yield from rank_cases(rank)
    for dtype, layout, columns in itertools.product(DTYPES, LAYOUTS, (5, 600)):
        yield from matrix_cases("dtypes", ELEMENTS // columns, columns, dtype=dtype, layout=layout)
    for op, columns in itertools.product(("softmax", "exp"), (10, 600)):
        shape, axes = (ELEMENTS // columns, columns), (1,) if op == "softmax" else ()
        yield Case("values", op, [shape], axes, layout="masked")
    for power in range(8, 26, 2):
        side = math.isqrt(3 << power >> 1)
        yield from matrix_cases("sizes", side, side + 1)
    for rows, columns in itertools.product((64, 256, 1024), (1024, 4096, 16384)):
        yield from matrix_cases("powers", rows, columns)
    for columns in (3, 10, 30, 60, 130, 250, 300, 777):
        yield from matrix_cases("memory", (1 << 23) // columns, columns)
    for layout, columns in itertools.product(LAYOUTS[1:], (10, 300, 3000)):
        yield from matrix_cases("memory", (1 << 23) // columns, columns, layout=layout)
    yield from batch_cases()


def make_input(shape: Shape, dtype: str, layout: str) -> Any:
    values = np.random.default_rng(0).uniform(0, 9, shape).astype(dtype)
    if layout == "masked":
        values[..., 1::3], values[..., 2::3] = -np.inf, -1e4
    if layout == "stepped":
        return values.repeat(2, -1)[..., ::2]
    return np.asfortranarray(values) if layout == "transposed" else values


def peer_functions(case: Case) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """NumPy's and PyTorch's."""

    def softmax(x: Any, axis: int) -> Any:
        weights = np.exp(x - x.max(axis, keepdims=True))
        return weights / weights.sum(axis, keepdims=True)

    functions: dict[str, tuple[Any, Any]] = {
        "max": (np.max, torch.amax),
        "cumulative_sum": (np.cumsum, torch.cumsum),
        "softmax": (softmax, torch.softmax),
        "var": (np.var, functools.partial(torch.var, correction=0)),
    }
    return functions.get(case.op) or (getattr(np, case.op), getattr(torch, case.op))


def seconds_per_call(call: Callable[[], Any]) -> float:
    call()
    start, calls = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < SECONDS_PER_TURN:
        for _ in range(calls + 1):
            call()
        calls += calls + 1
    return elapsed / calls


def compare(calls: Sequence[Callable[[], Any]]) -> tuple[float, float]:
    """The first call's speed-up over the fastest of the others, and its microseconds."""
    # A peer that is far behind the other is timed only once.
    first = [seconds_per_call(call) for call in calls[1:]]
    near = [call for call, own in zip(calls[1:], first, strict=True) if own < 2 * min(first)]
    rounds = [[seconds_per_call(call) for call in (calls[0], *near)] for _ in range(ROUNDS)]
    ours, *peers = map(statistics.median, zip(*rounds, strict=True))
    return min(peers) / ours, 1e6 * ours


def measure(case: Case) -> tuple[float, float]:
    layouts = [case.layout, "dense"]
    inputs = [make_input(s, case.dtype, how) for s, how in zip(case.shapes, layouts, strict=False)]
    axes = [case.axes if case.axes[1:] else case.axes[0]] if case.axes else []
    in_numpy, in_torch = peer_functions(case)
    calls = [
        functools.partial(getattr(rw, case.op), *inputs, *axes),
        functools.partial(in_numpy, *inputs, *axes),
        functools.partial(in_torch, *map(torch.from_numpy, inputs), *axes),
    ]
    got = calls[0]()
    exact = in_numpy(*(each.astype(float) for each in inputs), *axes).astype(got.dtype)
    np.testing.assert_allclose(got, exact, 2e-3, 1e-6, err_msg=str(case))
    return compare(calls)


def keep_freed_memory() -> None:
    """Otherwise page faults decide the large cases. The numbers are glibc's names for settings."""
    trim_threshold, mmap_max = -1, -4
    ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
    ctypes.CDLL(None).mallopt(mmap_max, 0)


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("words", nargs="*", help="run only the cases whose names hold all of these")
    parser.add_argument("--worst", type=int, default=40, help="how many to print")
    return parser


def print_worst(rows: list[tuple[float, float, str]], count: int, other: str = PEER) -> None:
    print("| Speed-up | µs | Case |\n|--:|--:|---|")
    for speed_up, micros, name in sorted(rows)[:count]:
        print(f"| {speed_up:.2f} | {micros:.1f} | {name} |")
    ratios = [row[0] for row in rows]
    mean = statistics.geometric_mean(ratios)
    print(
        f"\nOf {len(rows)} cases on {rw.get_threads()} threads, {sum(r < 1 for r in ratios)} are "
        f"slower than {other}. The geometric mean is {mean:.2f}."
    )


def main() -> None:
    options = make_parser(__doc__).parse_args()
    np.seterr(all="ignore")
    keep_freed_memory()
    cases = [case for case in list_cases() if all(word in str(case) for word in options.words)]
    print_worst([(*measure(case), str(case)) for case in cases], options.worst)


if __name__ == "__main__":
    main()
