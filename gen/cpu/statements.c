#include "statements.h"

#include "peepholes.h"

/* One copy of a block. */
typedef struct copy {
    printer *p;
    const block *code;
    access at;
    bool states_in_memory;
} copy;

static const char *mask_type(const printer *p, int bytes)
{
    return format(p->out->memory, "m%d", 8 * bytes);
}

const char *vector_type(const printer *p, dtype type)
{
    return type == BOOL ? mask_type(p, p->width) : dtypes[type].name;
}

int place_of(const printer *p, int port_number)
{
    add_number(p->out->memory, p->used, port_number);
    return p->names == AS_IN_PROGRAM ? port_number : find_number(*p->used, port_number);
}

const char *fill_in(const printer *p, const char *pattern, int port_number)
{
    const port *own = &p->whole->ports.items[port_number];
    /* Asked under every naming, so that all of them meet the ports in one order. */
    const int place = place_of(p, port_number);
    const char *name = p->names == ANONYMOUS ? format(p->out->memory, "%d", place) : own->name;
    text out = new_text(p->out->memory);
    for (; *pattern; pattern++)
        if (*pattern == '@' || *pattern == '$')
            put(&out, "%s", *pattern == '@' ? name : dtypes[own->type].c_type);
        else if (*pattern == '%')
            put(&out, "%s", vector_type(p, own->type));
        else
            put(&out, "%c", *pattern);
    return out.bytes;
}

static const char *resize_mask(const printer *p, const char *mask, int from, int to)
{
    return from == to ? mask
                      : format(p->out->memory, "rw_m%d_from_m%d(%s)", 8 * to, 8 * from, mask);
}

static const char *test_loaded(const printer *p, const char *integers, int size)
{
    return format(p->out->memory, "rw_test_loaded_m%d((rw_raw)%s, %d)", 8 * p->width, integers,
                  size);
}

const char *load_call(const printer *p, int port_number, const char *address, const char *live)
{
    const dtype type = p->whole->ports.items[port_number].type;
    const bool widens = type == BOOL && p->width > 1;
    const char *call = format(p->out->memory, "rw_load_%s%s(%s, %s)", live ? "part_" : "",
                              dtypes[widens ? U8 : type].name, fill_in(p, address, port_number),
                              live ? live : "LANES");
    return widens ? test_loaded(p, call, 1) : call;
}

const char *splat_call(const printer *p, int port_number, const char *address)
{
    dtype type = p->whole->ports.items[port_number].type;
    const char *call = format(p->out->memory, "rw_load_one_%s(%s)", dtypes[type].name,
                              fill_in(p, address, port_number));
    return type == BOOL ? resize_mask(p, call, 1, p->width) : call;
}

static void print_store_call(const printer *p, const char *verb, int port_number,
                             const char *address, const char *vector, const char *rest)
{
    dtype type = p->whole->ports.items[port_number].type;
    line(p->out, "rw_%s_%s(%s, %s, %s);", verb, dtypes[type].name, fill_in(p, address, port_number),
         type == BOOL ? resize_mask(p, vector, p->width, 1) : vector, rest);
}

void print_store(const printer *p, int port_number, const char *address, const char *vector,
                 const char *live)
{
    print_store_call(p, live ? "store_part" : "store", port_number, address, vector,
                     live ? live : "LANES");
}

void print_stream(const printer *p, int port_number, const char *address, const char *vector)
{
    print_store_call(p, "stream", port_number, address, vector, "LANES, stream");
}

/* ---- Values ---- */

static const char *variable(const copy *c, const node *value)
{
    node_list among = value->varies ? c->code->nodes : c->p->uniforms;
    const char *name = c->p->names == ANONYMOUS ? NULL : value->name;
    return format(c->p->out->memory, "%c%d%s%s", value->varies ? 't' : 'u',
                  position_in(among, value), name ? "_" : "", name ? name : "");
}

const char *variable_in(printer *p, const block *code, const node *value)
{
    return variable(&(copy){.p = p, .code = code}, value);
}

static const char *leaf_expression(const copy *c, const node *value)
{
    arena *memory = c->p->out->memory;
    const char *type = vector_type(c->p, value->type);
    const char *state = value->op == OP_STATE_A ? c->at.state_a : c->at.state_b;
    switch (value->op) {
    case OP_CONSTANT:
        return format(memory, "rw_splat_%s(%s)", type, constant_in_c(memory, value->value));
    case OP_PARAM:
        return format(memory, "rw_splat_%s(tile->params[%d].%s)", type, value->slot,
                      value->type == BOOL ? "boolean" : type);
    case OP_COUNT: return "rw_splat_i64(tile->count)";
    case OP_INDEX: return format(memory, "rw_index_%s(%s, index_step)", type, c->at.index);
    case OP_LOAD:
        if (c->at.taken)
            return fill_in(c->p, c->at.taken, value->slot);
        if (c->p->steps[value->slot] == CONSTANT)
            return c->at.constant ? fill_in(c->p, c->at.constant, value->slot)
                                  : splat_call(c->p, value->slot, "row_@");
        return c->at.splats ? splat_call(c->p, value->slot, c->at.load)
                            : load_call(c->p, value->slot, c->at.load, c->at.live);
    default:
        return c->states_in_memory ? load_call(c->p, value->slot, state, c->at.live)
                                   : fill_in(c->p, state, value->slot);
    }
}

static const char *expression(const copy *c, const node *value)
{
    const printer *p = c->p;
    arena *memory = p->out->memory;
    if (arity_of(value) == 0)
        return leaf_expression(c, value);
    const bool swaps = should_swap(p, c->code, value);
    string_list operands = {0};
    for (int i = 0; i < arity_of(value); i++)
        APPEND(memory, operands, variable(c, value->operands[swaps ? 1 - i : i]));
    dtype taken = value->operands[operands.count - 1]->type;
    int size = dtypes[taken].size;
    if (tests_narrow_load(p, value))
        return test_loaded(p, format(memory, "(%s)", join(memory, operands, " ^ ", " ^ ")), size);
    if (value->op == OP_SELECT && taken != BOOL)
        operands.items[0] = resize_mask(p, operands.items[0], p->width, size);
    const char *function = value->op == OP_CAST
                               ? format(memory, "%s_from", dtypes[value->slot].name)
                               : primitives[value->op].name;
    const char *call = format(memory, "rw_%s_%s(%s)", function, vector_type(p, taken),
                              join(memory, operands, ", ", ", "));
    /* A uniform value may come from a type wider than the lanes, which fills too few of them. */
    if (size > p->width && (value->op == OP_CAST || compares(value->op)))
        return format(memory, "rw_splat_%s(rw_first_%s(%s))", vector_type(p, value->type),
                      compares(value->op) ? mask_type(p, size) : dtypes[value->type].name, call);
    return compares(value->op) ? resize_mask(p, call, size, p->width) : call;
}

static void print_value(const copy *c, const node *value)
{
    line(c->p->out, "const rw_%s %s = %s%s;", vector_type(c->p, value->type), variable(c, value),
         value == c->at.early ? "RW_CUTS_CHAINS ? early[i1][v] : " : "", expression(c, value));
}

void print_uniforms(printer *p, const block *code)
{
    EACH(each, code->nodes) {
        if ((*each)->varies || position_in(p->uniforms, *each) >= 0)
            continue;
        APPEND(p->out->memory, p->uniforms, *each);
        print_value(&(copy){.p = p, .code = code}, *each);
    }
}

/* ---- Stores ---- */

static void print_update(const copy *c, store update)
{
    const printer *p = c->p;
    const char *state = fill_in(p, c->at.state_a, update.port), *fresh = variable(c, update.value);
    dtype type = update.value->type;
    if (c->at.live && c->at.merges_lanes)
        line(p->out, "%s = rw_select_%s(rw_live_m%d(%s), %s, %s);", state, vector_type(p, type),
             8 * (type == BOOL ? p->width : dtypes[type].size), c->at.live, fresh, state);
    else
        line(p->out, "%s = %s;", state, fresh);
}

void print_block(printer *p, const block *code, access at, bool states_in_memory)
{
    const copy c = {p, code, at, states_in_memory};
    EACH(each, code->nodes)
        if ((*each)->varies)
            print_value(&c, *each);
    EACH(each, code->stores) {
        const char *vector = variable(&c, each->value);
        if (p->whole->ports.items[each->port].kind == PORT_STATE && !states_in_memory)
            print_update(&c, *each);
        else if (at.held)
            line(p->out, "%s = %s;", fill_in(p, at.held, each->port), vector);
        else if (at.may_stream && each == code->stores.items)
            print_stream(p, each->port, at.store, vector);
        else
            print_store(p, each->port, at.store, vector, at.live);
    }
}
