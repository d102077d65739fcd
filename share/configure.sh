#!/bin/sh
# Records the C compiler ($CC, $CFLAGS, $CC_FOR_BUILD) and what it offers, for Ninja's rules to use.
# Usage: configure.sh DIRECTORY. A file is rewritten only if it changes.
set -eu
directory=$1
. "$(dirname "$0")/record.sh"
chosen=${CC:-cc}
# The generator alone decides where a product fuses, so that every path rounds alike.
options="-std=c11 -D_DEFAULT_SOURCE -O2 -fPIC -Wall -Wextra ${CFLAGS:-} -ffp-contract=off -fno-math-errno"

record cc "exec $chosen $options \"\$@\""
compile() {
    sh "$directory/cc" "$@" 2>/dev/null
}
if ! echo 'int main(void) { return 0; }' | sh "$directory/cc" -x c - -o "$directory/probe"; then
    echo "configure.sh: error: this compiler does not work: $chosen ${CFLAGS:-}" >&2
    rm "$directory/cc"
    exit 1
fi

# In a cross build, the generator runs on this machine.
record host_cc "exec ${CC_FOR_BUILD:-$chosen} $options \"\$@\""

# Prints flags that only tune the compiler, if it knows them.
tuning() {
    if echo | compile -Werror "$@" -x c -c - -o "$directory/probe.o"; then echo "$@"; fi
}

# One manifest serves every architecture: an instruction set of another compiles to nothing.
portable='' avx2='' avx512=''
if echo | compile -x c -dM -E - | grep -q __x86_64__; then
    # Kernels are vector code already, with their common values shared. These passes would take
    # a quarter of the time to compile them, and find next to nothing.
    lean="-fno-tree-vectorize $(tuning -fno-tree-pta -fno-tree-vrp -fno-tree-pre -fno-tree-fre \
        -fno-code-hoisting -fno-tree-bit-ccp -fno-ipa-icf -fno-ipa-modref -fno-tree-dse -fno-dse \
        -fno-tree-sink -fno-tree-copy-prop -fno-aggressive-loop-optimizations -fno-crossjumping \
        -fno-tree-tail-merge)"
    # Only CPUs without AVX2 run these, so they are built more quickly still.
    portable="-O1 $lean $(tuning -fno-tree-dominator-opts -fno-ivopts -fno-guess-branch-probability \
        -fira-region=one -fno-tree-reassoc -fno-tree-slsr -fno-thread-jumps)"
    # A core without AVX-512 looks too little ahead to overlap long chains, such as exp's, by itself.
    # So instructions are scheduled before they get registers, and not after. None may leave its
    # branch: a result's prefetch would stall the streaming stores of the other one. The expensive
    # optimisations only serve to keep AVX-512's masks in their own registers.
    avx2="-mavx2 -mfma -mf16c $lean $(tuning -fschedule-insns -fsched-pressure -fno-schedule-insns2 \
        -fno-sched-interblock -fno-expensive-optimizations)"
    # A core with it reorders them better by itself.
    avx512="-mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mbmi2 $lean $(tuning -fno-schedule-insns2)"
elif echo | compile -x c -dM -E - | grep -q __aarch64__; then
    portable=-O1 # every such CPU has NEON
fi
record portable/flags "-DRW_BUILD_PORTABLE $portable"
record avx2/flags "-DRW_BUILD_AVX2 $avx2"
record avx512/flags "-DRW_BUILD_AVX512 $avx512"
record neon/flags '-DRW_BUILD_NEON'
for isa in portable avx2 avx512 neon; do
    record $isa/simd.h '#include <rankwise/simd.h>'
done

# The OpenMP library is named outright where possible, so that any compiler can link the result.
openmp='-U_OPENMP' libraries='-lm -pthread'
if printf '#include <omp.h>\nint main(void) {\n#pragma omp parallel\nomp_get_thread_num();\n}\n' |
    compile -fopenmp -x c -c - -o "$directory/probe.o"; then
    for library in -lgomp -l:libomp.so.5 -fopenmp; do
        if compile "$directory/probe.o" $library -o "$directory/probe"; then
            openmp=-fopenmp libraries="$library $libraries"
            break
        fi
    done
fi
for flag in ${CFLAGS:-}; do
    case $flag in -fsanitize=* | --coverage) libraries="$libraries $flag" ;; esac
done
record openmp.flags "$openmp"
record link.flags "$libraries"
rm -f "$directory/probe" "$directory/probe.o"

if ! eval "${NVCC:-nvcc} --version" >/dev/null 2>&1; then
    echo 'note: nvcc was not found, so the CUDA library is skipped'
fi
