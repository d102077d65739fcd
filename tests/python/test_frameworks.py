"""PyTorch, JAX and CuPy, where they are installed; on a GPU too, in a CUDA build that has one."""

import importlib
import os
import unittest
from typing import Any

import numpy as np
import rankwise as rw
from numpy.testing import assert_allclose, assert_array_equal

ROWS = np.array([[1, 2, 3], [5, 6, 7]], np.float32)


def load(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise unittest.SkipTest(f"{name} is not installed") from None


class PyTorch(unittest.TestCase):
    def setUp(self) -> None:
        self.torch = load("torch")

    def test_every_dtype_comes_back_as_a_tensor(self) -> None:
        for name in "bool uint8 int16 int32 int64 float16 bfloat16 float32 float64".split():
            x = self.torch.tensor(ROWS).to(getattr(self.torch, name)).T
            self.torch.testing.assert_close(rw.multiply(x, x[0]), x * x[0])

    def test_complex_tensors(self) -> None:
        z = self.torch.tensor(ROWS) * (1 + 2j)
        self.torch.testing.assert_close(rw.multiply(z, z[0]), z * z[0])
        self.assertRaisesRegex(ValueError, "x has its conjugate bit", rw.exp, z.conj())

    def test_channels_stay_last(self) -> None:
        x = self.torch.rand(2, 3, 4, 5).to(memory_format=self.torch.channels_last)
        result = rw.negative(x)
        self.assertEqual(result.stride(), x.stride())
        self.assertTrue(result.equal(-x))

    def test_out_is_written_in_place(self) -> None:
        x = self.torch.tensor(ROWS)
        self.assertIs(rw.center(x, axis=0, out=x), x)
        self.assertEqual(x.tolist(), [[-2, -2, -2], [2, 2, 2]])

    def test_autograd_sees_that_out_was_written(self) -> None:
        weight, x = self.torch.ones(3, requires_grad=True), self.torch.ones(3)
        loss = (weight * x).sum()
        rw.negative(x, out=x)
        self.assertRaisesRegex(RuntimeError, "modified by an inplace operation", loss.backward)

    def test_parameters_and_inference_tensors_are_taken(self) -> None:
        weight = self.torch.nn.Parameter(self.torch.tensor(ROWS), requires_grad=False)
        with self.torch.inference_mode():
            x = self.torch.tensor(ROWS)
            assert_array_equal(rw.add(weight, x), 2 * ROWS)
            assert_array_equal(rw.add(x, weight, out=x), 2 * ROWS)

    def test_it_mixes_with_numpy(self) -> None:
        x = self.torch.tensor(ROWS)
        self.torch.testing.assert_close(rw.add(x, ROWS), 2 * x)
        assert_array_equal(rw.add(ROWS, x), 2 * ROWS, strict=True)

    def test_what_would_give_a_wrong_answer_is_refused(self) -> None:
        x = self.torch.tensor(ROWS)
        self.assertRaisesRegex(ValueError, "x has its negative bit", rw.exp, x._neg_view())
        self.assertRaisesRegex(BufferError, "^exp: cannot take x: ", rw.exp, x.to_sparse())
        self.assertRaisesRegex(BufferError, "^exp: .*detach", rw.exp, x.requires_grad_())

    def test_a_refused_tensor_stays_refused_and_is_let_go(self) -> None:
        torch, x = self.torch, self.torch.tensor(ROWS)
        rw.exp(x)  # the first call of all takes the slow way
        for kind, refused in (
            (ValueError, x._neg_view()),
            (ValueError, (x * 1j).conj()),
            (ValueError, (x * 1j).conj().imag),
            (ValueError, torch.ones([1] * 40)),
            (TypeError, x.to(torch.float8_e4m3fn)),
            (BufferError, x.to_sparse()),
            (BufferError, x.clone().requires_grad_()),
        ):
            holders = refused._use_count()
            self.assertRaises(kind, rw.exp, refused)
            self.assertRaises(kind, rw.exp, x, out=refused)
            self.assertEqual(refused._use_count(), holders)

    def test_a_result_is_an_ordinary_tensor_that_nothing_else_holds(self) -> None:
        x = self.torch.tensor(ROWS)
        for _ in range(2):
            result = rw.add(x, x)
            self.assertEqual((x._use_count(), result._use_count()), (1, 1))
            self.assertEqual(result.resize_(100)[5], 14)

    def test_empty_stretched_and_offset_tensors(self) -> None:
        x = self.torch.tensor(ROWS)
        for view in (x[:0], x[1, 1], x[1, 1:].expand(4, 2), x[:, 2:]):
            self.torch.testing.assert_close(rw.add(view, 1), view + 1)


class Jax(unittest.TestCase):
    def setUp(self) -> None:
        self.jax = load("jax")
        self.enterContext(self.jax.default_device(self.jax.devices("cpu")[0]))

    def test_every_dtype_comes_back_as_an_array(self) -> None:
        for dtype in ("bool", "uint8", "int32", "float16", "bfloat16", "float32", "complex64"):
            x = self.jax.numpy.array(ROWS, dtype)
            result = rw.multiply(x, x[0])
            self.assertIsInstance(result, self.jax.Array)
            assert_array_equal(result, x * x[0], strict=True)

    def test_a_wide_result_is_never_cut_short(self) -> None:
        x = self.jax.numpy.full(4, 2**30)
        self.assertEqual(x[rw.argmax(x)], 2**30)
        self.assertRaisesRegex(OverflowError, "^sum: a result does not fit int32", rw.sum, x)
        with self.jax.enable_x64(True):
            self.assertEqual(rw.sum(x), 2**32)

    def test_an_array_is_never_written(self) -> None:
        x = self.jax.numpy.array(ROWS)
        self.assertRaisesRegex(ValueError, "^exp: out is read-only", rw.exp, x, out=x)
        assert_array_equal(x, ROWS)


@unittest.skipUnless(os.environ.get("RANKWISE_TEST_GPU"), "RANKWISE_TEST_GPU is not set")
class OnGpu(unittest.TestCase):
    """Each result is used at once on a stream that is busy, so a call on another would show."""

    def test_pytorch(self) -> None:
        torch = load("torch")
        with torch.cuda.stream(torch.cuda.Stream()):
            x = torch.zeros(1 << 26, device="cuda")
            for _ in range(50):
                x = rw.add(x + 1, 1)
            self.assertEqual((x.min().item(), x.max().item()), (100, 100))

    def test_cupy(self) -> None:
        cupy = load("cupy")
        with cupy.cuda.Stream(non_blocking=True):
            x = cupy.zeros(1 << 26, "f")
            for _ in range(50):
                x = rw.add(x + 1, 1)
            self.assertEqual((x.min().item(), x.max().item()), (100, 100))

    def test_jax(self) -> None:
        jax = load("jax")
        x = jax.device_put(ROWS, jax.devices("gpu")[0])
        result = rw.softmax(x + 1, axis=1)
        self.assertEqual(result.devices(), x.devices())
        assert_allclose(result, jax.nn.softmax(x), 1e-6)
