#!/bin/sh
# Checks the format and the static analysis of all code, and that generated files in git are fresh.
# `ninja lint` runs it, once the generated headers exist.
set -eu

sources() {
    find bench examples gen runtime share tests tools -type f | grep -E "$1" | sort
}

ruff check --quiet
ruff format --quiet --diff
mypy
sources '\.(c|h|cu|cuh)$' | xargs clang-format-14 --dry-run --Werror

# The shim's headers stand in for the CUDA Toolkit's, which clang 14 cannot read.
# A long function has more paths than the analyser can follow, so its budget sets the time.
tidy() {
    xargs -P "$(nproc)" -I {} clang-tidy-14 --quiet {} -- -Wall -Wextra -fno-caret-diagnostics \
        -Xclang -analyzer-config -Xclang max-nodes=50000 \
        -Iruntime/include -Iruntime/cuda/include -Itests/shim/include "$@"
}
# clang-tidy would pass over an @file, and refuses the flags that tune gcc.
flags() {
    sed 's/ -f[a-z0-9-]*//g' "build/objects/$1"
}
python_include=$(flags python/include.flags | xargs printf '%s\n' | tail -n 1)
tidy_c() {
    tidy -std=c11 -D_DEFAULT_SOURCE -Ishare/suite -isystem generated -isystem build/objects/gen \
        -isystem build/objects/features -isystem build/objects/tour -isystem build/objects/project \
        -isystem build/objects/kmeans -isystem build/objects/sinkhorn \
        -isystem build/objects/transformer $(sed 's/-I/-isystem /g' build/objects/mpi/compile.flags) \
        -isystem "$python_include" -DRW_TABLE=rw_ops "$@"
}
of_generator='^gen/|^tests/fuzz/front_end'
sources '\.c$' | grep -vE "$of_generator" | tidy_c -iquote runtime -iquote tests
sources '\.c$' | grep -E "$of_generator" | tidy_c -iquote gen
# The vector primitives, for each instruction set. This file includes them all.
primitives=runtime/cpu/isa/move.c
for isa in avx2 avx512; do
    echo $primitives | tidy_c -iquote runtime $(flags $isa/flags)
done
echo $primitives | tidy_c -iquote runtime $(flags neon/flags) --target=aarch64-linux-gnu \
    -isystem /usr/aarch64-linux-gnu/include
# The skeletons are templates, and these files use them all.
printf '%s\n' runtime/cuda/copy.cu runtime/cuda/select.cu generated/cuda/bias_gelu.cu \
    generated/cuda/layer_norm.cu generated/cuda/cumulative_logsumexp.cu generated/cuda/nearest.cu |
    tidy -x c++ -std=c++17 -include cuda_runtime.h -Wno-unknown-pragmas

build/fit_polynomials | diff runtime/include/rankwise/simd/polynomials.h -

rm -rf build/objects/listed
sh packaging/sources.sh build/objects/listed
git ls-files | while read -r file; do
    [ -e "build/objects/listed/$file" ] || { echo "lint: packaging/sources.sh leaves out $file" && exit 1; }
done
python3 tools/list_ops.py | diff docs/ops.md -
git diff --exit-code generated || {
    echo 'lint: these generated files have changed; commit them' >&2
    exit 1
}
