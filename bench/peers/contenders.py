"""Each library at its best on each op: its built-in where it has one, and compiled beforehand.

A contender is made in a process of its own, and imports only what it needs.
"""

import ctypes
import functools
import importlib.metadata
import importlib.util
from collections.abc import Callable
from typing import Any

import numpy as np
from workloads import Workload, formulas, sqdist

Call = Callable[[], Any]


class Contender:
    """NumPy, and the base of the rest."""

    package = "numpy"
    remark = ""  # about the last call that was prepared

    def __init__(self, threads: int, on_gpu: bool) -> None:
        self.threads, self.on_gpu = threads, on_gpu

    def version(self) -> str:
        return str(importlib.import_module(self.package).__version__)

    def function(self, work: Workload) -> Any:
        """None for a workload that is not the library's kind of job."""
        return formulas(np, work)[work.op]

    def send(self, array: Any) -> Any:
        return array

    def fetch(self, result: Any) -> Any:
        return np.asarray(result)

    def wait(self) -> None:
        """Until the calls so far have ended."""

    def prepare(self, work: Workload, inputs: list[Any]) -> Call | None:
        function = self.function(work)
        return function and functools.partial(function, *map(self.send, inputs))


class PyTorch(Contender):
    package = "torch"

    def __init__(self, threads: int, on_gpu: bool) -> None:
        super().__init__(threads, on_gpu)
        self.torch = importlib.import_module("torch")
        self.torch.set_num_threads(threads)
        self.torch.set_grad_enabled(False)

    def function(self, work: Workload) -> Any:
        torch, axis, nn = self.torch, work.axis, self.torch.nn.functional
        param = next(iter(work.params), 0)

        def median(x: Any) -> Any:
            """torch.median gives the lower of the middle two, and torch.quantile sorts."""
            return (x.median(axis).values - (-x).median(axis).values) / 2

        def gauss_conv(x: Any, y: Any, b: Any) -> Any:
            """As a sum, torch.compile fuses it all."""
            return (torch.exp(-param * sqdist(torch, x, y)) * b[..., 0]).sum(axis, keepdim=True)

        return {
            **formulas(torch, work),
            "topk": lambda x: x.topk(param, axis).values,
            "median": median,
            "gauss_conv": gauss_conv,
            "knn": lambda x, y: sqdist(torch, x, y).topk(param, axis, largest=False).values,
            "add": lambda a, b: a + b,
            "exp": lambda x: x.exp(),
            "bias_gelu": lambda x, bias: nn.gelu(x + bias, approximate="tanh"),
            "var": lambda x: torch.var(x, axis, correction=0),
            "logsumexp": lambda x: torch.logsumexp(x, axis),
            "softmax": lambda x: torch.softmax(x, axis),
            "layer_norm": lambda x, weight, bias: nn.layer_norm(x, weight.shape, weight, bias),
        }[work.op]

    def send(self, array: Any) -> Any:
        return self.torch.from_numpy(array).to("cuda" if self.on_gpu else "cpu", copy=True)

    def fetch(self, result: Any) -> Any:
        return result.cpu().numpy()

    def wait(self) -> None:
        if self.on_gpu:
            self.torch.cuda.synchronize()


class TorchCompile(PyTorch):
    def function(self, work: Workload) -> Any:
        self.torch.compiler.reset()
        return self.torch.compile(super().function(work), dynamic=False, fullgraph=True)

    def prepare(self, work: Workload, inputs: list[Any]) -> Call | None:
        call = super().prepare(work, inputs)
        if not self.on_gpu:
            # Without a working C++ compiler for this CPU, it emits scalar code and says nothing.
            if not importlib.import_module("torch._inductor.cpu_vec_isa").pick_vec_isa():
                raise RuntimeError("torch.compile finds no vector instructions")
            _, code = importlib.import_module("torch._inductor.utils").run_and_get_code(call)
            self.remark = "" if "at::vec::" in "".join(code) else "chose scalar code"
        return call


class Jax(Contender):
    package = "jax"

    def prepare(self, work: Workload, inputs: list[Any]) -> Call:
        import jax

        function = {
            **formulas(jax.numpy, work),
            "topk": lambda x: jax.lax.top_k(x, int(*work.params))[0],
            "knn": lambda x, y: -jax.lax.top_k(-sqdist(jax.numpy, x, y), int(*work.params))[0],
            "bias_gelu": lambda x, bias: jax.nn.gelu(x + bias),
            "logsumexp": lambda x: jax.nn.logsumexp(x, work.axis),
            "softmax": lambda x: jax.nn.softmax(x, work.axis),
        }[work.op]

        # Its arrays have no strides, so a transpose is part of the compiled function.
        def turn(arrays: Any) -> list[Any]:
            return [
                x.T if form["transposed"] else x
                for x, form in zip(arrays, work.inputs, strict=True)
            ]

        compiled = jax.jit(lambda *arrays: function(*turn(arrays)))
        arrays = [jax.numpy.array(each) for each in turn(inputs)]
        return lambda: compiled(*arrays).block_until_ready()


class NumExpr(Contender):
    package = "numexpr"

    def function(self, work: Workload) -> Any:
        import numexpr

        numexpr.set_num_threads(self.threads)
        axis = f", axis={work.axis}" if len(work.axes) == 1 else ""
        expression = {
            "add": "x + y",
            "exp": "exp(x)",
            "normalize": "(x - y) / z",
            "bias_gelu": "(x + y) / 2 * (1 + tanh((x + y) * (k + c * (x + y) ** 2)))",
            "sum": f"sum(x{axis})",
            "gauss_sum": f"sum(exp(-z * (x - y) ** 2){axis})",
        }.get(work.op)
        if not expression or work.inputs[0]["dtype"] == "f16":
            return None
        # A literal with a point would make it compute in f64.
        constants = {"k": np.float32(0.7978845608), "c": np.float32(0.0356774081)}
        return lambda *arrays: numexpr.evaluate(
            expression, dict(zip("xyz", arrays, strict=False)), constants
        )


class KeOps(Contender):
    package = "pykeops"

    def prepare(self, work: Workload, inputs: list[Any]) -> Call | None:
        from pykeops.numpy import LazyTensor

        settings = {"call": False, "backend": "CPU"}
        if work.op.startswith("gauss_conv_grad_"):
            x, y, b, g = map(LazyTensor, inputs)
            side = "xy".index(work.op[-1])
            terms = ((-work.params[0] * x.sqdist(y)).exp() * b).grad((x, y)[side], g)
            gradient = terms.sum(1 - side, **settings)
            return lambda: gradient().reshape(inputs[side].shape)
        if work.op in ("gauss_conv", "nearest", "knn"):
            x, y = LazyTensor(inputs[0]), LazyTensor(inputs[1])
            distance = x.sqdist(y)
            if work.op == "gauss_conv":
                weights = (-work.params[0] * distance).exp()
                pairs = (weights * LazyTensor(inputs[2])).sum(work.axis, **settings)
            elif work.op == "knn":
                pairs = distance.Kmin(*work.params, axis=work.axis, **settings)
            else:
                pairs = distance.argmin(axis=work.axis, **settings)
            return (lambda: pairs()[:, 0]) if work.op == "nearest" else pairs
        if work.op != "gauss_sum":
            return None
        x, y, p = (LazyTensor(each[..., None]) for each in inputs)
        reduction = (-p * (x - y) ** 2).exp().sum(work.axis, **settings)
        return lambda: reduction()[..., 0]


class CuPy(Contender):
    package = "cupy"

    def __init__(self, threads: int, on_gpu: bool) -> None:
        super().__init__(threads, on_gpu)
        self.cupy = importlib.import_module("cupy")

    def function(self, work: Workload) -> Any:
        function = formulas(self.cupy, work)[work.op]
        return self.cupy.fuse(function) if work.op in ("normalize", "bias_gelu") else function

    def send(self, array: Any) -> Any:
        return self.cupy.asarray(array)

    def fetch(self, result: Any) -> Any:
        return result.get()

    def wait(self) -> None:
        self.cupy.cuda.Device().synchronize()


class Rankwise(Contender):
    package = "rankwise"

    def __init__(self, threads: int, on_gpu: bool) -> None:
        super().__init__(threads, on_gpu)
        self.rankwise = importlib.import_module("rankwise")
        self.rankwise.set_threads(threads)
        gpu_arrays = PyTorch if importlib.util.find_spec("torch") else CuPy
        self.arrays = (gpu_arrays if on_gpu else Contender)(threads, on_gpu)

    def function(self, work: Workload) -> Any:
        function = getattr(self.rankwise, work.op)
        if work.params:
            return lambda *arrays: function(*arrays, *work.params, axis=work.axis)
        return functools.partial(function, axis=work.axis) if work.axes else function

    def send(self, array: Any) -> Any:
        return self.arrays.send(array)

    def fetch(self, result: Any) -> Any:
        return self.arrays.fetch(result[0] if isinstance(result, tuple) else result)

    def wait(self) -> None:
        self.arrays.wait()


def limit_calls(path: str, burden: tuple[int, int, int], threads: int) -> list[Call]:
    """Each of bench/limit.c's ways to bear the bytes read and written, or the products."""
    library, load = ctypes.CDLL(path), (ctypes.c_int64 * 3)(*burden)
    library.name_limit.restype = ctypes.c_char_p
    if not library.name_limit(load):
        return []
    room = np.ones(burden[0] + burden[1] + 64, np.uint8)
    buffer = room[-room.ctypes.data % 64 :].ctypes
    return [functools.partial(library.reach_limit, load, buffer, way, threads) for way in range(3)]


OURS, LIMIT = "Rankwise", "Limit"
CONTENDERS: dict[str, type[Contender]] = {
    OURS: Rankwise,
    "NumPy": Contender,
    "PyTorch": PyTorch,
    "torch.compile": TorchCompile,
    "JAX": Jax,
    "numexpr": NumExpr,
    "KeOps": KeOps,
    "CuPy": CuPy,
}
ON_CPU = [name for name in CONTENDERS if name != "CuPy"]
ON_AVX2 = [OURS, "PyTorch"]
ON_GPU = [OURS, "PyTorch", "torch.compile", "CuPy"]
