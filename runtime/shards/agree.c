/* How the processes come to make the same call, or to refuse it together. */
#include "numbers.h"
#include "shape.h"
#include "shard.h"

#include <string.h>

static const char *const topics[] = {"ops", "axes", "dtypes", "shapes off the sharded axis",
                                     "params"};
enum { OPS, AXES, DTYPES, SHAPES, PARAMS, TOPICS };

/* What some processes say of a call. */
typedef struct ballot {
    uint64_t digests[TOPICS];
    int64_t total, longest; /* of their shards */
    uint32_t disputed;      /* a bit for each topic */
    rw_status status;       /* of the first that refuses it */
    int refuser, unused;
} ballot;

rw_status rw_combine(const char *who, const rw_processes *processes, void *data, void *spare,
                     size_t bytes, rw_merge *merge, void *job)
{
    if (!processes->combine(processes->user, data, spare, bytes, merge, job))
        return RW_FAIL(RW_ERR_DEVICE, who, "the exchange with the other processes failed");
    return RW_OK;
}

/* ---- Voting ---- */

static void merge_ballots(void *job, void *into, const void *later)
{
    (void)job;
    ballot a, b;
    memcpy(&a, into, sizeof a);
    memcpy(&b, later, sizeof b);
    a.disputed |= b.disputed;
    for (int topic = 0; topic < TOPICS; topic++)
        a.disputed |= a.digests[topic] != b.digests[topic] ? RW_BIT(topic) : 0;
    a.total = b.total > INT64_MAX - a.total ? INT64_MAX : a.total + b.total;
    a.longest = rw_most(a.longest, b.longest);
    a.refuser = a.status ? a.refuser : b.refuser;
    a.status = a.status ? a.status : b.status;
    memcpy(into, &a, sizeof a);
}

/* Each byte is zero in all processes but one. */
static void merge_bytes(void *bytes, void *into, const void *later)
{
    for (size_t i = 0; i < *(const size_t *)bytes; i++)
        ((unsigned char *)into)[i] |= ((const unsigned char *)later)[i];
}

static rw_status pass_on_refusal(const char *who, const rw_processes *processes, rw_status own,
                                 const ballot *all)
{
    rw_phrase reason = {""}, spare;
    if (all->refuser == processes->number)
        rw_phrase_add(&reason, "%s", rw_last_error());
    RW_TRY(rw_combine(who, processes, &reason, &spare, sizeof reason, merge_bytes,
                      &(size_t){sizeof reason}));
    if (own != all->status)
        rw_set_error(who, "process %d refused the call: %s", all->refuser, reason.text);
    return all->status;
}

static rw_status vote(const char *who, const rw_processes *processes, rw_status own, ballot *cast)
{
    ballot spare;
    cast->status = own;
    cast->refuser = processes->number;
    RW_TRY(rw_combine(who, processes, cast, &spare, sizeof spare, merge_ballots, NULL));
    return cast->status ? pass_on_refusal(who, processes, own, cast) : RW_OK;
}

rw_status rw_get_ready(const rw_request *request, rw_status status)
{
    rw_shard *shard = request->shard;
    if (!shard || shard->ready)
        return status;
    shard->ready = true;
    return vote(request->op->name, shard->processes, status, &(ballot){.total = 0});
}

/* ---- The call ---- */

static bool selects_along_reduced_axes(const rw_variant *variant)
{
    bool selects = false;
    for (int s = 0; variant->recipes && s < variant->recipes->step_count; s++)
        selects |= variant->recipes->steps[s].kind >= RW_STEP_NTH &&
                   variant->recipes->steps[s].along == RW_ALONG_REDUCED_AXES;
    return selects;
}

rw_status rw_validate_shard(rw_request *request, rw_shard *shard)
{
    const rw_op *op = request->op;
    const int rank = request->domain.rank, given = shard->axis;
    if (given < -rank || given >= rank)
        return RW_FAIL(RW_ERR_AXIS, op->name, "the context shards axis %d, but the domain is %s",
                       given, rw_shape_phrase(rank, request->domain.sizes).text);
    shard->axis += given < 0 ? rank : 0;
    if (!(request->reduced_axes & RW_BIT(shard->axis)))
        return RW_OK;
    if (op->scans || selects_along_reduced_axes(request->variant))
        return RW_FAIL(RW_ERR_AXIS, op->name, "cannot %s along axis %d, which is sharded",
                       op->scans ? "scan" : "select", given);
    if (request->stretched_axes & RW_BIT(shard->axis))
        return RW_FAIL(RW_ERR_SHAPE, op->name, "%s is stretched along axis %d, which is sharded",
                       op->inputs[op->gradient.input].name, given);
    if (request->device != RW_CPU)
        return RW_FAIL(RW_ERR_DEVICE, op->name, "only tensors on the CPU can be sharded");
    request->shard = shard;
    return RW_OK;
}

/* FNV-1a, a word at a time. */
static void digest(ballot *cast, int topic, int64_t word)
{
    uint64_t *hash = &cast->digests[topic];
    *hash = (*hash ^ *hash >> 32 ^ (uint64_t)word) * 0x100000001B3U + 1;
}

static void describe_call(const rw_request *request, ballot *cast)
{
    const rw_op *op = request->op;
    const int sharded = request->shard->axis;
    cast->total = cast->longest = request->domain.sizes[sharded];
    digest(cast, AXES, sharded);
    digest(cast, AXES, request->reduced_axes);
    digest(cast, DTYPES, request->variant - op->variants);
    for (int t = 0; t < op->input_count; t++) {
        const int rank = request->domain.rank + op->inputs[t].cores.rank;
        digest(cast, DTYPES, request->tensors[t]->dtype);
        for (int axis = 0; axis < rank && t < rw_first_cotangent(op); axis++)
            digest(cast, SHAPES,
                   axis == sharded ? 0 : rw_size_along(request->tensors[t], rank, axis));
    }
    for (int p = 0; p < op->param_count; p++)
        digest(cast, PARAMS,
               op->params[p].dtype == RW_BOOL ? request->params[p].boolean
                                              : request->params[p].i64);
}

/* The sum of the earlier processes' shards. They are listed so many at a time. */
static rw_status find_start(const rw_request *request, int64_t *start)
{
    enum { LISTED = 256 };
    const rw_shard *shard = request->shard;
    const int own = shard->processes->number, count = shard->processes->count;
    for (int first = 0; first < count; first += LISTED) {
        int64_t sizes[LISTED] = {0}, spare[LISTED];
        size_t bytes = (size_t)rw_least(LISTED, count - first) * sizeof *sizes;
        if (own >= first && own - first < LISTED)
            sizes[own - first] = request->domain.sizes[shard->axis];
        RW_TRY(rw_combine(request->op->name, shard->processes, sizes, spare, bytes, merge_bytes,
                          &bytes));
        for (int i = 0; i < LISTED && first + i < own; i++)
            *start += sizes[i];
    }
    return RW_OK;
}

static rw_status take_place(const rw_request *request, const ballot *all)
{
    const char *who = request->op->name;
    rw_shard *shard = request->shard;
    rw_shape whole = request->domain;
    whole.sizes[shard->axis] = all->total;
    int64_t size, start = 0;
    RW_TRY(rw_check_shape(who, "the domain of all shards", whole.rank, whole.sizes, &size));
    if (all->total == 0 && request->variant->nonempty)
        return RW_FAIL(RW_ERR_SHAPE, who, "cannot reduce zero elements: every shard is empty");
    shard->longest = all->longest;
    shard->count = 1;
    for (int axis = whole.rank - 1; axis >= 0; axis--) {
        shard->index_strides[axis] = shard->count;
        shard->count *= request->reduced_axes & RW_BIT(axis) ? whole.sizes[axis] : 1;
    }
    if (request->variant->in_order)
        RW_TRY(find_start(request, &start));
    shard->first_index = start * shard->index_strides[shard->axis];
    return RW_OK;
}

rw_status rw_agree_on_call(const rw_request *request, rw_shard *shard, rw_status status)
{
    const char *who = request->op->name;
    ballot cast = {.total = 0};
    for (const char *c = who; *c; c++)
        digest(&cast, OPS, *c);
    if (status == RW_OK && request->shard)
        describe_call(request, &cast);
    RW_TRY(vote(who, shard->processes, status, &cast));
    RW_EACH_BIT(topic, cast.disputed)
        return RW_FAIL(topic == AXES     ? RW_ERR_AXIS
                       : topic == DTYPES ? RW_ERR_DTYPE
                       : topic == SHAPES ? RW_ERR_SHAPE
                                         : RW_ERR_ARGUMENT,
                       who, "the processes give different %s", topics[topic]);
    return request->shard ? take_place(request, &cast) : RW_OK;
}
