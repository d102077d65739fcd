/* Validation: decides whether a call is sound, and what it means. It writes to no tensor. */
#ifndef RW_VALIDATE_H
#define RW_VALIDATE_H

#include "tensor.h"

#include <rankwise/recipe.h>

typedef struct rw_request {
    const rw_op *op;
    const rw_scalar *params;
    int tensor_count;
    const rw_tensor *tensors[RW_MAX_TENSORS]; /* the inputs, then the results */
    rw_footprint footprints[RW_MAX_TENSORS];
    uint32_t new_results; /* tensors that are RW_NEW, and so have no footprint */
    uint32_t lacking;     /* results and cotangents that are without their reduced axes */

    const rw_variant *variant;
    rw_device device; /* that of the first tensor that is not on the CPU, if one is */
    rw_shape domain;
    uint32_t reduced_axes;
    uint32_t stretched_axes; /* those that a gradient's recipe must sum */
    bool keepdims;
    int64_t domain_size; /* elements in the domain */
    int64_t count;       /* elements reduced into each result */
    int64_t core_sizes[RW_MAX_CORES];
    const rw_recipe *recipe; /* NULL if the variant has programs */
    struct rw_shard *shard;  /* NULL unless a reduced axis is sharded */
} rw_request;

/* Checks everything about a call that does not depend on where its data is. `shard` may be NULL. */
rw_status rw_validate_call(rw_request *request, const rw_op *op, rw_tensor *const *results,
                           const rw_tensor *const *inputs, const rw_scalar *params,
                           const rw_axes *axes, struct rw_shard *shard);

/* placement.c: checks each tensor's device and pointer, and overlap. Gives the inputs that must be
 * copied before any store. */
rw_status rw_validate_data(rw_context *ctx, const rw_request *request, uint32_t *endangered_inputs);

/* Checks that the request's device can run it: that the tensors are all there, scalar inputs on the
 * CPU aside, and that the op has kernels for it. */
rw_status rw_validate_device(const rw_request *request);

/* Makes an RW_NEW tensor what the result that is tensor `t` becomes, without its data. */
void rw_describe_result(const rw_request *request, int t, rw_tensor *result);

/* Sets request->variant from the tensors' dtypes. */
rw_status rw_choose_variant(rw_request *request);

/* cores.c: sets request->core_sizes from the inputs and params. */
rw_status rw_find_core_sizes(rw_request *request);
/* Checks those against the reduced axes, and sets request->recipe. */
rw_status rw_choose_recipe(rw_request *request);

static inline bool rw_is_given(const rw_request *request, int t)
{
    return !(request->new_results >> t & 1);
}

/* Whether tensor `t` is a gradient's result, which is shaped and aligned as an input is. */
static inline bool rw_is_gradient(const rw_op *op, int t)
{
    return op->gradient.of && t == op->input_count;
}

static inline const rw_cores *rw_cores_of(const rw_op *op, int t)
{
    return t < op->input_count ? &op->inputs[t].cores : &op->results[t - op->input_count].cores;
}

/* The inputs before it make the domain. It sets the shapes of the tensors from it on. */
static inline int rw_first_cotangent(const rw_op *op)
{
    return op->input_count - op->gradient.cotangent_count;
}

/* How many of a given tensor's axes belong to the domain. */
static inline int rw_domain_rank(const rw_request *request, int t)
{
    return request->tensors[t]->rank - rw_cores_of(request->op, t)->rank;
}

static inline const char *rw_tensor_name(const rw_op *op, int t)
{
    return t < op->input_count ? op->inputs[t].name : op->results[t - op->input_count].name;
}

/* Whether tensor `t` has one element per reduced result: a kept input or a reduced result. */
static inline bool rw_is_reduced(const rw_op *op, int t)
{
    return t < op->input_count ? op->inputs[t].kept : op->results[t - op->input_count].reduced;
}

#endif
