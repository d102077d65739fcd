"""The types in the package's stubs, apart from it because an op may be called `int` or `tuple`."""

from builtins import tuple as tuple
from typing import Any as Any
from typing import Protocol, SupportsFloat, SupportsIndex, TypeAlias

from typing_extensions import Buffer

class DLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...

class NumPyScalar(Protocol):
    def __array__(self) -> Any: ...

Input: TypeAlias = DLPack | Buffer | NumPyScalar | complex
Out: TypeAlias = DLPack | Buffer | None
Outs: TypeAlias = tuple[Out, ...] | None
Axis: TypeAlias = SupportsIndex | tuple[SupportsIndex, ...] | None
Bool: TypeAlias = bool
Int: TypeAlias = SupportsIndex
Float: TypeAlias = SupportsFloat
Count: TypeAlias = int
Text: TypeAlias = str
