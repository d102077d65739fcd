"""The standard ops against NumPy, over random shapes, strides, axes and dtypes."""

import functools
import math
import unittest
import warnings
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import rankwise as rw
import test_complex
import test_recipes
from random_calls import (
    DTYPES,
    SEED,
    Array,
    Random,
    as_lines,
    edgy_values,
    in_random_layout,
    ragged_domain,
    random_domain,
)

CALLS_PER_OP = 300


def gelu_tanh(x: Array) -> Array:
    return x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))


def erfc(x: Array) -> Array:
    return np.vectorize(math.erfc, [float])(x.astype(float)).astype(x.dtype)


def elu(x: Array) -> Array:
    return np.maximum(x, 0) + np.minimum(np.expm1(x), 0)


def silu(x: Array) -> Array:
    return x / (1 + np.exp(-x))


def widened(x: Array) -> Array:
    return x.astype(np.sum(x).dtype)


def floated(x: Array) -> Array:
    return x.astype(np.mean(np.ones(1, x.dtype)).dtype)


def both(first: Callable[..., Array], second: Callable[..., Array]) -> Callable[..., Array]:
    return lambda x, **axes: (first(x, **axes), second(x, **axes))


def rms_norm(x: Array, weight: Array, axis: Any) -> Array:
    x, weight = np.broadcast_arrays(x, weight)
    return x / np.sqrt((x * x).mean(axis, keepdims=True) + 1e-5) * weight


def softmax(x: Array, axis: Any) -> Array:
    return np.exp(x) / np.exp(x).sum(axis, keepdims=True)


def layer_norm(x: Array, weight: Array, bias: Array, axis: Any) -> Array:
    x, weight, bias = np.broadcast_arrays(x, weight, bias)
    deviation = np.sqrt(x.var(axis, keepdims=True) + 1e-5)
    return (x - x.mean(axis, keepdims=True)) / deviation * weight + bias


def over_any_axes(find: Callable[..., Array]) -> Callable[..., Array]:
    """NumPy's argmin and argmax take one axis at most."""

    def found(x: Array, axis: Any, keepdims: bool) -> Array:
        shape = np.max(x, axis, keepdims=keepdims).shape
        return find(as_lines(x, axis), -1).reshape(shape)

    return found


def from_numpy(names: str) -> dict[str, Callable[..., Array]]:
    return {name: getattr(np, name) for name in names.split()}


# These match NumPy exactly, on any values.
EXACT = {
    **from_numpy(
        "add subtract multiply divide floor_divide remainder fmod negative positive abs sign "
        "square reciprocal minimum maximum fmin fmax clip where equal not_equal less less_equal "
        "greater greater_equal logical_and logical_or logical_xor logical_not bitwise_and "
        "bitwise_or bitwise_xor bitwise_invert bitwise_left_shift bitwise_right_shift sqrt "
        "min max any all ceil floor round trunc copysign nextafter signbit isfinite isinf isnan "
        "count_nonzero nanmin nanmax"
    ),
    "relu": lambda x: np.maximum(x, 0),
    "prelu": lambda x, slope: np.where(x < 0, x * slope, x),
    "max_abs": lambda x, **axes: np.abs(x).max(**axes),
    "aminmax": both(np.min, np.max),
    "min_with_index": both(np.min, over_any_axes(np.argmin)),
    "max_with_index": both(np.max, over_any_axes(np.argmax)),
    "argmin": over_any_axes(np.argmin),
    "argmax": over_any_axes(np.argmax),
}
# These are given moderate values, and compared with a result in long double.
ROUNDED = {
    **from_numpy(
        "pow cbrt hypot exp exp2 expm1 log log2 log10 log1p logaddexp sin cos tan asin acos atan "
        "atan2 sinh cosh tanh asinh acosh atanh isclose sum prod mean var std nansum nanmean"
    ),
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "erf": lambda x: 1 - erfc(x),
    "erfc": erfc,
    "leaky_relu": lambda x: np.maximum(x, x / 100),
    "elu": elu,
    "celu": elu,
    "selu": lambda x: np.where(x > 0, 1.0507009873554805, 1.7580993408473766) * elu(x),
    "hard_sigmoid": lambda x: np.clip(x / 5 + 0.5, 0, 1),
    "hard_swish": lambda x: x * np.clip(x / 6 + 0.5, 0, 1),
    "softplus": lambda x: np.logaddexp(x, 0),
    "softsign": lambda x: x / (1 + abs(x)),
    "silu": silu,
    "swiglu": lambda gate, x: silu(gate) * x,
    "mish": lambda x: x * np.tanh(np.logaddexp(x, 0)),
    "gelu": lambda x: x / 2 * erfc(-x / math.sqrt(2)),
    "var_mean": both(np.var, np.mean),
    "std_mean": both(np.std, np.mean),
    "sum_square": lambda x, **axes: np.square(widened(x)).sum(**axes),
    "norm_l1": lambda x, **axes: abs(floated(x)).sum(**axes),
    "norm_l2": lambda x, **axes: np.sqrt(np.square(floated(x)).sum(**axes)),
    "dist": lambda a, b, **axes: np.sqrt(np.square(a - b).sum(**axes)),
    "vecdot": lambda a, b, **axes: (a * b).sum(**axes, dtype=a.dtype),
    "standardize": lambda x, axis: layer_norm(x, x.dtype.type(1), x.dtype.type(0), axis),
    "log_softmax": lambda x, axis: np.log(softmax(x, axis)),
    "rms_norm": rms_norm,
    "lerp": lambda a, b, weight: a + weight * (b - a),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "gelu_tanh": gelu_tanh,
    "bias_gelu": lambda x, bias: gelu_tanh(x + bias),
    "logsumexp": lambda x, **axes: np.log(np.exp(x).sum(**axes)),
    "center": lambda x, axis: x - x.mean(axis, keepdims=True),
    "normalize": lambda x, mean, std: (x - mean) / std,
    "softmax": softmax,
    "layer_norm": layer_norm,
    "gauss_sum": lambda x, y, p, **axes: np.exp(-p * (x - y) ** 2).sum(**axes),
}

# ---- Where Rankwise differs on purpose: docs/python.md lists these. ----

FLOATS_ONLY = (
    "reciprocal lerp isclose copysign nextafter sqrt rsqrt cbrt hypot exp exp2 expm1 log log2 "
    "log10 log1p logaddexp erf erfc sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh "
    "atanh leaky_relu elu selu celu sigmoid hard_sigmoid hard_swish softplus softsign silu mish "
    "gelu gelu_tanh bias_gelu swiglu logsumexp dist standardize softmax log_softmax layer_norm "
    "rms_norm gauss_sum"
).split()
BOOLS_AS_I8 = (
    "subtract negative positive sign ceil floor round trunc relu prelu max_abs sum_square"
).split()


def promote(name: str, dtypes: list[Any]) -> list[Any]:
    """The dtypes in which to give NumPy the inputs. It raises what Rankwise should raise."""
    if name == "where":
        return [np.empty(0, dtypes[0]).astype(bool, casting="safe").dtype, *promote("", dtypes[1:])]
    if name == "normalize":
        return [np.empty(0, dtypes[0]).astype("f", casting="safe").dtype] * 3
    kinds = {each.kind for each in dtypes}
    if "f" not in kinds and "i" in kinds and np.uint64 in dtypes:
        raise TypeError("a signed integer with a u64")
    common = np.result_type(*dtypes)
    if name in FLOATS_ONLY and "f" not in kinds:
        common = np.result_type(np.float32, *dtypes)
    if name in BOOLS_AS_I8 and common == np.bool:
        common = np.dtype(np.int8)
    return [common] * len(dtypes)


# ---- Random calls ----


def random_values(random: Random, name: str, dtype: Any, shape: list[int]) -> Array:
    if name in ROUNDED:
        low, high = {"prod": (0.97, 1.03), "pow": (0, 4), "gauss_sum": (0, 3)}.get(name, (-3, 3))
        if dtype.kind != "f":
            low, high = (
                (0, 2) if dtype.kind == "b" else (max(low, 0) if dtype.kind == "u" else low, 4)
            )
        return np.asarray(random.uniform(low, high, shape)).astype(dtype)
    return edgy_values(random, dtype, shape)


def random_part(random: Random, domain: list[int]) -> list[int]:
    """A shape that broadcasts to the domain; or, now and then, one that may not."""
    first = random.integers(len(domain) + 1) if random.random() < 0.3 else 0
    changes = random.choice(["same", "one", "clash"], len(domain), p=[0.74, 0.25, 0.01])
    return [
        {"same": size, "one": 1, "clash": size + 1}[change]
        for size, change in zip(domain[first:], changes, strict=False)
    ]


def random_axis(random: Random, rank: int) -> Any:
    axes = [int(a - rank * random.integers(2)) for a in random.permutation(rank)]
    axes = axes[: random.integers(rank + 1)]
    if random.random() < 0.05:
        axes.append(int(random.integers(-rank - 1, rank + 1)))
    if len(axes) == 1 and rank and random.random() < 0.5:
        return axes[0]
    return None if random.random() < 0.15 else tuple(axes)


def random_call(random: Random, name: str, domain: list[int]) -> tuple[list[Array], dict[str, Any]]:
    parameters = getattr(rw, name).__text_signature__
    count = next(
        i for i, each in enumerate(parameters.split(", ")) if "=" in each or each == "axis"
    )
    dtypes = random.choice(DTYPES, count if random.random() < 0.7 else 1).tolist() * count
    if name == "where" and random.random() < 0.9:
        dtypes[0] = DTYPES[0]
    inputs = [
        in_random_layout(random, random_values(random, name, dtype, random_part(random, domain)))
        for dtype in dtypes[:count]
    ]
    options = {}
    if "axis" in parameters:
        options["axis"] = random_axis(random, max(each.ndim for each in inputs))
    if "keepdims" in parameters:
        options["keepdims"] = bool(random.integers(2))
    return inputs, options


# ---- The comparison ----


def as_tuple(results: Any) -> tuple[Array, ...]:
    return results if isinstance(results, tuple) else (results,)


def expect(name: str, inputs: list[Array], options: dict[str, Any]) -> list[tuple[Array, Any]]:
    """NumPy's values and dtype, for each result."""
    dtypes = promote(name, [each.dtype for each in inputs])
    inputs = [each.astype(dtype) for each, dtype in zip(inputs, dtypes, strict=True)]
    results = [*map(np.asarray, as_tuple((EXACT | ROUNDED)[name](*inputs, **options)))]
    if name in EXACT or results[0].dtype.kind != "f":
        return [(each, each.dtype) for each in results]
    precise = ROUNDED[name](*(each.astype(np.longdouble) for each in inputs), **options)
    dtype = dtypes[0] if name in FLOATS_ONLY else results[0].dtype
    return [(each, dtype) for each in as_tuple(precise)]


def has_several_faults(name: str, inputs: list[Array], options: dict[str, Any]) -> bool:
    try:
        expect(name, [each.astype(bool) for each in inputs], options)
    except ValueError:
        return True
    return False


class Agreement(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(np.errstate(all="ignore"))
        self.enterContext(warnings.catch_warnings(action="ignore"))

    def test_every_op_is_compared(self) -> None:
        self.assertCountEqual(
            [name for name in rw.__all__ if "_grad_" not in name],
            [
                *EXACT,
                *ROUNDED,
                *test_complex.PARTS,
                *test_recipes.COMPARED,
                "cross_entropy",
                "get_threads",
                "set_threads",
            ],
        )

    def compare(self, random: Random, name: str, domain: list[int]) -> bool:
        """Gives whether the call was one to be accepted."""
        inputs, options = random_call(random, name, domain)
        call = functools.partial(getattr(rw, name), *inputs, **options)
        about = f"{name}{[(str(x.dtype), x.shape, x.strides) for x in inputs]} {options}"
        try:
            expected = expect(name, inputs, options)
        except (TypeError, ValueError) as refusal:
            kinds: Any = TypeError if isinstance(refusal, TypeError) else ValueError
            if has_several_faults(name, inputs, options):
                kinds = (kinds, ValueError)
            with self.assertRaisesRegex(kinds, f"^{name}: ", msg=about):
                call()
            return False

        out = tuple(in_random_layout(random, np.zeros(x.shape, dtype)) for x, dtype in expected)
        results = call(out=out if out[1:] else out[0]) if random.random() < 0.3 else call()
        for got, (wanted, dtype) in zip(as_tuple(results), expected, strict=True):
            self.assertEqual((got.dtype, got.shape), (dtype, wanted.shape), about)
            if name in EXACT or dtype.kind != "f":
                np.testing.assert_array_equal(got, wanted, about)
                continue
            # An f16 result is computed in f32, and rounded once.
            error = 64 * np.finfo(np.result_type(dtype, np.float32)).eps
            terms = np.broadcast(*inputs).size / max(got.size, 1)
            cancelling = terms**0.5 if name in ("sum", "nansum", "vecdot") else 1
            np.testing.assert_allclose(
                got,
                wanted.astype(dtype),
                np.finfo(dtype).eps + error * (terms if name == "prod" else 1),
                np.finfo(dtype).smallest_subnormal + error * cancelling,
                err_msg=about,
            )
        return True

    def compare_many(self, names: Iterable[str], domain: Callable[[Random], list[int]]) -> None:
        for name in names:
            with self.subTest(name):
                random = np.random.default_rng([SEED, zlib.crc32(name.encode())])
                accepted = sum(
                    self.compare(random, name, domain(random)) for _ in range(CALLS_PER_OP)
                )
                self.assertGreater(accepted, CALLS_PER_OP / 3)

    def test_values_dtypes_and_refusals(self) -> None:
        self.compare_many(EXACT | ROUNDED, random_domain)

    def test_calls_of_several_tiles(self) -> None:
        names = "add where lerp sum argmax logsumexp center softmax layer_norm gauss_sum"
        self.compare_many(names.split(), ragged_domain)

    def test_cross_entropy(self) -> None:
        random = np.random.default_rng(SEED)
        for dtype, classes in zip(DTYPES[-3:] * 2, [1, 3, 70, 1000, 16, 5], strict=True):
            logits = random.uniform(-9, 9, (50, classes)).astype(dtype)
            labels = random.integers(classes, size=(50, 1), dtype=np.int32)
            wanted = -np.log(np.take_along_axis(softmax(logits.astype(float), 1), labels, 1))
            got = rw.cross_entropy(logits, labels, axis=1, keepdims=True)
            error = 8 * np.finfo(dtype).eps
            np.testing.assert_allclose(got, wanted.astype(dtype), error, error, strict=True)

    def test_python_scalars_are_weak(self) -> None:
        for name in ("add", "multiply", "divide", "maximum", "less"):
            for dtype in DTYPES:
                for scalar in (True, 3, -3, 300, 70_000, 2**63, 2.5, 1e300):
                    with self.subTest(name, dtype=dtype, scalar=scalar):
                        self.compare_with_scalar(name, np.array([0, 1, 7]).astype(dtype), scalar)

    def compare_with_scalar(self, name: str, array: Array, scalar: float) -> None:
        kinds = array.dtype.kind + np.asarray(scalar).dtype.kind
        try:
            if kinds == "iu" or (array.dtype == np.uint64 and scalar == -3):
                raise OverflowError("a signed integer with a u64")
            wanted = EXACT[name](array, np.uint64(scalar) if kinds == "bu" else scalar)
        except OverflowError:
            self.assertRaises(OverflowError, getattr(rw, name), array, scalar)
            return
        np.testing.assert_array_equal(getattr(rw, name)(array, scalar), wanted, strict=True)
