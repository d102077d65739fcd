#include "interpreter.h"
#include "primitives.h"

#include <stdlib.h>

int count_primal(const rw_op *op)
{
    return op->input_count - op->gradient.cotangent_count;
}

const rw_cores *cores_of(const rw_op *op, int t)
{
    return t < op->input_count ? &op->inputs[t].cores : &op->results[t - op->input_count].cores;
}

int64_t count_shape(const rw_shape *shape)
{
    int64_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= shape->sizes[axis];
    return count;
}

dense new_dense(rw_shape shape, rw_dtype dtype)
{
    return (dense){shape, allocate(count_shape(&shape) * parts_in(dtype), sizeof(estimate))};
}

/* ---- Places ---- */

static estimate *element_here(const interpreter *it, int t)
{
    const dense *tensor = &it->call->tensors[t];
    const rw_cores *cores = cores_of(it->call->op, t);
    const int rank = tensor->shape.rank - cores->rank;
    int64_t position = 0;
    for (int axis = 0; axis < tensor->shape.rank; axis++)
        if (tensor->shape.sizes[axis] != 1)
            position = position * tensor->shape.sizes[axis] +
                       (axis < rank ? it->coordinates[it->domain.rank - rank + axis]
                                    : it->at[axis_number(RW_ALONG_CORE(cores->axes[axis - rank]))]);
    return &tensor->values[position * parts_in(it->call->dtypes[t])];
}

/* Along the reduced axes, or the others, a position is row-major. */
void move_along(interpreter *it, uint32_t axis, int64_t position)
{
    it->at[axis_number(axis)] = position;
    for (int i = it->domain.rank - 1; i >= 0 && axis <= RW_ALONG_REDUCED_AXES; i--) {
        if ((it->call->reduced_axes >> i & 1) == (axis == RW_ALONG_REDUCED_AXES) &&
            it->domain.sizes[i] > 0) {
            it->coordinates[i] = position % it->domain.sizes[i];
            position /= it->domain.sizes[i];
        }
    }
    it->now++;
}

estimate *look_up(const interpreter *it, table *own, uint32_t axes, int width, bool *known)
{
    int64_t place = 0, places = 1;
    for (int axis = axis_number(RW_ALONG_REDUCED_AXES); axis < AXES; axis++) {
        if ((axes >> axis & 1) && it->sizes[axis] > 0) {
            place = place * it->sizes[axis] + it->at[axis];
            places *= it->sizes[axis];
        }
    }
    if (!own->stamps) {
        own->values = allocate(places * width, sizeof *own->values);
        own->stamps = allocate(places, sizeof *own->stamps);
    }
    const int64_t stamp = 1 + it->at[axis_number(RW_BY_RESULT)];
    *known = own->stamps[place] == stamp;
    own->stamps[place] = stamp;
    return own->values + place * width;
}

/* ---- Nodes ---- */

static estimate leaf_value(interpreter *it, const check_node *node)
{
    switch (node->primitive) {
    case IS_CONSTANT: return estimate_of(node->dtype, node->bits);
    case IS_LOAD: return *element_here(it, node->slot);
    case IS_COUNT: return (estimate){.bits = (uint64_t)it->sizes[axis_number(node->along)]};
    case IS_INDEX: return (estimate){.bits = (uint64_t)it->at[axis_number(node->along)]};
    case IS_STATE_A: return it->a[node->slot];
    case IS_STATE_B: return it->b[node->slot];
    case IS_FOLDED:
    case IS_SCANNED: return read_field(it, node);
    default: break;
    }
    const rw_scalar *param = &it->call->params[node->slot];
    return estimate_of(node->dtype, node->dtype == RW_BOOL ? param->boolean : (uint64_t)param->i64);
}

/* In another order, the factors beside a 0 may overflow before they meet it, and give NaN. */
static void follow_growth(const check_node *node, const estimate *operands, estimate *made)
{
    made->growth = 0;
    for (int i = 0; i < node->arity; i++)
        made->growth += fmaxf(operands[i].growth, (float)log2(fabs(operands[i].real)));
    made->unsure |= made->real == 0 && isinf(round_to(exp2((double)made->growth), node->dtype));
}

/* In another order, other partial results arise: they round, or overflow, otherwise. */
static void allow_reordering(const check_node *node, const estimate *operands, estimate *made)
{
    bool is_sum = node->primitive == IS_ADD || node->primitive == IS_SUB;
    if (!is_sum && (node->primitive < IS_MUL || node->primitive > IS_SQRT))
        return;
    if (node->primitive == IS_MUL)
        follow_growth(node, operands, made);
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

/* Whether a complex product of infinities is infinite or NaN depends on the order. */
static bool adds_infinite_products(interpreter *it, const check_node *node)
{
    bool infinite = false;
    for (int i = 0; i < 2; i++) {
        const check_node *term = &it->formula->nodes[node->operands[i]];
        if (term->primitive != IS_MUL)
            return false;
        infinite |= isinf(evaluate(it, term->operands[0]).real) ||
                    isinf(evaluate(it, term->operands[1]).real);
    }
    return infinite;
}

static estimate evaluate_part(interpreter *it, int id, int part)
{
    const check_node *node = &it->formula->nodes[id];
    if (node->primitive == IS_LOAD)
        return element_here(it, node->slot)[part];
    return evaluate(it, node->primitive == IS_COMPLEX ? node->operands[part] : id);
}

/* It builds the estimate in place. Copying one just after a field is set would stall the core. */
static void compute(interpreter *it, const check_node *node, estimate *made)
{
    const bool is_sum = node->primitive == IS_ADD || node->primitive == IS_SUB;
    const rw_dtype taken = it->formula->nodes[node->operands[node->arity - 1]].dtype;
    estimate operands[3];
    for (int i = 0; i < node->arity; i++) {
        operands[i] = evaluate(it, node->operands[i]);
        if (is_sum)
            take_as_term(&operands[i]);
    }
    const bool hangs_on_order = it->merging && is_sum && adds_infinite_products(it, node);
    apply_primitive(node, taken, operands, made);
    if (it->merging && is_float(node->dtype))
        allow_reordering(node, operands, made);
    made->unsure |= hangs_on_order;
}

estimate evaluate(interpreter *it, int id)
{
    const check_node *node = &it->formula->nodes[id];
    if (it->stamps[id] == it->now)
        return it->values[id];
    if (node->arity == 0)
        it->values[id] = leaf_value(it, node);
    else if (node->primitive == IS_REAL || node->primitive == IS_IMAG)
        it->values[id] = evaluate_part(it, node->operands[0], node->primitive == IS_IMAG);
    else if (node->primitive >= IS_PICK && node->primitive <= IS_POSITION)
        it->values[id] = read_element_of_axis(it, id);
    else
        compute(it, node, &it->values[id]);
    it->stamps[id] = it->now;
    return it->values[id];
}

/* ---- Calls ---- */

/* Writes result `t` at every place along some axes. */
static void write_result(interpreter *it, int t, uint32_t axes)
{
    const uint32_t axis = axes & -axes;
    for (int64_t i = 0; axis && i < it->sizes[axis_number(axis)]; i++) {
        move_along(it, axis, i);
        write_result(it, t, axes - axis);
    }
    if (axis)
        return;
    const int id = it->formula->results[t - it->call->op->input_count];
    if (it->call->op->gradient.of) {
        estimate term = evaluate(it, id);
        take_as_term(&term);
        *element_here(it, t) = term;
        return;
    }
    const rw_dtype stored = part_dtype(it->call->dtypes[t]);
    const check_node store = {IS_CAST, stored, 1, .slot = (int)stored};
    for (int part = 0; part < parts_in(it->call->dtypes[t]); part++) {
        const estimate value = evaluate_part(it, id, part);
        apply_primitive(&store, part_dtype(it->formula->nodes[id].dtype), &value,
                        element_here(it, t) + part);
    }
}

static rw_shape find_domain(const reference_call *call)
{
    rw_shape domain = {0};
    for (int t = 0; t < count_primal(call->op); t++)
        while (domain.rank < call->tensors[t].shape.rank - cores_of(call->op, t)->rank)
            domain.sizes[domain.rank++] = 1;
    for (int t = 0; t < count_primal(call->op); t++) {
        const rw_shape *shape = &call->tensors[t].shape;
        const int rank = shape->rank - cores_of(call->op, t)->rank;
        for (int axis = 0; axis < rank; axis++)
            if (shape->sizes[axis] != 1)
                domain.sizes[domain.rank - rank + axis] = shape->sizes[axis];
    }
    return domain;
}

static int64_t find_core_size(const reference_call *call, const rw_core_info *core)
{
    for (int t = 0; t < call->op->input_count; t++) {
        const rw_cores *own = cores_of(call->op, t);
        const rw_shape *shape = &call->tensors[t].shape;
        for (int i = 0; i < own->rank; i++)
            if (call->op->cores[own->axes[i]].leader == core->leader)
                return shape->sizes[shape->rank - own->rank + i];
    }
    return core->param < 0 ? core->size : call->params[core->param].i64;
}

/* Of a result or a cotangent. Reduced axes stay, with size 1. */
static rw_shape find_shape(const interpreter *it, int t, bool reduced)
{
    const reference_call *call = it->call;
    rw_shape shape = it->domain;
    for (int axis = 0; reduced && axis < shape.rank; axis++)
        shape.sizes[axis] = call->reduced_axes >> axis & 1 ? 1 : shape.sizes[axis];
    for (int i = 0; i < cores_of(call->op, t)->rank; i++)
        shape.sizes[shape.rank++] = call->core_sizes[cores_of(call->op, t)->axes[i]];
    return shape;
}

/* Gives the axes that it has, besides that of the results. */
static uint32_t allocate_result(const interpreter *it, int t)
{
    reference_call *call = it->call;
    const bool reduced = call->op->results[t - call->op->input_count].reduced;
    uint32_t axes = reduced ? 0 : RW_ALONG_REDUCED_AXES;
    for (int i = 0; i < cores_of(call->op, t)->rank; i++)
        axes |= RW_ALONG_CORE(cores_of(call->op, t)->axes[i]);
    call->tensors[t] = new_dense(find_shape(it, t, reduced), call->dtypes[t]);
    return axes;
}

static void free_tables(table *tables, int count)
{
    for (int i = 0; i < count; i++) {
        free(tables[i].values);
        free(tables[i].stamps);
    }
    free(tables);
}

void run_reference(reference_call *call)
{
    const check_formula *formula = call->formula;
    const rw_op *op = call->op;
    interpreter it = {.call = call,
                      .formula = formula,
                      .domain = find_domain(call),
                      .sizes = {1, 1},
                      .a = allocate(formula->field_count, sizeof(estimate)),
                      .b = allocate(formula->field_count, sizeof(estimate)),
                      .by_field = allocate(formula->field_count, sizeof(table)),
                      .by_node = allocate(formula->node_count, sizeof(table)),
                      .values = allocate(formula->node_count, sizeof(estimate)),
                      .stamps = allocate(formula->node_count, sizeof(int64_t))};
    for (int axis = 0; axis < it.domain.rank; axis++)
        it.sizes[call->reduced_axes >> axis & 1] *= it.domain.sizes[axis];
    call->count = it.sizes[axis_number(RW_ALONG_REDUCED_AXES)];
    for (int c = 0; c < op->core_count; c++)
        it.sizes[axis_number(RW_ALONG_CORE(c))] = call->core_sizes[c] =
            find_core_size(call, &op->cores[c]);
    for (int t = count_primal(op); t < op->input_count; t++)
        call->tensors[t].shape = find_shape(&it, t, op->inputs[t].kept);
    uint32_t axes[RW_MAX_TENSORS] = {0};
    for (int r = 0; r < op->result_count; r++)
        axes[r] = allocate_result(&it, op->input_count + r);
    for (int64_t result = 0; result < it.sizes[axis_number(RW_BY_RESULT)]; result++) {
        move_along(&it, RW_BY_RESULT, result);
        for (int r = 0; r < op->result_count; r++)
            write_result(&it, op->input_count + r, axes[r]);
    }
    if (op->gradient.of)
        call->tensors[op->input_count] =
            unstretch(call->tensors[op->input_count], call->tensors[op->gradient.input].shape,
                      formula->nodes[formula->results[0]].dtype, call->dtypes[op->input_count]);
    free(it.a);
    free(it.b);
    free_tables(it.by_field, formula->field_count);
    free_tables(it.by_node, formula->node_count);
    free(it.values);
    free(it.stamps);
}

void free_reference(reference_call *call)
{
    for (int t = 0; t < call->op->input_count + call->op->result_count; t++)
        free(call->tensors[t].values);
}
