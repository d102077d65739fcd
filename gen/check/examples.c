/* Checking examples: their arrays, and the variants that they fit. */
#include "capacity.h"
#include "check.h"
#include "resolve.h"

#include <math.h>

/* ---- Arguments ---- */

/* Leaves the call's operands as the op's inputs, then its params. Gives the axes, if any. */
static const expr *sort_operands(reporter *report, expr *call, const op *target)
{
    item_list arguments = {0};
    for (int t = 0; t < target->input_count; t++)
        APPEND(report->memory, arguments, (item){.name.text = target->tensors.items[t].name});
    bool axes_is_taken = false;
    EACH(each, target->params) {
        expr *fallback = NEW(report->memory, expr);
        *fallback = (expr){EXPR_LITERAL, call->where, .literal = each->default_value};
        APPEND(report->memory, arguments,
               (item){.name.text = each->name, .value = each->has_default ? fallback : NULL});
        axes_is_taken |= same(each->name, "axes");
    }
    const expr *axes = NULL;
    expr_list operands = {0};
    EACH(operand, call->operands) {
        const char *label = (*operand)->label.text;
        if (label && same(label, "axes") && !axes && !axes_is_taken)
            axes = *operand;
        else
            APPEND(report->memory, operands, *operand);
    }
    call->operands = operands;
    match_arguments(report, call, arguments);
    return axes;
}

/* ---- Arrays ---- */

/* The parts of complex(a, b) each have their own digits. */
static number read_number(reporter *report, const expr *written)
{
    number made = evaluate_constant(report, written, NO_DTYPE);
    const bool by_parts = written->primitive == &primitives[OP_COMPLEX];
    for (int i = 0; i < made.part_count; i++)
        made.last_digits[i] = (by_parts ? written->operands.items[i] : written)->last_digit;
    return made;
}

static void add_numbers(reporter *report, const expr *written, int axis, array *made)
{
    bool is_list = written->kind == EXPR_LIST;
    if (is_list != (axis < made->shape.count) ||
        (is_list && written->operands.count != made->shape.items[axis]))
        FAIL(report, written->where, "this array is ragged: this part is shaped unlike the first");
    if (!is_list) {
        APPEND(report->memory, made->numbers, read_number(report, written));
        return;
    }
    EACH(part, written->operands)
        add_numbers(report, *part, axis + 1, made);
}

static array read_array(reporter *report, const expr *written)
{
    array made = {0};
    for (const expr *at = written; at && at->kind == EXPR_LIST;
         at = at->operands.count ? at->operands.items[0] : NULL)
        APPEND(report->memory, made.shape, at->operands.count);
    if (made.shape.count > MAX_RANK)
        FAIL(report, written->where, "an array has at most %d axes", MAX_RANK);
    add_numbers(report, written, 0, &made);
    return made;
}

static void read_axes(reporter *report, const expr *written, const op *target, example *made)
{
    if (!target->has_axes)
        FAIL(report, written->label.where, "%s takes no axes", target->name);
    array axes = read_array(report, written);
    bool sound = axes.shape.count <= 1 && axes.numbers.count <= MAX_RANK;
    EACH(axis, axes.numbers) {
        sound &= axis->parts[0].type != BOOL && fits(axis->parts[0], I32);
        APPEND(report->memory, made->axes, (int)axis->parts[0].integer);
    }
    if (!sound)
        FAIL(report, written->where, "axes is a list of up to %d integers", MAX_RANK);
    made->lists_axes = true;
}

static void read_results(reporter *report, expr *written, const op *target, example *made)
{
    expr_list results = written->kind == EXPR_TUPLE ? written->operands : (expr_list){&written, 1};
    int wanted = target->tensors.count - target->input_count;
    if (results.count != wanted)
        FAIL(report, written->where, "%s has %d result%s, not %d", target->name, wanted,
             plural(wanted), results.count);
    EACH(result, results)
        APPEND(report->memory, made->tensors, read_array(report, *result));
}

/* ---- Fitting ---- */

/* A float is rounded, but an integer must be held exactly unless `rounding`. */
static bool part_fits(constant value, dtype type, bool rounding)
{
    if (value.type == BOOL || !fits(value, type))
        return value.type == BOOL && type == BOOL;
    if (!is_in(type, FLOATS) || is_in(value.type, FLOATS) || value.bits == 0 || rounding)
        return true;
    uint64_t size = value.type != U64 && value.integer < 0 ? -value.bits : value.bits;
    return 64 - __builtin_clzll(size) - __builtin_ctzll(size) <= dtypes[type].precision;
}

/* A real infinity or NaN does not say what its imaginary part would be. */
static bool number_fits(const number *given, dtype type, bool rounding)
{
    const constant first = given->parts[0];
    if (given->part_count > count_parts(type) ||
        (given->part_count < count_parts(type) && !isfinite(convert(first, F64).real)))
        return false;
    return part_fits(first, part_of(type), rounding) &&
           part_fits(given->parts[given->part_count - 1], part_of(type), rounding);
}

static const char *number_text(arena *memory, const number *given)
{
    const char *first = constant_text(memory, given->parts[0]);
    return given->part_count == 1
               ? first
               : format(memory, "complex(%s, %s)", first, constant_text(memory, given->parts[1]));
}

/* Why an example does not fit a variant, or NULL if it does. */
static const char *misfit(arena *memory, const example *made, const variant *candidate,
                          bool rounding)
{
    EACH(given, made->tensors) {
        dtype type = candidate->dtypes.items[POSITION(given, made->tensors)];
        EACH(each, given->numbers)
            if (!number_fits(each, type, rounding))
                return format(memory, "%s does not fit %s", number_text(memory, each),
                              dtypes[type].name);
    }
    return NULL;
}

/* The picked types are those of the type variables, or of the tensors if the op has none. */
static bool is_picked(const declaration *declared, const variant *candidate)
{
    dtype_list own = candidate->variables.count ? candidate->variables : candidate->dtypes;
    EACH(type, declared->picked_types) {
        int i = POSITION(type, declared->picked_types);
        if (i >= own.count || (*type)->type != own.items[i])
            return false;
    }
    return true;
}

/* Returns why the last candidate failed. */
static const char *find_variants(arena *memory, const declaration *declared, const op *target,
                                 bool rounding, example *made)
{
    const char *reason = "the op is not built for the dtype picked";
    EACH(candidate, target->variants) {
        if (!is_picked(declared, candidate))
            continue;
        const char *fault = misfit(memory, made, candidate, rounding);
        if (fault)
            reason = fault;
        else
            APPEND(memory, made->variants, POSITION(candidate, target->variants));
    }
    return reason;
}

void check_example(reporter *report, const declaration *declared, op *target)
{
    example made = {.where = declared->where, .fails = !declared->value};
    const expr *axes = sort_operands(report, declared->call, target);
    expr **operand = declared->call->operands.items;
    for (int t = 0; t < target->input_count; t++)
        APPEND(report->memory, made.tensors, read_array(report, *operand++));
    EACH(each, target->params)
        APPEND(report->memory, made.params,
               evaluate_constant(report, *operand++, each->type).parts[0]);
    if (axes)
        read_axes(report, axes, target, &made);
    if (declared->value)
        read_results(report, declared->value, target, &made);

    /* Integers are rounded into floats only if the example would otherwise not run at all. */
    find_variants(report->memory, declared, target, false, &made);
    const char *reason =
        made.variants.count ? NULL : find_variants(report->memory, declared, target, true, &made);
    if (!made.variants.count)
        FAIL(report, declared->name.where, "this example fits no dtype of %s: %s", target->name,
             reason);
    APPEND(report->memory, target->examples, made);
}
