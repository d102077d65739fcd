"""Prints docs/ops.md, from the standard specs."""

import re
from pathlib import Path

SPEC = Path(__file__).parent.parent / "spec"

INTRODUCTION = """\
<!-- tools/list_ops.py writes this page. -->
# Standard ops

Each is a C function `rw_NAME`, a Python function, and a formula that [your own specs](language.md)
can call. Its spec has examples. Params follow the `;`.

Inputs are [promoted](api.md#dtypes) to a listed dtype, so an op of floats takes integers too.
A position, such as `argmin`'s, is an `i64` among the reduced elements, in row-major order.

A pairwise op never stores its pairs. For M points x and N points y of d coordinates, pass x as
(M, 1, d) and y as (N, d), and reduce axis 1. Any input may have batch axes before those."""

DECLARATION = re.compile(
    r"^op (\w+)(?:<\w+: (.*?)>)?\((.*?)\)\s+-> (\(.*?\)(?=\s)|\S+)", re.M | re.S
)


def signature(name: str, arguments: str, results: str) -> str:
    inputs = re.findall(r"(?:^|, )(?:kept )?(\w+): \w+(\[.*?\])?", arguments)
    params = re.findall(r"param (\w+): \w+( = [^,]+)?", arguments)
    sizes = set(re.findall(r"\[(\w+)\]", results)) - set(re.findall(r"\[(\w+)\]", arguments))
    params += [(size, "") for size in sorted(sizes)]
    lists = (", ".join(map("".join, each)) for each in (inputs, params) if each)
    return f"{name}({'; '.join(lists)})"


def row(paragraph: str, sets: dict[str, str]) -> str:
    found = DECLARATION.findall(paragraph)
    name, _, arguments, results = found[0]
    dtypes = " ".join(sets.get(each[1], each[1]) or each[3] for each in found).replace(" |", "")
    doc = " ".join(re.findall(r"^## (.*)", paragraph, re.M)).replace("|", r"\|").replace("*", r"\*")
    doc += " Has [gradients](gradients.md)." * bool(re.search("^grad ", paragraph, re.M))
    call = signature(name, " ".join(arguments.split()), results)
    return f"| `{call}` | {dtypes} | `{results}` | {doc} |"


def main() -> None:
    files = re.findall(r'import "(.*)"', (SPEC / "rankwise.rw").read_text())
    texts = {name: (SPEC / name).read_text() for name in files}
    sets = dict(re.findall(r"^types (\w+) = (.*)", "".join(texts.values()), re.M))
    print(INTRODUCTION)
    for name, text in texts.items():
        print(f"\n## [{Path(name).stem.capitalize()}](../spec/{name})\n")
        print("| Op | T | Gives | Meaning |\n|---|---|---|---|")
        for paragraph in filter(DECLARATION.search, text.split("\n\n")):
            print(row(paragraph, sets))


if __name__ == "__main__":
    main()
