#include "reference.h"

#include "primitives.h"

#include <stdlib.h>
#include <string.h>

/* A kernel merges in another order, and some hundreds of elements in a row. This many roundings
 * for each level of the reference's pairwise tree cover that. */
#define ROUNDINGS_PER_MERGE 32

typedef struct interpreter {
    reference_call *call;
    const check_formula *formula;
    rw_shape domain;
    int64_t count;
    int64_t coordinates[RW_MAX_RANK], index;
    bool merging;
    estimate *a, *b; /* the states of the latest merge */
    estimate *folded;
    estimate *values; /* by node; good where `stamps` holds `now` */
    int64_t *stamps, now;
} interpreter;

int64_t count_shape(const rw_shape *shape)
{
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= shape->sizes[axis];
    return count;
}

static estimate *element_here(const interpreter *it, const dense *tensor)
{
    const int64_t *coordinates = it->coordinates + it->domain.rank - tensor->shape.rank;
    int64_t position = 0;
    for (int axis = 0; axis < tensor->shape.rank; axis++)
        if (tensor->shape.sizes[axis] != 1)
            position = position * tensor->shape.sizes[axis] + coordinates[axis];
    return &tensor->values[position];
}

/* Moves to a row-major position among the reduced axes, or among the others. */
static void move_to(interpreter *it, bool reduced, int64_t position)
{
    if (reduced)
        it->index = position;
    for (int axis = it->domain.rank - 1; axis >= 0; axis--) {
        if ((it->call->reduced_axes >> axis & 1) == reduced) {
            it->coordinates[axis] = position % it->domain.sizes[axis];
            position /= it->domain.sizes[axis];
        }
    }
    it->now++;
}

static estimate leaf_value(const interpreter *it, const check_node *node)
{
    switch (node->primitive) {
    case IS_CONSTANT: return estimate_of(node->dtype, node->bits);
    case IS_LOAD: return *element_here(it, &it->call->tensors[node->slot]);
    case IS_COUNT: return (estimate){.bits = (uint64_t)it->count};
    case IS_INDEX: return (estimate){.bits = (uint64_t)it->index};
    case IS_STATE_A: return it->a[node->slot];
    case IS_STATE_B: return it->b[node->slot];
    case IS_FOLDED: return it->folded[node->slot];
    default: break;
    }
    const rw_scalar *param = &it->call->params[node->slot];
    return estimate_of(node->dtype, node->dtype == RW_BOOL ? param->boolean : (uint64_t)param->i64);
}

static estimate evaluate(interpreter *it, int id);

/* A product that feeds a sum may be fused with it, and so not rounded. */
static void allow_fusing(interpreter *it, int id, estimate *product)
{
    const check_node *node = &it->formula->nodes[id];
    if (!is_float(node->dtype) || (node->primitive != IS_MUL && node->primitive != IS_POW))
        return;
    double a = evaluate(it, node->operands[0]).real, b = evaluate(it, node->operands[1]).real;
    if (!isfinite(product->real))
        product->unsure |= isfinite(a) && isfinite(b);
    else if (fma(a, b, -product->real) != 0 || (fabs(product->real) < 1e-290 && a != 0 && b != 0))
        product->error += spacing(product->real, node->dtype);
}

/* In another order, other partial results arise: they round, or overflow, otherwise. */
static void allow_reordering(const check_node *node, const estimate *operands, estimate *made)
{
    bool is_sum = node->primitive == IS_ADD || node->primitive == IS_SUB;
    if (!is_sum && (node->primitive < IS_MUL || node->primitive > IS_SQRT))
        return;
    double largest = fabs(made->real);
    for (int i = 0; i < node->arity; i++) {
        double size = fabs(operands[i].real);
        if (size == 0 || !isfinite(size))
            continue;
        largest = is_sum ? fmax(largest, size) : largest;
        made->unsure |=
            is_sum ? isinf(round_to(0x1p16L * size, node->dtype)) : fabs(log2(size)) > 20;
    }
    if (isfinite(made->real) && largest > 0)
        made->error += (is_sum ? ROUNDINGS_PER_MERGE : 2) * spacing(largest, node->dtype);
}

static estimate compute(interpreter *it, const check_node *node)
{
    if (node->arity == 0)
        return leaf_value(it, node);
    rw_dtype taken = it->formula->nodes[node->operands[node->arity - 1]].dtype;
    estimate operands[3] = {{0}};
    for (int i = 0; i < node->arity; i++) {
        operands[i] = evaluate(it, node->operands[i]);
        if (node->primitive == IS_ADD || node->primitive == IS_SUB)
            allow_fusing(it, node->operands[i], &operands[i]);
    }
    estimate made = apply_primitive(node, taken, operands);
    if (it->merging && is_float(node->dtype))
        allow_reordering(node, operands, &made);
    return made;
}

static estimate evaluate(interpreter *it, int id)
{
    if (it->stamps[id] != it->now) {
        it->values[id] = compute(it, &it->formula->nodes[id]);
        it->stamps[id] = it->now;
    }
    return it->values[id];
}

/* ---- Reductions ---- */

static void merge(interpreter *it, int level, const estimate *a, const estimate *b,
                  estimate *merged)
{
    memcpy(it->a, a, (size_t)it->formula->field_count * sizeof *a);
    memcpy(it->b, b, (size_t)it->formula->field_count * sizeof *b);
    it->merging = true;
    it->now++;
    for (int f = 0; f < it->formula->field_count; f++)
        if (it->formula->fields[f].level == level)
            merged[f] = evaluate(it, it->formula->fields[f].merge);
    it->merging = false;
}

/* The state of a run of one or more elements. */
static void fold(interpreter *it, int level, int64_t first, int64_t end, estimate *state)
{
    const int fields = it->formula->field_count;
    if (end - first > 1) {
        estimate a[(unsigned)fields + 1], b[(unsigned)fields + 1];
        fold(it, level, first, (first + end) / 2, a);
        fold(it, level, (first + end) / 2, end, b);
        merge(it, level, a, b, state);
        return;
    }
    move_to(it, true, first);
    for (int f = 0; f < fields; f++) {
        const check_field *field = &it->formula->fields[f];
        if (field->level != level)
            continue;
        state[f] = evaluate(it, field->lift);
        allow_fusing(it, field->lift, &state[f]); /* with a sum in the merge */
    }
}

/* False if the formula has no field of that level. */
static bool fold_level(interpreter *it, int level)
{
    const int fields = it->formula->field_count;
    estimate identity[(unsigned)fields + 1], all[(unsigned)fields + 1];
    bool any = false;
    for (int f = 0; f < fields; f++) {
        if (it->formula->fields[f].level == level) {
            it->folded[f] = identity[f] = evaluate(it, it->formula->fields[f].identity);
            any = true;
        }
    }
    if (any && it->count > 0) {
        fold(it, level, 0, it->count, all);
        merge(it, level, identity, all, it->folded);
    }
    it->now++;
    return any;
}

/* ---- Calls ---- */

static void write_results(interpreter *it, bool reduced)
{
    const rw_op *op = it->call->op;
    for (int r = 0; r < op->result_count; r++) {
        if (op->results[r].reduced != reduced)
            continue;
        int id = it->formula->results[r], t = op->input_count + r;
        estimate value = evaluate(it, id);
        const check_node store = {IS_CAST, it->call->dtypes[t], 1,
                                  .slot = (int)it->call->dtypes[t]};
        *element_here(it, &it->call->tensors[t]) =
            apply_primitive(&store, it->formula->nodes[id].dtype, &value);
    }
}

static rw_shape find_domain(const reference_call *call)
{
    rw_shape domain = {0};
    for (int t = 0; t < call->op->input_count; t++)
        if (call->tensors[t].shape.rank > domain.rank)
            domain = call->tensors[t].shape;
    for (int t = 0; t < call->op->input_count; t++) {
        const rw_shape *shape = &call->tensors[t].shape;
        for (int axis = 0; axis < shape->rank; axis++)
            if (shape->sizes[axis] != 1)
                domain.sizes[domain.rank - shape->rank + axis] = shape->sizes[axis];
    }
    return domain;
}

void run_reference(reference_call *call)
{
    const check_formula *formula = call->formula;
    interpreter it = {.call = call,
                      .formula = formula,
                      .domain = find_domain(call),
                      .count = 1,
                      .a = allocate(formula->field_count, sizeof(estimate)),
                      .b = allocate(formula->field_count, sizeof(estimate)),
                      .folded = allocate(formula->field_count, sizeof(estimate)),
                      .values = allocate(formula->node_count, sizeof(estimate)),
                      .stamps = allocate(formula->node_count, sizeof(int64_t))};
    rw_shape reduced = it.domain;
    for (int axis = 0; axis < reduced.rank; axis++) {
        if (call->reduced_axes >> axis & 1) {
            it.count *= reduced.sizes[axis];
            reduced.sizes[axis] = 1;
        }
    }
    for (int r = 0; r < call->op->result_count; r++) {
        rw_shape shape = call->op->results[r].reduced ? reduced : it.domain;
        call->tensors[call->op->input_count + r] =
            (dense){shape, allocate(count_shape(&shape), sizeof(estimate))};
    }
    for (int64_t result = 0; result < count_shape(&reduced); result++) {
        move_to(&it, false, result);
        for (int level = 1; fold_level(&it, level);)
            level++;
        write_results(&it, true);
        for (int64_t element = 0; element < it.count; element++) {
            move_to(&it, true, element);
            write_results(&it, false);
        }
    }
    free(it.a);
    free(it.b);
    free(it.folded);
    free(it.values);
    free(it.stamps);
}

void free_reference(reference_call *call)
{
    for (int t = 0; t < call->op->input_count + call->op->result_count; t++)
        free(call->tensors[t].values);
}
