#!/bin/sh
# The tests of test-cuda but the bundle's, on a copy of the tree with a standard op of each kind.
set -eu
tree=$PWD copy=$PWD/build/objects/cuda_sample
kinds='subtract|floor_divide|bitwise_right_shift|bias_gelu|mean|softmax|layer_norm'
sh tests/sample.sh "$copy" "$kinds|cumulative_logsumexp|nearest|softmin"
cd "$copy"
ninja configure
ninja cuda
"$tree/build/objects/toolkit_checks" --filter '!(linking/the_bundle*)'
