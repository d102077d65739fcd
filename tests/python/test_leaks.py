"""Calls of every kind, failing ones too, keep neither memory nor references."""

import array
import contextlib
import ctypes
import gc
import sys
import unittest

import features
import numpy as np
import rankwise as rw
from lenders import Lender, OldLender

CALLS = 100_000


class HeapFigures(ctypes.Structure):
    """glibc's struct mallinfo2."""

    _fields_ = (
        ("before", ctypes.c_size_t * 7),
        ("used", ctypes.c_size_t),
        ("after", ctypes.c_size_t * 2),
    )


def bytes_in_use() -> int:
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = HeapFigures
    return mallinfo2().used


class Leaks(unittest.TestCase):
    def test_a_hundred_thousand_calls(self) -> None:
        x, out, frozen = np.ones((4, 3), "f"), np.ones((4, 3), "f"), np.broadcast_to(1, (4, 3))
        codes, buffer, axes, big = np.ones(3, "b"), array.array("f", [1, 2, 3]), (0, -1), 10**30
        new, old, text, large = Lender(x), OldLender(x), "no array", np.ones(10_000, "f")
        good = [
            lambda: rw.add(x, x),
            lambda: rw.add(x, 2.5, out=out),
            lambda: rw.add(1000, 2.5),
            lambda: rw.negative(large),
            lambda: rw.sum(x, axis=axes, keepdims=True),
            lambda: rw.add(buffer, x),
            lambda: np.from_dlpack(rw.add(new, old)),
            lambda: np.from_dlpack(OldLender(rw.exp(old))),
            lambda: rw.exp(new).__dlpack__(max_version=(1, 0)),
            lambda: features.bounds(x, 0, out=(None, out[0])),
            lambda: features.dequantize(codes, 0.5, dtype=np.float16),
        ]
        bad = [
            lambda: rw.add(x, x.T),
            lambda: rw.add(new, text),
            lambda: rw.add(buffer, old, out=frozen),
            lambda: rw.add(codes, big),
            lambda: rw.bitwise_and(new, buffer),
            lambda: rw.sum(x, axis=(0, text)),
            lambda: rw.sum(x, nonsense=axes),
            lambda: rw.var(x, correction=text),
            lambda: features.bounds(new, 0, out=(None, frozen)),
            lambda: features.dequantize(codes, 0.5, dtype=text),
        ]
        for call in bad:
            self.assertRaises((TypeError, ValueError, OverflowError), call)

        def run(rounds: int) -> tuple[list[int], int, int]:
            for _ in range(rounds):
                for call in good:
                    call()
                for call in bad:
                    with contextlib.suppress(TypeError, ValueError, OverflowError):
                        call()
            gc.collect()
            watched = (
                x,
                out,
                frozen,
                codes,
                buffer,
                axes,
                big,
                new,
                old,
                text,
                x.dtype,
                tensor_type,
            )
            return [*map(sys.getrefcount, watched)], sys.getallocatedblocks(), bytes_in_use()

        tensor_type = type(rw.exp(new))
        rounds = CALLS // len(good + bad)
        references, blocks, heap = run(rounds // 5)
        later_references, later_blocks, later_heap = run(rounds)
        self.assertEqual(later_references, references)
        # One kind of call that leaked the least that it could would be ten times these.
        self.assertLess(later_blocks - blocks, rounds / 10)
        self.assertLess(later_heap - heap, rounds * 32 / 10)
        buffer.append(4)  # refused while any view of it is held
