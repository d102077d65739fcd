#!/bin/sh
# A shorter test-cuda, on a copy of the tree. It leaves out the bundle.
set -eu
tree=$PWD
kinds='add|normalize|mean|std|floor_divide|bias_gelu|softmax|cumulative_logsumexp|nearest'
sh tests/sample.sh build/samples/cuda "$kinds" --seed
cd build/samples/cuda
ninja cuda
"$tree/build/objects/toolkit_checks" --filter '!(linking/the_bundle*)'

# The kernels of features.rw, in two files. Apart, they would spend half of their time on headers.
printf '#include "%s"\n' "$tree"/build/objects/features/cuda/*.cu |
    split -n r/2 --additional-suffix=.cu - build/features_
ls build/features_*.cu | xargs -P 2 -I {} sh build/objects/cuda/nvcc -Ibuild/include -c {} -o {}.o
