/* Calls on a context with a sharded axis. Every process must enter the hook equally often and with
 * equal sizes, so only what they have agreed on may decide when it is entered. */
#ifndef RW_SHARD_H
#define RW_SHARD_H

#include "context.h"
#include "validate.h"

/* This process's part in a call, or in one step of it. */
typedef struct rw_shard {
    const rw_processes *processes;
    int axis;
    bool ready;             /* the processes have told each other whether they have their memory */
    bool combines;          /* each fold's states go to the hook; otherwise a recipe carries them */
    int64_t longest, count; /* the largest shard's size; the elements reduced by all processes */
    int64_t first_index, index_strides[RW_MAX_RANK];
    char *scratch; /* RW_COMBINING_BYTES */
} rw_shard;

enum { RW_MESSAGE_BYTES = 32 << 10, RW_COMBINING_BYTES = 4 * RW_MESSAGE_BYTES };

/* agree.c. Each function that takes a status gives RW_OK only if all processes gave it that. */

/* Sets request->shard if the call reduces the sharded axis, and can. */
rw_status rw_validate_shard(rw_request *request, rw_shard *shard);
/* After validation: checks that the processes make the same call, and finds this one's place. */
rw_status rw_agree_on_call(const rw_request *request, rw_shard *shard, rw_status status);
/* Once a call has all of its memory or has failed, and before any store. Only the first counts. */
rw_status rw_get_ready(const rw_request *request, rw_status status);
/* Enters the hook. `spare` has room for as many bytes as `data`. */
rw_status rw_combine(const char *who, const rw_processes *processes, void *data, void *spare,
                     size_t bytes, rw_merge *merge, void *job);

/* states.c: merges a fold's states with those of the other processes. Each field has `count`. */
rw_status rw_combine_states(const rw_context *ctx, const rw_shard *shard, const rw_op *op,
                            const rw_program *program, const rw_stage *fold, char *const *fields,
                            int64_t count);

/* The elements that all processes together reduce into each result. */
static inline int64_t rw_whole_count(const rw_request *request)
{
    return request->shard ? request->shard->count : request->count;
}

#endif
