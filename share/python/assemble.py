"""Makes a library's Python package, with its stubs, around its built extension.

Usage: assemble.py EXTENSION DIRECTORY NAME [LINK_DIRECTORY]
"""

import importlib
import keyword
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

STUB_START = '''"""Written by Rankwise from the spec. Edit that, not this file."""

from . import _types

__version__: _types.Text

def set_threads(threads: _types.Count, /) -> None: ...
def get_threads() -> _types.Count: ...
'''


def docstring(text: str) -> str:
    lines = (repr('"' + line)[2:-1].replace('"', '\\"') for line in text.split("\n"))
    return '"""' + "\n".join(line and f"    {line}" for line in lines).lstrip() + '\n    """'


def stub_of(name: str, op: Any) -> str:
    results = ", ".join("_types.Any" for _ in op.results)
    returns = results if len(op.results) == 1 else f"_types.tuple[{results}]"
    return f"def {name}({op.parameters(annotated=True)}) -> {returns}:\n    {docstring(op.doc())}\n"


def assemble(extension: Path, draft: Path) -> None:
    shutil.copytree(Path(__file__).with_name("package"), draft)
    shutil.copy(extension, draft / "_core.abi3.so")
    (draft / "py.typed").touch()
    sys.path.insert(0, str(draft.parent))
    ops = importlib.import_module(f"{draft.name}._functions").ops_by_python_name()
    stubs = [STUB_START, *(stub_of(name, op) for name, op in ops.items())]
    (draft / "__init__.pyi").write_text("\n".join(stubs), encoding="utf-8")


def main(extension: str, directory: str, name: str, link_directory: str | None = None) -> None:
    package = Path(directory, name + "_" * keyword.iskeyword(name))
    if package.exists() and not (package / "_core.abi3.so").exists():
        sys.exit(f"error: {package} was not made by Rankwise, so it stays; move it")
    package.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=directory) as scratch:
        draft = Path(scratch, "rankwise_draft")
        assemble(Path(extension), draft)
        if package.exists():
            package.rename(Path(scratch, "old"))
        draft.rename(package)
    if link_directory and not os.path.lexists(link := Path(link_directory, package.name)):
        link.symlink_to(package)


if __name__ == "__main__":
    main(*sys.argv[1:])
