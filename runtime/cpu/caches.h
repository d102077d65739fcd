/* This machine's caches: their sizes, and how they are best filled. These decide only what changes
 * no bit of a result. */
#ifndef RW_CPU_CACHES_H
#define RW_CPU_CACHES_H

#include <rankwise/program.h>
#include <stdbool.h>
#include <stdint.h>

/* Bytes to prefetch ahead of what is in the second cache, or is about to be written. */
enum { RW_NEARBY = 1024 };

typedef struct rw_caches {
    int64_t first, second; /* bytes, of each core */
    int64_t last;          /* bytes that a call may expect of the shared cache */
} rw_caches;

typedef struct rw_prefetching {
    int ahead_abreast;  /* bytes to prefetch in each of the rows that are read side by side */
    bool leaves_runs;   /* any prefetch or strip slows a run, even one of results */
    bool primes;        /* a long run is read faster by rw_prime_pages */
    bool minds_splits;  /* only a few loads that span two lines can miss the first cache at once */
    bool looks_close;   /* only about a dozen lines of any kind can, prefetched ones too */
    bool splits_stores; /* those that span two lines cost less than aligning a middling row */
    bool outruns_wakes; /* in its own caches it is twice as fast, but wakes a thread no sooner */
} rw_prefetching;

/* Set at start-up. Only tests change them. */
extern rw_caches rw_cache_bytes;
extern rw_prefetching rw_cache_filling;

/* Tensors of up to this stay in the last cache, whoever else uses it. */
static inline int64_t rw_near_bytes(void)
{
    return rw_cache_bytes.last / 4;
}

/* Those of up to this may stay there from one call to the next. No program has all of it. */
static inline int64_t rw_kept_bytes(void)
{
    return rw_cache_bytes.last * 5 / 8;
}

/* A map's steps align to its result. This is where in a line an input would then best start. */
static inline uintptr_t rw_best_phase(int size, const void *result, int result_size)
{
    return ((uintptr_t)result >> __builtin_ctz(result_size)) * size % RW_CACHE_LINE;
}

enum { RW_SHADOW = 512, RW_ROW_SLACK = RW_SHADOW + RW_CACHE_LINE };

/* Where to put a copy of a row that a result's rows all meet, at most RW_ROW_SLACK into `room`. It
 * is in phase, and not just before them in a page, where its loads would wait for their stores. */
static inline char *rw_place_row(char *room, int size, const void *result, int result_size)
{
    char *row = room + (rw_best_phase(size, result, result_size) - (uintptr_t)room) % RW_CACHE_LINE;
    return ((uintptr_t)result - (uintptr_t)row - 1) % RW_PAGE < RW_SHADOW ? row + RW_SHADOW : row;
}

/* Whether a cheap map had better prefetch an input. One that starts elsewhere has loads that span
 * two lines, which are slow unless those are in the first cache. */
static inline bool rw_should_fetch(const void *input, int64_t count, int size, const void *result,
                                   int result_size)
{
    return rw_cache_filling.minds_splits && size >= result_size &&
           count >= rw_cache_bytes.first / 2 >> __builtin_ctz(size) &&
           (uintptr_t)input % RW_CACHE_LINE != rw_best_phase(size, result, result_size);
}

/* Whether a program of this cost is fastest if nothing breaks into its reading of `size`-byte
 * elements. The hardware goes ahead only while a kernel reads on, which a costly one does not. */
static inline bool rw_reads_best_undisturbed(int64_t cost, int64_t size)
{
    enum { MOST_COST_PER_BYTE = 12 };
    return rw_cache_filling.leaves_runs && cost <= MOST_COST_PER_BYTE * size;
}

#endif
