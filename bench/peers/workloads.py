"""The workloads of the C benchmark, with their inputs and their right answers."""

import json
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

DTYPES = {"u8": np.uint8, "f16": np.float16, "f32": np.float32}


class Workload(NamedTuple):
    name: str
    op: str
    inputs: list[dict[str, Any]]  # dtype, shape and transposed
    products: int  # its multiplications, if those are its limit
    axes: list[int]
    params: list[float]

    @property
    def axis(self) -> Any:
        return self.axes[0] if len(self.axes) == 1 else tuple(self.axes)


def list_workloads(command: list[str]) -> list[Workload]:
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return [Workload(**json.loads(line)) for line in listing.splitlines()]


def sqdist(xp: Any, x: Any, y: Any) -> Any:
    """Of (M, 1, d) and (1, N, d). For many coordinates a matrix product is far the fastest."""
    if x.shape[-1] >= 16:
        x, y = x[:, 0], y[0]
        return xp.sum(x * x, axis=1)[:, None] + xp.sum(y * y, axis=1) - 2 * x @ y.T
    return sum(xp.square(x[..., i] - y[..., i]) for i in range(x.shape[-1]))


def formulas(xp: Any, work: Workload) -> dict[str, Any]:
    """Each op as one would write it with NumPy, or with a module like it.

    Of values and their indices, only the values count.
    """
    axis, param = work.axis, next(iter(work.params), 0)

    def smallest(x: Any) -> Any:
        return xp.sort(xp.partition(x, param - 1, axis=axis)[:, :param], axis=axis)

    def gelu(x: Any) -> Any:
        return 0.5 * x * (1 + xp.tanh(0.7978845608028654 * (x + 0.044715 * x * x * x)))

    def logsumexp(x: Any) -> Any:
        most = xp.max(x, axis=axis, keepdims=True)
        return xp.log(xp.sum(xp.exp(x - most), axis=axis)) + xp.squeeze(most, axis)

    def softmax(x: Any) -> Any:
        weights = xp.exp(x - xp.max(x, axis=axis, keepdims=True))
        return weights / xp.sum(weights, axis=axis, keepdims=True)

    def center(x: Any) -> Any:
        return x - xp.mean(x, axis=axis, keepdims=True)

    def layer_norm(x: Any, weight: Any, bias: Any) -> Any:
        x = center(x)
        return x * (xp.mean(x * x, axis=axis, keepdims=True) + 1e-5) ** -0.5 * weight + bias

    def pull(along: int, x: Any, y: Any, b: Any, g: Any) -> Any:
        """The derivative of gauss_conv with respect to y, worked out by hand and summed."""
        weights = 2 * param * xp.exp(-param * sqdist(xp, x, y)) * b[..., 0] * g[..., 0]
        parts = [xp.sum(weights * (x[..., i] - y[..., i]), axis=along) for i in range(x.shape[-1])]
        return xp.stack(parts, axis=-1).reshape(x.shape if along else y.shape)

    return {
        "add": xp.add,
        "exp": xp.exp,
        "normalize": lambda x, mean, std: (x - mean) / std,
        "bias_gelu": lambda x, bias: gelu(x + bias),
        "sum": lambda x: xp.sum(x, axis=axis),
        "mean": lambda x: xp.mean(x, axis=axis),
        "var": lambda x: xp.var(x, axis=axis),
        "argmax": lambda x: xp.argmax(x, axis=axis),
        "logsumexp": logsumexp,
        "center": center,
        "softmax": softmax,
        "layer_norm": layer_norm,
        "gauss_sum": lambda x, y, p: xp.sum(xp.exp(-p * xp.square(x - y)), axis=axis),
        "cumulative_sum": lambda x: xp.cumsum(x, axis=axis),
        "topk": lambda x: -smallest(-x),
        "median": lambda x: xp.median(x, axis=axis),
        "gauss_conv": lambda x, y, b: xp.exp(-param * sqdist(xp, x, y)) @ b[0],
        "gauss_conv_grad_x": lambda *arrays: -pull(1, *arrays),
        "gauss_conv_grad_y": lambda *arrays: pull(0, *arrays),
        "nearest": lambda x, y: xp.argmin(sqdist(xp, x, y), axis=axis),
        "knn": lambda x, y: smallest(sqdist(xp, x, y)),
    }


def save_arrays(work: Workload, directory: Path) -> None:
    """Pixels take every value, a later input is positive, and anything else is from -2 to 2."""
    random = np.random.default_rng(0)
    inputs = []
    for i, each in enumerate(work.inputs):
        low, high = (0, 256) if each["dtype"] == "u8" else (0.5 if i else -2, 2)
        values = random.uniform(low, high, each["shape"])
        inputs.append(values.astype(DTYPES[each["dtype"]], "F" if each["transposed"] else "C"))
    answer = formulas(np, work)[work.op](*(each.astype(float) for each in inputs))
    for i, array in enumerate([*inputs, answer]):
        np.save(directory / f"{i}.npy", array)


def load_arrays(work: Workload, directory: Path) -> list[Any]:
    """The inputs, then the answer."""
    return [np.load(directory / f"{i}.npy") for i in range(len(work.inputs) + 1)]


def agrees(got: Any, answer: Any) -> bool:
    if answer.dtype.kind != "f":
        return np.array_equal(got, answer)
    tolerance = 1e-3 * (abs(answer) + abs(answer).mean())
    return got.shape == answer.shape and bool(np.all(abs(got - answer) <= tolerance))
