"""Times calls of random ops, shapes and layouts beside NumPy and PyTorch, worst ratios first."""

import functools
import math
import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from cliffs import Shape, compare, keep_freed_memory, make_parser, print_worst, rw, torch

SIZES = (
    2,
    3,
    3,
    4,
    5,
    7,
    8,
    10,
    14,
    16,
    28,
    32,
    49,
    64,
    100,
    128,
    224,
    300,
    512,
    1000,
    4096,
    50000,
)
FEWEST, MOST = 1000, 2_000_000  # elements
FLOATS = ("float32", "float32", "float32", "float64", "float64", "float16")
NUMBERS = (*FLOATS, "uint8", "int8", "int16", "int32", "int64")
LAYOUTS = ("dense",) * 6 + ("permuted", "permuted", "stepped", "cropped")

Function = Callable[..., Any]


class Op(NamedTuple):
    inputs: int
    most_axes: int  # to reduce
    dtypes: tuple[str, ...]
    in_numpy: Function | None
    in_torch: Function | None


OPS = {
    "abs": Op(1, 0, NUMBERS, np.abs, torch.abs),
    "exp": Op(1, 0, FLOATS, np.exp, torch.exp),
    "add": Op(2, 0, NUMBERS, np.add, torch.add),
    "divide": Op(2, 0, FLOATS, np.divide, torch.div),
    "less": Op(2, 0, NUMBERS, np.less, torch.lt),
    "maximum": Op(2, 0, NUMBERS, np.maximum, torch.maximum),
    "clip": Op(3, 0, NUMBERS, np.clip, torch.clamp),
    "sum": Op(1, 4, NUMBERS, np.sum, torch.sum),
    "mean": Op(1, 4, FLOATS, np.mean, torch.mean),
    "max": Op(1, 4, NUMBERS, np.max, torch.amax),
    "any": Op(1, 4, ("bool",), np.any, torch.any),
    "var": Op(1, 4, FLOATS, np.var, functools.partial(torch.var, correction=0)),
    "logsumexp": Op(1, 4, FLOATS, None, torch.logsumexp),
    "median": Op(1, 4, FLOATS, np.median, None),
    "argmax": Op(1, 1, NUMBERS, np.argmax, torch.argmax),
    "softmax": Op(1, 1, FLOATS, None, torch.softmax),
    "cumulative_sum": Op(1, 1, NUMBERS, np.cumsum, torch.cumsum),
}


def choose_shape(random: np.random.Generator) -> Shape:
    while True:
        shape = tuple(map(int, random.choice(SIZES, random.integers(1, 5))))
        if FEWEST <= math.prod(shape) <= MOST:
            return shape


def make_input(random: np.random.Generator, shape: Shape, dtype: str) -> Any:
    def values(sizes: Any) -> Any:
        fractions = random.random(sizes, np.float32)
        if dtype == "bool":
            return fractions < 10.0 ** -random.integers(1, 8)
        return (fractions + 0.5 if dtype in FLOATS else fractions * 100).astype(dtype)

    layout, axis = random.choice(LAYOUTS), int(random.integers(len(shape)))
    if layout == "permuted":
        order = random.permutation(len(shape))
        return values(np.take(shape, order)).transpose(np.argsort(order))
    step = int(random.choice((2, 3, 4, 7))) if layout == "stepped" else 1
    room = list(shape)
    room[axis] = shape[axis] * step + (int(random.integers(1, 9)) if layout == "cropped" else 0)
    return values(room)[(slice(None),) * axis + (slice(0, shape[axis] * step, step),)]


def describe(array: Any) -> str:
    strides = tuple(stride // array.itemsize for stride in array.strides)
    return f"{array.shape}" + ("" if array.flags.c_contiguous else f" by {strides}")


def make_case(seed: int) -> tuple[str, str, list[Any], list[Any]]:
    """Its title, its op, its inputs, and its axes if it has any."""
    random = np.random.default_rng(seed)
    name = str(random.choice(list(OPS)))
    op, shape = OPS[name], choose_shape(random)
    dtype = str(random.choice(op.dtypes))
    stretched = [tuple(n if random.random() < 0.6 else 1 for n in shape) for _ in range(op.inputs)]
    inputs = [make_input(random, each, dtype) for each in (shape, *stretched[1:])]
    count = int(random.integers(1, op.most_axes + 1)) if op.most_axes else 0
    chosen = tuple(sorted(map(int, random.permutation(len(shape))[:count])))
    axes = [chosen if chosen[1:] else chosen[0]] if chosen else []
    over = f" over {chosen}" if chosen else ""
    return f"{seed}: {name} {dtype} {', '.join(map(describe, inputs))}{over}", name, inputs, axes


def list_peers(op: Op, inputs: list[Any], axes: list[Any]) -> Iterator[Function]:
    if op.in_numpy:
        yield functools.partial(op.in_numpy, *inputs, *axes)
    if op.in_torch:
        yield functools.partial(op.in_torch, *map(torch.from_numpy, inputs), *axes)


def measure(title: str, name: str, inputs: list[Any], axes: list[Any]) -> tuple[float, float]:
    ours = functools.partial(getattr(rw, name), *inputs, *axes)
    got = ours()
    widened = [each.astype(float) if each.dtype.kind == "f" else each for each in inputs]
    exact = np.asarray(next(list_peers(OPS[name], widened, axes))()).astype(got.dtype)
    np.testing.assert_allclose(got, exact, 2e-3, 1e-6, err_msg=title)
    return compare([ours, *list_peers(OPS[name], inputs, axes)])


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first call's seed")
    parser.add_argument("--calls", type=int, default=2000, help="how many to make up")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    keep_freed_memory()
    cases = map(make_case, range(options.first, options.first + options.calls))
    chosen = (case for case in cases if all(word in case[0] for word in options.words))
    print_worst([(*measure(*case), case[0]) for case in chosen], options.worst)


if __name__ == "__main__":
    main()
