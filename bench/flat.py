"""Times large calls of random shapes beside a flat pass over as many bytes, worst ratios first.

This finds the cliffs that the peers share.
"""

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from cliffs import compare, keep_freed_memory, make_parser, print_worst, rw
from random_calls import SIZES, describe

OPS = ("add", "sum", "argmax", "var", "center", "cumulative_sum")
ONE_AXIS = ("argmax", "cumulative_sum")


def make_case(seed: int, elements: int) -> tuple[str, str, list[Any], list[Any]]:
    """Its title, its op, its inputs, and its axes if it has any."""
    random = np.random.default_rng(seed)
    op, shape = OPS[seed % len(OPS)], [elements]
    while math.prod(shape) > elements // 2:
        shape = list(map(int, random.choice(SIZES, random.integers(1, 4))))
    shape.insert(int(random.integers(len(shape) + 1)), elements // math.prod(shape))
    x = np.resize(random.random(10007, np.float32), shape)
    order = random.permutation(len(shape))
    if op == "add":
        permuted = x.reshape(np.take(shape, order)).transpose(np.argsort(order)).copy("K")
        stretched = x[tuple(slice(random.choice((1, size))) for size in shape)].copy()
        other = permuted if random.random() < 0.3 else stretched
        return f"{seed}: add {x.shape}, {describe(other)}", op, [x, other], []
    count = 1 if op in ONE_AXIS else random.integers(1, len(shape))
    axes = tuple(sorted(map(int, order[:count])))
    return f"{seed}: {op} {x.shape} over {axes}", op, [x], [axes if axes[1:] else axes[0]]


def flat_pass(inputs: list[Any], result: Any) -> Any:
    """A read if little is written, and otherwise a copy."""
    read = sum(each.nbytes for each in inputs)
    if result.nbytes <= read / 8:
        return functools.partial(rw.sum, np.ones((read + result.nbytes) // 4, np.float32))
    return functools.partial(rw.add, np.ones((read + result.nbytes) // 8, np.float32), 1)


def measure(seeds: range, elements: int, words: list[str]) -> Iterator[tuple[float, float, str]]:
    for title, op, inputs, axes in (make_case(seed, elements) for seed in seeds):
        if all(word in title for word in words):
            call = functools.partial(getattr(rw, op), *inputs, *axes)
            yield *compare([call, flat_pass(inputs, call())]), title


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first call's seed")
    parser.add_argument("--calls", type=int, default=600, help="how many to make up")
    parser.add_argument("--elements", type=int, default=1 << 23, help="about how many in each")
    options = parser.parse_args()
    keep_freed_memory()
    seeds = range(options.first, options.first + options.calls)
    print_worst(list(measure(seeds, options.elements, options.words)), options.worst, "a flat pass")


if __name__ == "__main__":
    main()
