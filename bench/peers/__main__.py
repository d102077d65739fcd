"""Times Rankwise beside each peer that is installed, and prints a Markdown table."""

import argparse
import contextlib
import importlib.util
import os
import platform
import re
import statistics
import sys
import tempfile
from pathlib import Path

import report
from contenders import CONTENDERS, LIMIT, ON_AVX2, ON_CPU, ON_GPU, OURS
from worker import Worker
from workloads import Workload, list_workloads, save_arrays

ROUNDS = 11


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python bench/peers", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the workloads whose names hold these")
    parser.add_argument("--gpu", action="store_true", help="use arrays on CUDA device 0")
    parser.add_argument("--avx2", action="store_true", help="cap Rankwise and PyTorch to AVX2")
    parser.add_argument("--elements", default="0", help="enlarge each domain to about this size")
    parser.add_argument("--bench", default="build/bench", help="the program that lists workloads")
    parser.add_argument("--limit", default="build/objects/bench/limit.so")
    parser.add_argument("--page", type=Path, help="a page to put the table and the chart in")
    return parser.parse_args()


def measure(work: Workload, workers: dict[str, Worker]) -> report.Row:
    with tempfile.TemporaryDirectory() as directory:
        save_arrays(work, Path(directory))
        remarks = {
            name: each.ask("prepare", work, Path(directory)) for name, each in workers.items()
        }
    if remarks[OURS]:
        sys.exit(f"error: on {work.name}, Rankwise {remarks[OURS]}")
    rounds = [
        {name: each.ask("take_turn") for name, each in workers.items()} for _ in range(ROUNDS)
    ]
    micros = {
        name: min(map(statistics.median, zip(*(turns[name] for turns in rounds), strict=True)))
        for name in workers
        if rounds[0][name]
    }
    return report.Row(
        work.name, micros, [f"{name} {text}" for name, text in remarks.items() if text]
    )


def processor() -> str:
    """A virtual machine's model name may not tell one generation from another."""
    file = Path("/proc/cpuinfo")
    facts = dict(re.findall(r"(.*?)\s*: (.*)", file.read_text() if file.exists() else ""))
    if "cpu family" not in facts:
        return platform.machine()
    widest = next((isa for isa in ("avx512", "avx2") if isa in facts["flags"]), "portable")
    return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']}; {widest})"


def main() -> None:
    options = read_options()
    works = list_workloads(
        [options.bench, "--list", "--elements", options.elements, *options.words]
    )
    wanted = ON_GPU if options.gpu else ON_AVX2 if options.avx2 else ON_CPU
    names = [name for name in wanted if importlib.util.find_spec(CONTENDERS[name].package)]
    if OURS not in names or len(names) < 2 or not works:
        sys.exit("error: it takes a workload, rankwise on PYTHONPATH, and at least one peer")
    # JAX uses every core that it may, so all do. `taskset` chooses fewer.
    threads = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    # The allocator keeps what is freed, so no one pays for page faults in new results.
    os.environ.update(MALLOC_MMAP_MAX_="0", MALLOC_TRIM_THRESHOLD_="8000000000")
    # JAX allocates on its own threads, whose arenas would map large blocks afresh.
    os.environ.update(MALLOC_ARENA_MAX="1")
    os.environ.update(OMP_NUM_THREADS=str(threads), JAX_PLATFORMS="cpu", KEOPS_VERBOSE="0")
    if options.avx2:  # PyTorch leaves some functions to MKL and oneDNN
        os.environ.update(RANKWISE_ISA="avx2", ATEN_CPU_CAPABILITY="avx2")
        os.environ.update(MKL_ENABLE_INSTRUCTIONS="AVX2", ONEDNN_MAX_CPU_ISA="AVX2")

    with contextlib.ExitStack() as stack:
        workers = {}
        for name in names + [LIMIT] * (wanted == ON_CPU):
            workers[name] = Worker(name, threads, options.gpu, options.limit)
            stack.callback(workers[name].close)
        versions = ", ".join(f"{name} {workers[name].ask('version')}" for name in names)
        machine = "CUDA device 0" if options.gpu else f"{threads} threads of {processor()}"
        machine += ", capped to AVX2" * options.avx2
        lines = [f"Microseconds a call, on {machine}.\n{versions}.\n\n{report.heading(names)}"]
        print(lines[0], flush=True)
        rows = []
        for number, work in enumerate(works, 1):
            print(f"[{number}/{len(works)}] {work.name}", end="\r", file=sys.stderr, flush=True)
            rows.append(measure(work, workers))
            lines.append(report.line(rows[-1], names))
            print(lines[-1], flush=True)
    lines.append(f"\n{report.summary(rows)}")
    print(lines[-1])
    if options.page:
        report.write_page(options.page, "\n".join(lines), rows)


main()
