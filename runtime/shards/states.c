/* Merging states across processes. A message has one array for each field, for a run of results. */
#include "dtype.h"
#include "shard.h"

#include <string.h>

typedef struct message {
    const rw_stage *fold;
    rw_kernel *merge;
    int64_t results;
    int sizes[RW_MAX_PORTS]; /* by field */
    char *pairs;             /* room for two messages */
} message;

/* Arrays start on a multiple of the widest field's size. */
static size_t room_of(const message *sent, int field)
{
    return (size_t)rw_round_up(sent->results * sent->sizes[field], sizeof(int64_t));
}

/* The kernel finds each field's second state right after its first. */
static void merge_messages(void *job, void *into, const void *later)
{
    const message *sent = job;
    const int count = sent->fold->state_count;
    rw_port ports[RW_MAX_PORTS] = {0}, *states = ports + sent->fold->first_state;
    size_t offset = 0;
    for (int f = 0; f < count; offset += room_of(sent, f++)) {
        const size_t bytes = (size_t)(sent->results * sent->sizes[f]);
        char *pair = sent->pairs + 2 * offset;
        memcpy(pair, (char *)into + offset, bytes);
        memcpy(pair + bytes, (const char *)later + offset, bytes);
        states[f] = (rw_port){.data = pair};
    }
    sent->merge(&(rw_tile){.sizes = {sent->results}, .second_state = sent->results}, ports);
    offset = 0;
    for (int f = 0; f < count; offset += room_of(sent, f++))
        memcpy((char *)into + offset, states[f].data, (size_t)(sent->results * sent->sizes[f]));
}

/* Copies the results from `first` on into a message, or back. Gives its size. */
static size_t copy_fields(const message *sent, char *const *fields, int64_t first, char *data,
                          bool back)
{
    size_t offset = 0;
    for (int f = 0; f < sent->fold->state_count; offset += room_of(sent, f++)) {
        char *own = fields[f] + first * sent->sizes[f];
        if (!back)
            memset(data + offset, 0, room_of(sent, f));
        memcpy(back ? own : data + offset, back ? data + offset : own,
               (size_t)(sent->results * sent->sizes[f]));
    }
    return offset;
}

rw_status rw_combine_states(const rw_context *ctx, const rw_shard *shard, const rw_op *op,
                            const rw_program *program, const rw_stage *fold, char *const *fields,
                            int64_t count)
{
    char *data = shard->scratch, *spare = data + RW_MESSAGE_BYTES;
    message sent = {fold, op->kernels->by_isa[ctx->isa][fold->map],
                    .pairs = spare + RW_MESSAGE_BYTES};
    const rw_buffer *states =
        &program->buffers[fold->first_state - op->input_count - op->result_count];
    int bytes_per_result = 0;
    for (int f = 0; f < fold->state_count; f++)
        bytes_per_result += sent.sizes[f] = rw_dtype_table[states[f].dtype].size;
    const int64_t most = RW_MESSAGE_BYTES / rw_most(bytes_per_result, 1) / 8 * 8;
    for (int64_t first = 0; first < count; first += most) {
        sent.results = rw_least(most, count - first);
        const size_t bytes = copy_fields(&sent, fields, first, data, false);
        RW_TRY(rw_combine(op->name, shard->processes, data, spare, bytes, merge_messages, &sent));
        copy_fields(&sent, fields, first, data, true);
    }
    return RW_OK;
}
