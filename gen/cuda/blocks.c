#include "blocks.h"

const char *dtype_in_cuda(dtype type)
{
    return type == BOOL ? "boolean" : dtypes[type].name;
}

const char *type_in_cuda(dtype type)
{
    return type == BOOL ? "bool" : dtypes[type].c_type;
}

const char *port_in_cuda(arena *memory, const program *whole, int number)
{
    static const char *const prefixes[] = {"tensor", "state", "reduced"};
    const port *own = &whole->ports.items[number];
    return format(memory, "%s_%s", prefixes[own->kind], own->name);
}

static const char *variable(arena *memory, const block *code, const node *value)
{
    return format(memory, "t%d%s%s", position_in(code->nodes, value), value->name ? "_" : "",
                  value->name ? value->name : "");
}

static const char *leaf(arena *memory, const program *whole, const node *value)
{
    switch (value->op) {
    case OP_CONSTANT: return constant_in_c(memory, value->value);
    case OP_PARAM:
        return format(memory, "launch.params[%d].%s", value->slot, dtype_in_cuda(value->type));
    case OP_COUNT: return "launch.count";
    case OP_INDEX: return "at.index";
    default: break;
    }
    const char *name = port_in_cuda(memory, whole, value->slot);
    if (whole->ports.items[value->slot].kind == PORT_TENSOR)
        return format(memory, "load<%s>(at)", name);
    const char *owner = value->op == OP_STATE_A ? "a" : value->op == OP_STATE_B ? "b" : "known";
    return format(memory, "%s.%s", owner, name);
}

static const char *expression(arena *memory, const program *whole, const block *code,
                              const node *value)
{
    if (arity_of(value) == 0)
        return leaf(memory, whole, value);
    string_list operands = {0};
    for (int i = 0; i < arity_of(value); i++)
        APPEND(memory, operands, variable(memory, code, value->operands[i]));
    const char *list = join(memory, operands, ", ", ", ");
    if (value->op == OP_CAST)
        return format(memory, "%s::from(%s)", dtype_in_cuda((dtype)value->slot), list);
    return format(memory, "op_%s(%s)", primitives[value->op].name, list);
}

void print_cuda_block(text *out, const program *whole, const block *code)
{
    arena *memory = out->memory;
    EACH(each, code->nodes)
        line(out, "const %s %s = %s;", type_in_cuda((*each)->type), variable(memory, code, *each),
             expression(memory, whole, code, *each));
    string_list states = {0};
    EACH(each, code->stores) {
        const char *name = port_in_cuda(memory, whole, each->port),
                   *value = variable(memory, code, each->value);
        switch (whole->ports.items[each->port].kind) {
        case PORT_TENSOR: line(out, "store<%s>(at, %s);", name, value); break;
        case PORT_STATE: APPEND(memory, states, value); break;
        default: line(out, "known.%s = %s;", name, value); break;
        }
    }
    if (states.count)
        list_line(out, "return {", states, "};");
}
