/* A map that only moves halves, or changes their signs, can take their bits as u16. It then
 * converts nothing, and has twice the lanes. */
#include "lower.h"

enum { SIGN = 0x8000 };

typedef struct mover {
    graph *nodes;
    const program *old;
    dtype half;
} mover;

static bool is_half(const mover *m, int port)
{
    return m->old->ports.items[port].type == m->half;
}

static bool reads_halves(const mover *m, const node *value)
{
    block needed = {0};
    APPEND(m->nodes->memory, needed.stores, (store){.value = value});
    list_nodes(m->nodes->memory, &needed);
    bool reads = false;
    EACH(each, needed.nodes)
        reads |= (*each)->op == OP_LOAD && is_half(m, (*each)->slot);
    return reads;
}

static const node *masked(const mover *m, opcode op, const node *bits, int mask)
{
    return bits ? make_node(m->nodes, op, bits, integer_node(m->nodes, mask, U16), NULL) : NULL;
}

/* From those of its operands. NULL if it is not a half that has only been moved. */
static const node *find_bits(const mover *m, const node *value, const node *const *of)
{
    if (value->op == OP_LOAD && is_half(m, value->slot))
        return leaf_node(m->nodes,
                         (node){OP_LOAD, U16, .slot = value->slot, .varies = value->varies});
    if (value->op == OP_CONSTANT && value->type == F32 && value->value.bits == 0)
        return integer_node(m->nodes, 0, U16);
    if (value->op == OP_CAST && value->slot == (int)m->half)
        return of[0];
    if (value->op == OP_NEG)
        return masked(m, OP_XOR, of[0], SIGN);
    if (is_call_of(value, "abs"))
        return masked(m, OP_AND, of[0], SIGN - 1);
    if (is_call_of(value, "copysign") && of[0] && of[1])
        return make_node(m->nodes, OP_OR, masked(m, OP_AND, of[0], SIGN - 1),
                         masked(m, OP_AND, of[1], SIGN), NULL);
    if (value->op == OP_SELECT && of[1] && of[2] && !reads_halves(m, value->operands[0]))
        return make_node(m->nodes, OP_SELECT, value->operands[0], of[1], of[2]);
    return NULL;
}

const program *move_halves_as_bits(graph *nodes, const program *old)
{
    const block *code = &old->stages.items->body;
    if (old->stages.count != 1 || old->stages.items->kind != STAGE_MAP)
        return NULL;
    const mover m = {nodes, old, old->ports.items[code->stores.items->port].type};
    if (!is_in(m.half, HALVES))
        return NULL;
    const node **bits = NEW_ARRAY(nodes->memory, const node *, nodes->nodes.count);
    EACH(each, code->nodes) {
        const node *of[3] = {0};
        for (int i = 0; i < arity_of(*each); i++)
            of[i] = bits[(*each)->operands[i]->id];
        bits[(*each)->id] = find_bits(&m, *each, of);
    }
    stage moving = {.kind = STAGE_MAP};
    EACH(each, code->stores) {
        if (!is_half(&m, each->port) || !bits[each->value->id])
            return NULL;
        APPEND(nodes->memory, moving.body.stores, (store){each->port, bits[each->value->id]});
    }
    list_nodes(nodes->memory, &moving.body);
    program *made = NEW(nodes->memory, program);
    APPEND(nodes->memory, made->stages, moving);
    EACH(each, old->ports) {
        port retyped = *each;
        retyped.type = each->type == m.half ? U16 : each->type;
        APPEND(nodes->memory, made->ports, retyped);
    }
    return made;
}
