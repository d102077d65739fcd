#!/bin/sh
# Builds a copy of the tree whose AVX-512 kernels run on a CPU with only AVX2, and runs its tests.
set -eu
sh tests/sample.sh build/samples/avx512 '[a-z0-9_]+'
cd build/samples/avx512

# Ninja does not know of the stand-ins, so a change to them changes the flags.
version=$(cat tests/avx512/cc.sh tests/avx512/immintrin.h | cksum | tr -d ' ')
export CC="sh '$PWD/tests/avx512/cc.sh'" CFLAGS="${CFLAGS:-} -DSTAND_IN=$version"
suites='build/objects/checks build/objects/feature_checks build/tests'
ninja configure
ninja $suites

export OMP_WAIT_POLICY=passive
if ! RANKWISE_TRACE=1 build/objects/checks --filter '*/*softmax*' 2>&1 | grep -q 'avx512 kernels'; then
    echo 'test-avx512: no AVX-512 kernel ran' >&2
    exit 1
fi
# Those that run the generator and the compiler are left out, and those of billions of elements.
left_out='building/*|compatibility/*|diagnostics/*|limits/*|output/*|beyond_2_31/*|*/*100000_by_100000*'
for suite in $suites; do
    "$suite" --filter "!($left_out)"
done
