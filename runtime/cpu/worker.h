/* A worker: one thread's view of a call. It moves from tile to tile, and runs kernels there. */
#ifndef RW_CPU_WORKER_H
#define RW_CPU_WORKER_H

#include "layout.h"
#include "pack.h"

/* What all workers of a call share. */
typedef struct rw_job {
    rw_tiling tiling;
    rw_layout layout;
    rw_kernel *const *kernels;
    const rw_movers *movers;
    char *scratch;
    /* The stages to run end here. A sharded call runs them again for each fold, which saves its
     * states for all results. The folds that are `combined` then only load theirs. */
    const rw_stage *end, *combined;
    char *states[RW_MAX_PORTS]; /* by port */
} rw_job;

typedef struct rw_worker {
    const rw_job *job;
    char *scratch; /* its own part */
    int host;
    char *panel_scratch; /* the host's part */
    int64_t panel;
    int64_t results; /* in the current panel, with any holes between them */
    int64_t starts[RW_MAX_LOOPS], extents[RW_MAX_LOOPS]; /* of the current tile, by cut */
    uint32_t short_cuts;                                 /* cuts that are at a short last piece */
    struct {
        char *copy;
        const void *from;
        uint32_t short_cuts;
    } packed[RW_MAX_TENSORS]; /* each packed tensor, and what an input holds now */
    rw_tile tile;
    rw_port ports[RW_MAX_PORTS];
    uint32_t boxed;               /* the packed tensors that have a box */
    rw_box boxes[RW_MAX_TENSORS]; /* of a tile with no short cut, as most are */
} rw_worker;

/* The panel's buffers are with worker `host`, which is another only if the panel is shared. */
void rw_start_worker(rw_worker *worker, const rw_job *job, int number, int host);

void rw_enter_panel(rw_worker *worker, int64_t panel);

/* Runs a pass's kernel on one tile of the current panel. */
void rw_run_tile(rw_worker *worker, const rw_stage *stage, int kernel, int64_t tile);

/* These run every stage on the current panel: a strip at a time, or in the one kernel for windows
 * or a pipeline. */
void rw_run_strips(rw_worker *worker);
void rw_run_at_once(rw_worker *worker);

/* Makes the current panel of the result the place of a bare fold's states. */
void rw_aim_at_result(rw_worker *worker, const rw_stage *stage);

/* Runs a finish or merge kernel on the current panel's results. */
void rw_run_on_results(rw_worker *worker, uint32_t tensors, int kernel);

#endif
