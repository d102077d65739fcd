#include "caches.h"

#include "numbers.h"

#include <unistd.h>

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
