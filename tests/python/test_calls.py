"""Arguments, results and refusals of the standard package."""

import array
import concurrent.futures
import inspect
import itertools
import math
import os
import pickle
import pydoc
import sys
import threading
import unittest
from typing import Any

import numpy as np
import rankwise as rw
from lenders import Lender, OldLender
from numpy.testing import assert_array_equal

ROWS = np.array([[1, 2, 3], [5, 6, 7]], np.float32)


class Signatures(unittest.TestCase):
    def test_they_come_from_the_spec(self) -> None:
        for function, signature in [
            (rw.add, "(a, b, out=None)"),
            (rw.mean, "(x, axis=None, keepdims=False, out=None)"),
            (rw.var, "(x, axis=None, correction=0.0, keepdims=False, out=None)"),
            (rw.softmax, "(x, axis, out=None)"),
            (rw.layer_norm, "(x, weight, bias, eps=1e-05, *, axis, out=None)"),
        ]:
            self.assertEqual(str(inspect.signature(function)), signature)

    def test_help_shows_the_doc_and_the_dtypes(self) -> None:
        shown = pydoc.render_doc(rw.softmax, renderer=pydoc.plaintext)
        self.assertIn("Turns scores into probabilities along the axes.", shown)
        self.assertIn("x: f16 | bf16 | f32 | f64", shown)

    def test_arguments_go_by_place_or_by_name(self) -> None:
        assert_array_equal(rw.subtract(b=ROWS[0], a=ROWS), [[0, 0, 0], [4, 4, 4]])
        assert_array_equal(rw.var(ROWS, 0, 1, True), [[8, 8, 8]])
        assert_array_equal(rw.var(ROWS, correction=1, axis=np.int64(-1)), [1, 1])

    def test_functions_can_be_pickled(self) -> None:
        self.assertIs(pickle.loads(pickle.dumps(rw.add)), rw.add)


class Arrays(unittest.TestCase):
    def test_out_is_written_in_place_and_given_back(self) -> None:
        x = ROWS.copy()
        backwards = x[::-1]
        self.assertIs(rw.subtract(x, x[0], out=backwards), backwards)
        assert_array_equal(x, [[4, 4, 4], [0, 0, 0]])

    def test_an_input_is_never_copied(self) -> None:
        huge = np.broadcast_to(np.float32(1), (1 << 40, 1, 1))
        for lent in (huge, memoryview(huge), Lender(huge)):
            self.assertEqual(rw.add(np.empty(0, np.float32), lent).shape, (1 << 40, 1, 0))

    def test_a_large_result_is_in_phase_and_clear_of_its_inputs_in_a_page(self) -> None:
        room = np.arange(30_000, dtype="f")
        for start in range(0, 1024, 3):
            a, b = room[start:][:20_000], room[7 * start :][:20_000]
            result = rw.subtract(b, a)
            self.assertEqual(result.ctypes.data % 512, b.ctypes.data % 64)
            for each in (a, b):
                self.assertIn((result.ctypes.data - each.ctypes.data) % 4096, range(513, 3585))
            self.assertTrue(result.flags.writeable and result.flags.c_contiguous)
            self.assertEqual(result[-1], 6 * start)

    def test_a_large_result_that_is_no_one_run_starts_on_a_cache_line(self) -> None:
        for start in range(16):
            x = np.ones(20_016, "f")[start:][:20_000].reshape(-1, 32)
            for result in (rw.add(x, x[:, :1]), rw.center(x, 1), rw.add(x, np.float64(1))):
                self.assertEqual(result.ctypes.data % 512, 0)

    def test_a_full_result_keeps_the_order_of_the_first_input_of_its_shape(self) -> None:
        class Subclass(np.ndarray):
            pass

        for shape, kind in itertools.product([(2, 3, 4), (20, 30, 40)], (np.ndarray, Subclass)):
            rows = np.arange(math.prod(shape), dtype="f").reshape(shape).view(kind)
            for order in itertools.permutations(range(3)):
                x = rows.transpose(order)
                for result, wanted in [
                    (rw.add(x[0, 0], x[::-1]), x[0, 0] + x[::-1]),
                    (rw.subtract(x, 2 * x.copy("C")), -x),
                    (rw.cumulative_max(x, axis=1), np.maximum.accumulate(x, 1)),
                ]:
                    self.assertEqual(result.strides, x.strides)
                    np.testing.assert_array_equal(result, wanted)
                self.assertTrue(rw.sum(x, 0).flags.c_contiguous)
                self.assertTrue(rw.negative(np.broadcast_to(x[0], x.shape)).flags.c_contiguous)

    def test_plain_buffers_give_a_memoryview(self) -> None:
        result = rw.multiply(array.array("h", [1, -2]), b"\x03\x04")
        self.assertEqual((result.format, result.tolist()), ("h", [3, -8]))
        out = bytearray(2)
        rw.add(b"ab", 1, out=out)
        self.assertEqual(out, b"bc")

    def test_dlpack_goes_in_and_comes_back_in_both_forms(self) -> None:
        for lender in (Lender, OldLender):
            result = rw.add(lender(ROWS.T), 1)
            assert_array_equal(np.from_dlpack(lender(result)), ROWS.T + 1, strict=True)
            out = np.zeros(3, np.float32)
            rw.sum(ROWS, 0, out=lender(out))
            assert_array_equal(out, [6, 8, 10])

    def test_the_first_array_decides_the_type_of_the_result(self) -> None:
        self.assertIs(type(rw.add(1, ROWS)), np.ndarray)
        self.assertIs(type(rw.add(ROWS, memoryview(ROWS))), np.ndarray)
        self.assertIs(type(rw.add(memoryview(ROWS), ROWS)), memoryview)
        self.assertIs(type(rw.add(np.float32(1), memoryview(ROWS))), memoryview)

    def test_numpys_scalars_are_not_weak(self) -> None:
        assert_array_equal(rw.add(ROWS, np.float64(1)), ROWS + np.float64(1), strict=True)

    def test_python_scalars_alone_give_one(self) -> None:
        results = [rw.add(1, 2), rw.divide(1, 2), rw.less(1, 2.5), rw.sqrt(4), rw.abs(2**64 - 1)]
        self.assertEqual(repr(results), f"[3, 0.5, True, 2.0, {2**64 - 1}]")


class Refusals(unittest.TestCase):
    def expect(self, kind: type[Exception], message: str, *arguments: Any, **named: Any) -> None:
        """Calls the op that the message names, and checks that its `out` is left alone."""
        named.setdefault("out", np.full((2, 3), 9, np.float32))
        out = getattr(named["out"], "array", named["out"])
        before = repr(out)
        with self.assertRaises(kind) as caught:
            getattr(rw, message.partition(":")[0])(*arguments, **named)
        self.assertEqual(str(caught.exception)[: len(message)], message)
        self.assertEqual(repr(out), before)

    def test_a_read_only_out(self) -> None:
        frozen = np.zeros_like(ROWS)
        frozen.flags.writeable = False
        for out in (frozen, memoryview(frozen), Lender(frozen)):
            self.expect(ValueError, "add: out is read-only", ROWS, ROWS, out=out)
        self.expect(ValueError, "add: out is read-only", b"ab", 1, out=bytes(2))
        self.expect(ValueError, "sum: out is read-only", ROWS, out=np.float32(0))

    def test_an_unsupported_dtype(self) -> None:
        for dtype in (np.longdouble, object, "U1", "S1", "datetime64[s]", "f4,f4"):
            message = f"add: b has the unsupported dtype {np.dtype(dtype)}"
            self.expect(TypeError, message, ROWS, np.zeros(3, dtype))
        self.expect(TypeError, "hypot: ", ROWS, ROWS.astype(np.complex64))
        self.expect(TypeError, "hypot: ", ROWS, 1j)
        self.expect(TypeError, "bitwise_and: ", ROWS, ROWS)
        self.expect(TypeError, "add: out ", ROWS, ROWS, out=np.zeros((2, 3)))

    def test_what_is_not_an_array(self) -> None:
        for thing in ([1, 2, 3], "123", None, {}):
            message = f"add: b must be an array, not {type(thing).__name__}"
            self.expect(TypeError, message, ROWS, thing)
        self.expect(TypeError, "add: out must be an array, not int", ROWS, ROWS, out=0)
        self.expect(TypeError, "add: a is a masked array", np.ma.masked_less(ROWS, 2), ROWS)

    def test_data_that_would_need_a_copy(self) -> None:
        self.expect(ValueError, "add: b is byte-swapped", ROWS, ROWS.astype(">f4"))
        shifted = np.zeros(13, np.uint8)[1:].view(np.float32)
        self.expect(ValueError, "add: the data of b is not aligned", ROWS, shifted)
        self.expect(ValueError, "add: b is not aligned", ROWS, np.zeros(3, "f4,u1")["f0"])

    def test_shapes_axes_and_ranks(self) -> None:
        self.expect(ValueError, "add: cannot broadcast a (2, 3) with b (2)", ROWS, ROWS[:, 0])
        self.expect(ValueError, "add: out has shape (2, 3)", ROWS[0], ROWS[0])
        self.expect(ValueError, "softmax: axes names axis 2, which is out", ROWS, axis=2)
        self.expect(ValueError, f"softmax: axis {2**32} is out of range", ROWS, axis=2**32)
        self.expect(ValueError, "exp: x has rank 17", np.zeros((1,) * 17))

    def test_wrong_arguments(self) -> None:
        self.expect(TypeError, "softmax: axis is missing", ROWS)
        self.expect(TypeError, "add: a is given twice", ROWS, ROWS, a=ROWS)
        self.expect(TypeError, "add: there is no argument called axis", ROWS, ROWS, axis=0)
        self.expect(TypeError, "exp: 3 positional arguments are given", ROWS, ROWS, ROWS)
        self.expect(TypeError, "sum: axis must be an int, a tuple of ints or None", ROWS, 1.0)
        self.expect(TypeError, "var: correction must be a float, not str", ROWS, correction="1")
        self.expect(OverflowError, "add: the int given as b does not fit u8", b"a", 256)


class Threads(unittest.TestCase):
    def test_the_count_is_set_for_every_python_thread(self) -> None:
        default = rw.get_threads()
        self.addCleanup(rw.set_threads, 0)
        rw.set_threads(default + 3)
        with concurrent.futures.ThreadPoolExecutor() as pool:
            self.assertEqual(pool.submit(rw.get_threads).result(), default + 3)
        self.assertRaises(ValueError, rw.set_threads, -1)
        rw.set_threads(0)
        self.assertEqual(rw.get_threads(), default)

    def test_a_large_call_lets_other_threads_run(self) -> None:
        # The interpreter is then never taken from a thread, but only given up.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        large, calling, seen = np.ones(1 << 22), threading.Event(), []
        watcher = threading.Thread(target=lambda: seen.append(calling.wait()))
        watcher.start()
        calling.set()
        self.assertTrue(any(rw.sum(large) and seen for _ in range(1000)))

    def test_many_threads_call_at_once(self) -> None:
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            sums = pool.map(lambda n: int(rw.sum(np.full(200_000, n))), range(200))
            self.assertEqual(list(sums), [200_000 * n for n in range(200)])

    def test_a_forked_child_can_call(self) -> None:
        large = np.ones(1 << 22)
        rw.sum(large)
        if (child := os.fork()) == 0:
            os._exit(int(rw.sum(large) != large.size))
        self.assertEqual(os.waitpid(child, 0)[1], 0)
