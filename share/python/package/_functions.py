"""Each op's name, signature and docstring in Python, from the reflection table."""

import keyword
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

from . import _core
from ._arrays import Exchange

# A function's slots are its inputs, then its params, then these. extension.h agrees.
OPTIONS = ("axis", "keepdims", "dtype", "out")
# What the package and its stubs define besides the ops
OWN_NAMES = ("autograd", "get_threads", "set_threads", "_arrays", "_core", "_functions", "_types")


class Tensor(NamedTuple):
    name: str
    reduced: bool
    dtypes: list[str]  # by variant
    cores: list[str]

    def title(self) -> str:
        return f"{self.name}[{', '.join(self.cores)}]" if self.cores else self.name


class Argument(NamedTuple):
    name: str
    slot: int
    kind: str  # a name in _types.pyi
    default: str | None


def python_names(names: list[str], taken: Iterable[str]) -> list[str]:
    """Adds _ to each name that Python cannot take, until it clashes with no other."""
    refused = {*taken, *keyword.kwlist}
    used = {*refused, *names}
    chosen = []
    for name in names:
        if name in refused or (name.startswith("__") and name.endswith("__")):
            while name in used:
                name += "_"
            used.add(name)
        chosen.append(name)
    return chosen


def literal(value: float) -> str:
    """A value as inspect.signature can read it."""
    return repr(value).replace("inf", "1e999").replace("nan", "math.nan")


class Op:
    def __init__(self, description: Any, earlier: dict[str, "Op"]) -> None:
        self.name, self.about, input_count, tensors, self.params, self.has_axes = description[:6]
        self.gradient_of, self.gradient_input = description[6:]
        self.inputs = [Tensor(*each) for each in tensors[:input_count]]
        self.results = [Tensor(*each) for each in tensors[input_count:]]
        self.forward = earlier.get(self.gradient_of, self)  # a gradient takes its axes as it does
        self.arguments = self.arrange_arguments()

    def options(self) -> list[Argument]:
        variants = len(self.results[0].dtypes)
        input_choices = {tuple(each.dtypes[v] for each in self.inputs) for v in range(variants)}
        inputs, results = self.forward.inputs, self.forward.results
        reduced = [each.reduced for each in results]
        # With a default, softmax(x) would silently mix a batch.
        plain = (
            all(reduced)
            and not any(each.reduced for each in inputs)
            and not any(each.cores for each in inputs + results)
        )
        offered = [
            (self.has_axes, "axis", "Axis", "None" if plain else None),
            (self.has_axes and any(reduced), "keepdims", "Bool", "False"),
            (True, "out", "Out" if len(self.results) == 1 else "Outs", "None"),
            (len(input_choices) < variants, "dtype", "Any", "None"),
        ]
        first = len(self.inputs) + len(self.params)
        return [
            Argument(name, first + OPTIONS.index(name), kind, default)
            for has, name, kind, default in offered
            if has
        ]

    def arrange_arguments(self) -> list[Argument]:
        own: list[tuple[str, str, str | None]] = [(t.name, "Input", None) for t in self.inputs]
        for name, has_default, value in self.params:
            own.append(
                (name, type(value).__name__.title(), literal(value) if has_default else None)
            )
        options = self.options()
        names = python_names([name for name, _, _ in own], [each.name for each in options])
        arguments = [Argument(names[slot], slot, *own[slot][1:]) for slot in range(len(own))]
        if self.has_axes and options[0].default:
            # As in NumPy, var(x, 0) names an axis.
            arguments.insert(leading_required(arguments), options.pop(0))
        return arguments + options

    def positional_count(self) -> int:
        """From a required argument that follows an optional one, all go by keyword."""
        later = range(leading_required(self.arguments), len(self.arguments))
        return next((a for a in later if not self.arguments[a].default), len(self.arguments))

    def parameters(self, annotated: bool = False) -> str:
        words = []
        for name, _, kind, default in self.arguments:
            if annotated:
                value = default and ("..." if "math" in default else default)
                words.append(f"{name}: _types.{kind}" + (f" = {value}" if value else ""))
            else:
                words.append(name + (f"={default}" if default else ""))
        if self.positional_count() < len(words):
            words.insert(self.positional_count(), "*")
        return ", ".join(words)

    def doc(self) -> str:
        def describe(tensors: list[Tensor], mark: str) -> str:
            return "".join(
                f"\n  {each.title()}: {' | '.join(dict.fromkeys(each.dtypes))}{mark * each.reduced}"
                for each in tensors
            )

        inputs, results = describe(self.inputs, ", kept"), describe(self.results, ", reduced")
        return f"{self.about}\n\nTakes{inputs or ' no arrays'}\nGives{results}".lstrip()


def leading_required(arguments: list[Argument]) -> int:
    return next((a for a, each in enumerate(arguments) if each.default), len(arguments))


def ops_by_python_name() -> dict[str, Op]:
    ops: dict[str, Op] = {}
    for each in _core.describe_ops():
        ops[each[0]] = Op(each, ops)
    return dict(zip(python_names(list(ops), OWN_NAMES), ops.values(), strict=True))


def define_in(namespace: dict[str, Any]) -> None:
    ops = ops_by_python_name()
    for name, op in ops.items():
        namespace[name] = _core.make_function(
            op.name,
            namespace["__name__"],
            name,
            f"{name}({op.parameters()})\n--\n\n{op.doc()}",
            tuple((sys.intern(each.name), each.slot, not each.default) for each in op.arguments),
            op.positional_count(),
            Exchange,
        )
    namespace["__all__"] = [*ops, "get_threads", "set_threads"]
