#include "twins.h"

static bool same_but_for_sign(dtype a, dtype b)
{
    return a == b || (is_in(a, INTEGERS) && is_in(b, INTEGERS) && dtypes[a].size == dtypes[b].size);
}

static bool ignores_signs(const node *value)
{
    switch (value->op) {
    case OP_SELECT:
    case OP_EQ:
    case OP_NE:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_NEG:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_NOT: return true;
    default: return arity_of(value) == 0;
    }
}

static bool same_place(const block *in_a, const node *a, const block *in_b, const node *b)
{
    return position_in(in_a->nodes, a) == position_in(in_b->nodes, b);
}

static bool nodes_match(const block *in_a, const node *a, const block *in_b, const node *b)
{
    if (a->op != b->op || a->slot != b->slot || !same_but_for_sign(a->type, b->type) ||
        (a->op == OP_CONSTANT && a->value.bits != b->value.bits))
        return false;
    bool match = true;
    for (int i = 0; i < arity_of(a); i++)
        match &= same_place(in_a, a->operands[i], in_b, b->operands[i]) &&
                 (ignores_signs(a) || a->operands[i]->type == b->operands[i]->type);
    return match;
}

static bool blocks_match(const block *a, const block *b)
{
    bool match = a->nodes.count == b->nodes.count && a->stores.count == b->stores.count;
    for (int i = 0; match && i < a->nodes.count; i++)
        match = nodes_match(a, a->nodes.items[i], b, b->nodes.items[i]);
    for (int i = 0; match && i < a->stores.count; i++)
        match = a->stores.items[i].port == b->stores.items[i].port &&
                same_place(a, a->stores.items[i].value, b, b->stores.items[i].value);
    return match;
}

static bool stages_match(const stage *a, const stage *b)
{
    return a->kind == b->kind && a->first_state == b->first_state &&
           a->state_count == b->state_count && blocks_match(&a->body, &b->body) &&
           blocks_match(&a->identity, &b->identity) && blocks_match(&a->merge, &b->merge) &&
           blocks_match(&a->emit, &b->emit);
}

bool are_twins(const program *a, const program *b)
{
    bool match = a->ports.count == b->ports.count && a->stages.count == b->stages.count;
    for (int i = 0; match && i < a->ports.count; i++)
        match = a->ports.items[i].kind == b->ports.items[i].kind &&
                same_but_for_sign(a->ports.items[i].type, b->ports.items[i].type);
    for (int i = 0; match && i < a->stages.count; i++)
        match = stages_match(&a->stages.items[i], &b->stages.items[i]);
    return match;
}
