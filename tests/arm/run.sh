#!/bin/sh
# Builds a copy of the tree for 64-bit Arm, and runs its tests under qemu-user.
set -eu
ops='add|floor_divide|maximum|less|where|bitwise_right_shift|sqrt|log|tanh|sin|erfc|sum|min|argmax|softmax'
suites='build/objects/checks build/objects/feature_checks'
# The reference is slowest over gradients, whose examples run all the same.
slow='*_variants/*_grad_*'
[ -z "${RANKWISE_TEST_ALL:-}" ] || ops='[a-z0-9_]+' suites="build/tests $suites" slow=none
sh tests/sample.sh build/samples/arm "$ops"
cd build/samples/arm

export CC=aarch64-linux-gnu-gcc CC_FOR_BUILD=cc
mkdir -p build
$CC -O2 -c tests/arm/criterion.c -o build/criterion.o
ar rcs build/libcriterion.a build/criterion.o
# Ninja does not know of the stand-in for Criterion, so a change to it changes the flags.
version=$(cat tests/arm/criterion.c tests/arm/criterion/* | cksum | tr -d ' ')
export CFLAGS="${CFLAGS:-} -I'$PWD/tests/arm' -L'$PWD/build' -DSTAND_IN=$version"
ninja configure
ninja $suites

export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu OMP_WAIT_POLICY=passive
for suite in $suites; do
    # The tests that are left out run the generator and the compiler, and no kernels of their own.
    qemu-aarch64 "$suite" "$slow" 'building/*' 'compatibility/*' 'diagnostics/*' 'limits/*' 'output/*'
done
