#!/bin/sh
# Builds the libFuzzer targets with clang, ASan and UBSan, in a copy of the tree, and runs them.
# Usage: run.sh [SECONDS [TARGET...]]. The corpus and any finding stay in build/samples/fuzz/corpus.
set -eu
seconds=${1:-60}
[ $# = 0 ] || shift
[ $# -gt 0 ] || set -- front_end calls
kinds='add|where|normalize|sum|argmax|center|cumulative_sum|topk|median|nearest|rms_norm'
sh tests/sample.sh build/samples/fuzz "$kinds"
cd build/samples/fuzz

sanitize='-g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all'
CC=clang-14 CFLAGS="$sanitize -fsanitize=fuzzer-no-link -DGEN_SEPARATE_ALLOCATIONS" ninja configure
# Following the kernels' branches would slow them, and lead nowhere new.
for isa in portable avx2 avx512; do
    grep -q no-sanitize build/objects/$isa/flags || echo -fno-sanitize=fuzzer-no-link >>build/objects/$isa/flags
done
for target; do ninja "build/fuzz_$target"; done

mkdir -p corpus/front_end corpus/calls
cp -n tests/diagnostics/*.rw corpus/front_end
awk -v RS= '{ print >("corpus/front_end/seed" NR); close("corpus/front_end/seed" NR) }' \
    tests/specs/*.rw tests/specs/parts/*.rw examples/*.rw
cd corpus
export ASAN_OPTIONS=malloc_context_size=0 # recording each allocation's stack halves the speed
for target; do
    "../build/fuzz_$target" -max_total_time="$seconds" -max_len=1500 -timeout=30 -print_final_stats=1 \
        -verbosity=0 -print_funcs=0 "$target"
done
