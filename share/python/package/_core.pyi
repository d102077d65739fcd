from collections.abc import Callable
from typing import Any

VERSION: str

def describe_ops() -> list[Any]: ...
def make_function(
    op: str,
    package: str,
    name: str,
    doc: str,
    arguments: tuple[tuple[str, int, bool], ...],
    positional_count: int,
    exchange: type,
    /,
) -> Callable[..., Any]: ...
def set_threads(threads: int, /) -> None: ...
def get_threads() -> int: ...
