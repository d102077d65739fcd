/* Tiling: how a plan is cut into kernel calls.
 *
 * A panel is a box of results with everything that is reduced into them; one worker takes it
 * through every stage while it is in cache. A tile is a piece of a panel, and one kernel call.
 * A leaf is a run of tiles that is folded serially; leaves merge pairwise. In an op without axes
 * a panel is one tile. A panel of whole lines may go through its stages a strip of them at a time,
 * in windows a vector of them, or in a pipeline one after another.
 *
 * A reduction's bits depend on the form, the program and how the reduced axes are cut, so the
 * thread count has no say in those. */
#ifndef RW_CPU_TILING_H
#define RW_CPU_TILING_H

#include "caches.h"
#include "movers.h"
#include "plan.h"
#include "tuning.h"

/* What the lanes run along. */
typedef enum rw_form {
    RW_FORM_MAP,   /* the inner axis of an op without axes */
    RW_FORM_ALONG, /* a reduced axis */
    RW_FORM_ACROSS /* results */
} rw_form;

enum { RW_TILE_CYCLE = 8 };

typedef struct rw_cut {
    const rw_axis *axis;
    int64_t extent; /* of a tile; the last piece may be shorter */
    int64_t pieces;
    int loop; /* loop 0 may fuse several axes, of which only the outermost is ever cut */
} rw_cut;

typedef struct rw_tiling {
    const rw_request *request;
    const rw_program *program;
    rw_isa isa; /* the context's, or a lower one */
    const rw_tuning *tuning;
    rw_form form;
    int rank, lane_cuts;
    int fine_cuts; /* a map's next ones, along which transposed tensors have their runs */
    rw_cut cuts[RW_MAX_LOOPS]; /* in loop order */
    uint32_t reduced;          /* tensors: kept inputs and reduced results */
    uint32_t full;             /* the other tensors, unless they are empty */
    uint32_t packed;           /* tensors that kernels see as a copy in scratch */
    uint32_t phased;           /* those of them that are one row, which every row meets */
    rw_abreast abreast;
    bool pairs;       /* across, by the kernels for pairs */
    bool short_rows;  /* a map or a scan, by the kernel for those */
    bool windows;     /* across, by the one kernel that runs every stage */
    bool pipeline;    /* along, likewise */
    bool direct;      /* a bare fold keeps its states in the result, and needs no finish */
    bool outer_first; /* panels follow one another along the outermost axis, not along the lanes */
    bool fetched;     /* a later fold prefetches all that the next panel's first one reads */
    int spilling_loops; /* as in rw_tile */
    int64_t trail;      /* likewise */
    bool stream;
    int cached_tiles; /* of every RW_TILE_CYCLE, those that do not stream even so */

    /* A narrow matrix that is reduced down its columns, or that meets a row, is read as a wide one:
     * each of its rows is several of the real ones side by side. The last of the lanes' cuts runs
     * over those. A reduced result has that many copies, which merge after each fold. Otherwise 1.
     */
    int64_t copies;
    int64_t leftover_rows; /* real rows, after the last wide one */
    rw_axis widened[2];    /* the copies, and the wide rows */
    /* A short reduced axis inside one of results may be spread: it is the first cut, and each place
     * along it has a copy of the result too. Its size is 1 if there is none. */
    rw_axis spread;

    int64_t panels, results_per_panel;
    int64_t tiles, tiles_per_leaf, leaves; /* in a panel */
    int64_t strip;                         /* results in each; 0 if a panel goes as a whole */
    int strip_cut;                         /* the only one of results that a panel extends along */
    int workers;
    /* With few panels the workers share a batch of them, a chunk of leaves at a time. A batch has
     * no more panels than there are workers. With many panels there are 0 chunks. */
    int64_t batch, chunks, leaves_per_chunk;
} rw_tiling;

void rw_make_tiling(const rw_request *request, const rw_plan *plan, rw_isa isa, int threads,
                    rw_tiling *tiling);

/* Whether a dense map has enough short rows to be worth a plan, which may fuse them. */
bool rw_may_fuse_rows(int64_t elements, int64_t row);

static inline uint32_t input_tensors(const rw_request *request)
{
    return RW_BIT(request->op->input_count) - 1;
}

static inline uint32_t full_results(const rw_tiling *tiling)
{
    return tiling->full & ~input_tensors(tiling->request);
}

static inline bool rw_has_short_rows(const rw_program *program, rw_isa isa)
{
    return program->short_rows.lane_bytes && rw_movers_for(isa)->short_rows;
}

/* On some cores, many rows gain less by aligned stores than it costs to align them; but not if an
 * input's row has been copied to suit such stores. */
static inline bool rw_may_split_stores(int64_t rows, bool has_copied_row)
{
    enum { MANY = 32 };
    return rows >= MANY && !has_copied_row && rw_cache_filling.splits_stores;
}

/* Whether a map is faster by its kernel for short rows, which aligns no store and takes one vector
 * in a step. So rows may be longer if they are aligned already, or if it may split its stores. */
static inline bool rw_are_short_rows(const rw_program *program, rw_isa isa, int64_t length,
                                     bool may_split, const void *result)
{
    enum { LONGEST = 8 * RW_CACHE_LINE };
    const rw_tuning *tuning = rw_tuning_for(isa);
    const int64_t bytes = length * program->short_rows.lane_bytes;
    const bool aligned = ((uintptr_t)result | (uintptr_t)bytes) % RW_CACHE_LINE == 0;
    return bytes < (aligned     ? tuning->short_row.aligned
                    : may_split ? tuning->short_row.split
                                : LONGEST) &&
           rw_has_short_rows(program, isa);
}

static inline bool rw_has_copies(const rw_tiling *tiling)
{
    return tiling->copies > 1 || tiling->spread.size > 1;
}

static inline bool rw_runs_over_copies(const rw_tiling *tiling, int c)
{
    return (c == 0 && tiling->spread.size > 1) ||
           (c == tiling->lane_cuts - 1 && tiling->copies > 1);
}

/* The elements of a tile along its lanes. */
int64_t rw_row_length(const rw_tiling *tiling);

/* Whether the packed copy of tensor `t` extends along a cut. */
bool rw_packs_along(const rw_tiling *tiling, int t, const rw_cut *cut);

#endif
