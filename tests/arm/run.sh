#!/bin/sh
# Builds a copy of the tree for 64-bit Arm, and runs its tests under qemu-user.
set -eu
copy=$PWD/build/objects/arm
# An op of each kind, and those that the hand-written tests name.
kinds='add|multiply|floor_divide|maximum|less|where|bitwise_right_shift|sqrt|log|tanh'
kinds="$kinds|sum|min|any|argmax|softmax|gauss_sum|cumulative_max|nearest"
named=$(grep -ohE '(rw_|")[a-z0-9_]+' tests/cases/*.c tests/runtime/*.c | sed -E 's/^(rw_|")//' |
    sort -u | paste -sd '|')
sh tests/sample.sh "$copy" "$kinds|$named${RANKWISE_TEST_ALL:+|[a-z0-9_]+}"
cd "$copy"

export CC=aarch64-linux-gnu-gcc CC_FOR_BUILD=cc
mkdir -p build
$CC -O2 -c tests/arm/criterion.c -o build/criterion.o
ar rcs build/libcriterion.a build/criterion.o
# Ninja does not know of the stand-in for Criterion, so a change to it changes the flags.
version=$(cat tests/arm/criterion.c tests/arm/criterion/* | cksum | tr -d ' ')
export CFLAGS="${CFLAGS:-} -I'$PWD/tests/arm' -L'$PWD/build' -DSTAND_IN=$version"
ninja configure
ninja build/tests build/objects/checks build/objects/feature_checks

export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu OMP_WAIT_POLICY=passive
# These suites run the generator and the compiler, and no kernels of their own.
set -- 'building/*' 'diagnostics/*' 'output/*'
if [ -z "${RANKWISE_TEST_ALL:-}" ]; then
    # These take minutes when they are emulated.
    set -- "$@" 'accuracy/*' 'beyond_2_31/*' 'large_shapes/*' "rw_variants/!(@($kinds)_matches_*)"
fi
for suite in build/tests build/objects/checks build/objects/feature_checks; do
    qemu-aarch64 $suite "$@"
done
