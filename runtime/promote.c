/* Promotion: which variant of an op serves a call's dtypes. */
#include "dtype.h"
#include "validate.h"

static bool mixes_signed_with_u64(uint32_t dtypes)
{
    return (dtypes & RW_SIGNED_DTYPES) && (dtypes & RW_BIT(RW_U64));
}

/* The dtypes that inputs of one type variable can all become. */
static uint32_t promotions(uint32_t given)
{
    uint32_t targets = ~UINT32_C(0);
    RW_EACH_BIT(dtype, given)
        targets &= rw_dtype_table[dtype].safe_casts;
    if (given & (RW_FLOAT_DTYPES | RW_COMPLEX_DTYPES))
        return targets;
    return mixes_signed_with_u64(given) ? 0 : targets & ~RW_HALF_DTYPES;
}

static uint32_t group_dtypes(const rw_op *op, const rw_dtype *dtypes, int input)
{
    uint32_t given = 0;
    for (int t = 0; t < op->input_count; t++)
        if (op->inputs[t].group == op->inputs[input].group)
            given |= RW_BIT(dtypes[t]);
    return given;
}

/* The dtypes that an input can become. */
static uint32_t targets_of(const rw_op *op, const rw_dtype *dtypes, int input)
{
    rw_casts casts = op->inputs[input].casts;
    if (casts == RW_CASTS_PROMOTED)
        return promotions(group_dtypes(op, dtypes, input));
    rw_dtype dtype = dtypes[input];
    const bool real = RW_BIT(dtype) & RW_REAL_DTYPES;
    if (casts == RW_CASTS_ANY)
        return RW_COMPLEX_DTYPES | (real ? RW_REAL_DTYPES : 0);
    return rw_dtype_table[dtype].safe_casts | (real ? RW_FLOAT_DTYPES : 0);
}

const rw_variant *rw_find_variant(const rw_op *op, const rw_dtype *input_dtypes)
{
    if (!op || !input_dtypes)
        return NULL;
    const int input_count = op->input_count;
    for (int t = 0; t < input_count; t++)
        if (!rw_is_dtype(input_dtypes[t]))
            return NULL;
    uint32_t targets[RW_MAX_TENSORS];
    for (int t = 0; t < input_count; t++) {
        int group = op->inputs[t].group;
        targets[t] = group < t ? targets[group] : targets_of(op, input_dtypes, t);
    }
    for (int v = 0; v < op->variant_count; v++) {
        int t = 0;
        while (t < input_count && (targets[t] & RW_BIT(op->variants[v].dtypes[t])))
            t++;
        if (t == input_count)
            return &op->variants[v];
    }
    return NULL;
}

static rw_phrase list_dtypes(uint32_t dtypes)
{
    rw_phrase phrase = {""};
    RW_EACH_BIT(dtype, dtypes) {
        const char *separator = !phrase.text[0] ? "" : dtypes >> dtype == 1 ? " or " : ", ";
        rw_phrase_add(&phrase, "%s%s", separator, rw_dtype_table[dtype].name);
    }
    return phrase;
}

static rw_status refuse_inputs(const rw_op *op, const rw_dtype *dtypes)
{
    rw_phrase given = {""};
    for (int t = 0; t < op->input_count; t++)
        rw_phrase_add(&given, "%s%s is %s", t ? ", " : "", op->inputs[t].name,
                      rw_dtype_name(dtypes[t]));
    for (int t = 0; t < op->input_count; t++) {
        uint32_t taken = 0, targets = targets_of(op, dtypes, t);
        for (int v = 0; v < op->variant_count; v++)
            taken |= RW_BIT(op->variants[v].dtypes[t]);
        if (!(taken & targets))
            return RW_FAIL(RW_ERR_DTYPE, op->name, "%s; the op takes %s as %s%s", given.text,
                           op->inputs[t].name, list_dtypes(taken).text,
                           targets ? "" : ", and no dtype holds both a signed integer and u64");
    }
    rw_phrase taken = {""};
    for (int v = 0; v < op->variant_count; v++)
        for (int t = 0; t < op->input_count; t++)
            rw_phrase_add(&taken, "%s%s%s", t ? ", " : " (",
                          rw_dtype_name(op->variants[v].dtypes[t]),
                          t + 1 == op->input_count ? ")" : "");
    return RW_FAIL(RW_ERR_DTYPE, op->name, "%s; the op takes%s", given.text, taken.text);
}

/* The first given result that does not have the variant's dtype, or -1. */
static int mismatched_result(const rw_request *request, const rw_variant *variant)
{
    for (int t = request->op->input_count; t < request->tensor_count; t++)
        if (rw_is_given(request, t) && request->tensors[t]->dtype != variant->dtypes[t])
            return t;
    return -1;
}

static bool same_inputs(const rw_op *op, const rw_variant *a, const rw_variant *b)
{
    for (int t = 0; t < op->input_count; t++)
        if (a->dtypes[t] != b->dtypes[t])
            return false;
    return true;
}

/* Variants that differ only in their results stand together, the default first. */
static rw_status choose_by_results(rw_request *request, const rw_variant *first)
{
    const rw_op *op = request->op;
    request->variant = first;
    int wrong = mismatched_result(request, first);
    if (wrong < 0)
        return RW_OK;
    uint32_t offered = RW_BIT(first->dtypes[wrong]);
    const rw_variant *end = op->variants + op->variant_count;
    while (++request->variant < end && same_inputs(op, first, request->variant)) {
        if (mismatched_result(request, request->variant) < 0)
            return RW_OK;
        offered |= RW_BIT(request->variant->dtypes[wrong]);
    }
    return RW_FAIL(RW_ERR_DTYPE, op->name, "%s is %s, but the result for these inputs is %s",
                   rw_tensor_name(op, wrong), rw_dtype_name(request->tensors[wrong]->dtype),
                   list_dtypes(offered).text);
}

rw_status rw_choose_variant(rw_request *request)
{
    const rw_op *op = request->op;
    rw_dtype dtypes[RW_MAX_TENSORS];
    dtypes[0] = RW_NO_DTYPE; /* an op may have no inputs */
    for (int t = 0; t < op->input_count; t++)
        dtypes[t] = request->tensors[t]->dtype;
    const rw_variant *first = rw_find_variant(op, dtypes);
    return first ? choose_by_results(request, first) : refuse_inputs(op, dtypes);
}
