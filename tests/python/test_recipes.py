"""The standard scans, order statistics and pairwise ops against NumPy, in random calls."""

import unittest
import warnings
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import rankwise as rw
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

CALLS_PER_OP = 150
NUMBERS = DTYPES[1:]
FLOATS = DTYPES[-3:]

SCANS = {
    "cumulative_sum": np.cumsum,
    "cumulative_prod": np.cumprod,
    "cumulative_max": np.maximum.accumulate,
    "cumulative_min": np.minimum.accumulate,
    "cumulative_logsumexp": np.logaddexp.accumulate,
}
QUANTILES = {"median": np.median, "nanmedian": np.nanmedian, "quantile": np.quantile}
SELECTIONS = ["topk", "bottomk"]


def sqdist(x: Array, y: Array) -> Array:
    return ((x - y) ** 2).sum(-1)


def weighted(weights: Array, values: Array) -> Array:
    return (weights[..., None] * values).sum(-2)


def attention(q: Array, k: Array, v: Array, scale: float) -> Array:
    weights = np.exp((q * k).sum(-1) * scale)
    return weighted(weights / weights.sum(-1, keepdims=True), v)


# Each takes x (…, M, 1, d), y (…, 1, N, d), values (…, 1, N, e) and a param.
SUMS_OF_PAIRS: dict[str, Callable[..., Array]] = {
    "gauss_conv": lambda x, y, b, gamma: weighted(np.exp(-gamma * sqdist(x, y)), b),
    "laplace_conv": lambda x, y, b, gamma: weighted(np.exp(-gamma * sqdist(x, y) ** 0.5), b),
    "softmin": lambda x, y, h, eps: -eps * np.logaddexp.reduce(h - sqdist(x, y) / (2 * eps), -1),
    "attention": attention,
}
COMPARED = [*SCANS, *QUANTILES, *SELECTIONS, *SUMS_OF_PAIRS, "sqdist", "nearest", "knn"]


def calls_of(name: str) -> Iterator[Random]:
    random = np.random.default_rng([SEED, zlib.crc32(name.encode())])
    return iter([random] * CALLS_PER_OP)


def filled_domain(random: Random) -> list[int]:
    while True:
        domain = (ragged_domain if random.random() < 0.2 else random_domain)(random)
        if domain and all(domain):
            return domain


def some_axes(random: Random, rank: int) -> tuple[int, ...]:
    return tuple(random.permutation(rank)[: random.integers(1, rank + 1)].tolist())


def point_sets(random: Random, values: Callable[[list[int]], Array]) -> list[Array]:
    """x, y and values for them, of which any may have the batch axis."""
    batch, d, e = random.choice([1, 3]), random.choice([0, 1, 2, 3, 4, 17, 70]), random.choice(4)
    m, n = random.choice([1, 2, 17, 70, 300]), random.choice([1, 5, 33, 600])
    dtype = random.choice(FLOATS[1:])
    return [
        in_random_layout(random, values([random.choice([1, batch]), *shape]).astype(dtype))
        for shape in ([m, 1, d], [1, n, d], [1, n, e])
    ]


def best_of(lines: Array, k: int, largest: bool) -> tuple[Array, Array]:
    """A stable sort of the reversed line, reversed again, puts the earlier of equals first."""
    if largest:
        order = lines.shape[-1] - 1 - np.argsort(lines[..., ::-1], stable=True)[..., ::-1]
    else:
        order = np.argsort(lines, stable=True)
    return np.take_along_axis(lines, order[..., :k], -1), order[..., :k]


class Recipes(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(np.errstate(all="ignore"))
        self.enterContext(warnings.catch_warnings(action="ignore"))

    def assert_close(self, got: Array, wanted: Array, dtype: Any, roundings: float) -> None:
        error = roundings * np.finfo(np.result_type(dtype, np.float32)).eps
        np.testing.assert_allclose(
            got, wanted.astype(dtype), np.finfo(dtype).eps + error, error, strict=True
        )

    def assert_same(self, got: tuple[Array, ...], wanted: tuple[Array, ...]) -> None:
        for own, right in zip(got, wanted, strict=True):
            np.testing.assert_array_equal(own, right, strict=True)

    def compare_scan(self, random: Random, name: str) -> None:
        domain = filled_domain(random)
        axis = int(random.integers(-len(domain), len(domain)))
        dtype = random.choice(FLOATS if name == "cumulative_logsumexp" else DTYPES)
        exact = dtype.kind != "f" or name in ("cumulative_max", "cumulative_min")
        low, high = (0.999, 1.001) if name == "cumulative_prod" else (-3, 3)
        x = edgy_values(random, dtype, domain) if exact else random.uniform(low, high, domain)
        x = in_random_layout(random, x.astype(dtype))
        got = getattr(rw, name)(x, axis)
        if exact:
            self.assert_same((got,), (SCANS[name](x, axis),))
        else:
            roundings = domain[axis] if name == "cumulative_prod" else 64 * domain[axis] ** 0.5
            self.assert_close(got, SCANS[name](x.astype(np.longdouble), axis), dtype, roundings)

    def test_scans(self) -> None:
        for name in SCANS:
            with self.subTest(name):
                for random in calls_of(name):
                    self.compare_scan(random, name)

    def compare_quantile(self, random: Random, name: str) -> None:
        domain, dtype = filled_domain(random), random.choice(NUMBERS)
        x = random.uniform(0 if dtype.kind == "u" else -100, 100, domain).astype(dtype)
        if dtype.kind == "f":
            x[random.random(domain) < random.choice([0, 0.01, 0.6])] = np.nan
        options = {"axis": some_axes(random, x.ndim), "keepdims": bool(random.integers(2))}
        if name == "quantile":
            options["q"] = random.choice([0, 1, 0.5, random.random(), random.random()])
        self.assert_close(
            getattr(rw, name)(in_random_layout(random, x), **options),
            np.asarray(QUANTILES[name](x.astype(np.longdouble), **options)),
            dtype if dtype.kind == "f" else np.float64,
            # NumPy finds the rank with other roundings, which the count of elements magnifies.
            400 * (x.size if dtype.itemsize == 8 or dtype.kind != "f" else 1),
        )

    def test_quantiles(self) -> None:
        for name in QUANTILES:
            with self.subTest(name):
                for random in calls_of(name):
                    self.compare_quantile(random, name)

    def test_selections(self) -> None:
        for name in SELECTIONS:
            for random in calls_of(name):
                x = edgy_values(random, random.choice(NUMBERS), filled_domain(random))
                axes = some_axes(random, x.ndim)
                lines = as_lines(x, axes)
                k = min(random.choice([0, 1, 2, 10, 100, 5000]), lines.shape[-1])
                with self.subTest(name, shape=x.shape, dtype=x.dtype, axes=axes, k=k):
                    got = getattr(rw, name)(in_random_layout(random, x), k=k, axis=axes)
                    self.assert_same(got, best_of(lines, k, name == "topk"))

    def test_sums_of_pairs(self) -> None:
        for name, formula in SUMS_OF_PAIRS.items():
            for random in calls_of(name):
                x, y, values = point_sets(random, lambda shape, r=random: r.uniform(-1, 1, shape))
                if name == "softmin":
                    values = values.sum(-1)
                inputs, param = [x, y, values], random.uniform(0.1, 0.5)
                with self.subTest(name, shapes=[each.shape for each in inputs], dtype=x.dtype):
                    wanted = formula(*(each.astype(np.longdouble) for each in inputs), param)
                    got = getattr(rw, name)(*inputs, param, axis=2)
                    self.assert_close(got, wanted, x.dtype, 64 * y.shape[-2] ** 0.5)

    def test_neighbours(self) -> None:
        """Whole coordinates make the distances exact, with many ties."""
        for random in calls_of("knn"):
            x, y, _ = point_sets(random, lambda shape, r=random: r.integers(-4, 5, shape))
            k, sqdists = random.integers(min(y.shape[-2], 12) + 1), sqdist(x, y)
            with self.subTest(x=x.shape, y=y.shape, k=k):
                self.assert_same((rw.sqdist(x, y),), (sqdists,))
                self.assert_same((rw.nearest(x, y, axis=2),), (sqdists.argmin(-1),))
                self.assert_same(rw.knn(x, y, k, axis=2), best_of(sqdists, k, largest=False))

    def test_refusals_name_the_argument_and_both_sizes(self) -> None:
        points = np.zeros((5, 3))
        with self.assertRaisesRegex(ValueError, r"y \(5, 2\) has size 2 .* has size 3"):
            rw.sqdist(points, points[:, :2])
        with self.assertRaisesRegex(ValueError, r"x \(5, 3\) is kept, .* size 1 .* not 5"):
            rw.nearest(points, points, axis=0)
        with self.assertRaisesRegex(ValueError, "k is 4, but must be from 0 to 3"):
            rw.topk(points, 4, axis=1)
