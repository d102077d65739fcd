#include "twins.h"

#include <inttypes.h>

static void put_type(text *out, dtype type, bool with_sign)
{
    put(out, " %s",
        is_in(type, INTEGERS) && !with_sign ? dtypes[type].name + 1 : dtypes[type].name);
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

static void put_block(text *out, const block *code)
{
    EACH(each, code->nodes) {
        const node *value = *each;
        put(out, "%s %d", primitives[value->op].name, value->slot);
        put_type(out, value->type, false);
        if (value->op == OP_CONSTANT)
            put(out, " %" PRIx64, value->value.bits);
        for (int i = 0; i < arity_of(value); i++) {
            put(out, " t%d", position_in(code->nodes, value->operands[i]));
            put_type(out, value->operands[i]->type, !ignores_signs(value));
        }
        put(out, ";");
    }
    EACH(each, code->stores)
        put(out, "store %d t%d;", each->port, position_in(code->nodes, each->value));
    put(out, "\n");
}

void put_likeness(text *out, const program *whole)
{
    EACH(each, whole->ports) {
        put(out, "port %d", each->kind);
        put_type(out, each->type, false);
        put(out, "\n");
    }
    EACH(part, whole->stages) {
        put(out, "stage %d %d %d\n", part->kind, part->first_state, part->state_count);
        put_block(out, &part->body);
        put_block(out, &part->identity);
        put_block(out, &part->merge);
        put_block(out, &part->emit);
    }
}
