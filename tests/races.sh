#!/bin/sh
# Runs tests/programs/many_callers.c under ThreadSanitizer, in a copy of the tree.
set -eu
sh tests/sample.sh build/samples/races 'add|sum|argmax|center|cumulative_sum|topk|median|nearest|rms_norm'
cd build/samples/races
CC=clang-14 CFLAGS='-g -O1 -fsanitize=thread' ninja configure
ninja
sh build/objects/cc -Ibuild/include tests/programs/many_callers.c build/lib/librankwise.a \
    @build/objects/link.flags -o build/many_callers
build/many_callers
echo 'ThreadSanitizer found no race.'
