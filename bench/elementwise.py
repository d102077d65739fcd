"""Times every elementwise op that NumPy or PyTorch has too, and prints the worst ratios first."""

import contextlib
import functools
import inspect
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from cliffs import ELEMENTS, compare, keep_freed_memory, make_parser, print_worst, rw, torch

DTYPES = ("float32", "float64", "float16", "complex64", "uint8", "int32", "int64")
# PyTorch's functions of these names do something else, or only make a view.
NOT_IN_TORCH = ("equal", "conj", "real", "imag", "positive", "normalize", "hard_sigmoid")

Call = Callable[[], Any]


def make_input(dtype: str, seed: int) -> Any:
    """Floats have both signs, since some peers skip work for one."""
    real, imaginary = np.random.default_rng(seed).normal(size=(2, ELEMENTS))
    if "int" in dtype:
        return (abs(real) * 2 + 1).astype(dtype)
    return (real + 1j * imaginary if "complex" in dtype else real).astype(dtype)


def find_peers(name: str) -> dict[Any, Any]:
    """The functions of that name, by their modules."""
    names = {np: name}
    if name not in NOT_IN_TORCH:
        names[torch if hasattr(torch, name) else torch.nn.functional] = name.replace(
            "hard_", "hard"
        )
    return {home: getattr(home, own) for home, own in names.items() if hasattr(home, own)}


def list_operands(name: str, dtype: str) -> Iterator[tuple[str, list[Any]]]:
    parameters = inspect.signature(getattr(rw, name)).parameters
    if "axis" in parameters or "out" not in parameters or not find_peers(name):
        return
    count = sum(each.default is each.empty for each in parameters.values())
    inputs = [make_input(dtype, seed) for seed in range(count)]
    yield "arrays", inputs
    if count == 2:
        yield "by 2", [inputs[0], 2]


def list_peers(name: str, operands: list[Any], ours: Any) -> Iterator[Call]:
    """Those that take the operands, and give the same dtype."""
    tensors = [torch.from_numpy(x) if isinstance(x, np.ndarray) else x for x in operands]
    for home, function in find_peers(name).items():
        arguments = operands if home is np else tensors
        result = None
        with contextlib.suppress(TypeError, RuntimeError):
            result = np.asarray(function(*arguments))
        if result is None or result.dtype != ours.dtype or np.shares_memory(result, operands[0]):
            continue
        np.testing.assert_allclose(ours, result, 1e-2, 1e-2, err_msg=f"{name} {ours.dtype}")
        yield functools.partial(function, *arguments)


def list_cases(words: list[str]) -> Iterator[tuple[str, list[Call]]]:
    for name, dtype in itertools.product(rw.__all__, DTYPES):
        for kind, operands in list_operands(name, dtype):
            title = f"{name} {dtype} {kind}"
            if not all(word in title for word in words):
                continue
            ours = functools.partial(getattr(rw, name), *operands)
            try:
                result = ours()
            except TypeError as error:
                if "the op takes" in str(error):  # other dtypes
                    continue
                raise
            if peers := list(list_peers(name, operands, result)):
                yield title, [ours, *peers]


def main() -> None:
    options = make_parser(__doc__).parse_args()
    np.seterr(all="ignore")
    keep_freed_memory()
    rows = [(*compare(calls), title) for title, calls in list_cases(options.words)]
    print_worst(rows, options.worst)


if __name__ == "__main__":
    main()
