#!/bin/sh
# Builds a copy of the tree for 64-bit Arm, and runs its tests under qemu-user.
set -eu
copy=$PWD/build/objects/arm
sh packaging/sources.sh "$copy"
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
# These take minutes when they are emulated.
[ -n "${RANKWISE_TEST_ALL:-}" ] || set -- "$@" 'accuracy/*' 'beyond_2_31/*' 'large_shapes/*'
qemu-aarch64 build/tests "$@"
qemu-aarch64 build/objects/checks
qemu-aarch64 build/objects/feature_checks
