"""Ops against ONNX's reference, SciPy and PyTorch, where those are installed."""

import itertools
import unittest
from typing import Any

import numpy as np
import rankwise as rw
from numpy.testing import assert_allclose
from random_calls import SEED, Array
from test_frameworks import load

RANDOM = np.random.default_rng(SEED)
X, Y = RANDOM.uniform(-6, 6, (2, 5, 70))
X[0, :8] = [0, 0.5, 1.5, 2.5, -2.5, -3, 3, -0.5]
WEIGHT, BIAS = RANDOM.uniform(-2, 2, (2, 70))


def camel(name: str) -> str:
    return name.title().replace("_", "")


class Comparison(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(np.errstate(all="ignore"))

    def compare(self, name: str, got: Any, wanted: Any, error: float | None = None) -> None:
        pairs = zip(got, wanted, strict=True) if isinstance(got, tuple) else [(got, wanted)]
        for ours, theirs in pairs:
            bound = error or (64 * np.finfo(ours.dtype).eps if ours.dtype.kind == "f" else 0)
            assert_allclose(ours, np.asarray(theirs), bound, bound, err_msg=name, strict=True)


class Onnx(Comparison):
    """Its default params are f32, so only f32 is compared. No attribute is given but an axis."""

    def agree(self, name: str, operator: str, inputs: list[Array], **attributes: Any) -> None:
        axis = {"axis": -1} if "axis" in getattr(rw, name).__text_signature__ else {}
        got = getattr(rw, name)(*inputs, **axis)
        more = [np.array([-1])] if operator.startswith("Reduce") else []
        self.compare(name, got, self.evaluate(operator, inputs + more, 1, **attributes)[0])

    def evaluate(self, operator: str, inputs: list[Array], results: int, **attributes: Any) -> Any:
        helper = load("onnx.helper")
        given = {f"x{i}": each for i, each in enumerate(inputs)}
        wanted = [f"y{i}" for i in range(results)]
        graph = helper.make_graph(
            [helper.make_node(operator, list(given), wanted, **attributes)],
            operator,
            [
                helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), None)
                for name, x in given.items()
            ],
            [helper.make_empty_tensor_value_info(name) for name in wanted],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 23)])
        return load("onnx.reference").ReferenceEvaluator(model).run(None, given)

    def test_functions_of_one(self) -> None:
        x = X.astype("f")
        for name in (
            "abs ceil floor round sign reciprocal sqrt exp log erf sin cos tan asin acos atan sinh "
            "cosh tanh asinh acosh atanh relu leaky_relu elu selu celu sigmoid hard_sigmoid "
            "hard_swish softplus softsign mish gelu softmax log_softmax"
        ).split():
            self.agree(name, camel(name), [x])
        self.agree("negative", "Neg", [x])
        self.agree("gelu_tanh", "Gelu", [x], approximate="tanh")
        self.agree("isnan", "IsNaN", [np.log(x)])
        self.agree("isinf", "IsInf", [1 / x])

    def test_functions_of_several(self) -> None:
        operators = {
            **{name: camel(name) for name in ("add", "equal", "less", "greater")},
            "subtract": "Sub",
            "multiply": "Mul",
            "minimum": "Min",
            "maximum": "Max",
            "prelu": "PRelu",
            "less_equal": "LessOrEqual",
            "greater_equal": "GreaterOrEqual",
        }
        for dtype in (np.float32, np.int32):
            a, b = X.astype(dtype), np.where(abs(Y) < 1, 1, Y).astype(dtype)
            for name, operator in operators.items():
                self.agree(name, operator, [a, b])
            self.agree("pow", "Pow", [a, abs(b)])
            self.agree("fmod", "Mod", [a, b], fmod=1)
            self.agree("where", "Where", [a > 0, a, b])
            for low, high in itertools.permutations([-1, 2]):
                self.agree("clip", "Clip", [a, np.array(low, dtype), np.array(high, dtype)])
        self.agree("divide", "Div", [X.astype("f"), Y.astype("f")])
        self.agree("remainder", "Mod", [a, b])
        for logic in ("and", "or", "xor"):
            self.agree(f"bitwise_{logic}", camel(f"bitwise_{logic}"), [a, b])
            self.agree(f"logical_{logic}", camel(logic), [a > 0, b > 0])
        for side in ("left", "right"):
            bits = [a.astype(np.uint32), abs(b).astype(np.uint32)]
            self.agree(f"bitwise_{side}_shift", "BitShift", bits, direction=side.upper())

    def test_along_an_axis(self) -> None:
        x, weight, bias = (each.astype("f") for each in (X, WEIGHT, BIAS))
        operators = {"norm_l1": "L1", "norm_l2": "L2", "logsumexp": "LogSumExp"}
        for name in ("sum", "prod", "mean", "min", "max", "sum_square", *operators):
            self.agree(name, f"Reduce{operators.get(name, camel(name))}", [x], keepdims=0)
        self.agree("argmin", "ArgMin", [x.round()], axis=-1, keepdims=0)
        self.agree("argmax", "ArgMax", [x.round()], axis=-1, keepdims=0)
        self.agree("layer_norm", "LayerNormalization", [x, weight, bias])
        self.agree("rms_norm", "RMSNormalization", [x, weight])
        running = self.evaluate("CumSum", [x, np.array(-1)], 1)[0]
        self.compare("cumulative_sum", rw.cumulative_sum(x, axis=-1), running)
        for name, largest in (("topk", 1), ("bottomk", 0)):
            best = self.evaluate("TopK", [x.round(), np.array([9])], 2, largest=largest)
            self.compare(name, getattr(rw, name)(x.round(), k=9, axis=-1), best)


class SciPy(Comparison):
    def test_special_functions(self) -> None:
        special = load("scipy.special")
        for x in (X, X.astype("f")):
            for name, theirs in {"erf": "erf", "erfc": "erfc", "sigmoid": "expit"}.items():
                self.compare(name, getattr(rw, name)(x), getattr(special, theirs)(x))
            for name in ("logsumexp", "softmax", "log_softmax"):
                self.compare(name, getattr(rw, name)(x, axis=0), getattr(special, name)(x, axis=0))


class PyTorch(Comparison):
    def test_every_float_dtype(self) -> None:
        torch = load("torch")
        f = torch.nn.functional
        labels = torch.arange(5)
        formulas = {
            **{
                n: getattr(f, n) for n in "leaky_relu elu selu celu softsign silu mish gelu".split()
            },
            "rsqrt": torch.rsqrt,
            "hard_swish": f.hardswish,
            "softplus": f.softplus,
            "gelu_tanh": lambda x: f.gelu(x, approximate="tanh"),
        }
        for dtype in (torch.float16, torch.bfloat16, torch.float32, torch.float64):
            given = [torch.tensor(each).to(dtype) for each in (X, Y, WEIGHT, BIAS)]
            x, y, weight, bias = given
            a, b, scale, shift = (each.double() for each in given)
            pairs = [
                *((getattr(rw, name)(x), theirs(a)) for name, theirs in formulas.items()),
                (rw.lerp(x, y, weight), torch.lerp(a, b, scale)),
                (rw.layer_norm(x, weight, bias, axis=-1), f.layer_norm(a, [70], scale, shift)),
                (rw.rms_norm(x, weight, axis=-1), f.rms_norm(a, [70], scale, 1e-5)),
                (rw.cumulative_logsumexp(x, axis=1), a.logcumsumexp(1)),
                (rw.cumulative_max(x, axis=1), a.cummax(1).values),
                (rw.quantile(x, q=0.3, axis=1), a.quantile(0.3, 1)),
                (
                    rw.cross_entropy(x, labels[:, None], axis=1),
                    f.cross_entropy(a, labels, reduction="none"),
                ),
                *zip(rw.var_mean(x, correction=1, axis=1), torch.var_mean(a, 1), strict=True),
                *(
                    (rw.dist(x, y, p=p), torch.dist(a, b, p))
                    for p in (0, 1, 2, 3.5, np.inf, -np.inf)
                ),
            ]
            error = torch.finfo(dtype).eps * (1 if dtype.itemsize == 2 else 64)
            for got, wanted in pairs:
                torch.testing.assert_close(
                    got, wanted.to(dtype), rtol=error, atol=error, equal_nan=True
                )
