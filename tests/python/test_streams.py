"""GPU arrays, on the shim. Its streams run only when waited for, so a wrong stream shows."""

import contextlib
import ctypes
import sys
import types
import unittest
from typing import Any
from unittest import mock

import numpy as np
import on_shim as rw
from lenders import Lender

cuda = ctypes.CDLL(rw._core.__file__)
capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
CUDA, ANY_DIRECTION, LEGACY_STREAM = 2, 4, 1  # kDLCUDA, cudaMemcpyDefault and DLPack's stream 0


def head_of(capsule: Any) -> Any:
    """The first two words of its DLTensor: the data, and the device."""
    return (ctypes.c_uint64 * 2).from_address(capsule_pointer(capsule, b"dltensor"))


def download(address: int, count: int) -> list[float]:
    """What is in GPU memory now. It waits for no stream but the default one."""
    host = (ctypes.c_float * count)()
    assert not cuda.cudaMemcpy(host, ctypes.c_void_p(address), ctypes.sizeof(host), ANY_DIRECTION)
    return list(host)


class GpuArray:
    """As much of CuPy's array as Rankwise uses."""

    __module__ = "cupy"
    device = contextlib.nullcontext()

    def __init__(self, values: Any) -> None:
        self.host, self.data, self.streams = np.array(values, "f"), ctypes.c_void_p(), []
        assert not cuda.cudaMalloc(ctypes.byref(self.data), self.host.nbytes)
        assert not cuda.cudaMemcpy(self.data, self.host.ctypes, self.host.nbytes, ANY_DIRECTION)

    def __dlpack__(self, stream: int) -> Any:
        self.streams.append(stream)
        capsule = self.host.__dlpack__()
        head_of(capsule)[:] = self.data.value, CUDA
        return capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return CUDA, 0

    def now(self) -> list[float]:
        return download(self.data.value, self.host.size)


class Streams(unittest.TestCase):
    def setUp(self) -> None:
        self.stream = ctypes.c_void_p()
        cuda.cudaStreamCreateWithFlags(ctypes.byref(self.stream), 1)
        self.addCleanup(cuda.cudaStreamDestroy, self.stream)
        current = types.SimpleNamespace(ptr=self.stream.value)
        cupy = types.SimpleNamespace(
            cuda=types.SimpleNamespace(get_current_stream=lambda: current),
            empty=lambda shape, dtype: GpuArray(np.zeros(shape, dtype)),
        )
        self.enterContext(mock.patch.dict(sys.modules, cupy=cupy))

    def test_a_call_is_queued_on_the_frameworks_stream(self) -> None:
        x = GpuArray([[1, 2], [3, 4]])
        result = rw.sum(rw.multiply(x, 10), axis=0)
        self.assertEqual(x.streams, [self.stream.value])
        self.assertEqual(result.now(), [0, 0])
        cuda.cudaStreamSynchronize(self.stream)
        self.assertEqual(result.now(), [40, 60])

    def test_it_waits_if_an_array_is_of_another_framework(self) -> None:
        other = GpuArray([10, 20])
        self.assertEqual(rw.add(GpuArray([1, 2]), Lender(other)).now(), [11, 22])
        self.assertEqual(other.streams, [self.stream.value])

    def test_an_unknown_framework_gets_a_finished_result_on_its_device(self) -> None:
        x = GpuArray([1, 2])
        result = rw.negative(Lender(x))
        self.assertEqual((x.streams, result.__dlpack_device__()), ([LEGACY_STREAM], (CUDA, 0)))
        capsule = result.__dlpack__()
        self.assertEqual(download(head_of(capsule)[0], 2), [-1, -2])
        self.assertRaises(BufferError, memoryview, result)

    def test_mixed_devices_are_refused(self) -> None:
        with self.assertRaisesRegex(RuntimeError, "^add: .*CUDA device 0.*CPU"):
            rw.add(GpuArray([1, 2]), np.ones(2, "f"))

    def test_the_cpu_package_refuses_a_gpu_array(self) -> None:
        import rankwise

        with self.assertRaisesRegex(RuntimeError, "^exp: .*CUDA"):
            rankwise.exp(GpuArray([1, 2]))
