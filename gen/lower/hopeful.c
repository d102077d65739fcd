/* A fold's hopeful step: a cheaper one, with the same value unless an element is unusual. */
#include "lower.h"

/* Notes a hope, unless the stage has another. Its test must fill the lanes. */
static bool hope_for(stage *part, const char *kind, const node *value)
{
    const bool fills_lanes = value->varies && (value->type == F32 || value->type == F64) &&
                             dtypes[value->type].size == width_of(&part->body);
    if (!part->hoped && fills_lanes) {
        part->hope = kind;
        part->hoped = value;
    }
    return part->hoped == value && same(part->hope, kind);
}

const node *find_challenger(const node *comparison, const node *nan_test)
{
    const node *best = nan_test->operands[0];
    if (comparison->op != OP_LE || nan_test->op != OP_NE || nan_test->operands[1] != best ||
        best->op != OP_STATE_A)
        return NULL;
    const node *a = comparison->operands[0], *b = comparison->operands[1];
    return a == best ? b : b == best ? a : NULL;
}

/* That is how the first NaN wins an argmin. Where x is a number it is `not x < best`, and choosing
 * by that is a plain minimum. */
static const node *hope_for_numbers(graph *nodes, stage *part, const node *const *either)
{
    const node *challenger = find_challenger(either[0], either[1]);
    if (!challenger || !hope_for(part, "numbers", challenger))
        return NULL;
    const node *const *compared = either[0]->operands;
    const node *reversed = make_node(nodes, OP_LT, compared[1], compared[0], NULL);
    return make_node(nodes, OP_NOT, reversed, NULL, NULL);
}

/* NULL if no hope makes it cheaper. */
static const node *cheapen(graph *nodes, stage *part, opcode op, const node *const *operands)
{
    if (op == OP_OR)
        return hope_for_numbers(nodes, part, operands);
    if ((op == OP_MAD_EXP || op == OP_MAD_EXP2) && hope_for(part, "modest", operands[0]))
        return make_node(nodes, op == OP_MAD_EXP ? OP_MAD_MODEST_EXP : OP_MAD_MODEST_EXP2,
                         operands[0], operands[1], operands[2]);
    return NULL;
}

void find_hopeful_step(graph *nodes, const program *whole, stage *part)
{
    if (!only_folds(whole, part) || !has_node(&part->body, OP_LOAD))
        return;
    const node **fresh = NEW_ARRAY(nodes->memory, const node *, nodes->nodes.count);
    EACH(each, part->body.nodes) {
        const node *old = *each, *operands[3] = {0};
        for (int i = 0; i < arity_of(old); i++)
            operands[i] = fresh[old->operands[i]->id];
        const node *cheaper = cheapen(nodes, part, old->op, operands);
        fresh[old->id] = cheaper ? cheaper : part->hoped ? simplify(nodes, old, operands) : old;
    }
    if (!part->hoped)
        return;
    EACH(each, part->body.stores)
        APPEND(nodes->memory, part->hopeful.stores, (store){each->port, fresh[each->value->id]});
    list_nodes(nodes->memory, &part->hopeful);
}
