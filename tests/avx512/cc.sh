#!/bin/sh
# A compiler for which every CPU has AVX-512. The kernels for it get the intrinsics beside this file.
set -eu
here=$(dirname "$0")
for argument; do
    shift
    case $argument in
    @*/avx512/flags) set -- "$@" -DRW_BUILD_AVX512 -isystem "$here" -O1 -mavx2 -mfma -mf16c -Wno-psabi ;;
    *) set -- "$@" "$argument" ;;
    esac
done
exec cc '-D__builtin_cpu_supports(feature)=1' "$@"
