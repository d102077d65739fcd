"""Complex arrays and scalars, against NumPy."""

import itertools
import unittest
from collections.abc import Callable
from typing import Any

import numpy as np
import rankwise as rw
from lenders import Lender
from numpy.testing import assert_allclose, assert_array_equal
from random_calls import DTYPES, SEED, Array, Random, in_random_layout, random_domain

COMPLEX = [np.dtype(np.complex64), np.dtype(np.complex128)]
PARTS = "real imag conj angle".split()
OF_ONE = PARTS + "negative positive square reciprocal abs exp log sqrt isnan isinf isfinite".split()
OF_TWO = "add subtract multiply divide equal not_equal".split()
ALONG: dict[str, Callable[..., Array]] = {
    "sum": np.sum,
    "mean": np.mean,
    "prod": np.prod,
    "cumulative_sum": np.cumsum,
}


def values(random: Random, dtype: Any, shape: list[int]) -> Array:
    """Complex ones are near the unit circle, so that long products stay in range."""
    made = random.uniform(0.97, 1.03, shape) * np.exp(1j * random.uniform(-4, 4, shape))
    return in_random_layout(
        random, np.asarray(made if dtype.kind == "c" else 3 + made.real).astype(dtype)
    )


class Agreement(unittest.TestCase):
    def setUp(self) -> None:
        self.random = np.random.default_rng(SEED)

    def compare(
        self, name: str, exact: Any, inputs: list[Array], terms: int = 1, **axis: int
    ) -> None:
        got = getattr(rw, name)(*inputs, **axis)
        self.assertEqual(got.dtype, exact(*inputs, **axis).dtype, name)
        wanted = exact(*(each.astype(np.clongdouble) for each in inputs), **axis)
        self.assertEqual(got.shape, wanted.shape, name)
        error = 8 * terms * np.finfo(np.result_type(*inputs)).eps
        assert_allclose(got, wanted.astype(got.dtype), error, error, err_msg=name)

    def test_functions_of_one(self) -> None:
        for name, dtype, _ in itertools.product(OF_ONE, COMPLEX, range(20)):
            x = values(self.random, dtype, random_domain(self.random))
            self.compare(name, getattr(np, name), [x])

    def test_functions_of_two_promote(self) -> None:
        for name, first, second in itertools.product(OF_TWO, COMPLEX, [*DTYPES, *COMPLEX]):
            domain = random_domain(self.random)
            inputs = [values(self.random, first, domain), values(self.random, second, domain[1:])]
            self.compare(name, getattr(np, name), inputs)
            self.compare(name, getattr(np, name), inputs[::-1])

    def test_along_an_axis(self) -> None:
        for dtype, shape, axis in itertools.product(COMPLEX, [[3, 700], [130, 67]], [0, 1]):
            a, b = values(self.random, dtype, shape), values(self.random, dtype, shape)
            for name, exact in ALONG.items():
                self.compare(name, exact, [a], shape[axis], axis=axis)
            self.compare("vecdot", np.vecdot, [a, b], shape[axis], axis=axis)

    def test_where(self) -> None:
        z = values(self.random, COMPLEX[0], [5, 33])
        assert_array_equal(rw.where(z.real > 0, z, 2), np.where(z.real > 0, z, 2), strict=True)

    def test_the_parts_of_real_numbers(self) -> None:
        for dtype in DTYPES:
            x = np.array([0, 1, -3]).astype(dtype)
            assert_array_equal(rw.real(x), x, strict=True)
            assert_array_equal(rw.conj(x), x, strict=True)
            assert_array_equal(rw.imag(x), x.imag, strict=True)
            assert_allclose(rw.angle(x), np.angle(x), 1e-3)

    def test_python_scalars_are_weak(self) -> None:
        for dtype, scalar in itertools.product([*DTYPES, *COMPLEX], [2 - 0.5j, 0.25, 3, True]):
            x = np.array([0, 1, 7]).astype(dtype)
            assert_array_equal(rw.multiply(x, scalar), x * scalar, strict=True)
        self.assertEqual(rw.sqrt(-4 + 0j), 2j)

    def test_every_way_of_lending(self) -> None:
        for dtype in COMPLEX:
            z = np.array([1 + 2j, -3j], dtype)
            assert_array_equal(np.asarray(rw.conj(memoryview(z))), z.conj(), strict=True)
            assert_array_equal(np.from_dlpack(rw.conj(Lender(z))), z.conj(), strict=True)

    def test_an_op_without_complex_variants_refuses(self) -> None:
        z = np.ones(2, np.complex64)
        self.assertRaisesRegex(TypeError, "^maximum: a is c64", rw.maximum, z, z)
        self.assertRaisesRegex(TypeError, "^less: ", rw.less, z.real, 1j)
        self.assertRaisesRegex(TypeError, "^normalize: ", rw.normalize, z.real, z, 1)
