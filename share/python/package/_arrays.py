"""What differs between frameworks: how they lend arrays, make results and name streams.

No framework is imported here: if one of its arrays is at hand, it has been imported already.
"""

import functools
import sys
from typing import Any

CUDA_DEVICE_TYPES = (2, 13)  # DLPack's kDLCUDA and kDLCUDAManaged
LEGACY_STREAM = 1  # DLPack's name for CUDA's stream 0

LONG_NAMES = {
    "bool": "bool",
    "bf16": "bfloat16",
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"c{bits}": f"complex{bits}" for bits in (64, 128)},
}
SHORT_NAMES = {long: short for short, long in LONG_NAMES.items()}
# By the buffer protocol's format
KINDS = {
    **dict.fromkeys("bhilqn", "i"),
    **dict.fromkeys("BHILQN", "u"),
    **dict.fromkeys("efd", "f"),
    **dict.fromkeys(("Zf", "Zd"), "c"),
}

# A DLPack capsule, or a memoryview and its dtype
Loan = Any
Sizes = tuple[int, ...]


class Refusal(Exception):
    """The kind of exception that an array deserves, and the words to follow its name."""

    def __init__(self, kind: type[Exception], words: str) -> None:
        self.kind, self.words = kind, words


class Framework:
    """Plain buffers, and the base of the rest."""

    def lend(self, array: Any, stream: int | None) -> Loan:
        try:
            memory = memoryview(array)
        except TypeError:
            raise Refusal(TypeError, f"must be an array, not {type(array).__name__}") from None
        code = memory.format.lstrip("@=<>!")
        if code != "?" and code not in KINDS:
            raise Refusal(TypeError, f"has the unsupported format {memory.format!r}")
        if memory.format[0] in ">!" and memory.itemsize > 1:
            raise Refusal(ValueError, "is byte-swapped")
        return memory, "bool" if code == "?" else f"{KINDS[code]}{8 * memory.itemsize}"

    def prepare_to_write(self, array: Any) -> None:
        """Tells the framework; or refuses an immutable array, whose loan may not say so."""

    def stream(self, array: Any) -> int | None:
        """The stream on which the framework would queue work on a GPU array, if it tells."""
        return None

    def empty(self, like: Any, shape: Sizes, strides: Sizes, dtype: str) -> Any:
        """A new array to write to; or None, for Rankwise to allocate it and `adopt` to wrap it.

        The strides count elements, and are only a wish.
        """
        return None

    def adopt(self, like: Any, tensor: Any) -> Any:
        return memoryview(tensor)


class NumPy(Framework):
    def lend(self, array: Any, stream: int | None) -> Loan:
        if hasattr(array, "filled"):
            raise Refusal(TypeError, "is a masked array, and its mask would be ignored")
        if array.dtype.name not in SHORT_NAMES or array.dtype.kind not in "biufc":
            raise Refusal(TypeError, f"has the unsupported dtype {array.dtype}")
        return super().lend(array, stream)

    def empty(self, like: Any, shape: Sizes, strides: Sizes, dtype: str) -> Any:
        numpy = sys.modules["numpy"]
        kind = numpy.dtype(LONG_NAMES[dtype])
        return numpy.ndarray(shape, kind, strides=[each * kind.itemsize for each in strides])


class DLPack(Framework):
    def lend(self, array: Any, stream: int | None) -> Loan:
        ordering = {} if stream is None else {"stream": stream or LEGACY_STREAM}
        try:
            return array.__dlpack__(max_version=(1, 0), copy=False, **ordering)
        except TypeError:  # it is older than DLPack 1.0
            return array.__dlpack__(**ordering)

    def adopt(self, like: Any, tensor: Any) -> Any:
        if hasattr(like, "__array_namespace__"):
            return like.__array_namespace__().from_dlpack(tensor)
        return tensor


class Jax(DLPack):
    def prepare_to_write(self, array: Any) -> None:
        raise Refusal(ValueError, "is read-only, as all of JAX's arrays are")

    def adopt(self, like: Any, tensor: Any) -> Any:
        """Without jax_enable_x64, JAX can use no 64-bit array, and would wrap one's values."""
        jax = sys.modules["jax"]
        usable = super().adopt(like, tensor)
        if usable.dtype.name in ("int32", "uint32"):
            with (jax if hasattr(jax, "enable_x64") else jax.experimental).enable_x64(True):
                exact = super().adopt(like, tensor)
                if exact.dtype != usable.dtype and (exact != usable).any():
                    raise Refusal(OverflowError, f"does not fit {usable.dtype}; set jax_enable_x64")
        return usable


class PyTorch(DLPack):
    def lend(self, array: Any, stream: int | None) -> Loan:
        if array.is_neg():
            raise Refusal(ValueError, "has its negative bit set; use its resolve_neg()")
        if array.is_conj():
            raise Refusal(ValueError, "has its conjugate bit set; use its resolve_conj()")
        if stream is None:
            return super().lend(array, stream)
        with sys.modules["torch"].cuda.device(array.device):
            return super().lend(array, stream)

    def prepare_to_write(self, array: Any) -> None:
        # Autograd then refuses to go on from the old values, as after its own in-place ops.
        if not array.is_inference():
            sys.modules["torch"].autograd.graph.increment_version(array)

    def stream(self, array: Any) -> int:
        return int(sys.modules["torch"].cuda.current_stream(array.device).cuda_stream)

    def empty(self, like: Any, shape: Sizes, strides: Sizes, dtype: str) -> Any:
        return like.new_empty_strided(shape, strides, dtype=Exchange.pytorch_dtype(dtype))


class CuPy(DLPack):
    def lend(self, array: Any, stream: int | None) -> Loan:
        with array.device:
            return super().lend(array, stream)

    def stream(self, array: Any) -> int:
        with array.device:
            return int(sys.modules["cupy"].cuda.get_current_stream().ptr)

    def empty(self, like: Any, shape: Sizes, strides: Sizes, dtype: str) -> Any:
        with like.device:
            return sys.modules["cupy"].empty(shape, LONG_NAMES[dtype])


BUFFERS, OTHER_DLPACK = Framework(), DLPack()
BY_PACKAGE = {"numpy": NumPy(), "torch": PyTorch(), "cupy": CuPy(), "jax": Jax(), "jaxlib": Jax()}


@functools.lru_cache(maxsize=256)
def framework_of_type(kind: type) -> Framework:
    packages = (base.__module__.partition(".")[0] for base in kind.__mro__)
    known = next((BY_PACKAGE[each] for each in packages if each in BY_PACKAGE), None)
    if hasattr(kind, "__dlpack__"):
        return known or OTHER_DLPACK
    return known if isinstance(known, NumPy) and hasattr(kind, "dtype") else BUFFERS


def framework_of(array: Any) -> Framework:
    kind: type = type(array)
    return framework_of_type(kind)


def is_on_gpu(array: Any) -> bool:
    return (
        isinstance(framework_of(array), DLPack)
        and array.__dlpack_device__()[0] in CUDA_DEVICE_TYPES
    )


class Exchange:
    """The arrays of one call. The extension handles plain ones of NumPy and PyTorch by itself."""

    def __init__(self, op: str, arrays: list[Any]) -> None:
        self.op = op
        self.on_gpu = [each for each in arrays if is_on_gpu(each)]
        # NumPy's scalars decide the results' type only where there is nothing else.
        whole = (each for each in arrays if hasattr(each, "__len__") or hasattr(each, "__dlpack__"))
        self.like = self.on_gpu[0] if self.on_gpu else next(whole, arrays[0] if arrays else None)
        self.framework = framework_of(self.like)
        self.stream = self.framework.stream(self.like) if self.on_gpu else None

    def lend(self, array: Any, name: str, written: bool) -> Loan:
        framework = framework_of(array)
        try:
            if written:
                framework.prepare_to_write(array)
            on_gpu = self.on_gpu and is_on_gpu(array)
            return framework.lend(array, (self.stream or 0) if on_gpu else None)
        except Refusal as refusal:
            raise refusal.kind(f"{self.op}: {name} {refusal.words}") from None
        except BufferError as cause:
            raise BufferError(f"{self.op}: cannot take {name}: {cause}") from None

    def empty(self, name: str, shape: Sizes, strides: Sizes, dtype: str) -> Any:
        if dtype == "bf16" and not isinstance(self.framework, DLPack):
            kind = type(self.like).__name__
            raise TypeError(f"{self.op}: {name} would be bf16, which a {kind} cannot hold")
        return self.framework.empty(self.like, shape, strides, dtype)

    def adopt(self, tensor: Any) -> Any:
        try:
            return self.framework.adopt(self.like, tensor)
        except Refusal as refusal:
            raise refusal.kind(f"{self.op}: a result {refusal.words}") from None

    def queue(self) -> tuple[int, bool]:
        """The stream for the call, and whether it must wait for its work to end.

        It must unless all the arrays are of a framework that goes on using that same stream.
        """
        alike = all(framework_of(each) is self.framework for each in self.on_gpu)
        return self.stream or 0, self.stream is None or not alike

    @staticmethod
    def pytorch_dtype(dtype: str) -> Any:
        return getattr(sys.modules["torch"], LONG_NAMES[dtype])

    @staticmethod
    def name_dtype(dtype: Any) -> str:
        """Rankwise's name for "f32", "float32", or any framework's float32."""
        name = getattr(dtype, "__name__", str(dtype)).rpartition(".")[2]
        return (
            "f64" if dtype is float else "c128" if dtype is complex else SHORT_NAMES.get(name, name)
        )
