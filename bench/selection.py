"""Times topk and median beside PyTorch, for keys in several orders, worst ratios first."""

import functools
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from cliffs import ELEMENTS, compare, keep_freed_memory, make_parser, print_worst, rw, torch

LENGTHS = (3, 9, 25, 64, 100, 300, 1000, 30000)
ORDERS: dict[str, Callable[[Any], Any]] = {
    "random": lambda keys: keys,
    "tied": np.round,
    "drifting": lambda keys: np.cumsum(keys + 0.3, axis=1),
    "rising": np.sort,
    "falling": lambda keys: -np.sort(keys),
}


class Case(NamedTuple):
    k: int  # 0 for the median
    length: int
    order: str
    dtype: str

    def __str__(self) -> str:
        op = f"topk, k = {self.k}," if self.k else "median"
        return f"{op} of {self.length} {self.order} {self.dtype}"


def measure(case: Case) -> tuple[float, float]:
    noise = np.random.default_rng(0).uniform(-2, 2, (ELEMENTS // case.length, case.length))
    keys = ORDERS[case.order](noise).astype(case.dtype)
    if case.k:
        ours = functools.partial(rw.topk, keys, k=case.k, axis=1)
        theirs = functools.partial(torch.topk, torch.from_numpy(keys), case.k, 1)
        np.testing.assert_array_equal(ours()[0], theirs()[0], str(case))
    else:
        ours = functools.partial(rw.median, keys, 1)
        theirs = functools.partial(torch.median, torch.from_numpy(keys), 1)
        np.testing.assert_allclose(ours(), np.median(keys, 1), 1e-6, 1e-6, err_msg=str(case))
    return compare([ours, theirs])


def main() -> None:
    options = make_parser(__doc__).parse_args()
    keep_freed_memory()
    choices = itertools.product((0, 1, 2, 8, 50), LENGTHS, ORDERS, ("float32", "float64"))
    cases = [
        case
        for case in itertools.starmap(Case, choices)
        if case.k <= case.length and all(word in str(case) for word in options.words)
    ]
    print_worst([(*measure(case), str(case)) for case in cases], options.worst)


if __name__ == "__main__":
    main()
