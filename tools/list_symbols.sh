#!/bin/sh
# Prints, between spaces, the names that an op's C symbol must not be. Only those that hold an
# underscore matter. Usage: list_symbols.sh COMPILER...
set -eu
{
    # What the C library declares where an op's function is declared
    printf '#include <%s.h>\n' math stdbool stddef stdint stdio stdlib string |
        "$@" -E -dD -P -x c - | grep -oE '\b[A-Za-z][A-Za-z0-9]*_\w+'
    # The runtime's public names, and those that it links
    grep -ohE '\b(rw|RW)_\w+' runtime/include/*.h runtime/include/rankwise/program.h \
        runtime/cuda/include/rankwise-cuda/launch.h
    grep -hE '^[a-z_]' runtime/*.h runtime/*/*.h | grep -vE '^(static|typedef|struct)' |
        grep -oE '\brw_\w+[([;]' | tr -d '([;'
    for table in movers converters copy_kernels; do
        printf "rw_${table}_%s\n" portable avx2 avx512 neon
    done
    # Keywords
    printf '%s\n' and_eq not_eq or_eq xor_eq char8_t char16_t char32_t co_await co_return co_yield \
        const_cast dynamic_cast reinterpret_cast static_cast static_assert thread_local typeof_unqual
} | LC_ALL=C sort -u | awk '{ printf " %s", $0 } END { print " " }'
