#!/bin/sh
# A shorter test-cuda, on a copy of the tree. It leaves out the bundle.
set -eu
tree=$PWD
kinds='add|normalize|mean|std|floor_divide|bias_gelu|softmax|cumulative_logsumexp|nearest'
sh tests/sample.sh build/samples/cuda "$kinds" --seed
cd build/samples/cuda
ninja cuda
"$tree/build/objects/toolkit_checks" --filter '!(linking/the_bundle*)'
