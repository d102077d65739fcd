#!/bin/sh
# Checks the format and the static analysis of all C code, and that generated files in git are
# fresh. `ninja lint` runs it, once the generated headers exist.
set -eu

sources() {
    find bench examples gen runtime share tests tools -name "$1" | sort
}

{ sources '*.c'; sources '*.h'; } | xargs clang-format-14 --dry-run --Werror

tidy() {
    xargs -P "$(nproc)" -I {} clang-tidy-14 --quiet {} -- -std=c11 -D_DEFAULT_SOURCE -Wall -Wextra \
        -fno-caret-diagnostics -Iruntime/include -Ishare/suite -isystem generated \
        -isystem build/objects/gen -isystem build/objects/features -isystem build/objects/tour "$@"
}
sources '*.c' | grep -v '^gen/' | tidy -iquote runtime -iquote tests
sources '*.c' | grep '^gen/' | tidy -iquote gen
# The vector primitives, for each instruction set
for isa in avx2 avx512; do
    sources '*.c' | grep /isa/ | tidy -iquote runtime "@build/objects/$isa/flags"
done

build/fit_polynomials | diff runtime/include/rankwise/simd/polynomials.h -
git diff --exit-code generated || {
    echo 'lint: these generated files have changed; commit them' >&2
    exit 1
}
