/* Evaluating an op for one choice of dtypes, and listing the variant that results. */
#include "evaluate.h"

checker start_checker(reporter *report, frame *top, op *whole)
{
    top->along = ALONG_REDUCED_AXES;
    return (checker){.memory = report->memory,
                     .report = report,
                     .made = {.nodes = new_graph(report->memory)},
                     .whole = whole,
                     .frame = top};
}

const node *input_node(const checker *c, int t, dtype stored)
{
    const tensor *own = &c->whole->tensors.items[t];
    const variation varies = (own->reduced ? BY_RESULT : FULL) | cores_of(own);
    const node *made =
        leaf_node(c->made.nodes, (node){OP_LOAD, computed_as(stored), .slot = t, .varies = varies});
    name_node(c->made.nodes, made, own->name);
    return made;
}

static void bind_arguments(checker *c, variant *made)
{
    int params = 0;
    EACH(argument, made->declared->arguments) {
        dtype type = evaluate_type(c, argument->type);
        value bound = {0};
        if (argument->role == ROLE_PARAM) {
            bound.node = leaf_node(c->made.nodes, (node){OP_PARAM, type, .slot = params++});
            bound.weak = true;
            bound.needs_64_bits = type == I64 ? argument->name.text : NULL;
            name_node(c->made.nodes, bound.node, argument->name.text);
        } else {
            bound.node = input_node(c, made->dtypes.count, type);
            c->has_axes |= argument->role == ROLE_KEPT;
            APPEND(c->memory, made->dtypes, type);
        }
        APPEND(c->memory, c->frame->locals, bound);
    }
}

void evaluate_op(checker *c, variant *made)
{
    bind_arguments(c, made);
    value returned = evaluate_body(c);
    note_origins(c, made->declared->value);
    EACH(result, made->declared->results) {
        value part = returned.node ? returned : returned.parts.items[c->made.results.count];
        APPEND(c->memory, c->made.results, part.node);
        APPEND(c->memory, made->dtypes, evaluate_type(c, result->type));
    }
}

static int compare_dtypes(const variant *a, const variant *b, int count)
{
    for (int t = 0; t < count; t++)
        if (a->dtypes.items[t] != b->dtypes.items[t])
            return a->dtypes.items[t] < b->dtypes.items[t] ? -1 : 1;
    return 0;
}

/* Among variants with the same inputs, the order written stands: the first is the default. */
void insert_variant(checker *c, variant fresh)
{
    op *whole = c->whole;
    EACH(known, whole->variants) {
        if (compare_dtypes(known, &fresh, whole->input_count) != 0)
            continue;
        if (known->declared != fresh.declared)
            REFUSE(c, fresh.declared->name.where, "op %s, at %s, already takes these dtypes",
                   whole->name, span_place(c->memory, known->declared->name.where));
        if (compare_dtypes(known, &fresh, whole->tensors.count) == 0)
            return;
    }
    APPEND(c->memory, whole->variants, fresh);
    variant *at = &whole->variants.items[whole->variants.count - 1];
    for (; at > whole->variants.items && compare_dtypes(at - 1, &fresh, whole->input_count) > 0;
         at--)
        at[0] = at[-1];
    *at = fresh;
}
