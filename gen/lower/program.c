/* What back ends ask about a program. */
#include "program.h"

static int cost_of_node(const node *value)
{
    enum { BY_HALVES = 6 }; /* few targets multiply integers of 64 bits at once */
    if (value->op == OP_MUL && (value->type == I64 || value->type == U64))
        return BY_HALVES;
    return value->op == OP_LOAD ? 1 : primitives[value->op].cost;
}

int cost_of(const block *code)
{
    int cost = code->stores.count;
    EACH(each, code->nodes)
        if ((*each)->varies)
            cost += cost_of_node(*each);
    return cost;
}

static int wider(int width, const node *value)
{
    const int size = dtypes[part_of(value->type)].size;
    return size > width ? size : width;
}

int width_of(const block *code)
{
    int width = 1;
    EACH(each, code->nodes) {
        if (!(*each)->varies)
            continue;
        width = wider(width, *each);
        for (int i = 0; i < arity_of(*each); i++)
            width = wider(width, (*each)->operands[i]);
    }
    EACH(each, code->stores)
        width = wider(width, each->value);
    return width;
}

uint32_t tensors_read(const program *whole, const stage *part)
{
    const block blocks[] = {part->body, part->emit};
    uint32_t tensors = 0;
    for (int b = 0; b < LENGTH(blocks); b++)
        EACH(each, blocks[b].nodes)
            if ((*each)->op == OP_LOAD && whole->ports.items[(*each)->slot].kind == PORT_TENSOR)
                tensors |= UINT32_C(1) << (*each)->slot;
    return tensors;
}

uint32_t tensors_written(const program *whole, const stage *part)
{
    uint32_t tensors = 0;
    EACH(each, (part->kind == STAGE_SCAN ? &part->emit : &part->body)->stores)
        if (whole->ports.items[each->port].kind == PORT_TENSOR)
            tensors |= UINT32_C(1) << each->port;
    return tensors;
}

bool has_full_buffer(const program *made)
{
    EACH(each, made->ports)
        if (each->kind == PORT_FULL)
            return true;
    return false;
}

bool only_folds(const program *whole, const stage *part)
{
    bool only = part->kind == STAGE_FOLD;
    EACH(each, part->body.stores)
        only &= whole->ports.items[each->port].kind == PORT_STATE;
    return only;
}

/* Whether a block's one store is `op` of the earlier state and anything. */
static bool joins_state_by(const block *code, opcode op)
{
    const node *value = code->stores.items->value;
    return value->op == op && value->type == BOOL &&
           (value->operands[0]->op == OP_STATE_A || value->operands[1]->op == OP_STATE_A);
}

verdict find_verdict(const program *whole, const stage *part)
{
    if (!only_folds(whole, part) || part->state_count != 1)
        return NO_VERDICT;
    if (joins_state_by(&part->body, OP_OR) && joins_state_by(&part->merge, OP_OR))
        return VERDICT_TRUE;
    if (joins_state_by(&part->body, OP_AND) && joins_state_by(&part->merge, OP_AND))
        return VERDICT_FALSE;
    return NO_VERDICT;
}

bool is_bare_fold(const program *whole)
{
    const stage *fold = whole->stages.items, *finish = fold + 1;
    if (whole->stages.count != 2 || finish->kind != STAGE_FINISH || !only_folds(whole, fold) ||
        fold->state_count != 1 || finish->body.stores.count != 1)
        return false;
    const store *copy = finish->body.stores.items;
    return copy->value->op == OP_LOAD && copy->value->slot == fold->first_state &&
           whole->ports.items[copy->port].type == whole->ports.items[fold->first_state].type;
}

bool may_round(const block *code)
{
    EACH(each, code->nodes) {
        const opcode op = (*each)->op;
        const bool chooses = op == OP_SELECT || op == OP_LESSER || op == OP_GREATER ||
                             op == OP_MINIMUM || op == OP_MAXIMUM;
        if (is_in((*each)->type, FLOATS) && arity_of(*each) > 0 && !chooses)
            return true;
    }
    return false;
}
