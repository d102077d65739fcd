#!/bin/sh
# Builds a copy of the tree for 64-bit Arm, and runs its tests under qemu-user.
set -eu
copy=$PWD/build/objects/arm
sh packaging/sources.sh "$copy/next"
rm -r "$copy/next/generated"
for part in "$copy"/next/*; do
    rm -rf "${copy:?}/${part##*/}"
    mv "$part" "$copy"
done
[ -d "$copy/generated" ] || { mkdir "$copy/generated" && cp generated/*.ninja "$copy/generated"; }
cd "$copy"

export CC=aarch64-linux-gnu-gcc CC_FOR_BUILD=cc
mkdir -p build
$CC -O2 -c tests/arm/criterion.c -o build/criterion.o
ar rcs build/libcriterion.a build/criterion.o
export CFLAGS="${CFLAGS:-} -I'$PWD/tests/arm' -L'$PWD/build'"
ninja configure
ninja build/tests build/objects/checks build/objects/feature_checks

export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu OMP_WAIT_POLICY=passive
# These suites run the generator and the compiler, and no kernels of their own.
qemu-aarch64 build/tests building diagnostics output
qemu-aarch64 build/objects/checks
qemu-aarch64 build/objects/feature_checks
