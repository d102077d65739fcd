#!/bin/sh
# A shorter test-shim, on a copy of the tree. With arguments, it only builds those targets there.
set -eu
kinds='add|floor_divide|where|sqrt|sum|argmax|logsumexp|layer_norm|cumulative_prod|topk|nearest'
linked=$(grep -oE 'tests/runtime/[a-z_]+' tests/cuda/build.ninja | sed 's/$/.c/')
named=$(grep -ohE '(rw[_.]|")[a-z0-9_]+' tests/cases/*.c tests/cuda/*.c $linked \
    tests/python/test_streams.py examples/cuda.c | sed -E 's/^(rw[_.]|")//' | sort -u | paste -sd '|')
sh tests/sample.sh build/samples/shim "$kinds|$named" --seed
cd build/samples/shim
[ $# = 0 ] || exec ninja "$@"

ninja all build/objects/shim/tests build/objects/shim_checks
export OMP_WAIT_POLICY=passive
build/objects/shim/tests --filter "!(accuracy/*|beyond_2_31/*|rw_variants/!(@($kinds)_matches_*))"
build/objects/shim_checks
