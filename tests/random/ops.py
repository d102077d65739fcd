"""Random ops, with `example` lines that say what NumPy makes of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from arithmetic import AXES, FLOATS, INTEGERS, Array, World, highest, lowest, scalar
from expressions import DOMAIN, Maker, Value

MEMBERS = [("f32", "f64"), ("f16", "f32"), ("i8", "i32"), ("i16", "i64"), ("u8", "u64")]
STORED = [*INTEGERS, *FLOATS * 4, "bool", "f16", "bf16"]


@dataclass
class Tensor:
    name: str
    stored: str
    cores: list[str]
    reduced: bool = False

    def declaration(self) -> str:
        return f"{self.name}: {self.stored}" + f"[{', '.join(self.cores)}]" * bool(self.cores)


def computed(stored: str) -> str:
    return "f32" if stored in ("f16", "bf16") else stored


def nested(array: Array, digits: int) -> str:
    if array.ndim:
        return f"[{', '.join(nested(array[i, ...], digits) for i in range(len(array)))}]"
    if array.dtype != np.longdouble:
        return str(array.item()).lower()
    return f"{float(array) + 0:.{digits}e}" if digits else repr(float(array))


class Op:
    def __init__(self, name: str, random: Random) -> None:
        self.name, self.random = name, random
        smooth = random.random() < 0.12
        members = random.choice(MEMBERS) if not smooth and random.random() < 0.1 else ()
        stored = ["T"] * bool(members) + random.choices(FLOATS if smooth else STORED, k=2)
        cores = random.choice([[], [], [], ["d"], ["d"], ["d", "e"]])
        axes = ["reduced"] * 2 * (random.random() < 0.65) + cores
        self.maker = Maker(random, smooth, members, [*map(computed, stored)], axes=axes)
        self.inputs = [
            self.add_input(i, stored[i % len(stored)], cores) for i in range(random.randint(1, 3))
        ]
        for own in random.sample(["f64", "i64"], random.randrange(3)):
            self.maker.params.append(self.given(f"p_{own}", own))
        self.results = [self.add_result(i) for i in range(random.choice([1, 1, 1, 2]))]
        for tensor, value in self.results:
            tensor.reduced = self.maker.has_axes and "reduced" not in value.varies
        self.clauses = random.choice(["", "", " rank 4 unroll 1", " unroll 2"])
        self.clauses += " unroll d = 2" * bool(cores and random.random() < 0.4)

    def given(self, name: str, dtype: str) -> Value:
        return Value(name, dtype, lambda world: world.values[name])

    def add_input(self, i: int, stored: str, cores: list[str]) -> Tensor:
        """The first has every axis."""
        own = self.random.sample(cores, self.random.randint(0, len(cores)) if i else len(cores))
        kept = i > 0 and "reduced" in self.maker.axes and self.random.random() < 0.25
        self.maker.has_axes |= kept
        value = self.given("xyz"[i], computed(stored))
        value.varies = frozenset(own) | (frozenset() if kept else DOMAIN)
        self.maker.names.append(value)
        return Tensor(value.text, stored, own, kept)

    def add_result(self, i: int) -> tuple[Tensor, Value]:
        maker, random = self.maker, self.random
        known = sorted(set(maker.axes) - DOMAIN)
        cores = random.sample(known, random.randint(0, min(2, len(known))))
        stored = random.choice(maker.dtypes + ["f16", "bool", "i64"] * (random.random() < 0.2))
        stored = maker.floating() if maker.smooth else stored
        value = maker.value(computed(stored), frozenset(cores), random.randint(2, 4))
        return Tensor(f"r{i}", stored, cores), value

    def text(self) -> str:
        maker = self.maker
        arguments = ["kept " * each.reduced + each.declaration() for each in self.inputs]
        arguments += [f"param {each.text}: {each.dtype}" for each in maker.params]
        results = ", ".join(tensor.declaration() for tensor, _ in self.results)
        variable = f"<T: {' | '.join(maker.members)}>" * bool(maker.members)
        body = [*maker.lets, f"return ({', '.join(value.text for _, value in self.results)})"]
        lines = [
            f"op {self.name}{variable}({', '.join(arguments)}) -> ({results}){self.clauses} {{"
        ]
        lines += [*(f"  {each}" for each in body), "}"]
        lines += self.some(self.example) + self.some(self.example)
        if maker.smooth:
            lines += [f"grad {self.name}", *self.some(self.gradient_example)]
        return "\n".join(lines) + "\n"

    # ---- Examples ----

    def some(self, attempt: Callable[[], str | None]) -> list[str]:
        """No example where rounding decides too much, in each of a few tries."""
        with np.errstate(all="ignore"):
            return next(([text] for _ in range(4) if (text := attempt())), [])

    def draw(self, dtype: str, shape: list[int]) -> Array:
        random = self.random

        def element() -> object:
            if dtype == "bool":
                return random.random() < 0.5
            if dtype not in INTEGERS:
                fine = self.maker.smooth
                return random.randint(-2048, 2048) / 1024 if fine else random.randint(-12, 12) / 4
            extreme = random.choice([lowest(dtype), highest(dtype)])
            return max(lowest(dtype), random.randint(-5, 9)) if random.random() < 0.9 else extreme

        kind = scalar(0, dtype).dtype
        return np.array([element() for _ in range(np.prod(shape))], kind).reshape(shape)

    def shape_of(self, tensor: Tensor, sizes: dict[str, int]) -> list[int]:
        own = ["kept", *["reduced"] * (not tensor.reduced), *tensor.cores]
        return [sizes[axis] if axis in own else 1 for axis in AXES]

    def make_world(self) -> World:
        random = self.random
        sizes = dict(zip(AXES, (2, *random.choices([2, 3, 5], k=3), 2, 3), strict=True))
        world = World(sizes, {}, random.choice(self.maker.members or ("",)))
        for each in self.inputs:
            shape = self.shape_of(each, sizes)
            if each is not self.inputs[0] and random.random() < 0.4:
                shape[random.randrange(2)] = 1
            world.values[each.name] = self.draw(world.dtype(each.stored), shape)
        for param in self.maker.params:
            world.values[param.text] = scalar(random.choice([1, 2, 3]), param.dtype)
        return world

    def write(self, array: Array, cores: list[str], domain: list[int], digits: int = 0) -> str:
        """`domain` has the axes of it that are written, in their order."""
        order = domain + [AXES.index(axis) for axis in cores]
        shown = array.transpose(order + [a for a in range(len(AXES)) if a not in order])
        return nested(shown.reshape(shown.shape[: len(order)]), digits)

    def call(self, name: str, world: World, domain: list[int], more: list[str]) -> str:
        arguments = [self.write(world.values[own.name], own.cores, domain) for own in self.inputs]
        arguments += more
        arguments += [f"{p.text} = {self.write(p(world), [], [])}" for p in self.maker.params]
        arguments += ["k = 2"] * ("k" in self.maker.axes)
        arguments += [f"axes = [{domain.index(1)}]"] * self.maker.has_axes
        picked = f"<{world.variable}>" * bool(world.variable)
        return f"example {name}{picked}({', '.join(arguments)})"

    def evaluate(self, world: World) -> list[Array]:
        world = replace(world, known={})
        return [
            np.broadcast_to(value(world), self.shape_of(tensor, world.sizes))
            for tensor, value in self.results
        ]

    def example(self) -> str | None:
        world, domain = self.make_world(), self.random.sample([0, 1], 2)
        answers = set()
        for salt in range(5):
            arrays = self.evaluate(replace(world, salt=salt))
            written = []
            for (tensor, _), array in zip(self.results, arrays, strict=True):
                if "f16" in (tensor.stored, world.variable) and array.dtype == np.longdouble:
                    array = np.where(abs(array) < 6e4, array, array * np.inf)
                shown = [axis for axis in domain if not (axis and tensor.reduced)]
                written.append(self.write(array, tensor.cores, shown, 3))
            answers.add(", ".join(written))
        call = self.call(self.name, world, domain, [])
        return f"{call} = ({answers.pop()})" if len(answers) == 1 else None

    def gradient_example(self) -> str | None:
        """By finite differences, unless the slopes on the two sides differ."""
        world, domain = replace(self.make_world(), rounds=False), self.random.sample([0, 1], 2)
        varied = self.random.choice(self.inputs)
        cotangents = [self.draw("f64", self.shape_of(own, world.sizes)) for own, _ in self.results]
        x, step = world.values[varied.name], np.longdouble(2) ** -26

        def weigh(place: tuple[int, ...], shift: Array) -> Array:
            moved = x.copy()
            moved[place] += shift
            results = self.evaluate(replace(world, values=world.values | {varied.name: moved}))
            return sum((own * g).sum() for own, g in zip(results, cotangents, strict=True))

        middle, answers = weigh((0,) * len(AXES), 0), set()
        for shift in (step, -step):
            slopes = [(weigh(place, shift) - middle) / shift for place in np.ndindex(x.shape)]
            numbers = np.array([f"{round(float(own), 3) + 0:.3f}" for own in slopes], object)
            answers.add(self.write(numbers.reshape(x.shape), varied.cores, domain))
        more = [
            self.write(g, own.cores, domain)
            for (own, _), g in zip(self.results, cotangents, strict=True)
        ]
        call = self.call(f"{self.name}_grad_{varied.name}", world, domain, more)
        return f"{call} = {answers.pop()}" if len(answers) == 1 else None
