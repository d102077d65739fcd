#include "caches.h"

#include "numbers.h"

#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

/* A modest server's, for where the C library does not tell. */
rw_caches rw_cache_bytes = {32 << 10, 512 << 10, 32 << 20};

#ifdef _SC_LEVEL1_DCACHE_SIZE
static int64_t size_or(int name, int64_t otherwise)
{
    const long bytes = sysconf(name);
    return bytes > 0 ? bytes : otherwise;
}

__attribute__((constructor)) static void read_cache_sizes(void)
{
    rw_caches *known = &rw_cache_bytes;
    known->first = size_or(_SC_LEVEL1_DCACHE_SIZE, known->first);
    known->second = size_or(_SC_LEVEL2_CACHE_SIZE, known->second);
    /* A larger figure is that of a whole socket, whose other cores have their own use for it. */
    known->last = rw_least(size_or(_SC_LEVEL3_CACHE_SIZE, known->last), known->last);
}
#endif

/* Intel's, for every core but those below. */
rw_prefetching rw_cache_filling = {.ahead_abreast = 1536,
                                   .primes = true,
                                   .minds_splits = true,
                                   .looks_close = true,
                                   .splits_stores = true};

#ifdef __x86_64__
/* Zen 3 and Zen 4 are family 25, and only Zen 4 has AVX-512. Zen 5 is family 26. */
__attribute__((constructor)) static void recognise_core(void)
{
    enum { FAMILY_BITS = 0xFF00F00, AMD_FAMILY_25 = 0xA00F00, AMD_FAMILY_26 = 0xB00F00 };
    unsigned signature = 0, unused;
    __get_cpuid(1, &signature, &unused, &unused, &unused);
    __builtin_cpu_init();
    if ((signature & FAMILY_BITS) == AMD_FAMILY_25)
        rw_cache_filling = (rw_prefetching){.ahead_abreast = 128,
                                            .leaves_runs = __builtin_cpu_supports("avx512f")};
    if ((signature & FAMILY_BITS) == AMD_FAMILY_26)
        rw_cache_filling = (rw_prefetching){.ahead_abreast = 1536, .outruns_wakes = true};
}
#endif
