"""The language's arithmetic in NumPy, written from the docs and sharing nothing with the generator.

Floats are held as long doubles and integers as Python's. An array has every one of AXES.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

# The domain's kept and reduced axes, two core axes, that of a selection and that of a list
AXES = ("kept", "reduced", "d", "e", "k", "3")
SIGNED, UNSIGNED = ("i8", "i16", "i32", "i64"), ("u8", "u16", "u32", "u64")
INTEGERS, FLOATS = SIGNED + UNSIGNED, ("f32", "f64")
ROUNDED = {"f16": np.float16, "f32": np.float32, "f64": np.float64}
Array = Any


@dataclass
class World:
    """One evaluation of an op. With a salt, each inexact step errs a little, as a kernel's may."""

    sizes: dict[str, int]
    values: dict[str, Array]
    variable: str = ""  # the dtype that T is
    salt: int = 0
    rounds: bool = True  # finite differences need more digits than a dtype has
    known: dict[int, Array] = field(default_factory=dict)

    def dtype(self, written: str) -> str:
        own = self.variable if written == "T" else written
        return "f32" if own in ("f16", "bf16") else own

    def noise(self, values: Array, dtype: str) -> Array:
        """Relative. Equal values get equal noise, since a kernel too would give them equal bits."""
        if not self.salt:
            return 0
        bits = np.array(values, np.float64).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        turn = ((bits >> np.uint64(62)).astype(int) * (self.salt // 2) + self.salt) % 2
        return (32 * turn - 16) * np.longdouble(np.finfo(ROUNDED[dtype]).eps)

    def store(self, values: Array, dtype: str, exact: bool = True) -> Array:
        """Values as a dtype holds them. Unless `exact`, even a float that fits may be off."""
        if dtype == "bool":
            return np.array(values, bool)
        if dtype in INTEGERS:
            low, span = lowest(dtype), 1 << int(dtype[1:])
            return each(lambda x: (int(x) - low) % span + low, values)
        values = np.array(values, np.longdouble)
        if not self.rounds:
            return values
        held = values.astype(ROUNDED[dtype]).astype(np.longdouble)
        return np.where((held == values) & exact, held, held * (1 + self.noise(held, dtype)))

    def stretch(self, values: Array, axis: str) -> Array:
        shape = list(values.shape)
        shape[AXES.index(axis)] = self.sizes[axis]
        return np.broadcast_to(values, shape)

    def index(self, axis: str) -> Array:
        shape = [self.sizes[axis] if own == axis else 1 for own in AXES]
        return np.arange(self.sizes[axis]).astype(object).reshape(shape)

    def along(self, axis: str, function: Callable[[list[Any]], list[Any]], values: Array) -> Array:
        """Applies a function of lists to each line."""
        lines = np.moveaxis(self.stretch(values, axis), AXES.index(axis), -1)
        made = [function(list(line)) for line in lines.reshape(-1, lines.shape[-1])]
        shaped = np.array(made, object).reshape(*lines.shape[:-1], -1)
        return np.moveaxis(shaped, -1, AXES.index(axis))

    def total(self, terms: list[Any], dtype: str) -> Any:
        """Cancellation keeps the error of the largest partial sum."""
        made = sum(terms)
        if dtype in INTEGERS or all(abs(x) < 4096 and x * 256 % 1 == 0 for x in terms):
            return made
        return made + self.noise(made, dtype) * sum(abs(x) for x in terms if math.isfinite(x))


def scalar(value: Any, dtype: str) -> Array:
    kind = bool if dtype == "bool" else object if dtype in INTEGERS else np.longdouble
    return np.full([1] * len(AXES), value, kind)


def each(function: Callable[..., Any], *arrays: Array) -> Array:
    return np.frompyfunc(function, len(arrays), 1)(*arrays)


def lowest(dtype: str) -> int:
    return -(1 << int(dtype[1:]) - 1) if dtype in SIGNED else 0


def highest(dtype: str) -> int:
    return lowest(dtype) + (1 << int(dtype[1:])) - 1


def convert(world: World, values: Array, source: str, target: str) -> Array:
    def saturate(x: Any) -> int:
        return 0 if x != x else int(min(max(x, lowest(target)), highest(target)))

    if target == "bool":
        return np.array(values != 0, bool)
    return world.store(
        each(saturate, values) if source in FLOATS and target in INTEGERS else values, target
    )


def order(x: Any) -> Any:
    """NaN is the greatest, and -0 is less than +0."""
    return (True, 0, 0) if x != x else (False, x, math.copysign(1, x))


def minimum(*values: Any) -> Any:
    return next((x for x in values if x != x), min(values, key=order))


def maximum(*values: Any) -> Any:
    return max(values, key=order)


def position_of(pick: Callable[..., Any], line: list[Any]) -> int:
    best = pick(*line)
    return next(i for i, x in enumerate(line) if x == best or x != x)


def ranking(line: list[Any], largest: bool) -> list[int]:
    """Best first, and of equal values the earlier."""
    return sorted(range(len(line)), key=lambda i: order(line[i])[:2], reverse=largest)


def power(a: int, b: int) -> int:
    return pow(a, b, 1 << 64) if b >= 0 else a ** (b % 2) if abs(a) == 1 else 0


def of_integers(symbol: str, width: int) -> Callable[[int, int], int]:
    return {
        "+": lambda a, b: a + b,
        "-": lambda a, b: a - b,
        "*": lambda a, b: a * b,
        "//": lambda a, b: a // b if b else 0,
        "%": lambda a, b: a % b if b else 0,
        "**": power,
        "&": lambda a, b: a & b,
        "|": lambda a, b: a | b,
        "^": lambda a, b: a ^ b,
        "<<": lambda a, b: a << b if 0 <= b < width else 0,
        ">>": lambda a, b: a >> (b if 0 <= b < width else width),
    }[symbol]


OF_FLOATS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "%": np.remainder}
COMPARISONS = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
EXACT_FUNCTIONS = {"abs": np.abs, "floor": np.floor, "ceil": np.ceil, "round": np.rint}
EXACT_FUNCTIONS |= {"trunc": np.trunc, "sqrt": np.sqrt, "square": np.square}
SMOOTH_FUNCTIONS = {
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
    "atan": np.arctan,
    "asinh": np.arcsinh,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "softplus": lambda x: np.logaddexp(x, 0),
}
OTHER_FUNCTIONS = {"exp": np.exp, "exp2": np.exp2, "expm1": np.expm1, "log": np.log}
OTHER_FUNCTIONS |= {"log1p": np.log1p, "cbrt": np.cbrt, "sinh": np.sinh, "asin": np.arcsin}
