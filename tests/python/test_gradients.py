"""The gradients from Python and, where it is installed, beside PyTorch's autograd."""

import importlib
import runpy
import unittest
from pathlib import Path
from typing import Any

import numpy as np
import rankwise as rw
from numpy.testing import assert_array_equal
from test_frameworks import load

PAIRS = [(5, 1, 3), (7, 3)]
# Each op's input shapes and axes, in several ways
CALLS: dict[str, list[tuple[list[tuple[int, ...]], Any]]] = {
    "multiply": [([(4, 3), (4, 3)], ()), ([(4, 1, 3), (5, 1)], ()), ([(), (0, 2)], ())],
    "divide": [([(4, 3), (3,)], ()), ([(1,), (2, 70)], ())],
    "tanh": [([(3, 40)], ())],
    "gelu_tanh": [([(3, 40)], ())],
    "sum": [([(4, 3, 2)], (0, 2))],
    "mean": [([(4, 3, 2)], (1,)), ([(4, 3)], (0, 1))],
    "logsumexp": [([(4, 70)], (1,)), ([(70, 4)], (0,))],
    "softmax": [([(4, 70)], (1,)), ([(5, 3, 9)], (1,))],
    "layer_norm": [([(6, 70), (70,), (70,)], (1,)), ([(9,), (4, 9), ()], (1,))],
    "rms_norm": [([(6, 70), (70,)], (1,)), ([(3, 1), (2, 3, 5)], (1, 2))],
    "cross_entropy": [([(6, 9), (6, 1)], (1,)), ([(9,), (6, 1)], (1,))],
    "gauss_sum": [([(1, 6, 1), (1, 1, 7), (3, 1, 1)], (2,))],
    "gauss_conv": [([*PAIRS, (7, 1)], (1,)), ([(5, 1, 6), (2, 1, 7, 6), (7, 4)], (2,))],
    "softmin": [([*PAIRS, (7,)], (1,)), ([(2, 5, 1, 6), (7, 6), (2, 1, 1)], (2,))],
}


def formulas(torch: Any, axis: Any) -> dict[str, Any]:
    def mean(x: Any) -> Any:
        return x.mean(axis, keepdim=True)

    def rms_norm(x: Any, weight: Any, eps: float = 1e-5) -> Any:
        x = x + 0 * weight
        return x * torch.rsqrt(mean(x * x) + eps) * weight

    def cross_entropy(logits: Any, label: Any) -> Any:
        return torch.nn.functional.cross_entropy(
            logits.expand(len(label), -1), label[:, 0], reduction="none"
        )

    def sqdist(x: Any, y: Any) -> Any:
        return ((x - y) ** 2).sum(-1)

    return {
        "multiply": torch.mul,
        "divide": torch.div,
        "tanh": torch.tanh,
        "gelu_tanh": lambda x: torch.nn.functional.gelu(x, approximate="tanh"),
        "sum": lambda x: x.sum(axis),
        "mean": lambda x: x.mean(axis),
        "logsumexp": lambda x: x.logsumexp(axis),
        "softmax": lambda x: x.softmax(*axis),
        "layer_norm": lambda x, weight, bias: rms_norm(x - mean(x + 0 * weight), weight) + bias,
        "rms_norm": rms_norm,
        "cross_entropy": cross_entropy,
        "gauss_sum": lambda x, y, p: torch.exp(-p * (x - y) ** 2).sum(axis),
        "gauss_conv": lambda x, y, b: (torch.exp(-sqdist(x, y))[..., None] * b).sum(axis),
        "softmin": lambda x, y, h: -0.5 * (h - sqdist(x, y)).logsumexp(axis),
    }


class Calls(unittest.TestCase):
    def test_a_gradient_takes_its_ops_options(self) -> None:
        x = np.zeros((2, 3))
        assert_array_equal(rw.sum_grad_x(x, 2.0), np.full((2, 3), 2))
        assert_array_equal(rw.mean_grad_x(x, np.ones((1, 3)), 0, True), np.full((2, 3), 0.5))
        self.assertRaisesRegex(TypeError, "axis is missing", rw.softmax_grad_x, x, x)
        self.assertRaisesRegex(ValueError, "grad_out has shape", rw.sum_grad_x, x, x[0], axis=1)

    def test_every_gradient_is_compared(self) -> None:
        found = {name.split("_grad_")[0] for name in rw.__all__ if "_grad_" in name}
        self.assertCountEqual(found, CALLS)


class Autograd(unittest.TestCase):
    def setUp(self) -> None:
        self.torch = load("torch")
        self.torch.manual_seed(0)
        self.differentiable = importlib.import_module("rankwise.autograd").differentiable

    def compare(self, name: str, shapes: list[tuple[int, ...]], axis: Any, dtype: Any) -> None:
        torch = self.torch
        inputs = [(0.5 + torch.rand(each, dtype=dtype)).requires_grad_() for each in shapes]
        if name == "cross_entropy":
            inputs[1] = torch.randint(9, shapes[1])
        varied = [each for each in inputs if each.requires_grad]
        options = ({"axis": axis} if axis else {}) | ({"eps": 0.5} if name == "softmin" else {})
        ours = self.differentiable(getattr(rw, name))(*inputs, **options)
        theirs = formulas(torch, axis)[name](*inputs)
        cotangent = torch.randn_like(theirs)
        torch.testing.assert_close(
            (ours, torch.autograd.grad(ours, varied, cotangent)),
            (theirs, torch.autograd.grad(theirs, varied, cotangent)),
            **dict.fromkeys(("rtol", "atol"), 500 * torch.finfo(dtype).eps),
        )

    def test_the_standard_gradients_match(self) -> None:
        for name, calls in CALLS.items():
            for shapes, axis in calls:
                for dtype in (self.torch.float32, self.torch.float64):
                    with self.subTest(name=name, shapes=shapes, dtype=dtype):
                        self.compare(name, shapes, axis, dtype)

    def test_scalars_halves_and_kept_axes(self) -> None:
        x = self.torch.ones(2, 3, dtype=self.torch.float16, requires_grad=True)
        scaled = self.differentiable(rw.multiply)(x, 3.0)
        self.differentiable(rw.sum)(scaled, 0, keepdims=True).sum().backward()
        self.torch.testing.assert_close(x.grad, self.torch.full_like(x, 3))

    def test_a_users_op_with_several_results(self) -> None:
        features = importlib.import_module("features")
        differentiable = importlib.import_module("features.autograd").differentiable
        x = self.torch.rand(3, 5, dtype=self.torch.float64, requires_grad=True)
        heat = self.torch.rand(3, 1, dtype=self.torch.float64, requires_grad=True)
        tempered, extent = differentiable(features.tempered), differentiable(features.extent)
        self.torch.autograd.gradcheck(lambda *each: tempered(*each, axis=1), (x, heat))
        self.torch.autograd.gradcheck(lambda each: extent(each, axis=0)[1], x)

    def test_what_cannot_be_differentiated_is_refused(self) -> None:
        x = self.torch.ones(3, requires_grad=True)
        self.assertRaisesRegex(TypeError, "needs the line: grad add", self.differentiable, rw.add)
        self.assertRaisesRegex(TypeError, "not an op of rankwise", self.differentiable, np.tanh)
        tanh = self.differentiable(rw.tanh)
        self.assertRaisesRegex(TypeError, "takes no out", tanh, x, out=x.detach())
        (slope,) = self.torch.autograd.grad((tanh(x) * x).sum(), x, create_graph=True)
        self.assertRaisesRegex(RuntimeError, "differentiate twice", slope.sum().backward)

    def test_the_example_fits_its_cloud(self) -> None:
        runpy.run_path(str(Path(__file__).parents[2] / "examples/fit_cloud.py"))["main"]()
