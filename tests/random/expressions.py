"""Random well-typed expressions, each with its text and a way to compute it."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

import arithmetic as math_of
import numpy as np
from arithmetic import AXES, FLOATS, INTEGERS, Array, World, each, scalar

# Loosest first. Only the parentheses that these call for are written.
LEVELS = ("if", "or", "and", "not", "==", "|", "^", "&", "<<", "+", "*", "as", "~", "**", "x")
ALIKE = {">>": "<<", "-": "+", "/": "*", "//": "*", "%": "*"} | dict.fromkeys(
    math_of.COMPARISONS, "=="
)
Axes = frozenset[str]
DOMAIN = frozenset({"reduced"})

HELPERS = """\
fn blend(a, b, by = 2) = a * by - b
fn around(x) = (x - min(x), max(x))

nonempty reduction spread<T>(x: T) -> T {
  state lo: T = highest(T), hi: T = lowest(T)
  lift lo = x, hi = x
  step lo = minimum(x, a.lo), hi = maximum(x, a.hi)
  merge lo = minimum(a.lo, b.lo), hi = maximum(a.hi, b.hi)
  finish hi - lo
}

ordered reduction doubling<T>(x: T) -> T {
  state gain: T = 1, sum: T = 0
  lift gain = 2, sum = x
  merge gain = a.gain * b.gain, sum = a.sum * b.gain + b.sum
  finish sum
}
"""


@dataclass(eq=False)
class Value:
    text: str
    dtype: str  # as written: it may be T
    compute: Callable[[World], Array]
    varies: Axes = frozenset()
    level: str = "x"

    def __call__(self, world: World) -> Array:
        if id(self) not in world.known:
            world.known[id(self)] = self.compute(world)
        return world.known[id(self)]

    def within(self, level: str, strictly: bool = False) -> str:
        fits = LEVELS.index(self.level) >= LEVELS.index(level) + strictly
        return self.text if fits else f"({self.text})"


def combine(text: str, dtype: str, how: Any, *operands: Value, level: str = "x") -> Value:
    """`how` takes the world, the computed dtype and the operands' arrays."""
    return Value(
        text,
        dtype,
        lambda world: how(world, world.dtype(dtype), *(own(world) for own in operands)),
        frozenset().union(*(own.varies for own in operands)),
        level,
    )


def cast(value: Value, dtype: str) -> Value:
    def how(world: World, target: str, x: Array) -> Array:
        return math_of.convert(world, x, world.dtype(value.dtype), target)

    if value.dtype == dtype:
        return value
    return combine(f"{value.within('as')} as {dtype}", dtype, how, value, level="as")


def infix(a: Value, symbol: str, b: Value, dtype: str, how: Any) -> Value:
    level = ALIKE.get(symbol, symbol)
    left = a.within(level, strictly=level in ("==", "**"))
    right = b.within("~") if level == "**" else b.within(level, strictly=True)
    return combine(f"{left} {symbol} {right}", dtype, how, a, b, level=level)


def arithmetic(a: Value, symbol: str, b: Value) -> Value:
    def how(world: World, dtype: str, x: Array, y: Array) -> Array:
        if dtype in FLOATS:
            return world.store(math_of.OF_FLOATS[symbol](x, y), dtype)
        return world.store(each(math_of.of_integers(symbol, int(dtype[1:])), x, y), dtype)

    return infix(a, symbol, b, a.dtype, how)


@dataclass
class Maker:
    """Makes the body of one op. A smooth one has finite slopes and nothing that `grad` refuses."""

    random: Random
    smooth: bool
    members: tuple[str, ...]  # of T
    dtypes: list[str]
    names: list[Value] = field(default_factory=list)  # inputs and lets
    params: list[Value] = field(default_factory=list)
    lets: list[str] = field(default_factory=list)
    axes: list[str] = field(default_factory=list)  # those that it may work along
    has_axes: bool = False

    def is_float(self, dtype: str) -> bool:
        return "f" in (self.members[0] if dtype == "T" else dtype)

    def floating(self) -> str:
        return self.random.choice([own for own in self.dtypes if self.is_float(own)] or FLOATS[:1])

    def value(self, dtype: str, cores: Axes, depth: int) -> Value:
        """It has no core axes but some of `cores`."""
        if depth <= 0:
            return cast(self.leaf(cores, dtype), dtype)
        forms = [self.choice, self.converted, self.named, self.listed]
        forms += [self.logic] * 6 if dtype == "bool" else [self.binary] * 5 + [self.function] * 3
        if self.axes:
            forms += [self.reduction] * 4 + [self.picked] + [self.selection] * (not self.smooth)
        return cast(self.random.choice(forms)(dtype, cores, depth - 1), dtype)

    def axis(self) -> tuple[str, str]:
        """One to work along, and the brackets that name it."""
        axis = self.random.choice(self.axes)
        self.has_axes |= axis == "reduced"
        return axis, "" if axis == "reduced" else f"[{axis}]"

    def leaf(self, cores: Axes, dtype: str) -> Value:
        value = self.random.choice(
            [v for v in self.names for _ in range(1 + 3 * (v.dtype == dtype))]
        )
        if self.axes and self.random.random() < 0.08:
            axis, brackets = self.axis()
            value = Value(f"index{brackets}", "i64", lambda w: w.index(axis), frozenset({axis}))
        for extra in sorted(value.varies - cores - DOMAIN):
            value = self.reduce(value, extra, f"[{extra}]")
        return value

    def weak(self, dtype: str) -> Value:
        """A literal, a param or a count, as it is once it has met a value of `dtype`."""
        wide = self.is_float(dtype) or dtype in ("i64", "u64")
        params = [own for own in self.params if own.dtype == "i64" or self.is_float(dtype)]
        if wide and params and self.random.random() < 0.4:
            value = self.random.choice(params)
        elif wide and self.axes and self.random.random() < 0.2:
            axis, brackets = self.axis()
            value = Value(f"count{brackets}", "i64", lambda w: scalar(w.sizes[axis], "i64"))
        else:
            number = self.random.choice([1, 2, 3, 7] + [0.5, 0.1, 1e-3] * self.is_float(dtype))
            own = "f64" if isinstance(number, float) else "i64"
            value = Value(str(number), own, lambda _: scalar(number, own))
        return Value(value.text, dtype, cast(value, dtype).compute)

    def pair(self, dtype: str, cores: Axes, depth: int) -> list[Value]:
        weak = dtype != "bool" and self.random.random() < 0.3
        both = [self.value(dtype, cores, depth)]
        both.append(self.weak(dtype) if weak else self.value(dtype, cores, depth - 1))
        self.random.shuffle(both)
        return both

    # ---- Forms: each gives a value of any dtype, which is then converted ----

    def binary(self, dtype: str, cores: Axes, depth: int) -> Value:
        a, b = self.pair(dtype, cores, depth)
        symbols = ["+", "-", "*"] * 2 + ["minimum", "maximum"]
        if not self.is_float(dtype):
            symbols += ["//", "%", "**", "&", "|", "^", "<<", ">>"]
        elif not self.smooth:
            symbols += ["/", "/", "%"]
        symbol = self.random.choice(symbols)
        if not symbol.isalpha():
            return arithmetic(a, symbol, b)
        return combine(
            f"{symbol}({a.text}, {b.text})",
            dtype,
            lambda world, own, *both: world.store(each(getattr(math_of, symbol), *both), own),
            a,
            b,
        )

    def function(self, dtype: str, cores: Axes, depth: int) -> Value:
        x = self.value(dtype, cores, depth)
        kind = self.random.randrange(6)
        if kind == 0:
            y = self.value(dtype, cores, depth - 1)
            made = arithmetic(arithmetic(x, "*", cast(self.constant(2), dtype)), "-", y)
            return Value(f"blend(b = {y.text}, a = {x.text})", dtype, made.compute, made.varies)
        if kind == 1 or not self.is_float(dtype):
            sign = "-" if self.is_float(dtype) else self.random.choice("-~")
            turn = np.negative if sign == "-" else np.invert
            text = sign + x.within("~")
            return combine(text, dtype, lambda w, own, a: w.store(turn(a), own), x, level="~")
        if kind == 2 and not self.smooth:
            return self.turned(x, self.value(dtype, cores, depth - 1))
        table = math_of.SMOOTH_FUNCTIONS
        if not self.smooth:
            table = table | math_of.EXACT_FUNCTIONS | math_of.OTHER_FUNCTIONS
        name = self.random.choice(list(table))
        exact = name in math_of.EXACT_FUNCTIONS
        return combine(
            f"{name}({x.text})", dtype, lambda w, own, a: w.store(table[name](a), own, exact), x
        )

    def constant(self, number: int) -> Value:
        return Value(str(number), "i64", lambda _: scalar(number, "i64"))

    def turned(self, x: Value, y: Value) -> Value:
        """The real part of a product of complex numbers."""
        three = cast(self.constant(3), x.dtype)
        made = arithmetic(arithmetic(x, "*", y), "-", arithmetic(y, "*", three))
        text = f"real(complex({x.text}, {y.text}) * complex({y.text}, 3))"
        return Value(text, x.dtype, made.compute, made.varies)

    def logic(self, _: str, cores: Axes, depth: int) -> Value:
        symbol = self.random.choice([*math_of.COMPARISONS, "and", "or", "not"])
        if symbol == "not":
            x = self.value("bool", cores, depth)
            return combine(f"not {x.within('not')}", "bool", lambda w, t, a: ~a, x, level="not")
        function = {"and": np.logical_and, "or": np.logical_or, **math_of.COMPARISONS}[symbol]
        dtype = "bool" if symbol.isalpha() else self.random.choice(self.dtypes)
        a, b = self.pair(dtype, cores, depth)
        return infix(a, symbol, b, "bool", lambda w, t, x, y: np.array(function(x, y), bool))

    def choice(self, dtype: str, cores: Axes, depth: int) -> Value:
        test, (a, b) = self.value("bool", cores, depth), self.pair(dtype, cores, depth)
        text = f"if {test.text} then {a.text} else {b.text}"
        return combine(text, dtype, lambda w, t, *three: np.where(*three), test, a, b, level="if")

    def converted(self, dtype: str, cores: Axes, depth: int) -> Value:
        if self.smooth or self.random.random() < 0.8:
            return self.value(self.random.choice(self.dtypes), cores, depth)
        x = self.value("f32", cores, depth)
        return combine(
            f"{x.within('as')} as f16",
            "f32",
            lambda w, t, a: a.astype(np.float16).astype(np.longdouble),
            x,
            level="as",
        )

    def bind(self, text: str, *values: Value) -> list[Value]:
        """Adds a let."""
        made = [
            Value(f"v{len(self.names) + i}", own.dtype, own, own.varies)
            for i, own in enumerate(values)
        ]
        names = ", ".join(own.text for own in made)
        self.lets.append(f"let {f'({names})' if len(made) > 1 else names} = {text}")
        self.names += made
        return made

    def named(self, dtype: str, cores: Axes, depth: int) -> Value:
        value = self.value(dtype, cores, depth)
        if not self.axes or dtype == "bool" or self.random.random() < 0.7:
            return self.bind(value.text, value)[0]
        self.has_axes |= "reduced" in self.axes
        axis = "reduced" if "reduced" in self.axes else self.axes[0]
        low, high = (self.fold(name, value, axis, "", False) for name in ("min", "max"))
        text = f"around{'' if axis == 'reduced' else f'[{axis}]'}({value.text})"
        return self.random.choice(self.bind(text, arithmetic(value, "-", low), high))

    def listed(self, dtype: str, cores: Axes, depth: int) -> Value:
        items = [self.value(dtype, frozenset(), depth - 1) for _ in range(3)]
        made = combine(
            f"[{', '.join(own.text for own in items)}]",
            dtype,
            lambda w, t, *three: np.concatenate(np.broadcast_arrays(*three), AXES.index("3")),
            *items,
        )
        made.varies |= {"3"}
        return self.pick(made, "3", cores, depth) if depth % 2 else self.reduce(made, "3", "[3]")

    def picked(self, dtype: str, cores: Axes, depth: int) -> Value:
        tables = [own for own in self.names if len(own.varies - DOMAIN) == 1]
        if not tables:
            return self.reduction(dtype, cores, depth)
        table = self.random.choice(tables)
        return self.pick(table, *(table.varies - DOMAIN), cores, depth)

    def pick(self, table: Value, axis: str, cores: Axes, depth: int) -> Value:
        def how(world: World, _: str, values: Array, at: Array) -> Array:
            at = np.clip(at, 0, world.sizes[axis] - 1).astype(int)
            parts = np.split(values, world.sizes[axis], AXES.index(axis))
            return functools.reduce(
                lambda so_far, i: np.where(at == i, parts[i], so_far), range(len(parts)), parts[0]
            )

        position = (
            self.constant(self.random.randrange(4))
            if self.random.random() < 0.4
            else self.value(self.random.choice(INTEGERS), cores, depth - 1)
        )
        made = combine(f"{table.within('x')}[{position.text}]", table.dtype, how, table, position)
        made.varies = table.varies - {axis} | position.varies
        return made

    def reduction(self, dtype: str, cores: Axes, depth: int) -> Value:
        axis, brackets = self.axis()
        operand = self.value(dtype, cores | {axis} - DOMAIN, depth)
        scans = not self.smooth and axis in cores | DOMAIN and self.random.random() < 0.25
        return self.reduce(operand, axis, brackets, scans)

    def reduce(self, operand: Value, axis: str, brackets: str, scans: bool = False) -> Value:
        names = ["min", "max", "argmin", "argmax", "any", "all"]
        if self.is_float(operand.dtype):
            names += ["sum"] * 4 + ["mean", "var", "logsumexp", "prod", "spread"]
        elif operand.dtype != "bool":
            names += ["sum"] * 3 + ["prod", "spread"] + ["doubling"] * 3 * scans
        return self.fold(self.random.choice(names), operand, axis, brackets, scans)

    def fold(self, name: str, operand: Value, axis: str, brackets: str, scans: bool) -> Value:
        dtype = {"arg": "i64", "any": "bool", "all": "bool"}.get(name[:3], operand.dtype)
        if name in ("sum", "prod") and not self.is_float(dtype):
            dtype = "u64" if (self.members[0] if dtype == "T" else dtype)[0] == "u" else "i64"

        def how(world: World, own: str, values: Array) -> Array:
            reduce = functools.partial(REDUCTIONS[name], world, own)
            lengths = range(1, world.sizes[axis] + 1)[0 if scans else -1 :]
            made = world.along(axis, lambda line: [reduce(line[:n]) for n in lengths], values)
            return world.store(made, own, exact=name not in ("var", "logsumexp"))

        made = combine(f"{'scan ' * scans}{name}{brackets}({operand.text})", dtype, how, operand)
        made.varies = operand.varies | {axis} if scans else operand.varies - {axis}
        return made

    def selection(self, dtype: str, cores: Axes, depth: int) -> Value:
        axis, brackets = self.axis()
        if axis == "k" or "k" in self.axes or self.random.random() < 0.5:
            x, n = self.value(dtype, cores | {axis} - DOMAIN, depth), self.random.randrange(5)

            def nth(world: World, own: str, values: Array) -> Array:
                at = min(n, world.sizes[axis] - 1)
                made = world.along(
                    axis, lambda v: sorted(v, key=math_of.order)[at : at + 1], values
                )
                return world.store(made, own)

            made = combine(f"nth{brackets}({x.text}, {n})", dtype, nth, x)
            made.varies -= {axis}
            return made
        x = self.value(dtype, frozenset({axis}) - DOMAIN, 0)
        largest = self.random.random() < 0.5

        def best(indices: bool) -> Value:
            def how(world: World, own: str, values: Array) -> Array:
                def take(line: list[Any]) -> list[Any]:
                    chosen = math_of.ranking(line, largest)[: world.sizes["k"]]
                    return chosen if indices else [line[i] for i in chosen]

                made = world.along(axis, take, values).swapaxes(AXES.index(axis), AXES.index("k"))
                return world.store(made, own)

            made = combine("", "i64" if indices else dtype, how, x)
            made.varies = x.varies - {axis} | {"k"}
            return made

        call = f"{'topk' if largest else 'bottomk'}{brackets}({x.text})"
        value = self.random.choice(self.bind(call, best(False), best(True)))
        self.axes.append("k")
        return self.reduce(value, "k", "[k]")


def variance(world: World, dtype: str, line: list[Any]) -> Any:
    mean = world.total(line, dtype) / len(line)
    return sum((x - mean) ** 2 for x in line) / len(line)


def logsumexp(world: World, dtype: str, line: list[Any]) -> Any:
    made = np.logaddexp.reduce(np.array(line, np.longdouble))
    return made + world.noise(made, dtype)


REDUCTIONS: dict[str, Callable[[World, str, list[Any]], Any]] = {
    "sum": lambda world, dtype, line: world.total(line, dtype),
    "mean": lambda world, dtype, line: world.total(line, dtype) / len(line),
    "var": variance,
    "logsumexp": logsumexp,
    "prod": lambda w, t, line: math.prod(line),
    "min": lambda w, t, line: math_of.minimum(*line),
    "max": lambda w, t, line: math_of.maximum(*line),
    "argmin": lambda w, t, line: math_of.position_of(math_of.minimum, line),
    "argmax": lambda w, t, line: math_of.position_of(math_of.maximum, line),
    "any": lambda w, t, line: any(x != 0 for x in line),
    "all": lambda w, t, line: all(x != 0 for x in line),
    "spread": lambda w, t, line: math_of.maximum(*line) - math_of.minimum(*line),
    "doubling": lambda w, t, line: functools.reduce(lambda so_far, x: 2 * so_far + x, line),
}
