"""Plants faults one at a time in copies of the tree, and says whether a test catches each.

Run it after `ninja test-cpu`. Words after the command choose faults by their descriptions.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# A fault in a header or the generator rebuilds every kernel, so it is first tried on a few ops.
SAMPLE = "maximum|exp|floor_divide|argmax|center|cumulative_sum|topk|rms_norm"
SUITES = "build/tests build/objects/feature_checks build/objects/checks"
WHOLE = f"ninja all {SUITES} >log || exit; for each in {SUITES}; do $each -f || exit 3; done"
QUICK = {
    "runtime": "ninja build/tests >log || exit; "
    "build/tests -f --filter '!(limits|building|compatibility)/*' || exit 3",
    "other": "ninja all build/objects/checks >log || exit; build/objects/checks -f && "
    "../whole/build/tests -f --filter 'diagnostics/*' && "
    "build/bin/rankwise-gen tests/specs/features.rw -o features && "
    "ninja -C features objects/checks >log && features/objects/checks -f --filter '*_examples/*' "
    "|| exit 3",
}
CAUGHT = 3


class Fault(NamedTuple):
    description: str
    file: str
    right: str
    wrong: str


# fmt: off
FAULTS = [Fault(*each) for each in [
    ("planner: axes merge though the result's strides differ", "runtime/plan.c",
     "t < request->tensor_count; t++)\n        if (outer->strides[t] != inner",
     "t < request->tensor_count - 1; t++)\n        if (outer->strides[t] != inner"),
    ("planner: an arg-reduction's axes are reordered", "runtime/plan.c",
     "outer->reduced && request->variant->in_order", "outer->reduced && false"),
    ("planner: overlap within an element is missed", "runtime/overlap.c",
     "distance - within_elements, distance", "distance - within_elements / 8, distance"),
    ("planner: a packed tile is reused though it is too short", "runtime/cpu/worker.c",
     "(worker->packed[t].short_cuts & ~worker->short_cuts) == 0", "true"),
    ("planner: a single leftover row is skipped", "runtime/cpu/worker.c",
     "if (worker->job->tiling.leftover_rows)", "if (worker->job->tiling.leftover_rows > 1)"),
    ("planner: integers are promoted to halves", "runtime/promote.c",
     "targets & ~RW_HALF_DTYPES", "targets"),
    ("planner: a shard's first index ignores inner axes", "runtime/shards/agree.c",
     "start * shard->index_strides[shard->axis]", "start"),
    ("planner: threads add to the same gradient", "runtime/recipe/run.c",
     "request->stretched_axes) > 1", "request->stretched_axes) < 0"),
    ("kernels: a fold drops one vector of states", "gen/cpu/along.c",
     'open_vectors(k, "1");', 'open_vectors(k, "VECTORS > 2 ? 2 : 1");'),
    ("kernels: minimum loses the sign of zero", "runtime/include/rankwise/simd/arithmetic.h",
     "rw_lesser_##T(a, b) | (rw_raw)rw_lesser_##T(b, a))",
     "rw_select_##T(rw_ne_##T(a, a), a, rw_lesser_##T(a, b)))"),
    ("kernels: a coefficient of exp is off", "runtime/include/rankwise/simd/polynomials.h",
     "0x1.5554dcp-3F", "0x1.5564dcp-3F"),
    ("kernels: bf16 rounds ties away from zero", "runtime/include/rankwise/simd/convert.h",
     "bits + 0x7fff + (bits >> 16 & 1)", "bits + 0x8000"),
    ("kernels: topk ranks -0 below +0", "runtime/cpu/order.c",
     "order += order == -1 &&", "order += order == INT64_MIN &&"),
    ("checker: ^ binds as tightly as &", "gen/syntax/expressions.c",
     '{"^", BIT_XOR, "^"}', '{"^", BIT_AND, "^"}'),
    ("checker: a literal one past a dtype's range fits", "gen/dtype.c",
     ": value.bits <= highest_of(type).bits;",
     ": value.bits - !!value.bits <= highest_of(type).bits;"),
    ("checker: folding shifts a negative constant logically", "gen/primitives.c",
     "((a.bits ^ sign) >> b.bits) ^ sign", "a.bits >> b.bits"),
    ("checker: count may meet a 32-bit integer", "gen/check/types.c",
     "dtypes[type].size < 8", "dtypes[type].size < 4"),
    ("checker: a fourth power is a cube", "gen/lower/optimise.c",
     "power == 3 ? base : square", "power >= 3 ? base : square"),
    ("checker: an unrolled look-up takes the next element", "gen/recipe/unroll.c",
     "OP_LE, position,", "OP_LT, position,"),
    ("checker: both sides of a tie get the whole gradient", "spec/derivatives.rw",
     "if a == b then 0.5 * g", "if a == b then g"),
]]
# fmt: on


def run(script: str, directory: Path) -> int:
    settings = "export OMP_WAIT_POLICY=passive; exec 2>report; "
    return subprocess.run(settings + script, shell=True, cwd=directory).returncode


def try_in(directory: Path, fault: Fault, script: str) -> bool:
    file = directory / fault.file
    right = file.read_text()
    if right.count(fault.right) != 1:
        sys.exit(f"error: {fault.file} no longer has one place for: {fault.description}")
    file.write_text(right.replace(fault.right, fault.wrong))
    status = run(script, directory)
    file.write_text(right)
    if status not in (0, CAUGHT):
        sys.exit(f"error: it does not build, with: {fault.description}; see {directory}/log")
    return status == CAUGHT


def main() -> None:
    whole, sample = Path("build/samples/whole"), Path("build/samples/few")
    for directory, ops in ((sample, SAMPLE), (whole, "[a-z0-9_]+")):
        shutil.rmtree(directory, ignore_errors=True)
        subprocess.run(
            ["sh", "tests/sample.sh", directory, ops, "--seed"],
            check=True,
        )
    if run(WHOLE, whole) or run(QUICK["other"], sample):
        sys.exit("error: the tests fail without a fault")
    survivors = 0
    for fault in FAULTS:
        if all(word in fault.description for word in sys.argv[1:]):
            linked = fault.file.startswith("runtime") and fault.file.endswith(".c")
            caught = (
                try_in(whole, fault, QUICK["runtime"])
                if linked
                else try_in(sample, fault, QUICK["other"])
            ) or try_in(whole, fault, WHOLE)
            print("caught  " if caught else "SURVIVED", fault.description, flush=True)
            survivors += not caught
    sys.exit(survivors > 0)


if __name__ == "__main__":
    main()
