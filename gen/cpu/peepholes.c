#include "peepholes.h"

static bool is_only_squared(const block *code, const node *value)
{
    bool only = true;
    EACH(each, code->stores)
        only &= each->value != value;
    EACH(each, code->nodes) {
        const node *const *operands = (*each)->operands;
        const bool squares =
            ((*each)->op == OP_MUL || (*each)->op == OP_MAD) && operands[0] == operands[1];
        for (int i = squares ? 2 : 0; i < arity_of(*each); i++)
            only &= operands[i] != value;
    }
    return only;
}

static bool is_load(const printer *p, const node *value, lane_step step)
{
    return value->op == OP_LOAD && p->steps[value->slot] == step;
}

bool should_swap(const printer *p, const block *code, const node *value)
{
    return value->op == OP_SUB && is_load(p, value->operands[0], CONTIGUOUS) &&
           is_load(p, value->operands[1], CONSTANT) &&
           is_per_result(&p->whole->ports.items[value->operands[0]->slot]) &&
           is_only_squared(code, value);
}

bool tests_narrow_load(const printer *p, const node *value)
{
    const node *a = value->operands[0], *b = value->operands[1];
    return value->op == OP_NE && a->op == OP_LOAD && is_in(a->type, INTEGERS) &&
           dtypes[a->type].size < p->width && b->op == OP_CONSTANT && b->value.bits == 0;
}
