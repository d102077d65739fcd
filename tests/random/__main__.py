"""Makes random ops, builds them, and runs them on each instruction set and on the CUDA shim.

Their examples hold them to NumPy, and the variant suite to its reference, in larger shapes.
`ninja test-random` builds what this needs, and runs a few.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from random import Random

from expressions import HELPERS
from ops import Op

BATCH = 50
OBJECTS = "build/objects"


def run(command: str, directory: Path) -> bool:
    done = subprocess.run(
        command.replace("$OUT", shlex.quote(str(directory))),
        shell=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"TREE": str(Path.cwd()), "OMP_WAIT_POLICY": "passive"},
    )
    if done.returncode == 0:
        return True
    messages = re.findall(r".*error.*|\[----\]   \S.*|.*CRASH.*", done.stdout) or [done.stdout]
    print(*messages, sep="\n")
    # Rounding decides all of x % log(1), so only such an op's examples and repeatability count.
    return all("was sure of no value" in each for each in messages)


def check_batch(seeds: range, directory: Path) -> bool:
    """The op of seed n is the same in any batch."""
    spec = "\n".join([HELPERS, *(Op(f"op{seed}", Random(seed)).text() for seed in seeds)])
    (directory / "random.rw").write_text(spec)
    print(f"Ops {seeds[0]} to {seeds[-1]}, with {spec.count('example ')} examples", flush=True)
    link = f"sh {OBJECTS}/cc -o $OUT/checks $OUT/objects/checks.o"
    rest = f"{OBJECTS}/runtime.a -lcriterion @{OBJECTS}/link.flags && $OUT/checks"
    shim = f"{OBJECTS}/shim"
    built = run("build/bin/rankwise-gen $OUT/random.rw -o $OUT", directory) and run(
        f"""CC='sh "$TREE/{OBJECTS}/cc"' NVCC='sh "$TREE/tests/shim/nvcc" -Werror=all' """
        "ninja -C $OUT -k 0 librandom.a cuda objects/checks.o",
        directory,
    )
    programs = [
        f"{link} {OBJECTS}/suite/on_cpu.o {OBJECTS}/suite.a $OUT/librandom.a "
        f"{OBJECTS}/runtime/no_device.o {rest}",
        f"{link} {shim}/suite/on_cuda.o {shim}/suite/mirror.o {OBJECTS}/suite.a "
        f"$OUT/librandom_cuda.a {shim}/runtime.a {OBJECTS}/runtime.a {shim}/runtime.a "
        f"{shim}/shim.a {rest}",
    ]
    return built and [run(each, directory) for each in programs] == [True, True]


def main() -> None:
    parser = argparse.ArgumentParser("python tests/random", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first op's seed")
    parser.add_argument("--ops", type=int, default=20)
    parser.add_argument("--directory", type=Path, default=Path(OBJECTS, "random"))
    options = parser.parse_args()
    options.directory.mkdir(parents=True, exist_ok=True)
    seeds = range(options.first, options.first + options.ops)
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    failures = sum(not check_batch(each, options.directory) for each in batches)
    sys.exit(f"{failures} of {len(batches)} batches failed" if failures else 0)


main()
